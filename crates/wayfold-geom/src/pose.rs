//! Where a body is and which way it faces.

use core::f64::consts::TAU;

use crate::{Point, Vector, cross, direction, left_of};

/// The place of a body's reference point, and the heading of its x axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the reference point is.
    pub position: Point,
    /// Which way the body faces.
    pub heading: f64,
}

impl Pose {
    /// A pose from its coordinates and heading.
    #[inline]
    pub fn new(x: f64, y: f64, heading: f64) -> Self {
        Self { position: Point::new(x, y), heading }
    }

    /// Where a point of the body is.
    #[inline]
    pub fn to_world(&self, point: Point) -> Point {
        let ahead = direction(self.heading);
        self.position + ahead * point.x + left_of(ahead) * point.y
    }

    /// Which point of the body is at `point`.
    #[inline]
    pub fn to_body(&self, point: Point) -> Point {
        let (ahead, offset): (Vector, _) = (direction(self.heading), point - self.position);
        Point::new(ahead.dot(&offset), cross(ahead, offset))
    }

    /// The pose after a move that is given as the body sees it.
    #[inline]
    pub fn then(&self, step: &Self) -> Self {
        Self { position: self.to_world(step.position), heading: self.heading + step.heading }
    }
}

/// The same angle from -π to π.
#[inline]
pub fn wrap(angle: f64) -> f64 {
    angle - TAU * libm::rint(angle / TAU)
}
