//! The vehicles and rules of an industrial site: trains of trailers, forklifts, and one-way aisles.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use grid_planner::DrivePlanner;
use mobile_nav::{
    Car, Chassis, Field, Goal, LiveField, Obstacle, OneWayZone, Point, Pose, Rig, Robot, RobotSpec,
};
use wayfold_map::Mover;
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Episode, PERIOD, Scene, Status};

use crate::maps::{drive, navigator, round_a_block};
use crate::{navigate, post, slab, trip};

fn field(obstacles: impl IntoIterator<Item = Obstacle>) -> Field {
    Field::builder().obstacles(obstacles).build().unwrap()
}

/// An aisle with a turn to the left, 12 m from the start.
fn corner(rig: Rig, width: f64) -> Scene {
    let (half, far) = (width / 2.0, 12.0 + width);
    let walls = [
        slab([-6.0, far], [-half - 0.2, -half]),
        slab([far, far + 0.2], [-half, 16.0]),
        slab([-6.0, 12.0], [half, 16.0]),
        slab([-6.2, -6.0], [-half, half]),
        slab([12.0, far], [16.0, 16.2]),
    ];
    let mut scene = Scene::new(rig, Pose::default(), Some(Point::new(12.0 + half, 12.0)));
    scene.obstacles.extend(walls);
    scene.time_limit = 120.0;
    scene
}

fn differential_train() -> Rig {
    let (chair, cart) =
        (worlds::chair(worlds::ring()), worlds::train(worlds::ring()).robot().trailers()[0].clone());
    Rig::new(chair.robot().clone().with_trailer(cart).unwrap(), worlds::ring(), PERIOD).unwrap()
}

fn assert_unfolded(scene: &Scene, episode: &Episode) {
    assert!(!scene.rig.robot().trailers().is_empty());
    for step in &episode.steps {
        assert!(
            step.twist.speed >= 0.0 && scene.rig.robot().jackknife(step.hitch_angles).is_none(),
            "{step:?}"
        );
    }
}

#[test]
fn a_train_swings_wide_enough_for_its_trailers() {
    for rig in [worlds::train(worlds::ring()), worlds::train(worlds::lidar()), differential_train()] {
        let scene = corner(rig, 2.4);
        let episode = navigate(&scene);
        assert_eq!(episode.status, Status::Reached);
        assert!(episode.metrics.clearance > scene.rig.margin(), "{:?}", episode.metrics);
        assert_unfolded(&scene, &episode);
    }
}

#[test]
fn a_train_stops_short_of_a_corner_that_only_its_tractor_could_take() {
    assert_eq!(navigate(&corner(worlds::tractor(worlds::ring()), 1.6)).status, Status::Reached);
    let scene = corner(worlds::train(worlds::ring()), 1.6);
    let episode = navigate(&scene);
    assert!(matches!(episode.status, Status::Stuck | Status::Unreachable), "{:?}", episode.status);
    assert_unfolded(&scene, &episode);
}

#[test]
fn a_train_on_flawed_hardware_touches_no_post() {
    for seed in 0..2 {
        let scene = World::Posts.flawed_scene(worlds::train(worlds::ring()).robot(), seed);
        let episode = navigate(&scene);
        assert_eq!(episode.status, Status::Reached, "{seed}");
        assert_unfolded(&scene, &episode);
    }
}

#[test]
fn a_train_is_at_rest_when_someone_walks_into_a_trailer() {
    // The tractor has long passed when the walker gets there.
    for arrival in [8.5, 9.5, 10.5] {
        let mut scene = trip(worlds::train(worlds::ring()).without_people(), 20.0, []);
        let rows = [(arrival - 6.0, Point::new(7.0, 6.0)), (arrival + 6.0, Point::new(7.0, -6.0))];
        scene.movers.push(Mover::track(rows, 0.25).unwrap());
        assert_eq!(navigate(&scene).status, Status::Reached, "{arrival}");
    }
}

#[test]
fn a_train_waits_for_someone_who_has_stepped_between_its_trailers() {
    let mut scene = trip(worlds::train(worlds::ring()), 10.0, []);
    let rows =
        [(0.0, 1.5), (3.0, 0.0), (8.0, 0.0), (14.0, -3.0)].map(|(time, y)| (time, Point::new(-2.1, y)));
    scene.movers.push(Mover::track(rows, 0.25).unwrap());
    assert_eq!(navigate(&scene).status, Status::Reached);
}

#[test]
fn a_train_pulls_out_straight_past_what_its_trailers_hide() {
    let mut scene =
        trip(worlds::train(worlds::ring()), 0.0, [post(-1.4, 0.55, 0.05), post(-1.2, -0.55, 0.05)]);
    scene.goal = Some(Goal::new(Point::new(0.0, 8.0), 0.5));
    assert_eq!(navigate(&scene).status, Status::Reached);
}

