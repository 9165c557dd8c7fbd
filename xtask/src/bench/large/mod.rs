//! Very large fields, and fields that change.

mod changes;
mod city;
mod growth;
mod lee;
mod plot;
mod sharing;

use std::path::PathBuf;

use anyhow::Result;
use cpu_time::ThreadTime;

use city::City;

#[derive(clap::Args)]
#[command(next_help_heading = "Large fields")]
pub struct Large {
    /// Measure large and changing fields in place of the maps. This takes minutes, and 1.2 GB
    #[arg(long = "large", id = "large", conflicts_with = "jobs")]
    pub is_wanted: bool,
    /// A Moving AI map, which is mirrored to each size; a generated town if left out
    #[arg(long, value_name = "MAP", requires = "large")]
    city: Option<PathBuf>,
    /// The side of the largest field, in cells. Changes and threads are measured on half of it
    #[arg(long, value_name = "CELLS", default_value = "16384", requires = "large")]
    #[arg(value_parser = clap::value_parser!(u32).range(2048..=32768))]
    side: u32,
    /// Write the plot of time and memory against size
    #[arg(long, value_name = "SVG", requires = "large")]
    plot: Option<PathBuf>,
    /// Only these tables
    #[arg(long, value_enum, requires = "large")]
    only: Vec<Part>,
    /// Run one case, so that a process of its own shows its memory
    #[arg(long, hide = true)]
    probe: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Growth,
    Obstacles,
    Changes,
    Sharing,
}

pub fn run(options: &Large) -> Result<()> {
    let (city, side) =
        (options.city.as_deref().map_or_else(City::generated, City::read)?, options.side as usize);
    if let Some(case) = &options.probe {
        return growth::probe(&city, case);
    }
    let wants = |part| options.only.is_empty() || options.only.contains(&part);
    if wants(Part::Growth) {
        let sizes = growth::measure(&city, side)?;
        println!("{}", growth::markdown(&sizes));
        options.plot.iter().try_for_each(|file| std::fs::write(file, plot::svg(&sizes)))?;
    }
    if wants(Part::Obstacles) {
        println!("{}", growth::obstacles()?);
    }
    if wants(Part::Changes) {
        println!("{}", changes::table(&city, side / 2)?);
    }
    if wants(Part::Sharing) {
        println!("{}\n{}", sharing::threads(&city, side / 2)?, sharing::tables(&city)?);
    }
    Ok(())
}

/// What the work gives, and how many seconds of this thread's time it takes.
fn once<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = ThreadTime::now();
    work().map(|result| (std::hint::black_box(result), start.elapsed().as_secs_f64()))
}
