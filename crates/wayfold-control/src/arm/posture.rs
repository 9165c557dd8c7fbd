//! Where an arm's links are.

use nalgebra::{Isometry2, Translation2, UnitComplex};
use wayfold_geom::{Edge, Point};

use super::{Joints, MAX_LINKS};

/// Where an arm's links are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Posture {
    joints: [Point; MAX_LINKS + 1],
    count: usize,
    radius: f64,
}

impl Posture {
    #[inline]
    pub(super) fn new(lengths: impl ExactSizeIterator<Item = f64>, radius: f64, angles: &Joints) -> Self {
        let count = lengths.len();
        let mut joints = [Point::origin(); MAX_LINKS + 1];
        let mut frame = Isometry2::identity();
        for (index, length) in lengths.enumerate() {
            frame = frame * UnitComplex::new(angles[index]) * Translation2::new(length, 0.0);
            joints[index + 1] = frame.translation.vector.into();
        }
        Self { joints, count, radius }
    }

    /// The base, each further joint, and the tip.
    #[inline]
    pub fn joints(&self) -> &[Point] {
        &self.joints[..=self.count]
    }

    /// The axis of a link, numbered from 0.
    #[inline]
    pub fn axis(&self, link: usize) -> Edge {
        Edge::new(self.joints[link], self.joints[link + 1])
    }

    /// The axes, from the base.
    #[inline]
    pub fn axes(&self) -> impl Iterator<Item = Edge> {
        (0..self.count).map(|link| self.axis(link))
    }

    /// From the arm's surface to a point; negative inside the arm.
    #[inline]
    pub fn gap(&self, point: Point) -> f64 {
        let squared = self.axes().map(|axis| axis.distance_squared(point)).fold(f64::INFINITY, f64::min);
        libm::sqrt(squared) - self.radius
    }

    /// The least gap between links that share no joint; infinite for two links. Neighbours are kept apart
    /// by their joint's limits.
    pub fn self_gap(&self) -> f64 {
        let pairs = (2..self.count).flat_map(|far| (0..far - 1).map(move |near| (near, far)));
        let squared = pairs.map(|(near, far)| distance_squared(self.axis(near), self.axis(far)));
        libm::sqrt(squared.fold(f64::INFINITY, f64::min)) - 2.0 * self.radius
    }
}

fn distance_squared(a: Edge, b: Edge) -> f64 {
    let to_ends = |a: Edge, b: Edge| a.distance_squared(b.from).min(a.distance_squared(b.to));
    if a.crosses(&b) { 0.0 } else { to_ends(a, b).min(to_ends(b, a)) }
}
