//! `wayfold fuzzy check`

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use fuzzy_core::Coverage;
use serde_json::{Value, json};

use super::files::{EngineArg, in_words};
use crate::cli::console::print;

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

fn as_json(name: &str, coverage: &Coverage) -> Value {
    match coverage {
        Coverage::Complete => json!({ "output": name, "status": "covered" }),
        Coverage::Gap(inputs) => json!({ "output": name, "status": "gap", "inputs": inputs }),
        Coverage::Never => json!({ "output": name, "status": "never" }),
        Coverage::Unknown => json!({ "output": name, "status": "unknown" }),
    }
}
