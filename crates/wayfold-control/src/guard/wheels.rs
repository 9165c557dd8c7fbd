//! What the wheels were told, what they really do, and how late they do it.
//!
//! Models with several lags are run on the commands, and the one that best explains the measured velocity is believed.
//! A stop must be safe with both the slowest and the quickest one that the measurements do not rule out. Slow wheels go
//! farther, but quick ones end a turn sooner, and so may hit what slow ones would swing past.

use crate::rig::MAX_DELAY_PERIODS;
use crate::{Dynamics, Motion, Notice, Twist};

/// In seconds, on top of the declared lag.
const EXTRA_LAGS: [f64; 10] = [0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.55, 0.75, 1.0];

/// In seconds: over about this much of speeding up and slowing down, old errors are forgotten.
const MEMORY: f64 = 6.0;

/// In seconds: before there are measurements, the wheels may have this much more lag than is declared.
const MOST_DOUBT: f64 = 0.25;

/// The time constant, in seconds, with which the measured velocity corrects the model's.
const SMOOTHING: f64 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Wheels {
    /// The declared model, with the measured lags.
    pub model: Dynamics,
    /// The same with the greatest lags that the wheels may have, and with the least. Stops are checked with these.
    pub slowest: Dynamics,
    pub quickest: Dynamics,
    declared_lag: f64,
    /// The commands with their ages, the latest first.
    sent: [(f64, Motion); MAX_DELAY_PERIODS + 8],
    /// The filtered velocity; none before the first measurement.
    velocity: Option<Twist>,
    /// The mean square of what the measured speed has differed from the model's.
    speed_variance: f64,
    /// For the speed, and for the turn rate.
    fits: [LagFit; 2],
    /// For how long, in all, no model has explained the speed.
    unexplained_for: f64,
    /// The greatest lag that a notice has named, and whether one has said that the wheels do not answer.
    told: (f64, bool),
}

#[derive(Clone, Copy, Debug, Default)]
struct LagFit {
    outputs: [f64; EXTRA_LAGS.len()],
    squared_errors: [f64; EXTRA_LAGS.len()],
    /// The seconds of speeding up and slowing down that it has seen.
    evidence: f64,
}

impl LagFit {
    /// Gives the least of the models' present errors.
    fn update(&mut self, command: f64, measured: f64, declared_lag: f64, elapsed: f64, accel: f64) -> f64 {
        // At a steady speed all the models agree, and nothing is learnt or forgotten.
        let weight = ((self.outputs[0] - self.outputs[EXTRA_LAGS.len() - 1]).abs() / (0.3 * accel)).min(1.0);
        let mut least = f64::MAX;
        self.evidence += weight * elapsed;
        for ((output, squared), extra) in
            self.outputs.iter_mut().zip(&mut self.squared_errors).zip(EXTRA_LAGS)
        {
            *output += (command - *output) * elapsed / (declared_lag + extra + elapsed);
            // As a time, so that one scale serves all robots.
            let error = (*output - measured).abs() / accel;
            *squared += weight * elapsed * (error * error - *squared / MEMORY);
            least = least.min(error);
        }
        least
    }

    /// The extra lag that is believed, and the greatest and the least that the measurements have not ruled out.
    fn extra_lags(&self) -> [f64; 3] {
        /// What an error of 0.05 s in the lag adds up to over half a second of full acceleration.
        const CONVINCING: f64 = 1e-3;
        let errors = self.squared_errors;
        let best = (0..errors.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b])).unwrap_or(0);
        let is_plausible = |error: &f64| *error <= 1.5 * errors[best] + CONVINCING;
        // The truth may be up to halfway to the next model.
        let up_to = |model: usize| EXTRA_LAGS[model].midpoint(EXTRA_LAGS[(model + 1).min(errors.len() - 1)]);
        let believed = if is_plausible(&errors[0]) { 0.0 } else { up_to(best) };
        let greatest =
            up_to(errors.iter().rposition(is_plausible).unwrap_or(best)).min(believed + MOST_DOUBT);
        let least = errors.iter().position(is_plausible).unwrap_or(best).checked_sub(1).map_or(0.0, up_to);
        [believed, greatest, least]
    }
}

