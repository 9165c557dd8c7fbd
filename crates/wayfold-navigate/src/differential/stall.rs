//! Noticing that the robot is getting nowhere.

use wayfold_geom::{Pose, wrap};

/// In seconds: standing for this long is a stall, and so is fidgeting on one spot for this long.
const STANDING: f64 = 0.7;
const FIDGETING: f64 = 4.0;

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
    pub fn check(&mut self, pose: Pose, reach: f64, about_turn: f64, time: f64) -> Option<u32> {
        let distance = |other: Pose| (other.position - pose.position).norm();
        if distance(self.moved.0) + wrap(self.moved.0.heading - pose.heading).abs() * reach > 0.02 {
            self.moved = (pose, time);
        }
        if distance(self.moved_on.0) > reach / 2.0 {
            self.moved_on = (pose, time);
        }
        if distance(self.last) > 2.0 * reach {
            self.count = 0;
        }
        (time > self.moved.1 + STANDING || time > self.moved_on.1 + FIDGETING + 2.0 * about_turn).then(|| {
            self.excuse(time);
            (self.count, self.last) = (self.count + 1, pose);
            self.count
        })
    }
}
