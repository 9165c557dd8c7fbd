//! Small cases that users of other planners for cars trip over.

use std::f64::consts::{FRAC_PI_2, PI};

use grid_planner::{
    Bend, Chassis, DrivePlanner, Field, Footprint, Frame, Obstacle, PlanError, Point, Pose, Raster, Robot,
    RobotSpec, Route, Smoothing, SpeedLimit, SpeedZone, Stop, outline_stray,
};

use super::judge::{Judge, Sample};
use super::properties::goes_notch_by_notch;
use super::{DIFFERENTIAL, car, rectangle, tug};
use crate::cases::boxes;
use crate::world::{Placement, Shapes};

pub fn plan(
    shapes: &Shapes,
    robot: &RobotSpec,
    from: impl Into<Stop>,
    to: impl Into<Stop>,
) -> Result<(Route, Vec<Sample>), PlanError> {
    let (field, from, to) = (shapes.field(Placement::NONE), from.into(), to.into());
    let route = DrivePlanner::new(&field, &Robot::new(robot.clone()).unwrap()).route(from, to)?;
    let samples = Judge::new(shapes, robot).drive_clear(&route, from, to).unwrap();
    Ok((route, samples))
}

pub fn open() -> Shapes {
    boxes(&[], Some(1000.0))
}

fn forwards_only() -> RobotSpec {
    RobotSpec { chassis: Chassis::Car(car(1.2, 7, 5.0, false)), ..tug() }
}

#[test]
fn a_small_post_is_seen_wherever_it_stands_beside_a_turn_on_a_large_map() {
    let (robot, from, to) = (tug(), Pose::new(500.0, 500.0, 0.0), Pose::new(510.0, 510.0, FRAC_PI_2));
    let (_, unhindered) = plan(&open(), &robot, from, to).unwrap();
    for sample in unhindered.iter().step_by(97).filter(|sample| (3.0..11.0).contains(&sample.distance)) {
        // Only just within the margin of the outer front corner, and of the inner side at the axle.
        for post in [Point::new(1.5, -0.495), Point::new(0.0, 0.495)].map(|point| sample.pose.to_world(point))
        {
            plan(
                &boxes(&[[post.x - 0.01, post.y - 0.01, post.x + 0.01, post.y + 0.01]], Some(1000.0)),
                &robot,
                from,
                to,
            )
            .unwrap();
        }
    }
}

#[test]
fn a_u_turn_is_no_tighter_than_the_lock() {
    for aside in [0.0, 1.0, 3.0, 6.0] {
        let (route, _) = plan(
            &open(),
            &forwards_only(),
            Pose::new(500.0, 500.0, 0.0),
            Pose::new(500.0, 500.0 + aside, PI),
        )
        .unwrap();
        assert!((PI * 1.2 / 35f64.to_radians().tan()..17.0).contains(&route.length()), "{}", route.length());
    }
}

#[test]
fn a_body_of_90_cm_passes_an_aisle_of_110_anywhere_on_the_grid() {
    let robot = Robot::new(tug()).unwrap();
    for (shift, slant, length) in
        [(0.0, 0.0, 6.0), (0.013, 0.0, 6.0), (0.031, 0.0, 0.2), (0.02, 0.3, 6.0), (0.04, PI / 4.0, 3.0)]
    {
        let aisle = Pose::new(15.0, 15.0 + shift, slant);
        let is_blocked = |cell: grid_planner::Cell| {
            let at = aisle.to_body(Point::new(cell.column as f64 + 0.5, cell.row as f64 + 0.5) * 0.05);
            at.x.abs() < length / 2.0 && at.y.abs() > 0.55
        };
        let raster = Raster::from_fn(600, 600, is_blocked).unwrap();
        let field = Field::from_raster(&raster, Frame::new(Point::origin(), 0.0, 0.05).unwrap()).unwrap();
        // One end has to turn into the aisle from beside the wall, and the other out of it.
        let (from, to) =
            (aisle.then(&Pose::new(-7.0, -6.0, FRAC_PI_2)), aisle.then(&Pose::new(7.0, 5.0, FRAC_PI_2)));
        let route = DrivePlanner::new(&field, &robot).route(from, to).unwrap();
        assert!(
            route.length() < 30.0 && route.segments.iter().all(|segment| !segment.reverse),
            "{shift} {slant}: {}",
            route.length()
        );
        let narrowest =
            route.profile.iter().min_by(|a, b| (a.left + a.right).total_cmp(&(b.left + b.right))).unwrap();
        assert!(narrowest.left + narrowest.right < 1.15 && narrowest.speed < 0.7, "{narrowest:?}");
    }
}

