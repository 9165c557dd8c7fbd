//! What a route is asked to do.

use wayfold_geom::{Point, Pose};

/// A place to be at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stop {
    /// Of the robot's reference point.
    pub position: Point,
    /// If it is left out, the planner chooses.
    pub heading: Option<f64>,
}

impl From<Pose> for Stop {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position, heading: Some(pose.heading) }
    }
}

impl From<Point> for Stop {
    fn from(position: Point) -> Self {
        Self { position, heading: None }
    }
}

/// How a route leaves its start and meets its goal. By default it may turn at once, and ends exactly at the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Docking {
    /// How many metres are straight at the start: forwards, or in reverse if it is negative.
    pub depart: f64,
    /// The same at the goal.
    pub approach: f64,
    /// How far from the goal the route may end, in metres, where that is much quicker or the goal is blocked.
    pub tolerance: f64,
    /// The same for the goal's heading, in radians.
    pub heading_tolerance: f64,
}
