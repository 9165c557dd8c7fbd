//! `wayfold check`: from the options to the verdicts.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::check::{Verdict, read_routes};
use anyhow::{Context, Result};
use clap::Args;

use crate::cli::console;
use crate::cli::map_args::{MapArgs, read_any_robot};

const EXAMPLES: &str = "\
Examples:
  wayfold check warehouse.yaml route.json --robot tug.toml
  wayfold check warehouse.yaml poses.csv --robot tug.toml --keepout keepout.yaml --json

Exit status: 0 the route is fine, 1 it collides or breaks a limit, 2 bad input.";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct CheckArgs {
    /// A Moving AI .map, a ROS .yaml, a .geojson or a scene's .toml
    map: PathBuf,
    /// A .json that `plan` wrote, a VDA 5050 order, or a CSV headed x,y and perhaps heading (radians) or heading_deg, time and speed
    route: PathBuf,
    /// The robot's file [default: the scene's]
    #[arg(long, value_name = "FILE")]
    robot: Option<PathBuf>,
    /// Print one JSON object for each route in place of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    map_args: MapArgs,
}

pub fn run(args: &CheckArgs) -> Result<ExitCode> {
    let robot =
        read_any_robot(args.robot.as_deref(), &args.map)?.context("name the robot's file: --robot FILE")?;
    let map = args.map_args.read(&args.map)?;
    let routes = read_routes(&args.route, &map.coordinates, &robot)?;
    let verdicts: Vec<_> =
        routes.iter().map(|(query, route)| (*query, Verdict::new(&map, &robot, route))).collect();
    console::print(|stdout| write(stdout, &verdicts, args.json))?;
    let is_fine = verdicts.iter().all(|(_, verdict)| verdict.violation().is_none());
    Ok(if is_fine { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn write(stdout: &mut dyn Write, verdicts: &[(usize, Verdict<'_>)], is_json: bool) -> io::Result<()> {
    for (query, verdict) in verdicts {
        match (is_json, verdicts) {
            (true, _) => writeln!(stdout, "{}", verdict.json(*query))?,
            (false, [(1, _)]) => writeln!(stdout, "{}", verdict.summary())?,
            (false, _) => writeln!(stdout, "Query {query}: {}", verdict.summary().replace('\n', " "))?,
        }
    }
    Ok(())
}
