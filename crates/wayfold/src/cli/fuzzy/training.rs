//! What `learn` and `tune` share: their progress, and their outputs.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use fuzzy_core::Engine;
use fuzzy_core::learn::{self, Stage};

use super::convert::{Target, put};
use super::files::commit;
use crate::cli::console::print;
use crate::cli::output_file::{Kind, OutputFile};
use crate::cli::progress::Progress;
use crate::fuzzy::FitReport;

#[derive(Args)]
pub struct TrainingArgs {
    /// A file to write: the engine as .fll, .fis, .fcl or .rs, or a picture of the fit as .svg or .png. Repeat it for several
    #[arg(short, long = "output", value_name = "FILE", required = true)]
    outputs: Vec<PathBuf>,
    /// The same table and seed give the same engine
    #[arg(long, default_value = "0")]
    pub seed: u64,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
pub enum Product {
    Engine(Target),
    Picture(Kind),
}

impl TrainingArgs {
    /// Made before training, so that a bad name does not waste it.
    pub fn create_files(&self, inputs: &[&Path]) -> Result<Vec<OutputFile<Product>>> {
        let create = |name: &PathBuf| {
            let file = OutputFile::create_as(name, Product::of)?;
            inputs.iter().try_for_each(|input| file.check_is_not(input)).map(|()| file)
        };
        self.outputs.iter().map(create).collect()
    }

    pub fn finish(
        &self,
        mut files: Vec<OutputFile<Product>>,
        table: &Path,
        engine: &Engine<'_>,
        report: FitReport<'_>,
    ) -> Result<()> {
        let drawing = || report.drawing(&table.file_name().unwrap_or_default().to_string_lossy());
        files.iter_mut().try_for_each(|file| match file.kind {
            Product::Engine(target) => put(file, target.write(engine).map_err(Into::into)),
            Product::Picture(Kind::Png) => file.write(&drawing().png()),
            Product::Picture(_) => file.write(drawing().svg().as_bytes()),
        })?;
        if self.json {
            OutputFile::commit_all(files)?;
            return print(|stdout| writeln!(stdout, "{}", report.json()));
        }
        print(|stdout| write!(stdout, "{report}"))?;
        commit(files)
    }
}

impl Product {
    fn of(path: &Path) -> Result<Self> {
        let picture = Kind::of(path, &[Kind::Svg, Kind::Png]).map(Self::Picture);
        Target::of(path)
            .map(Self::Engine)
            .or(picture)
            .ok()
            .context("its name must end in .fll, .fis, .fcl, .rs, .svg or .png")
    }
}

/// Shows each step on a terminal. The line goes when the observer is dropped.
pub fn observer() -> impl FnMut(learn::Progress) -> ControlFlow<()> {
    let progress = Progress::begin("Training");
    move |learn::Progress { stage, rules, step, error, .. }| {
        let doing = match stage {
            Stage::ChoosingInputs => "Choosing the inputs",
            Stage::ChoosingSize => "Choosing the size",
            _ => "Fitting",
        };
        progress.say(|| format!("{doing}: {rules} rules, step {}, error {:.2}%", step + 1, 100.0 * error));
        ControlFlow::Continue(())
    }
}
