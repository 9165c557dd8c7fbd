//! The options of `wayfold plan`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::Point;
use crate::plan::{Docking, Method, Smoothing, Stop, WaveCosts};
use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::order_args::OrderArgs;
use crate::cli::lane_args::LaneArgs;
use crate::cli::map_args::MapArgs;
use crate::cli::parsers::{finite, one_of};

const EXAMPLES: &str = "\
Examples:
  wayfold plan warehouse.yaml --from -5,-20 --to 0,22 --radius 0.31 -o route.png
  wayfold plan warehouse.yaml --from -5,-20,90 --to 0,22,180 --robot tug.toml --order order.json --order-version 3.0
  wayfold plan city.map --queries city.map.scen --json
  wayfold plan warehouse.yaml --matrix stations.csv --radius 0.31 -o distances.csv

Exit status: 0 done, 1 no route, 2 bad input.";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct PlanArgs {
    /// A Moving AI .map, a ROS .yaml, a .geojson, a .dxf or a scene's .toml
    pub map: PathBuf,
    /// The start, in the map's coordinates, and the robot's heading there, which is free if left out
    #[arg(long, value_name = "X,Y[,DEG]", value_parser = pose, allow_hyphen_values = true)]
    #[arg(required_unless_present_any = ["queries", "matrix", "from_station"])]
    from: Option<Stop>,
    /// The goal
    #[arg(long, value_name = "X,Y[,DEG]", value_parser = pose, allow_hyphen_values = true)]
    #[arg(required_unless_present_any = ["queries", "matrix", "to_station"])]
    to: Option<Stop>,
    /// A place to pass on the way, perhaps at a heading; repeat it for several, in order
    #[arg(long, value_name = "X,Y[,DEG]", value_parser = pose, allow_hyphen_values = true)]
    via: Vec<Stop>,
    /// Many queries: a Moving AI .scen, or a CSV headed from_x,from_y,to_x,to_y and perhaps from_deg,to_deg,depart,approach
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "via"])]
    pub queries: Option<PathBuf>,
    /// Stations, as for --matrix. --queries is then a CSV of their names, headed from,to and perhaps from_action,to_action
    #[arg(long, value_name = "FILE", requires = "queries")]
    pub stations: Option<PathBuf>,
    /// The distance, or a robot's travel time, between each two places of a CSV headed x,y and perhaps name,heading_deg,depart,approach
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["from", "to", "via", "queries", "order", "method", "tolerance", "show_cells"])]
    pub matrix: Option<PathBuf>,
    /// Keep to the lanes of a layout, from one of its nodes to another: LIF, an openTCS .xml or Nav2's .geojson. --queries then names its stations
    #[arg(long, value_name = "FILE", conflicts_with_all = ["via", "stations", "matrix", "radius", "depart", "approach"])]
    #[arg(conflicts_with_all = ["goal_tolerance", "preferred_clearance", "smoothing", "method", "tolerance", "show_cells"])]
    pub layout: Option<PathBuf>,
    /// The start on a layout: a station's name or a node's id
    #[arg(long, value_name = "NAME", requires = "layout", conflicts_with_all = ["from", "queries"])]
    pub from_station: Option<String>,
    /// The goal on a layout
    #[arg(long, value_name = "NAME", requires = "layout", conflicts_with_all = ["to", "queries"])]
    pub to_station: Option<String>,
    /// The robot's radius in metres; 0 is a point. On a Moving AI map it is in cells, and 0 if left out
    #[arg(long, value_name = "R", value_parser = not_negative)]
    pub radius: Option<f64>,
    /// A vehicle's file, for a route that it can drive, with speeds [default: the scene's]
    #[arg(long, value_name = "FILE", conflicts_with = "radius")]
    pub robot: Option<PathBuf>,
    /// Leave the start straight for this many metres; negative in reverse
    #[arg(long, value_name = "M", value_parser = finite, conflicts_with_all = ["queries", "matrix"])]
    pub depart: Option<f64>,
    /// Arrive at the goal straight for this many metres; negative in reverse
    #[arg(long, value_name = "M", value_parser = finite, conflicts_with_all = ["queries", "matrix"])]
    pub approach: Option<f64>,
    /// How far from the goal, and from its heading, a robot may stop where that is much quicker or the goal is blocked
    #[arg(long, value_name = "M[,DEG]", value_parser = goal_tolerance, conflicts_with = "matrix")]
    pub goal_tolerance: Option<[f64; 2]>,
    /// The room beyond its margin that a robot keeps where it can, and needs for its top speed [default: a third of its width, up to 0.5]
    #[arg(long, value_name = "M", value_parser = clearance)]
    pub preferred_clearance: Option<f64>,
    /// How a car's steering passes its notches: in one sweep (the default), or one by one as in the thesis
    #[arg(long, value_name = "KIND", ignore_case = true)]
    #[arg(value_parser = one_of(&[("swept", Smoothing::Swept), ("thesis", Smoothing::Thesis)]))]
    pub smoothing: Option<Smoothing>,
    /// How the route is found
    #[arg(long, value_enum, default_value = "shortest", ignore_case = true)]
    method: MethodName,
    /// What a step of the wave costs: its length (the default), or one as in the thesis
    #[arg(long, value_name = "COSTS", ignore_case = true)]
    #[arg(value_parser = one_of(&[("metric", WaveCosts::Metric), ("unit", WaveCosts::Unit)]))]
    wave_costs: Option<WaveCosts>,
    /// How much longer than the shortest the route may be, as a guarantee [default: 0]
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    pub tolerance: Option<f64>,
    /// How many threads prepare the map and answer the queries [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write a .svg, .png, .html, .json, .csv, .geojson or .mcap file; repeat it for several
    #[arg(short, long = "output", value_name = "FILE")]
    pub outputs: Vec<PathBuf>,
    /// The time between the rows of a robot's CSV, from 0.001 to 0.1 s [default: 0.05]
    #[arg(long, value_name = "SECONDS", value_parser = period)]
    pub period: Option<f64>,
    /// Draw the wave's cells, zones and values in the pictures
    #[arg(long)]
    pub show_cells: bool,
    /// Print one JSON object for each query in place of the summary
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub map_args: MapArgs,
    #[command(flatten)]
    pub lane_args: LaneArgs,
    #[command(flatten)]
    pub order: OrderArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// The exact shortest route
    Shortest,
    /// The multi-zone Lee wave: a little longer, with almost nothing to prepare
    Wave,
    /// The thesis' first method: a Lee wave in the free cells of a quadtree
    Quadtree,
}

