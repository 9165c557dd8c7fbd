//! The largest cells, which cover the whole field.

use std::sync::OnceLock;

use wayfold_geom::{Bounds, Point};
use wayfold_map::Splice;

use super::cell::Zones;
use crate::effort::{Effort, Stopped, Work};
use crate::inflated::Inflated;

/// A cell's column and row. It begins at these times the cells' size, which is a power of two, so that the
/// borders of all sizes line up exactly.
pub(crate) type CellIndex = [i64; 2];

pub(crate) fn cell_bounds([column, row]: CellIndex, size: f64) -> Bounds {
    let corner = |extra: i64| Point::new((column + extra) as f64 * size, (row + extra) as f64 * size);
    Bounds { min: corner(0), max: corner(1) }
}

pub(crate) fn cell_at(point: Point, size: f64) -> CellIndex {
    [point.x, point.y].map(|value| (value / size).floor() as i64)
}

/// The largest cells, which cover the whole field. Each finds its zones when a wave first comes to it.
pub(crate) struct Grid {
    pub size: f64,
    first: CellIndex,
    shape: [i64; 2],
    zones: Vec<OnceLock<Zones>>,
}

impl Grid {
    pub fn new(inflated: &Inflated) -> Self {
        /// At most about this many cells lie along the field's longer side.
        const CELLS_ACROSS: f64 = 64.0;
        let walls = if inflated.walls.is_empty() {
            Bounds::around([Point::origin()])
        } else {
            inflated.walls.bounds()
        };
        let covered = walls.grown(if inflated.field.is_bounded() { 0.0 } else { inflated.radius });
        let least = (covered.span() / CELLS_ACROSS)
            .max(4.0 * inflated.radius)
            .max(inflated.grain.min(covered.span() / 8.0));
        let size = libm::exp2(libm::log2(least.max(1e-3)).ceil());
        // Round a field without an edge there must be room to go.
        let covered = covered.grown(if inflated.field.is_bounded() { 0.0 } else { size / 2.0 });
        let (first, last) = (cell_at(covered.min, size), cell_at(covered.max, size));
        let shape = [0, 1].map(|axis| last[axis] - first[axis] + 1);
        Self { size, first, shape, zones: vec![OnceLock::new(); (shape[0] * shape[1]) as usize] }
    }

    /// Finds every cell's zones now.
    pub fn prepare(&self, inflated: &Inflated, effort: &Effort) -> Result<(), Stopped> {
        let row = |row: usize| {
            (0..self.shape[0]).for_each(|column| {
                _ = self.zones(inflated, [self.first[0] + column, self.first[1] + row as i64])
            });
            Ok(())
        };
        effort.share(self.shape[1] as usize, Work::Preparing, row).map(drop)
    }

    /// Forgets the zones near the changes, or all if the field has outgrown the cells.
    pub fn update(&mut self, inflated: &Inflated, splices: &[Splice]) {
        let fresh = Self::new(inflated);
        if (fresh.size, fresh.first, fresh.shape) != (self.size, self.first, self.shape) {
            *self = fresh;
        }
        for area in splices.iter().map(|splice| splice.area.grown(2.0 * inflated.zone_radius())) {
            let [first, last] = [area.min, area.max].map(|corner| cell_at(self.entry(corner), self.size));
            for cell in
                (first[0]..=last[0]).flat_map(|column| (first[1]..=last[1]).map(move |row| [column, row]))
            {
                self.slot(cell).and_then(|slot| self.zones[slot].take());
            }
        }
    }

    pub(super) fn slot(&self, cell: CellIndex) -> Option<usize> {
        let [column, row] = [0, 1].map(|axis| cell[axis] - self.first[axis]);
        let is_inside = (0..self.shape[0]).contains(&column) && (0..self.shape[1]).contains(&row);
        is_inside.then(|| (row * self.shape[0] + column) as usize)
    }

    pub(super) fn zones(&self, inflated: &Inflated, cell: CellIndex) -> Option<&Zones> {
        Some(self.zones[self.slot(cell)?].get_or_init(|| Zones::new(inflated, cell_bounds(cell, self.size))))
    }

    /// All that the cells cover.
    pub fn bounds(&self) -> Bounds {
        let last = [0, 1].map(|axis| self.first[axis] + self.shape[axis] - 1);
        cell_bounds(self.first, self.size).union(&cell_bounds(last, self.size))
    }

    /// `point`, or for one beyond the cells the nearest point of them, which it can go straight to.
    pub fn entry(&self, point: Point) -> Point {
        self.bounds().nearest(point)
    }
}
