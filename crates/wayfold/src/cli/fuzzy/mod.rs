//! `wayfold fuzzy`

mod bench;
mod check;
pub mod convert;
mod eval;
mod explain;
mod files;
mod learn;
mod plot;
mod training;
mod tune;
mod values;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

const EXAMPLES: &str = "\
Examples:
  wayfold fuzzy eval brake.fll --inputs rows.csv
  wayfold fuzzy explain brake.fll --at distance=3,speed=1
  wayfold fuzzy convert brake.fll -o brake.fcl -o brake.rs
  wayfold fuzzy learn rows.csv --target force -o learnt.fll -o fit.png
  wayfold fuzzy tune brake.fll rows.csv -o tuned.fll";

#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Command {
    /// Print an engine's outputs for each row of a table, as CSV
    Eval(eval::Eval),
    /// Time exact evaluation on the rows of a table
    Bench(bench::Bench),
    /// Write an engine as FLL, FIS, FCL or Rust source
    Convert(convert::Convert),
    /// Show which rules fire for some inputs, and how strongly
    Explain(explain::Explain),
    /// Look for inputs at which no rule fires; exit with 1 if there are any
    Check(check::Check),
    /// Draw the terms and the control surface
    Plot(plot::Plot),
    /// Learn a Sugeno engine from a table (ANFIS)
    Learn(learn::Learn),
    /// Improve an engine's terms on a table, and keep its names and rules
    Tune(tune::Tune),
}

impl Command {
    pub fn run(&self) -> Result<ExitCode> {
        match self {
            Self::Eval(command) => command.run(),
            Self::Bench(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Convert(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Explain(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Check(command) => command.run(),
            Self::Plot(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Learn(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Tune(command) => command.run().map(|()| ExitCode::SUCCESS),
        }
    }
}
