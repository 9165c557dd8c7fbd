//! A fuzzy controller that is a constant, in a control loop that allocates nothing. It heats a simulated room to 21 °C.

use fuzzy_core::Shape::{Constant, Ramp, Triangle};
use fuzzy_core::{Defuzzifier, Engine, Output, Slot, Term, Variable, engine};

static HEATER: Engine = engine! {
    inputs: &[Variable::new("error", [-10.0, 10.0], &[
        Term::new("cold", Ramp(0.0, -2.0)),
        Term::new("right", Triangle(-2.0, 0.0, 1.0)),
        Term::new("warm", Ramp(0.0, 1.0)),
    ])],
    outputs: &[Output::new(Defuzzifier::WeightedAverage, Variable::new("watts", [0.0, 2000.0], &[
        Term::new("full", Constant(2000.0)),
        Term::new("low", Constant(800.0)),
        Term::new("off", Constant(0.0)),
    ]))],
    rules: {
        if error is cold then watts is full;
        if error is right then watts is low;
        if error is warm then watts is off;
    }
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (outside, target, mut room) = (5.0, 21.0, 12.0);
    let mut scratch = [Slot::EMPTY; HEATER.scratch_len()];
    for minute in 0..=60 {
        let watts = HEATER.evaluate(&[room - target], &mut scratch)?.output(0)?;
        if minute % 10 == 0 {
            println!("{minute:2} min: {room:.1} °C, {watts:4.0} W");
        }
        // The room loses 50 W for each degree above the outside.
        room += (watts - 50.0 * (room - outside)) / 4000.0;
    }
    Ok(())
}
