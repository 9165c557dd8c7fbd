//! The fuzzy blocks. Steps are in units of a joint's largest, so both joints use the same two engines.
//!
//! The numbers of terms, their ticks, the defuzzifier and the first and last rules of the second block are the
//! paper's. Its figures do not give the rest, which is ours.

use fuzzy_core::Shape::{Trapezoid, Triangle};
use fuzzy_core::{
    Block, Conclusion, Condition, Defuzzifier, Design, Engine, Operators, Output, Rule, Slot, Term, Variable,
    engine,
};

const FAR: f64 = f64::INFINITY;

const STEPS: &[Term] = &[
    Term::new("right", Triangle(-1.0, -1.0, 0.0)),
    Term::new("zero", Triangle(-0.6, 0.0, 0.6)),
    Term::new("left", Triangle(0.0, 1.0, 1.0)),
];

pub(super) static FIRST: Engine = engine! {
    inputs: &[
        Variable::new("goal", [-400.0, 400.0], &[
            Term::new("far_right", Trapezoid(-FAR, -FAR, -10.0, 0.0)),
            Term::new("near_right", Triangle(-10.0, 0.0, 0.0)),
            Term::new("near_left", Triangle(0.0, 0.0, 10.0)),
            Term::new("far_left", Trapezoid(0.0, 10.0, FAR, FAR)),
        ]),
        Variable::new("previous", [-1.0, 1.0], STEPS),
    ],
    outputs: &[Output::new(Defuzzifier::CenterTimesArea, Variable::new("trial", [-1.0, 1.0], &[
        Term::new("right", Trapezoid(-1.0, -1.0, -0.6, -0.5)),
        Term::new("small_right", Triangle(-0.6, -0.3, 0.0)),
        Term::new("small_left", Triangle(0.0, 0.3, 0.6)),
        Term::new("left", Trapezoid(0.5, 0.6, 1.0, 1.0)),
    ]))],
    rules: {
        if goal is far_right and previous is right then trial is right;
        if goal is far_right and previous is zero then trial is right;
        if goal is far_right and previous is left then trial is small_right;
        if goal is near_right and previous is right then trial is small_right;
        if goal is near_right and previous is zero then trial is small_right;
        if goal is near_right and previous is left then trial is small_right;
        if goal is near_left and previous is right then trial is small_left;
        if goal is near_left and previous is zero then trial is small_left;
        if goal is near_left and previous is left then trial is small_left;
        if goal is far_left and previous is right then trial is small_left;
        if goal is far_left and previous is zero then trial is left;
        if goal is far_left and previous is left then trial is left;
    }
};

pub(super) static SECOND: Engine = engine!(Design {
    name: "",
    inputs: &[
        Variable::new(
            "distance",
            [-0.3, 0.3],
            &[
                Term::new("far_right", Trapezoid(-FAR, -FAR, -0.15, -0.05)),
                Term::new("near_right", Trapezoid(-0.15, -0.05, 0.0, 0.0)),
                Term::new("near_left", Trapezoid(0.0, 0.0, 0.05, 0.15)),
                Term::new("far_left", Trapezoid(0.05, 0.15, FAR, FAR)),
            ]
        ),
        Variable::new("trial", [-1.0, 1.0], STEPS),
        Variable::new(
            "change",
            [-0.2, 0.2],
            &[
                Term::new("negative_big", Trapezoid(-FAR, -FAR, -0.04, -0.02)),
                Term::new("negative_medium", Triangle(-0.04, -0.02, 0.0)),
                Term::new("negative_small", Triangle(-0.02, 0.0, 0.0)),
                Term::new("positive_small", Triangle(0.0, 0.0, 0.02)),
                Term::new("positive_medium", Triangle(0.0, 0.02, 0.04)),
                Term::new("positive_big", Trapezoid(0.02, 0.04, FAR, FAR)),
            ]
        ),
    ],
    outputs: &[Output::new(
        Defuzzifier::CenterTimesArea,
        Variable::new(
            "step",
            [-1.0, 1.0],
            &[
                Term::new("right_3", Trapezoid(-1.0, -1.0, -0.625, -0.375)),
                Term::new("right_2", Triangle(-0.625, -0.375, -0.125)),
                Term::new("right_1", Triangle(-0.375, -0.125, 0.0)),
                Term::new("zero", Triangle(-0.125, 0.0, 0.125)),
                Term::new("left_1", Triangle(0.0, 0.125, 0.375)),
                Term::new("left_2", Triangle(0.125, 0.375, 0.625)),
                Term::new("left_3", Trapezoid(0.375, 0.625, 1.0, 1.0)),
            ]
        )
    )],
    blocks: &[Block::new(Operators::MIN_MAX, RULES)],
});

/// The second block's steps to the left, for a distance on the left; the right half is its mirror image. The
/// columns are the terms of the change.
const LEFT_HALF: [[i8; 6]; 6] = [
    [-3, -3, -3, -2, -2, -2], // Near, trial to the right.
    [-3, -3, -1, 0, 0, 0],    // Near, no trial.
    [-3, -3, -1, -1, 1, 2],   // Near, trial to the left.
    [-3, -3, -3, -3, -3, -3], // Far, trial to the right.
    [-2, -1, 0, 0, 0, 0],     // Far, no trial.
    [-1, 1, 3, 3, 3, 3],      // Far, trial to the left.
];

const RULE_COUNT: usize = 72;

const PARTS: &[([Condition; 3], [Conclusion; 1]); RULE_COUNT] = &{
    let mut parts = [([Condition::is(0, 0); 3], [Conclusion::is(0, 0)]); RULE_COUNT];
    let mut rule = 0;
    while rule < RULE_COUNT {
        let half = RULE_COUNT / 2;
        let (cell, sign) = if rule < half { (half - 1 - rule, -1) } else { (rule - half, 1) };
        let step = sign * LEFT_HALF[cell / 6][cell % 6];
        let all = [Condition::is(0, rule / 18), Condition::is(1, rule / 6 % 3), Condition::is(2, rule % 6)];
        parts[rule] = (all, [Conclusion::is(0, (step + 3) as usize)]);
        rule += 1;
    }
    parts
};

const RULES: &[Rule] = &{
    let mut rules = [Rule::new(Condition::is(0, 0), &[]); RULE_COUNT];
    let mut rule = 0;
    while rule < RULE_COUNT {
        rules[rule] = Rule::new(Condition::All(&PARTS[rule].0), &PARTS[rule].1);
        rule += 1;
    }
    rules
};

/// The first block: the trial step, from what is left to turn and the previous step, all in largest steps.
pub fn trial_step(error: f64, previous: f64) -> f64 {
    run(&FIRST, &[error, previous.clamp(-1.0, 1.0)], &mut [Slot::EMPTY; FIRST.scratch_len()])
}

/// The second block: the step, from the trial step and from the modified distance and its change in metres.
pub fn final_step(distance: f64, trial: f64, change: f64) -> f64 {
    final_step_by(&SECOND, [distance, trial, change])
}

pub(super) fn final_step_by(second: &Engine<'_>, inputs: [f64; 3]) -> f64 {
    run(second, &inputs, &mut [Slot::EMPTY; SECOND.scratch_len()])
}

/// The rules cover every number, so only NaN gives no step.
fn run(engine: &Engine<'_>, inputs: &[f64], scratch: &mut [Slot]) -> f64 {
    engine.evaluate(inputs, scratch).ok().and_then(|answer| answer.output(0).ok()).unwrap_or(0.0)
}
