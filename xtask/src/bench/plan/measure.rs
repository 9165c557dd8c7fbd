//! The figures of one map. Times are in seconds.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use grid_planner::{Field, Method, Planner, WaveCosts};
use wayfold_formats::{Map, MapOptions};

use super::trips::{self, Trip};
use super::{Job, Options};
use crate::bench::timing::timed;

/// How many of the trips are also planned on a fresh planner.
const FIRST_ROUTES: usize = 20;

pub struct Figures {
    pub name: String,
    pub radius: f64,
    pub corners: usize,
    pub trips: usize,
    pub load: f64,
    pub first_route: f64,
    pub prepare: f64,
    pub query: f64,
    /// For a disc: a point's query between the same ends.
    pub point_query: Option<f64>,
    /// With metric costs, and with unit costs.
    pub waves: [Wave; 2],
    pub peer: Option<Peer>,
}

pub struct Wave {
    pub query: f64,
    /// As shares of the shortest route.
    pub mean_excess: f64,
    pub worst_excess: f64,
}

pub struct Peer {
    pub build: f64,
    pub query: f64,
    /// The largest difference from our length, as a share of it.
    pub worst_difference: f64,
}

/// The mean time of a query, and the length of each route.
pub struct Run {
    pub query: f64,
    pub lengths: Vec<f64>,
}

impl Figures {
    pub fn measure(job: &Job, options: &Options) -> Result<Self> {
        let (map, load) = timed(|| Ok(Map::read(&job.map, &MapOptions::default())?))?;
        let radius = job.radius.or(map.is_grid.then_some(0.0)).context("a metric map needs `,radius=R`")?;
        let field = &map.field;
        let (planner, prepare) = timed(|| prepared(field, radius, Method::Shortest))?;
        let trips = match &job.queries {
            Some(table) => trips::from_table(table, &map, &planner, options.count.get())?,
            None => trips::at_random(field.bounds(), &planner, options.count.get())?,
        };
        let shortest = Run::of_planner(&planner, &trips)?;
        let point = || Run::of_planner(&prepared(field, 0.0, Method::Shortest)?, &trips);
        let sample = trips::evenly(&trips, options.wave_count.get());
        let wave = |costs| {
            let wave = prepared(field, radius, Method::Wave(costs))?;
            Wave::new(&Run::of_planner(&wave, &sample)?, &Run::of_planner(&planner, &sample)?)
        };
        let has_peer = options.peers && map.is_grid && radius == 0.0;
        Ok(Self {
            name: job.name.clone(),
            radius,
            corners: field.walls().len(),
            trips: trips.len(),
            load,
            first_route: first_route(field, radius, &trips)?,
            prepare,
            query: shortest.query,
            point_query: (radius > 0.0).then(point).transpose()?.map(|run| run.query),
            waves: [wave(WaveCosts::Metric)?, wave(WaveCosts::Unit)?],
            peer: has_peer.then(|| peer(field, &trips, &shortest)).transpose()?,
        })
    }
}

impl Wave {
    fn new(wave: &Run, shortest: &Run) -> Result<Self> {
        /// Stored distances are rounded, so a prepared route may be this much too long.
        const ROUNDING: f64 = 1e-5;
        let excesses: Vec<_> = wave.excesses_over(shortest).collect();
        ensure!(excesses.iter().all(|&excess| excess > -ROUNDING), "the wave beat the shortest route");
        Ok(Self {
            query: wave.query,
            mean_excess: excesses.iter().sum::<f64>().max(0.0) / excesses.len() as f64,
            worst_excess: excesses.into_iter().fold(0.0, f64::max),
        })
    }
}

impl Run {
    pub fn new(trips: &[Trip], length: impl Fn(Trip) -> Result<f64>) -> Result<Self> {
        let length =
            |&[from, to]: &Trip| length([from, to]).with_context(|| format!("from {from:?} to {to:?}"));
        let (lengths, time) = timed(|| trips.iter().map(length).collect())?;
        Ok(Self { query: time / trips.len() as f64, lengths })
    }

    fn of_planner(planner: &Planner, trips: &[Trip]) -> Result<Self> {
        Self::new(trips, |[from, to]| Ok(black_box(planner.route(from, to)?).length()))
    }

    pub fn excesses_over(&self, other: &Self) -> impl Iterator<Item = f64> {
        self.lengths.iter().zip(&other.lengths).map(|(length, other)| length / other - 1.0)
    }
}

fn prepared(field: &Field, radius: f64, method: Method) -> Result<Planner> {
    let mut planner = Planner::new(field, radius)?.with_method(method);
    planner.prepare();
    Ok(planner)
}

fn first_route(field: &Field, radius: f64, trips: &[Trip]) -> Result<f64> {
    let length = |[from, to]: Trip| Ok(Planner::new(field, radius)?.route(from, to)?.length());
    Ok(Run::new(&trips::evenly(trips, FIRST_ROUTES), length)?.query)
}

#[cfg(feature = "peers")]
use super::peer::measure as peer;

#[cfg(not(feature = "peers"))]
fn peer(_: &Field, _: &[Trip], _: &Run) -> Result<Peer> {
    anyhow::bail!("this build has no `peers` feature")
}

#[cfg(test)]
mod tests {
    use super::{Run, Wave};

    #[test]
    fn the_wave_is_held_against_the_shortest_route_of_each_trip() {
        let run = |lengths: [f64; 2]| Run { query: 1.0, lengths: lengths.into() };
        let wave = Wave::new(&run([5.0, 100.0]), &run([4.0, 100.0])).unwrap();
        assert_eq!((wave.mean_excess, wave.worst_excess), (0.125, 0.25));
        assert!(Wave::new(&run([3.9, 200.0]), &run([4.0, 100.0])).is_err());
    }
}
