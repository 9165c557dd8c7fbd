//! Rings of corners, as they are before they become [`Walls`](crate::Walls).

use std::collections::TryReserveError;
use std::ops::Range;

use wayfold_geom::{Point, cross};

/// The corners' positions. A raster's corners come first, as whole numbers, which take a quarter of the memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    pub on_lattice: Vec<[u16; 2]>,
    pub others: Vec<Point>,
}

impl Places {
    #[inline]
    pub fn len(&self) -> u32 {
        (self.on_lattice.len() + self.others.len()) as u32
    }

    #[inline]
    pub fn get(&self, corner: u32) -> Point {
        match self.on_lattice.get(corner as usize) {
            Some(&[x, y]) => Point::new(x.into(), y.into()),
            None => self.others[corner as usize - self.on_lattice.len()],
        }
    }
}

/// Closed rings of corners, stored end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outlines {
    pub places: Places,
    pub rings: Vec<Range<u32>>,
}

impl Outlines {
    /// Adds a ring, unless it has no corners.
    pub fn push(&mut self, ring: impl IntoIterator<Item = Point>) {
        let first = self.places.len();
        self.places.others.extend(ring);
        self.close_ring(first);
    }

    /// Makes a ring of the corners from `first` on, if there are any.
    pub fn close_ring(&mut self, first: u32) {
        self.rings.extend(Some(first..self.places.len()).filter(|ring| !ring.is_empty()));
    }

    pub fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = Point>> {
        self.rings.iter().map(|ring| ring.clone().map(|corner| self.places.get(corner)))
    }
}

impl<Ring: IntoIterator<Item = Point>> FromIterator<Ring> for Outlines {
    fn from_iter<Rings: IntoIterator<Item = Ring>>(rings: Rings) -> Self {
        let mut outlines = Self::default();
        rings.into_iter().for_each(|ring| outlines.push(ring));
        outlines
    }
}

/// A ring's signed area: positive if it runs anticlockwise. The rounding error grows only with the ring's length, so even a
/// thin wall gets the right sign.
pub(crate) fn area(mut ring: impl Iterator<Item = Point>) -> f64 {
    let Some(first) = ring.next() else { return 0.0 };
    ring.fold((0.0, first), |(sum, from), to| (sum + cross(from - first, to - from), to)).0 / 2.0
}

/// An empty vector with room for `count`. A map within the limits may still need more memory than there is.
pub(crate) fn with_room<T>(count: usize) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map(|()| items)
}
