//! How an engine does on rows that it was not fitted to.

use alloc::vec::Vec;

/// One output on the fifth of the rows that training did not see.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldOut {
    /// For each row, the target and then the engine's value.
    pub pairs: Vec<[f64; 2]>,
    /// The root of their mean squared difference, in the target's units.
    pub error: f64,
    /// The target's standard deviation, over all rows. It is the error of always answering the mean.
    pub deviation: f64,
}

impl HeldOut {
    pub(super) fn new(pairs: Vec<[f64; 2]>, deviation: f64) -> Self {
        let misses = pairs.iter().map(|[target, value]| (target - value) / deviation);
        let error = libm::sqrt(misses.map(|miss| miss * miss).sum::<f64>() / pairs.len() as f64) * deviation;
        Self { pairs, error, deviation }
    }

    /// The error as a share of the deviation: Jang's non-dimensional error index.
    pub fn relative_error(&self) -> f64 {
        self.error / self.deviation
    }
}
