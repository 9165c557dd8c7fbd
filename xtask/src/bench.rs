//! Measures the planner on map files, on one thread, and prints the tables of `docs/benchmarks.md`.

mod arm;
mod chairs;
mod drive;
mod dwa;
mod episodes;
mod errands;
#[cfg(feature = "peers")]
mod hybrid;
mod job;
mod large;
mod measure;
mod navigators;
#[cfg(feature = "peers")]
mod peer;
mod tables;
mod trips;

use std::env;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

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
    peers: bool,
    #[command(flatten)]
    large: large::Large,
    /// Instead, compare the wheelchairs as their paper does, for docs/wheelchair.md
    #[arg(long, exclusive = true)]
    wheelchair: bool,
    /// Instead, drive a mobile robot, a chair and a car on each of these maps, among obstacles that it lacks
    #[arg(long, num_args = 1.., value_name = "MAP")]
    errands: Vec<PathBuf>,
    /// How many errands each robot runs on each map
    #[arg(long, default_value = "100", requires = "errands")]
    trips: NonZeroU64,
    /// Instead, compare the mobile navigators, for docs/mobile-nav.md; also on any files of scenes that follow
    #[arg(long, exclusive = true, num_args = 0.., value_name = "SCENES")]
    mobile: Option<Vec<PathBuf>>,
    /// Instead, compare the arm's planners, on seeded scenes or on the files of scenes that follow
    #[arg(long, exclusive = true, num_args = 0.., value_name = "SCENES")]
    arm: Option<Vec<PathBuf>>,
}

pub fn run(options: Options) -> Result<()> {
    if cfg!(debug_assertions) || (options.peers && !cfg!(feature = "peers")) {
        return rerun_optimised(options.peers);
    }
    if let Some(files) = &options.mobile {
        return navigators::run(files);
    }
    if !options.errands.is_empty() {
        return errands::run(&options.errands, options.trips.get());
    }
    if options.wheelchair {
        chairs::run();
        return Ok(());
    }
    if let Some(files) = &options.arm {
        return arm::run(files);
    }
    if options.large.is_wanted {
        return large::run(&options.large);
    }
    let jobs = if options.jobs.is_empty() { Job::fixtures() } else { options.jobs.clone() };
    let measure = |job: &Job| {
        eprintln!("Measuring {}", job.name);
        Figures::measure(job, &options).with_context(|| job.name.clone())
    };
    let figures: Vec<_> =
        jobs.iter().filter(|job| job.robot.is_none()).map(measure).collect::<Result<_>>()?;
    print!("{}", tables::markdown(&figures));
    let rows = jobs.iter().filter_map(|job| {
        Some(drive::rows(job, job.robot.as_ref()?, &options).with_context(|| job.name.clone()))
    });
    let rows: String = rows.collect::<Result<_>>()?;
    if !rows.is_empty() {
        print!("\n{}{rows}", drive::HEAD);
    }
    Ok(())
}

/// `cargo xtask` builds without optimisation, which suits the other tasks and would make these figures worthless.
fn rerun_optimised(with_peers: bool) -> Result<()> {
    const IS_RERUN: &str = "WAYFOLD_BENCH_IS_RERUN";
    ensure!(
        env::var_os(IS_RERUN).is_none(),
        "the release profile has debug assertions, so nothing was measured"
    );
    let status = Command::new(env!("CARGO"))
        .args(["run", "--release", "--manifest-path", concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")])
        .args(with_peers.then_some("--features=peers"))
        .arg("--")
        .args(env::args_os().skip(1))
        .env(IS_RERUN, "1")
        .status()
        .context("cannot run cargo for an optimised build")?;
    ensure!(status.success(), "the optimised run failed");
    Ok(())
}