#[test]
fn a_start_inside_the_margin_is_left_slowly_without_losing_clearance() {
    let shapes = boxes(&[], Some(60.0));
    let round = RobotSpec { footprint: Footprint::disc(0.45).unwrap(), chassis: DIFFERENTIAL, ..tug() };
    for robot in [tug(), forwards_only(), RobotSpec { chassis: DIFFERENTIAL, ..tug() }, round] {
        let robot = RobotSpec { margin: 0.1, ..robot };
        let (route, samples) =
            plan(&shapes, &robot, Pose::new(10.0, 0.47, 0.0), Pose::new(30.0, 20.0, 0.0)).unwrap();
        let inside: Vec<_> = samples.iter().filter(|sample| sample.clearance < 0.099).collect();
        assert!(
            !inside.is_empty() && inside.iter().all(|sample| sample.speed < 0.25 && sample.clearance > 0.019)
        );
        assert!(route.duration().unwrap() < 60.0, "{:?}", route.duration());
    }
}

#[test]
fn a_goal_inside_the_margin_is_blocked_and_says_where_it_would_fit() {
    let error = plan(&boxes(&[], Some(60.0)), &tug(), Pose::new(30.0, 20.0, 0.0), Pose::new(10.0, 0.47, 0.0))
        .unwrap_err();
    let PlanError::Blocked { stop: 1, obstruction, .. } = error else { panic!("{error}") };
    assert!(
        (obstruction.overlap - 0.03).abs() < 1e-6
            && (0.49..0.51).contains(&obstruction.nearest_free.unwrap().y)
    );
}

#[test]
fn a_bay_is_backed_into_with_a_stop_at_the_change_of_gear() {
    let bay = boxes(&[[0.0, 0.0, 9.4, 3.0], [10.6, 0.0, 30.0, 3.0], [0.0, 7.0, 30.0, 30.0]], Some(30.0));
    let (from, to) = (Pose::new(2.0, 5.0, 0.0), Pose::new(10.0, 0.6, FRAC_PI_2));
    let (route, _) = plan(&bay, &tug(), from, to).unwrap();
    assert!(!route.segments[0].reverse && route.segments.last().unwrap().reverse && route.length() < 25.0);
    assert_eq!(plan(&bay, &forwards_only(), from, to).unwrap_err(), PlanError::NoDrivableRoute { stop: 0 });
}

#[test]
fn a_gap_narrower_than_the_body_is_no_route() {
    let shapes = boxes(&[[0.0, 9.0, 9.5, 10.0], [10.45, 9.0, 20.0, 10.0]], Some(20.0));
    let (field, from, to) = (shapes.field(Placement::NONE), Point::new(5.0, 4.0), Point::new(5.0, 15.0));
    let planner = DrivePlanner::new(&field, &Robot::new(tug()).unwrap());
    assert_eq!(planner.route(from, to), Err(PlanError::NoRoute { stop: 0 }));
    let Some(grid_planner::Blockage::Gap(gap)) = planner.blockage(from.into(), to.into()) else {
        panic!("no gap is named")
    };
    assert!((gap.width() - 0.95).abs() < 1e-6 && (planner.least_gap() - 1.0).abs() < 1e-6);
}

#[test]
fn the_whole_body_stays_out_of_a_keep_out_beside_the_straight_line() {
    let keep_out = boxes(&[[14.0, 10.2, 16.0, 14.0]], Some(30.0));
    let (route, _) = plan(&keep_out, &tug(), Pose::new(3.0, 10.0, 0.0), Pose::new(27.0, 10.0, 0.0)).unwrap();
    assert!((24.0..24.5).contains(&route.length()) && route.passes.len() == 1);
}

