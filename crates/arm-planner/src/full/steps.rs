//! Steps along straight lines in joint space, within the limits of step and acceleration.

use crate::{Arm, ArmSpec, Joints, Link};

/// Measured angles are at a posture when they are this many largest steps from it. Encoders are never exact.
pub(crate) const THERE: f64 = 0.05;
/// Lets a step that ends at its target do so in spite of rounding.
const ROUNDING: f64 = 1.0 + 1e-9;

/// The step after `last` that gets to a target `away` soonest, and can stop there.
pub(crate) fn step_towards(arm: &Arm, away: &Joints, last: &Joints) -> Joints {
    let fastest = 1.0 / periods(arm, away).max(1.0);
    let wanted = away * fastest.min(stoppable(1.0 / periods_to_change(arm, away)));
    match periods_to_change(arm, &(wanted - last)) {
        periods if periods <= ROUNDING => wanted,
        periods => last + (wanted - last) / periods,
    }
}

/// How many periods a turn takes at full speed.
pub(crate) fn periods(arm: &Arm, turn: &Joints) -> f64 {
    let periods = arm.each(|joint, link| turn[joint] / link.max_step).amax();
    if (1.0..=ROUNDING).contains(&periods) { 1.0 } else { periods }
}

/// How many periods it takes to change the step by this much: 0 if nothing limits the acceleration.
pub(crate) fn periods_to_change(arm: &Arm, change: &Joints) -> f64 {
    arm.each(|joint, _| change[joint] / arm.max_step_change(joint)).amax()
}

/// The step after `last` that brakes hardest without leaving its line.
pub(crate) fn brake(arm: &Arm, last: &Joints) -> Joints {
    last * (1.0 - 1.0 / periods_to_change(arm, last).max(1.0))
}

/// The turn that a step and the braking after it make together.
pub(crate) fn turn_to_rest(arm: &Arm, step: &Joints) -> Joints {
    let periods = periods_to_change(arm, step).max(1.0);
    let whole = periods.floor();
    step * (1.0 + whole - whole * (whole + 1.0) / (2.0 * periods))
}

/// How far the arm may move while it brakes from the fastest that the guard allows. It is 0 if it stops at once.
pub(crate) fn braking_distance(arm: &Arm) -> f64 {
    let fastest = arm.each(|_, link| link.max_step);
    arm.sweep(&(turn_to_rest(arm, &fastest) - fastest)).min(arm.sensor_range() / 2.0)
}

/// The largest v for which v, v - change, v - 2 change and so on add up to 1.
fn stoppable(change: f64) -> f64 {
    if change >= 1.0 {
        return 1.0;
    }
    let further = (((1.0 + 8.0 / change).sqrt() - 1.0) / 2.0).floor();
    1.0 / (further + 1.0) + change * further / 2.0
}

/// The arm, slowed down if need be so that one step stays well within what its sensors have seen.
pub(crate) fn within_sight(arm: &Arm) -> Arm {
    let share = (0.4 * arm.sensor_range() / arm.sweep(&arm.each(|_, link| link.max_step))).min(1.0);
    let links: Vec<_> =
        arm.links().iter().map(|&link| Link { max_step: link.max_step * share, ..link }).collect();
    let (link_radius, period, sensor_range, noise) =
        (arm.link_radius(), arm.period(), arm.sensor_range(), arm.noise());
    // Steps too small to be an arm's are left to the guard.
    Arm::new(ArmSpec { links: &links, link_radius, period, sensor_range, noise }).unwrap_or(*arm)
}
