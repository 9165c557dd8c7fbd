//! Following the nearer wall at a medium distance, from the left and right ranges.

use fuzzy_core::{Engine, Operators, Slot, engine};

use super::Situation;
use super::terms::{COMMANDS, evaluate, side};

pub static RULES: Engine = engine! {
    inputs: &[side("left"), side("right")],
    outputs: COMMANDS,
    operators: Operators::PRODUCT,
    rules: {
        if left is near   and right is near   then speed is slow   and turn is none;
        if left is near   and right is medium then speed is slow   and turn is right;
        if left is near   and right is wide   then speed is steady and turn is hard_right;
        if left is near   and right is far    then speed is steady and turn is hard_right;

        if left is medium and right is near   then speed is slow   and turn is left;
        if left is medium and right is medium then speed is steady and turn is none;
        if left is medium and right is wide   then speed is full   and turn is none;
        if left is medium and right is far    then speed is full   and turn is none;

        if left is wide   and right is near   then speed is steady and turn is hard_left;
        if left is wide   and right is medium then speed is full   and turn is none;
        if left is wide   and right is wide   then speed is full   and turn is none;
        if left is wide   and right is far    then speed is steady and turn is left;

        if left is far    and right is near   then speed is steady and turn is hard_left;
        if left is far    and right is medium then speed is full   and turn is none;
        if left is far    and right is wide   then speed is steady and turn is right;
        if left is far    and right is far    then speed is full   and turn is none;
    }
};

pub fn inputs(situation: &Situation) -> [f64; 2] {
    situation.ranges.sides()
}

pub fn run(rules: &Engine<'_>, situation: &Situation) -> [f64; 2] {
    evaluate(rules, &inputs(situation), &mut [Slot::EMPTY; RULES.scratch_len()])
}
