//! The distances between many places on one map.

use grid_planner::{Distances, Stop};
use wayfold_formats::{MatrixRow, Place};

use super::any_planner::AnyPlanner;
use super::router::Diagnosis;
use super::{BadStops, Router};

/// Why there is no table of distances.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MatrixError {
    /// A place is not on the map.
    #[error("line {0}: {1}")]
    Place(usize, BadStops),
    /// The router is for a robot with a body.
    #[error("a table of distances is for a point or a disc")]
    Body,
    /// The observer broke off.
    #[error("the work was stopped")]
    Stopped,
}

/// The length of the shortest route between each two places.
#[derive(Debug)]
pub struct Matrix<'a> {
    pub(super) places: &'a [Place],
    /// For each place, its number among those where the robot fits, or why it does not.
    numbers: Vec<Result<usize, String>>,
    distances: Distances,
}

impl<'a> Matrix<'a> {
    /// A place where the robot does not fit has no distances, and its row says why.
    pub fn new(router: &Router<'_>, places: &'a [Place]) -> Result<Self, MatrixError> {
        let AnyPlanner::Disc { planner, .. } = &router.planner else { return Err(MatrixError::Body) };
        let (mut free, mut numbers) = (Vec::new(), Vec::new());
        for place in places {
            let stop = router.locate(&[Stop { position: place.at, heading: None }]);
            let stop = stop.map_err(|error| MatrixError::Place(place.line, error))?;
            numbers.push(match router.answer(&stop, Diagnosis::Brief).failure {
                Some(failure) => Err(failure.reason),
                None => {
                    free.push(stop[0].position);
                    Ok(free.len() - 1)
                }
            });
        }
        Ok(Self { places, numbers, distances: planner.distances(&free).map_err(|_| MatrixError::Stopped)? })
    }

    /// One for each place, in their order.
    pub fn rows(&self) -> impl Iterator<Item = MatrixRow<'_>> {
        self.places.iter().zip(&self.numbers).map(|(place, from)| {
            let length =
                |to: &Result<usize, _>| self.distances.between(*from.as_ref().ok()?, *to.as_ref().ok()?);
            let reason = from.as_ref().err().map(String::as_str);
            MatrixRow { from: &place.name, lengths: self.numbers.iter().map(length).collect(), reason }
        })
    }
}
