//! Measures one part of Wayfold, and prints its tables for the docs.

mod arm;
mod dwa;
mod episodes;
mod errands;
mod flaws;
mod fleet;
mod lanes;
mod large;
mod latest_scan;
mod mobile;
mod people;
mod plan;
mod poses;
mod timing;
mod wheelchair;

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Result;

use crate::optimised::rerun_optimised;

#[derive(clap::Subcommand)]
pub enum Part {
    /// The planner on maps
    Plan(plan::Options),
    /// The planner on large and changing fields. This takes minutes, and 1.2 GB
    Large(large::Options),
    /// The mobile navigators, for docs/how-it-works/mobile-nav.md
    Mobile {
        /// Files of scenes, to drive as well as the seeded ones
        scenes: Vec<PathBuf>,
    },
    /// The wheelchairs as their paper compares them, for docs/how-it-works/wheelchair.md
    Wheelchair,
    /// A mobile robot, a chair and a car among people, for docs/how-it-works/navigation.md
    People,
    /// A mobile robot, a chair and a car on hardware with every flaw mixed, for docs/benchmarks.md
    Flaws {
        /// How many seeded runs there are in all
        #[arg(long, default_value = "10000")]
        runs: NonZeroU64,
    },
    /// A mobile robot, a chair and a car on known maps, among obstacles that the maps lack
    Errands {
        #[arg(required = true)]
        maps: Vec<PathBuf>,
        /// How many errands each robot runs on each map
        #[arg(long, default_value = "100")]
        trips: NonZeroU64,
    },
    /// Lane layouts for stations at random on a map
    Lanes {
        map: PathBuf,
        #[arg(required = true)]
        robots: Vec<PathBuf>,
        /// How many stations there are
        #[arg(long, default_value = "100")]
        stations: u16,
    },
    /// Fleets in warehouses: a long shift with a bad radio, a large fleet, and the baseline
    Fleet {
        /// How many tasks the long shift has
        #[arg(long, default_value = "100000")]
        tasks: usize,
    },
    /// The arm's planners
    Arm(arm::Options),
}

pub fn run(part: &Part) -> Result<()> {
    let wants_peers = matches!(part, Part::Plan(options) if options.peers);
    if cfg!(debug_assertions) || (wants_peers && !cfg!(feature = "peers")) {
        return rerun_optimised(wants_peers);
    }
    match part {
        Part::Plan(options) => plan::run(options)?,
        Part::Large(options) => large::run(options)?,
        Part::Mobile { scenes } => mobile::run(scenes)?,
        Part::Wheelchair => wheelchair::run(),
        Part::People => people::run(),
        Part::Flaws { runs } => flaws::run(runs.get()),
        Part::Errands { maps, trips } => errands::run(maps, trips.get())?,
        Part::Lanes { map, robots, stations } => lanes::run(map, robots, (*stations).into())?,
        Part::Fleet { tasks } => fleet::run(*tasks)?,
        Part::Arm(options) => arm::run(options)?,
    }
    Ok(())
}
