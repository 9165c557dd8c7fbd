//! Why there is no route.

use wayfold_geom::Point;

use crate::effort::Stopped;

/// The limit on the smallest cells in one list of the quadtree. Its wave takes a byte for each.
pub(crate) const MOST_QUADTREE_CELLS: u64 = 500_000_000;

/// A robot's radius is negative, too large or not a number.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the radius is {0}; it must be from 0 to {max} metres", max = wayfold_map::MAX_SPAN)]
pub struct RadiusError(pub f64);

/// Why a query has no route. Stops are counted from 0 for the start, through any via points, to the goal.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[doc(alias = "PlannerStatus")]
pub enum PlanError {
    /// A stop is not on the map, or is not a number.
    #[error("({}, {}) is outside the map", at.x, at.y)]
    OutsideMap {
        /// Which stop.
        stop: usize,
        /// Where it is.
        at: Point,
    },
    /// The robot does not fit at a stop.
    #[error("at ({}, {}) the robot overlaps an obstacle by {:.3} m", at.x, at.y, obstruction.overlap)]
    Blocked {
        /// Which stop.
        stop: usize,
        /// Where it is.
        at: Point,
        /// By how much, and where the robot would fit.
        obstruction: Obstruction,
    },
    /// The robot fits at every stop, but cannot get from one to the next.
    /// [`Planner::blockage`](crate::Planner::blockage) tells why.
    #[error("no route: obstacles close the way")]
    NoRoute {
        /// The stop that it cannot get on from.
        stop: usize,
    },
    /// No gap is too narrow for the body, but the search for a way to drive it gave up. There may still be one.
    #[error("no drivable route was found")]
    NoDrivableRoute {
        /// The stop that it did not get on from.
        stop: usize,
    },
    /// The straight departure from the start, or the straight approach to the goal, is blocked or not allowed.
    #[error("there is no room to drive {travel} m straight at the {}", if *stop == 0 { "start" } else { "goal" })]
    NoStraight {
        /// Which stop.
        stop: usize,
        /// Negative in reverse.
        travel: f64,
    },
    /// The [budget](crate::Planner::with_budget) ran out, or the [observer](crate::Planner::with_observer) broke off.
    /// There may still be a route.
    #[error("the search was stopped before it had an answer")]
    Stopped,
    /// The Lee wave of [`Method::Quadtree`](crate::Method::Quadtree) would need this many cells, at a byte each.
    /// There may still be a route.
    #[error(
        "the quadtree's wave would need {0} cells for this trip; the limit is {most}, so use another method",
        most = MOST_QUADTREE_CELLS
    )]
    TooManyCells(u64),
}

impl From<Stopped> for PlanError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// How a robot fails to fit at some place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstruction {
    /// How far it reaches into an obstacle: its radius less the place's [clearance](crate::Field::clearance).
    /// For a body with a footprint: how much of its margin it lacks or, if it touches, how far it has to move.
    pub overlap: f64,
    /// The nearest place where it fits, unless it fits nowhere.
    pub nearest_free: Option<Point>,
}

/// What separates two places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blockage {
    /// The narrowest gap on the widest way between them.
    Gap(Gap),
    /// An outline without any gap, so that no robot would pass.
    Sealed {
        /// The outline's number.
        obstacle: usize,
        /// Where the straight line between the places first meets it.
        at: Point,
    },
}

/// A gap between two obstacles. Its width is 0 where they touch at a corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// The nearest points of the obstacles on its two sides.
    pub between: [Point; 2],
}

impl Gap {
    /// The distance across.
    pub fn width(&self) -> f64 {
        (self.between[1] - self.between[0]).norm()
    }

    /// The middle of the gap.
    pub fn center(&self) -> Point {
        self.between[0] + (self.between[1] - self.between[0]) / 2.0
    }

    /// The radius of the largest robot that passes, unless even a point does not.
    pub fn largest_radius(&self) -> Option<f64> {
        (self.width() > 0.0).then(|| self.width() / 2.0)
    }
}
