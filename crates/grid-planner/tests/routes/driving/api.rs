//! What a program that wraps the planners relies on.

use grid_planner::nalgebra::Isometry2;
use grid_planner::{
    Docking, DrivePlanner, Field, Obstacle, Planner, Point, Pose, Robot, Route, Trailer, Workspace,
};

use super::sites::blocks;
use super::{rectangle, tug};

#[test]
fn planners_and_queries_outlive_their_field_on_another_thread() {
    let (field, ends) = (blocks(&[[4.0, -1.0, 6.0, 1.0]]), [Pose::default(), Pose::new(12.0, 0.0, 0.0)]);
    let planner = Planner::new(&field, 0.5).unwrap();
    let mut planning = DrivePlanner::new(&field, &Robot::new(tug()).unwrap())
        .begin(&ends.map(Into::into), Docking::default());
    drop(field);
    let plan = move || {
        [planner.route(ends[0].position, ends[1].position), planning.run(usize::MAX).unwrap().clone()]
    };
    assert!(std::thread::spawn(plan).join().unwrap().into_iter().all(|route| route.unwrap().length() > 12.3));
}

#[test]
fn a_planner_keeps_the_field_that_it_was_made_for() {
    let block = |x| Obstacle::rectangle(Point::new(x, -1.0), Point::new(x + 2.0, 1.0));
    let mut hall = Workspace::new(Field::builder().obstacles([block(-9.0), block(19.0)])).unwrap();
    let length = |planner: &Planner| planner.route(Point::origin(), Point::new(10.0, 0.0)).unwrap().length();
    let mut before = hall.planner(0.5).unwrap();
    before.prepare();
    hall.add(block(4.0)).unwrap();
    assert!(length(&hall.planner(0.5).unwrap()) > 10.5);
    assert_eq!(length(&before), 10.0);
}

#[test]
fn routes_and_robots_survive_serde_and_a_robot_is_checked_again() {
    let cart = Trailer { hitch: -0.6, length: 1.5, max_angle: 1.2, footprint: rectangle(0.4, 0.4, 0.8) };
    let robot = Robot::new(tug())
        .and_then(Robot::with_rear_steering)
        .unwrap()
        .without_reverse()
        .with_trailer(cart)
        .unwrap();
    let route =
        DrivePlanner::new(&blocks(&[]), &robot).route(Pose::default(), Pose::new(9.0, 4.0, 1.0)).unwrap();
    let text = serde_json::to_string(&(&robot, &route)).unwrap();
    assert_eq!(serde_json::from_str::<(Robot, Route)>(&text).unwrap(), (robot, route));
    let error = serde_json::from_str::<(Robot, Route)>(&text.replace(r#""length":1.5"#, r#""length":0"#))
        .unwrap_err();
    assert!(error.to_string().contains("length"), "{error}");
}

#[test]
fn a_pose_moves_points_as_its_isometry_does() {
    let (pose, point) = (Pose::new(1.0, 2.0, -2.5), Point::new(0.3, 0.7));
    let isometry = Isometry2::from(pose);
    assert!((isometry * point - pose.to_world(point)).norm() < 1e-12);
    assert!((Pose::from(isometry).to_world(point) - pose.to_world(point)).norm() < 1e-12);
}
