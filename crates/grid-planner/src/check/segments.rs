//! The shape of a route of segments: its joints, and what the robot can steer.

use wayfold_control::{Car, Differential, Robot};
use wayfold_geom::{Bend, Segment, is_finite, wrap};

use super::section::{OVER, Section};
use super::violation::{Rule, Violation};

/// In metres and radians.
const JOINT_SLACK: f64 = 1e-3;

/// Of a steering angle or a curvature.
pub(super) const STEER_SLACK: f64 = 1e-6;

pub(super) fn sections(segments: &[Segment]) -> Result<Vec<Section<Segment>>, Violation> {
    let mut distance = 0.0;
    let section = |(index, &motion): (usize, &Segment)| {
        let section = Section { motion, index, distance, length: motion.length, angles: Default::default() };
        if !is_usable(&motion) {
            return Err(Violation {
                rule: Rule::Numbers,
                index,
                distance,
                pose: motion.start_pose(),
                excess: None,
            });
        }
        distance = section.end();
        Ok(section)
    };
    segments.iter().enumerate().map(section).collect()
}

fn is_usable(segment: &Segment) -> bool {
    let [a, b] = match segment.bend {
        Bend::Spin { duration, .. } if duration < 0.0 || segment.length != 0.0 => return false,
        Bend::Spin { turn, duration } => [turn, duration],
        Bend::Slide(angle) => [angle; 2],
        _ => segment.curvature(),
    };
    let numbers = [segment.heading, segment.length, a, b];
    is_finite(segment.start) && numbers.iter().all(|number| number.is_finite()) && segment.length >= 0.0
}

pub(super) fn judge(robot: &Robot, sections: &[Section<Segment>]) -> Result<(), Violation> {
    for (i, section) in sections.iter().enumerate() {
        let before = i.checked_sub(1).map(|i| &sections[i].motion);
        if let Some(end) = before.map(Segment::end_pose) {
            section.expect_zero(0.0, Rule::Gap, (section.motion.start - end.position).norm(), JOINT_SLACK)?;
            section.expect_zero(
                0.0,
                Rule::HeadingJump,
                wrap(section.motion.heading - end.heading),
                JOINT_SLACK,
            )?;
        }
        let segment = &section.motion;
        if segment.goes_backwards() && !robot.may_reverse() {
            return Err(section.violation(0.0, Rule::Reverse));
        }
        if !robot.is_omni() {
            section.expect_zero(
                0.0,
                Rule::Slip,
                segment.length * libm::sin(segment.crab_angle()),
                JOINT_SLACK,
            )?;
        }
        match (segment.bend, robot.spin_limits(), robot.car()) {
            (Bend::Spin { .. }, Some(limits), _) => judge_spin(&limits, section)?,
            (Bend::Spin { turn, .. }, None, _) => {
                section.expect_zero(0.0, Rule::HeadingJump, turn, JOINT_SLACK)?
            }
            (.., Some(car)) => {
                judge_steering(
                    robot,
                    &car,
                    section,
                    before.filter(|it| !it.is_spin() || robot.spin_limits().is_none()),
                )?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn judge_steering(
    robot: &Robot,
    car: &Car,
    section: &Section<Segment>,
    before: Option<&Segment>,
) -> Result<(), Violation> {
    let segment = &section.motion;
    let steer = |segment: &Segment| segment.curvature().map(|curvature| robot.steering_angle(curvature));
    let [first, last] = steer(segment);
    let at_a_notch = |fraction, angle: f64| {
        section.at_most(fraction, Rule::Lock, angle, car.max_steer)?;
        let missed = if car.notches() > 0 { libm::remainder(angle, car.steer_step) } else { 0.0 };
        section.expect_zero(fraction, Rule::Series, missed, STEER_SLACK)
    };
    at_a_notch(0.0, first)?;
    if let Some(before) = before.filter(|before| before.reverse == segment.reverse) {
        section.expect_zero(0.0, Rule::SteeringJump, first - steer(before)[1], STEER_SLACK)?;
    }
    if segment.length == 0.0 {
        section.expect_zero(0.0, Rule::SteeringJump, last - first, STEER_SLACK)?;
    }
    at_a_notch(1.0, last)
}

fn judge_spin(limits: &Differential, section: &Section<Segment>) -> Result<(), Violation> {
    let Bend::Spin { turn, duration } = section.motion.bend else { return Ok(()) };
    if duration * OVER >= limits.spin_duration(turn) {
        return Ok(());
    }
    let (turn, rate) = (turn.abs(), limits.max_turn_rate);
    if turn >= rate * duration {
        return Err(section.excess(0.0, Rule::TurnRate, turn / duration, rate));
    }
    let peak = (2.0 * turn / duration).min(rate);
    Err(section.excess(0.0, Rule::TurnAccel, peak * peak / (peak * duration - turn), limits.max_turn_accel))
}