impl Wheels {
    pub fn new(model: Dynamics) -> Self {
        Self {
            model,
            slowest: model,
            quickest: model,
            declared_lag: model.lags[0],
            sent: [(f64::MAX, Motion::default()); MAX_DELAY_PERIODS + 8],
            velocity: None,
            speed_variance: 0.0,
            fits: Default::default(),
            unexplained_for: 0.0,
            told: (model.lags[0], false),
        }
    }

    /// Takes in the mean velocity over the time that has `elapsed` since the last call.
    pub fn measure(&mut self, measured: Twist, elapsed: f64) {
        self.sent.iter_mut().for_each(|(age, _)| *age += elapsed);
        let command = self.reaching(-elapsed / 2.0).twist;
        let expected = Dynamics { period: elapsed, ..self.model }.respond(self.velocity(), command);
        let measured = if measured.is_finite() && measured.speed.abs() < 1e4 { measured } else { expected };
        let (lag, model) = (self.declared_lag, &mut self.model);
        let unexplained = self.fits[0].update(command.speed, measured.speed, lag, elapsed, model.max_accel);
        self.fits[1].update(command.turn_rate, measured.turn_rate, lag, elapsed, model.max_turn_accel);
        let is_unexplained = unexplained * model.max_accel > 0.1 + 0.15 * command.speed.abs();
        self.unexplained_for =
            (self.unexplained_for + if is_unexplained { elapsed } else { -elapsed / 8.0 }).clamp(0.0, 3.0);
        let answers = self.unexplained_for < 1.0;
        if !answers {
            self.fits.iter_mut().for_each(|fit| fit.squared_errors = Default::default());
        }
        let extra = self.fits.map(|fit| fit.extra_lags());
        [model.lags, self.slowest.lags, self.quickest.lags] =
            [0, 1, 2].map(|which| extra.map(|extra| lag + extra[which]));
        let innovation =
            if answers && self.velocity.is_some() { measured.speed - expected.speed } else { 0.0 };
        self.speed_variance += (innovation * innovation - self.speed_variance) * elapsed / (1.0 + elapsed);
        let gain = if answers && self.velocity.is_some() { elapsed / (SMOOTHING + elapsed) } else { 1.0 };
        self.velocity = Some(model.rolling(Twist {
            speed: expected.speed + gain * (measured.speed - expected.speed),
            turn_rate: expected.turn_rate + gain * (measured.turn_rate - expected.turn_rate),
            steer: expected.steer,
        }));
    }

    /// A finding that has not been reported yet.
    pub fn take_notice(&mut self) -> Option<Notice> {
        // The first estimates are used at once, but are too rough to report.
        let (lag, is_settled) =
            (self.model.lags[0], self.fits[0].evidence > 1.5 && self.unexplained_for == 0.0);
        if self.unexplained_for >= 1.0 && !core::mem::replace(&mut self.told.1, true) {
            Some(Notice::WheelsDoNotAnswer)
        } else if lag > self.told.0 + 0.09 && is_settled && !self.told.1 {
            self.told.0 = lag;
            Some(Notice::SlowWheels(lag))
        } else {
            None
        }
    }

    pub fn send(&mut self, command: Motion) {
        self.sent.rotate_right(1);
        self.sent[0] = (0.0, command);
    }

    /// The latest command.
    pub fn commanded(&self) -> Motion {
        self.sent[0].1
    }

    pub fn velocity(&self) -> Twist {
        self.velocity.unwrap_or_default()
    }

    /// The velocity that a stop is predicted from, for a command in this direction. It is one standard deviation faster
    /// than the estimate, so that noise cannot let the robot creep on.
    pub fn velocity_towards(&self, command: Twist) -> Twist {
        let velocity = self.velocity();
        let doubt = libm::sqrt(self.speed_variance).min(0.1) * f64::from(command.speed != 0.0);
        self.model.rolling(Twist { speed: velocity.speed + doubt.copysign(command.speed), ..velocity })
    }

    /// The commands on their way to the wheels, one for each period until a new one would reach them.
    pub fn pending(&self) -> impl Iterator<Item = Motion> + Clone {
        (0..self.model.delay_periods).map(|period| self.reaching((period as f64 + 0.5) * self.model.period))
    }

    /// The command that is in force at the wheels so many seconds from now.
    fn reaching(&self, ahead: f64) -> Motion {
        let sent = self.sent.iter().find(|(age, _)| age + ahead >= self.model.delay());
        sent.unwrap_or(&self.sent[self.sent.len() - 1]).1
    }
}
