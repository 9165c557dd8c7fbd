//! Timing work, and stating what it took.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use cpu_time::ThreadTime;

/// Each time is the least of this many, since other work on the machine can only add to it.
const LAPS: usize = 3;

/// Work that takes more seconds than this is timed only once, since noise averages out within it.
const LONG_LAP: f64 = 0.5;

/// What the work gives, and how long it takes.
pub fn timed<T>(work: impl Fn() -> Result<T>) -> Result<(T, f64)> {
    let lap = || {
        let start = Instant::now();
        work().map(|result| (black_box(result), start.elapsed().as_secs_f64()))
    };
    let first = lap()?;
    let laps = if first.1 > LONG_LAP { 1 } else { LAPS };
    (1..laps).try_fold(first, |(result, least), _| Ok((result, least.min(lap()?.1))))
}

/// What the work gives, and how many seconds of this thread's time it takes.
pub fn once<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = ThreadTime::now();
    work().map(|result| (black_box(result), start.elapsed().as_secs_f64()))
}

/// What short work gives, and the least of this thread's time that it takes in several laps.
pub fn quickest<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    let mut lap = || {
        let start = ThreadTime::now();
        (black_box(work()), start.elapsed().as_secs_f64())
    };
    let (result, first) = lap();
    (result, (1..LAPS).map(|_| lap().1).fold(first, f64::min))
}

/// Two digits are as many as repeat from run to run.
pub fn rounded(value: f64) -> String {
    let decimals = (1.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}
