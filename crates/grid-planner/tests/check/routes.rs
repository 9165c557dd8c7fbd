use grid_planner::check::{self, Rule};
use grid_planner::*;

use crate::{car, field, post, rover, rule, slow_zone, smooth_rover};

const STRAIGHT: Bend = Bend::Constant(0.0);

/// Joined from the origin. A negative length is in reverse.
fn chain(pieces: &[(f64, Bend)]) -> Route {
    let mut pose = Pose::default();
    let segment = |&(length, bend): &(f64, Bend)| {
        let segment = Segment {
            bend,
            reverse: length < 0.0,
            ..Segment::line(pose.position, pose.heading, length.abs())
        };
        pose = segment.end_pose();
        segment
    };
    Route::new(pieces.iter().map(segment).collect(), Vec::new())
}

/// With these speeds, a metre apart.
fn driven(pieces: &[(f64, Bend)], speeds: &[f64]) -> Route {
    let (mut route, row) =
        (chain(pieces), |(i, &speed)| ProfileRow { distance: f64::from(i), speed, left: 9.0, right: 9.0 });
    route.profile = (0..).zip(speeds).map(row).collect();
    route
}

fn steering(degrees: [f64; 2]) -> Bend {
    Bend::Transition { steer: degrees.map(f64::to_radians), wheelbase: 1.0 }
}

fn in_the_open(robot: &Robot, route: &Route) -> Option<Rule> {
    rule(check::route(&field([]), robot, &[], route))
}

#[test]
fn a_car_must_be_able_to_steer_the_shape() {
    for (pieces, expected) in [
        (vec![(1.0, steering([0.0, 45.0])), (1.0, Bend::Constant(1.0)), (-1.0, STRAIGHT)], None),
        (vec![(1.0, STRAIGHT), (1.0, Bend::Constant(1.0))], Some(Rule::SteeringJump)),
        (vec![(0.0, steering([0.0, 45.0]))], Some(Rule::SteeringJump)),
        (vec![(1.0, steering([0.0, 60.0]))], Some(Rule::Lock)),
        (vec![(1.0, steering([0.0, 20.0]))], Some(Rule::Series)),
        (vec![(0.0, Bend::Spin { turn: 1.0, duration: 9.0 })], Some(Rule::HeadingJump)),
        (vec![(f64::NAN, STRAIGHT)], Some(Rule::Numbers)),
    ] {
        assert_eq!(in_the_open(&car(), &chain(&pieces)), expected, "{pieces:?}");
    }
}

#[test]
fn a_step_of_the_acceleration_must_be_within_the_jerk() {
    // The acceleration goes from 0.5 to -0.5 at the middle row.
    let route = driven(&[(2.0, STRAIGHT)], &[0.0, 1.0, 0.0]);
    let verdicts = [10.5, 9.5, 4.5].map(|jerk| check::route(&field([]), &smooth_rover(jerk), &[], &route));
    let places = verdicts.map(|verdict| verdict.err().map(|it| (it.rule, it.distance)));
    assert_eq!(places, [None, Some((Rule::Jerk, 1.0)), Some((Rule::Jerk, 0.0))]);
}

#[test]
fn segments_must_join() {
    for (y, heading, expected) in [(0.002, 0.0, Rule::Gap), (0.0, 0.002, Rule::HeadingJump)] {
        let mut route = chain(&[(1.0, STRAIGHT)]);
        route.segments.push(Segment::line(Point::new(1.0, y), heading, 1.0));
        assert_eq!(in_the_open(&rover(), &route), Some(expected));
    }
}

