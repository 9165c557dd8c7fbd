//! Bounding discs. The searches represent every obstacle by these.

use wayfold_geom::Bounds;

use crate::{Point, Posture};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc {
    pub center: Point,
    pub radius: f64,
}

impl Disc {
    pub fn point(&center: &Point) -> Self {
        Self { center, radius: 0.0 }
    }

    #[inline]
    pub fn gap(&self, posture: &Posture) -> f64 {
        posture.gap(self.center) - self.radius
    }

    /// Halves the points, as a k-d tree does, until each part fits in a disc of this radius. It sorts them by part, and
    /// gives each part's disc and number of points.
    pub fn cover(points: &mut [Point], most: f64) -> Vec<(Self, usize)> {
        if points.is_empty() {
            return Vec::new();
        }
        let bounds = Bounds::around(points.iter().copied());
        let (center, axis) = (bounds.center(), (bounds.max - bounds.min).imax());
        let radius = points.iter().map(|point| (point - center).norm_squared()).fold(0.0, f64::max).sqrt();
        if radius <= most {
            return vec![(Self { center, radius }, points.len())];
        }
        points.sort_by_key(|point| point[axis] > center[axis]);
        let (low, high) = points.split_at_mut(points.partition_point(|point| point[axis] <= center[axis]));
        [Self::cover(low, most), Self::cover(high, most)].concat()
    }
}
