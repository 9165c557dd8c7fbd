//! A forklift backs into a bay. The route is planned a few steps in each period, as a control loop would do it.

use std::f64::consts::FRAC_PI_2;

use grid_planner::{
    Car, Chassis, Docking, DrivePlanner, Field, Footprint, Obstacle, Point, Pose, Robot, RobotSpec,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let corners = [(-1.5, -0.55), (1.75, -0.55), (1.75, 0.55), (-1.5, 0.55)];
    let forklift = Robot::new(RobotSpec {
        footprint: Footprint::polygon(corners.map(|(x, y)| Point::new(x, y)))?,
        margin: 0.1,
        max_speed: 1.5,
        max_accel: 0.5,
        delay: 0.0,
        chassis: Chassis::Car(Car {
            wheelbase: 1.4,
            max_steer: 80f64.to_radians(),
            steer_step: 0.0,
            steer_rate: 40f64.to_radians(),
            max_lateral_accel: 0.5,
            reverse: true,
        }),
    })?
    .with_max_reverse_speed(0.3)?;

    // An aisle along x, with a bay of 1.6 m in its lower side.
    let racks = [[0.0, -4.0, 9.2, -1.0], [10.8, -4.0, 20.0, -1.0], [0.0, 4.0, 20.0, 5.0]];
    let racks = racks
        .map(|[left, low, right, high]| Obstacle::rectangle(Point::new(left, low), Point::new(right, high)));
    let planner = DrivePlanner::new(&Field::builder().obstacles(racks).build()?, &forklift);

    let stops = [Pose::new(2.0, 1.5, 0.0).into(), Pose::new(10.0, -2.0, FRAC_PI_2).into()];
    let mut planning = planner.begin(&stops, Docking { approach: -2.5, ..Docking::default() });
    let mut periods = 1;
    while planning.run(200).is_none() {
        periods += 1;
    }
    let route = planning.into_answer()?;

    println!(
        "Planned in {periods} periods: {:.1} m, {:.1} s",
        route.length(),
        route.duration().unwrap_or_default()
    );
    for segment in &route.segments {
        let (gear, [first, last]) =
            (if segment.reverse { "back" } else { "ahead" }, forklift.steering_on(segment));
        println!(
            "{:5.2} m {gear}, steering from {:.0}° to {:.0}°",
            segment.length,
            first.to_degrees(),
            last.to_degrees()
        );
    }
    Ok(())
}
