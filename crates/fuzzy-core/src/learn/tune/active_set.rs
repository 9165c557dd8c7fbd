//! Keeps a step from pushing into the limits that it already touches. If the step were only cut back afterwards, the other
//! parameters would have moved to suit a change that was never made, and the fit would stall.

use alloc::vec::Vec;

use super::parameters::Parameters;
use crate::learn::damping::Linearised;

/// A move this short downhill meets only the limits that are touched already.
const PROBE: f64 = 1e-6;
const ROUNDING: f64 = 1e-13;

/// Parameters that press on a bound are frozen. Neighbours that press on each other move as one.
pub(super) fn slide_along_limits(at: &mut Linearised, parameters: &Parameters<'_>, offsets: &[f64]) {
    let scale = PROBE / at.descent.amax().max(f64::MIN_POSITIVE);
    let asked =
        Vec::from_iter(offsets.iter().zip(&at.descent).map(|(offset, descent)| offset + scale * descent));
    let allowed = parameters.allowed(asked.clone());
    let pressed = Vec::from_iter((0..offsets.len()).filter(|&i| allowed[i] != asked[i]));
    let moved = |i: usize| allowed[i] - offsets[i];
    for group in pressed.chunk_by(|&a, &b| (moved(a) - moved(b)).abs() < ROUNDING) {
        let weight = if moved(group[0]).abs() < ROUNDING { 0.0 } else { 1.0 / group.len() as f64 };
        level(at.descent.as_mut_slice(), group, weight);
        for _ in 0..2 {
            at.curvature
                .as_mut_slice()
                .chunks_mut(offsets.len())
                .for_each(|column| level(column, group, weight));
            at.curvature.transpose_mut();
        }
    }
}

/// Sets each number of a group to their weighted sum.
fn level(numbers: &mut [f64], group: &[usize], weight: f64) {
    let mean = weight * group.iter().map(|&i| numbers[i]).sum::<f64>();
    group.iter().for_each(|&i| numbers[i] = mean);
}
