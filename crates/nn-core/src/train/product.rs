//! The matrix product of training. It takes each sum in the order that inference does, and gives the same bits.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

const LANES: usize = 8;
/// The height of a tile. Its rows share each load from the right-hand matrix, and their additions can run in parallel.
const ROWS: usize = 4;

/// A view of a matrix. `steps` are its strides in `numbers`: down a column, and along a row.
#[derive(Clone, Copy)]
pub(super) struct Strided<'a> {
    pub numbers: &'a [f32],
    pub steps: [usize; 2],
}

/// Adds `left × right` to `sums`. It and `right` are stored by rows of `width`.
#[inline(always)]
pub(super) fn add_product<S: Simd>(
    simd: S,
    sums: &mut [f32],
    width: usize,
    left: Strided<'_>,
    right: &[f32],
) {
    let (rows, mut row) = (sums.len() / width, 0);
    while row < rows {
        let left = Strided { numbers: &left.numbers[row * left.steps[0]..], ..left };
        let mut band = Band { sums: &mut sums[row * width..], width, left, right };
        row += if row + ROWS <= rows { band.add::<S, ROWS>(simd) } else { band.add::<S, 1>(simd) };
    }
}

/// The product from some row on.
struct Band<'a> {
    sums: &'a mut [f32],
    width: usize,
    left: Strided<'a>,
    right: &'a [f32],
}

// Plain loops over constant ranges are what the compiler unrolls, which keeps a tile in registers.
#[allow(clippy::needless_range_loop)]
impl<'a> Band<'a> {
    /// Does the first `HEIGHT` rows, and returns how many that is.
    #[inline(always)]
    fn add<S: Simd, const HEIGHT: usize>(&mut self, simd: S) -> usize {
        let mut column = 0;
        while column < self.width {
            column += match (self.width - column) / LANES {
                0 => self.add_column::<HEIGHT>(column),
                1 => self.add_tile::<S, HEIGHT, 1>(simd, column),
                _ => self.add_tile::<S, HEIGHT, 2>(simd, column),
            };
        }
        HEIGHT
    }

    #[inline(always)]
    fn add_tile<S: Simd, const HEIGHT: usize, const VECTORS: usize>(
        &mut self,
        simd: S,
        column: usize,
    ) -> usize {
        let (factors, width) = (self.factors::<HEIGHT>(), self.width);
        let place = |row: usize, vector: usize| row * width + column + vector * LANES;
        let mut tile = [[f32x8::splat(simd, 0.0); VECTORS]; HEIGHT];
        for row in 0..HEIGHT {
            for vector in 0..VECTORS {
                tile[row][vector] = f32x8::from_slice(simd, &self.sums[place(row, vector)..][..LANES]);
            }
        }
        let (mut term, mut start) = (0, column);
        while let Some(values) = self.right.get(start..start + VECTORS * LANES) {
            for row in 0..HEIGHT {
                let factor = f32x8::splat(simd, factors[row][term]);
                for vector in 0..VECTORS {
                    tile[row][vector] += factor * f32x8::from_slice(simd, &values[vector * LANES..][..LANES]);
                }
            }
            (term, start) = (term + self.left.steps[1], start + width);
        }
        for row in 0..HEIGHT {
            for vector in 0..VECTORS {
                tile[row][vector].store_slice(&mut self.sums[place(row, vector)..][..LANES]);
            }
        }
        VECTORS * LANES
    }

    #[inline(always)]
    fn add_column<const HEIGHT: usize>(&mut self, column: usize) -> usize {
        let (factors, mut tile) = (self.factors::<HEIGHT>(), [0.0; HEIGHT]);
        for row in 0..HEIGHT {
            tile[row] = self.sums[row * self.width + column];
        }
        let (mut term, mut start) = (0, column);
        while let Some(value) = self.right.get(start) {
            for row in 0..HEIGHT {
                tile[row] += factors[row][term] * value;
            }
            (term, start) = (term + self.left.steps[1], start + self.width);
        }
        for row in 0..HEIGHT {
            self.sums[row * self.width + column] = tile[row];
        }
        1
    }

    /// The left-hand matrix from each row on. Slices of one length need one check of bounds between them.
    #[inline(always)]
    fn factors<const HEIGHT: usize>(&self) -> [&'a [f32]; HEIGHT] {
        let (Strided { numbers, steps: [step, _] }, mut factors) = (self.left, [&[][..]; HEIGHT]);
        for row in 0..HEIGHT {
            factors[row] = &numbers[row * step..][..numbers.len() - (HEIGHT - 1) * step];
        }
        factors
    }
}
