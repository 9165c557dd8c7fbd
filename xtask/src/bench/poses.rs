//! Seeded poses at which a robot has room.

use anyhow::{Result, ensure};
use grid_planner::{Pose, Robot};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use wayfold_formats::Map;

/// Random poses keep this far from obstacles, beyond the body's reach, so that most have a way out.
const POSE_CLEARANCE: f64 = 0.2;

pub fn at_random(map: &Map, robot: &Robot, count: usize) -> Result<Vec<Pose>> {
    let (mut random, bounds) = (Pcg64::seed_from_u64(1), map.field.bounds());
    let mut share = || f64::from(random.next_u32()) / 2f64.powi(32);
    let pose = || Pose {
        position: bounds.min + bounds.size().map(|side| side * share()),
        heading: std::f64::consts::TAU * share(),
    };
    let has_room = |pose: &Pose| {
        map.field.clearance(pose.position) > robot.footprint.reach() + robot.margin + POSE_CLEARANCE
    };
    let poses: Vec<_> = std::iter::repeat_with(pose).take(1_000_000).filter(has_room).take(count).collect();
    ensure!(poses.len() == count, "too few random poses have room on this map");
    Ok(poses)
}