#[test]
fn a_cars_profile_must_keep_its_limits() {
    for (pieces, speeds, expected) in [
        (vec![(2.0, STRAIGHT)], vec![0.0, 1.41, 0.0], None),
        (vec![(2.0, STRAIGHT)], vec![0.0, 1.42, 0.0], Some(Rule::Accel)),
        (vec![(6.0, STRAIGHT)], vec![0.0, 1.4, 1.9, 2.01, 1.9, 1.4, 0.0], Some(Rule::Speed)),
        (vec![(2.0, Bend::Constant(1.0))], vec![0.0, 1.0, 0.0], None),
        (vec![(2.0, Bend::Constant(1.0))], vec![0.0, 1.01, 0.0], Some(Rule::LateralAccel)),
        (vec![(2.0, steering([-30.0, 30.0]))], vec![0.0, 0.95, 0.0], None),
        (vec![(2.0, steering([-30.0, 30.0]))], vec![0.0, 0.96, 0.0], Some(Rule::SteerRate)),
        (vec![(1.0, STRAIGHT), (-1.0, STRAIGHT)], vec![0.0, 0.1, 0.0], Some(Rule::Rest)),
        (vec![(1.0, STRAIGHT)], vec![0.0, 0.1], Some(Rule::Rest)),
        (vec![(1.0, STRAIGHT)], vec![0.0, 0.0], Some(Rule::Profile)),
        (vec![(3.0, STRAIGHT)], vec![0.0, 1.0, 0.0], Some(Rule::Profile)),
    ] {
        assert_eq!(in_the_open(&car(), &driven(&pieces, &speeds)), expected, "{pieces:?} {speeds:?}");
    }
}

#[test]
fn a_differential_robot_must_keep_its_rates_of_turn() {
    let spin = |duration| vec![(0.0, Bend::Spin { turn: -2.0, duration })];
    for (pieces, speeds, expected) in [
        (spin(3.0), vec![0.0], None),
        (spin(2.9), vec![0.0], Some(Rule::TurnAccel)),
        (spin(1.9), vec![0.0], Some(Rule::TurnRate)),
        (vec![(2.0, Bend::Constant(2.0))], vec![0.0, 0.51, 0.0], Some(Rule::TurnRate)),
        (vec![(2.0, steering([-45.0, 45.0]))], vec![0.0, 1.2, 0.0], Some(Rule::TurnAccel)),
        (vec![(1.0, STRAIGHT), (1.0, Bend::Constant(0.1))], vec![0.0, 0.1, 0.0], Some(Rule::CurvatureJump)),
        (vec![(2.0, STRAIGHT), (2.0, Bend::Constant(0.1))], vec![0.0, 0.1, 0.0, 0.1, 0.0], None),
    ] {
        assert_eq!(in_the_open(&rover(), &driven(&pieces, &speeds)), expected, "{pieces:?} {speeds:?}");
    }
}

#[test]
fn a_zone_holds_from_the_nose_to_the_tail() {
    // The nose enters at 5 m, and the tail leaves at 7.5 m.
    let speeds = [0.0, 1.0, 1.0, 1.0, 1.0, 0.5, 0.5, 0.5, 0.5, 1.0, 0.0];
    for (row, expected) in [(4, None), (5, Some(Rule::SpeedZone)), (8, Some(Rule::SpeedZone))] {
        let mut route = driven(&[(10.0, STRAIGHT)], &speeds);
        route.profile[row].speed += 0.05;
        assert_eq!(rule(check::route(&field([]), &car(), &[slow_zone()], &route)), expected);
    }
}

#[test]
fn the_first_violation_is_the_one_named() {
    let route = driven(&[(2.0, STRAIGHT), (1.0, Bend::Constant(1.0))], &[0.0, 1.0, 1.0, 0.0]);
    for (y, expected, distance) in
        [(0.0, Rule::Collision, 1.49), (-0.5, Rule::Margin, 1.4542), (-9.0, Rule::SteeringJump, 2.0)]
    {
        let violation = check::route(&field([post(2.5, y)]), &car(), &[], &route).unwrap_err();
        assert!(violation.rule == expected && (violation.distance - distance).abs() < 2e-3, "{violation:?}");
    }
}

#[test]
fn a_start_within_the_margin_may_be_left_but_not_neared_or_come_back_to() {
    // The post is 2 cm behind the tail.
    for (lengths, expected) in [
        (vec![1.0], None),
        (vec![-0.0005, 1.0], None),
        (vec![-0.002, 1.0], Some(Rule::Margin)),
        (vec![0.05, -0.04, 1.0], None),
        (vec![0.2, -0.15, 1.0], Some(Rule::Margin)),
        (vec![0.05], Some(Rule::Margin)),
    ] {
        let route = chain(&lengths.iter().map(|&length| (length, STRAIGHT)).collect::<Vec<_>>());
        assert_eq!(
            rule(check::route(&field([post(-0.53, 0.0)]), &car(), &[], &route)),
            expected,
            "{lengths:?}"
        );
    }
}
