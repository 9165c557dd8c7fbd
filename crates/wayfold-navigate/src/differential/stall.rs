//! Noticing that the robot is getting nowhere.

use wayfold_geom::{Pose, wrap};

use crate::now::Now;

/// In seconds: standing for this long is a stall, and so is fidgeting on one spot for this long.
const STANDING: f64 = 0.7;
const FIDGETING: f64 = 4.0;
/// In metres: less of a move than this is standing.
const STIR: f64 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stall {
    /// Where and when the body last moved at all, and last moved on.
    moved: (Pose, f64),
    moved_on: (Pose, f64),
    /// The stalls since the robot last got clear of one.
    count: u32,
    last: Pose,
}

impl Stall {
    /// Standing still is not held against the robot up to now.
    pub fn excuse(&mut self, time: f64) {
        (self.moved.1, self.moved_on.1) = (time, time);
    }

    /// How many stalls there have been hereabouts, if this is one. `about_turn` is the time that one takes.
    pub fn check(&mut self, now: &Now<'_>, reach: f64, about_turn: f64) -> Option<u32> {
        let Now { pose, time, top_speed, .. } = *now;
        let distance = |other: Pose| (other.position - pose.position).norm();
        if distance(self.moved.0) + wrap(self.moved.0.heading - pose.heading).abs() * reach > STIR {
            self.moved = (pose, time);
        }
        if distance(self.moved_on.0) > reach / 2.0 {
            self.moved_on = (pose, time);
        }
        if distance(self.last) > 2.0 * reach {
            self.count = 0;
        }
        let (standing, fidgeting) = (STANDING.max(2.0 * STIR / top_speed), FIDGETING.max(reach / top_speed));
        (time > self.moved.1 + standing || time > self.moved_on.1 + fidgeting + 2.0 * about_turn).then(|| {
            self.excuse(time);
            (self.count, self.last) = (self.count + 1, pose);
            self.count
        })
    }
}
