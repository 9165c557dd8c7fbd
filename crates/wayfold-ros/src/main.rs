//! `wayfold-ros`: a navigator on a ROS 2 robot, or on a bag.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use signal_hook::consts::{SIGINT, SIGTERM};
use wayfold_formats::{NodeSetup, read_node_setup};
use wayfold_ros::RosArgs;

const EXAMPLES: &str = "\
Examples:
  wayfold-ros nav2_params.yaml
  wayfold-ros node.toml --ros-args -r __ns:=/robot1 -r scan:=lidar/scan -p use_sim_time:=true
  wayfold-ros node.toml --replay run.mcap -o run.html

Exit status: 0 done, 1 a replay found something wrong with the set-up, 2 bad input.";

/// Drives a ROS 2 robot to its goals, in place of Nav2's planner, controller, smoother and collision monitor.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, arg_required_else_help = true)]
struct Args {
    /// A .toml that describes the robot, or Nav2's parameter file
    setup: PathBuf,
    /// Play this MCAP bag through the navigator, with no network, and say what is wrong with the set-up
    #[arg(long, value_name = "BAG")]
    replay: Option<PathBuf>,
    /// Write the replay as a page (.html)
    #[arg(short, long, value_name = "FILE", requires = "replay")]
    output: Option<PathBuf>,
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run() -> Result<ExitCode> {
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let (ros, args) = (RosArgs::extract(&mut words)?, Args::parse_from(words));
    let setup = read_node_setup(&args.setup)?;
    if let Some(bag) = &args.replay {
        return replay(bag, args.output.as_deref(), setup, &ros);
    }
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    wayfold_ros::run(setup, &ros, &stop).map(|()| ExitCode::SUCCESS)
}

fn replay(bag: &Path, page: Option<&Path>, setup: NodeSetup, ros: &RosArgs) -> Result<ExitCode> {
    let is_html =
        |page: &Path| page.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html"));
    ensure!(page.is_none_or(is_html), "the page's name must end in .html");
    ensure!(!bag.is_dir(), "{} is a folder; name the .mcap in it", bag.display());
    let replay = wayfold_ros::replay(bag, setup, ros).with_context(|| bag.display().to_string())?;
    let _ = writeln!(std::io::stdout(), "{}", replay.summary());
    if let Some(page) = page {
        let html = replay.html(&bag.file_name().unwrap_or_default().to_string_lossy())?;
        wayfold::save::bytes(page, html.as_bytes())?;
    }
    Ok(if replay.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
