//! A robot's outline.

use crate::{Bounds, Edge, Point};

/// The most corners that a footprint may have.
const MAX_FOOTPRINT_CORNERS: usize = 64;

/// Why points make no footprint.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FootprintError {
    /// There are too few corners, or too many.
    #[error("it has {0} corners; it must have from 3 to {MAX_FOOTPRINT_CORNERS}")]
    Corners(usize),
    /// A coordinate or the radius is not a usable number.
    #[error("{0} is not a usable size; it must be within 1000 m, and a radius must be positive")]
    Size(f64),
    /// The outline meets itself.
    #[error("it crosses or touches itself, at the edges from corners {0} and {1}")]
    SelfCrossing(usize, usize),
}

/// A polygon or a disc about the robot's reference point, with x forward.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "Shape", try_from = "Shape"))]
pub struct Footprint {
    /// Held in place, so that a controller needs no allocator.
    corners: [Point; MAX_FOOTPRINT_CORNERS],
    count: usize,
    radius: f64,
    reach: f64,
    bounds: Bounds,
    /// Whether it is its own bounds, as most robots are.
    is_box: bool,
}

impl core::fmt::Debug for Footprint {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter
            .debug_struct("Footprint")
            .field("corners", &self.corners())
            .field("radius", &self.radius)
            .finish()
    }
}

/// A footprint as it is serialised. It is checked again when it is read.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
enum Shape {
    Disc(f64),
    Polygon(Vec<Point>),
}

#[cfg(feature = "serde")]
impl From<Footprint> for Shape {
    fn from(footprint: Footprint) -> Self {
        if footprint.radius > 0.0 {
            Self::Disc(footprint.radius)
        } else {
            Self::Polygon(footprint.corners().to_vec())
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Shape> for Footprint {
    type Error = FootprintError;

    fn try_from(shape: Shape) -> Result<Self, FootprintError> {
        match shape {
            Shape::Disc(radius) => Self::disc(radius),
            Shape::Polygon(corners) => Self::polygon(corners),
        }
    }
}

const AT_ORIGIN: [Point; MAX_FOOTPRINT_CORNERS] = [Point::new(0.0, 0.0); MAX_FOOTPRINT_CORNERS];
const LARGEST: f64 = 1000.0;

impl Footprint {
    /// A disc round the reference point.
    pub fn disc(radius: f64) -> Result<Self, FootprintError> {
        let is_usable = radius > 0.0 && radius <= LARGEST;
        let bounds = Bounds::around([Point::origin()]).grown(radius);
        is_usable
            .then_some(Self { corners: AT_ORIGIN, count: 1, radius, reach: radius, bounds, is_box: false })
            .ok_or(FootprintError::Size(radius))
    }

    /// A polygon, which may be concave, wind either way, and repeat its first corner.
    pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Result<Self, FootprintError> {
        let mut footprint = Self {
            corners: AT_ORIGIN,
            count: 0,
            radius: 0.0,
            reach: 0.0,
            bounds: Bounds::EMPTY,
            is_box: false,
        };
        let mut last = None;
        for corner in corners {
            if let Some(size) =
                [corner.x, corner.y].into_iter().find(|size| size.is_nan() || size.abs() > LARGEST)
            {
                return Err(FootprintError::Size(size));
            }
            if last.replace(corner) != Some(corner) {
                if let Some(place) = footprint.corners.get_mut(footprint.count) {
                    *place = corner;
                }
                footprint.count += 1;
                footprint.reach = footprint.reach.max(corner.coords.norm());
            }
        }
        if footprint.count > 1 && last == Some(footprint.corners[0]) {
            footprint.count -= 1;
        }
        if !(3..=MAX_FOOTPRINT_CORNERS).contains(&footprint.count) {
            return Err(FootprintError::Corners(footprint.count));
        }
        footprint.corners[footprint.count..].fill(Point::origin());
        footprint.bounds = Bounds::around(footprint.corners().iter().copied());
        footprint.is_box = footprint.count == 4
            && footprint.bounds.corners().iter().all(|corner| footprint.corners().contains(corner));
        footprint
            .first_crossing()
            .map_or(Ok(footprint), |(a, b)| Err(FootprintError::SelfCrossing(a + 1, b + 1)))
    }

    fn first_crossing(&self) -> Option<(usize, usize)> {
        const TOUCHING: f64 = 1e-9;
        let count = self.count;
        let edge = |i: usize| Edge::new(self.corners[i], self.corners[(i + 1) % count]);
        let meets = |&(i, j): &(usize, usize)| match (edge(i), edge(j)) {
            (a, b) | (b, a) if a.to == b.from && (j == i + 1 || j + 1 == i + count) => {
                a.is_near(b.to, TOUCHING) || b.is_near(a.from, TOUCHING)
            }
            (a, b) => a.is_within(&b, TOUCHING),
        };
        (0..count).flat_map(|i| (i + 1..count).map(move |j| (i, j))).find(meets)
    }

    /// A polygon's corners, or a disc's center.
    #[inline]
    pub fn corners(&self) -> &[Point] {
        &self.corners[..self.count]
    }

    /// A disc's radius; 0 for a polygon.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// From each corner to the next.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        let corners = self.corners();
        let next = corners[1..].iter().chain(&corners[..1]);
        corners.iter().zip(next).map(|(&from, &to)| Edge::new(from, to))
    }

    /// How far the body reaches from the reference point.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.reach
    }

    /// The smallest box along the body's axes that holds it.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// How far `point` is outside the body, up to `limit`; negative inside it.
    #[inline]
    pub fn clearance(&self, point: Point, limit: f64) -> f64 {
        let beyond = |value: f64, least: f64, most: f64| {
            let (under, over) = (least - value, value - most);
            let most = if under > over { under } else { over };
            if most > 0.0 { most } else { 0.0 }
        };
        let Bounds { min, max } = self.bounds;
        let (x, y) = (beyond(point.x, min.x, max.x), beyond(point.y, min.y, max.y));
        match x * x + y * y {
            squared if squared > limit * limit => limit,
            squared if squared > 0.0 && self.is_box => libm::sqrt(squared).min(limit),
            _ => limit.min(-self.depth(point)),
        }
    }

    /// How far `point` is inside the body; negative outside it.
    pub fn depth(&self, point: Point) -> f64 {
        let distance =
            libm::sqrt(self.edges().map(|edge| edge.distance_squared(point)).fold(f64::MAX, f64::min));
        let is_to_the_right = |edge: &Edge| {
            (edge.from.y > point.y) != (edge.to.y > point.y)
                && (edge.side(point) > 0.0) == (edge.to.y > edge.from.y)
        };
        self.radius + if self.edges().filter(is_to_the_right).count() % 2 == 1 { distance } else { -distance }
    }
}
