//! Drivable routes, judged by driving them in small steps.

mod api;
mod cases;
mod judge;
mod properties;
mod regressions;
mod sites;
mod vehicles;
mod witness;

use grid_planner::{Car, Chassis, Differential, Footprint, Point, RobotSpec};

fn rectangle(rear: f64, front: f64, width: f64) -> Footprint {
    let corners = [(-rear, -0.5), (front, -0.5), (front, 0.5), (-rear, 0.5)];
    Footprint::polygon(corners.map(|(x, share)| Point::new(x, share * width))).unwrap()
}

fn car(wheelbase: f64, notches: u32, step_deg: f64, reverse: bool) -> Car {
    let steer_step = step_deg.to_radians();
    Car {
        wheelbase,
        max_steer: f64::from(notches) * steer_step,
        steer_step,
        steer_rate: 0.5,
        max_lateral_accel: 0.5,
        reverse,
    }
}

/// 1.8 m long and 0.9 m wide.
fn tug() -> RobotSpec {
    let chassis = Chassis::Car(car(1.2, 7, 5.0, true));
    RobotSpec {
        footprint: rectangle(0.3, 1.5, 0.9),
        margin: 0.05,
        max_speed: 1.5,
        max_accel: 0.5,
        delay: 0.0,
        chassis,
    }
}

const DIFFERENTIAL: Chassis =
    Chassis::Differential(Differential { max_turn_rate: 1.0, max_turn_accel: 1.5, max_jerk: None });
