//! A lane layout as plain data: what `wayfold-fleet` makes and checks, and what files hold.

use std::f64::consts::TAU;

use wayfold_geom::{Point, Pose, Segment, wrap};

use crate::SpeedLimit;

/// A directed graph of lanes. Its parts refer to each other by their places in these lists.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "roadmap", alias = "route graph", alias = "plant model", alias = "LIF")]
pub struct Layout {
    /// The vehicles that the lanes are for.
    pub vehicle_types: Vec<VehicleType>,
    /// Where lanes begin and end.
    pub nodes: Vec<Node>,
    /// The edges of the graph.
    pub lanes: Vec<Lane>,
    /// Where vehicles have work.
    pub stations: Vec<Station>,
}

/// A kind of vehicle, in one load state or in any.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VehicleType {
    /// The load states of one vehicle have the same name.
    pub name: String,
    /// Whether it carries a load, if that matters.
    pub is_loaded: Option<bool>,
}

/// A place where lanes meet.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// No other node has it.
    pub id: String,
    /// Of the vehicle's reference point.
    pub position: Point,
    /// The body's heading there, if it is always the same.
    pub heading: Option<f64>,
    /// Whether it is a place to wait or park.
    pub is_waiting_place: bool,
}

/// A way from one node to another, in one gear and with no turn on the spot.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "edge", alias = "path")]
pub struct Lane {
    /// Two lanes have the same id only if they are one edge of a file, as different vehicle types drive it.
    pub id: String,
    /// The nodes at its start and at its end.
    pub ends: [usize; 2],
    /// At least one.
    pub segments: Vec<Segment>,
    /// Whether the segments are short arcs that follow a drawn curve, and not a vehicle's own steering.
    pub is_sampled: bool,
    /// If oncoming vehicles cannot pass on it: the name of the single-lane section that it is part of.
    pub single_lane: Option<String>,
    /// One for each vehicle type that may use it.
    pub access: Vec<Access>,
}

/// How one vehicle type may use a lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    /// Its place among the layout's types.
    pub vehicle_type: usize,
    /// Of the body's fastest point.
    pub max_speed: Option<SpeedLimit>,
    /// Of a turn on the spot at either end, in radians a second.
    pub max_turn_rate: Option<f64>,
    /// At the lane's start and at its end.
    pub rotation: [Rotation; 2],
}

/// Which way a vehicle may turn on the spot at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rotation {
    /// Not at all.
    None,
    /// Anticlockwise.
    Left,
    /// Clockwise.
    Right,
    /// Either way, so it takes the shorter.
    Both,
}

/// A named place of work.
#[derive(Clone, Debug, PartialEq)]
pub struct Station {
    /// No other station has it.
    pub name: String,
    /// The nodes from which it is served; at least one.
    pub nodes: Vec<usize>,
    /// The body's heading while it is served, if that matters.
    pub heading: Option<f64>,
}

impl Lane {
    /// The body's pose as it enters the lane.
    pub fn start_pose(&self) -> Pose {
        self.segments[0].start_pose()
    }

    /// The body's pose as it leaves the lane.
    pub fn end_pose(&self) -> Pose {
        self.segments[self.segments.len() - 1].end_pose()
    }

    /// In metres.
    pub fn length(&self) -> f64 {
        self.segments.iter().map(|segment| segment.length).sum()
    }

    /// Whether it has no bend.
    pub fn is_straight(&self) -> bool {
        self.segments.iter().all(|segment| segment.curvature() == [0.0; 2])
    }

    /// Points from its start to its end, whose chords stray at most `tolerance` from it.
    pub fn points(&self, tolerance: f64) -> Vec<Point> {
        wayfold_geom::Route::new(self.segments.clone(), Vec::new()).points(tolerance)
    }

    /// How a vehicle type may use it, if it may.
    pub fn access_of(&self, vehicle_type: usize) -> Option<&Access> {
        self.access.iter().find(|access| access.vehicle_type == vehicle_type)
    }
}

impl Rotation {
    /// What both allow.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Both, only) | (only, Self::Both) => only,
            _ if self == other => self,
            _ => Self::None,
        }
    }

    /// The turn that takes a body from one heading to another, if one is allowed.
    pub fn turn(self, from: f64, to: f64) -> Option<f64> {
        match self {
            Self::None => None,
            Self::Left => Some((to - from).rem_euclid(TAU)),
            Self::Right => Some(-(from - to).rem_euclid(TAU)),
            Self::Both => Some(wrap(to - from)),
        }
    }
}

impl std::fmt::Display for VehicleType {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let state = self.is_loaded.map_or("", |is_loaded| if is_loaded { " (loaded)" } else { " (empty)" });
        write!(formatter, "{}{state}", self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_that_is_one_way_takes_the_long_way_round() {
        assert_eq!(Rotation::Both.and(Rotation::Left).turn(1.0, 0.0), Some(TAU - 1.0));
        assert_eq!(Rotation::Right.and(Rotation::Right).turn(1.0, 0.0), Some(-1.0));
        assert_eq!(Rotation::Left.and(Rotation::Right).turn(1.0, 0.0), None);
    }
}
