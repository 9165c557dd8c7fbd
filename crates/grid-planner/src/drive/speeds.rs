//! The speeds of one move, from rest to rest, as rows of distance and speed. Between rows the acceleration is constant.

/// Rows are at most a metre apart. This leaves room for rounding.
pub(super) const ROW_SPACING: f64 = 0.999;

/// In seconds: how often the acceleration of a smooth move changes.
const SMOOTH_PERIOD: f64 = 0.04;

/// A stretch with one limit on speed and one on acceleration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: f64,
    pub end: f64,
    pub speed: f64,
    pub accel: f64,
}

/// A row at each end of each span, and within it where the robot can go over `gain` times as fast as at its slower end.
pub(super) fn fastest_speeds(spans: &[Span], gain: f64) -> Vec<[f64; 2]> {
    let reachable = |from: f64, span: &Span| {
        (from * from + 2.0 * span.accel * (span.end - span.start)).sqrt().min(span.speed)
    };
    let mut speeds = vec![0.0; spans.len() + 1];
    for (i, span) in spans.iter().enumerate().skip(1).rev() {
        speeds[i] = reachable(speeds[i + 1], span).min(spans[i - 1].speed);
    }
    let mut rows = vec![[spans[0].start, 0.0]];
    for (i, span) in spans.iter().enumerate() {
        speeds[i + 1] = speeds[i + 1].min(reachable(speeds[i], span));
        let ([entry, exit], length) = ([speeds[i], speeds[i + 1]], span.end - span.start);
        let peak = ((entry * entry + exit * exit) / 2.0 + span.accel * length).sqrt().min(span.speed);
        let [rise, fall] = [entry, exit].map(|end| (peak * peak - end * end) / (2.0 * span.accel));
        if peak > gain * entry.min(exit) {
            // Rounding would spoil the acceleration between rows that are very close.
            let least = (length / 16.0).min(1e-3);
            let places = [span.start + rise.max(least), span.end - fall.max(least)];
            let at = |place: f64| {
                let squares = [
                    entry * entry + 2.0 * span.accel * (place - span.start),
                    exit * exit + 2.0 * span.accel * (span.end - place),
                ];
                [place, squares[0].min(squares[1]).sqrt().min(peak)]
            };
            let is_wanted = [rise > least || entry + exit == 0.0, fall > least];
            for (place, _) in places.into_iter().zip(is_wanted).filter(|it| it.1) {
                let is_apart =
                    place - rows[rows.len() - 1][0] > least / 2.0 && span.end - place > least / 2.0;
                rows.extend(is_apart.then(|| at(place)));
            }
        }
        rows.push([span.end, exit]);
    }
    rows
}

/// The same with a limit on jerk: a moving average, over time, of the fastest speeds. Averaging spreads each step in the
/// acceleration over the window. So each speed limit is made to begin one window early, and to end one window late.
pub(super) fn smooth_speeds(spans: &[Span], jerk: f64) -> Vec<[f64; 2]> {
    let accel = spans.iter().map(|span| span.accel).fold(0.0, f64::max);
    let window = 2.0 * accel / jerk;
    let period = SMOOTH_PERIOD.min(window / 4.0).max(window / 500.0).max(0.002);
    let rows = fastest_speeds(&widened(spans, window + 2.0 * period), 1.0);
    let motion = Motion::new(&rows);
    let (first, last, end) = (rows[0], rows[rows.len() - 1], motion.end_time() + window);
    let (mut smooth, mut time) = (vec![first], 0.0);
    loop {
        // While the acceleration stays the same for a whole window, rows are needed only every metre.
        let (phase, [before, _]) = (motion.phase(time - window), smooth[smooth.len() - 1]);
        let fastest = phase.speed.max(phase.speed + phase.accel * phase.duration);
        let steady = if time < window { 0.0 } else { phase.time + phase.duration - time };
        time += steady
            .max(period)
            .min(ROW_SPACING / motion.top_speed.min(if steady > period { fastest } else { f64::MAX }));
        if time > end - period / 2.0 {
            smooth.extend(
                (smooth.len() == 1).then(|| [(first[0] + last[0]) / 2.0, (last[0] - first[0]) / end]),
            );
            smooth.push(last);
            return smooth;
        }
        let [distance, speed] = motion.mean(time - window, time);
        smooth.extend(
            (distance > before + 1e-7 && distance < last[0] - 1e-7 && speed > 0.0)
                .then_some([distance, speed]),
        );
    }
}

