//! A query with its answer.

use grid_planner::{Blockage, PlanError, Point, Route};
use wayfold_formats::{Answer, Failure, Status};

/// A query with its answer: a route, or why there is none.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// On the field's plane.
    pub(super) stops: Vec<Point>,
    /// One for each stop, on the same plane.
    pub(super) headings: Vec<Option<f64>>,
    pub(super) result: Result<Route, PlanError>,
    /// Present exactly when `result` is an error.
    pub(super) failure: Option<Failure>,
    pub(super) blockage: Option<Blockage>,
    pub(super) query_us: f64,
    pub(super) outline_stray: Option<f64>,
    pub(super) follows_drawing: bool,
}

impl Outcome {
    /// The outcome in a word.
    pub fn status(&self) -> Status {
        self.answer().status()
    }

    /// The route, on the plane of the map's field.
    pub fn route(&self) -> Option<&Route> {
        self.result.as_ref().ok()
    }

    /// The route's length in metres, or in cells on a grid.
    pub fn length(&self) -> Option<f64> {
        self.route().map(Route::length)
    }

    /// How much of that is driven backwards.
    pub(super) fn reversing(&self) -> f64 {
        let backwards =
            self.route().into_iter().flat_map(|route| &route.segments).filter(|segment| segment.reverse);
        backwards.fold(0.0, |sum, segment| sum + segment.length)
    }

    /// Why there is no route.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// The outcome as files take it.
    pub fn answer(&self) -> Answer<'_> {
        let result = self.result.as_ref().map_err(|_| self.failure().expect("every error is explained"));
        let mut answer = Answer::new(&self.stops, result, self.query_us);
        answer.resting_heading = self.headings.iter().find_map(|&heading| heading).unwrap_or_default();
        answer.outline_stray = self.outline_stray;
        answer.follows_drawing = self.follows_drawing;
        answer
    }
}
