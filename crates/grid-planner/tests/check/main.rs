//! Each rule of `check`, on routes that are built here to keep it and to break it.

mod routes;
mod samples;

use grid_planner::check::{Rule, Violation};
use grid_planner::*;

/// 1.5 x 0.8 m with a margin of 0.1 m, a top speed of 2 m/s and an acceleration of 1 m/s².
fn robot(chassis: Chassis) -> Robot {
    let corners = [(-0.5, -0.4), (1.0, -0.4), (1.0, 0.4), (-0.5, 0.4)].map(|(x, y)| Point::new(x, y));
    let footprint = Footprint::polygon(corners).unwrap();
    Robot::new(RobotSpec { footprint, margin: 0.1, max_speed: 2.0, max_accel: 1.0, delay: 0.0, chassis })
        .unwrap()
}

/// Its tightest radius is 1 m.
fn car() -> Robot {
    let [max_steer, steer_step] = [45f64, 15.0].map(f64::to_radians);
    robot(Chassis::Car(Car {
        wheelbase: 1.0,
        max_steer,
        steer_step,
        steer_rate: 0.5,
        max_lateral_accel: 1.0,
        reverse: true,
    }))
}

fn rover() -> Robot {
    robot(Chassis::Differential(Differential { max_turn_rate: 1.0, max_turn_accel: 1.0, max_jerk: None }))
}

fn smooth_rover(jerk: f64) -> Robot {
    robot(Chassis::Differential(Differential {
        max_turn_rate: 1.0,
        max_turn_accel: 1.0,
        max_jerk: Some(jerk),
    }))
}

fn field(obstacles: impl IntoIterator<Item = Obstacle>) -> Field {
    Field::builder().obstacles(obstacles).build().unwrap()
}

fn post(x: f64, y: f64) -> Obstacle {
    Obstacle::Disc { center: Point::new(x, y), radius: 0.01 }
}

/// At most 0.5 m/s from x = 6 to 7.
fn slow_zone() -> SpeedZone {
    let area = field([Obstacle::rectangle(Point::new(6.0, -5.0), Point::new(7.0, 5.0))]);
    SpeedZone { area, limit: SpeedLimit::Percent(25.0) }
}

fn rule(verdict: Result<(), Violation>) -> Option<Rule> {
    verdict.err().map(|violation| violation.rule)
}
