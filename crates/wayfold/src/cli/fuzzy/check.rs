//! `wayfold fuzzy check`

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use fuzzy_core::{Coverage, Engine, Gap, Slot};
use serde_json::{Value, json};

use super::{EngineArg, print, values};

/// Some seconds at most.
const EFFORT: u64 = 500_000_000;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    source: EngineArg,
    /// Print one JSON object for each output
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(&self) -> Result<ExitCode> {
        let file = self.source.read()?;
        let (design, mut status) = (file.engine().design(), ExitCode::SUCCESS);
        for (number, output) in design.outputs.iter().enumerate() {
            let (name, coverage) =
                (output.variable.name, file.engine().coverage(number, EFFORT / design.outputs.len() as u64));
            print(|stdout| match self.json {
                true => writeln!(stdout, "{}", as_json(name, &coverage)),
                false => writeln!(stdout, "{name}: {}", in_words(file.engine(), number, &coverage)),
            })?;
            if matches!(coverage, Coverage::Gap(_) | Coverage::Never) {
                status = ExitCode::FAILURE;
            }
        }
        Ok(status)
    }
}

pub fn in_words(engine: &Engine<'_>, output: usize, coverage: &Coverage) -> String {
    match coverage {
        Coverage::Complete => "some rule fires for all inputs within their ranges".into(),
        Coverage::Gap(inputs) => {
            let (mut scratch, at) =
                (vec![Slot::EMPTY; engine.scratch_len()], values::typed(engine.design(), inputs));
            match engine.evaluate(inputs, &mut scratch).map(|answer| answer.output(output)) {
                Ok(Err(Gap::Undefined)) => {
                    format!("the rules that fire at {at} conclude only terms that are 0 all over its range")
                }
                _ => format!("no rule fires at {at}"),
            }
        }
        Coverage::Never => {
            "it can never have a value: no rule concludes a term that is above 0 within its range".into()
        }
        Coverage::Unknown => {
            "no gap was found, but this engine's size, terms or operators could hide one".into()
        }
    }
}

fn as_json(name: &str, coverage: &Coverage) -> Value {
    match coverage {
        Coverage::Complete => json!({ "output": name, "status": "covered" }),
        Coverage::Gap(inputs) => json!({ "output": name, "status": "gap", "inputs": inputs }),
        Coverage::Never => json!({ "output": name, "status": "never" }),
        Coverage::Unknown => json!({ "output": name, "status": "unknown" }),
    }
}
