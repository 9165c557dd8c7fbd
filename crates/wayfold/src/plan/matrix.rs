//! The distances, or a robot's travel times, between many places on one map.

use std::num::NonZeroUsize;

use grid_planner::{Distances, Docking, PlanError, Stop};
use rayon::prelude::*;
use wayfold_formats::{MatrixRow, Place};

use super::any_planner::AnyPlanner;
use super::router::{BadStops, Diagnosis, Router};

/// A robot's table takes a query for each cell.
const MOST_STATIONS: usize = 1000;

/// Why there is no table of distances.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MatrixError {
    /// A place is not on the map.
    #[error("line {0}: {1}")]
    Place(usize, BadStops),
    /// There are too many places for a robot with a body.
    #[error("there are {0} places; the limit for a robot's file is {MOST_STATIONS}")]
    Stations(usize),
    /// The system would not start that many threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// The observer broke off.
    #[error("the work was stopped")]
    Stopped,
}

/// The length of the route between each two places, and for a robot with a body its duration.
#[derive(Debug)]
pub struct Matrix<'a> {
    pub(super) places: &'a [Place],
    /// For each place, its number among those where the robot fits, or why it does not.
    numbers: Vec<Result<usize, String>>,
    cells: Cells,
}

#[derive(Debug)]
enum Cells {
    Distances(Distances),
    /// A length and a duration, from each place where the robot fits to each.
    Drives(Vec<Vec<Option<[f64; 2]>>>),
}

impl<'a> Matrix<'a> {
    /// A place where the robot does not fit has no distances, and its row says why.
    pub fn new(router: &Router, places: &'a [Place]) -> Result<Self, MatrixError> {
        Self::with_threads(router, places, NonZeroUsize::MIN)
    }

    /// Prepares the map, if a table of these places pays for that.
    pub fn prepare(router: &mut Router, places: &[Place]) {
        // A disc's table decides for itself.
        if router.robot().is_none() || places.len() > MOST_STATIONS {
            return;
        }
        let stops = places.iter().flat_map(|place| router.locate(&[place.at.into()])).flatten();
        let stations = Vec::from_iter(stops.map(|stop| stop.position));
        let pairs = stations.iter().flat_map(|&from| stations.iter().map(move |&to| [from, to]));
        if router.planner.pays_to_prepare(Vec::from_iter(pairs.filter(|[from, to]| from != to)).into_iter()) {
            router.prepare();
        }
    }

    /// As [`new`](Self::new), with a robot's routes shared among threads. A disc's planner has [its own](Router::with_planner).
    pub fn with_threads(
        router: &Router,
        places: &'a [Place],
        threads: NonZeroUsize,
    ) -> Result<Self, MatrixError> {
        if router.robot().is_some() && places.len() > MOST_STATIONS {
            return Err(MatrixError::Stations(places.len()));
        }
        let (mut free, mut numbers) = (Vec::new(), Vec::new());
        for place in places {
            let located =
                router.locate(&[place.at.into()]).and_then(|_| router.locate_query(&place.query_to(place)));
            let ([stop, _], docking) = located.map_err(|error| MatrixError::Place(place.line, error))?;
            numbers.push(match router.answer(&[stop], Docking::default(), Diagnosis::Brief).failure {
                Some(failure) => Err(failure.reason),
                None => {
                    free.push((stop, docking));
                    Ok(free.len() - 1)
                }
            });
        }
        if let (Some(first), Some(_)) = (places.first(), router.robot()) {
            // No two are then further apart than twice the longest trip.
            let is_near = |place: &Place| {
                router
                    .locate_query(&first.query_to(place))
                    .map(drop)
                    .map_err(|error| MatrixError::Place(place.line, error))
            };
            places.iter().try_for_each(is_near)?;
        }
        let cells = match &router.planner {
            AnyPlanner::Disc { planner, .. } => {
                let places: Vec<_> = free.iter().map(|(stop, _)| stop.position).collect();
                Cells::Distances(planner.distances(&places).map_err(|_| MatrixError::Stopped)?)
            }
            AnyPlanner::Body { .. } => Cells::Drives(drives(router, &free, threads)?),
        };
        Ok(Self { places, numbers, cells })
    }

    /// Whether it is a robot's, so that a route and its return differ.
    pub(super) fn has_durations(&self) -> bool {
        matches!(self.cells, Cells::Drives(_))
    }

    /// One for each place, in their order.
    pub fn rows(&self) -> impl Iterator<Item = MatrixRow<'_>> {
        self.places.iter().zip(&self.numbers).map(|(place, from)| {
            let row = |cell: &dyn Fn(usize, usize) -> Option<f64>| {
                self.numbers.iter().map(|to| cell(*from.as_ref().ok()?, *to.as_ref().ok()?)).collect()
            };
            let (lengths, durations) = match &self.cells {
                Cells::Distances(distances) => (row(&|from, to| distances.between(from, to)), None),
                Cells::Drives(drives) => {
                    let [lengths, durations] =
                        [0, 1].map(|figure| row(&|from, to| Some(drives[from][to]?[figure])));
                    (lengths, Some(durations))
                }
            };
            MatrixRow {
                from: &place.name,
                lengths,
                durations,
                reason: from.as_ref().err().map(String::as_str),
            }
        })
    }
}

fn drives(
    router: &Router,
    stations: &[(Stop, Docking)],
    threads: NonZeroUsize,
) -> Result<Vec<Vec<Option<[f64; 2]>>>, MatrixError> {
    let drive = |from: usize, to: usize| {
        let docking = Docking { approach: stations[to].1.approach, ..stations[from].1 };
        let ends = [from, to].map(|end| stations[end].0);
        match router.planner.route(&ends, docking) {
            Err(PlanError::Stopped) => Err(MatrixError::Stopped),
            result => Ok(result.ok().and_then(|route| Some([route.length(), route.duration()?]))),
        }
    };
    let row = |from| {
        (0..stations.len())
            .into_par_iter()
            .map(|to| if from == to { Ok(Some([0.0; 2])) } else { drive(from, to) })
            .collect()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build();
    pool.map_err(|error| MatrixError::Threads(error.to_string()))?
        .install(|| (0..stations.len()).map(row).collect())
}
