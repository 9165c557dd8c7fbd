//! Activation functions that use only addition, multiplication and division, which every CPU rounds in the same way.
//!
//! They have no branches and no calls, so the compiler turns their loops into vector instructions.

use core::f32::consts::LOG2_E;

/// What a layer does to its weighted sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Activation {
    /// From -1 to 1.
    Tanh,
    /// From 0 to 1.
    Sigmoid,
    /// `max(0, x)`
    Relu,
    /// The identity.
    Linear,
    /// Positive values that add up to 1.
    Softmax,
}

impl Activation {
    /// `values` is any number of rows of `width`.
    #[inline(always)]
    pub(crate) fn apply(self, values: &mut [f32], width: usize) {
        match self {
            Self::Tanh => map(values, tanh),
            Self::Sigmoid => map(values, |x| 1.0 / (1.0 + exp(-x))),
            Self::Relu => map(values, |x| if x < 0.0 { 0.0 } else { x }),
            Self::Linear => {}
            Self::Softmax => values.chunks_exact_mut(width).for_each(softmax),
        }
    }

    /// Back-propagates through the activation: turns the loss's gradients with respect to the activated `values` into
    /// its gradients with respect to the weighted sums.
    #[cfg(feature = "train")]
    #[inline(always)]
    pub(crate) fn back(self, values: &[f32], gradients: &mut [f32], width: usize) {
        let pairs = gradients.iter_mut().zip(values);
        match self {
            Self::Tanh => pairs.for_each(|(gradient, y)| *gradient *= 1.0 - y * y),
            Self::Sigmoid => pairs.for_each(|(gradient, y)| *gradient *= y * (1.0 - y)),
            Self::Relu => pairs.for_each(|(gradient, y)| *gradient = if *y > 0.0 { *gradient } else { 0.0 }),
            Self::Linear => {}
            Self::Softmax => {
                for (gradients, values) in gradients.chunks_exact_mut(width).zip(values.chunks_exact(width)) {
                    let mean: f32 = gradients.iter().zip(values).map(|(gradient, y)| gradient * y).sum();
                    gradients
                        .iter_mut()
                        .zip(values)
                        .for_each(|(gradient, y)| *gradient = y * (*gradient - mean));
                }
            }
        }
    }
}

/// Unlike `for_each`, this is always inlined, so it is compiled with its caller's vector instructions.
#[inline(always)]
fn map(values: &mut [f32], function: impl Fn(f32) -> f32) {
    for value in values {
        *value = function(*value);
    }
}

fn softmax(row: &mut [f32]) {
    let largest = row.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    map(row, |x| exp(x - largest));
    let sum: f32 = row.iter().sum();
    map(row, |x| x / sum);
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    // Beyond 10, tanh is 1 in `f32`.
    let (power, rest) = split_exp(2.0 * x.clamp(-10.0, 10.0));
    // exp(2x) - 1, in a form that keeps its digits near 0.
    let excess = power * rest + (power - 1.0);
    excess / (excess + 2.0)
}

/// The argument is clamped to ±80, so that neither the result nor its inverse is a subnormal number. Those are slow.
#[inline(always)]
fn exp(x: f32) -> f32 {
    let (power, rest) = split_exp(x.clamp(-80.0, 80.0));
    power * rest + power
}

/// `exp(x)` as `power * (1 + rest)`, where `power` is the nearest power of two.
#[inline(always)]
fn split_exp(x: f32) -> (f32, f32) {
    /// Adding 1.5 × 2²³ rounds to a whole number, which then stands in the lowest bits with the exponent's bias.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    /// ln 2 in two parts. The first has so few bits that its multiples are exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, (core::f64::consts::LN_2 - 355.0 / 512.0) as f32];
    let shifted = x * LOG2_E + ROUNDER;
    let doublings = shifted - ROUNDER;
    let r = x - doublings * LN_2[0] - doublings * LN_2[1];
    // The Taylor series, in pairs of terms so that they can be computed in parallel. With |r| < 0.35, its relative
    // error is under 2e-8.
    let square = r * r;
    let tail = (1.0 / 24.0 + r * (1.0 / 120.0)) + square * (1.0 / 720.0 + r * (1.0 / 5040.0));
    let rest = r + square * ((0.5 + r * (1.0 / 6.0)) + square * tail);
    (f32::from_bits(shifted.to_bits() << 23), rest)
}

#[cfg(test)]
mod tests {
    use super::Activation::{self, Sigmoid, Softmax, Tanh};

    fn of(activation: Activation, x: f32) -> f64 {
        let mut values = [x];
        activation.apply(&mut values, 1);
        values[0].into()
    }

    #[test]
    fn tanh_and_sigmoid_are_right_to_a_few_roundings_at_every_scale() {
        let sizes = (1e-30_f32.to_bits()..79_f32.to_bits()).step_by(4999).map(f32::from_bits);
        for x in sizes.flat_map(|size| [size, -size]) {
            let exact = f64::from(x);
            assert!((of(Tanh, x) / exact.tanh() - 1.0).abs() < 3e-7, "tanh({x})");
            assert!((of(Sigmoid, x) * (1.0 + (-exact).exp()) - 1.0).abs() < 3e-7, "sigmoid({x})");
            assert!(of(Tanh, x).abs() <= 1.0 && of(Sigmoid, x) <= 1.0);
        }
    }

    #[test]
    fn huge_sums_saturate() {
        assert_eq!([f32::MAX, f32::NEG_INFINITY].map(|x| of(Tanh, x)), [1.0, -1.0]);
        assert!(of(Sigmoid, f32::INFINITY) == 1.0 && of(Sigmoid, f32::MIN) < 1e-34);
        let mut rows = [1e30, 1e30, 0.0, -1e30];
        Softmax.apply(&mut rows, 2);
        assert!(rows[..3] == [0.5, 0.5, 1.0] && rows[3] < 1e-34);
    }
}
