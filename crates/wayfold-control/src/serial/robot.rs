//! A robot is serialised as the arguments of its constructors, so that reading one checks every number.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Robot, RobotError, RobotSpec, Trailer};

#[derive(Serialize, Deserialize)]
struct Record {
    spec: RobotSpec,
    lag: f64,
    /// 0 if it may not reverse.
    max_reverse_speed: f64,
    is_omni: bool,
    steers_at_rear: bool,
    trailers: Vec<Trailer>,
}

impl Record {
    fn robot(self) -> Result<Robot, RobotError> {
        let robot = Robot::new(self.spec)?.with_lag(self.lag)?;
        let robot = match self.max_reverse_speed {
            0.0 => robot.without_reverse(),
            speed => robot.with_max_reverse_speed(speed)?,
        };
        let robot = if self.is_omni { robot.into_omni()? } else { robot };
        let robot = if self.steers_at_rear { robot.with_rear_steering()? } else { robot };
        self.trailers.into_iter().try_fold(robot, Robot::with_trailer)
    }
}

impl Serialize for Robot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let record = Record {
            spec: RobotSpec::clone(self),
            lag: self.lag(),
            max_reverse_speed: self.max_reverse_speed(),
            is_omni: self.is_omni(),
            steers_at_rear: self.wheel_angle(1.0) < 0.0,
            trailers: self.trailers().to_vec(),
        };
        record.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Robot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Record::deserialize(deserializer)?.robot().map_err(serde::de::Error::custom)
    }
}
