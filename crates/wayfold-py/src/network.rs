//! `wayfold.nn`

use std::path::PathBuf;

use nn_core::ndarray::Array2;
use nn_core::{Activation, Layer, Loss, Model, Optimizer, Report, Training, Validation};
use numpy::PyArray2;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert::{self, Object, choice, helper, not_saved, readable, refusal};
use crate::interrupt;

const ACTIVATIONS: &[(&str, Activation)] = &[
    ("tanh", Activation::Tanh),
    ("relu", Activation::Relu),
    ("sigmoid", Activation::Sigmoid),
    ("linear", Activation::Linear),
    ("softmax", Activation::Softmax),
];

/// A small perceptron, which trains to the same bits on any CPU and can be written as Rust for a microcontroller.
#[pyclass(module = "wayfold.nn", frozen)]
pub struct Network {
    model: Model,
    report: Option<Report>,
}

#[pymethods]
impl Network {
    /// Trains a network on rows of `inputs` and of `targets`, by Adam. Scale the inputs to about -1 to 1 first.
    ///
    /// `hidden` gives the widths of the hidden layers, by default `[16]`. `activation` is theirs, and `output` that of the
    /// last layer: "tanh", "relu", "sigmoid", "linear" or "softmax". `loss` is "squared_error" or "cross_entropy". With a
    /// `validation` share, it stops after `patience` epochs in which the loss on those rows has not fallen.
    #[staticmethod]
    #[pyo3(signature = (inputs, targets, *, hidden = None, activation = "tanh", output = "linear", loss = "squared_error",
        epochs = 1000, batch = 32, learning_rate = 0.01, validation = None, patience = 50, seed = 0))]
    fn fit(
        py: Python<'_>,
        inputs: &Object<'_>,
        targets: &Object<'_>,
        hidden: Option<Vec<usize>>,
        activation: &str,
        output: &str,
        loss: &str,
        epochs: usize,
        batch: usize,
        learning_rate: f64,
        validation: Option<f64>,
        patience: usize,
        seed: u64,
    ) -> PyResult<Self> {
        let (inputs, targets) =
            (singles("inputs", inputs)?, singles("targets", &helper(py, "as_rows", (targets,))?)?);
        let activation = choice("activation", activation, ACTIVATIONS)?;
        let mut layers =
            Vec::from_iter(hidden.unwrap_or(vec![16]).into_iter().map(|width| Layer::new(width, activation)));
        layers.push(Layer::new(targets.ncols(), choice("output", output, ACTIVATIONS)?));
        let training = Training {
            loss: choice(
                "loss",
                loss,
                &[("squared_error", Loss::SquaredError), ("cross_entropy", Loss::CrossEntropy)],
            )?,
            optimizer: Optimizer::adam(learning_rate as f32),
            batch,
            epochs,
            target_loss: None,
            validation: validation.map(|share| Validation { share, patience }),
            seed,
        };
        let mut model = Model::random(inputs.ncols(), &layers, seed).map_err(refusal)?;
        let report = interrupt::here(py, || {
            training.train(&mut model, inputs.view(), targets.view(), |_| interrupt::poll())
        })?;
        Ok(Self { model, report: Some(report.map_err(refusal)?) })
    }

    /// A row of outputs for each row of inputs.
    fn predict<'py>(&self, py: Python<'py>, rows: &Object<'_>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let network = self.model.network();
        let (rows, width) = convert::rows("rows", rows, &[network.inputs()])?;
        let outputs = interrupt::here(py, || {
            let (mut scratch, mut outputs) = (vec![0.0; network.scratch_len()], Vec::new());
            let rows = Vec::from_iter(rows.iter().map(|&number| number as f32));
            for (row, inputs) in rows
                .chunks(width)
                .enumerate()
                .take_while(|(row, _)| row % 256 != 0 || interrupt::poll().is_continue())
            {
                let answer = network
                    .run(inputs, &mut scratch)
                    .map_err(|error| refusal(format_args!("rows[{row}]: {error}")))?;
                outputs.extend(answer.iter().map(|&number| f64::from(number)));
            }
            PyResult::Ok(outputs)
        })??;
        convert::table(py, outputs, network.layers().last().map_or(0, |layer| layer.width))
    }

    /// On the rows that it was trained on. It is None for a network that was read.
    #[getter]
    fn loss(&self) -> Option<f64> {
        Some(self.report.as_ref()?.loss)
    }

    /// On the rows that were held back, if there were any.
    #[getter]
    fn validation_loss(&self) -> Option<f64> {
        self.report.as_ref()?.validation_loss
    }

    /// Reads a .json that `save` or `nn-core` wrote.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        const MOST_MEGABYTES: u64 = 512;
        let text =
            wayfold_formats::read_text_file(readable(py, path.clone())?, MOST_MEGABYTES).map_err(refusal)?;
        let model = serde_json::from_str(&text)
            .map_err(|error| refusal(format_args!("{}: {error}", path.display())))?;
        Ok(Self { model, report: None })
    }

    /// Writes a .json, or Rust source for a build without std (.rs).
    fn save(&self, path: PathBuf) -> PyResult<()> {
        let is_source = choice(
            "the extension",
            &path.extension().unwrap_or_default().to_string_lossy(),
            &[("json", false), ("rs", true)],
        )?;
        let text = if is_source {
            self.model.rust_source()
        } else {
            serde_json::to_string(&self.model).map_err(refusal)?
        };
        wayfold::save::bytes(&path, text.as_bytes()).map_err(not_saved)
    }

    fn __repr__(&self) -> String {
        let network = self.model.network();
        let widths: String = network.layers().iter().map(|layer| format!(" -> {}", layer.width)).collect();
        format!("<Network: {}{widths}>", network.inputs())
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Object<'py>, (String,))> {
        Ok((this.getattr("_unpickle")?, (serde_json::to_string(&this.get().model).map_err(refusal)?,)))
    }

    #[classmethod]
    fn _unpickle(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        Ok(Self { model: serde_json::from_str(json).map_err(refusal)?, report: None })
    }
}

fn singles(name: &str, value: &Object<'_>) -> PyResult<Array2<f32>> {
    let (numbers, width) = convert::rows(name, value, &[])?;
    let shape = (numbers.len() / width.max(1), width);
    Array2::from_shape_vec(shape, numbers.into_iter().map(|number| number as f32).collect()).map_err(refusal)
}
