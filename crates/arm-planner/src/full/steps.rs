//! Steps along straight lines in joint space, within the limits of step and acceleration.

use crate::{Arm, Joints};

/// The tolerance within which measured angles are at a posture, as a share of the largest step.
pub(crate) const AT_POSTURE: f64 = 0.05;
/// Lets a step that ends at its target do so in spite of rounding.
const ROUNDING: f64 = 1.0 + 1e-9;

/// How fast the arm may go, within its joints' limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    /// The arm can always stop within this sweep.
    pub braking_room: f64,
    /// Whether the joints change speed in proportion, so that the arm stays on a straight line in joint space.
    /// Otherwise each joint accelerates as hard as it can.
    pub keeps_line: bool,
}

impl Pace {
    /// Slow enough to back off from a mover that comes into sight head on, at this speed in metres a second.
    pub fn cruise(arm: &Arm, mover_speed: f64) -> Self {
        let range = arm.sensor_range();
        let for_mover = mover_speed * arm.period() / (2.0 * arm.max_step_change(0) * arm.reach()).sqrt();
        let left = ((0.9 * range).sqrt() - for_mover).max(0.0);
        Self { braking_room: (left * left).clamp(range / 10.0, range / 2.0), keeps_line: true }
    }
}

/// The step after `last` that gets to a target `away` soonest, and can stop there.
pub(crate) fn step_towards(arm: &Arm, away: &Joints, last: &Joints, pace: Pace) -> Joints {
    let inertia = periods_to_change(arm, away);
    let fastest = 1.0 / periods(arm, away).max(1.0);
    let in_sight = (2.0 * pace.braking_room / (arm.sweep(away) * inertia)).sqrt();
    let wanted = away * fastest.min(in_sight).min(stoppable(1.0 / inertia));
    match periods_to_change(arm, &(wanted - last)) {
        periods if periods <= ROUNDING => wanted,
        periods if pace.keeps_line => last + (wanted - last) / periods,
        _ => arm.each(|joint, _| {
            let most = arm.max_step_change(joint);
            wanted[joint].clamp(last[joint] - most, last[joint] + most)
        }),
    }
}

/// Whether the joints can go from full speed to rest in one period.
pub(crate) fn stops_at_once(arm: &Arm) -> bool {
    periods_to_change(arm, &arm.each(|_, link| link.max_step)) <= 1.0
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

/// The arm's time scale: about the periods in which its first joint turns by 70°, from rest to rest.
pub(crate) fn turn_time(arm: &Arm) -> f64 {
    let turn = Joints::x() * 1.2;
    periods(arm, &turn) + 2.0 * periods_to_change(arm, &turn).sqrt()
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

/// The largest speed v from which braking covers a distance of 1: v + (v - change) + (v - 2 change) + ... = 1.
fn stoppable(change: f64) -> f64 {
    if change >= 1.0 {
        return 1.0;
    }
    let further = (((1.0 + 8.0 / change).sqrt() - 1.0) / 2.0).floor();
    1.0 / (further + 1.0) + change * further / 2.0
}
