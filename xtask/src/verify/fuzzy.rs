//! Evaluates the fuzzy fixtures, as they stand and in every format, against answers found without Wayfold.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fuzzy_core::files::{self, Format};
use fuzzy_core::{Design, Engine, Gap, Options, Output, Sampling, Slot};
use serde::Deserialize;
use wayfold::fuzzy::read_engine;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answers {
    tolerance: f64,
    case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    engine: PathBuf,
    inputs: Vec<f64>,
    sampling: Option<Peer>,
    /// Of the first output. Without one, no rule may fire.
    value: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Peer {
    Matlab,
    Fuzzylite,
}

pub fn run(path: &Path) -> Result<()> {
    let answers: Answers = super::read_answers(path)?;
    ensure!(!answers.case.is_empty(), "{}: there are no cases", path.display());
    let mut failed = 0;
    for case in &answers.case {
        let got = case.in_every_format(&path.with_file_name(&case.engine)).context(case.name.clone())?;
        let agrees = |got: &Result<f64, Gap>| match (got, case.value) {
            (Ok(got), Some(stated)) => (got - stated).abs() <= answers.tolerance,
            (got, stated) => *got == Err(Gap::NoRule) && stated.is_none(),
        };
        if got.iter().all(agrees) {
            println!("ok    fuzzy     {}: {:.6?}", case.name, got[0]);
        } else {
            println!("MISS  fuzzy     {}: {got:?}; stated {:?}", case.name, case.value);
            failed += 1;
        }
    }
    println!("{} passed, {failed} failed", answers.case.len() - failed);
    ensure!(failed == 0, "some fuzzy answers are not as stated");
    Ok(())
}

impl Case {
    fn in_every_format(&self, path: &Path) -> Result<Vec<Result<f64, Gap>>> {
        let file = read_engine(path)?;
        let design = file.engine().design();
        // FIS cannot hold defaults, and no case uses them.
        let outputs: Vec<_> =
            design.outputs.iter().map(|&output| Output { default: None, ..output }).collect();
        let mut index = vec![0; design.index_len()];
        let plain = Engine::new(Design { outputs: &outputs, ..*design }, &mut index)?;
        let mut got = vec![self.evaluate(file.engine())?];
        for format in [Format::Fll, Format::Fis, Format::Fcl] {
            got.push(self.evaluate(files::read(&files::write(&plain, format)?.text, format)?.engine())?);
        }
        Ok(got)
    }

    fn evaluate(&self, engine: &Engine<'_>) -> Result<Result<f64, Gap>> {
        let sampling = match self.sampling {
            None => Sampling::Exact,
            Some(Peer::Matlab) => Sampling::Matlab,
            Some(Peer::Fuzzylite) => Sampling::Fuzzylite,
        };
        let mut scratch = vec![Slot::EMPTY; engine.scratch_len()];
        Ok(engine
            .evaluate_with(&self.inputs, &mut scratch, Options { sampling, ..Options::default() })?
            .output(0))
    }
}
