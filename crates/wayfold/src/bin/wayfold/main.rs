//! The `wayfold` command.

mod args;
mod arm;
mod check;
mod drive;
mod fuzzy;
mod map_args;
mod matrix;
mod order_args;
mod output_file;
mod plan;
mod progress;
mod report;
mod scenes;
mod summary;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

/// The status with which clap, too, refuses a command line.
const BAD_INPUT: u8 = 2;

/// Motion planning for mobile robots
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Plan the shortest safe route across a map
    Plan(Box<args::PlanArgs>),
    /// Judge a route against a map and a robot
    Check(Box<check::CheckArgs>),
    /// Drive a simulated robot through a scene, on its sensors alone
    Drive(drive::DriveArgs),
    /// Take a simulated arm to its goal, among obstacles that it knows only from its sensors
    Arm(arm::ArmArgs),
    /// Evaluate, explain, check, plot and convert fuzzy engines
    #[command(subcommand)]
    Fuzzy(fuzzy::Command),
}

fn main() -> ExitCode {
    let ended = match Command::parse() {
        Command::Plan(args) => plan::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Drive(args) => drive::run(&args),
        Command::Arm(args) => arm::run(&args),
        Command::Fuzzy(command) => command.run(),
    };
    ended.unwrap_or_else(|error| {
        note(format_args!("error: {error:#}"));
        ExitCode::from(BAD_INPUT)
    })
}

/// Unlike `eprintln!`, this does not panic when nobody is listening.
fn note(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}