/// Extends each span's limits on both sides, by the distance that the robot covers at that speed in `time`.
fn widened(spans: &[Span], time: f64) -> Vec<Span> {
    let (first, last) = (spans[0].start, spans[spans.len() - 1].end);
    let reach =
        |span: &Span| [(span.start - span.speed * time).max(first), (span.end + span.speed * time).min(last)];
    let mut ends: Vec<_> = spans.iter().flat_map(reach).collect();
    ends.sort_by(f64::total_cmp);
    ends.dedup();
    let free = |&[start, end]: &[f64; 2]| Span { start, end, speed: f64::MAX, accel: f64::MAX };
    let mut parts: Vec<_> = ends.array_windows().map(free).collect();
    for span in spans {
        let [from, to] = reach(span).map(|end| ends.partition_point(|&it| it < end));
        for part in &mut parts[from..to] {
            (part.speed, part.accel) = (part.speed.min(span.speed), part.accel.min(span.accel));
        }
    }
    parts.dedup_by(|next, kept| {
        let is_same = (next.speed, next.accel) == (kept.speed, kept.accel);
        kept.end = if is_same { next.end } else { kept.end };
        is_same
    });
    parts
}

/// A time of constant acceleration.
#[derive(Clone, Copy)]
struct Phase {
    time: f64,
    duration: f64,
    distance: f64,
    speed: f64,
    accel: f64,
}

struct Motion {
    /// The first and the last are at rest, before and after the move.
    phases: Vec<Phase>,
    top_speed: f64,
}

impl Motion {
    fn new(rows: &[[f64; 2]]) -> Self {
        const LONG: f64 = 1e9;
        let rest = |time, distance| Phase { time, duration: LONG, distance, speed: 0.0, accel: 0.0 };
        let (mut phases, mut time) = (vec![rest(-LONG, rows[0][0])], 0.0);
        for &[[distance, speed], [end, exit]] in rows.array_windows() {
            let duration = 2.0 * (end - distance) / (speed + exit);
            phases.push(Phase { time, duration, distance, speed, accel: (exit - speed) / duration });
            time += duration;
        }
        phases.push(rest(time, rows[rows.len() - 1][0]));
        Self { phases, top_speed: rows.iter().map(|row| row[1]).fold(0.0, f64::max) }
    }

    fn end_time(&self) -> f64 {
        self.phases[self.phases.len() - 1].time
    }

    fn number(&self, time: f64) -> usize {
        self.phases.partition_point(|phase| phase.time <= time).saturating_sub(1)
    }

    fn phase(&self, time: f64) -> Phase {
        self.phases[self.number(time)]
    }

    /// The mean distance and speed between two times.
    fn mean(&self, from: f64, to: f64) -> [f64; 2] {
        let (origin, mut sums) = (self.phase(from).distance, [0.0; 2]);
        for phase in self.phases[self.number(from)..].iter().take_while(|phase| phase.time < to) {
            let [begin, end] = [from.max(phase.time), to.min(phase.time + phase.duration)];
            let (middle, duration) = ((begin + end) / 2.0 - phase.time, end - begin);
            let gone =
                phase.speed * middle + phase.accel * (middle * middle + duration * duration / 12.0) / 2.0;
            sums[0] += duration * (phase.distance - origin + gone);
            sums[1] += duration * (phase.speed + phase.accel * middle);
        }
        [origin + sums[0] / (to - from), (sums[1] / (to - from)).min(self.top_speed)]
    }
}
