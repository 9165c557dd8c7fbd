//! A square of the memory.

use wayfold_geom::Point;

use super::Seen;

/// The cells along a tile's side.
pub(crate) const TILE: i64 = 32;
pub(crate) const TILE_CELLS: usize = (TILE * TILE) as usize;

/// A cell's column and row.
pub(crate) type Index = [i64; 2];

/// A tile's column and row. A pair hashes much quicker than an array.
pub(crate) type TileKey = (i64, i64);

/// The tile that holds a cell, and the cell's number within it.
#[inline]
pub(crate) fn split([x, y]: Index) -> (TileKey, usize) {
    const BITS: u32 = TILE.ilog2();
    ((x >> BITS, y >> BITS), ((y & (TILE - 1)) * TILE + (x & (TILE - 1))) as usize)
}

#[inline]
pub(super) fn cell_at(point: Point, cells_a_metre: f64) -> Index {
    // `floor` is a library call on some targets.
    let floor = |value: f64| value as i64 - i64::from(value < (value as i64) as f64);
    [floor(point.x * cells_a_metre), floor(point.y * cells_a_metre)]
}

/// A tile's first cell.
#[inline]
pub(crate) fn corner((x, y): TileKey) -> Index {
    [x * TILE, y * TILE]
}

/// How a surface is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Sensed,
    /// It may well not be there: it came into free space, or was seen from afar or as a wide sonar arc.
    Doubtful,
    /// It is never forgotten. A sensor looks straight through glass, or over a stairwell.
    Map,
}

impl Source {
    pub fn sensed(is_doubtful: bool) -> Self {
        if is_doubtful { Self::Doubtful } else { Self::Sensed }
    }
}

/// Where in an occupied cell a surface is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub at: Point,
    pub cell: usize,
    pub source: Source,
    /// Whether it can hide between two of a lidar's beams.
    pub is_thin: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub seen: [Seen; TILE_CELLS],
    /// The square of the distance from each cell's centre to the nearest mark, in cells.
    pub squared: [f32; TILE_CELLS],
    pub marks: Vec<Mark>,
    /// Whether the map's walls have been copied in.
    pub is_mapped: bool,
}

impl Tile {
    pub fn unseen() -> Box<Self> {
        Box::new(Self {
            seen: [Seen::Unseen; TILE_CELLS],
            squared: [f32::MAX; TILE_CELLS],
            marks: Vec::new(),
            is_mapped: false,
        })
    }

    /// Lowers the distances within `reach` of a place, which is in cells from this tile's first centre.
    pub fn stamp(&mut self, [x, y]: [f32; 2], reach: f32) {
        const SIDE: usize = TILE as usize;
        let across: [f32; SIDE] = std::array::from_fn(|column| (column as f32 - x) * (column as f32 - x));
        let rows = (y - reach).max(0.0) as usize..((y + reach + 1.0).max(0.0) as usize).min(SIDE);
        for row in rows {
            let up = (row as f32 - y) * (row as f32 - y);
            for (squared, across) in self.squared[row * SIDE..][..SIDE].iter_mut().zip(across) {
                *squared = if across + up < *squared { across + up } else { *squared };
            }
        }
    }
}
