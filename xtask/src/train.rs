//! Trains the networks and the rule bases that ship as source in their crates, and checks what ships.

mod arm;
mod rules;
mod wheelchair;

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use nn_core::ndarray::Array2;
use nn_core::{Layer, Model, Training};

use crate::optimised::rerun_optimised;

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
    /// The networks and rule bases; all of them if there are none
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(names()))]
    names: Vec<String>,
}

fn names() -> impl Iterator<Item = &'static str> {
    RECIPES.iter().map(|recipe| recipe.name).chain(rules::RECIPES.iter().map(|recipe| recipe.name))
}

pub fn run(Options { names }: &Options) -> Result<()> {
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    let rule_bases = Vec::from_iter(rules::RECIPES.iter().filter(|recipe| is_wanted(recipe.name)));
    if cfg!(debug_assertions) && !rule_bases.is_empty() {
        return rerun_optimised(false);
    }
    for recipe in RECIPES.iter().filter(|recipe| is_wanted(recipe.name)) {
        let (source, error) = recipe.source()?;
        fs::write(recipe.path(), source).context(recipe.file)?;
        println!("{}: {error}; written to {}", recipe.name, recipe.file);
    }
    rule_bases.into_iter().try_for_each(rules::Recipe::train)
}

pub fn verify() -> Result<()> {
    let mut failed = 0;
    let mut tell = |kind: &str, name: &str, found: Result<String>| {
        failed += usize::from(found.is_err());
        match found {
            Ok(found) => println!("ok    {kind:9} {name}: {found}"),
            Err(fault) => println!("MISS  {kind:9} {name}: {fault:#}"),
        }
    };
    for recipe in RECIPES {
        tell("network", recipe.name, recipe.compare());
        tell("network", recipe.name, (recipe.check)());
    }
    for recipe in rules::RECIPES.iter().filter(|recipe| !recipe.shipped.is_empty()) {
        tell("rules", recipe.name, recipe.check());
    }
    ensure!(failed == 0, "some networks or rule bases are not as stated");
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
