//! Scenes for an arm.

use serde::{Deserialize, Serialize};
use wayfold_control::arm::{Arm, ArmError, ArmSpec, Goal, Joints, Link};
use wayfold_sim::arm::ArmScene;

use super::keyed::{Interval, KeyError, PlaceRow, Version, each, in_range, read_scenes};
use super::obstacles::{ObstacleKeys, Obstacles};
use crate::{Coordinates, ReadError, Source};

/// There is a limit because every step of an episode stays in memory.
const MOST_ITERATIONS: f64 = 1e6;

/// An arm's scene as its file states it, to be stored or sent in any self-describing serde format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an arm's scene")]
pub struct ArmSceneFile {
    version: Option<Version>,
    links: Vec<f64>,
    link_radius: f64,
    start_deg: Vec<f64>,
    goal_deg: Option<Vec<f64>>,
    goal_tip: Option<PlaceRow>,
    #[serde(default)]
    waypoints: Vec<WaypointKeys>,
    joint_limits_deg: Vec<Interval>,
    max_step_deg: Option<Vec<f64>>,
    max_accel_deg: Option<Vec<f64>>,
    max_jerk_deg: Option<Vec<f64>>,
    period: Option<f64>,
    sensor_range: Option<f64>,
    noise: Option<f64>,
    mover_speed: Option<f64>,
    #[serde(default)]
    seed: u64,
    max_iterations: Option<u64>,
    #[serde(default)]
    obstacles: Vec<ObstacleKeys>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a waypoint")]
struct WaypointKeys {
    goal_deg: Option<Vec<f64>>,
    goal_tip: Option<PlaceRow>,
}

/// Reads the one scene of a `.toml`, or a scene from each line of a `.jsonl`, with the number of that line.
pub fn read_arm_scenes(source: impl Into<Source>) -> Result<Vec<(ArmScene, Option<usize>)>, ReadError> {
    read_scenes(&source.into(), |file: ArmSceneFile, line| Ok((file.scene()?, line)))
}

impl ArmSceneFile {
    /// From one JSON object. Errors call it by this `name`.
    pub fn from_json(name: &str, json: &str) -> Result<Self, ReadError> {
        super::keyed::read_json(name, json, Ok)
    }

    /// Checks the scene. Errors call it by this `name`.
    pub fn build(&self, name: &str) -> Result<ArmScene, ReadError> {
        self.scene().map_err(|error| error.located(&name.into(), None))
    }

    fn scene(&self) -> Result<ArmScene, KeyError> {
        let arm = self.arm()?;
        let end = goal(&self.goal_deg, self.goal_tip, &arm)?;
        let mut scene = ArmScene::new(arm, angles("start_deg", &self.start_deg, &arm)?, end);
        scene.waypoints = each("waypoints", &self.waypoints, |it| goal(&it.goal_deg, it.goal_tip, &arm))?;
        Obstacles { fixed: scene.obstacles, movers: scene.movers } =
            Obstacles::build(&self.obstacles, &Coordinates::PLAIN)?;
        if scene.movers.iter().any(|mover| mover.gives_way()) {
            return Err(KeyError::of("obstacles", "that move round an arm do not give way"));
        }
        scene.seed = self.seed;
        scene.mover_speed =
            self.mover_speed.map(|it| in_range("mover_speed", it, 0.0..=100.0)).transpose()?;
        if let Some(count) = self.max_iterations {
            scene.max_iterations = in_range("max_iterations", count as f64, 1.0..=MOST_ITERATIONS)? as usize;
        }
        Ok(scene)
    }

    fn arm(&self) -> Result<Arm, KeyError> {
        let (joints, paper) = (self.links.len(), ArmSpec::PAPER);
        for (key, count) in [
            ("joint_limits_deg", self.joint_limits_deg.len()),
            ("max_step_deg", self.max_step_deg.as_ref().map_or(joints, Vec::len)),
            ("max_accel_deg", self.max_accel_deg.as_ref().map_or(joints, Vec::len)),
        ] {
            if count != joints {
                return Err(KeyError::of(key, format!("has a length of {count}, and `links` of {joints}")));
            }
        }
        let link = |joint: usize| {
            let own = |list: &Option<Vec<f64>>| list.as_ref().map(|degrees| degrees[joint].to_radians());
            Link {
                length: self.links[joint],
                limits: self.joint_limits_deg[joint].0.map(f64::to_radians),
                max_step: own(&self.max_step_deg).unwrap_or(paper.links[joint.min(1)].max_step),
                max_accel: own(&self.max_accel_deg),
            }
        };
        let arm = Arm::new(ArmSpec {
            links: &(0..joints).map(link).collect::<Vec<_>>(),
            link_radius: self.link_radius,
            period: self.period.unwrap_or(paper.period),
            sensor_range: self.sensor_range.unwrap_or(paper.sensor_range),
            noise: self.noise.unwrap_or(paper.noise),
        });
        let jerks = self.max_jerk_deg.as_deref().map(radians);
        arm.and_then(|arm| jerks.map_or(Ok(arm), |jerks| arm.with_max_jerk(&jerks))).map_err(|error| {
            KeyError::new(error).under(match error {
                ArmError::LinkCount(_) => "links",
                ArmError::JerkCount { .. } => "max_jerk_deg",
                ArmError::Range { name, .. } => name,
                _ => "joint_limits_deg",
            })
        })
    }
}

fn goal(degrees: &Option<Vec<f64>>, tip: Option<PlaceRow>, arm: &Arm) -> Result<Goal, KeyError> {
    match (degrees, tip) {
        (Some(_), Some(_)) => Err(KeyError::of("goal_tip", "cannot be given together with `goal_deg`")),
        (Some(degrees), None) => angles("goal_deg", degrees, arm).map(Goal::Angles),
        (None, Some(tip)) => Ok(Goal::Tip(tip.0.into())),
        (None, None) => Err(KeyError::of("goal_deg", "is missing")),
    }
}

fn angles(key: &str, degrees: &[f64], arm: &Arm) -> Result<Joints, KeyError> {
    arm.angles(&radians(degrees)).map_err(|error| KeyError::new(format!("`{key}`: {error}")).under(key))
}

fn radians(degrees: &[f64]) -> Vec<f64> {
    degrees.iter().map(|angle| angle.to_radians()).collect()
}
