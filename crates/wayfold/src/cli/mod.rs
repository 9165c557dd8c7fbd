//! The `wayfold` command.

mod arm;
mod check;
mod check_layout;
mod completions;
mod console;
mod drive;
mod example;
mod fleet;
pub(crate) mod fuzzy;
mod interrupt;
mod lane_args;
mod layout;
mod map_args;
pub(crate) mod output_file;
mod parsers;
mod pilot;
pub(crate) mod plan;
mod progress;
pub(crate) mod scenes;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use console::{BAD_INPUT, is_still_read, note};

const EXAMPLES: &str = "\
Examples, which work in an empty folder. Open the pages that they write in a browser:
  wayfold example map
  wayfold example car
  wayfold plan map.toml --robot car.toml --from 3,3,90 --to 27,17,0 -o route.html -o route.json
  wayfold check map.toml route.json --robot car.toml
  wayfold example site
  wayfold layout site.toml -o site.lif.json -o site.html
  wayfold example fleet
  wayfold fleet fleet.toml -o shift.html
  wayfold example scene
  wayfold drive scene.toml -o drive.html
  wayfold example arm
  wayfold arm arm.toml -o arm.html";

/// Motion planning for mobile robots
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
enum Command {
    /// Plan the shortest safe route across a map
    Plan(Box<plan::PlanArgs>),
    /// Make a lane layout that joins a site's stations, for a fleet manager
    Layout(Box<layout::LayoutArgs>),
    /// Run many vehicles on one floor: in simulation, or as a VDA 5050 master control
    Fleet(Box<fleet::FleetArgs>),
    /// Judge a route or a lane layout against a map and a robot
    Check(Box<check::CheckArgs>),
    /// Drive a simulated robot through a scene, by its sensor and any map that it is given
    Drive(drive::DriveArgs),
    /// Drive a robot of your own: a line of JSON in, and a line with a command out
    Pilot(pilot::PilotArgs),
    /// Take a simulated arm to its goal, among obstacles that it knows only from its sensors
    Arm(arm::ArmArgs),
    /// Evaluate, explain, check, plot, convert, learn and tune fuzzy engines
    #[command(subcommand)]
    Fuzzy(fuzzy::Command),
    /// Write a map, a robot or a scene to start from
    Example(example::ExampleArgs),
    /// Print a shell's script for completing these commands
    Completions(completions::CompletionsArgs),
}

/// Runs the command. The first argument is the program's name. It takes over SIGINT and SIGTERM, so call it only from a
/// program that ends afterwards.
pub fn main(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> ExitCode {
    Command::try_parse_from(arguments).map_or_else(print_usage, Command::run).unwrap_or_else(|error| {
        note(format_args!("error: {error:#}"));
        ExitCode::from(BAD_INPUT)
    })
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Plan(args) => plan::run(&args),
            Self::Layout(args) => layout::run(&args),
            Self::Fleet(args) => fleet::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Drive(args) => drive::run(&args),
            Self::Pilot(args) => pilot::run(&args),
            Self::Arm(args) => arm::run(&args),
            Self::Fuzzy(command) => command.run(),
            Self::Example(args) => example::run(&args),
            Self::Completions(args) => completions::run(&args, <Self as clap::CommandFactory>::command()),
        }
    }
}

/// Prints clap's help or error. clap itself would report success even if the help could not be written.
fn print_usage(usage: clap::Error) -> Result<ExitCode> {
    if usage.use_stderr() {
        usage.exit();
    }
    is_still_read(usage.print().and_then(|()| io::stdout().flush())).map(|_| ExitCode::SUCCESS)
}
