//! What there is to say about one query.

use serde::Serialize;
use wayfold_geom::{Point, Pose, Route, Segment};

/// The outcome of one query.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The start, any via points and the goal, on the field's plane.
    pub stops: &'a [Point],
    /// The route, on the field's plane, or why there is none.
    pub result: Result<&'a Route, &'a Failure>,
    /// How long the planner took, in microseconds.
    pub query_us: f64,
    /// Which way the robot faces all through a route that has no segments.
    pub resting_heading: f64,
    /// With the thesis' smoothing, how far the plain arc-to-arc outline strays from the route.
    pub outline_stray: Option<f64>,
    /// Whether the route follows curves that were drawn in a layout, and not the vehicle's own steering.
    pub follows_drawing: bool,
}

impl<'a> Answer<'a> {
    /// An answer with nothing more to tell.
    pub fn new(stops: &'a [Point], result: Result<&'a Route, &'a Failure>, query_us: f64) -> Self {
        Self { stops, result, query_us, resting_heading: 0.0, outline_stray: None, follows_drawing: false }
    }

    /// The route as places in the map's own coordinates, whose chords stray at most 1 mm from it. Without one there are none.
    pub fn places(&self, coordinates: &crate::Coordinates) -> Vec<[f64; 2]> {
        let waypoints = self
            .result
            .map(|route| super::waypoints::waypoints(self.start_pose().position, route, coordinates));
        waypoints.into_iter().flatten().map(|waypoint| waypoint.place).collect()
    }

    /// Where the robot begins, on the field's plane.
    pub fn start_pose(&self) -> Pose {
        let resting =
            Pose { position: self.stops.first().copied().unwrap_or_default(), heading: self.resting_heading };
        self.result.ok().and_then(|route| route.segments.first()).map_or(resting, Segment::start_pose)
    }

    /// The outcome in a word.
    pub fn status(&self) -> Status {
        match self.result {
            Ok(_) => Status::Found,
            Err(Failure { cause: Cause::Blocked { .. }, stop: 0, .. }) => Status::StartBlocked,
            Err(Failure { cause: Cause::Blocked { .. }, .. }) => Status::GoalBlocked,
            Err(Failure { cause: Cause::Undrivable {}, .. }) => Status::NoDrivableRoute,
            Err(_) => Status::NoRoute,
        }
    }
}

/// The outcome of a query in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// There is a route.
    Found,
    /// The robot fits at every stop, but obstacles close the way.
    NoRoute,
    /// No gap is too narrow, but the search for a way to drive the body gave up.
    NoDrivableRoute,
    /// The robot does not fit at the start.
    StartBlocked,
    /// The robot does not fit at the goal or at a via point.
    GoalBlocked,
}

impl Status {
    /// The word that files use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::NoRoute => "no_route",
            Self::NoDrivableRoute => "no_drivable_route",
            Self::StartBlocked => "start_blocked",
            Self::GoalBlocked => "goal_blocked",
        }
    }
}

/// Why there is no route.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Failure {
    /// The cause in a sentence, for a person.
    pub reason: String,
    /// The stop that is blocked, or that the robot cannot get on from. The start is 0.
    pub stop: usize,
    /// The cause in numbers.
    #[serde(flatten)]
    pub cause: Cause,
}

/// What stands in the way. Places are in the map's own coordinates, as users type them; sizes are in metres.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The robot does not fit at a stop.
    Blocked {
        /// The stop.
        at: [f64; 2],
        /// How far the robot reaches into an obstacle.
        overlap: f64,
        /// The nearest place where it fits, if there is one.
        nearest_free: Option<[f64; 2]>,
    },
    /// The widest way has a gap that is too narrow.
    Gap {
        /// The middle of the gap.
        at: [f64; 2],
        /// Its two sides.
        between: [[f64; 2]; 2],
        /// The distance across.
        width: f64,
        /// The radius of the largest robot that passes, unless even a point does not.
        largest_radius: Option<f64>,
    },
    /// An outline without any gap lies between two stops.
    Sealed {
        /// The outline's number.
        obstacle: usize,
        /// Where the straight line between the stops meets it.
        at: [f64; 2],
    },
    /// The way is closed, and no time was spent on finding out where.
    #[serde(untagged)]
    Closed {},
    /// The search for a way to drive the body gave up.
    #[serde(untagged)]
    Undrivable {},
}
