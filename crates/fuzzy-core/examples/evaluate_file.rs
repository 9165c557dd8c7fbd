//! Reads an FLL, FIS or FCL file, and prints the rules that fire and the outputs for one set of inputs.
//!
//!     cargo run -p fuzzy-core --example evaluate_file -- fixtures/fuzzy/brake.fll 3 1

use fuzzy_core::files::{self, Format};
use fuzzy_core::{Options, Slot};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("give an engine's file, and a number for each of its inputs")?;
    let inputs = arguments.map(|text| text.parse()).collect::<Result<Vec<f64>, _>>()?;
    let format = path.rsplit('.').next().and_then(Format::from_extension);
    let file = files::read(&std::fs::read_to_string(&path)?, format.ok_or("it must be .fll, .fis or .fcl")?)?;

    let engine = file.engine();
    let mut scratch = vec![Slot::EMPTY; engine.scratch_len()];
    let answer = engine.explain(&inputs, &mut scratch, Options::default(), |block, rule, strength| {
        println!("rule {} of block {} fires at {strength:.3}", rule + 1, block + 1);
    })?;
    for (number, output) in engine.design().outputs.iter().enumerate() {
        match answer.output(number) {
            Ok(value) => println!("{} = {value}", output.variable.name),
            Err(gap) => println!("{}: {gap}", output.variable.name),
        }
    }
    Ok(())
}
