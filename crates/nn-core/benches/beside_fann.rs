//! A 6-40-25-2 network here and in FANN, in one run. It needs a C compiler and FANN (Debian's `libfann-dev`).
//!
//! Both train to the same error from five seeds. Each is timed with its default settings, and
//! with a few tuned ones.

mod table;

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use nn_core::ndarray::{Array2, Axis, concatenate};
use nn_core::{Optimizer, StopReason, Training};

/// A tenth of a code, as a root mean square: rounding then gives the table.
const TARGET: f64 = 0.01;
const MOST_EPOCHS: usize = 1000;
/// Each time is the least of this many runs.
const REPEATS: usize = 5;
const PROGRAM: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/beside_fann");

/// A name, the optimizer and the batch. The first are our defaults.
const OUR_SETTINGS: [(&str, Optimizer, usize); 2] = [
    ("Adam, our default", Optimizer::adam(0.01), 32),
    ("momentum 0.8 at 0.04, batch 16", Optimizer::Momentum { rate: 0.04, momentum: 0.8 }, 16),
];

/// A name, then FANN's number for the algorithm, the rate and the momentum.
const FANN_SETTINGS: [(&str, [&str; 3]); 7] = [
    ("RPROP, its default", ["2", "0.7", "0"]),
    ("Quickprop", ["3", "0.7", "0"]),
    ("incremental 0.01", ["0", "0.01", "0"]),
    ("incremental 0.02", ["0", "0.02", "0"]),
    ("incremental 0.04", ["0", "0.04", "0"]),
    ("incremental 0.01, momentum 0.5", ["0", "0.01", "0.5"]),
    ("incremental 0.003, momentum 0.9", ["0", "0.003", "0.9"]),
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy)]
struct Run {
    seconds: f64,
    epochs: f64,
    inference_ns: f64,
}

fn main() -> Result<()> {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/beside_fann.c");
    if !Command::new("cc").args(["-O2", source, "-lfloatfann", "-lm", "-o", PROGRAM]).status()?.success() {
        return Err("cannot build FANN's side; is libfann-dev installed?".into());
    }
    let (inputs, targets) = table::rows();
    let text: String =
        concatenate![Axis(1), inputs, targets].iter().map(|number| format!("{number} ")).collect();
    for seed in 1..=5 {
        let mut theirs = Vec::new();
        for (name, setting) in FANN_SETTINGS {
            theirs.extend(fastest(|| fann(seed, setting, &text))?.map(|run| (name, run)));
        }
        println!("seed {seed}");
        for (name, optimizer, batch) in OUR_SETTINGS {
            let target_loss = Some(TARGET);
            let training =
                Training { seed, optimizer, batch, epochs: MOST_EPOCHS, target_loss, ..Training::default() };
            let run = fastest(|| ours(&training, &inputs, &targets))?.ok_or("we did not reach the target")?;
            compare(name, run, &theirs)?;
        }
    }
    Ok(())
}

/// Prints a run of ours beside FANN's default and its fastest.
fn compare(name: &str, ours: Run, theirs: &[(&str, Run)]) -> Result<()> {
    let best = theirs
        .iter()
        .min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds))
        .ok_or("FANN did not reach the target")?;
    let inference_ns = theirs.iter().map(|(_, run)| run.inference_ns).fold(f64::INFINITY, f64::min);
    println!("  {name}: {:.1} ms in {} epochs", ours.seconds * 1e3, ours.epochs);
    for (name, Run { seconds, epochs, .. }) in [&theirs[0], best] {
        println!(
            "    {:5.1}x  FANN, {name}: {:.1} ms in {epochs} epochs",
            seconds / ours.seconds,
            seconds * 1e3
        );
    }
    println!(
        "    {:5.1}x  inference: {:.0} ns against {inference_ns:.0} ns",
        inference_ns / ours.inference_ns,
        ours.inference_ns
    );
    Ok(())
}

/// Nothing if the target is not reached.
fn fastest(mut run: impl FnMut() -> Result<Option<Run>>) -> Result<Option<Run>> {
    let Some(mut best) = run()? else { return Ok(None) };
    for _ in 1..REPEATS {
        let next = run()?.ok_or("the same seed gave another result")?;
        (best.seconds, best.inference_ns) =
            (best.seconds.min(next.seconds), best.inference_ns.min(next.inference_ns));
    }
    Ok(Some(best))
}

fn ours(training: &Training, inputs: &Array2<f32>, targets: &Array2<f32>) -> Result<Option<Run>> {
    let start = Instant::now();
    let (model, report) = training.fit(&table::LAYERS, inputs.view(), targets.view())?;
    let seconds = start.elapsed().as_secs_f64();
    let (network, mut scratch, mut inference_ns) =
        (model.network(), vec![0.0; model.network().scratch_len()], f64::INFINITY);
    for _ in 0..200 {
        let start = Instant::now();
        for row in inputs.as_slice().ok_or("the rows are not in order")?.chunks(inputs.ncols()) {
            black_box(network.run(black_box(row), &mut scratch)?);
        }
        inference_ns = inference_ns.min(start.elapsed().as_nanos() as f64 / inputs.nrows() as f64);
    }
    Ok((report.stop == StopReason::TargetReached).then_some(Run {
        seconds,
        epochs: report.epochs as f64,
        inference_ns,
    }))
}

fn fann(seed: u64, setting: [&str; 3], rows: &str) -> Result<Option<Run>> {
    let job = [seed.to_string(), TARGET.to_string(), MOST_EPOCHS.to_string()];
    let mut child =
        Command::new(PROGRAM).args(job).args(setting).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("FANN's side takes no input")?.write_all(rows.as_bytes())?;
    let printed = String::from_utf8(child.wait_with_output()?.stdout)?;
    let figures = printed.split_whitespace().map(str::parse).collect::<std::result::Result<Vec<f64>, _>>()?;
    let [seconds, epochs, error, inference_ns] = figures[..] else { return Err("FANN's side failed".into()) };
    Ok((error <= TARGET).then_some(Run { seconds, epochs, inference_ns }))
}
