//! Occupancy grids, at one bit a cell.

use ndarray::ArrayView2;
use wayfold_geom::{Bounds, Point};

use crate::{MAX_RASTER_SIDE, MapError};

/// A cell of a raster. It covers the square from (column, row) to (column + 1, row + 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Counted along the raster's x axis.
    pub column: usize,
    /// Counted along the raster's y axis.
    pub row: usize,
}

impl Cell {
    pub(crate) fn corner(self) -> Point {
        Point::new(self.column as f64, self.row as f64)
    }
}

/// A grid of free and blocked cells. Everything outside it is blocked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "occupancy grid")]
pub struct Raster {
    width: usize,
    height: usize,
    /// Set bits are free cells, so that padding reads as blocked. Each row has at least one bit of it.
    free: Vec<u64>,
}

impl Raster {
    /// A raster in which every cell is blocked.
    pub fn blocked(width: usize, height: usize) -> Result<Self, MapError> {
        if ![width, height].iter().all(|side| (1..=MAX_RASTER_SIDE).contains(side)) {
            return Err(MapError::RasterSize { width, height });
        }
        Ok(Self { width, height, free: vec![0; (width / 64 + 1) * height] })
    }

    /// A raster whose cells are blocked where `is_blocked` says so.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut is_blocked: impl FnMut(Cell) -> bool,
    ) -> Result<Self, MapError> {
        let mut raster = Self::blocked(width, height)?;
        let columns: Vec<_> = (0..width).collect();
        for row in 0..height {
            raster.set_row(row, &columns, |&column| is_blocked(Cell { column, row }));
        }
        Ok(raster)
    }

    /// A raster from an array that is indexed by row, then column, and is true where blocked.
    pub fn from_array(blocked: ArrayView2<'_, bool>) -> Result<Self, MapError> {
        Self::from_fn(blocked.ncols(), blocked.nrows(), |cell| blocked[[cell.row, cell.column]])
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Whether the cell is blocked or outside the raster.
    pub fn is_blocked(&self, cell: Cell) -> bool {
        cell.row >= self.height
            || cell.column >= self.width
            || self.free_words(cell.row)[cell.column / 64] >> (cell.column % 64) & 1 == 0
    }

    /// Overwrites a row from one value for each of its cells.
    ///
    /// # Panics
    /// If the row is outside the raster, or the number of values is not its width.
    #[inline]
    pub fn set_row<T>(&mut self, row: usize, values: &[T], mut is_blocked: impl FnMut(&T) -> bool) {
        /// Multiplying eight bytes of 0 or 1 by this gathers them as the bits of the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        assert_eq!(values.len(), self.width, "a row needs one value for each column");
        let stride = self.stride();
        for (word, values) in self.free[row * stride..][..stride].iter_mut().zip(values.chunks(64)) {
            // Going through bytes lets the compiler vectorise the test.
            let mut flags = [0; 64];
            for (flag, value) in flags.iter_mut().zip(values) {
                *flag = u8::from(!is_blocked(value));
            }
            let bytes = flags.as_chunks::<8>().0;
            *word = u64::from_le_bytes(std::array::from_fn(|i| {
                (u64::from_le_bytes(bytes[i]).wrapping_mul(GATHER) >> 56) as u8
            }));
        }
    }

    /// A copy of the cells from `first` on, if there are that many.
    pub(crate) fn part(&self, first: Cell, width: usize, height: usize) -> Option<Self> {
        if first.column.checked_add(width)? > self.width || first.row.checked_add(height)? > self.height {
            return None;
        }
        let moved = |cell: Cell| Cell { column: first.column + cell.column, row: first.row + cell.row };
        Self::from_fn(width, height, |cell| self.is_blocked(moved(cell))).ok()
    }

    /// The cells that `area` overlaps, or else the nearest, and the first of them.
    pub(crate) fn window(&self, area: Bounds) -> Option<(Self, Cell)> {
        let cell = |at: Point| Cell {
            column: (at.x as usize).min(self.width - 1),
            row: (at.y as usize).min(self.height - 1),
        };
        let (first, last) = (cell(area.min), cell(area.max));
        Some((self.part(first, last.column - first.column + 1, last.row - first.row + 1)?, first))
    }

    /// Overwrites the cells from `first` on. The patch must fit.
    pub(crate) fn paste(&mut self, first: Cell, patch: &Self) {
        let stride = self.stride();
        for (row, column) in
            (0..patch.height).flat_map(|row| (0..patch.width).map(move |column| (row, column)))
        {
            let (x, is_free) = (first.column + column, !patch.is_blocked(Cell { column, row }));
            let word = &mut self.free[(first.row + row) * stride + x / 64];
            *word = *word & !(1 << (x % 64)) | u64::from(is_free) << (x % 64);
        }
    }

    /// Free where this one is blocked, within its edge.
    pub(crate) fn inverted(&self) -> Self {
        let mut free: Vec<_> = self.free.iter().map(|word| !word).collect();
        for row in free.chunks_exact_mut(self.stride()) {
            row[self.width / 64] &= (1 << (self.width % 64)) - 1;
        }
        Self { free, ..*self }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { min: Point::origin(), max: Point::new(self.width as f64, self.height as f64) }
    }

    pub(crate) fn stride(&self) -> usize {
        self.width / 64 + 1
    }

    pub(crate) fn free_words(&self, row: usize) -> &[u64] {
        &self.free[row * self.stride()..][..self.stride()]
    }
}
