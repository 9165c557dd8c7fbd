//! Limits jerk by a moving average of the planned steps (L. Biagiotti and C. Melchiorri's FIR filter).
//!
//! An average keeps the limits of angle, speed and acceleration, and ends exactly where the plan does. The arm lags
//! behind the plan by half the window and rounds its corners, so the guard checks the averaged motion.

use std::collections::VecDeque;

use crate::full::scales::Scales;
use crate::full::steps::{brake, turn_to_rest};
use crate::{Arm, ArmSpec, Joints, Link};

/// In units: how far the arm may be from the planned path where that bends.
const ROUNDING: f64 = 1.5;
/// In periods. It bounds the guard's work.
const LONGEST_WINDOW: f64 = 256.0;
/// Steps are not slowed below this, which is about the least that an `Arm` takes. The guard limits them further.
const LEAST_STEP: f64 = 0.0011_f64.to_radians();

#[derive(Clone, Debug)]
pub(crate) struct Smoother {
    /// The filter's window without the next step: the latest planned steps, newest first.
    pending: VecDeque<Joints>,
}

/// The arm as it is planned for: slowed down if need be, so that one step stays well within what its sensors have
/// seen, and so that its limits of jerk can be kept.
pub(crate) fn as_planned(arm: &Arm) -> Arm {
    let share = (0.4 * arm.sensor_range() / arm.sweep(&arm.each(|_, link| link.max_step))).min(1.0);
    let slowed = |(joint, &link): (usize, &Link)| {
        let for_jerk = Some(max_accel(arm, joint).min(1e7)).filter(|_| arm.max_jerk(joint).is_finite());
        let max_accel = link.max_accel.into_iter().chain(for_jerk).reduce(f64::min);
        Link { max_step: (link.max_step * share).max(LEAST_STEP.min(link.max_step)), max_accel, ..link }
    };
    let links: Vec<_> = arm.links().iter().enumerate().map(slowed).collect();
    let (link_radius, period, sensor_range, noise) =
        (arm.link_radius(), arm.period(), arm.sensor_range(), arm.noise());
    Arm::new(ArmSpec { links: &links, link_radius, period, sensor_range, noise })
        .expect("only limits were lowered, within their ranges")
}

/// The acceleration that a joint's limit of jerk leaves it. It is infinite without one.
fn max_accel(arm: &Arm, joint: usize) -> f64 {
    // The window is 2 accel / jerk long, and an average is within accel window² / 24 of the plan.
    let (jerk, lever) = (arm.max_jerk(joint), arm.sweep(&arm.each(|_, _| 1.0)));
    let for_path = libm::cbrt(6.0 * ROUNDING * Scales::new(arm).unit * jerk * jerk / lever);
    for_path.min(jerk * arm.period() * LONGEST_WINDOW / 2.0).max(0.11_f64.to_radians())
}

impl Smoother {
    /// For an arm with these limits of jerk, whose plans keep the limits of acceleration of `planned`.
    pub fn new(arm: &Arm, planned: &Arm) -> Self {
        let periods = |joint: usize, accel: f64| 2.0 * accel / (arm.max_jerk(joint) * arm.period());
        let window =
            planned.each(|joint, link| link.max_accel.map_or(0.0, |accel| periods(joint, accel))).max();
        Self { pending: vec![Joints::zeros(); (window.ceil() as usize).saturating_sub(1)].into() }
    }

    /// The periods by which the arm is behind the plan.
    pub fn delay(&self) -> f64 {
        self.pending.len() as f64 / 2.0
    }

    /// Takes in a planned step, and gives the turn by which the arm is then behind the plan.
    pub fn push(&mut self, step: &Joints) -> Joints {
        self.pending.push_front(*step);
        self.pending.pop_back();
        let shares = self.pending.iter().rev().zip(1..).map(|(step, left)| step * f64::from(left));
        shares.sum::<Joints>() / (self.pending.len() + 1) as f64
    }

    /// The straight turns that the arm makes from now on, if the plan has this step and then brakes.
    pub fn turns_to_rest(&self, arm: &Arm, step: &Joints) -> Vec<Joints> {
        if self.pending.is_empty() {
            return vec![turn_to_rest(arm, step)];
        }
        let next = |step: &Joints| (*step != Joints::zeros()).then(|| brake(arm, step));
        let mut steps: Vec<_> = self.pending.iter().rev().copied().collect();
        steps.extend(std::iter::successors(Some(*step), next));
        let (window, mut sum) = (self.pending.len() + 1, self.pending.iter().sum::<Joints>());
        let average = |first: usize| {
            sum += steps.get(first + window - 1).unwrap_or(&Joints::zeros());
            let turn = sum / window as f64;
            sum -= steps[first];
            turn
        };
        (0..steps.len()).map(average).collect()
    }
}
