//! Awkward stops and tight places.

use std::f64::consts::{FRAC_PI_2, PI};

use grid_planner::{DrivePlanner, Field, Footprint, PlanError, Point, Pose, Robot, RobotSpec, check};

use super::cases::{open, plan};
use super::judge::Judge;
use super::{DIFFERENTIAL, tug};
use crate::cases::boxes;
use crate::world::{Placement, Shapes};

fn points(corners: &[(f64, f64)]) -> Vec<Point> {
    corners.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

fn differential(corners: &[(f64, f64)], margin: f64) -> RobotSpec {
    RobotSpec {
        footprint: Footprint::polygon(points(corners)).unwrap(),
        margin,
        chassis: DIFFERENTIAL,
        ..tug()
    }
}

#[test]
fn a_slalom_of_hairpins_is_driven() {
    let walls = [
        [0.0, 6.0, 40.0, 40.0],
        [8.0, 0.0, 8.6, 3.8],
        [10.6, 2.2, 11.2, 6.0],
        [13.2, 0.0, 13.8, 3.8],
        [15.8, 2.2, 16.4, 6.0],
    ];
    let (route, _) =
        plan(&boxes(&walls, Some(40.0)), &tug(), Pose::new(3.0, 3.0, 0.0), Pose::new(30.0, 3.0, 0.0))
            .unwrap();
    assert!(route.length() < 60.0, "{}", route.length());
}

#[test]
fn a_huge_heading_means_the_direction_that_it_points_in() {
    let (shapes, robot) = (open(), tug());
    let field = shapes.field(Placement::NONE);
    let planner = DrivePlanner::new(&field, &Robot::new(robot.clone()).unwrap());
    for huge in [1e13, -1e17, 1e300_f64] {
        let ends = |heading| [Pose::new(500.0, 500.0, heading), Pose::new(510.0, 520.0, -heading)];
        let ([from, to], [plain_from, plain_to]) = (ends(huge), ends(huge.sin().atan2(huge.cos())));
        let route = planner.route(from, to).unwrap();
        Judge::new(&shapes, &robot).drive_clear(&route, plain_from.into(), plain_to.into()).unwrap();
    }
}

#[test]
fn the_lines_between_tiny_turns_are_not_crawled_along() {
    for (aside, turn) in [(4e-6, 0.0), (0.0, 1e-6), (1e-3, 1e-4)] {
        let (route, _) =
            plan(&open(), &tug(), Pose::new(500.0, 500.0, 0.0), Pose::new(500.0, 500.0 + aside, turn))
                .unwrap();
        assert!(route.duration().unwrap() < 60.0, "{:?}", route.duration());
    }
}

#[test]
fn a_way_out_of_the_margin_keeps_it_once_it_is_gained() {
    let forks = [(-1.0, -0.3), (-1.0, 0.3), (0.0, 0.4), (1.0, 0.4), (1.0, -0.4), (0.0, -0.4)];
    let wall = points(&[(20.9662, 7.8592), (20.9011, 7.8774), (19.285, 2.0992), (19.3501, 2.081)]);
    let (shapes, robot) = (Shapes::Rings(vec![wall], None), differential(&forks, 0.2));
    let (route, _) =
        plan(&shapes, &robot, Pose::new(20.6567, 4.2683, FRAC_PI_2), Point::new(30.0, 20.0)).unwrap();
    assert_eq!(
        check::route(&shapes.field(Placement::NONE), &Robot::new(robot).unwrap(), &[], &route),
        Ok(())
    );
}

#[test]
fn a_door_too_narrow_for_the_margin_is_left_on_the_side_of_the_goal() {
    let door = boxes(&[[9.9, 0.0, 10.1, 9.52], [9.9, 10.48, 10.1, 20.0]], Some(20.0));
    for (x, reverse) in [(16.0, false), (4.0, true)] {
        let (route, _) = plan(&door, &tug(), Pose::new(9.5, 10.0, 0.0), Pose::new(x, 10.0, 0.0)).unwrap();
        assert_eq!(route.segments[0].reverse, reverse);
    }
}

#[test]
fn a_free_heading_is_found_where_less_than_a_degree_fits() {
    let aisle = Pose::new(10.0, 10.0, 30.5 * PI / 180.0);
    let wall = |side: f64| {
        let corners = points(&[(-5.0, 0.505 * side), (5.0, 0.505 * side), (5.0, side), (-5.0, side)]);
        corners.into_iter().map(|corner| aisle.to_world(corner)).collect()
    };
    let shapes = Shapes::Rings(vec![wall(1.0), wall(-1.0)], None);
    let (route, _) = plan(&shapes, &tug(), aisle.then(&Pose::new(-9.0, 0.0, 0.0)), aisle.position).unwrap();
    assert!((route.length() - 9.0).abs() < 1e-3, "{}", route.length());
}

#[test]
fn a_free_heading_that_was_not_tried_is_no_proof_that_there_is_no_route() {
    // The body is 3 m ahead of its reference point. Facing east at the goal it is in a closed pocket.
    let robot = differential(&[(2.8, -0.2), (3.2, -0.2), (3.2, 0.2), (2.8, 0.2)], 0.0);
    let solid = [
        [0.0, 0.0, 12.5, 20.0],
        [12.5, 0.0, 20.0, 9.7],
        [13.4, 9.7, 20.0, 10.3],
        [12.5, 10.3, 20.0, 10.45],
        [12.5, 11.1, 20.0, 20.0],
    ];
    let (shapes, goal) = (boxes(&solid, Some(20.0)), Point::new(10.0, 10.0));
    let from = Pose { position: goal, heading: PI / 12.0 };
    assert!(plan(&shapes, &robot, from, from).is_ok());
    assert_ne!(plan(&shapes, &robot, from, goal).err(), Some(PlanError::NoRoute { stop: 0 }));
}

#[test]
fn a_stop_too_far_away_for_a_profile_is_refused() {
    let (field, far) = (Field::builder().build().unwrap(), Point::new(9e8, 0.0));
    let planner = DrivePlanner::new(&field, &Robot::new(tug()).unwrap());
    assert_eq!(planner.route(Point::origin(), far), Err(PlanError::OutsideMap { stop: 1, at: far }));
}
