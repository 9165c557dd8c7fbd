//! Classification with softmax and cross-entropy: tells which of three rings a point is in.

use nn_core::ndarray::Array2;
use nn_core::{Activation, Layer, Loss, Training};

const RINGS: [&str; 3] = ["inner", "middle", "outer"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Each row is a point of a 21 x 21 grid. Its target is 1 in the column of its ring, and 0 in the others.
    let inputs =
        Array2::from_shape_fn((441, 2), |(row, axis)| [row / 21, row % 21][axis] as f32 / 10.0 - 1.0);
    let ring = |row: usize| ((inputs[[row, 0]].hypot(inputs[[row, 1]]) / 0.45) as usize).min(2);
    let targets = Array2::from_shape_fn((441, 3), |(row, class)| f32::from(ring(row) == class));

    let layers = [Layer::new(16, Activation::Tanh), Layer::new(3, Activation::Softmax)];
    let training = Training { loss: Loss::CrossEntropy, epochs: 300, ..Training::default() };
    let (model, _) = training.fit(&layers, inputs.view(), targets.view())?;

    let network = model.network();
    let mut scratch = vec![0.0; network.scratch_len()];
    for point in [[0.1, -0.1], [-0.5, 0.4], [0.9, 0.8]] {
        let chances = network.run(&point, &mut scratch)?.iter().zip(RINGS);
        let (chance, name) = chances.max_by(|a, b| a.0.total_cmp(b.0)).ok_or("there are no outputs")?;
        println!("{point:?} is in the {name} ring, with a probability of {chance:.2}");
    }
    Ok(())
}
