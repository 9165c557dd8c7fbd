//! What training reaches, and when it stops.

use std::ops::ControlFlow;

use nn_core::Activation::{Linear, Relu, Sigmoid, Softmax, Tanh};
use nn_core::ndarray::{Array2, ShapeBuilder, array};
use nn_core::{Layer, Loss, Model, Optimizer, StopReason, TrainError, Training, Validation};

use crate::{rings, run};

const LAYERS: [Layer; 2] = [Layer::new(25, Tanh), Layer::new(3, Linear)];

#[test]
fn every_optimizer_and_loss_learns_the_rings() {
    let (points, classes) = rings();
    let ways = [
        (Optimizer::Sgd { rate: 0.2 }, Loss::CrossEntropy, [Relu, Softmax]),
        (Optimizer::Momentum { rate: 0.05, momentum: 0.9 }, Loss::CrossEntropy, [Tanh, Sigmoid]),
        (Optimizer::adam(0.02), Loss::SquaredError, [Sigmoid, Softmax]),
    ];
    for (optimizer, loss, [hidden, last]) in ways {
        let training = Training { optimizer, loss, epochs: 1000, ..Training::default() };
        let (model, _) = training
            .fit(&[Layer::new(16, hidden), Layer::new(3, last)], points.view(), classes.view())
            .unwrap();
        let is_right = |&row: &usize| {
            let chances = run(model.network(), &points.row(row).to_vec());
            classes[[row, (0..3).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap()]] == 1.0
        };
        let right = (0..225).filter(is_right).count();
        assert!(right >= 210, "{optimizer:?}: {right}");
    }
}

#[test]
fn the_reported_loss_is_that_of_inference() {
    let (points, classes) = rings();
    let training = Training { target_loss: Some(0.1), batch: 7, ..Training::default() };
    let (model, report) = training.fit(&LAYERS, points.view(), classes.view()).unwrap();
    let outputs = points.rows().into_iter().flat_map(|point| run(model.network(), &point.to_vec()));
    let loss =
        outputs.zip(&classes).map(|(y, &t)| (f64::from(y) - f64::from(t)).powi(2)).sum::<f64>() / 675.0;
    assert_eq!(report.stop, StopReason::TargetReached);
    assert!(loss <= 0.1 && (loss - report.loss).abs() < 1e-14, "{loss}, {report:?}");
}

#[test]
fn early_stopping_keeps_the_weights_that_did_best() {
    // Noise can only be learnt by heart, which the rows that are held back do not reward.
    let (points, _) = rings();
    let noise =
        Array2::from_shape_fn((225, 3), |(row, column)| ((row * 3 + column).pow(3) % 101) as f32 / 100.0);
    let training =
        Training { validation: Some(Validation { share: 0.3, patience: 10 }), ..Training::default() };
    let (mut model, mut seen) = (Model::random(2, &LAYERS, 0).unwrap(), Vec::new());
    let report = training.train(&mut model, points.view(), noise.view(), |progress| {
        seen.push((
            progress.validation_loss.unwrap(),
            progress.epoch,
            progress.network.parameters().to_vec(),
        ));
        ControlFlow::Continue(())
    });
    let (report, (loss, epoch, parameters)) =
        (report.unwrap(), seen.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap());
    assert_eq!(
        (report.stop, report.epochs, report.validation_loss),
        (StopReason::NoImprovement, epoch + 10, Some(*loss))
    );
    assert_eq!(model.network().parameters(), parameters);
}

#[test]
fn rows_that_are_held_back_are_not_trained_on() {
    let (inputs, targets) = (array![[1.0], [1.0]], array![[0.0], [1.0]]);
    let validation = Some(Validation { share: 0.5, patience: 1000 });
    let training = Training { validation, target_loss: Some(1e-6), ..Training::default() };
    let (_, report) = training.fit(&[Layer::new(1, Linear)], inputs.view(), targets.view()).unwrap();
    assert!(report.loss <= 1e-6 && (report.validation_loss.unwrap() - 1.0).abs() < 0.01, "{report:?}");
}

#[test]
fn the_callback_can_stop_it() {
    let ((points, classes), mut model) = (rings(), Model::random(2, &LAYERS, 0).unwrap());
    let until_third = |it: &nn_core::Progress<'_>| {
        if it.epoch == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let report = Training::default().train(&mut model, points.view(), classes.view(), until_third).unwrap();
    assert_eq!((report.stop, report.epochs), (StopReason::Callback, 3));
}

#[test]
fn the_seed_matters_and_the_layout_of_the_data_does_not() {
    let (points, classes) = rings();
    let by_columns = Array2::from_shape_fn((225, 2).f(), |at| points[at]);
    let fit = |seed, points: &Array2<f32>| {
        Training { seed, epochs: 2, ..Training::default() }
            .fit(&LAYERS, points.view(), classes.view())
            .unwrap()
            .0
    };
    assert_eq!(fit(1, &points), fit(1, &by_columns));
    assert_ne!(fit(1, &points).network(), fit(2, &points).network());
}

#[test]
fn bad_data_and_settings_are_refused_and_leave_the_model_alone() {
    let ((points, classes), usual) = (rings(), Training::default());
    let refusal = |training: Training, points: &Array2<f32>, classes: &Array2<f32>| {
        let mut model = Model::random(2, &LAYERS, 0).unwrap();
        let error = training
            .train(&mut model, points.view(), classes.view(), |_| ControlFlow::Continue(()))
            .unwrap_err();
        assert_eq!(Ok(model), Model::random(2, &LAYERS, 0));
        error
    };
    let mut holed = points.clone();
    holed[[7, 1]] = f32::NAN;
    assert_eq!(refusal(usual, &holed, &classes), TrainError::Input(7, 1));
    assert_eq!(refusal(usual, &points, &(&classes / 0.0)), TrainError::Target(0, 0));
    assert_eq!(refusal(usual, &points, &points), TrainError::Columns(2, 3));
    assert_eq!(refusal(usual, &points, &Array2::zeros((224, 3))), TrainError::Rows(225, 224));
    let reckless = Training { optimizer: Optimizer::Sgd { rate: 1e6 }, ..usual };
    assert!(matches!(refusal(reckless, &points, &classes), TrainError::Diverged(_)));
    let unsound = [
        Training { batch: 0, ..usual },
        Training { loss: Loss::CrossEntropy, ..usual },
        Training { optimizer: Optimizer::adam(f32::NAN), ..usual },
        Training { validation: Some(Validation { share: 1.0, patience: 1 }), ..usual },
    ];
    assert!(
        unsound
            .into_iter()
            .all(|training| matches!(refusal(training, &points, &classes), TrainError::Setting(_)))
    );
}
