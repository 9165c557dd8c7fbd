//! What a ride was like, and what its steps cost.

use std::time::Duration;

use crate::Step;

/// Figures of one episode, from its true motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// How long it lasted.
    pub time: f64,
    /// How far the reference point travelled.
    pub length: f64,
    /// The least, at the ends of periods.
    pub clearance: f64,
    /// Of the acceleration that is felt at the reference point: along the way and sideways together.
    pub rms_accel: f64,
    /// The greatest of it.
    pub max_accel: f64,
    /// The greatest, along the way.
    pub max_jerk: f64,
    /// Of the change of the turn rate, in radians a second squared: how abrupt the steering is.
    pub rms_turn_accel: f64,
    /// The periods in which a guard changed the command.
    pub guard_interventions: usize,
    /// How often a mover touched the robot while it stood, or in the first 2 s of a track.
    pub excused_contacts: usize,
}

impl Metrics {
    pub(crate) fn of(steps: &[Step], period: f64, excused_contacts: usize) -> Self {
        let mut metrics = Self { clearance: steps[0].clearance, excused_contacts, ..Self::default() };
        let (mut last_accel, mut felt_squares, mut turn_squares) = (0.0, 0.0, 0.0);
        for (before, after) in steps.iter().zip(&steps[1..]) {
            let accel = (after.twist.speed - before.twist.speed) / period;
            let turn_accel = (after.twist.turn_rate - before.twist.turn_rate) / period;
            let felt = libm::hypot(accel, after.twist.speed * after.twist.turn_rate);
            metrics.time = after.time;
            metrics.length += after.twist.speed.abs() * period;
            metrics.clearance = metrics.clearance.min(after.clearance);
            metrics.max_accel = metrics.max_accel.max(felt);
            metrics.max_jerk = metrics.max_jerk.max((accel - last_accel).abs() / period);
            metrics.guard_interventions +=
                usize::from(before.decision.is_some_and(|d| d.guarded.intervened()));
            (last_accel, felt_squares) = (accel, felt_squares + felt * felt);
            turn_squares += turn_accel * turn_accel;
        }
        let rms = |squares: f64| (squares / (steps.len() - 1).max(1) as f64).sqrt();
        Self { rms_accel: rms(felt_squares), rms_turn_accel: rms(turn_squares), ..metrics }
    }
}

/// How long a controller's steps took, in microseconds. All are 0 if it took none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepTimes {
    /// Half took no longer.
    pub median: f64,
    /// 99 in 100 took no longer.
    pub p99: f64,
    /// The longest.
    pub max: f64,
}

impl StepTimes {
    /// Sums up the times of some steps.
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort_unstable();
        let at = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100).saturating_sub(1);
            times.get(rank).map_or(0.0, |time| time.as_nanos() as f64 / 1e3)
        };
        Self { median: at(50), p99: at(99), max: at(100) }
    }
}
