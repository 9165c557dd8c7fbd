use std::f64::consts::FRAC_PI_2;

use grid_planner::check::{self, Rule, Sample};
use grid_planner::*;

use crate::{car, field, post, rover, rule, slow_zone, smooth_rover};

fn place(x: f64, y: f64) -> Sample {
    Sample { position: Point::new(x, y), heading: None, time: None, speed: None }
}

fn pose(x: f64, y: f64, heading: f64) -> Sample {
    Sample { heading: Some(heading), ..place(x, y) }
}

/// Three seconds of a motion at 50 Hz, rounded to three decimals as other tools do.
fn timed(motion: impl Fn(f64) -> Pose) -> Vec<Sample> {
    let rounded = |value: f64| (value * 1e3).round() / 1e3;
    let sample = |time| {
        let Pose { position, heading } = motion(time);
        Sample { time: Some(time), ..pose(rounded(position.x), rounded(position.y), rounded(heading)) }
    };
    (0..150).map(|i| sample(f64::from(i) / 50.0)).collect()
}

fn on_arc(curvature: f64, distance: f64) -> Pose {
    Segment::arc(Point::origin(), 0.0, distance, curvature).end_pose()
}

fn without_headings(samples: &[Sample]) -> Vec<Sample> {
    samples.iter().map(|&sample| Sample { heading: None, ..sample }).collect()
}

fn in_the_open(robot: &Robot, samples: &[Sample]) -> Option<Rule> {
    rule(check::samples(&field([]), robot, &[], samples))
}

#[test]
fn rounding_breaks_no_limit_and_hides_no_excess() {
    let with_a_jump =
        |t: f64| if t < 1.0 { Pose::new(0.9 * (t - 1.0), 0.0, 0.0) } else { on_arc(1.0, 0.9 * (t - 1.0)) };
    for (robot, samples, expected) in [
        (car(), timed(|t| on_arc(1.0, t)), None),
        (smooth_rover(0.3), timed(|t| on_arc(0.0, 0.05 * t * t * t)), None),
        (smooth_rover(0.25), timed(|t| on_arc(0.0, 0.05 * t * t * t)), Some(Rule::Jerk)),
        (car(), timed(|t| on_arc(0.0, 2.0 * t - t * t / 2.0)), None),
        (car(), timed(|t| on_arc(0.0, 2.05 * t)), Some(Rule::Speed)),
        (car(), timed(|t| on_arc(0.0, 1.7 * t - 0.55 * t * t)), Some(Rule::Accel)),
        (car(), timed(|t| on_arc(1.05, 0.5 * t)), Some(Rule::Lock)),
        (car(), timed(|t| on_arc(1.0, 1.15 * t)), Some(Rule::LateralAccel)),
        (car(), timed(with_a_jump), Some(Rule::SteerRate)),
        (car(), timed(|t| Pose::new(0.02 * t, 0.01 * t, 0.0)), Some(Rule::Slip)),
        (rover(), timed(|t| Pose::new(0.0, 0.0, t)), None),
        (rover(), timed(|t| Pose::new(0.0, 0.0, 1.05 * t)), Some(Rule::TurnRate)),
        (rover(), timed(|t| Pose::new(0.0, 0.0, 0.5 * (t - 1.0).abs())), Some(Rule::TurnAccel)),
    ] {
        assert_eq!(in_the_open(&robot, &samples), expected);
    }
}

#[test]
fn the_motion_between_two_clear_poses_is_an_arc_that_is_swept() {
    let quarter = [pose(0.0, 0.0, 0.0), pose(8.0, 8.0, FRAC_PI_2)];
    let verdict = |x, y| rule(check::samples(&field([post(x, y)]), &car(), &[], &quarter));
    assert_eq!((verdict(5.66, 2.34), verdict(4.0, 4.0)), (Some(Rule::Collision), None));
}

#[test]
fn without_headings_a_curve_is_followed_and_a_corner_is_a_turn_on_the_spot() {
    assert_eq!(in_the_open(&car(), &without_headings(&timed(|t| on_arc(1.0, t)))), None);
    assert_eq!(in_the_open(&car(), &without_headings(&timed(|t| on_arc(1.3, 0.5 * t)))), Some(Rule::Lock));
    let corner = [place(0.0, 0.0), place(5.0, 0.0), place(5.0, 0.0), place(5.0, 5.0)];
    assert_eq!(
        (in_the_open(&car(), &corner), in_the_open(&rover(), &corner)),
        (Some(Rule::HeadingJump), None)
    );
    // Only the swinging nose reaches this post.
    assert_eq!(rule(check::samples(&field([post(5.7, 0.7)]), &rover(), &[], &corner)), Some(Rule::Collision));
}

#[test]
fn without_headings_a_car_goes_most_of_the_way_forwards() {
    // Had it set off forwards, its nose would hit the post.
    let out_and_back = [place(0.0, 0.0), place(-1.0, 0.0), place(9.0, 0.0)];
    assert_eq!(rule(check::samples(&field([post(-1.8, 0.0)]), &car(), &[], &out_and_back)), None);
}

#[test]
fn speeds_without_times_are_judged_too() {
    for (speeds, expected) in [
        ([0.0, 0.5, 0.5], None),
        ([0.0, 1.5, 1.5], Some(Rule::SpeedZone)),
        ([2.1, 0.5, 0.5], Some(Rule::Speed)),
        ([0.0, 2.0, 0.0], Some(Rule::Accel)),
    ] {
        let at = if expected == Some(Rule::Accel) { [0.0, 1.0, 2.0] } else { [0.0, 4.0, 9.0] };
        let samples = [0, 1, 2].map(|i| Sample { speed: Some(speeds[i]), ..pose(at[i], 0.0, 0.0) });
        assert_eq!(rule(check::samples(&field([]), &car(), &[slow_zone()], &samples)), expected);
    }
}

#[test]
fn a_lone_sample_is_judged_and_so_are_the_numbers() {
    assert_eq!(
        rule(check::samples(&field([post(0.5, 0.0)]), &car(), &[], &[pose(0.0, 0.0, 0.0)])),
        Some(Rule::Collision)
    );
    assert_eq!(in_the_open(&car(), &[place(0.0, 0.0), place(f64::NAN, 0.0)]), Some(Rule::Numbers));
}
