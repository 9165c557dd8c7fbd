//! The arm's 6-40-25-2 perceptron, which learns the table of 256 situations.

use anyhow::{Result, ensure};
use arm_planner::paper::{Situation, decode, final_step};
use indicatif::ProgressBar;
use nn_core::{Activation, Layer, Model, Optimizer, Training};

use super::{Recipe, fit};

pub const RECIPE: Recipe =
    Recipe { name: "arm", file: "crates/arm-planner/src/paper/weights.rs", train, check };

/// How far an output may be from its code. At 0.5 it would round to another.
const MAX_ERROR: f32 = 0.1;

fn rows() -> impl Iterator<Item = Situation> {
    (0..=u8::MAX).map(Situation::row)
}

/// No row is held out: the table is all that the network will ever be asked.
fn train(bar: &ProgressBar) -> Result<(Model, String)> {
    let examples: Vec<_> = rows().map(|row| (row.inputs(), row.codes().map(f32::from))).collect();
    let layers = [(40, Activation::Tanh), (25, Activation::Tanh), (2, Activation::Linear)];
    let training = Training {
        optimizer: Optimizer::adam(0.005),
        target_loss: Some(2e-4),
        seed: 1,
        ..Training::default()
    };
    fit(&training, &layers.map(|(width, activation)| Layer::new(width, activation)), &examples, bar)
}

fn check() -> Result<String> {
    let errors =
        rows().flat_map(|row| [0, 1].map(|at| (row.outputs()[at] - f32::from(row.codes()[at])).abs()));
    let worst = errors.fold(0.0, f32::max);
    ensure!(worst <= MAX_ERROR, "an output is {worst} from its code");
    printed_rows()?;
    printed_rules()?;
    Ok(format!("all 256 rows within {worst:.3} of their codes; the paper's four rows and two rules hold"))
}

/// Through the network and the decoder. `None` is one step, whose side is the code's sign.
fn printed_rows() -> Result<()> {
    let (d1l, d1r, d2l, d2r, max) = (0.11, 0.12, 0.07, 0.14, 0.3);
    for (number, sides, stated) in [
        (0b0000_0000, [1, 1], [Some(max), Some(max)]),
        (0b0000_1111, [1, 1], [Some(f64::min(d1l, d2l)), Some(d2l)]),
        (0b0010_0110, [1, 1], [Some(d1l), None]),
        (0b1101_0001, [-1, -1], [None, Some(-max)]),
    ] {
        let codes = Situation::row(number).outputs().map(|output| output.round() as i8);
        let got = decode(codes, &[[Some(d1l), Some(d1r)], [Some(d2l), Some(d2r)]], max);
        ensure!(got == stated && codes.map(i8::signum) == sides, "row {number:08b} gives {codes:?}: {got:?}");
    }
    Ok(())
}

/// Where the first or the last rule fires alone, the step is the middle of the top of "3 steps", 5/8 to 1.
fn printed_rules() -> Result<()> {
    for side in [-1.0, 1.0] {
        let got = final_step(0.3 * side, side, 0.2 * side);
        ensure!((got - 0.8125 * side).abs() < 1e-12, "a printed rule gives {got}");
    }
    Ok(())
}
