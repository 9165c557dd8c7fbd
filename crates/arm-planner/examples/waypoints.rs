//! Moves the tip of a three-link arm to three places in turn, and prints the joint trajectory as CSV.

use arm_planner::{Arm, ArmSpec, Controller, Goal, Link, Planner, Point, Reason, Scan};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Angles are in radians. A step of 0.01 in a period of 4 ms is 2.5 rad/s.
    let link = Link { length: 0.3, limits: [-2.8, 2.8], max_step: 0.01, max_accel: Some(20.0) };
    let spec = ArmSpec { links: &[link; 3], link_radius: 0.02, period: 0.004, sensor_range: 0.3, noise: 0.0 };
    let arm = Arm::new(spec)?.with_max_jerk(&[500.0; 3])?;

    let stops = [[0.4, 0.5], [-0.3, 0.6], [0.6, -0.2]].map(|[x, y]| Goal::Tip(Point::new(x, y)));
    let mut angles = arm.angles(&[0.0, 0.3, 0.3])?;
    let mut planner = Planner::new(&arm, &angles, &stops[0])?;
    planner.set_waypoints(&stops)?;

    println!("time,angle_1,angle_2,angle_3,velocity_1,velocity_2,velocity_3");
    for _ in 0..10_000 {
        // Nothing is near this arm, so its scans are empty.
        let command = planner.step(&Scan::new(&arm, angles));
        angles = command.angles;

        let point = planner.setpoint();
        let values = point.positions.iter().take(3).chain(point.velocities.iter().take(3));
        println!("{:.3},{}", point.time, values.map(|it| format!("{it:.4}")).collect::<Vec<_>>().join(","));
        if command.reason == Reason::Arrived {
            return Ok(());
        }
    }
    Err("the arm did not arrive".into())
}
