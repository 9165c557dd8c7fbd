//! The default chair on its way to a goal.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wayfold_map::{Mover, Obstacle};
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Episode, Fixes, Odometry, Outage, OutageKind, Scene, Status};
use wheelchair::{
    Fault, Field, Goal, LiveField, Point, Pose, Reason, SpeedLimit, SpeedZone, Twist, Wheelchair,
};

pub fn ride(scene: &Scene) -> Episode {
    wayfold_sim::run(scene, &mut Wheelchair::new(scene.rig.clone()))
}

fn open_ground(distance: f64) -> Scene {
    Scene::new(worlds::chair(worlds::ring()), Pose::default(), Some(Point::new(distance, 0.0)))
}

/// The commands themselves, and not only what a plant with limits makes of them.
pub fn keeps_limits(scene: &Scene, episode: &Episode) -> bool {
    let limits = scene.rig.dynamics();
    let commands = episode.steps.iter().filter_map(|step| Some(step.decision?.command));
    let commands: Vec<_> = [Twist::STOP; 2].into_iter().chain(commands).collect();
    commands.array_windows().all(|[a, b, c]| {
        [
            (c.speed, limits.max_speed),
            (c.turn_rate, limits.max_turn_rate),
            (c.speed - b.speed, limits.max_accel * limits.period),
            (c.turn_rate - b.turn_rate, limits.max_turn_accel * limits.period),
            (c.speed - 2.0 * b.speed + a.speed, limits.max_jerk.unwrap() * limits.period * limits.period),
        ]
        .into_iter()
        .all(|(value, limit)| value.abs() <= limit + 1e-9)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(6), max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn it_leaves_any_trap_in_comfort(world in prop::sample::select(World::TRAPS.to_vec()), seed in 0..1_000_000u64) {
        let scene = world.scene(&worlds::chair(worlds::ring()), seed);
        let episode = ride(&scene);
        prop_assert_eq!(episode.status, Status::Reached);
        prop_assert!(keeps_limits(&scene, &episode));
        // ISO 2631-1 calls anything less not uncomfortable.
        prop_assert!(episode.metrics.rms_accel < 0.315);
    }

    #[test]
    fn it_touches_nothing_on_any_sensor(
        world in prop::sample::select(vec![World::Clutter, World::Door, World::SideDoor, World::DeadEnd]),
        sensor in prop::sample::select(vec![worlds::lidar(), worlds::chair_sonars(), worlds::eight_sonars()]),
        seed in 0..1_000_000u64,
    ) {
        let mut scene = world.scene(&worlds::chair(sensor), seed);
        (scene.time_limit, scene.miss_rate) = (25.0, 0.05);
        let episode = ride(&scene);
        prop_assert_ne!(episode.status, Status::Collided);
        prop_assert!(keeps_limits(&scene, &episode));
    }
}

#[test]
fn among_posts_the_behaviours_drive_on_lidar_and_on_sonar() {
    for sensor in [worlds::ring(), worlds::chair_sonars()] {
        let mut weights = Vec::new();
        for scene in [1, 2, 3].map(|seed| World::Posts.scene(&worlds::chair(sensor.clone()), seed)) {
            let (episode, noted) =
                wayfold_sim::run_noting(&scene, &mut Wheelchair::new(scene.rig.clone()), Wheelchair::weights);
            assert_eq!(episode.status, Status::Reached);
            weights.extend(noted);
        }
        let blended = weights.iter().flatten().count();
        assert!(blended * 10 >= weights.len() * 8, "{blended} of {}", weights.len());
    }
}

#[test]
fn it_reverses_only_into_space_that_it_has_seen() {
    let [seeing, blind] = [worlds::ring(), worlds::lidar()].map(|sensor| {
        let mut scene = World::DeadEnd.scene(&worlds::chair(sensor), 1);
        scene.time_limit = 40.0;
        let behind = |step: &wayfold_sim::Step| -scene.start.to_body(step.pose.position).x;
        ride(&scene).steps.iter().map(behind).fold(0.0, f64::max)
    });
    assert!(seeing > 1.0 && blind < 0.1, "{seeing} {blind}");
}

#[test]
fn a_failure_brings_a_smooth_stop_that_says_why() {
    for (kind, fault) in [
        (OutageKind::StaleScan, Fault::Stale),
        (OutageKind::NanReadings, Fault::Invalid),
        (OutageKind::MissingReadings, Fault::Missing),
        (OutageKind::LostPosition, Fault::Lost),
    ] {
        let mut scene = open_ground(9.0);
        scene.outages.push(Outage { kind, from: 5.0, to: 9.0 });
        let episode = ride(&scene);
        let (before, after) = (episode.steps[99], episode.steps[170]);
        assert!(before.twist.speed > 0.8 && after.twist == Twist::STOP, "{kind:?}");
        assert_eq!(after.decision.unwrap().reason, Reason::Fault(fault));
        assert!(episode.status == Status::Reached && keeps_limits(&scene, &episode));
    }
}

#[test]
fn someone_who_comes_head_on_is_passed_at_a_polite_distance() {
    let mut scene = open_ground(12.0);
    scene
        .movers
        .push(Mover::track([(0.0, Point::new(14.0, 0.1)), (16.0, Point::new(-2.0, 0.1))], 0.25).unwrap());
    let episode = ride(&scene);
    assert_eq!(episode.status, Status::Reached);
    assert!(episode.metrics.clearance > 0.25, "{}", episode.metrics.clearance);
}

#[test]
fn it_does_not_set_off_before_it_knows_that_someone_is_walking_at_it() {
    let mut scene = open_ground(6.0);
    scene
        .movers
        .push(Mover::track([(-3.0, Point::new(0.4, 6.0)), (5.0, Point::new(0.4, -6.0))], 0.25).unwrap());
    assert_eq!(ride(&scene).status, Status::Reached);
}

#[test]
fn it_crosses_a_crowd() {
    for seed in 1..=3 {
        assert_eq!(
            ride(&World::Crowd.scene(&worlds::chair(worlds::ring()), seed)).status,
            Status::Reached,
            "{seed}"
        );
    }
}

#[test]
fn noisy_fixes_bring_it_to_via_points_that_odometry_would_miss() {
    let mut scene = open_ground(30.0);
    scene.via.push(Goal::new(Point::new(15.0, 8.0), 1.5));
    scene.obstacles.push(Obstacle::Disc { center: Point::new(8.0, 4.0), radius: 0.5 });
    scene.goal.as_mut().unwrap().tolerance = 1.0;
    scene.odometry = Odometry { distance_error: 0.03, turn_error: 0.02, drift: 0.01, noise: 0.005 };
    assert_eq!(ride(&scene).status, Status::Stuck);
    scene.fixes = Some(Fixes { rate: 1.0, noise: 1.0 });
    let episode = ride(&scene);
    assert!(episode.status == Status::Reached && episode.metrics.length < 38.0, "{:?}", episode.metrics);
}

#[test]
fn a_door_in_a_very_slow_zone_is_passed() {
    let mut scene = World::SideDoor.scene(&worlds::chair(worlds::ring()), 3);
    let area = Field::builder().obstacle(Obstacle::Disc { center: scene.start.position, radius: 30.0 });
    let zone = SpeedZone { area: area.build().unwrap(), limit: SpeedLimit::MetresASecond(0.04) };
    let map = LiveField::new(Field::builder()).unwrap().with_speed_zones(vec![zone]);
    scene.time_limit = 400.0;
    let episode = wayfold_sim::run(&scene, &mut Wheelchair::on_map(scene.rig.clone(), map));
    assert_eq!(episode.status, Status::Reached);
}

/// In these runs it swings a front corner past the frame, on lagging wheels and with steps that come late.
#[test]
fn flawed_hardware_does_not_make_it_brush_a_doors_frame() {
    for (world, seed) in [(World::Door, 18_611), (World::Door, 18_779), (World::SideDoor, 18_925)] {
        let episode = ride(&world.flawed_scene(worlds::chair(worlds::ring()).robot(), seed));
        assert!(episode.status == Status::Reached && episode.metrics.clearance > 0.01, "{seed}");
    }
}
