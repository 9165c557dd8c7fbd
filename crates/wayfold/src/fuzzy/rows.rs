//! An engine's outputs for a whole table.

use std::ops::ControlFlow;

use fuzzy_core::{Engine, Gap, InputError, Options, Sampling, Slot};
use rayon::prelude::*;

/// Enough rows to be worth another thread.
const CHUNK: usize = 512;

/// The outputs for the rows of a table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evaluated {
    /// Row by row. An output that has neither a value nor a default is NaN.
    pub values: Vec<f64>,
    /// For each output.
    pub misses: Vec<Option<Misses>>,
}

/// The rows on which an output had no value of its own.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Misses {
    /// How many there are.
    pub count: usize,
    /// Counted from 0.
    pub first_row: usize,
    /// Why that one had none.
    pub first_cause: Gap,
}

/// Evaluates `rows`, which hold one value of each input after another. It uses every core unless a row may depend on the
/// one before. If `go_on` breaks, which it is asked now and then, the later rows are left out.
pub fn evaluate_rows(
    engine: &Engine<'_>,
    rows: &[f64],
    options: Options,
    mut go_on: impl FnMut() -> ControlFlow<()>,
) -> Result<Evaluated, InputError> {
    let (design, new_scratch) = (engine.design(), || vec![Slot::EMPTY; engine.scratch_len()]);
    let (width, is_ordered) =
        (design.inputs.len(), design.outputs.iter().any(|output| output.holds_previous));
    let evaluate = |rows: &[f64], scratch: &mut [Slot]| {
        let mut part = Evaluated::for_outputs(design.outputs.len());
        for (row, inputs) in rows.chunks(width).enumerate() {
            let answer = engine.evaluate_with(inputs, scratch, options)?;
            for output in 0..design.outputs.len() {
                part.values.push(answer.output_or_default(output).unwrap_or(f64::NAN));
                let gap = answer.output(output).err();
                part.miss(output, gap.map(|first_cause| Misses { count: 1, first_row: row, first_cause }));
            }
        }
        Ok(part)
    };
    // Not rayon's global pool: a forked process, such as a worker of Python's, would wait for ever on its parent's threads.
    let is_shared = !is_ordered && rows.len() > 4 * CHUNK * width;
    let pool = is_shared.then(|| rayon::ThreadPoolBuilder::new().build().ok()).flatten();
    let (mut all, mut scratch) = (Evaluated::for_outputs(design.outputs.len()), new_scratch());
    for round in rows.chunks(16 * CHUNK * width).take_while(|_| go_on().is_continue()) {
        let chunks = round.par_chunks(CHUNK * width);
        let parts: Result<Vec<_>, _> = match &pool {
            Some(pool) => pool.install(|| chunks.map(|rows| evaluate(rows, &mut new_scratch())).collect()),
            None => evaluate(round, &mut scratch).map(|part| vec![part]),
        };
        parts?.into_iter().for_each(|part| all.append(part));
    }
    Ok(all)
}

impl Evaluated {
    fn for_outputs(count: usize) -> Self {
        Self { values: Vec::new(), misses: vec![None; count] }
    }

    fn miss(&mut self, output: usize, more: Option<Misses>) {
        if let Some(more) = more {
            self.misses[output].get_or_insert(Misses { count: 0, ..more }).count += more.count;
        }
    }

    fn append(&mut self, part: Self) {
        let before = self.values.len() / self.misses.len();
        for (output, misses) in part.misses.into_iter().enumerate() {
            self.miss(output, misses.map(|it| Misses { first_row: before + it.first_row, ..it }));
        }
        self.values.extend(part.values);
    }
}

/// The sampling that a word or a number of midpoints stands for.
pub fn sampling_named(text: &str) -> Result<Sampling, String> {
    /// As many as an engine's file may ask for.
    const MOST_SAMPLES: u32 = 10_000_000;
    match (text.to_ascii_lowercase().as_str(), text.parse()) {
        ("exact", _) => Ok(Sampling::Exact),
        ("matlab", _) => Ok(Sampling::Matlab),
        ("fuzzylite", _) => Ok(Sampling::Fuzzylite),
        (_, Ok(count @ 1..=MOST_SAMPLES)) => Ok(Sampling::Midpoints(count)),
        _ => Err(format!("expected exact, matlab, fuzzylite or a number from 1 to {MOST_SAMPLES}")),
    }
}
