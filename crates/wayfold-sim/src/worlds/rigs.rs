//! Four robots and four sensors.

use std::f64::consts::TAU;

use crate::scene::PERIOD;
use wayfold_control::{Car, Chassis, Differential, Rig, Robot, RobotSpec, Sensor, Trailer};
use wayfold_geom::{Bounds, Footprint, Point, Pose};

const USABLE: &str = "these numbers are usable";

/// A 0.51 × 0.43 m robot that reaches 2 m/s in a second.
pub fn rover(sensor: Sensor) -> Rig {
    rig([-0.254, 0.254, 0.215], [2.0, 2.0], [115.0, 345.0], None, sensor)
}

/// A 1.10 × 0.65 m wheelchair with its axle 0.3 m from the back: 0.9 m/s, 0.5 m/s² and 1.2 m/s³.
pub fn chair(sensor: Sensor) -> Rig {
    rig([-0.3, 0.8, 0.325], [0.9, 0.5], [35.0, 60.0], Some(1.2), sensor)
}

/// A 1.6 × 0.8 m tow tractor with a wheelbase of 1 m, which steers 36° at 40° a second: 1.6 m/s and 0.6 m/s².
pub fn tractor(sensor: Sensor) -> Rig {
    let [max_steer, steer_step, steer_rate] = [36.0, 6.0, 40.0].map(f64::to_radians);
    let robot = Robot::new(RobotSpec {
        footprint: Footprint::polygon(
            Bounds::around([Point::new(-0.3, -0.4), Point::new(1.3, 0.4)]).corners(),
        )
        .expect(USABLE),
        margin: 0.05,
        max_speed: 1.6,
        max_accel: 0.6,
        delay: 0.0,
        chassis: Chassis::Car(Car {
            wheelbase: 1.0,
            max_steer,
            steer_step,
            steer_rate,
            max_lateral_accel: 0.6,
            reverse: true,
        }),
    });
    Rig::new(robot.expect(USABLE), sensor, PERIOD).expect(USABLE)
}

/// That tractor with two carts of 1.1 × 0.8 m, which make it 4.8 m long.
pub fn train(sensor: Sensor) -> Rig {
    let corners = Bounds::around([Point::new(-0.3, -0.4), Point::new(0.8, 0.4)]).corners();
    let footprint = Footprint::polygon(corners).expect(USABLE);
    let cart = Trailer { hitch: -0.4, length: 1.2, max_angle: 70f64.to_radians(), footprint };
    let robot = tractor(sensor.clone()).robot().clone().with_trailer(cart.clone());
    Rig::new(robot.and_then(|robot| robot.with_trailer(cart)).expect(USABLE), sensor, PERIOD).expect(USABLE)
}

/// 720 beams over 270°, which reach 10 m.
pub fn lidar() -> Sensor {
    Sensor::lidar(Pose::default(), 720, 0.75 * TAU, 10.0).expect(USABLE)
}

/// 960 beams all round, which reach 10 m.
pub fn ring() -> Sensor {
    Sensor::lidar(Pose::default(), 960, TAU, 10.0).expect(USABLE)
}

/// Cones of 25° that reach 4 m: one every 45°, from 5° to the right of ahead.
pub fn eight_sonars() -> Sensor {
    let mounts = (0..8).map(|i| Pose::new(0.0, 0.0, (-5.0 - 45.0 * f64::from(i)).to_radians()));
    Sensor::sonars(mounts, 25f64.to_radians(), 4.0).expect(USABLE)
}

/// Cones of 30° that reach 4 m: one every 30°, from ahead.
pub fn chair_sonars() -> Sensor {
    let mounts = (0..12).map(|i| Pose::new(0.0, 0.0, (30.0 * f64::from(i)).to_radians()));
    Sensor::sonars(mounts, 30f64.to_radians(), 4.0).expect(USABLE)
}

fn rig(
    [back, front, side]: [f64; 3],
    [max_speed, max_accel]: [f64; 2],
    turn_degrees: [f64; 2],
    max_jerk: Option<f64>,
    sensor: Sensor,
) -> Rig {
    let corners = Bounds::around([Point::new(back, -side), Point::new(front, side)]).corners();
    let [max_turn_rate, max_turn_accel] = turn_degrees.map(f64::to_radians);
    let robot = Robot::new(RobotSpec {
        footprint: Footprint::polygon(corners).expect(USABLE),
        margin: 0.03,
        max_speed,
        max_accel,
        delay: 0.0,
        chassis: Chassis::Differential(Differential { max_turn_rate, max_turn_accel, max_jerk }),
    });
    Rig::new(robot.expect(USABLE), sensor, PERIOD).expect(USABLE)
}