#[test]
fn the_simulator_counts_a_trailer_that_cuts_a_corner() {
    struct Circling;
    impl mobile_nav::Controller for Circling {
        fn step(&mut self, _: &mobile_nav::Observation<'_>) -> mobile_nav::Decision {
            mobile_nav::Decision::new(mobile_nav::Twist::steered(1.0, 0.35), mobile_nav::Reason::Seeking)
        }
    }
    // The tractor circles at 2.74 m from the post, and its second trailer at about 2.2 m.
    let status = |rig| wayfold_sim::run(&trip(rig, 50.0, [post(0.1, 2.74, 2.0)]), &mut Circling).status;
    assert_eq!(status(worlds::tractor(worlds::ring())), Status::Stuck);
    assert_eq!(status(worlds::train(worlds::ring())), Status::Collided);
}

#[test]
fn a_route_with_moves_that_no_navigator_makes_is_still_driven() {
    let tractor = RobotSpec::clone(worlds::tractor(worlds::ring()).robot());
    let Chassis::Car(car) = tractor.chassis else { unreachable!() };
    let chassis = Chassis::Car(Car { max_steer: FRAC_PI_2, steer_step: 0.0, ..car });
    let forklift = Robot::new(RobotSpec { chassis, ..tractor }).unwrap().with_rear_steering().unwrap();
    let omni = worlds::rover(worlds::ring()).robot().clone().into_omni().unwrap();
    for robot in [forklift, omni] {
        let mut scene = round_a_block(Rig::new(robot, worlds::ring(), PERIOD).unwrap(), []);
        let end = Pose::new(0.0, 5.0, PI);
        scene.goal = Some(Goal::new(end.position, 0.1).facing(end.heading, 0.1));
        let map = scene.map.clone().unwrap();
        let route = DrivePlanner::new(&map, scene.rig.robot()).route(scene.start, end).unwrap();
        let mut navigator = navigator(&scene);
        navigator.set_route(Some(&route));
        assert_eq!(wayfold_sim::run(&scene, &mut navigator).status, Status::Reached);
    }
}

/// The near aisle beside the block is one-way, and the far one too if it is given a direction.
fn with_one_way(mut scene: Scene, near: f64, far: Option<f64>) -> Scene {
    let zone = |across, direction| OneWayZone { area: field([slab([4.0, 26.0], across)]), direction };
    let zones = [zone([-2.0, 2.0], near)].into_iter().chain(far.map(|far| zone([10.0, 14.0], far)));
    scene.map = Some(Arc::new(LiveField::clone(scene.map.as_ref().unwrap()).with_one_way(zones.collect())));
    scene
}

/// How far the robot went the wrong way in the zones, in all.
fn wrong_way(scene: &Scene, episode: &Episode) -> f64 {
    let against = |zone: &OneWayZone, [from, to]: [Point; 2]| {
        let along = (to - from).dot(&wayfold_geom::direction(zone.direction));
        if zone.area.clearance(from) < 0.0 { (-along).max(0.0) } else { 0.0 }
    };
    let moves = episode.steps.array_windows().map(|[from, to]| [from.pose.position, to.pose.position]);
    moves
        .flat_map(|ends| scene.map.iter().flat_map(|map| map.one_way()).map(move |zone| against(zone, ends)))
        .sum()
}

#[test]
fn a_one_way_aisle_is_taken_only_in_its_direction() {
    for rig in [worlds::rover(worlds::ring()), worlds::tractor(worlds::ring())] {
        let with = drive(&with_one_way(round_a_block(rig.clone(), []), 0.0, None));
        assert!(with.status == Status::Reached && with.metrics.length < 31.0, "{:?}", with.metrics);
        let scene = with_one_way(round_a_block(rig.clone(), []), PI, None);
        let against = drive(&scene);
        assert!(
            against.status == Status::Reached && wrong_way(&scene, &against) == 0.0,
            "{:?}",
            against.metrics
        );
        let shut = with_one_way(round_a_block(rig, []), PI, Some(PI));
        let episode = drive(&shut);
        assert!(episode.status == Status::Unreachable && wrong_way(&shut, &episode) == 0.0);
    }
}

#[test]
fn a_goal_just_upstream_is_reached_round_the_block() {
    for rig in [worlds::rover(worlds::ring()), worlds::tractor(worlds::ring())] {
        let mut scene = with_one_way(round_a_block(rig, []), 0.0, None);
        (scene.start, scene.goal) = (Pose::new(20.0, 0.0, 0.0), Some(Goal::new(Point::new(17.0, 0.0), 0.3)));
        let episode = drive(&scene);
        assert!(
            episode.status == Status::Reached && wrong_way(&scene, &episode) < 0.01,
            "{:?}",
            episode.metrics
        );
    }
}

#[test]
fn a_robot_that_faces_the_wrong_way_turns_round_and_one_may_cross_a_zone() {
    let mut scene = with_one_way(round_a_block(worlds::rover(worlds::ring()), []), 0.0, None);
    scene.start = Pose::new(15.0, 0.0, PI);
    let episode = drive(&scene);
    assert!(episode.status == Status::Reached && wrong_way(&scene, &episode) < 0.05, "{:?}", episode.metrics);
    for rig in [worlds::rover(worlds::ring()), worlds::tractor(worlds::ring())] {
        let scene = with_one_way(round_a_block(rig, []), FRAC_PI_2, Some(PI));
        let episode = drive(&scene);
        assert!(
            episode.status == Status::Reached && wrong_way(&scene, &episode) < 0.5,
            "{:?}",
            episode.metrics
        );
    }
}
