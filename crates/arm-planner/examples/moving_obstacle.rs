//! An arm with limits of acceleration crosses the path of a moving disc. It prints each change of the planner's reason.
//!
//! `sense` stands in for the proximity sensors: replace it with your own readings.

use arm_planner::{Arm, ArmSpec, Controller, Goal, Joints, Link, Planner, Point, Reason, Scan, Vector};

const RADIUS: f64 = 0.06;

/// Gives each link the points of the disc's rim. The scan keeps the nearest one for each patch, if it is in range.
fn sense(arm: &Arm, angles: Joints, center: Point) -> Scan {
    let mut scan = Scan::new(arm, angles);
    for degrees in 0..360 {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let point = center + Vector::new(cos, sin) * RADIUS;
        (0..arm.links().len()).for_each(|link| scan.record(link, point));
    }
    scan
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let links: Vec<_> =
        ArmSpec::PAPER.links.iter().map(|&link| Link { max_accel: Some(35.0), ..link }).collect();
    let arm = Arm::new(ArmSpec { links: &links, ..ArmSpec::PAPER })?;
    let (mut angles, goal) = (arm.angles(&[0.0, 0.0])?, arm.angles(&[3.0, 0.0])?);
    // Nothing in this cell moves faster than 1 m/s.
    let mut planner = Planner::new(&arm, &angles, &Goal::Angles(goal))?.with_mover_speed(1.0)?;

    let mut last_reason = None;
    for period in 0..4000 {
        let time = f64::from(period) * arm.period();
        let center = Point::new(-0.2 + 0.5 * time, 0.7);
        let gap = arm.posture(&angles).gap(center) - RADIUS;
        if gap <= 0.0 {
            return Err("the disc touched the arm".into());
        }
        let command = planner.step(&sense(&arm, angles, center));
        angles = command.angles;
        if last_reason.replace(command.reason) != Some(command.reason) {
            println!("{time:.3} s: {}, {gap:.2} m from the disc", command.reason.name());
        }
        if command.reason == Reason::Arrived {
            return Ok(());
        }
    }
    Err("the arm did not arrive".into())
}
