//! How far from a node's pose a vehicle may be and still count it as passed.
//!
//! Without these keys a vehicle must meet each node as exactly as it can, and may stop to do so.

use wayfold_control::Robot;
use wayfold_geom::Pose;

use crate::Map;

/// In radians: 5°.
const WIDEST_ANGLE: f64 = 0.087;

pub(super) struct Deviation {
    pub radius: f64,
    pub angle: f64,
}

impl Deviation {
    /// The radius is at most `widest`. As in a corridor, the body may use all its room but half its margin.
    pub fn at(map: &Map, robot: &Robot, node: Pose, widest: f64) -> Self {
        let swing = robot.footprint.reach() - robot.footprint.radius();
        let enough = robot.margin + 2.0 * widest.max(swing * WIDEST_ANGLE);
        let clearance = map.field.body_clearance(&robot.footprint, node, enough);
        Self::within(robot, clearance - clearance.min(robot.margin) / 2.0, widest)
    }

    /// One by which no point of the body is more than `room` from where it should be.
    pub fn within(robot: &Robot, room: f64, widest: f64) -> Self {
        let swing = robot.footprint.reach() - robot.footprint.radius();
        // A disc needs no room to turn. Any other body gives half of the room to the angle, and half to the position.
        let (radius, angle) =
            if swing > 0.0 { (room / 2.0, room / 2.0 / swing) } else { (room, WIDEST_ANGLE) };
        let rounded_down = |value: f64| (value * 1e4 + 1e-6).floor() / 1e4;
        Self { radius: rounded_down(radius.min(widest)), angle: rounded_down(angle.min(WIDEST_ANGLE)) }
    }
}
