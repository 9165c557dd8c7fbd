//! Trains the networks that ship as source in their crates, and checks that what ships is what training gives.

mod arm;
mod wheelchair;

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use nn_core::ndarray::Array2;
use nn_core::{Layer, Model, Training};

/// A network that ships.
struct Recipe {
    name: &'static str,
    /// The generated source, from the project's root.
    file: &'static str,
    /// Makes the data and trains on it with [`fit`]. It gives the model, and its error in words.
    train: fn(&ProgressBar) -> Result<(Model, String)>,
    /// Checks what the compiled-in weights do, and says what it found.
    check: fn() -> Result<String>,
}

const RECIPES: &[Recipe] = &[arm::RECIPE, wheelchair::RECIPE];

#[derive(clap::Args)]
pub struct Options {
    /// The networks; all of them if there are none
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(RECIPES.iter().map(|recipe| recipe.name)))]
    names: Vec<String>,
}

pub fn run(Options { names }: &Options) -> Result<()> {
    for recipe in RECIPES.iter().filter(|it| names.is_empty() || names.iter().any(|name| name == it.name)) {
        let (source, error) = recipe.source()?;
        fs::write(recipe.path(), source).context(recipe.file)?;
        println!("{}: {error}; written to {}", recipe.name, recipe.file);
    }
    Ok(())
}

pub fn verify() -> Result<()> {
    let mut failed = 0;
    for recipe in RECIPES {
        for found in [recipe.compare(), (recipe.check)()] {
            failed += usize::from(found.is_err());
            match found {
                Ok(found) => println!("ok    network   {}: {found}", recipe.name),
                Err(fault) => println!("MISS  network   {}: {fault:#}", recipe.name),
            }
        }
    }
    ensure!(failed == 0, "some networks are not as stated");
    Ok(())
}

impl Recipe {
    fn path(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(self.file)
    }

    fn source(&self) -> Result<(String, String)> {
        let style = ProgressStyle::with_template("{prefix} {bar:30} epoch {pos}/{len}, {msg}")?;
        let bar = ProgressBar::no_length().with_style(style).with_prefix(self.name);
        let trained = (self.train)(&bar);
        bar.finish_and_clear();
        let (model, error) = trained.context(self.name)?;
        Ok((
            format!(
                "// Do not edit: `cargo xtask train {}` writes this.\n{}",
                self.name,
                model.rust_source()
            ),
            error,
        ))
    }

    fn compare(&self) -> Result<String> {
        let (source, error) = self.source()?;
        let shipped = fs::read_to_string(self.path()).context(self.file)?;
        // By lines, since Git may have changed their ends.
        ensure!(shipped.lines().eq(source.lines()), "{} is stale; run `cargo xtask train`", self.file);
        Ok(format!("training gives the shipped weights, bit for bit; {error}"))
    }
}

/// Trains a new model on pairs of inputs and targets. The words give its loss, on held-out rows too if any are.
fn fit<const INPUTS: usize, const TARGETS: usize>(
    training: &Training,
    layers: &[Layer],
    examples: &[([f32; INPUTS], [f32; TARGETS])],
    bar: &ProgressBar,
) -> Result<(Model, String)> {
    let inputs = Array2::from_shape_fn((examples.len(), INPUTS), |(row, column)| examples[row].0[column]);
    let targets = Array2::from_shape_fn((examples.len(), TARGETS), |(row, column)| examples[row].1[column]);
    let mut model = Model::random(INPUTS, layers, training.seed)?;
    bar.set_length(training.epochs as u64);
    let report = training.train(&mut model, inputs.view(), targets.view(), |progress| {
        bar.set_position(progress.epoch as u64);
        bar.set_message(format!("loss {:.2e}", progress.loss));
        ControlFlow::Continue(())
    })?;
    let held_out = report.validation_loss.map(|loss| format!(", {loss:.2e} on held-out rows"));
    Ok((
        model,
        format!("loss {:.2e} after {} epochs{}", report.loss, report.epochs, held_out.unwrap_or_default()),
    ))
}
