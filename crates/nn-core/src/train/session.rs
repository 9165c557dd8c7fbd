//! The loop over epochs, and when it stops.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::{Level, dispatch};

use super::backprop::Backprop;
use super::data::Data;
use super::optimizer::Descent;
use super::random::Random;
use super::{Progress, Report, StopReason, TrainError, Training};
use crate::{Model, Network};

pub(super) struct Session<'a> {
    training: &'a Training,
    /// As it was before training.
    network: Network<'a>,
    data: &'a Data<'a>,
    /// The rows that are held back, then those that are trained on.
    rows: Vec<usize>,
    held_back: usize,
    parameters: Vec<f32>,
    backprop: Backprop,
    descent: Descent,
    random: Random,
}

/// The weights with the lowest validation loss so far.
struct Best {
    loss: f64,
    epoch: usize,
    parameters: Vec<f32>,
}

impl<'a> Session<'a> {
    pub fn new(training: &'a Training, model: &'a Model, data: &'a Data<'a>) -> Result<Self, TrainError> {
        let (mut rows, mut random) = (Vec::from_iter(0..data.rows()), Random::for_rows(training.seed));
        random.shuffle(&mut rows);
        let held_back =
            training.validation.map_or(0, |it| ((it.share * rows.len() as f64).round() as usize).max(1));
        if held_back >= rows.len() {
            return Err(TrainError::Rows(rows.len(), rows.len()));
        }
        let (network, parameters) = (model.network(), model.parameters.clone());
        let (backprop, descent) =
            (Backprop::new(network, training.loss), Descent::new(training.optimizer, parameters.len()));
        Ok(Self { training, network, data, rows, held_back, parameters, backprop, descent, random })
    }

    pub fn run(
        mut self,
        mut watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<(Vec<f32>, Report), TrainError> {
        let mut best =
            self.validation_loss().map(|loss| Best { loss, epoch: 0, parameters: self.parameters.clone() });
        let (mut epoch, mut stop) = (0, None);
        while stop.is_none() && epoch < self.training.epochs {
            epoch += 1;
            let (loss, validation_loss) =
                (self.epoch().ok_or(TrainError::Diverged(epoch))?, self.validation_loss());
            if let Some((best, loss)) =
                best.as_mut().zip(validation_loss).filter(|(best, loss)| *loss < best.loss)
            {
                (best.loss, best.epoch) = (loss, epoch);
                best.parameters.copy_from_slice(&self.parameters);
            }
            let network = Network { parameters: &self.parameters, ..self.network };
            let flow = watch(&Progress { epoch, loss, validation_loss, network });
            stop = if flow.is_break() {
                Some(StopReason::Callback)
            } else {
                self.stop(loss, best.as_ref().map(|best| epoch - best.epoch))
            };
        }
        let stop = stop.unwrap_or(StopReason::OutOfEpochs);
        if let Some(best) =
            best.filter(|_| matches!(stop, StopReason::NoImprovement | StopReason::OutOfEpochs))
        {
            self.parameters = best.parameters;
        }
        let report = Report {
            stop,
            epochs: epoch,
            loss: self.training_loss(),
            validation_loss: self.validation_loss(),
        };
        if report.loss.is_finite() { Ok((self.parameters, report)) } else { Err(TrainError::Diverged(epoch)) }
    }

    /// Trains on every row once, and returns the mean loss. Nothing if training has diverged.
    fn epoch(&mut self) -> Option<f64> {
        let rows = &mut self.rows[self.held_back..];
        self.random.shuffle(rows);
        // All that this calls is inlined, and so is compiled for each width of vector that a CPU may have.
        let total = dispatch!(Level::new(), simd => {
            let mut total = 0.0;
            for batch in batches(rows, self.training.batch) {
                total += self.backprop.forward(simd, &self.parameters, self.data, batch);
                self.backprop.backward(simd, &self.parameters);
                self.descent.step(&mut self.parameters, &self.backprop.gradient);
            }
            total
        });
        (total.is_finite() && self.parameters.iter().all(|parameter| parameter.is_finite()))
            .then_some(total / rows.len() as f64)
    }

    fn stop(&mut self, running_loss: f64, idle_epochs: Option<usize>) -> Option<StopReason> {
        // The running loss costs nothing, but the weights changed while it was summed. So it is confirmed on the final
        // weights.
        if self
            .training
            .target_loss
            .is_some_and(|target| running_loss <= target && self.training_loss() <= target)
        {
            return Some(StopReason::TargetReached);
        }
        (idle_epochs? >= self.training.validation?.patience).then_some(StopReason::NoImprovement)
    }

    fn training_loss(&mut self) -> f64 {
        self.mean_loss(self.held_back..self.rows.len())
    }

    fn validation_loss(&mut self) -> Option<f64> {
        (self.held_back > 0).then(|| self.mean_loss(0..self.held_back))
    }

    fn mean_loss(&mut self, rows: core::ops::Range<usize>) -> f64 {
        let rows = &self.rows[rows];
        dispatch!(Level::new(), simd => {
            let mut total = 0.0;
            for batch in batches(rows, self.training.batch) {
                total += self.backprop.forward(simd, &self.parameters, self.data, batch);
            }
            total / rows.len() as f64
        })
    }
}

/// Batches of nearly equal size. A last batch of only a row or two would end each epoch with a noisy step.
fn batches(mut rows: &[usize], most: usize) -> impl Iterator<Item = &[usize]> {
    (1..=rows.len().div_ceil(most)).rev().map_while(move |left| rows.split_off(..rows.len().div_ceil(left)))
}
