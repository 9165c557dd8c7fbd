//! The options of `wayfold plan`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use wayfold::Point;
use wayfold::plan::{Method, Smoothing, Stop, WaveCosts};

use super::order_args::OrderArgs;
use crate::map_args::MapArgs;
use crate::parsers::{finite, one_of};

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
    /// A Moving AI .map, a ROS .yaml, a .geojson or a scene's .toml
    pub map: PathBuf,
    /// The start, in the map's coordinates, and the robot's heading there, which is free if left out
    #[arg(long, value_name = "X,Y[,DEG]", value_parser = pose, allow_hyphen_values = true)]
    #[arg(required_unless_present_any = ["queries", "matrix"])]
    from: Option<Stop>,
    /// The goal
    #[arg(long, value_name = "X,Y[,DEG]", value_parser = pose, allow_hyphen_values = true)]
    #[arg(required_unless_present_any = ["queries", "matrix"])]
    to: Option<Stop>,
    /// A place to pass on the way; repeat it for several, in order
    #[arg(long, value_name = "X,Y", value_parser = place, allow_hyphen_values = true)]
    via: Vec<Stop>,
    /// Many queries: a Moving AI .scen, or a CSV headed from_x,from_y,to_x,to_y and perhaps from_deg,to_deg
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "via"])]
    pub queries: Option<PathBuf>,
    /// The distance between each two places of a CSV headed x,y and perhaps name
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["from", "to", "via", "queries", "robot", "method", "tolerance", "show_cells"])]
    pub matrix: Option<PathBuf>,
    /// The robot's radius in metres; 0 is a point. On a Moving AI map it is in cells, and 0 if left out
    #[arg(long, value_name = "R", value_parser = not_negative)]
    pub radius: Option<f64>,
    /// A car's or a differential robot's file, for a route that it can drive, with speeds [default: the scene's]
    #[arg(long, value_name = "FILE", conflicts_with = "radius")]
    pub robot: Option<PathBuf>,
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
    /// Write a .svg, .png, .html, .json, .csv or .geojson file; repeat it for several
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

fn period(text: &str) -> Result<f64, String> {
    let period = Some(finite(text)?).filter(|period| (0.001..=0.1).contains(period));
    period.ok_or_else(|| "it must be from 0.001 to 0.1".to_owned())
}

fn place(text: &str) -> Result<Stop, String> {
    stop(text, 2, "two numbers, as in 1.5,-2")
}

fn pose(text: &str) -> Result<Stop, String> {
    stop(text, 3, "two numbers and perhaps a heading, as in 1.5,-2 or 1.5,-2,90")
}

fn stop(text: &str, most_numbers: usize, expected: &str) -> Result<Stop, String> {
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
