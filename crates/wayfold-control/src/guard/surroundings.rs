//! What the guard keeps the robot away from.

use wayfold_geom::{Point, Vector};

/// Everything that the body must keep clear of, in the body's frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings<'a> {
    /// The latest echoes and the surfaces that were sensed before. The body keeps its margin from them.
    pub surfaces: &'a [Point],
    /// Points on the edge of the space that has never been seen. The body stays out of that space.
    pub unseen: &'a [Point],
    /// The robot must be at rest before any of these can reach it.
    pub movers: &'a [Tracked],
    /// Takes it that movers may stop or turn back, but not dart aside. Someone can then walk beside the robot without
    /// slowing it.
    pub movers_keep_their_line: bool,
}

/// Something that has been seen to move, or a part of it, taken as a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tracked {
    /// Where it is now.
    pub center: Point,
    /// Over the ground, not relative to the robot.
    pub velocity: Vector,
    /// Its size.
    pub radius: f64,
    /// It may go this fast at any moment, in any direction.
    pub top_speed: f64,
}

impl Tracked {
    /// What a mover is given beyond the margin, in metres.
    pub const ELBOW_ROOM: f64 = 0.1;
}
