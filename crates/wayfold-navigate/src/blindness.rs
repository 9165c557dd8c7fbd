//! Saying so when a robot stands because its lidar has never seen the space beside it.

use wayfold_control::Reason;
use wayfold_geom::Point;

use crate::now::Now;
use crate::perception::Perception;

/// In seconds: time enough to pull forward and look, if that can be done.
const PATIENCE: f64 = 10.0;

/// Where and when the robot began trying to get on with unseen space right beside it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Blindness(Option<(Point, f64)>);

impl Blindness {
    /// The driver's reason, or the true one.
    pub fn explain(&mut self, now: &Now<'_>, perception: &Perception, reason: Reason) -> Reason {
        let (here, reach) = (now.pose.position, now.rig.robot().footprint.reach());
        let is_trying =
            !matches!(reason, Reason::Arrived | Reason::Unreachable | Reason::Yielding | Reason::Looking);
        let is_hemmed_in = is_trying && !now.rig.sensor().is_sonar() && perception.is_hemmed_in(now.rig);
        let before = self.0.filter(|(place, _)| (place - here).norm() < reach);
        self.0 = is_hemmed_in.then(|| before.unwrap_or((here, now.time)));
        let is_stranded =
            now.motion.twist.speed == 0.0 && self.0.is_some_and(|(_, since)| now.time > since + PATIENCE);
        if is_stranded { Reason::Blind } else { reason }
    }
}
