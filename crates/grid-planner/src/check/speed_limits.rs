//! Judges the speed limit that an order sets on an edge, against what the robot and the zones allow there.

use wayfold_control::Robot;
use wayfold_geom::Vector;
use wayfold_map::SpeedZone;

use super::clearance::judge_zones;
use super::interval::{Interval, POSITION_SLACK};
use super::section::Section;
use super::violation::{Rule, Violation, earliest};

/// A spline that keeps to a curve's places may still overshoot its curvature by this factor.
const SPLINE_OVERSHOOT: f64 = 1.05;

pub(super) fn judge(
    robot: &Robot,
    zones: &[SpeedZone],
    section: &Section<Interval>,
    limit: Option<f64>,
) -> Result<(), Violation> {
    if section.length <= POSITION_SLACK {
        return Ok(());
    }
    // A robot slows for a bend by itself, but it knows nothing of the zones.
    let curvature = section.motion.turn / section.motion.travel;
    let swing = robot.fastest_point(Vector::x(), curvature, section.angles);
    let top = robot.top_speed(section.motion.travel < 0.0 && !robot.is_omni() && robot.may_reverse());
    let in_zones = judge_zones(robot, zones, section, [0.0, 1.0], [limit.unwrap_or(top); 2]);
    let Some(speed) = limit.map(|limit| limit / swing) else { return in_zones };
    let turn_rate = speed * section.motion.turn / section.length / SPLINE_OVERSHOOT;
    earliest([
        section.at_most(0.0, Rule::Speed, speed / if swing > 1.0 { SPLINE_OVERSHOOT } else { 1.0 }, top),
        in_zones,
        section.at_most(0.0, Rule::LateralAccel, speed * turn_rate, robot.turn_limits().lateral_accel),
        section.at_most(0.0, Rule::TurnRate, turn_rate, robot.turn_limits().turn_rate),
    ])
}
