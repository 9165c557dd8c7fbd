//! Shared control.

use wayfold_geom::Bounds;
use wayfold_map::{Mover, Obstacle};
use wayfold_sim::{Episode, Push, Scene, Status, worlds};
use wheelchair::{
    Field, Footprint, LiveField, Point, Pose, Reason, Rig, Robot, RobotSpec, SpeedLimit, SpeedZone, Twist,
    Wheelchair,
};

use crate::chair::{keeps_limits, ride};

fn corners([left, right]: [f64; 2], [bottom, top]: [f64; 2]) -> [Point; 4] {
    Bounds::around([Point::new(left, bottom), Point::new(right, top)]).corners()
}

/// A chair 0.7 m wide, 3 m before a wall with a door of this width.
fn before_door(width: f64, start: Pose, pushes: &[[f64; 3]]) -> Scene {
    let usual = worlds::chair(worlds::ring());
    let footprint = Footprint::polygon(corners([-0.3, 0.8], [-0.35, 0.35])).unwrap();
    let robot = Robot::new(RobotSpec { footprint, ..RobotSpec::clone(usual.robot()) }).unwrap();
    let mut scene = Scene::new(Rig::new(robot, worlds::ring(), 0.05).unwrap(), start, None);
    scene.obstacles.extend(
        [[-6.0, -width / 2.0], [width / 2.0, 6.0]].map(|span| Obstacle::polygon(corners([3.0, 3.1], span))),
    );
    scene.joystick.extend(pushes.iter().map(|&[time, forward, turn]| Push { time, forward, turn }));
    scene.time_limit = 14.0;
    scene
}

fn end(episode: &Episode) -> Pose {
    episode.steps[episode.steps.len() - 1].pose
}

fn corrections(episode: &Episode) -> usize {
    episode
        .steps
        .iter()
        .filter(|step| step.decision.is_some_and(|it| it.reason == Reason::Correcting))
        .count()
}

#[test]
fn a_door_is_passed_with_the_joystick_or_the_heading_ten_degrees_off() {
    for off in [10f64.to_radians(), -10f64.to_radians()] {
        let stick_off = before_door(0.9, Pose::default(), &[[0.0, 0.7 * off.cos(), 0.7 * off.sin()]]);
        let heading_off = before_door(0.9, Pose::new(0.5, 0.0, off), &[[0.0, 0.7, 0.0]]);
        for scene in [stick_off, heading_off] {
            let episode = ride(&scene);
            assert!(
                episode.status != Status::Collided && end(&episode).position.x > 4.0,
                "{:?}",
                end(&episode)
            );
            assert!(corrections(&episode) > 0 && keeps_limits(&scene, &episode));
            let mut at_the_door = episode.steps.iter().filter(|step| step.pose.position.x < 3.0);
            assert!(at_the_door.all(|step| step.pose.heading.abs() < 0.45));
        }
    }
}

#[test]
fn a_rider_who_aims_well_is_not_corrected() {
    let episode = ride(&before_door(0.9, Pose::default(), &[[0.0, 1.0, 0.0]]));
    assert_eq!((corrections(&episode), end(&episode).position.y), (0, 0.0));
    assert!(end(&episode).position.x > 9.0);
}

#[test]
fn at_a_wall_the_chair_stops_and_does_not_swerve() {
    let episode = ride(&before_door(0.0, Pose::default(), &[[0.0, 1.0, 0.0]]));
    assert!((0.03..0.2).contains(&episode.metrics.clearance), "{}", episode.metrics.clearance);
    assert!(end(&episode).heading.abs() < 0.02);
}

#[test]
fn letting_go_stops_it() {
    let scene = before_door(11.0, Pose::default(), &[[0.0, 1.0, 0.1], [5.0, 0.0, 0.0]]);
    let episode = ride(&scene);
    // 0.9 m/s at 0.5 m/s², with the ramps of the jerk limit, takes 2.3 s.
    let stopped = episode.steps[148];
    assert_eq!((stopped.twist, stopped.decision.unwrap().reason), (Twist::STOP, Reason::Released));
    assert!(episode.steps[100].twist.speed > 0.85 && keeps_limits(&scene, &episode));
}

#[test]
fn company_does_not_slow_the_chair_but_someone_who_turns_back_is_not_hit() {
    let mut scene = before_door(11.0, Pose::default(), &[[0.0, 1.0, 0.0]]);
    let beside = [(0.0, 0.3), (1.0, 0.5), (14.0, 12.0)].map(|(time, x)| (time, Point::new(x, 1.1)));
    scene.movers.push(Mover::track(beside, 0.25).unwrap());
    assert!(end(&ride(&scene)).position.x > 10.0);
    scene.movers = vec![Mover::shuttle(Point::new(6.0, -1.5), Point::new(6.0, 1.5), 0.9, 0.25).unwrap()];
    assert_eq!(ride(&scene).status, Status::Finished);
}

#[test]
fn a_speed_zone_holds_for_the_stick_too() {
    let rig = worlds::chair(worlds::ring());
    let area = Field::builder().obstacle(Obstacle::rectangle(Point::new(6.0, -2.0), Point::new(9.0, 2.0)));
    let zone = SpeedZone { area: area.build().unwrap(), limit: SpeedLimit::Percent(25.0) };
    let map = LiveField::new(Field::builder()).unwrap().with_speed_zones(vec![zone]);
    let mut scene = Scene::new(rig.clone(), Pose::default(), None);
    (scene.joystick, scene.time_limit) = (vec![Push { time: 0.0, forward: 1.0, turn: 0.0 }], 45.0);
    let episode = wayfold_sim::run(&scene, &mut Wheelchair::on_map(rig, map));
    let speeds = |from: f64, to: f64| {
        let steps = episode.steps.iter().filter(|step| (from..to).contains(&step.pose.position.x));
        steps.map(|step| step.twist.speed).fold(0.0, f64::max)
    };
    assert!((speeds(6.0 - 0.8, 9.0 + 0.3) - 0.225).abs() < 1e-6 && speeds(12.0, 99.0) > 0.85);
}
