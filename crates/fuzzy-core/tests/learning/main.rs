//! Learning and tuning, through the public interface.

mod by_cost;
mod from_tables;
mod on_tables;
mod safety;

use std::ops::ControlFlow;

use fuzzy_core::files::{self, EngineFile, Format};
use fuzzy_core::learn::Progress;
use fuzzy_core::{Engine, Slot};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A Mamdani engine whose input terms make partitions.
const BRAKE: &str = "InputVariable: distance
  range: 0 10
  term: near Ramp 4 1
  term: medium Triangle 1 4 8
  term: far Ramp 4 8
InputVariable: speed
  range: 0 2
  term: slow Ramp 2 0
  term: fast Ramp 0 2
OutputVariable: force
  range: 0 100
  aggregation: Maximum
  defuzzifier: Centroid 100
  term: light Triangle 0 15 45
  term: firm Triangle 15 45 85
  term: hard Triangle 45 85 100
RuleBlock:
  conjunction: Minimum
  implication: Minimum
  rule: if distance is near then force is hard
  rule: if distance is medium and speed is fast then force is firm
  rule: if distance is medium and speed is slow then force is light
  rule: if distance is far then force is light
";

fn quietly(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn fll(text: &str) -> EngineFile {
    files::read(text, Format::Fll).unwrap()
}

fn text(engine: &EngineFile) -> String {
    files::write(engine.engine(), Format::Fll).unwrap().text
}

fn output(engine: &Engine<'_>, inputs: &[f64]) -> f64 {
    engine
        .evaluate(inputs, &mut vec![Slot::EMPTY; engine.scratch_len()])
        .unwrap()
        .output(0)
        .unwrap_or(f64::NAN)
}

/// Rows of inputs from -1 to 1, each followed by its target with even noise of up to this size.
fn rows(count: usize, inputs: usize, noise: f64, seed: u64, target: impl Fn(&[f64]) -> f64) -> Vec<f64> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let row = |_| {
        let mut row =
            Vec::from_iter((0..=inputs).map(|_| f64::from(random.next_u32() as i32) / 2f64.powi(31)));
        row[inputs] = target(&row[..inputs]) + noise * row[inputs];
        row
    };
    (0..count).flat_map(row).collect()
}

/// What an engine gives, at inputs spread over their ranges.
fn rows_of(engine: &Engine<'_>, count: usize, seed: u64) -> Vec<f64> {
    let inputs = engine.design().inputs;
    let mut rows = rows(count, inputs.len(), 0.0, seed, |_| 0.0);
    for row in rows.chunks_mut(inputs.len() + 1) {
        for (value, [min, max]) in row.iter_mut().zip(inputs.iter().map(|input| input.range)) {
            *value = min + (max - min) * (*value + 1.0) / 2.0;
        }
        row[inputs.len()] = output(engine, &row[..inputs.len()]);
    }
    rows
}

/// RMS, on rows that end in their target.
fn error(engine: &Engine<'_>, rows: &[f64]) -> f64 {
    let inputs = engine.design().inputs.len();
    let misses = rows.chunks(inputs + 1).map(|row| output(engine, &row[..inputs]) - row[inputs]);
    (misses.map(|miss| miss * miss).sum::<f64>() / (rows.len() / (inputs + 1)) as f64).sqrt()
}

/// FNV-1a.
fn hash(text: &str) -> u64 {
    // The first line names the crate's version.
    let bytes = text.lines().skip(1).flat_map(str::bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
