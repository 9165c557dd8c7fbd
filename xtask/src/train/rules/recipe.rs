//! How one controller's rule bases are tuned, judged and written.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, bail};
use fuzzy_core::Engine;
use fuzzy_core::files::{EngineFile, rust_source};
use fuzzy_core::learn::{Search, Tuning};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use wayfold_sim::Status;

use super::outcome::{Comparison, Outcome};

/// Far from the seeds that the judge, the tests and the benchmarks use.
const FIRST_TRAINING_SEED: u64 = 1_000_000;
const FIRST_UNSEEN_SEED: u64 = 10_000;

pub type Engines<'a> = &'a [&'a Engine<'a>];

pub struct Recipe {
    pub name: &'static str,
    /// The engines that were set by hand.
    pub start: Engines<'static>,
    /// What is compiled in, each with its generated source from the project's root. It is empty if nothing ships.
    pub shipped: &'static [(&'static Engine<'static>, &'static str)],
    /// Each is `variable` or `variable.term`.
    pub held: &'static [&'static str],
    pub frees_constants: bool,
    pub search: Search,
    /// Each with how many are played in a generation.
    pub training: &'static [(Play, u64)],
    /// Each with its name and how many are played.
    pub unseen: &'static [(&'static str, Play, u64)],
    /// How many of the first unseen kind `verify` plays.
    pub checked: u64,
}

/// Plays the world of some kind that has this seed: by the engines, or without them by the baseline.
pub type Play = fn(u64, Option<Engines<'_>>) -> Outcome;

impl Recipe {
    pub fn train(&self) -> Result<()> {
        let files = self.tune()?;
        let engines = Vec::from_iter(files.iter().map(EngineFile::engine));
        match self.judge(&engines) {
            Some(objection) if self.shipped.is_empty() => {
                println!("{}: not shipped, since {objection}", self.name)
            }
            Some(objection) => bail!("{}: the new rules were not written, since {objection}", self.name),
            None if self.shipped.is_empty() => {
                println!("{}: these rules could ship; give them files", self.name)
            }
            None => self
                .shipped
                .iter()
                .zip(engines)
                .try_for_each(|((_, file), engine)| self.write(file, engine))?,
        }
        Ok(())
    }

    /// Tuning again would take minutes, so this only sees that the shipped rules still earn their place.
    pub fn check(&self) -> Result<String> {
        let (name, play, _) = self.unseen[0];
        let comparison =
            compare(play, self.checked, &Vec::from_iter(self.shipped.iter().map(|(engine, _)| *engine)));
        if let Some(objection) = comparison.objection() {
            bail!("{objection}; run `cargo xtask train {}`", self.name);
        }
        let [old, new] = comparison.count(Status::Reached);
        Ok(format!(
            "{new} of {} unseen goals against the baseline's {old}, and no new collision ({name})",
            self.checked
        ))
    }

    fn tune(&self) -> Result<Vec<EngineFile>> {
        let style = ProgressStyle::with_template("{prefix} {bar:30} generation {pos}/{len}, {msg}")?;
        let bar = ProgressBar::new(self.search.generations as u64).with_style(style).with_prefix(self.name);
        let held = self.held.iter().map(|&name| name.to_owned()).collect();
        let tuning = Tuning { held, is_symmetric: true, frees_constants: self.frees_constants, seed: 1 };
        let cost = |engines: &[&Engine<'_>], generation| self.cost(engines, generation as u64);
        let tuned = tuning.minimise(self.start, self.search, cost, |progress| {
            bar.set_position(progress.step as u64);
            bar.set_message(format!("cost {:.3}", progress.error));
            ControlFlow::Continue(())
        })?;
        bar.finish_and_clear();
        println!(
            "{}: {} numbers; cost {:.3}, from {:.3}",
            self.name, tuned.parameters, tuned.after, tuned.before
        );
        Ok(tuned.engines)
    }

    fn cost(&self, engines: Engines<'_>, generation: u64) -> f64 {
        let worlds = self.training.iter().flat_map(|&(play, count)| {
            (0..count).map(move |world| (play, FIRST_TRAINING_SEED + generation * count + world))
        });
        let worlds = Vec::from_iter(worlds);
        let costs: Vec<_> = worlds.par_iter().map(|(play, seed)| play(*seed, Some(engines)).cost()).collect();
        // In a fixed order, whatever the number of threads.
        costs.iter().sum::<f64>() / costs.len() as f64
    }

    /// Prints a table for the docs, and gives any reason not to ship the engines. They must be worse in no kind of world.
    fn judge(&self, engines: Engines<'_>) -> Option<String> {
        println!("| Unseen worlds | Baseline | Tuned | New collisions |\n|---|---|---|--:|");
        let (mut objections, mut is_better) = (Vec::new(), false);
        for &(name, play, count) in self.unseen {
            let comparison = compare(play, count, engines);
            println!("| {name} | {} |", comparison.cells());
            objections.extend(comparison.objection().map(|objection| format!("{objection} ({name})")));
            let [old, new] = comparison.count(Status::Reached);
            is_better |= new > old;
        }
        objections.extend((!is_better).then(|| "they reach no more goals".to_owned()));
        (!objections.is_empty()).then(|| objections.join("; "))
    }

    fn write(&self, file: &str, engine: &Engine<'_>) -> Result<()> {
        let source = rust_source(engine);
        let (_, body) = source.split_once('\n').context("the source has a heading")?;
        let text = format!("// Do not edit: `cargo xtask train {}` writes this.\n{body}", self.name);
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file), text)
            .context(file.to_owned())?;
        println!("{}: written to {file}", self.name);
        Ok(())
    }
}

fn compare(play: Play, count: u64, engines: Engines<'_>) -> Comparison {
    let seeds = (FIRST_UNSEEN_SEED..FIRST_UNSEEN_SEED + count).into_par_iter();
    Comparison(seeds.map(|seed| [play(seed, None), play(seed, Some(engines))]).collect())
}
