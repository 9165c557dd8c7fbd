//! Random robots in random still worlds.

use std::f64::consts::PI;

use mobile_nav::{
    Chassis, Differential, Footprint, Guard, Point, Pose, Reactive, Rig, Robot, RobotSpec, Sensor, Twist,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wayfold_geom::{Bounds, Edge};
use wayfold_map::Obstacle;
use wayfold_sim::{PERIOD, Random, Scene, Status, worlds};

use crate::guard::Reckless;
use crate::navigate;

fn footprint() -> impl Strategy<Value = Footprint> {
    let polygon =
        |corners: &[(f64, f64)]| Footprint::polygon(corners.iter().map(|&(x, y)| Point::new(x, y))).unwrap();
    prop_oneof![
        (0.1..0.4).prop_map(|radius| Footprint::disc(radius).unwrap()),
        (0.15..0.4, 0.15..0.8, 0.12..0.35).prop_map(|(back, front, side): (f64, f64, f64)| {
            Footprint::polygon(Bounds::around([Point::new(-back, -side), Point::new(front, side)]).corners())
                .unwrap()
        }),
        Just(polygon(&[(-0.2, -0.25), (0.2, -0.25), (0.45, 0.0), (0.2, 0.25), (-0.2, 0.25)])),
    ]
}

fn rig(sensors: Vec<Sensor>) -> impl Strategy<Value = Rig> {
    let turning =
        (0.6..2.5, 1.0..6.0, prop::option::of(1.0..5.0), prop::sample::select(vec![0.0, 0.1, 0.22]));
    (footprint(), 0.5..2.0, 0.5..2.5, turning, prop::sample::select(sensors)).prop_map(
        |(footprint, max_speed, max_accel, (max_turn_rate, max_turn_accel, max_jerk, delay), sensor)| {
            let chassis = Chassis::Differential(Differential { max_turn_rate, max_turn_accel, max_jerk });
            let robot =
                Robot::new(RobotSpec { footprint, margin: 0.03, max_speed, max_accel, delay, chassis });
            Rig::new(robot.unwrap(), sensor, PERIOD).unwrap()
        },
    )
}

fn lidars() -> Vec<Sensor> {
    vec![worlds::lidar(), worlds::ring(), worlds::ring().with_noise(0.01).unwrap()]
}

fn sensors() -> Vec<Sensor> {
    [lidars(), vec![worlds::eight_sonars(), worlds::chair_sonars()]].concat()
}

/// Posts and bars, each at least `gap` times the body's reach from the others. Half of the worlds lie on a lattice.
fn world(rig: Rig, seed: u64, gap: f64) -> Scene {
    let (mut random, reach) = (Random::new(seed, 0), rig.robot().footprint.reach());
    let mut draw = |low, high| {
        let value = random.between(low, high);
        if seed.is_multiple_of(2) { (value * 4.0).round() / 4.0 } else { value }
    };
    let (start, goal) = (Pose::new(0.0, 0.0, draw(-PI, PI)), Point::new(7.0, draw(-2.0, 2.0)));
    let mut scene = Scene::new(rig, start, Some(goal));
    let mut placed: Vec<(Edge, f64)> = Vec::new();
    for _ in 0..40 {
        let (center, length, radius) = (
            Pose::new(draw(-1.0, 8.0), draw(-3.0, 3.0), draw(-PI, PI)),
            draw(-1.0, 1.2).max(0.0),
            0.06 + draw(0.0, 0.25),
        );
        let corners = Bounds::around([Point::new(-length, -radius), Point::new(length, radius)]).corners();
        let (axis, outer) = (
            Edge::new(center.to_world(Point::new(-length, 0.0)), center.to_world(Point::new(length, 0.0))),
            radius,
        );
        let is_clear = [start.position, goal].iter().all(|&end| !axis.is_near(end, outer + reach + 0.2))
            && (gap == 0.0
                || placed.iter().all(|(other, room)| !axis.is_within(other, outer + room + gap * reach)));
        if is_clear {
            placed.push((axis, outer));
            scene.obstacles.push(match length > 0.05 {
                true => Obstacle::polygon(corners.map(|corner| center.to_world(corner))),
                false => Obstacle::Disc { center: center.position, radius },
            });
        }
    }
    scene
}

/// Its limit on jerk makes a stop long, and a wide arc or a false mover then comes across the stop that was checked.
#[test]
fn a_quick_robot_on_sonars_keeps_to_the_stop_that_was_clear() {
    let footprint =
        Footprint::polygon(Bounds::around([Point::new(-0.32, -0.18), Point::new(0.22, 0.18)]).corners())
            .unwrap();
    let chassis = Chassis::Differential(Differential {
        max_turn_rate: 0.75,
        max_turn_accel: 4.0,
        max_jerk: Some(1.35),
    });
    let robot = Robot::new(RobotSpec {
        footprint,
        margin: 0.03,
        max_speed: 1.5,
        max_accel: 1.65,
        delay: 0.0,
        chassis,
    });
    let rig = Rig::new(robot.unwrap(), worlds::chair_sonars(), PERIOD).unwrap();
    for seed in 0..60 {
        let mut scene = world(rig.clone(), seed, 0.0);
        scene.time_limit = 12.0;
        assert_ne!(navigate(&scene).status, Status::Collided, "{seed}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(5), max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn the_default_arrives_wherever_there_is_comfortable_room(rig in rig(lidars()), seed in 0..1_000_000u64) {
        prop_assert_eq!(navigate(&world(rig, seed, 3.0)).status, Status::Reached);
    }

    #[test]
    fn the_default_never_collides(rig in rig(sensors()), seed in 0..1_000_000u64) {
        let mut scene = world(rig, seed, 0.0);
        scene.time_limit = 20.0;
        prop_assert_ne!(navigate(&scene).status, Status::Collided);
    }

    #[test]
    fn on_lidar_the_reactive_navigator_never_collides(rig in rig(lidars()), seed in 0..1_000_000u64) {
        let mut scene = world(rig, seed, 0.0);
        scene.time_limit = 15.0;
        prop_assert_ne!(wayfold_sim::run(&scene, &mut Reactive::new(scene.rig.clone())).status, Status::Collided);
    }

    #[test]
    fn on_lidar_no_commands_get_a_collision_past_the_guard(rig in rig(lidars()), seed in 0..1_000_000u64) {
        let (mut scene, mut random, mut held) = (world(rig, seed, 0.0), Random::new(seed, 1), Twist::STOP);
        scene.time_limit = 15.0;
        let wild = || {
            held = if random.chance(0.05) { Twist::new(random.between(-2.0, 4.0), random.between(-2.0, 2.0)) } else { held };
            if random.chance(0.01) { Twist::new(f64::NAN, f64::INFINITY) } else { held }
        };
        let episode = wayfold_sim::run(&scene, &mut Reckless(Guard::new(scene.rig.clone()), wild));
        prop_assert_ne!(episode.status, Status::Collided);
        prop_assert!(episode.metrics.length > 0.0);
    }
}
