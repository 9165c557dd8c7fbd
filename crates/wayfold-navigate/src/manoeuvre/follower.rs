//! Driving a trajectory: its own curvature, with feedback on the pose, at a speed that leaves time for what is ahead.

use wayfold_control::{Car, Twist};
use wayfold_geom::Pose;

use super::trajectory::{Gear, Knot, Trajectory};
use crate::context::Context;

/// In radians: a car keeps its speed while its steering error is under this. At twice this error it stands.
const ALIGNED: f64 = 0.08;

/// The braking that a trajectory is driven with. The rest is for corrections.
pub(super) fn braking(context: &Context<'_>) -> f64 {
    context.manner.accel(context.limits).max(0.5 * context.limits.max_accel)
}

/// The command that keeps the robot on a trajectory, and stops it within `open` metres.
pub(crate) fn follow(trajectory: &Trajectory, context: &Context<'_>, open: f64) -> Twist {
    let Context { limits, soon: pose, motion, .. } = *context;
    let mut run = trajectory.run();
    let Some(first) = run.next() else { return Twist { steer: motion.twist.steer, ..Twist::STOP } };
    let (left, pace) = (trajectory.left_of_step(pose), motion.twist.speed.abs());
    if first.gear() == Some(Gear::Spin) {
        let angle = run.map(|knot| knot.step.turn_rate).sum::<f64>() + left * first.step.turn_rate.signum();
        return Twist::new(0.0, limits.turn_rate_for(0.8 * angle));
    }
    let (gear, reach) = (first.step.speed.signum(), context.rig.robot().footprint.reach());
    let speed = gear * most_speed(trajectory, context, left, open).min(context.top_speed);
    let reference = first.pose.then(&first.step.arc(-left / first.length()));
    // The curvature takes time to change, so the change begins half a step early.
    let early =
        ((0.5 * first.length() + pace * limits.period / 2.0 - left) / first.length()).clamp(-0.5, 1.0);
    let other = if early < 0.0 {
        Some(&trajectory.0[0]).filter(|knot| knot.gear() == first.gear())
    } else {
        run.next()
    };
    let curvature =
        first.curvature() + early.abs() * other.map_or(0.0, |knot| knot.curvature() - first.curvature());
    let settling = limits.car.map_or((0.5 * reach).max(0.6 * pace), |car| 0.8 * car.wheelbase.max(pace));
    let curvature = curvature + correction(reference.step_to(&pose), settling, gear);
    let Some(car) = limits.car else {
        return Twist::new(speed, limits.towards(motion, Twist::new(speed, 0.0)).twist.speed * curvature);
    };
    let steer = steer_for(&car, curvature).clamp(-car.max_steer, car.max_steer);
    let behind = ((steer - motion.twist.steer).abs() - car.steer_rate * limits.period) / ALIGNED;
    // The speed keeps the lateral acceleration within its limit, at the wheels' present angle as well as the commanded
    // one.
    let sideways =
        (car.max_lateral_accel * car.wheelbase / libm::tan(steer.abs().max(motion.twist.steer.abs()))).sqrt();
    Twist::steered(speed * (2.0 - behind).clamp(0.0, 1.0), steer).at_most(0.97 * sideways)
}

pub(super) fn steer_for(car: &Car, curvature: f64) -> f64 {
    libm::atan(curvature * car.wheelbase)
}

/// The curvature that makes an error in pose die away, without overshoot, over about the distance `settling`.
fn correction(off: Pose, settling: f64, gear: f64) -> f64 {
    -off.position.y / (settling * settling) - 2.0 * off.heading / settling * gear
}

/// The top speed from which the robot can slow for every bend, narrow place and stop ahead.
fn most_speed(trajectory: &Trajectory, context: &Context<'_>, left: f64, open: f64) -> f64 {
    let (limits, braking) = (context.limits, braking(context));
    let lost = braking * (limits.period + 0.5 * limits.ramp());
    let from = |speed: f64, distance: f64| {
        ((lost * lost + speed * speed + 2.0 * braking * distance.max(0.0)).sqrt() - lost).max(speed)
    };
    let (mut speed, mut before) = (limits.max_speed.min(from(0.0, open)), trajectory.0[1]);
    let (mut distance, farthest) = (left - before.length(), (speed + lost).powi(2) / (2.0 * braking));
    for knot in trajectory.run() {
        if distance > farthest {
            return speed;
        }
        speed = speed.min(from(speed_on(knot, &before, context), distance));
        (distance, before) = (distance + knot.length(), *knot);
    }
    speed.min(from(0.0, distance))
}

/// The speed limit on the step to `knot`, after the step to `before`.
fn speed_on(knot: &Knot, before: &Knot, context: &Context<'_>) -> f64 {
    let (limits, curvature) = (context.limits, knot.curvature());
    let length = knot.length().midpoint(before.length());
    let (bend, change) = match limits.car {
        Some(car) => {
            let turned = (steer_for(&car, curvature) - steer_for(&car, before.curvature())).abs();
            ((0.85 * car.max_lateral_accel / curvature.abs()).sqrt(), 0.9 * car.steer_rate * length / turned)
        }
        None => (
            (0.85 * limits.max_turn_rate / curvature.abs())
                .min((0.9 * braking(context) / curvature.abs()).sqrt()),
            (limits.max_turn_accel * length / (curvature - before.curvature()).abs()).sqrt(),
        ),
    };
    let narrow = context.cruise_speed * (0.25 + 3.0 * knot.clearance.min(1.0));
    bend.min(change).min(narrow * if knot.step.speed < 0.0 { 0.7 } else { 1.0 })
}
