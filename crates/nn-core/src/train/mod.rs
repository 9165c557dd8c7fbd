//! Back-propagation. Every sum has a fixed order and every function is our own or libm's, so a seed gives the
//! same bits on any CPU. ndarray only holds the data: its matrix product depends on the CPU.

mod backprop;
mod data;
mod error;
mod loss;
mod optimizer;
mod product;
mod random;
mod session;

use core::ops::ControlFlow;

use ndarray::ArrayView2;

use self::data::Data;
pub use self::error::TrainError;
pub use self::loss::Loss;
pub use self::optimizer::Optimizer;
use self::session::Session;
use crate::{Activation, Layer, Model, Network, Origin};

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
    /// What is made small. By default, the squared error.
    pub loss: Loss,
    /// How the weights move. By default, Adam at a rate of 0.01.
    pub optimizer: Optimizer,
    /// The most rows that make one step. By default, 32.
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

/// The state after an epoch.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// How many epochs have been run.
    pub epoch: usize,
    /// The mean loss of the training rows, each as it was when its batch was trained on.
    pub loss: f64,
    /// The loss of the rows that are held back.
    pub validation_loss: Option<f64>,
    /// The network as it is now.
    pub network: Network<'a>,
}

/// Why training ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// The loss came down to the target.
    TargetReached,
    /// The validation loss stopped falling.
    NoImprovement,
    /// The callback asked for it.
    Callback,
    /// All the epochs were run.
    OutOfEpochs,
}

/// How training went. The losses are those of the weights that were kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// Why it ended.
    pub stop: StopReason,
    /// How many epochs were run.
    pub epochs: usize,
    /// On the training rows.
    pub loss: f64,
    /// On the rows that were held back.
    pub validation_loss: Option<f64>,
}

impl Training {
    /// Trains a new model from [random weights](Model::random). Each row of the data is one example.
    pub fn fit(
        &self,
        layers: &[Layer],
        inputs: ArrayView2<'_, f32>,
        targets: ArrayView2<'_, f32>,
    ) -> Result<(Model, Report), TrainError> {
        let mut model = Model::random(inputs.ncols(), layers, self.seed).map_err(TrainError::Shape)?;
        let report = self.train(&mut model, inputs, targets, |_| ControlFlow::Continue(()))?;
        Ok((model, report))
    }

    /// Trains a model further, and calls `watch` after each epoch. On an error the model is left as it was.
    pub fn train(
        &self,
        model: &mut Model,
        inputs: ArrayView2<'_, f32>,
        targets: ArrayView2<'_, f32>,
        watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Report, TrainError> {
        self.check(model)?;
        let data = Data::new(model, self.loss, inputs, targets)?;
        let (parameters, report) = Session::new(self, model, &data)?.run(watch)?;
        model.origin = Some(Origin { seed: self.seed, data_hash: data.hash() });
        model.parameters = parameters;
        Ok(report)
    }

    fn check(&self, model: &Model) -> Result<(), TrainError> {
        let require = |holds: bool, cause| if holds { Ok(()) } else { Err(TrainError::Setting(cause)) };
        let suits = model.layers.last().is_some_and(|last| self.loss.suits(last.activation));
        require(suits, "cross-entropy needs a last layer of softmax or sigmoid")?;
        let is_constant = |layer: &Layer| *layer == Layer::new(1, Activation::Softmax);
        require(!model.layers.iter().any(is_constant), "a softmax of one neuron is always 1; use a sigmoid")?;
        require(
            self.optimizer.is_sound(),
            "the rate must be above 0, and each momentum or decay from 0 to below 1",
        )?;
        require(self.batch > 0, "a batch needs at least one row")?;
        require(self.target_loss.is_none_or(|target| target >= 0.0), "the target loss must be 0 or more")?;
        require(
            self.validation.is_none_or(|it| it.share > 0.0 && it.share < 1.0),
            "the validation share must be between 0 and 1",
        )?;
        require(self.validation.is_none_or(|it| it.patience > 0), "the patience must be at least one epoch")
    }
}
