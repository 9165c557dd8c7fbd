//! The Gram matrix AᵀA of a tall matrix that is made a row at a time, so that memory does not grow with the rows.
//!
//! nalgebra's product is not used, since its bits depend on the CPU. Here each entry is summed in the rows' order.

use alloc::vec;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};
use nalgebra::DMatrix;

const LANES: usize = 4;
/// A tile of sums fills half of the vector registers.
const TILE: [usize; 2] = [4, 2 * LANES];
/// So many rows are gathered at a time, and stay in the cache.
const BATCH: usize = 32;

/// `fill(row, numbers)` writes each row of A. Entries whose row and column are both under `known` may be left at 0.
pub(super) fn gram(
    rows: usize,
    width: usize,
    known: usize,
    mut fill: impl FnMut(usize, &mut [f64]),
) -> DMatrix<f64> {
    let stride = width.next_multiple_of(TILE[1]);
    let (mut sums, mut batch, level) = (vec![0.0; stride * stride], vec![0.0; BATCH * stride], Level::new());
    for first in (0..rows).step_by(BATCH) {
        let batch = &mut batch[..BATCH.min(rows - first) * stride];
        batch.chunks_mut(stride).zip(first..).for_each(|(numbers, row)| fill(row, &mut numbers[..width]));
        dispatch!(level, simd => {
            for top in (known / TILE[0] * TILE[0]..width).step_by(TILE[0]) {
                for left in (0..=top).step_by(TILE[1]) {
                    add_tile(simd, &mut sums, batch, stride, [top, left]);
                }
            }
        });
    }
    DMatrix::from_fn(width, width, |row, column| sums[row.max(column) * stride + row.min(column)])
}

// Plain loops over constant ranges are what the compiler unrolls, which keeps a tile in registers.
#[allow(clippy::needless_range_loop)]
#[inline(always)]
fn add_tile<S: Simd>(simd: S, sums: &mut [f64], batch: &[f64], stride: usize, [top, left]: [usize; 2]) {
    let mut tile = [[f64x4::splat(simd, 0.0); 2]; TILE[0]];
    for numbers in batch.chunks_exact(stride) {
        let (factors, values) = (&numbers[top..top + TILE[0]], &numbers[left..left + TILE[1]]);
        let values = [f64x4::from_slice(simd, &values[..LANES]), f64x4::from_slice(simd, &values[LANES..])];
        for row in 0..TILE[0] {
            let factor = f64x4::splat(simd, factors[row]);
            tile[row][0] += factor * values[0];
            tile[row][1] += factor * values[1];
        }
    }
    for row in 0..TILE[0] {
        for half in 0..2 {
            let sums = &mut sums[(top + row) * stride + left + half * LANES..][..LANES];
            (f64x4::from_slice(simd, sums) + tile[row][half]).store_slice(sums);
        }
    }
}

#[test]
fn it_has_the_bits_of_plain_sums_taken_a_batch_at_a_time() {
    let entry = |row: usize, column: usize| libm::sin((row * 31 + column * 7) as f64);
    for (rows, width, known) in [(1, 1, 0), (70, 13, 0), (33, 24, 9)] {
        let found = gram(rows, width, known, |row, numbers| {
            numbers.iter_mut().enumerate().for_each(|(column, number)| *number = entry(row, column));
        });
        for (i, j) in (known..width).flat_map(|i| (0..width).map(move |j| (i, j))) {
            let batch =
                |first: usize| (first..rows.min(first + BATCH)).map(|row| entry(row, i) * entry(row, j));
            assert_eq!(
                found[(i, j)],
                (0..rows).step_by(BATCH).map(|first| batch(first).sum::<f64>()).sum::<f64>()
            );
        }
    }
}
