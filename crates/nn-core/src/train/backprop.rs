//! The loss of a batch, and its gradient.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::Simd;

use super::Loss;
use super::data::Data;
use super::product::{Strided, add_product};
use crate::{Layer, Network};

/// Buffers for the forward and backward passes over a batch. Each has a row for each example.
pub(super) struct Backprop {
    loss: Loss,
    stages: Vec<(Layer, usize, Range<usize>)>,
    /// The inputs, then the outputs of each layer.
    signals: Vec<Vec<f32>>,
    targets: Vec<f32>,
    /// The loss's gradients with respect to the weighted sums of the current layer, and of the one before it.
    gradients: [Vec<f32>; 2],
    transposed: Vec<f32>,
    pub gradient: Vec<f32>,
}

impl Backprop {
    pub fn new(network: Network<'_>, loss: Loss) -> Self {
        Self {
            loss,
            stages: network.stages().collect(),
            signals: vec![Vec::new(); network.layers.len() + 1],
            targets: Vec::new(),
            gradients: Default::default(),
            transposed: Vec::new(),
            gradient: vec![0.0; network.parameters.len()],
        }
    }

    /// The sum of the losses of some rows.
    #[inline(always)]
    pub fn forward(&mut self, simd: impl Simd, parameters: &[f32], data: &Data<'_>, rows: &[usize]) -> f64 {
        data.gather(rows, &mut self.signals[0], &mut self.targets);
        for (number, (layer, fan_in, range)) in self.stages.iter().enumerate() {
            let (before, after) = self.signals.split_at_mut(number + 1);
            let ((biases, weights), outputs) =
                (parameters[range.clone()].split_at(layer.width), &mut after[0]);
            outputs.clear();
            rows.iter().for_each(|_| outputs.extend_from_slice(biases));
            add_product(
                simd,
                outputs,
                layer.width,
                Strided { numbers: &before[number], steps: [*fan_in, 1] },
                weights,
            );
            layer.activation.apply(outputs, layer.width);
        }
        self.loss.total(self.last(), &self.signals[self.stages.len()], &self.targets)
    }

    /// Finds the gradient of the mean loss of the rows that went [forward](Self::forward) last.
    #[inline(always)]
    pub fn backward(&mut self, simd: impl Simd, parameters: &[f32]) {
        let (last, [gradients, earlier]) = (self.last(), &mut self.gradients);
        zero(gradients, self.targets.len());
        self.loss.gradients(last, &self.signals[self.stages.len()], &self.targets, gradients);
        self.gradient.fill(0.0);
        for (number, (layer, fan_in, range)) in self.stages.iter().enumerate().rev() {
            let inputs = &self.signals[number];
            let (biases, weights) = self.gradient[range.clone()].split_at_mut(layer.width);
            // A bias is the weight of an input that is always 1.
            add_product(simd, biases, layer.width, Strided { numbers: &[1.0], steps: [0, 0] }, gradients);
            add_product(
                simd,
                weights,
                layer.width,
                Strided { numbers: inputs, steps: [1, *fan_in] },
                gradients,
            );
            let Some((before, ..)) = self.stages[..number].last() else { break };
            transpose(&parameters[range.clone()][layer.width..], layer.width, &mut self.transposed);
            zero(earlier, inputs.len());
            add_product(
                simd,
                earlier,
                *fan_in,
                Strided { numbers: gradients, steps: [layer.width, 1] },
                &self.transposed,
            );
            before.activation.back(inputs, earlier, *fan_in);
            core::mem::swap(gradients, earlier);
        }
    }

    fn last(&self) -> Layer {
        self.stages[self.stages.len() - 1].0
    }
}

fn transpose(table: &[f32], width: usize, transposed: &mut Vec<f32>) {
    let height = table.len() / width;
    transposed.resize(table.len(), 0.0);
    for (column, line) in transposed.chunks_exact_mut(height).enumerate() {
        line.iter_mut().zip(table.chunks_exact(width)).for_each(|(copy, row)| *copy = row[column]);
    }
}

fn zero(table: &mut Vec<f32>, length: usize) {
    table.clear();
    table.resize(length, 0.0);
}

#[cfg(test)]
mod tests;
