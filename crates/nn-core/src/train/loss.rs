//! Loss functions.

use crate::{Activation, Layer};

/// How far outputs are from their targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// `(output - target)²`, averaged over the outputs and the rows.
    SquaredError,
    /// In nats, averaged over the rows. After softmax the outputs are one choice among classes; after sigmoid
    /// each is a yes or no of its own, and their losses add.
    CrossEntropy,
}

impl Loss {
    pub(super) fn suits(self, last: Activation) -> bool {
        self == Self::SquaredError || matches!(last, Activation::Softmax | Activation::Sigmoid)
    }

    pub(super) fn admits(self, target: f32) -> bool {
        if self == Self::SquaredError { target.is_finite() } else { (0.0..=1.0).contains(&target) }
    }

    /// The sum of the losses of rows.
    pub(super) fn total(self, last: Layer, outputs: &[f32], targets: &[f32]) -> f64 {
        // A saturated output gives a large loss, not an infinite one. NaN is kept, since it shows divergence.
        let negative_log = |chance: f64| -libm::log(chance.clamp(f32::MIN_POSITIVE.into(), 1.0));
        let pairs = outputs.iter().zip(targets).map(|(&y, &t)| (f64::from(y), f64::from(t)));
        match (self, last.activation) {
            (Self::SquaredError, _) => pairs.map(|(y, t)| (y - t) * (y - t)).sum::<f64>() / last.width as f64,
            (_, Activation::Softmax) => pairs.map(|(y, t)| t * negative_log(y)).sum(),
            _ => pairs.map(|(y, t)| t * negative_log(y) + (1.0 - t) * negative_log(1.0 - y)).sum(),
        }
    }

    /// The gradients of the mean loss with respect to the last layer's weighted sums.
    pub(super) fn gradients(self, last: Layer, outputs: &[f32], targets: &[f32], gradients: &mut [f32]) {
        let rows = (outputs.len() / last.width) as f32;
        let scale = if self == Self::SquaredError { 2.0 / outputs.len() as f32 } else { 1.0 / rows };
        let is_choice = (self, last.activation) == (Self::CrossEntropy, Activation::Softmax);
        let examples = outputs.chunks(last.width).zip(targets.chunks(last.width));
        for (gradients, (outputs, targets)) in gradients.chunks_mut(last.width).zip(examples) {
            let mass = if is_choice { targets.iter().sum() } else { 1.0 };
            for (gradient, (y, t)) in gradients.iter_mut().zip(outputs.iter().zip(targets)) {
                *gradient = scale * (mass * y - t);
            }
        }
        // For cross-entropy, the activation's derivative cancels out.
        if self == Self::SquaredError {
            last.activation.back(outputs, gradients, last.width);
        }
    }
}
