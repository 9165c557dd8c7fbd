//! `wayfold check`: from the options to the verdicts.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::check::{Verdict, read_routes};
use anyhow::{Context, Result, ensure};
use clap::Args;
use wayfold_formats::{is_layout, read_layout_scene};

use crate::cli::lane_args::{LaneArgs, read_vehicles};
use crate::cli::map_args::{MapArgs, read_any_robot};
use crate::cli::{check_layout, console};

const EXAMPLES: &str = "\
Examples:
  wayfold check warehouse.yaml route.json --robot tug.toml
  wayfold check warehouse.yaml poses.csv --robot tug.toml --keepout keepout.yaml --json
  wayfold check warehouse.yaml site.lif.json --robot tug.toml -o faults.png

Exit status: 0 the route or the layout is fine, 1 it collides or breaks a limit, 2 bad input.";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct CheckArgs {
    /// A Moving AI .map, a ROS .yaml, a .geojson, a .dxf or a scene's .toml
    map: PathBuf,
    /// A .json that `plan` wrote, a VDA 5050 order, or a CSV headed x,y and perhaps heading (radians) or heading_deg, time and speed; or a lane layout: LIF, an openTCS .xml or Nav2's .geojson
    route: PathBuf,
    /// The robot's file [default: the scene's]
    #[arg(long, value_name = "FILE")]
    robot: Option<PathBuf>,
    /// Print one JSON object for each route in place of the summary
    #[arg(long)]
    json: bool,
    /// Draw a layout and its faults in a .svg, .png or .html file
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    #[command(flatten)]
    lane_args: LaneArgs,
    #[command(flatten)]
    map_args: MapArgs,
}

pub fn run(args: &CheckArgs) -> Result<ExitCode> {
    if is_layout(&args.route) {
        let vehicles = read_vehicles(args.robot.as_deref(), &args.map, &read_layout_scene(&args.map)?)?;
        let map = args.map_args.read(&args.map)?;
        return check_layout::run(&map, vehicles, &args.route, &args.lane_args, &args.outputs, args.json);
    }
    ensure!(
        args.outputs.is_empty() && !args.lane_args.is_given(),
        "-o, --vehicle-type and --layout-id are for a lane layout, and {} is none",
        args.route.display()
    );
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
