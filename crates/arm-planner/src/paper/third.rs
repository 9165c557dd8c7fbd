//! The third fuzzy block, which is ours. In the paper each joint goes its own way, so the arm stalls when something is in
//! front of its second link. This block folds that link back, so that the first can carry it past.

use fuzzy_core::Shape::{Constant, Ramp, Triangle};
use fuzzy_core::{Defuzzifier, Engine, Operators, Output, Slot, Term, Variable, engine};

/// Where tuning starts. The inputs are the gaps beside the second link, on the side that the first joint turns to and on
/// the other, and how many radians the first joint has left to turn.
pub static THIRD: Engine = engine! {
    inputs: &[
        Variable::new("ahead", [0.0, 0.3], &[
            Term::new("touching", Ramp(0.06, 0.02)),
            Term::new("near", Triangle(0.02, 0.06, 0.15)),
            Term::new("far", Ramp(0.06, 0.15)),
        ]),
        Variable::new("behind", [0.0, 0.3], &[
            Term::new("near", Ramp(0.06, 0.02)),
            Term::new("far", Ramp(0.02, 0.06)),
        ]),
        Variable::new("left", [0.0, 0.5], &[
            Term::new("little", Ramp(0.1, 0.0)),
            Term::new("much", Ramp(0.0, 0.1)),
        ]),
    ],
    outputs: &[
        // In largest steps, away from the side that the first joint turns to.
        Output::new(Defuzzifier::WeightedAverage, Variable::new("fold", [-1.0, 1.0], &[
            Term::new("out", Constant(-0.2)),
            Term::new("none", Constant(0.0)),
            Term::new("some", Constant(0.5)),
            Term::new("hard", Constant(0.9)),
        ])),
        // The share of the second block's step that is kept.
        Output::new(Defuzzifier::WeightedAverage, Variable::new("keep", [0.0, 1.0], &[
            Term::new("little", Constant(0.1)),
            Term::new("some", Constant(0.3)),
            Term::new("all", Constant(1.0)),
        ])),
    ],
    operators: Operators::PRODUCT,
    rules: {
        if left is little then fold is none and keep is all;
        if left is much and behind is near then fold is out and keep is little;
        if left is much and behind is far and ahead is touching then fold is hard and keep is little;
        if left is much and behind is far and ahead is near then fold is some and keep is some;
        if left is much and behind is far and ahead is far then fold is none and keep is all;
    }
};

/// The fold, and the share that is kept. If the rules give no answer, they leave the step as it is.
pub(super) fn fold_and_keep(third: &Engine<'_>, inputs: [f64; 3]) -> [f64; 2] {
    let mut scratch = [Slot::EMPTY; THIRD.scratch_len()];
    let answer = third.evaluate(&inputs, &mut scratch).ok().filter(|_| third.design().outputs.len() == 2);
    answer.and_then(|answer| Some([answer.output(0).ok()?, answer.output(1).ok()?])).unwrap_or([0.0, 1.0])
}
