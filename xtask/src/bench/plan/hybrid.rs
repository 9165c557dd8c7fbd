//! The Hybrid A* of the `rust_robotics_planning` crate, for the same car and queries.

use anyhow::{Result, anyhow, bail};
use grid_planner::{Bounds, Field, Pose, Robot};
use rust_robotics_planning::hybrid_a_star::{HybridAStarConfig, HybridAStarPlanner, VehicleFootprint};

use super::drivable::Attempt;
use crate::bench::timing::quickest;

pub struct Setting {
    pub name: &'static str,
    heading_step_deg: f64,
    steering_angles: usize,
}

/// Its own default steps of heading and steering, and the coarser ones that were the quickest of those we tried.
pub const SETTINGS: [Setting; 2] = [
    Setting { name: "Hybrid A*, default steps", heading_step_deg: 5.0, steering_angles: 20 },
    Setting { name: "Hybrid A*, coarse steps", heading_step_deg: 15.0, steering_angles: 5 },
];

/// Its defaults of 2 m and 1.5 m are for a road car.
const CELL: f64 = 0.5;
const STEP: f64 = 0.75;
const MOST_EXPANSIONS: usize = 200_000;

/// It takes obstacles as points, so it gets points along every outline, this far apart.
const POINT_SPACING: f64 = 0.1;

pub fn attempts(
    field: &Field,
    robot: &Robot,
    setting: &Setting,
    trips: &[[Pose; 2]],
) -> Result<Vec<Attempt>> {
    let Some(car) = robot.car() else { bail!("Hybrid A* is for cars") };
    let (xs, ys): (Vec<_>, Vec<_>) = outline_points(field).unzip();
    let config = HybridAStarConfig {
        xy_resolution: CELL,
        yaw_resolution: setting.heading_step_deg.to_radians(),
        step_size: STEP,
        n_steer: setting.steering_angles,
        wheelbase: car.wheelbase,
        max_steer: car.max_steer,
        max_curvature: car.max_steer.tan() / car.wheelbase,
        ..HybridAStarConfig::default()
    };
    // It has no margin, and covers the body with circles that stand out by more than ours.
    let body = Bounds::around(robot.footprint.corners().iter().copied()).grown(robot.footprint.radius());
    let footprint = VehicleFootprint { front: body.max.x, rear: -body.min.x, width: body.size().y };
    let planner =
        HybridAStarPlanner::with_vehicle(&xs, &ys, config, footprint).map_err(|error| anyhow!("{error}"))?;
    let mut planner = planner.with_max_expansions(MOST_EXPANSIONS);
    let attempt = |[from, to]: &[Pose; 2]| {
        let (a, b) = (from.position, to.position);
        let (path, seconds) = quickest(|| planner.plan(a.x, a.y, from.heading, b.x, b.y, to.heading));
        let lengths = path.ok().map(|path| {
            let steps = (1..path.len()).map(|i| {
                ((path.x[i] - path.x[i - 1]).hypot(path.y[i] - path.y[i - 1]), path.directions[i] < 0)
            });
            steps.fold([0.0; 2], |[all, back], (step, is_back)| {
                [all + step, back + if is_back { step } else { 0.0 }]
            })
        });
        Attempt { seconds, lengths }
    };
    Ok(trips.iter().map(attempt).collect())
}

fn outline_points(field: &Field) -> impl Iterator<Item = (f64, f64)> {
    let walls =
        field.outlines().flat_map(|ring| (0..ring.len()).map(move |i| (ring[i], ring[(i + 1) % ring.len()])));
    walls.flat_map(|(from, to)| {
        let count = ((to - from).norm() / POINT_SPACING).ceil();
        (0..count as u32)
            .map(move |i| from + (to - from) * (f64::from(i) / count))
            .map(|point| (point.x, point.y))
    })
}
