//! Driving on a map that lacks something.

use std::sync::Arc;

use mobile_nav::{
    Controller, Field, LiveField, Navigator, Obstacle, Point, Reason, Rig, Robot, RobotSpec, SpeedLimit,
    SpeedZone,
};
use wayfold_map::Mover;
use wayfold_sim::{Episode, PERIOD, Scene, Simulation, Status, worlds};

use crate::{post, reasons, slab, trip};

/// A block with a corridor 4 m wide all round it. The near one leads straight from the start to the goal.
pub fn round_a_block(rig: Rig, unmapped: impl IntoIterator<Item = Obstacle>) -> Scene {
    let walls = [
        slab([-3.0, 33.0], [-2.2, -2.0]),
        slab([-3.0, 33.0], [14.0, 14.2]),
        slab([-3.2, -3.0], [-2.2, 14.2]),
        slab([33.0, 33.2], [-2.2, 14.2]),
        slab([4.0, 26.0], [2.0, 10.0]),
    ];
    let mut scene = trip(rig, 30.0, unmapped);
    scene.map = Some(Arc::new(LiveField::new(Field::builder().obstacles(walls)).unwrap()));
    scene.time_limit = 200.0;
    scene
}

pub fn navigator(scene: &Scene) -> Navigator {
    Navigator::on_map(scene.rig.clone(), scene.map.clone().unwrap())
}

pub fn drive(scene: &Scene) -> Episode {
    wayfold_sim::run(scene, &mut navigator(scene))
}

fn robots() -> [Rig; 2] {
    [worlds::rover(worlds::lidar()), worlds::tractor(worlds::ring())]
}

#[test]
fn what_the_map_lacks_is_passed() {
    for rig in robots() {
        let episode = drive(&round_a_block(rig, [post(10.0, 0.0, 0.4), post(18.0, 0.9, 0.4)]));
        assert!(episode.status == Status::Reached && episode.metrics.length < 33.0, "{:?}", episode.metrics);
    }
}

#[test]
fn when_the_way_is_shut_another_is_planned_on_the_map() {
    for rig in robots() {
        let episode = drive(&round_a_block(rig, [slab([20.0, 20.2], [-2.0, 2.0])]));
        assert_eq!(episode.status, Status::Reached);
        assert!(episode.steps.iter().any(|step| step.pose.position.y > 10.0));
        // Up to the barrier and back is 2 x 16 m at most, and round the block 55 m.
        assert!(episode.metrics.length < 90.0, "{:?}", episode.metrics);
    }
}

#[test]
fn when_every_way_is_shut_the_goal_is_unreachable() {
    for rig in robots() {
        let barriers = [slab([9.0, 9.2], [-2.0, 2.0]), slab([5.0, 5.2], [10.0, 14.0])];
        assert_eq!(drive(&round_a_block(rig, barriers)).status, Status::Unreachable);
    }
}

#[test]
fn a_car_backs_off_a_wall_within_its_limits() {
    backs_off_a_wall(worlds::tractor(worlds::ring()));
}

#[test]
fn so_does_a_car_that_answers_late() {
    let late = RobotSpec { delay: 0.3, ..RobotSpec::clone(worlds::tractor(worlds::ring()).robot()) };
    backs_off_a_wall(Rig::new(Robot::new(late).unwrap(), worlds::ring(), PERIOD).unwrap());
}

fn backs_off_a_wall(car: Rig) {
    let mut scene = round_a_block(car, []);
    // Facing a wall, so that it has to reverse.
    (scene.start.position.y, scene.start.heading) = (-0.3, -1.6);
    scene.goal.as_mut().unwrap().at = Point::new(12.0, 12.0);
    let (mut simulation, mut navigator, mut route) = (Simulation::new(&scene), navigator(&scene), Vec::new());
    let (car, mut steer, mut has_reversed) = (scene.rig.dynamics().car.unwrap(), 0.0, false);
    while simulation.status().is_none() {
        let decision = navigator.step(&simulation.observation());
        simulation.advance(&decision);
        route = if route.is_empty() { navigator.route() } else { route };
        assert!((decision.command.steer - steer).abs() <= car.steer_rate * 0.05 + 1e-9);
        assert!((decision.command.speed * decision.command.turn_rate).abs() <= car.max_lateral_accel);
        (steer, has_reversed) = (decision.command.steer, has_reversed || decision.command.speed < 0.0);
    }
    assert!(simulation.status() == Some(Status::Reached) && has_reversed && !route.is_empty());
}

#[test]
fn a_car_waits_for_someone_who_crosses() {
    let mut scene = trip(worlds::tractor(worlds::ring()), 20.0, []);
    scene
        .movers
        .push(Mover::track([(0.0, Point::new(11.0, 8.5)), (17.0, Point::new(11.0, -8.5))], 0.25).unwrap());
    let episode = crate::navigate(&scene);
    assert!(episode.status == Status::Reached && episode.metrics.clearance > 0.2, "{:?}", episode.metrics);
    assert!(reasons(&episode).any(|reason| reason == Reason::Yielding));
}

#[test]
fn a_goal_that_is_covered_is_unreachable() {
    for rig in robots() {
        assert_eq!(drive(&round_a_block(rig, [post(30.0, 0.0, 0.5)])).status, Status::Unreachable);
    }
}

#[test]
fn a_speed_zone_holds_while_any_of_the_body_is_in_it() {
    for (rig, delay, limit) in robots().into_iter().flat_map(|rig| [(rig.clone(), 0.0, 0.6), (rig, 0.3, 0.1)])
    {
        let robot = Robot::new(RobotSpec { delay, ..RobotSpec::clone(rig.robot()) }).unwrap();
        let mut scene = round_a_block(Rig::new(robot, rig.sensor().clone(), PERIOD).unwrap(), []);
        let area = Field::builder().obstacle(slab([14.0, 16.0], [-2.0, 2.0])).build().unwrap();
        let zone = SpeedZone { area: area.clone(), limit: SpeedLimit::MetresASecond(limit) };
        scene.map = scene.map.map(|map| Arc::new(LiveField::clone(&map).with_speed_zones(vec![zone])));
        let episode = drive(&scene);
        let fastest = |is_outside: bool| {
            let steps = episode.steps.iter();
            let steps =
                steps.filter(|step| area.fits(&rig.robot().footprint, step.pose, 0.001) == is_outside);
            steps.map(|step| step.twist.speed).fold(0.0, f64::max)
        };
        assert_eq!(episode.status, Status::Reached);
        assert!((fastest(false) - limit).abs() < 1e-6 && fastest(true) > 1.2, "{}", fastest(false));
    }
}
