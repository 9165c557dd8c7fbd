//! The robots and halls of the tests.

use wayfold_fleet::grid_planner::*;

pub fn rectangle(back: f64, front: f64, half: f64) -> Footprint {
    Footprint::polygon([[-back, -half], [front, -half], [front, half], [-back, half]].map(Point::from))
        .unwrap()
}

pub fn robot(footprint: Footprint, chassis: Chassis) -> Robot {
    Robot::new(RobotSpec { footprint, margin: 0.05, max_speed: 1.2, max_accel: 0.6, delay: 0.0, chassis })
        .unwrap()
}

pub fn rover(half_length: f64, half_width: f64) -> Robot {
    let limits = Differential { max_turn_rate: 1.0, max_turn_accel: 1.5, max_jerk: None };
    robot(rectangle(half_length, half_length, half_width), Chassis::Differential(limits))
}

pub fn car() -> Robot {
    steered(true)
}

pub fn steered(reverse: bool) -> Robot {
    let [max_steer, steer_step, steer_rate] = [40.0, 8.0, 45.0].map(f64::to_radians);
    let car = Car { wheelbase: 1.0, max_steer, steer_step, steer_rate, max_lateral_accel: 0.7, reverse };
    robot(rectangle(0.3, 1.3, 0.4), Chassis::Car(car))
}

/// A hall from the origin to a corner, with boxes in it.
pub fn hall([x, y]: [f64; 2], boxes: &[[f64; 4]]) -> Site {
    let boxes = boxes
        .iter()
        .map(|&[left, low, right, high]| Obstacle::rectangle(Point::new(left, low), Point::new(right, high)));
    let floor = Polygon::rectangle(Point::origin(), Point::new(x, y));
    Site::new(&Field::builder().boundary([floor]).obstacles(boxes).build().unwrap())
}
