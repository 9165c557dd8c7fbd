//! The progress checker: it finds out that the robot is stuck, so that a recovery can begin.

use std::f64::consts::PI;

use wayfold_geom::{Pose, wrap};

use crate::context::Context;

/// In seconds: the check fails after standing still for this long, after moving about on one spot, and after waiting for
/// movers.
const STANDING: f64 = 0.7;
const FIDGETING: f64 = 4.0;
const WAITING: f64 = 8.0;
/// In metres: a smaller move than this counts as standing still.
const STIR: f64 = 0.02;

/// Why the robot is not getting to its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    /// It has a plan, but makes no progress.
    NoProgress,
    /// The body has no trajectory along the path.
    NoRoom,
    /// There is no path.
    NoPath,
    /// Movers hold it up.
    Traffic,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ProgressCheck {
    /// The pose at which the body last moved at all, and that at which it last made progress; each with the time since.
    moved: (Pose, f64),
    moved_on: (Pose, f64),
    /// Since it last made progress: how long movers have held it, and the whole time.
    waited: f64,
    pub stayed: f64,
}

impl ProgressCheck {
    /// Starts the timers again.
    pub fn restart(&mut self) {
        (self.moved.1, self.moved_on.1, self.waited) = (0.0, 0.0, 0.0);
    }

    /// Counts a step of `elapsed` seconds. The robot `is_trying` unless it plans, looks or waits.
    pub fn check(
        &mut self,
        context: &Context<'_>,
        reach: f64,
        elapsed: f64,
        is_trying: bool,
        is_held: bool,
    ) -> Option<Failure> {
        let Context { pose, limits, .. } = *context;
        let distance = |other: Pose| (other.position - pose.position).norm();
        if distance(self.moved.0) + wrap(self.moved.0.heading - pose.heading).abs() * reach > STIR {
            self.moved = (pose, 0.0);
        }
        if distance(self.moved_on.0) > reach / 2.0 {
            (self.moved_on, self.waited, self.stayed) = ((pose, 0.0), 0.0, 0.0);
        }
        let tried = if is_trying && !is_held { elapsed } else { 0.0 };
        (self.moved.1, self.moved_on.1) =
            (if tried > 0.0 { self.moved.1 + tried } else { 0.0 }, self.moved_on.1 + tried);
        (self.waited, self.stayed) =
            (self.waited + if is_held { elapsed } else { 0.0 }, self.stayed + elapsed);
        // A car steers from lock to lock at rest, and any robot takes time to answer.
        let steering = limits.car.map_or(0.0, |car| 2.0 * car.max_steer / car.steer_rate);
        let (slowest, setting_off) =
            (context.top_speed.max(0.05), steering + limits.delay() + limits.lags[0]);
        let about_turn = limits.car.map_or(PI / limits.max_turn_rate, |_| 2.0 * steering);
        let is_stalled = self.moved.1 > STANDING.max(2.0 * STIR / slowest) + setting_off
            || self.moved_on.1 > FIDGETING.max(reach / slowest) + 2.0 * about_turn;
        let failure = if is_stalled {
            Some(Failure::NoProgress)
        } else {
            (self.waited > WAITING).then_some(Failure::Traffic)
        };
        failure.inspect(|_| self.restart())
    }
}

#[cfg(test)]
mod tests {
    use wayfold_control::{Goal, Motion};
    use wayfold_sim::worlds;

    use super::*;
    use crate::Manner;

    /// The first failure within 20 s, and its time.
    fn first_failure(x_at: impl Fn(f64) -> f64, is_trying: bool, is_held: bool) -> Option<(Failure, f64)> {
        let (rig, mut check) = (worlds::rover(worlds::lidar()), ProgressCheck::default());
        (0..400).map(|step| f64::from(step) * 0.05).find_map(|time| {
            let pose = Pose::new(x_at(time), 0.0, 0.0);
            let context = Context {
                rig: &rig,
                limits: rig.dynamics(),
                longest_period: 0.05,
                manner: Manner::Brisk,
                pose,
                soon: pose,
                motion: Motion::default(),
                hitch: Default::default(),
                is_at_rest: false,
                goal: Goal::new(pose.position, 0.0),
                time,
                cruise_speed: 2.0,
                top_speed: 2.0,
            };
            Some((check.check(&context, 0.4, 0.05, is_trying, is_held)?, time.round()))
        })
    }

    #[test]
    fn standing_and_fidgeting_are_no_progress_but_crawling_is() {
        assert_eq!(first_failure(|_| 0.0, true, false), Some((Failure::NoProgress, 1.0)));
        assert_eq!(
            first_failure(|time| 0.08 * (4.0 * time).sin(), true, false),
            Some((Failure::NoProgress, 7.0))
        );
        assert_eq!(first_failure(|time| 0.05 * time, true, false), None);
    }

    #[test]
    fn planning_is_excused_and_waiting_for_movers_is_for_a_while() {
        assert_eq!(first_failure(|_| 0.0, false, false), None);
        assert_eq!(first_failure(|_| 0.0, true, true), Some((Failure::Traffic, 8.0)));
    }
}
