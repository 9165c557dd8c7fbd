//! How late a robot's wheels answer, from its recorded commands and speeds.

/// In seconds: delays and lags are tried in steps of this, up to so many of them.
const STEP: f64 = 0.02;
const DELAYS: u32 = 25;
const LAGS: u32 = 50;
/// Only the first so many speeds are fitted, which is some minutes.
const MOST_SPEEDS: usize = 10_000;

/// The delay and the first-order lag that best explain the speeds. Both lists are of times and speeds. None unless the
/// commands change enough and the fit is good.
pub(super) fn fit_lag(commands: &[[f64; 2]], speeds: &[[f64; 2]]) -> Option<[f64; 2]> {
    let first = commands.iter().find(|[_, speed]| *speed != 0.0)?[0];
    let speeds = &speeds[speeds.partition_point(|[time, _]| *time < first)..];
    let speeds = &speeds[..speeds.len().min(MOST_SPEEDS)];
    let error = |[delay, lag]: [f64; 2]| {
        let (mut model, mut sent) = (speeds[0][1], 0);
        let squared = |&[[before, _], [time, measured]]: &[[f64; 2]; 2]| {
            sent += commands[sent..]
                .iter()
                .take_while(|[stamp, _]| stamp + delay < before.midpoint(time))
                .count();
            let command = sent.checked_sub(1).map_or(0.0, |latest| commands[latest][1]);
            model += (command - model) * (1.0 - libm::exp((before - time) / lag.max(1e-9)));
            (model - measured).powi(2)
        };
        speeds.array_windows().map(squared).sum::<f64>()
    };
    let mean = speeds.iter().map(|[_, speed]| speed).sum::<f64>() / speeds.len() as f64;
    let spread: f64 = speeds.iter().map(|[_, speed]| (speed - mean).powi(2)).sum();
    let tried = (0..=DELAYS)
        .flat_map(|delay| (0..=LAGS).map(move |lag| [delay, lag].map(|steps| f64::from(steps) * STEP)));
    let best = tried
        .take_while(|_| speeds.len() > 20)
        .map(|model| (error(model), model))
        .min_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 < 0.2 * spread).then_some(best.1)
}

#[test]
fn a_known_delay_and_lag_are_found_and_a_steady_speed_tells_nothing() {
    // A step at 1 s, answered 0.1 s later with a time constant of 0.3 s.
    let times = || (0..200).map(|step| f64::from(step) * 0.02);
    let commands = Vec::from_iter(times().map(|time| [time, f64::from(time >= 1.0)]));
    let speeds = Vec::from_iter(times().map(|time| [time, (1.0 - (-(time - 1.1) / 0.3).exp()).max(0.0)]));
    let [delay, lag] = fit_lag(&commands, &speeds).unwrap();
    assert!((delay - 0.1).abs() < 0.011 && (lag - 0.3).abs() < 0.011, "{delay} {lag}");
    let steady = Vec::from_iter(times().map(|time| [time, 1.0]));
    assert_eq!(fit_lag(&steady, &steady), None);
}
