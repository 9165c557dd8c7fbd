//! The shapes that a field is built from.

use std::f64::consts::PI;

use wayfold_geom::{Bounds, Point, direction};

use crate::MapError;
use crate::frame::MAX_COORDINATE;

/// An area. Its rings may wind either way, cross themselves, and repeat their first point or not. Any part of a ring
/// that bounds no area, such as a spike, is a thin wall.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    /// The outer ring.
    pub outline: Vec<Point>,
    /// Rings that are cut out of it.
    pub holes: Vec<Vec<Point>>,
}

impl Polygon {
    /// A polygon without holes.
    pub fn new(outline: impl IntoIterator<Item = Point>) -> Self {
        Self { outline: outline.into_iter().collect(), holes: Vec::new() }
    }

    /// A box along the axes, from two opposite corners.
    pub fn rectangle(corner: Point, opposite: Point) -> Self {
        Self::new(Bounds::around([corner, opposite]).corners())
    }

    pub(crate) fn checked_bounds(&self) -> Result<Bounds, MapError> {
        checked_bounds(self.outline.iter().chain(self.holes.iter().flatten()))
    }
}

/// Something that a robot must not enter. Obstacles may touch and overlap.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// An area, whose holes are free.
    Polygon(Polygon),
    /// A round obstacle. It is planned round as a polygon that encloses it and stands out by at most 0.1 mm,
    /// or 0.002% of the radius if that is more.
    Disc {
        /// Its middle.
        center: Point,
        /// Its radius, which may be 0.
        radius: f64,
    },
    /// A thin wall through these points, or a thin post if there is one.
    Line(Vec<Point>),
}

impl Obstacle {
    /// Holds the place of one that was removed.
    pub(crate) const NOTHING: Self = Self::Line(Vec::new());

    /// A polygon without holes.
    pub fn polygon(outline: impl IntoIterator<Item = Point>) -> Self {
        Self::Polygon(Polygon::new(outline))
    }

    /// A box along the axes, from two opposite corners.
    pub fn rectangle(corner: Point, opposite: Point) -> Self {
        Self::Polygon(Polygon::rectangle(corner, opposite))
    }

    pub(crate) fn checked_bounds(&self) -> Result<Bounds, MapError> {
        match self {
            Self::Polygon(polygon) => polygon.checked_bounds(),
            Self::Disc { center, radius } if radius.is_finite() && *radius >= 0.0 => {
                Ok(checked_bounds([center])?.grown(*radius))
            }
            Self::Disc { radius, .. } => Err(MapError::DiscRadius(*radius)),
            Self::Line(points) => checked_bounds(points),
        }
    }
}

fn checked_bounds<'a>(points: impl IntoIterator<Item = &'a Point>) -> Result<Bounds, MapError> {
    points.into_iter().try_fold(Bounds::EMPTY, |bounds, &point| {
        match [point.x, point.y].into_iter().find(|value| value.is_nan() || value.abs() > MAX_COORDINATE) {
            Some(value) => Err(MapError::Coordinate(value)),
            None => Ok(bounds.union(&Bounds::around([point]))),
        }
    })
}

/// A regular polygon whose sides touch the disc. Four of them face along the axes, so that a gap between
/// discs in a row keeps its exact width.
pub(crate) fn enclosing_ring(center: Point, radius: f64) -> impl DoubleEndedIterator<Item = Point> {
    const STAND_OUT: f64 = 1e-4;
    const MOST_SIDES: f64 = 512.0;
    let needed = PI / libm::acos(radius / (radius + STAND_OUT));
    let sides = ((needed / 4.0).ceil() * 4.0).min(MOST_SIDES);
    let reach = radius / libm::cos(PI / sides);
    (0..sides as u32).map(move |i| center + direction(f64::from(2 * i + 1) * PI / sides) * reach)
}
