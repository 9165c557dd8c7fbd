//! The figures of a robot on a map: how many of its queries get a drivable route, how good, and how soon.

use anyhow::{Context, Result, ensure};
use grid_planner::{DrivePlanner, Point, Pose, Route, Smoothing, outline_stray};
use wayfold_formats::{Map, MapOptions, Query, read_queries, read_robot};

use super::{Job, Options};
use crate::bench::poses::at_random;
use crate::bench::timing::{quickest, rounded};

const RANDOM_TRIPS: usize = 100;

pub const HEAD: &str = "## Drivable routes\n\n\
    | Map | Planner | Solved | Median, ms | Slowest, ms | Mean length, m | In reverse, m | Mean stray, mm |\n\
    |---|---|--:|--:|--:|--:|--:|--:|\n";

/// One query of one planner.
pub struct Attempt {
    pub seconds: f64,
    /// If there is a route: its length, and how much of that is in reverse.
    pub lengths: Option<[f64; 2]>,
}

/// A row of the table for each planner.
pub fn rows(job: &Job, robot: &std::path::Path, options: &Options) -> Result<String> {
    let (map, robot) = (Map::read(&job.map, &MapOptions::default())?, read_robot(robot)?);
    let trips = match &job.queries {
        Some(table) => {
            read_queries(table, &map)?.iter().map(|query| poses(&map, query)).collect::<Result<_>>()?
        }
        None => at_random(&map, &robot, 2 * RANDOM_TRIPS)?.as_chunks().0.to_vec(),
    };
    let mut rows = String::new();
    for (name, smoothing) in [("Ours", Smoothing::Swept), ("The thesis' smoothing", Smoothing::Thesis)] {
        let mut planner = DrivePlanner::new(&map.field, &robot).with_smoothing(smoothing);
        planner.prepare();
        let mut strays = Vec::new();
        let attempt = |&[from, to]: &[Pose; 2]| {
            let (route, seconds) = quickest(|| planner.route(from, to).ok());
            strays.extend(route.as_ref().map(outline_stray));
            let backwards = |route: &Route| {
                route.segments.iter().filter(|s| s.reverse).fold(0.0, |sum, s| sum + s.length)
            };
            Attempt { seconds, lengths: route.map(|route| [route.length(), backwards(&route)]) }
        };
        let attempts = trips.iter().map(attempt).collect();
        rows += &row(job, name, attempts, &rounded(1e3 * strays.iter().sum::<f64>() / strays.len() as f64));
    }
    #[cfg(feature = "peers")]
    for setting in super::hybrid::SETTINGS.iter().filter(|_| options.peers) {
        rows += &row(job, setting.name, super::hybrid::attempts(&map.field, &robot, setting, &trips)?, "");
    }
    ensure!(cfg!(feature = "peers") || !options.peers, "the peers are not built");
    Ok(rows)
}

fn row(job: &Job, planner: &str, mut attempts: Vec<Attempt>, stray: &str) -> String {
    attempts.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let solved: Vec<_> = attempts.iter().filter_map(|attempt| attempt.lengths).collect();
    let [median, slowest] =
        [attempts.len() / 2, attempts.len() - 1].map(|i| rounded(1e3 * attempts[i].seconds));
    let [length, backwards] =
        [0, 1].map(|i| solved.iter().map(|lengths| lengths[i]).sum::<f64>() / solved.len() as f64);
    let (name, count, of) = (&job.name, solved.len(), attempts.len());
    format!(
        "| {name} | {planner} | {count} of {of} | {median} | {slowest} | {length:.1} | {backwards:.1} | {stray} |\n"
    )
}

fn poses(map: &Map, query: &Query) -> Result<[Pose; 2]> {
    let pose = |place: Point, heading: Option<f64>| {
        let position = map.coordinates.to_plane(place)?;
        Some(Pose { position, heading: map.coordinates.heading_to_plane(position, heading?) })
    };
    let ends = pose(query.from, query.headings[0]).zip(pose(query.to, query.headings[1]));
    ends.map(Into::into)
        .with_context(|| format!("line {} of the table needs two poses on the map", query.line))
}
