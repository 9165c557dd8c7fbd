//! What is taken for granted round the body at the start, where the sensor cannot see.

use std::f64::consts::FRAC_1_SQRT_2;

use wayfold_control::{Rig, View};
use wayfold_geom::{Bounds, Point, Pose, direction};

use crate::memory::Memory;

/// Sonars leave gaps between their cones, and a robot that took all of those as walls could never begin to turn.
/// So this much beyond the guard's margin is presumed to be free.
const PRESUMED_FOR_SONARS: f64 = 0.075;

/// Takes in the first scan's free space. Returns the points just outside the body that a lidar cannot see: cells are
/// too coarse to keep a tail off a wall that the robot was parked against.
pub(super) fn begin(memory: &mut Memory, rig: &Rig, view: &View<'_>, pose: Pose) -> Vec<Point> {
    let (body, sensor, cell) = (&rig.robot().footprint, rig.sensor(), memory.scale().cell);
    let least = if sensor.is_sonar() { rig.margin() + PRESUMED_FOR_SONARS } else { 1.5 * cell };
    // A cell goes by its centre, and all of it must be within what is vouched for.
    let vouched = rig.clear_at_start() - FRAC_1_SQRT_2 * cell;
    let beyond = least.max(vouched);
    let area = Bounds::around([pose.position]).grown(body.reach() + beyond);
    memory.presume(area, |point| body.depth(pose.to_body(point)) > -beyond);
    if sensor.is_sonar() {
        return Vec::new();
    }
    memory.add_free(view, pose, 0..sensor.beams());
    let sides = body.edges().flat_map(|edge| (0..40).map(move |part| edge.at(f64::from(part) / 40.0)));
    let rim = (0..120).map(|part| Point::from(direction(f64::from(part * 3).to_radians()) * body.radius()));
    let outline = sides.chain(rim).map(|point| point * (1.0 + 0.005 / body.reach()));
    // A lidar that stands proud of the bumper could never see what is right behind itself.
    let is_behind_lidar = |point: Point| point.x > body.bounds().max.x && sensor.beam(0).position.x > point.x;
    let is_blind = |&point: &Point| body.depth(point) < 0.0 && !view.covers(point) && !is_behind_lidar(point);
    outline.filter(|point| vouched < least && is_blind(point)).map(|point| pose.to_world(point)).collect()
}
