//! The planner of F. A. Raheem, *A neuro-fuzzy structure for on-line motion planning of a manipulator in an
//! unknown dynamic environment* (2008), and its stages one by one. It needs neither `std` nor an allocator.
//!
//! It is a baseline: it has no memory and no guard, and it often collides or stalls. Our one addition is that a
//! joint stops at its limit. [`Rules::TUNED`] makes a variant that is ours.

mod blocks;
mod rules;
mod table;
mod third;
mod weights;

pub use blocks::{final_step, trial_step};
use fuzzy_core::Engine;
pub use rules::Rules;
pub use table::{JointMove, Situation, decode};

use crate::{Arm, Command, Controller, Joints, Reason, Scan, SetupError};

/// What one joint's stages gave: the curves of the paper's figures 10 to 12. All but the code and the step
/// are 0 for a joint's last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signals {
    /// The network's output, rounded. See [`Situation::codes`].
    pub code: i8,
    /// The modified distance, positive on the left.
    pub distance: f64,
    /// How much that has grown in a period.
    pub change: f64,
    /// The first block's step, in radians.
    pub trial: f64,
    /// The step that is taken.
    pub step: f64,
}

/// Coder, network, decoder and four fuzzy blocks, for an arm of two links.
#[derive(Clone, Debug)]
pub struct PaperPlanner {
    arm: Arm,
    goal: Joints,
    signals: [Signals; 2],
    /// Of each joint's two blocks, if they ran.
    inputs: [Option<([f64; 2], [f64; 3])>; 2],
    /// Of the third block, if it ran.
    third_inputs: Option<[f64; 3]>,
    rules: Rules<'static>,
}

impl PaperPlanner {
    /// A planner for an arm at rest.
    pub fn new(arm: &Arm, goal: &Joints) -> Result<Self, SetupError> {
        if arm.links().len() != 2 {
            return Err(SetupError::NotTwoLinks(arm.links().len()));
        }
        let goal = arm.angles(&goal.as_slice()[..2]).map_err(SetupError::Goal)?;
        Ok(Self {
            arm: *arm,
            goal,
            signals: Default::default(),
            inputs: [None; 2],
            third_inputs: None,
            rules: Rules::PAPER,
        })
    }

    /// The same planner with other rules, such as [`Rules::TUNED`]. It still has no memory and no guard.
    #[must_use]
    pub fn with_rules(self, rules: Rules<'static>) -> Self {
        Self { rules, ..self }
    }

    /// What each joint's stages gave at the last step.
    pub fn signals(&self) -> &[Signals; 2] {
        &self.signals
    }

    /// Calls `each` with the name, the engine and the inputs of every rule table that the last step used.
    /// [`Engine::explain`] then tells which rules fired.
    pub fn explain(&self, mut each: impl FnMut(&str, &Engine<'_>, &[f64])) {
        let names = [
            ["joint 1, first block", "joint 1, second block"],
            ["joint 2, first block", "joint 2, second block"],
        ];
        for (inputs, names) in self.inputs.iter().zip(names) {
            if let Some((first, second)) = inputs {
                each(names[0], &blocks::FIRST, first);
                each(names[1], self.rules.second, second);
            }
        }
        if let Some((third, inputs)) = self.rules.third.zip(self.third_inputs) {
            each("joint 2, third block", third, &inputs);
        }
    }

    /// As [`step`](Controller::step), by other rules: for tuning them, or for moving by your own.
    /// [`explain`](Self::explain) knows only the planner's own rules.
    pub fn step_by(&mut self, rules: Rules<'_>, scan: &Scan) -> Command {
        (self.inputs, self.third_inputs) = ([None; 2], None);
        if !scan.is_valid() {
            return Command { angles: *scan.angles(), reason: Reason::BadReading };
        }
        let goal = self.goal;
        let angles = self.towards_by(rules, &goal, scan);
        let angles = self.folded(rules, angles, scan);
        Command { angles, reason: if angles == goal { Reason::Arrived } else { Reason::Moving } }
    }

    /// The next angles, with the second joint's step as the third block changes it.
    fn folded(&mut self, rules: Rules<'_>, mut angles: Joints, scan: &Scan) -> Joints {
        let (left, now, most) =
            (self.goal[0] - scan.angles()[0], scan.angles()[1], self.arm.links()[1].max_step);
        let Some(third) = rules.third.filter(|_| left != 0.0) else { return angles };
        let gaps = rules.sides(scan, 1).map(|gap| gap.unwrap_or(self.arm.sensor_range()));
        let inputs = [gaps[usize::from(left < 0.0)], gaps[usize::from(left > 0.0)], left.abs()];
        let [fold, keep] = third::fold_and_keep(third, *self.third_inputs.insert(inputs));
        self.signals[1].step = (keep * (angles[1] - now) - fold * most * left.signum()).clamp(-most, most);
        angles[1] = now + self.signals[1].step;
        self.arm.within_limits(&angles)
    }

    /// The next angles on the way to `goal`.
    #[cfg(feature = "std")]
    pub(crate) fn towards(&mut self, goal: &Joints, scan: &Scan) -> Joints {
        self.towards_by(self.rules, goal, scan)
    }

    fn towards_by(&mut self, rules: Rules<'_>, goal: &Joints, scan: &Scan) -> Joints {
        let errors = [0, 1].map(|joint| goal[joint] - scan.angles()[joint]);
        let max_steps = [0, 1].map(|joint| self.arm.links()[joint].max_step);
        let sides = [0, 1].map(|link| rules.sides(scan, link));
        let codes = Situation::new(errors, max_steps, &sides).outputs().map(|code| libm::roundf(code) as i8);
        let distances = decode(codes, &sides, self.arm.sensor_range());
        let next = self.arm.each(|joint, link| {
            let (code, last) = (codes[joint], self.signals[joint]);
            let Some(distance) = distances[joint] else {
                self.signals[joint] = Signals { code, step: errors[joint], ..Signals::default() };
                return goal[joint];
            };
            let change = if last.distance == 0.0 { 0.0 } else { distance - last.distance };
            let (error, previous) =
                (errors[joint] / link.max_step, (last.step / link.max_step).clamp(-1.0, 1.0));
            let trial = trial_step(error, previous);
            self.inputs[joint] = Some(([error, previous], [distance, trial, change]));
            let step = blocks::final_step_by(rules.second, [distance, trial, change]) * link.max_step;
            self.signals[joint] = Signals { code, distance, change, trial: trial * link.max_step, step };
            scan.angles()[joint] + step
        });
        self.arm.within_limits(&next)
    }
}

impl Controller for PaperPlanner {
    fn step(&mut self, scan: &Scan) -> Command {
        self.step_by(self.rules, scan)
    }
}
