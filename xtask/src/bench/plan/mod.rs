//! The planner on map files, on one thread.

mod drivable;
#[cfg(feature = "peers")]
mod hybrid;
mod job;
mod measure;
#[cfg(feature = "peers")]
mod peer;
mod tables;
mod trips;

use std::num::NonZeroUsize;

use anyhow::{Context, Result};

use job::Job;
use measure::Figures;

#[derive(clap::Args)]
pub struct Options {
    /// The maps; our fixtures if there are none. A metric map needs a radius or a robot. Without a table of queries, the
    /// ends are seeded random places
    #[arg(value_name = "MAP[,radius=R|,robot=FILE][,queries=FILE][,name=TEXT]")]
    jobs: Vec<Job>,
    /// How many queries to draw for each map, or at most to take from its table
    #[arg(long, default_value = "1000")]
    count: NonZeroUsize,
    /// How many of them the wave, which is far slower, answers too
    #[arg(long, default_value = "1000")]
    wave_count: NonZeroUsize,
    /// Also run the polyanya crate, for a point on each Moving AI map, and Hybrid A* for each car
    #[arg(long)]
    pub peers: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let jobs = if options.jobs.is_empty() { Job::fixtures() } else { options.jobs.clone() };
    let measure = |job: &Job| {
        eprintln!("Measuring {}", job.name);
        Figures::measure(job, options).with_context(|| job.name.clone())
    };
    let figures: Vec<_> =
        jobs.iter().filter(|job| job.robot.is_none()).map(measure).collect::<Result<_>>()?;
    print!("{}", tables::markdown(&figures));
    let rows = jobs.iter().filter_map(|job| {
        Some(drivable::rows(job, job.robot.as_ref()?, options).with_context(|| job.name.clone()))
    });
    let rows: String = rows.collect::<Result<_>>()?;
    if !rows.is_empty() {
        print!("\n{}{rows}", drivable::HEAD);
    }
    Ok(())
}
