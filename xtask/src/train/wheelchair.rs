//! The wheelchair's 6-16-3 perceptron, which learns the weights that did best in the simulator.

mod labels;
mod rollouts;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use nn_core::{Activation, Layer, Loss, Model, Training, Validation};
use rayon::prelude::*;
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Scene, Status, run_all};
use wheelchair::behaviours::Ranges;
use wheelchair::paper::{Coordination, PaperChair};

use self::rollouts::Policy;
use super::{Recipe, fit};

pub const RECIPE: Recipe =
    Recipe { name: "wheelchair", file: "crates/wheelchair/src/weights.rs", train, check };

const WORLDS_IN_A_ROUND: u64 = 48;
const LAYERS: [Layer; 2] = [Layer::new(16, Activation::Tanh), Layer::new(3, Activation::Softmax)];

/// Two rounds of policy iteration. In the first, a simple switching rule drives the rest of each roll-out. In the
/// second, the network does.
fn train(bar: &ProgressBar) -> Result<(Model, String)> {
    let validation = Some(Validation { share: 0.15, patience: 40 });
    let training = Training {
        loss: Loss::CrossEntropy,
        epochs: 150,
        batch: 64,
        validation,
        seed: 1,
        ..Training::default()
    };
    let mut trials = Vec::new();
    let mut round = |number: u64, policy: Policy<'_>| {
        bar.set_message("trying weights in the simulator");
        let seeds = (number * WORLDS_IN_A_ROUND..(number + 1) * WORLDS_IN_A_ROUND).into_par_iter();
        trials.par_extend(seeds.flat_map_iter(|seed| rollouts::trials(seed, policy)));
        fit(&training, &LAYERS, &labels::examples(&trials), bar)
    };
    let (first, _) = round(0, &avoid_or_seek)?;
    round(1, &|ranges| weights(&first, ranges))
}

fn avoid_or_seek(ranges: &Ranges) -> [f64; 3] {
    let [_, _, front_nearness, ..] = ranges.network_inputs(false);
    if front_nearness > 0.5 { [0.0, 1.0, 0.0] } else { [1.0, 0.0, 0.0] }
}

fn weights(model: &Model, ranges: &Ranges) -> [f64; 3] {
    let (network, mut scratch) = (model.network(), [0.0; 64]);
    let outputs = network.run(&ranges.network_inputs(false), &mut scratch).expect("the inputs are finite");
    std::array::from_fn(|i| outputs[i].into())
}

/// Among posts that training never saw, it must arrive every time, and sooner than by the fusion rule.
fn check() -> Result<String> {
    let scenes: Vec<Scene> =
        (1000..1020).map(|seed| World::Posts.scene(&worlds::chair(worlds::ring()), seed)).collect();
    let [network, fusion] = [Coordination::Network, Coordination::Fusion].map(|coordination| {
        run_all(&scenes, |scene| Box::new(PaperChair::new(scene.rig.clone(), coordination)))
    });
    let reached = network.iter().filter(|episode| episode.status == Status::Reached).count();
    ensure!(reached == scenes.len(), "it reached {reached} of {} goals among posts", scenes.len());
    let [time, rival] =
        [network, fusion].map(|all| all.iter().map(|it| it.metrics.time).sum::<f64>() / reached as f64);
    ensure!(time < rival, "it took {time:.1} s among posts, and the fusion rule {rival:.1} s");
    Ok(format!(
        "all {reached} goals among unseen posts, in {time:.1} s against the fusion rule's {rival:.1} s"
    ))
}
