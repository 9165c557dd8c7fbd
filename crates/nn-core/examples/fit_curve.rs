//! Regression with early stopping: learns a sine wave, and compares the network with it.

use nn_core::ndarray::Array2;
use nn_core::{Activation, Layer, Training, Validation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let wave = |x: f32| (3.0 * x).sin();
    let inputs = Array2::from_shape_fn((400, 1), |(row, _)| row as f32 / 200.0 - 1.0);
    let targets = inputs.mapv(wave);

    let layers = [Layer::new(16, Activation::Tanh), Layer::new(1, Activation::Linear)];
    let training =
        Training { validation: Some(Validation { share: 0.2, patience: 50 }), ..Training::default() };
    let (model, report) = training.fit(&layers, inputs.view(), targets.view())?;
    println!("{:?} after {} epochs, with a loss of {:.1e}", report.stop, report.epochs, report.loss);

    let network = model.network();
    let mut scratch = vec![0.0; network.scratch_len()];
    for x in [-0.9, -0.3, 0.2, 0.7] {
        println!("x = {x:4}: {:6.3}, truly {:6.3}", network.run(&[x], &mut scratch)?[0], wave(x));
    }
    Ok(())
}
