//! `wayfold-ros`: a navigator on a ROS 2 robot, or on a bag.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use nix::sys::signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SigSet};
use wayfold_formats::{NodeSetup, read_node_setup};
use wayfold_ros::{Exit, RosArgs};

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
        let _ = writeln!(std::io::stderr(), "error: {error:#}");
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
    drive(setup, &ros)
}

fn drive(setup: NodeSetup, ros: &RosArgs) -> Result<ExitCode> {
    /// In seconds. It doubles with each start that did not get ready, and this variable passes it on.
    const READY_WITHIN: (&str, u64) = ("WAYFOLD_ROS_READY_WITHIN", 15);
    static STOP: AtomicBool = AtomicBool::new(false);
    // Every later thread inherits the block, so only the one below sees these. Ctrl-Z would leave the robot moving.
    let signals = SigSet::from_iter([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP]);
    signals.thread_block()?;
    std::thread::spawn(move || STOP.store(signals.wait().is_ok(), Ordering::Relaxed));

    let seconds =
        std::env::var(READY_WITHIN.0).ok().and_then(|text| text.parse().ok()).unwrap_or(READY_WITHIN.1);
    let seconds = match wayfold_ros::run(setup, ros, &STOP, Duration::from_secs(seconds))? {
        _ if STOP.load(Ordering::Relaxed) => return Ok(ExitCode::SUCCESS),
        Exit::NotReady => seconds.saturating_mul(2),
        _ => READY_WITHIN.1,
    };
    let mut again = Command::new(std::env::current_exe()?);
    Err(again.args(std::env::args_os().skip(1)).env(READY_WITHIN.0, seconds.to_string()).exec())
        .context("cannot start again")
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
