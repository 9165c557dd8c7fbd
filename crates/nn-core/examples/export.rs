//! Trains a network for XOR, and prints it as Rust source for firmware that has no allocator.
//!
//!     cargo run -p nn-core --example export > network.rs
//!
//! The firmware adds `mod network;`, and calls `network::NETWORK.run(&inputs, &mut scratch)`.

use nn_core::ndarray::array;
use nn_core::{Activation, Layer, Training};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let inputs = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let targets = array![[0.0], [1.0], [1.0], [0.0]];
    let layers = [Layer::new(8, Activation::Tanh), Layer::new(1, Activation::Linear)];
    let training = Training { target_loss: Some(1e-4), ..Training::default() };
    let (model, report) = training.fit(&layers, inputs.view(), targets.view())?;
    eprintln!("{:?} after {} epochs", report.stop, report.epochs);
    print!("{}", model.rust_source());
    Ok(())
}