impl PlanArgs {
    pub fn stops(&self) -> Vec<Stop> {
        self.from.iter().chain(&self.via).chain(&self.to).copied().collect()
    }

    pub fn docking(&self) -> Docking {
        let [tolerance, heading_tolerance] = self.goal_tolerance.unwrap_or_default();
        let [depart, approach] = [self.depart, self.approach].map(Option::unwrap_or_default);
        Docking { depart, approach, tolerance, heading_tolerance }
    }

    pub fn method(&self) -> Result<Method> {
        match (self.method, self.wave_costs, self.tolerance) {
            (MethodName::Shortest, None, _) => Ok(Method::Shortest),
            (MethodName::Shortest | MethodName::Quadtree, Some(_), _) => {
                bail!("--wave-costs needs --method wave")
            }
            (MethodName::Wave, costs, None) => Ok(Method::Wave(costs.unwrap_or_default())),
            (MethodName::Quadtree, None, None) => Ok(Method::Quadtree),
            (MethodName::Wave, _, Some(_)) => {
                bail!("--tolerance is a guarantee, which --method wave cannot give")
            }
            (MethodName::Quadtree, _, Some(_)) => {
                bail!("--tolerance is a guarantee, which --method quadtree cannot give")
            }
        }
    }

    pub fn threads(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        asked.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

fn not_negative(text: &str) -> Result<f64, String> {
    Some(finite(text)?).filter(|&number| number >= 0.0).ok_or_else(|| "it must not be negative".to_owned())
}

fn goal_tolerance(text: &str) -> Result<[f64; 2], String> {
    let (metres, degrees) = text.split_once(',').unwrap_or((text, "0"));
    Ok([not_negative(metres)?, not_negative(degrees)?.to_radians()])
}

fn clearance(text: &str) -> Result<f64, String> {
    Some(not_negative(text)?)
        .filter(|&metres| metres <= 10.0)
        .ok_or_else(|| "it must be at most 10".to_owned())
}

fn period(text: &str) -> Result<f64, String> {
    let period = Some(finite(text)?).filter(|period| (0.001..=0.1).contains(period));
    period.ok_or_else(|| "it must be from 0.001 to 0.1".to_owned())
}

fn pose(text: &str) -> Result<Stop, String> {
    let (most_numbers, expected) = (3, "two numbers and perhaps a heading, as in 1.5,-2 or 1.5,-2,90");
    let count = text.split([',', ';']).count();
    if count > most_numbers && !text.contains('.') {
        return Err(format!("expected {expected}; write decimals with a point, not a comma"));
    }
    if !(2..=most_numbers).contains(&count) || text.contains(';') {
        return Err(format!("expected {expected}"));
    }
    let numbers: Vec<_> = text.split(',').map(finite).collect::<Result<_, _>>()?;
    Ok(Stop {
        position: Point::new(numbers[0], numbers[1]),
        heading: numbers.get(2).map(|degrees| degrees.to_radians()),
    })
}
