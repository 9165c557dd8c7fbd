//! How a gradient moves the weights.

use alloc::vec;
use alloc::vec::Vec;

/// Keeps Adam from dividing by 0.
const EPSILON: f32 = 1e-8;
/// A running mean that has decayed below this is dropped, before it turns subnormal and slow.
const NEGLIGIBLE: f32 = 1e-30;

/// How a gradient moves the weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Optimizer {
    /// Plain stochastic gradient descent.
    Sgd {
        /// The step for a unit of gradient.
        rate: f32,
    },
    /// Descent along `velocity = momentum * velocity + gradient`.
    Momentum {
        /// The step for a unit of velocity.
        rate: f32,
        /// From 0 to below 1; 0.9 is usual.
        momentum: f32,
    },
    /// Adam: descent along the gradient's running mean, divided by the root of its running mean square.
    Adam {
        /// About the largest step of a weight.
        rate: f32,
        /// How much of the mean and of the square a step keeps: each from 0 to below 1.
        decays: [f32; 2],
    },
}

impl Optimizer {
    /// Adam with the usual decays, 0.9 and 0.999.
    pub const fn adam(rate: f32) -> Self {
        Self::Adam { rate, decays: [0.9, 0.999] }
    }

    pub(super) fn is_sound(self) -> bool {
        let (rate, shares) = match self {
            Self::Sgd { rate } => (rate, [0.0; 2]),
            Self::Momentum { rate, momentum } => (rate, [momentum; 2]),
            Self::Adam { rate, decays } => (rate, decays),
        };
        rate > 0.0 && rate.is_finite() && shares.iter().all(|share| (0.0..1.0).contains(share))
    }
}

/// An optimizer with its state.
pub(super) struct Descent {
    optimizer: Optimizer,
    means: Vec<f32>,
    squares: Vec<f32>,
    /// Each decay to the power of the number of steps, for Adam's bias correction.
    decay_powers: [f64; 2],
}

impl Descent {
    pub fn new(optimizer: Optimizer, parameters: usize) -> Self {
        Self {
            optimizer,
            means: vec![0.0; parameters],
            squares: vec![0.0; parameters],
            decay_powers: [1.0; 2],
        }
    }

    #[inline(always)]
    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32]) {
        let pairs = parameters.iter_mut().zip(gradient);
        match self.optimizer {
            Optimizer::Sgd { rate } => pairs.for_each(|(parameter, gradient)| *parameter -= rate * gradient),
            Optimizer::Momentum { rate, momentum } => {
                for ((parameter, gradient), velocity) in pairs.zip(&mut self.means) {
                    *velocity = flushed(momentum * *velocity + gradient);
                    *parameter -= rate * *velocity;
                }
            }
            Optimizer::Adam { rate, decays } => {
                self.decay_powers = [0, 1].map(|which| self.decay_powers[which] * f64::from(decays[which]));
                let [mean_scale, square_scale] =
                    self.decay_powers.map(|decay_powers| (1.0 / (1.0 - decay_powers)) as f32);
                for ((parameter, gradient), (mean, square)) in
                    pairs.zip(self.means.iter_mut().zip(&mut self.squares))
                {
                    *mean = flushed(decays[0] * *mean + (1.0 - decays[0]) * gradient);
                    *square = flushed(decays[1] * *square + (1.0 - decays[1]) * gradient * gradient);
                    // The square root is safe to use here: IEEE 754 requires the same bits on every CPU.
                    *parameter -= rate * mean_scale * *mean / ((square_scale * *square).sqrt() + EPSILON);
                }
            }
        }
    }
}

#[inline]
fn flushed(value: f32) -> f32 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::{Descent, Optimizer};

    #[track_caller]
    fn assert_ends_at(optimizer: Optimizer, expected: f32) {
        let (mut descent, mut parameter) = (Descent::new(optimizer, 1), [0.0]);
        [2.0, -1.0].into_iter().for_each(|gradient| descent.step(&mut parameter, &[gradient]));
        assert!((parameter[0] - expected).abs() < 1e-6, "{parameter:?}");
    }

    #[test]
    fn two_steps_are_as_worked_by_the_formulas() {
        assert_ends_at(Optimizer::Sgd { rate: 0.1 }, -0.2 + 0.1);
        assert_ends_at(Optimizer::Momentum { rate: 0.1, momentum: 0.9 }, -0.2 - 0.1 * (1.8 - 1.0));
        let (mean, square) = ((0.9 * 2.0 - 1.0) / 1.9, (0.999 * 4.0 + 1.0) / 1.999_f32);
        assert_ends_at(Optimizer::adam(0.1), -0.1 - 0.1 * mean / square.sqrt());
    }
}
