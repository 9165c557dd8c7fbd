//! Avoiding obstacles, from the left, front and right ranges. It knows of no goal.

use fuzzy_core::Shape::Ramp;
use fuzzy_core::{Engine, Operators, Slot, Term, Variable, engine};

use super::Situation;
use super::terms::{COMMANDS, evaluate, front, side};

pub static RULES: Engine = engine! {
    inputs: &[
        side("left"),
        front("front"),
        side("right"),
        // How much farther things are on the left than on the right. A tie goes to the left.
        Variable::new("room", [-5.0, 5.0], &[
            Term::new("on_right", Ramp(0.0, -0.1)),
            Term::new("on_left", Ramp(-0.1, 0.0)),
        ]),
    ],
    outputs: COMMANDS,
    operators: Operators::PRODUCT,
    rules: {
        if front is near   and room is on_left  then speed is stop   and turn is hard_left;
        if front is near   and room is on_right then speed is stop   and turn is hard_right;
        if front is medium and room is on_left  then speed is steady and turn is hard_left;
        if front is medium and room is on_right then speed is steady and turn is hard_right;

        if front is far and left is near     and right is near     then speed is slow   and turn is none;
        if front is far and left is near     and right is not near then speed is steady and turn is right;
        if front is far and left is not near and right is near     then speed is steady and turn is left;
        if front is far and left is not near and right is not near then speed is full   and turn is none;
    }
};

pub fn inputs(Situation { ranges, .. }: &Situation) -> [f64; 4] {
    /// The flanks' weight. It is low since the chair is already passing what is there, but they show which way a corner
    /// opens.
    const FLANKS_SAY: f64 = 0.3;
    let [left, right] = ranges.sides();
    let room = ranges.quarters[0] - ranges.quarters[1] + FLANKS_SAY * (ranges.flanks[0] - ranges.flanks[1]);
    [left, ranges.front, right, room]
}

pub fn run(rules: &Engine<'_>, situation: &Situation) -> [f64; 2] {
    evaluate(rules, &inputs(situation), &mut [Slot::EMPTY; RULES.scratch_len()])
}
