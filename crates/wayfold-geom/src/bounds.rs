//! Boxes along the axes.

use crate::{Point, Vector};

/// A closed box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// The corner with the least x and y.
    pub min: Point,
    /// The corner with the greatest x and y.
    pub max: Point,
}

impl Bounds {
    /// Holds no point, and leaves any box that it is joined to unchanged.
    pub const EMPTY: Self = Self {
        min: Point::new(f64::INFINITY, f64::INFINITY),
        max: Point::new(f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    /// The smallest box that holds all the points.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self { min: point, max: point }))
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        // Unlike `f64::min` and `f64::max`, these compile to one instruction each.
        let (less, more) =
            (|a: f64, b: f64| if b < a { b } else { a }, |a: f64, b: f64| if b > a { b } else { a });
        Self {
            min: Point::new(less(self.min.x, other.min.x), less(self.min.y, other.min.y)),
            max: Point::new(more(self.max.x, other.max.x), more(self.max.y, other.max.y)),
        }
    }

    /// The box with `margin` added on every side.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        let step = Vector::new(margin, margin);
        Self { min: self.min - step, max: self.max + step }
    }

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> Vector {
        self.max - self.min
    }

    /// The longer of width and height.
    #[inline]
    pub fn span(&self) -> f64 {
        self.size().x.max(self.size().y)
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> Point {
        self.min + self.size() / 2.0
    }

    /// The four corners, from `min` and turning left.
    pub fn corners(&self) -> [Point; 4] {
        [self.min, Point::new(self.max.x, self.min.y), self.max, Point::new(self.min.x, self.max.y)]
    }

    /// Whether `point` is in the box or on its edge.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// The point of the box that is nearest to `point`.
    #[inline]
    pub fn nearest(&self, point: Point) -> Point {
        Point::new(point.x.max(self.min.x).min(self.max.x), point.y.max(self.min.y).min(self.max.y))
    }
}
