//! The outlines of a raster's free cells, found 64 cells at a time.
//!
//! Where two blocked cells touch at a corner the outline turns round each free cell, so that the two count as
//! one obstacle.

use std::collections::TryReserveError;

use crate::outlines::{Outlines, with_room};
use crate::{MAX_CORNERS, MapError, Raster};

/// Which of the four cells round each of 64 lattice points are free. Low is the row with the lesser y.
#[derive(Clone, Copy)]
struct Quadrants {
    low_west: u64,
    low_east: u64,
    high_west: u64,
    high_east: u64,
}

impl Quadrants {
    /// Points where one cell differs from the other three.
    fn bends(&self) -> u64 {
        self.low_west ^ self.low_east ^ self.high_west ^ self.high_east
    }

    /// Points where two blocked cells touch only at their corners.
    fn pinches(&self) -> u64 {
        (self.low_west ^ self.low_east) & (self.low_west ^ self.high_west) & (self.high_west ^ self.high_east)
    }
}

/// Visits each word of lattice points, row by row, with the x of its first point and its y.
fn scan(raster: &Raster, mut visit: impl FnMut(usize, usize, Quadrants)) {
    let outside = vec![0; raster.stride()];
    let row = |y: usize| if y < raster.height() { raster.free_words(y) } else { &outside };
    for y in 0..=raster.height() {
        let (mut low_carry, mut high_carry) = (0, 0);
        for (word, (&low_east, &high_east)) in row(y.wrapping_sub(1)).iter().zip(row(y)).enumerate() {
            let (low_west, high_west) = (low_east << 1 | low_carry, high_east << 1 | high_carry);
            visit(word * 64, y, Quadrants { low_west, low_east, high_west, high_east });
            (low_carry, high_carry) = (low_east >> 63, high_east >> 63);
        }
    }
}

/// Corners in the order of the scan, each with the next one along its outline.
struct Corners {
    places: Vec<[u16; 2]>,
    next: Vec<u32>,
    /// For each x, the corner whose wall towards greater y has not ended yet.
    open_in_column: Vec<u32>,
    /// The corner whose wall towards greater x has not ended yet.
    open_in_row: u32,
}

impl Corners {
    fn add_point(&mut self, x: usize, y: usize, free: Quadrants) {
        let is_free = |quadrant: u64| quadrant >> (x % 64) & 1 == 1;
        let (low_west, high_west) = (is_free(free.low_west), is_free(free.high_west));
        let (has_west_wall, has_low_wall) = (low_west != high_west, low_west != is_free(free.low_east));
        let below = self.open_in_column[x];
        let mut add = |joins_west: bool, joins_low: bool| {
            let corner = self.places.len() as u32;
            self.places.push([x as u16, y as u16]);
            if joins_west {
                self.join(self.open_in_row, corner, high_west);
            } else {
                self.open_in_row = corner;
            }
            if joins_low {
                self.join(below, corner, low_west);
            } else {
                self.open_in_column[x] = corner;
            }
        };
        if is_free(free.pinches()) {
            add(true, low_west);
            add(false, !low_west);
        } else {
            add(has_west_wall, has_low_wall);
        }
    }

    /// Adds a wall, directed so that the free side is on its left.
    fn join(&mut self, earlier: u32, later: u32, runs_forwards: bool) {
        let (from, to) = if runs_forwards { (earlier, later) } else { (later, earlier) };
        self.next[from as usize] = to;
    }
}

pub(crate) fn trace(raster: &Raster) -> Result<Outlines, MapError> {
    let mut count = 0;
    scan(raster, |_, _, free| {
        if free.bends() | free.pinches() != 0 {
            count += (free.bends().count_ones() + 2 * free.pinches().count_ones()) as usize;
        }
    });
    if count > MAX_CORNERS {
        return Err(MapError::Corners(count));
    }
    trace_counted(raster, count).map_err(|_| MapError::Memory(count))
}

fn trace_counted(raster: &Raster, count: usize) -> Result<Outlines, TryReserveError> {
    const TAKEN: u32 = u32::MAX;
    let mut corners = Corners {
        places: with_room(count)?,
        next: with_room(count)?,
        open_in_column: vec![0; raster.width() + 1],
        open_in_row: 0,
    };
    corners.next.resize(count, 0);
    scan(raster, |first_x, y, free| {
        let mut points = free.bends() | free.pinches();
        while points != 0 {
            corners.add_point(first_x + points.trailing_zeros() as usize, y, free);
            points &= points - 1;
        }
    });

    let mut outlines = Outlines::default();
    outlines.places.on_lattice.try_reserve_exact(count)?;
    // A ring has at least four corners.
    outlines.rings.try_reserve_exact(count / 4)?;
    for mut corner in 0..count {
        let first = outlines.places.len();
        while corners.next[corner] != TAKEN {
            outlines.places.on_lattice.push(corners.places[corner]);
            corner = std::mem::replace(&mut corners.next[corner], TAKEN) as usize;
        }
        outlines.close_ring(first);
    }
    Ok(outlines)
}
