//! Where a body is and which way it faces.

use core::f64::consts::TAU;

use nalgebra::{Complex, Isometry2, UnitComplex};

use crate::{Point, Vector, cross, direction, heading};

/// The place of a body's reference point, and the heading of its x axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
        self.axes().to_world(point)
    }

    /// Which point of the body is at `point`.
    #[inline]
    pub fn to_body(&self, point: Point) -> Point {
        self.axes().to_body(point)
    }

    /// The same pose, ready to move many points.
    #[inline]
    pub fn axes(&self) -> Axes {
        Axes { origin: self.position, ahead: direction(self.heading) }
    }

    /// The move to `other`, as the body sees it. It undoes [`then`](Self::then).
    #[inline]
    pub fn step_to(&self, other: &Self) -> Self {
        Self { position: self.to_body(other.position), heading: wrap(other.heading - self.heading) }
    }

    /// The pose after a move that is given as the body sees it.
    #[inline]
    pub fn then(&self, step: &Self) -> Self {
        Self { position: self.to_world(step.position), heading: self.heading + step.heading }
    }
}

impl From<Isometry2<f64>> for Pose {
    fn from(Isometry2 { rotation, translation }: Isometry2<f64>) -> Self {
        Self { position: translation.vector.into(), heading: heading(Vector::new(rotation.re, rotation.im)) }
    }
}

impl From<Pose> for Isometry2<f64> {
    fn from(Pose { position, heading }: Pose) -> Self {
        let ahead = direction(heading);
        Self::from_parts(position.into(), UnitComplex::new_unchecked(Complex::new(ahead.x, ahead.y)))
    }
}

/// A pose with its sine and cosine worked out, for moving many points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    origin: Point,
    ahead: Vector,
}

impl Axes {
    /// The unit vector along the heading.
    #[inline]
    pub fn ahead(&self) -> Vector {
        self.ahead
    }

    /// As [`Pose::step_to`].
    #[inline]
    pub fn step_to(&self, other: &Self) -> Self {
        let ahead = Vector::new(self.ahead.dot(&other.ahead), cross(self.ahead, other.ahead));
        Self { origin: self.to_body(other.origin), ahead }
    }

    /// As [`Pose::to_world`].
    #[inline]
    pub fn to_world(&self, point: Point) -> Point {
        let Self { origin, ahead } = self;
        Point::new(
            origin.x + ahead.x * point.x - ahead.y * point.y,
            origin.y + ahead.y * point.x + ahead.x * point.y,
        )
    }

    /// As [`Pose::to_body`].
    #[inline]
    pub fn to_body(&self, point: Point) -> Point {
        let (ahead, x, y) = (self.ahead, point.x - self.origin.x, point.y - self.origin.y);
        Point::new(ahead.x * x + ahead.y * y, ahead.x * y - ahead.y * x)
    }
}

/// The same angle from -π to π.
#[inline]
pub fn wrap(angle: f64) -> f64 {
    if angle.abs() <= TAU / 2.0 { angle } else { angle - TAU * libm::rint(angle / TAU) }
}
