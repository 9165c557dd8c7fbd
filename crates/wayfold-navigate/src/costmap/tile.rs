//! The costmap's cells, the square tiles that they are stored in, and each tile's distance field.

use wayfold_geom::{Bounds, Point};

/// The cells along a tile's side.
pub(crate) const TILE: i64 = 32;
pub(crate) const TILE_CELLS: usize = (TILE * TILE) as usize;

/// A cell's column and row.
pub(crate) type Cell = [i64; 2];

/// A tile's column and row. A pair hashes much quicker than an array.
pub(crate) type TileKey = (i64, i64);

/// The tile that holds a cell, and the cell's number within it.
#[inline]
pub(crate) fn split([x, y]: Cell) -> (TileKey, usize) {
    const BITS: u32 = TILE.ilog2();
    ((x >> BITS, y >> BITS), ((y & (TILE - 1)) * TILE + (x & (TILE - 1))) as usize)
}

/// A tile's first cell.
#[inline]
pub(crate) fn corner((x, y): TileKey) -> Cell {
    [x * TILE, y * TILE]
}

/// Converts between points and cells. `cell` is a cell's side in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellGrid {
    pub cell: f64,
    cells_a_metre: f64,
}

impl CellGrid {
    pub fn new(cell: f64) -> Self {
        Self { cell, cells_a_metre: 1.0 / cell }
    }

    #[inline]
    pub fn cell_at(&self, point: Point) -> Cell {
        // `floor` is a library call on some targets.
        let floor = |value: f64| value as i64 - i64::from(value < (value as i64) as f64);
        [floor(point.x * self.cells_a_metre), floor(point.y * self.cells_a_metre)]
    }

    #[inline]
    pub fn center(&self, [x, y]: Cell) -> Point {
        Point::new((x as f64 + 0.5) * self.cell, (y as f64 + 0.5) * self.cell)
    }

    pub fn tiles_over(&self, area: Bounds) -> impl Iterator<Item = TileKey> + Clone + use<> {
        let [(left, bottom), (right, top)] = [area.min, area.max].map(|corner| split(self.cell_at(corner)).0);
        (bottom..=top).flat_map(move |y| (left..=right).map(move |x| (x, y)))
    }

    pub fn bounds_of(&self, tile: TileKey) -> Bounds {
        Bounds::around([0, TILE - 1].map(|far| self.center(corner(tile).map(|first| first + far))))
            .grown(self.cell / 2.0)
    }
}

/// One tile's distance field: the squared distance, in cells, from each cell's centre to the nearest surface point. The
/// numbers are fixed-point, so that a row is updated in a few vector instructions.
#[derive(Clone, Debug)]
pub(super) struct Distances([[i16; TILE as usize]; TILE as usize]);

impl Distances {
    pub const FAR: Self = Self([[i16::MAX; TILE as usize]; TILE as usize]);
    /// The fixed-point scale: the stored value of a squared distance of 1. A distance as long as a tile's side about fills
    /// an `i16`.
    const UNIT: f32 = 32.0;

    /// The distance, in cells, from the cell with this index to the nearest surface point.
    #[inline]
    pub fn get(&self, cell: usize) -> f64 {
        (f32::from(self.0.as_flattened()[cell]) / Self::UNIT).sqrt().into()
    }

    /// Adds a surface point: lowers the distances of the cells within `reach` metres of it.
    pub fn stamp(&mut self, cell_grid: &CellGrid, tile: TileKey, point: Point, reach: f64) {
        const SIDE: usize = TILE as usize;
        let offset = (point - cell_grid.center(corner(tile))) * cell_grid.cells_a_metre;
        let [x, y, reach] = [offset.x, offset.y, reach * cell_grid.cells_a_metre].map(|value| value as f32);
        let [across, up] = [x, y].map(Self::squares_from);
        let rows = (y - reach).max(0.0) as usize..((y + reach + 1.0).max(0.0) as usize).min(SIDE);
        for (row, up) in self.0.iter_mut().zip(up).take(rows.end).skip(rows.start) {
            for (squared, across) in row.iter_mut().zip(across) {
                *squared = across.saturating_add(up).min(*squared);
            }
        }
    }

    #[inline]
    fn squares_from(at: f32) -> [i16; TILE as usize] {
        /// 2²³. Adding it to a small `f32` leaves that number, rounded, in the low bits. A cast would not be vectorised.
        const ROUNDER: f32 = 8_388_608.0;
        let mut squares = [0; TILE as usize];
        for (index, square) in (0_i16..).zip(&mut squares) {
            let squared = (f32::from(index) - at) * (f32::from(index) - at) * Self::UNIT;
            let most = f32::from(i16::MAX);
            *square = ((if squared < most { squared } else { most }) + ROUNDER).to_bits() as i16;
        }
        squares
    }
}

/// Drops the tiles that are farthest from the robot's, if there are more than about 90 MB of them.
pub(super) fn trim<T>(tiles: &mut rustc_hash::FxHashMap<TileKey, T>, (x, y): TileKey) {
    const MOST_TILES: usize = 16_384;
    if tiles.len() > MOST_TILES {
        let distance = |tile: &TileKey| (tile.0 - x).abs().max((tile.1 - y).abs());
        let mut distances: Vec<_> = tiles.keys().map(distance).collect();
        let limit = *distances.select_nth_unstable(MOST_TILES - MOST_TILES / 16).1;
        tiles.retain(|tile, _| distance(tile) < limit);
    }
}
