//! Robot files, and the same table within a scene.

use serde::{Deserialize, Serialize};
use wayfold_control::{Car, Chassis, Differential, Problem, Robot, RobotError, RobotSpec, Trailer};
use wayfold_geom::Footprint;

use super::keyed::{
    KeyError, PlaceRow, TableOr, Version, Within, bounded, choice, each, first_given, needed, points,
    read_json, read_toml,
};
use crate::{ReadError, Source};

const MOST_MEGABYTES: u64 = 1;
pub(super) const DEFAULT_MARGIN: f64 = 0.03;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a robot")]
pub(super) struct RobotKeys {
    version: Option<Version>,
    kind: Option<String>,
    footprint: Option<Vec<PlaceRow>>,
    radius: Option<f64>,
    margin: Option<f64>,
    max_speed: f64,
    max_accel: f64,
    delay: Option<f64>,
    lag: Option<f64>,
    reverse: Option<bool>,
    max_reverse_speed: Option<f64>,
    #[serde(default)]
    trailers: Vec<TrailerKeys>,

    // For a car.
    wheelbase: Option<f64>,
    max_steer_deg: Option<f64>,
    steer_step_deg: Option<f64>,
    steer_rate_deg: Option<f64>,
    max_lateral_accel: Option<f64>,
    steered_axle: Option<String>,

    // For a differential or an omnidirectional robot.
    max_turn_rate_deg: Option<f64>,
    max_turn_accel_deg: Option<f64>,
    max_jerk: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a trailer")]
struct TrailerKeys {
    hitch: f64,
    length: f64,
    max_angle_deg: f64,
    footprint: Option<Vec<PlaceRow>>,
    radius: Option<f64>,
}

/// Reads a robot's TOML file.
pub fn read_robot(source: impl Into<Source>) -> Result<Robot, ReadError> {
    read_toml(&source.into(), MOST_MEGABYTES, |keys: RobotKeys| keys.build())
}

/// A robot from a JSON object with the keys of its file. Errors call it by this `name`.
pub fn robot_from_json(name: &str, json: &str) -> Result<Robot, ReadError> {
    read_json(name, json, |keys: RobotKeys| keys.build())
}

/// The robot of a `robot` key in the file `source`: a table, or the name of a file beside it.
pub(super) fn robot_in(
    key: &str,
    value: Option<&TableOr<RobotKeys, String>>,
    source: &Source,
) -> Result<Option<Robot>, KeyError> {
    match value {
        None => Ok(None),
        Some(TableOr::Table(keys)) => keys.build().within(key).map(Some),
        Some(TableOr::Short(name)) if name.trim().is_empty() => {
            Err(KeyError::of(key, "must be the name of a robot's file, or its table"))
        }
        Some(TableOr::Short(name)) => Ok(Some(read_robot(source.beside(name))?)),
    }
}

impl RobotKeys {
    pub fn build(&self) -> Result<Robot, KeyError> {
        let kind = self.kind()?;
        let spec = RobotSpec {
            footprint: footprint(&self.footprint, self.radius)?,
            margin: self.margin.unwrap_or(DEFAULT_MARGIN),
            max_speed: self.max_speed,
            max_accel: self.max_accel,
            delay: self.delay.unwrap_or(0.0),
            chassis: if kind == "car" { self.car()? } else { self.differential()? },
        };
        let mut robot = Robot::new(spec)?.with_lag(self.lag.unwrap_or(0.0))?;
        if self.reverse == Some(false) {
            robot = robot.without_reverse();
        }
        if let Some(speed) = self.max_reverse_speed {
            robot = robot.with_max_reverse_speed(speed)?;
        }
        if choice(
            "steered_axle",
            self.steered_axle.as_deref().unwrap_or("front"),
            &[("front", false), ("rear", true)],
        )? {
            robot = robot.with_rear_steering()?;
        }
        if kind == "omni" {
            robot = robot.into_omni()?;
        }
        each("trailers", &self.trailers, |trailer| {
            robot = robot.clone().with_trailer(trailer.build()?)?;
            Ok(())
        })?;
        Ok(robot)
    }

    /// It is an error if the robot has a key of another kind.
    fn kind(&self) -> Result<&'static str, KeyError> {
        let named = self.kind.as_deref();
        let named = named
            .ok_or_else(|| KeyError::of("kind", "is missing; it must be one of car, differential, omni"))?;
        let kind = choice("kind", named, &["car", "differential", "omni"].map(|kind| (kind, kind)))?;
        let (foreign, owner) = match kind {
            "car" => (first_given!(self: max_turn_rate_deg, max_turn_accel_deg, max_jerk), "differential"),
            _ => (
                first_given!(self: wheelbase, max_steer_deg, steer_step_deg, steer_rate_deg, max_lateral_accel, steered_axle),
                "car",
            ),
        };
        match foreign {
            Some(key) => {
                Err(KeyError::of(key, format!("is for kind = {owner:?}, but this robot's is {kind:?}")))
            }
            None => Ok(kind),
        }
    }

    fn car(&self) -> Result<Chassis, KeyError> {
        Ok(Chassis::Car(Car {
            wheelbase: needed!(self.wheelbase)?,
            max_steer: needed!(self.max_steer_deg)?.to_radians(),
            steer_step: bounded!(self.steer_step_deg, 0.1..=85.0)?.unwrap_or(0.0).to_radians(),
            steer_rate: needed!(self.steer_rate_deg)?.to_radians(),
            max_lateral_accel: needed!(self.max_lateral_accel)?,
            reverse: self.reverse.unwrap_or(false),
        }))
    }

    fn differential(&self) -> Result<Chassis, KeyError> {
        Ok(Chassis::Differential(Differential {
            max_turn_rate: needed!(self.max_turn_rate_deg)?.to_radians(),
            max_turn_accel: needed!(self.max_turn_accel_deg)?.to_radians(),
            max_jerk: self.max_jerk,
        }))
    }
}

impl TrailerKeys {
    fn build(&self) -> Result<Trailer, KeyError> {
        Ok(Trailer {
            hitch: self.hitch,
            length: self.length,
            max_angle: self.max_angle_deg.to_radians(),
            footprint: footprint(&self.footprint, self.radius)?,
        })
    }
}

fn footprint(corners: &Option<Vec<PlaceRow>>, radius: Option<f64>) -> Result<Footprint, KeyError> {
    let (key, footprint) = match (corners, radius) {
        (Some(corners), None) => ("footprint", Footprint::polygon(points(corners))),
        (None, Some(radius)) => ("radius", Footprint::disc(radius)),
        (Some(_), Some(_)) => return Err(KeyError::of("radius", "and `footprint` are both given; keep one")),
        (None, None) => return Err(KeyError::of("footprint", "is missing; give it, or a `radius`")),
    };
    footprint.map_err(|error| KeyError::of(key, format_args!("cannot be used: {error}")))
}

/// A field of a robot or a sensor has the name of its key, but the key of an angle ends in `_deg`.
impl From<RobotError> for KeyError {
    fn from(RobotError { field, problem, .. }: RobotError) -> Self {
        match problem {
            Problem::OutOfRange { unit: " degrees", .. } | Problem::NotAMultiple(_) => {
                Self::of(&format!("{field}_deg"), problem)
            }
            _ => Self::of(field, problem),
        }
    }
}