#[test]
fn a_speed_limit_holds_from_when_the_nose_enters_until_the_tail_leaves() {
    let area = Field::builder()
        .obstacle(Obstacle::rectangle(Point::new(520.0, 500.3), Point::new(523.0, 510.0)))
        .build()
        .unwrap();
    let (shapes, robot, from, to) =
        (open(), tug(), Pose::new(500.0, 500.0, 0.0), Pose::new(540.0, 500.0, 0.0));
    for limit in [SpeedLimit::MetresASecond(0.3), SpeedLimit::Percent(20.0)] {
        let (field, zones) = (shapes.field(Placement::NONE), [SpeedZone { area: area.clone(), limit }]);
        let route = DrivePlanner::new(&field, &Robot::new(robot.clone()).unwrap())
            .with_speed_zones(&zones)
            .route(from, to)
            .unwrap();
        for Sample { distance, speed, .. } in
            Judge::new(&shapes, &robot).drive_clear(&route, from.into(), to.into()).unwrap()
        {
            match distance {
                18.5..23.3 => assert!((speed - 0.3).abs() < 1e-9, "{speed} at {distance}"),
                4.0..15.0 | 27.0..36.0 => assert_eq!(speed, 1.5),
                _ => {}
            }
        }
    }
}

#[test]
fn a_free_heading_needs_no_turn_and_a_trip_of_no_length_no_segment() {
    let (here, there) = (Point::new(100.0, 100.0), Point::new(130.0, 140.0));
    let (route, _) = plan(&open(), &tug(), here, there).unwrap();
    assert!(route.segments.len() == 1 && (route.length() - 50.0).abs() < 1e-9);
    // Three seconds each to reach 1.5 m/s and to stop, which lose a second and a half each.
    assert!((route.duration().unwrap() - 50.0 / 1.5 - 3.0).abs() < 0.2);
    for stop in [Stop::from(here), Pose { position: here, heading: 0.3 }.into()] {
        let (route, _) = plan(&open(), &tug(), stop, stop).unwrap();
        assert_eq!((route.segments.len(), route.duration()), (0, Some(0.0)));
    }
}

#[test]
fn a_differential_robot_turns_on_the_spot_where_a_car_could_not_turn() {
    let corner = boxes(&[[1.3, 1.3, 10.0, 10.0]], Some(10.0));
    let robot = RobotSpec { footprint: rectangle(0.4, 0.4, 0.7), chassis: DIFFERENTIAL, ..tug() };
    let (route, _) =
        plan(&corner, &robot, Pose::new(8.0, 0.65, 0.0), Pose::new(0.65, 8.0, -FRAC_PI_2)).unwrap();
    assert!(route.length() < 15.0);
    let (route, _) = plan(&corner, &robot, Pose::new(8.0, 0.65, 0.0), Pose::new(8.0, 0.65, 3.0)).unwrap();
    let [Bend::Spin { turn: 3.0, duration }] = route.segments.iter().map(|s| s.bend).collect::<Vec<_>>()[..]
    else {
        panic!("{route:?}")
    };
    assert!((duration - 3.0 - 1.0 / 1.5).abs() < 1e-9 && route.duration() == Some(duration));
}

#[test]
fn the_thesis_outline_has_an_arc_at_every_notch_and_strays_less_than_a_swept_one() {
    let (field, robot) = (open().field(Placement::NONE), Robot::new(forwards_only()).unwrap());
    let (from, to) = (Pose::new(500.0, 500.0, 0.0), Pose::new(502.8, 502.8, FRAC_PI_2));
    let thesis = DrivePlanner::new(&field, &robot).with_smoothing(Smoothing::Thesis).route(from, to).unwrap();
    let swept = DrivePlanner::new(&field, &robot).route(from, to).unwrap();
    let steering = car(1.2, 7, 5.0, false);
    assert!(goes_notch_by_notch(&thesis, &steering) && !goes_notch_by_notch(&swept, &steering));
    let strays = [&thesis, &swept].map(outline_stray);
    assert!(0.0 < strays[0] && strays[0] < 0.01 && strays[0] < strays[1] / 5.0, "{strays:?}");
}

#[test]
fn a_street_too_narrow_for_a_u_turn_is_turned_in_by_the_pose_search() {
    let (street, robot) = (boxes(&[[0.0, 2.6, 20.0, 20.0]], Some(20.0)), tug());
    let (field, from, to) =
        (street.field(Placement::NONE), Pose::new(10.0, 1.3, 0.0), Pose::new(10.0, 1.3, PI));
    let route = DrivePlanner::new(&field, &Robot::new(robot.clone()).unwrap()).route(from, to).unwrap();
    Judge::new(&street, &robot).drive_clear(&route, from.into(), to.into()).unwrap();
}
