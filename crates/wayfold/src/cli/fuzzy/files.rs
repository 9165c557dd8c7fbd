//! The engine and the table that a fuzzy command reads, and the files that it writes.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use fuzzy_core::files::EngineFile;
use fuzzy_core::{Coverage, Engine, Gap, Slot};
use wayfold_formats::{Columns, read_columns};

use super::values;
use crate::cli::console;
use crate::cli::console::print;
use crate::cli::output_file::OutputFile;
use crate::fuzzy::read_engine;

#[derive(Args)]
pub(super) struct EngineArg {
    /// A fuzzylite .fll, a MATLAB .fis or an IEC 61131-7 .fcl
    pub engine: PathBuf,
}

impl EngineArg {
    /// Reads the engine, and warns of names that may not mean what they seem to.
    pub fn read(&self) -> Result<EngineFile> {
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
    pub fn load(&self) -> Result<EngineFile> {
        /// Some tens of milliseconds at most.
        const EFFORT: u64 = 2_000_000;
        let file = self.read()?;
        let design = file.engine().design();
        for (number, output) in design.outputs.iter().enumerate() {
            let coverage = file.engine().coverage(number, EFFORT / design.outputs.len() as u64);
            if matches!(coverage, Coverage::Gap(_) | Coverage::Never) {
                let words = in_words(file.engine(), number, &coverage);
                self.warn(format_args!("{}: {words}", output.variable.name));
            }
        }
        Ok(file)
    }

    pub fn warn(&self, message: impl Display) {
        console::note(format_args!("warning: {}: {message}", self.engine.display()));
    }

    pub fn create_all<K>(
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

pub(super) fn read_inputs(table: &Path, engine: &Engine<'_>) -> Result<Columns> {
    let names: Vec<_> = engine.design().inputs.iter().map(|input| input.name).collect();
    Ok(read_columns(table, &names)?)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(super) fn commit<K>(files: Vec<OutputFile<K>>) -> Result<()> {
    let summary: String = files.iter().map(|file| format!("Wrote {}\n", file.name.display())).collect();
    OutputFile::commit_all(files)?;
    print(|stdout| stdout.write_all(summary.as_bytes()))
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
