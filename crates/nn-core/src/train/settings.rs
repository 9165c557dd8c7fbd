//! How to train.

use super::{Loss, Optimizer};

/// How to train.
///
/// ```
/// use nn_core::ndarray::array;
/// use nn_core::{Activation, Layer, StopReason, Training};
///
/// let inputs = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
/// let targets = array![[0.0], [1.0], [1.0], [0.0]];
/// let layers = [Layer::new(8, Activation::Tanh), Layer::new(1, Activation::Linear)];
/// let training = Training { target_loss: Some(1e-4), ..Training::default() };
///
/// let (model, report) = training.fit(&layers, inputs.view(), targets.view())?;
/// assert_eq!(report.stop, StopReason::TargetReached);
/// let mut scratch = vec![0.0; model.network().scratch_len()];
/// assert!((model.network().run(&[1.0, 0.0], &mut scratch)?[0] - 1.0).abs() < 0.02);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Training {
    /// The loss function. By default, the squared error.
    pub loss: Loss,
    /// By default, Adam at a learning rate of 0.01.
    pub optimizer: Optimizer,
    /// The batch size: the most rows in one step. By default, 32.
    pub batch: usize,
    /// The most passes over the data. By default, 1000.
    pub epochs: usize,
    /// A loss on the training rows that is low enough to stop at.
    pub target_loss: Option<f64>,
    /// Rows to hold back, for early stopping.
    pub validation: Option<Validation>,
    /// For the split, the order of the rows and, in [`fit`](Self::fit), the first weights.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Self {
        let (loss, optimizer) = (Loss::SquaredError, Optimizer::adam(0.01));
        Self { loss, optimizer, batch: 32, epochs: 1000, target_loss: None, validation: None, seed: 0 }
    }
}

/// Rows that are not trained on. The weights that did best on them are the ones that are kept, unless the
/// target loss or the callback ends the training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Validation {
    /// Their share of all rows, between 0 and 1. They are drawn at random.
    pub share: f64,
    /// Training stops after this many epochs in which their loss has not been at its lowest.
    pub patience: usize,
}
