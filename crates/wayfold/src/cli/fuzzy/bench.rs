//! `wayfold fuzzy bench`

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use fuzzy_core::Slot;
use serde_json::json;

use super::files::{EngineArg, read_inputs};
use crate::cli::console::print;

const DURATION: Duration = Duration::from_millis(300);
/// The fewest evaluations between two readings of the clock. A reading takes as long as evaluating a small engine.
const LEAST_BATCH: usize = 100;

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    source: EngineArg,
    /// A CSV whose header names each input
    #[arg(long, value_name = "TABLE")]
    inputs: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(&self) -> Result<()> {
        let file = self.source.load()?;
        let (engine, table) = (file.engine(), read_inputs(&self.inputs, file.engine())?);
        let batch = LEAST_BATCH.next_multiple_of(table.rows().len());
        let (mut scratch, mut times, begun) =
            (vec![Slot::EMPTY; engine.scratch_len()], Vec::new(), Instant::now());
        while times.is_empty() || begun.elapsed() < DURATION {
            let start = Instant::now();
            for (_, inputs) in table.rows().cycle().take(batch) {
                black_box(engine.evaluate(black_box(inputs), &mut scratch)?);
            }
            times.push(start.elapsed());
        }
        times.sort();
        let (nanoseconds, count) =
            (times[times.len() / 2].as_nanos() as f64 / batch as f64, times.len() * batch);
        print(|stdout| match self.json {
            true => writeln!(stdout, "{}", json!({ "ns_per_eval": nanoseconds, "evaluations": count })),
            false => writeln!(
                stdout,
                "{nanoseconds:.0} ns an evaluation: the median pass of {count} evaluations on one thread"
            ),
        })
    }
}
