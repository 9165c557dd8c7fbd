//! Scenes for an arm.

use std::path::Path;

use wayfold_control::arm::{Arm, ArmError, ArmSpec, Goal, Joints, Link};
use wayfold_sim::arm::ArmScene;

use super::document::read_scenes;
use super::keys::Keys;
use super::obstacles::Obstacles;
use crate::error::Flaw;
use crate::{Coordinates, ReadError};

const KEYS: &[&str] = &[
    "version",
    "links",
    "link_radius",
    "start_deg",
    "goal_deg",
    "goal_tip",
    "waypoints",
    "joint_limits_deg",
    "max_step_deg",
    "max_accel_deg",
    "max_jerk_deg",
    "period",
    "sensor_range",
    "noise",
    "seed",
    "max_iterations",
    "obstacles",
];

/// Every step of an episode is kept.
const MOST_ITERATIONS: u64 = 1_000_000;

/// Reads the one scene of a `.toml`, or a scene from each line of a `.jsonl`, with the number of that line.
pub fn read_arm_scenes(path: impl AsRef<Path>) -> Result<Vec<(ArmScene, Option<usize>)>, ReadError> {
    read_scenes(path.as_ref(), |keys| Ok((scene(keys)?, keys.line)))
}

fn scene(keys: &Keys<'_>) -> Result<ArmScene, ReadError> {
    keys.check_version()?;
    keys.only(KEYS, "an arm's scene")?;
    let arm = arm(keys)?;
    let end = goal(keys, &arm)?;
    let mut scene = ArmScene::new(arm, angles(keys, "start_deg", &arm)?, end);
    for waypoint in keys.tables("waypoints")? {
        waypoint.only(&["goal_deg", "goal_tip"], "a waypoint")?;
        scene.waypoints.push(goal(&waypoint, &arm)?);
    }
    Obstacles { fixed: scene.obstacles, movers: scene.movers } = Obstacles::read(keys, &Coordinates::PLAIN)?;
    if scene.movers.iter().any(|mover| mover.gives_way()) {
        return Err(keys.refuse("obstacles", "that move round an arm do not give way"));
    }
    scene.seed = keys.whole("seed")?.unwrap_or_default();
    match keys.whole("max_iterations")? {
        Some(count @ 1..=MOST_ITERATIONS) => scene.max_iterations = count as usize,
        Some(count) => {
            return Err(
                keys.refuse("max_iterations", format!("is {count}; it must be from 1 to {MOST_ITERATIONS}"))
            );
        }
        None => {}
    }
    Ok(scene)
}

fn goal(keys: &Keys<'_>, arm: &Arm) -> Result<Goal, ReadError> {
    match (keys.has("goal_deg"), keys.point("goal_tip")?) {
        (true, Some(_)) => Err(keys.refuse("goal_tip", "cannot be given together with `goal_deg`")),
        (false, Some(tip)) => Ok(Goal::Tip(tip)),
        (_, None) => Ok(Goal::Angles(angles(keys, "goal_deg", arm)?)),
    }
}

fn arm(keys: &Keys<'_>) -> Result<Arm, ReadError> {
    let (lengths, paper) = (keys.needed("links", Keys::numbers)?, ArmSpec::PAPER);
    let limits = keys.needed("joint_limits_deg", |keys, key| keys.rows::<2>(key, "[least, greatest]"))?;
    let (steps, accels) = (keys.numbers("max_step_deg")?, keys.numbers("max_accel_deg")?);
    let counts = [Some(limits.len()), steps.as_ref().map(Vec::len), accels.as_ref().map(Vec::len)];
    for (key, count) in ["joint_limits_deg", "max_step_deg", "max_accel_deg"].into_iter().zip(counts) {
        if let Some(count) = count.filter(|&count| count != lengths.len()) {
            return Err(
                keys.refuse(key, format!("has a length of {count}, and `links` of {}", lengths.len()))
            );
        }
    }
    let link = |joint: usize| Link {
        length: lengths[joint],
        limits: limits[joint].map(f64::to_radians),
        max_step: steps
            .as_ref()
            .map_or(paper.links[joint.min(1)].max_step, |steps| steps[joint].to_radians()),
        max_accel: accels.as_ref().map(|accels| accels[joint].to_radians()),
    };
    let spec = ArmSpec {
        links: &(0..lengths.len()).map(link).collect::<Vec<_>>(),
        link_radius: keys.needed_number("link_radius")?,
        period: keys.number("period")?.unwrap_or(paper.period),
        sensor_range: keys.number("sensor_range")?.unwrap_or(paper.sensor_range),
        noise: keys.number("noise")?.unwrap_or(paper.noise),
    };
    let jerks =
        keys.numbers("max_jerk_deg")?.map(|jerks| Vec::from_iter(jerks.into_iter().map(f64::to_radians)));
    let arm = Arm::new(spec).and_then(|arm| jerks.map_or(Ok(arm), |jerks| arm.with_max_jerk(&jerks)));
    arm.map_err(|error| {
        let key = match error {
            ArmError::LinkCount(_) => "links",
            ArmError::JerkCount { .. } => "max_jerk_deg",
            ArmError::Range { name, .. } => name,
            _ => "joint_limits_deg",
        };
        keys.at(key, Flaw::new(error.to_string()))
    })
}

fn angles(keys: &Keys<'_>, key: &str, arm: &Arm) -> Result<Joints, ReadError> {
    let angles: Vec<_> = keys.needed(key, Keys::numbers)?.into_iter().map(f64::to_radians).collect();
    arm.angles(&angles).map_err(|error| keys.at(key, Flaw::new(format!("`{key}`: {error}"))))
}
