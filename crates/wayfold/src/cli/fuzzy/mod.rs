//! `wayfold fuzzy`, and what its commands share.

mod bench;
mod check;
pub mod convert;
mod eval;
mod explain;
mod learn;
mod plot;
mod training;
mod tune;
mod values;

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::fuzzy::read_engine;
use anyhow::Result;
use clap::{Args, Subcommand};
use fuzzy_core::files::EngineFile;
use fuzzy_core::{Coverage, Engine};
use wayfold_formats::{Columns, read_columns};

use crate::cli::console;
use crate::cli::console::print;
use crate::cli::output_file::OutputFile;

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

#[derive(Args)]
struct EngineArg {
    /// A fuzzylite .fll, a MATLAB .fis or an IEC 61131-7 .fcl
    engine: PathBuf,
}

impl EngineArg {
    /// Reads the engine, and warns of names that may not mean what they seem to.
    fn read(&self) -> Result<EngineFile> {
        let file = read_engine(&self.engine)?;
        let variables = file.engine().design().variables();
        if variables.clone().any(|variable| variable.name.contains(char::REPLACEMENT_CHARACTER)) {
            self.warn("some names are garbled; save the file as UTF-8");
        }
        // FIS refers to terms by number.
        for variable in variables.filter(|_| !has_extension(&self.engine, "fis")) {
            let mut seen = HashSet::new();
            if let Some(term) = variable.terms.iter().find(|term| !seen.insert(term.name)) {
                self.warn(format_args!(
                    "{} has several terms named {}; rules take the first",
                    variable.name, term.name
                ));
            }
        }
        Ok(file)
    }

    /// As [`read`](Self::read), and warns of any gap between the rules that a quick search finds.
    fn load(&self) -> Result<EngineFile> {
        /// Some tens of milliseconds at most.
        const EFFORT: u64 = 2_000_000;
        let file = self.read()?;
        let design = file.engine().design();
        for (number, output) in design.outputs.iter().enumerate() {
            let coverage = file.engine().coverage(number, EFFORT / design.outputs.len() as u64);
            if matches!(coverage, Coverage::Gap(_) | Coverage::Never) {
                let words = check::in_words(file.engine(), number, &coverage);
                self.warn(format_args!("{}: {words}", output.variable.name));
            }
        }
        Ok(file)
    }

    fn warn(&self, message: impl Display) {
        console::note(format_args!("warning: {}: {message}", self.engine.display()));
    }

    fn create_all<K>(
        &self,
        names: &[PathBuf],
        kind_of: fn(&Path) -> Result<K>,
    ) -> Result<Vec<OutputFile<K>>> {
        let create = |name: &PathBuf| {
            let file = OutputFile::create_as(name, kind_of)?;
            file.check_is_not(&self.engine).map(|()| file)
        };
        names.iter().map(create).collect()
    }
}

fn read_inputs(table: &Path, engine: &Engine<'_>) -> Result<Columns> {
    let names: Vec<_> = engine.design().inputs.iter().map(|input| input.name).collect();
    Ok(read_columns(table, &names)?)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn commit<K>(files: Vec<OutputFile<K>>) -> Result<()> {
    let summary: String = files.iter().map(|file| format!("Wrote {}\n", file.name.display())).collect();
    OutputFile::commit_all(files)?;
    print(|stdout| stdout.write_all(summary.as_bytes()))
}
