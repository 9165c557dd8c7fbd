//! The inner loop of inference: a vector times a matrix, which is a layer's inputs times its weights.

/// Adds `factors[i]` times row `i` to `sums`, for each row in turn. `rows` is a row-major matrix, as wide as `sums`.
///
/// Each sum is taken in that order, with no fused multiply-add. Vector instructions work on neighbouring sums, never on
/// parts of one sum. So the result is the same, bit for bit, for any vector width.
#[inline]
pub(crate) fn add_rows(sums: &mut [f32], factors: &[f32], rows: &[f32]) {
    let mut column = 0;
    while column < sums.len() {
        // The widest block fills ten of the sixteen vector registers that every x86-64 has.
        column += match sums.len() - column {
            40.. => add_block::<40>(sums, column, factors, rows),
            24.. => add_block::<24>(sums, column, factors, rows),
            16.. => add_block::<16>(sums, column, factors, rows),
            8.. => add_block::<8>(sums, column, factors, rows),
            4.. => add_block::<4>(sums, column, factors, rows),
            2.. => add_block::<2>(sums, column, factors, rows),
            _ => add_block::<1>(sums, column, factors, rows),
        };
    }
}

/// Sums `WIDTH` columns from `column` on, with their sums in registers. Returns `WIDTH`.
#[inline(always)]
fn add_block<const WIDTH: usize>(sums: &mut [f32], column: usize, factors: &[f32], rows: &[f32]) -> usize {
    let mut block = [0.0; WIDTH];
    block.copy_from_slice(&sums[column..column + WIDTH]);
    let mut start = column;
    for factor in factors {
        for (sum, value) in block.iter_mut().zip(&rows[start..start + WIDTH]) {
            *sum += factor * value;
        }
        start += sums.len();
    }
    sums[column..column + WIDTH].copy_from_slice(&block);
    WIDTH
}
