//! Queries for a robot's file: the route must pass `check`, and be of a length that geometry allows.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use grid_planner::check;
use serde::Deserialize;
use wayfold::plan::{Method, Router, Smoothing, Stop};
use wayfold::{Map, MapOptions, Point, read_robot};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drive {
    pub name: String,
    map: PathBuf,
    robot: PathBuf,
    /// x, y and perhaps a heading in degrees.
    stops: Vec<Vec<f64>>,
    #[serde(default)]
    thesis: bool,
    status: String,
    /// The least and the most, for a route that is found.
    length: Option<[f64; 2]>,
    least_duration: Option<f64>,
}

impl Drive {
    /// Whether the answer is as stated, and what it was.
    pub fn replay(&self, answers: &Path, method: Method) -> Result<(bool, String)> {
        let map = Map::read(answers.with_file_name(&self.map), &MapOptions::default())?;
        let robot = read_robot(answers.with_file_name(&self.robot))?;
        let smoothing = if self.thesis { Smoothing::Thesis } else { Smoothing::Swept };
        let stops: Vec<_> = self.stops.iter().map(|numbers| stop(numbers)).collect::<Result<_>>()?;
        let outcome = Router::for_robot(&map, &robot, method, smoothing).plan_stops(&stops)?;
        let status = outcome.status().as_str();
        let Some(route) = outcome.route() else { return Ok((status == self.status, status.to_owned())) };
        if let Err(violation) = check::route(&map.field, &robot, &map.speed_zones, route) {
            return Ok((false, format!("after {:.3} m, {violation}", violation.distance)));
        }
        let (length, duration) = (route.length(), route.duration().unwrap_or(f64::NAN));
        let agrees = status == self.status
            && self.length.is_some_and(|[least, most]| (least..=most).contains(&length))
            && duration >= self.least_duration.unwrap_or_default();
        Ok((agrees, format!("{status}, {length:.3} m in {duration:.1} s")))
    }
}

fn stop(numbers: &[f64]) -> Result<Stop> {
    match *numbers {
        [x, y] | [x, y, _] => Ok(Stop {
            position: Point::new(x, y),
            heading: numbers.get(2).map(|degrees| degrees.to_radians()),
        }),
        _ => bail!("a stop is x, y and perhaps a heading"),
    }
}
