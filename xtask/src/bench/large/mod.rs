//! Very large fields, and fields that change.

mod changes;
mod city;
mod growth;
mod lee;
mod plot;
mod sharing;

use std::path::PathBuf;

use anyhow::Result;

use city::City;

#[derive(clap::Args)]
pub struct Options {
    /// A Moving AI map, which is mirrored to each size; a generated town if left out
    #[arg(long, value_name = "MAP")]
    city: Option<PathBuf>,
    /// The side of the largest field, in cells. Changes and threads are measured on half of it
    #[arg(long, value_name = "CELLS", default_value = "16384")]
    #[arg(value_parser = clap::value_parser!(u32).range(2048..=32768))]
    side: u32,
    /// Write the plot of time and memory against size
    #[arg(long, value_name = "SVG")]
    plot: Option<PathBuf>,
    /// Only these tables
    #[arg(long, value_enum)]
    only: Vec<Table>,
    /// Run one case, so that a process of its own shows its memory
    #[arg(long, hide = true)]
    probe: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Table {
    Growth,
    Obstacles,
    Changes,
    Sharing,
}

pub fn run(options: &Options) -> Result<()> {
    let (city, side) =
        (options.city.as_deref().map_or_else(City::generated, City::read)?, options.side as usize);
    if let Some(case) = &options.probe {
        return growth::probe(&city, case);
    }
    let wants = |table| options.only.is_empty() || options.only.contains(&table);
    if wants(Table::Growth) {
        let sizes = growth::measure(&city, side)?;
        println!("{}", growth::markdown(&sizes));
        options.plot.iter().try_for_each(|file| std::fs::write(file, plot::svg(&sizes)))?;
    }
    if wants(Table::Obstacles) {
        println!("{}", growth::obstacles()?);
    }
    if wants(Table::Changes) {
        println!("{}", changes::table(&city, side / 2)?);
    }
    if wants(Table::Sharing) {
        println!("{}\n{}", sharing::threads(&city, side / 2)?, sharing::tables(&city)?);
    }
    Ok(())
}
