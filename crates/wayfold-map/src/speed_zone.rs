//! Areas with a speed limit.

use crate::Field;

/// An area in which a robot keeps to a speed while any part of its body is there.
#[derive(Clone, Debug)]
#[doc(alias = "speed filter")]
pub struct SpeedZone {
    /// The zone's area, as the obstacles of this field. The field should be unbounded, or all outside it is in the zone
    /// too.
    pub area: Field,
    /// The limit there.
    pub limit: SpeedLimit,
}

/// A speed limit. It must be positive; for 0, use an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpeedLimit {
    /// The same for every robot.
    MetresASecond(f64),
    /// Of the robot's top speed.
    Percent(f64),
}

impl SpeedLimit {
    /// The limit in metres a second, for a robot with this top speed.
    pub fn speed(self, top_speed: f64) -> f64 {
        match self {
            Self::MetresASecond(speed) => speed,
            Self::Percent(percent) => top_speed * percent / 100.0,
        }
    }
}
