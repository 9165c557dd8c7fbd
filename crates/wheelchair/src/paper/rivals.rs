//! The two older ways of weighing behaviours that the paper compares itself with. Their numbers are ours.

use fuzzy_core::Shape::{Constant, Ramp};
use fuzzy_core::{Defuzzifier, Engine, Operators, Output, Slot, Term, Variable, engine};

use crate::behaviours::{Ranges, Weights, evaluate};

/// One behaviour at a time: avoiding outranks following a wall, which outranks seeking the goal.
pub fn priority(ranges: &Ranges) -> Weights {
    const AVOID_WITHIN: f64 = 1.3;
    const FOLLOW_WITHIN: f64 = 0.7;
    let [left, right] = ranges.sides();
    if ranges.front < AVOID_WITHIN {
        Weights::AVOID
    } else if left.min(right) < FOLLOW_WITHIN {
        Weights::FOLLOW
    } else {
        Weights::SEEK
    }
}

const fn weight(name: &'static str) -> Output<'static> {
    const TERMS: &[Term] = &[
        Term::new("low", Constant(0.03)),
        Term::new("half", Constant(0.5)),
        Term::new("high", Constant(1.0)),
    ];
    Output::new(Defuzzifier::WeightedAverage, Variable::new(name, [0.0, 1.0], TERMS))
}

static FUSION: Engine = engine! {
    inputs: &[
        Variable::new("front", [0.0, 2.5], &[Term::new("blocked", Ramp(2.2, 0.8))]),
        Variable::new("side", [0.0, 2.5], &[Term::new("near", Ramp(1.0, 0.3))]),
    ],
    outputs: &[weight("seek"), weight("avoid"), weight("follow")],
    operators: Operators::PRODUCT,
    rules: {
        if front is blocked                          then seek is low  and avoid is high and follow is low;
        if front is not blocked and side is near     then seek is half and avoid is low  and follow is high;
        if front is not blocked and side is not near then seek is high and avoid is low  and follow is low;
    }
};

/// Fuzzy rules give every behaviour some weight at all times.
pub fn fusion(ranges: &Ranges) -> Weights {
    let [left, right] = ranges.sides();
    let scratch = &mut [Slot::EMPTY; FUSION.scratch_len()];
    let [seek, avoid, follow] = evaluate(&FUSION, &[ranges.front, left.min(right)], scratch);
    Weights { seek, avoid, follow }
}
