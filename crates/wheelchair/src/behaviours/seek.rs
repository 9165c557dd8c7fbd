//! Seeking the goal, from its distance and its bearing. It knows of no obstacle.

use fuzzy_core::Shape::{Ramp, Triangle};
use fuzzy_core::{Engine, Operators, Slot, Term, Variable, engine};

use super::Situation;
use super::terms::{COMMANDS, evaluate};

const FARTHEST: f64 = 2.0;

pub static RULES: Engine = engine! {
    inputs: &[
        Variable::new("distance", [0.0, FARTHEST], &[
            Term::new("here", Ramp(0.7, 0.0)),
            Term::new("near", Triangle(0.0, 0.7, 1.6)),
            Term::new("far", Ramp(0.7, 1.6)),
        ]),
        Variable::new("bearing", [-180.0, 180.0], &[
            Term::new("far_right", Ramp(-20.0, -70.0)),
            Term::new("right", Triangle(-70.0, -20.0, 0.0)),
            Term::new("ahead", Triangle(-20.0, 0.0, 20.0)),
            Term::new("left", Triangle(0.0, 20.0, 70.0)),
            Term::new("far_left", Ramp(20.0, 70.0)),
        ]),
    ],
    outputs: COMMANDS,
    operators: Operators::PRODUCT,
    rules: {
        if bearing is far_right then speed is stop and turn is hard_right;
        if bearing is right     then turn is right;
        if bearing is ahead     then turn is none;
        if bearing is left      then turn is left;
        if bearing is far_left  then speed is stop and turn is hard_left;

        if distance is far  and bearing is ahead then speed is full;
        if distance is far  and bearing is left  then speed is full;
        if distance is far  and bearing is right then speed is full;
        if distance is near and bearing is ahead then speed is steady;
        if distance is near and bearing is left  then speed is slow;
        if distance is near and bearing is right then speed is slow;
        if distance is here then speed is stop;
    }
};

pub fn inputs(situation: &Situation) -> [f64; 2] {
    let distance = (situation.distance / situation.ranges.unit).clamp(0.0, FARTHEST);
    [distance, situation.bearing.to_degrees()]
}

pub fn run(rules: &Engine<'_>, situation: &Situation) -> [f64; 2] {
    evaluate(rules, &inputs(situation), &mut [Slot::EMPTY; RULES.scratch_len()])
}
