//! `wayfold fuzzy learn`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use fuzzy_core::learn::{Layout, Learning, Table};
use wayfold_formats::read_all_columns;

use super::training::{TrainingArgs, observer};
use crate::cli::console::note;
use crate::fuzzy::FitReport;

/// Of the deviation. Above this, the engine does hardly better than the target's mean.
const USELESS_ERROR: f64 = 0.95;

#[derive(Args)]
pub struct Learn {
    /// A CSV with a header. Every column but the target is an input
    table: PathBuf,
    /// The column to predict
    #[arg(long, value_name = "COLUMN")]
    target: String,
    /// A column that is not an input. Repeat it for several
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// A grid of so many terms an input [default: the layout and its size are chosen from the data]
    #[arg(long, value_name = "N")]
    terms: Option<usize>,
    /// So many rules placed by clustering, and a default rule
    #[arg(long, value_name = "N", conflicts_with = "terms")]
    rules: Option<usize>,
    #[command(flatten)]
    training: TrainingArgs,
}

impl Learn {
    pub fn run(&self) -> Result<()> {
        let files = self.training.create_files(&[&self.table])?;
        let ignored = Vec::from_iter(self.ignore.iter().map(String::as_str));
        let (names, columns) = read_all_columns(&self.table, &self.target, &ignored)?;
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let layout = self.terms.map(Layout::Grid).or(self.rules.map(Layout::Clusters)).unwrap_or_default();
        let learnt = Table::new(&names, columns.numbers())
            .and_then(|table| Learning { layout, seed: self.training.seed }.fit(&table, observer()))
            .with_context(|| self.table.display().to_string())?;
        if learnt.held_out.relative_error() > USELESS_ERROR {
            note(format_args!(
                "warning: the engine predicts {} hardly better than its mean does",
                self.target
            ));
        }
        self.training.finish(files, &self.table, learnt.engine.engine(), FitReport::Learnt(&learnt))
    }
}
