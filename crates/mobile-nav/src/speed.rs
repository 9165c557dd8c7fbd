//! The speed rule, which the paper mentions and does not give.

use core::f64::consts::PI;

use fuzzy_core::Shape::{Constant, Ramp, Triangle};
use fuzzy_core::{Defuzzifier, Engine, Operators, Output, Slot, Term, Variable, engine};

pub static SPEED: Engine = engine! {
    inputs: &[
        Variable::new("turn", [0.0, PI], &[
            Term::new("slight", Ramp(0.5, 0.1)),
            Term::new("moderate", Triangle(0.1, 0.5, 1.1)),
            Term::new("sharp", Ramp(0.5, 1.1)),
        ]),
        Variable::new("room", [0.0, 1.0], &[
            Term::new("narrow", Ramp(1.0, 0.0)),
            Term::new("wide", Ramp(0.0, 1.0)),
        ]),
    ],
    outputs: &[Output::new(Defuzzifier::WeightedAverage, Variable::new("speed", [0.0, 1.0], &[
        Term::new("none", Constant(0.0)),
        Term::new("slow", Constant(0.2)),
        Term::new("fair", Constant(0.6)),
        Term::new("full", Constant(1.0)),
    ]))],
    operators: Operators::PRODUCT,
    rules: {
        if turn is slight and room is wide then speed is full;
        if turn is slight and room is narrow then speed is fair;
        if turn is moderate and room is wide then speed is fair;
        if turn is moderate and room is narrow then speed is slow;
        if turn is sharp then speed is none;
    }
};

/// The share of the top speed, from the size of the turn to be made and the degree to which that direction is
/// traversable.
pub fn share(rules: &Engine<'_>, turn: f64, room: f64) -> f64 {
    let mut scratch = [Slot::EMPTY; SPEED.scratch_len()];
    rules.evaluate(&[turn, room], &mut scratch).ok().and_then(|answer| answer.output(0).ok()).unwrap_or(0.0)
}
