//! Proofs that a goal cannot be reached, which hold for any number of links.

use std::f64::consts::TAU;

use wayfold_geom::heading;

use crate::scales::Scales;
use crate::{Arm, Joints, Point};

/// Whether one of the points is inside the arm at the goal, or in the way of the first link, which cannot dodge.
pub(crate) fn is_barred(arm: &Arm, angles: &Joints, goal: &Joints, points: &[Point]) -> bool {
    let (doubt, at_goal) = (Scales::new(arm).doubt, arm.posture(goal));
    let (low, high) = (angles[0].min(goal[0]), angles[0].max(goal[0]));
    let first_reach = arm.links()[0].length + arm.link_radius() - doubt;
    let is_swept = |point: &Point| {
        let spare = doubt / point.coords.norm();
        low + spare + (heading(point.coords) - low - spare).rem_euclid(TAU) < high - spare
    };
    points
        .iter()
        .any(|point| at_goal.gap(*point) < -doubt || point.coords.norm() < first_reach && is_swept(point))
}
