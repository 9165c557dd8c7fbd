//! The words that the rule tables share.

use fuzzy_core::Shape::{Constant, Ramp, Triangle};
use fuzzy_core::{Defuzzifier, Engine, Output, Slot, Term, Variable};

use super::ranges::HORIZON;

/// Shares of the robot's top speed, and of its top turn rate.
pub const COMMANDS: &[Output] = &[
    Output::new(Defuzzifier::WeightedAverage, Variable::new("speed", [0.0, 1.0], SPEEDS)),
    Output::new(Defuzzifier::WeightedAverage, Variable::new("turn", [-1.0, 1.0], TURNS)),
];

const SPEEDS: &[Term] = &[
    Term::new("stop", Constant(0.0)),
    Term::new("slow", Constant(0.3)),
    Term::new("steady", Constant(0.65)),
    Term::new("full", Constant(1.0)),
];

const TURNS: &[Term] = &[
    Term::new("hard_right", Constant(-1.0)),
    Term::new("right", Constant(-0.5)),
    Term::new("none", Constant(0.0)),
    Term::new("left", Constant(0.5)),
    Term::new("hard_left", Constant(1.0)),
];

pub const fn front(name: &'static str) -> Variable<'static> {
    const TERMS: &[Term] = &[
        Term::new("near", Ramp(1.2, 0.45)),
        Term::new("medium", Triangle(0.45, 1.2, 2.3)),
        Term::new("far", Ramp(1.2, 2.3)),
    ];
    Variable::new(name, [0.0, HORIZON], TERMS)
}

pub const fn side(name: &'static str) -> Variable<'static> {
    const TERMS: &[Term] = &[
        Term::new("near", Ramp(0.5, 0.1)),
        Term::new("medium", Triangle(0.1, 0.5, 1.2)),
        Term::new("wide", Triangle(0.5, 1.2, 2.3)),
        Term::new("far", Ramp(1.2, 2.3)),
    ];
    Variable::new(name, [0.0, HORIZON], TERMS)
}

/// An engine's outputs. They are 0, which stops the chair, for an input that is not a number.
pub fn evaluate<const N: usize>(engine: &Engine<'_>, inputs: &[f64], scratch: &mut [Slot]) -> [f64; N] {
    let answer = engine.evaluate(inputs, scratch).ok().filter(|_| engine.design().outputs.len() == N);
    core::array::from_fn(|i| answer.and_then(|answer| answer.output(i).ok()).unwrap_or(0.0))
}
