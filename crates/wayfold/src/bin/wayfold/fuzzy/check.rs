//! `wayfold fuzzy check`

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use fuzzy_core::{Coverage, Design};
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
                false => writeln!(stdout, "{name}: {}", in_words(design, &coverage)),
            })?;
            if matches!(coverage, Coverage::Gap(_)) {
                status = ExitCode::FAILURE;
            }
        }
        Ok(status)
    }
}

fn in_words(design: &Design<'_>, coverage: &Coverage) -> String {
    match coverage {
        Coverage::Complete => "some rule fires for all inputs within their ranges".into(),
        Coverage::Gap(inputs) => format!("no rule fires at {}", values::typed(design, inputs)),
        Coverage::Unknown => {
            "no gap was found, but this engine's size, terms or operators could hide one".into()
        }
    }
}

fn as_json(name: &str, coverage: &Coverage) -> Value {
    match coverage {
        Coverage::Complete => json!({ "output": name, "status": "covered" }),
        Coverage::Gap(inputs) => json!({ "output": name, "status": "gap", "inputs": inputs }),
        Coverage::Unknown => json!({ "output": name, "status": "unknown" }),
    }
}
