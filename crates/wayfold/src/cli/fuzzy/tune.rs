//! `wayfold fuzzy tune`

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use fuzzy_core::learn::{LearnError, Table, Tuning};
use wayfold_formats::read_columns;

use super::files::EngineArg;
use super::training::{TrainingArgs, observer};
use crate::fuzzy::FitReport;

#[derive(Args)]
pub struct Tune {
    #[command(flatten)]
    source: EngineArg,
    /// A CSV whose header names each input and each output; other columns are ignored
    table: PathBuf,
    /// A variable, or a VARIABLE.TERM, that must not change. Repeat it for several
    #[arg(long, value_name = "NAME")]
    hold: Vec<String>,
    /// Keep a symmetric variable symmetric, and variables with the same terms alike
    #[arg(long)]
    symmetric: bool,
    /// Let an output's constants pass one another
    #[arg(long)]
    free_constants: bool,
    #[command(flatten)]
    training: TrainingArgs,
}

impl Tune {
    pub fn run(&self) -> Result<()> {
        let files = self.training.create_files(&[&self.source.engine, &self.table])?;
        let source = self.source.load()?;
        let (engine, design) = (source.engine(), source.engine().design());
        let names = Vec::from_iter(design.variables().map(|variable| variable.name));
        let columns = read_columns(&self.table, &names)?;
        let tuned = Table::new(&names, columns.numbers())
            .and_then(|table| self.tuning().fit(engine, &table, observer()))
            .map_err(|error| self.placed(&error))?;
        for (output, it) in design.outputs.iter().zip(&tuned.outputs).filter(|(_, it)| it.gaps > 0) {
            let name = output.variable.name;
            self.source.warn(format_args!("rows on which {name} has no value were left out: {}", it.gaps));
        }
        self.training.finish(files, &self.table, tuned.engine.engine(), FitReport::Tuned(design, &tuned))
    }

    fn tuning(&self) -> Tuning {
        Tuning {
            held: self.hold.clone(),
            is_symmetric: self.symmetric,
            frees_constants: self.free_constants,
            seed: self.training.seed,
        }
    }

    fn placed(&self, error: &LearnError) -> anyhow::Error {
        let file = if matches!(error, LearnError::Table(_)) { &self.table } else { &self.source.engine };
        anyhow!("{}: {error}", file.display())
    }
}
