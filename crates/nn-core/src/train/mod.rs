//! Back-propagation. Every sum has a fixed order and every function is our own or libm's, so a seed gives the
//! same bits on any CPU. ndarray only holds the data: its matrix product depends on the CPU.

mod backprop;
mod data;
mod error;
mod loss;
mod optimizer;
mod product;
mod random;
mod report;
mod session;
mod settings;

use core::ops::ControlFlow;

use ndarray::ArrayView2;

use self::data::Data;
pub use self::error::TrainError;
pub use self::loss::Loss;
pub use self::optimizer::Optimizer;
pub use self::report::{Progress, Report, StopReason};
use self::session::Session;
pub use self::settings::{Training, Validation};
use crate::{Activation, Layer, Model, Origin};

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
