//! From trials to examples.
//!
//! The network sees the ranges but not the goal. So the label for some ranges is the weights that cost least on
//! average, over all the goals. The winner of a single trial would be a poor label: it may be a choice that is usually
//! harmless but sometimes collides.

use rayon::prelude::*;

use super::rollouts::{CHOICES, Trial};

pub type Example = ([f32; 6], [f32; 3]);

const SEEK_ONLY: [f32; 3] = [1.0, 0.0, 0.0];
/// An input up to this value means that nothing is near.
const FAR: f32 = 0.2;
const NEIGHBOURS: usize = 60;
/// The weight of each range in the distance to those neighbours. The front matters most.
const SCALES: [f32; 5] = [1.0, 1.0, 4.0, 1.0, 1.0];
/// The softmax temperature: a choice whose mean regret is this much higher gets 1/e of the weight in a label.
const TEMPERATURE: f64 = 0.04;
/// The cost of running a behaviour other than seeking. It settles ties, so that open space needs only one.
const EFFORT: f64 = 0.2;

/// An example for each trial and for its mirror image, and for some of them with the flag I set.
pub fn examples(trials: &[Trial]) -> Vec<Example> {
    let mirrored = |[a, b, c, d, e, flag]: [f32; 6]| [e, d, c, b, a, flag];
    let all: Vec<_> = trials
        .iter()
        .flat_map(|it| [it.inputs, mirrored(it.inputs)].map(|inputs| (inputs, &it.regrets)))
        .collect();
    let labels: Vec<_> = trials.par_iter().map(|trial| label(trial.inputs, &all)).collect();
    let free = all.iter().enumerate().map(|(i, (inputs, _))| (*inputs, labels[i / 2]));
    // The paper fixes the answer in two cases, and in both the chair only seeks the goal: when nothing is near, and
    // when the trap flag is set.
    let some = all.iter().step_by(7).map(|(inputs, _)| *inputs);
    let fixed = some
        .flat_map(|[a, b, c, d, e, _]| [[a, b, c, d, e, 1.0], [a, b, c, d, e, 0.0].map(|near| near * FAR)]);
    free.chain(fixed.map(|inputs| (inputs, SEEK_ONLY))).collect()
}

fn label(inputs: [f32; 6], all: &[([f32; 6], &[f64; CHOICES.len()])]) -> [f32; 3] {
    if inputs.iter().all(|&nearness| nearness <= FAR) {
        return SEEK_ONLY;
    }

    let gap = |other: &[f32; 6]| {
        (0..SCALES.len()).map(|i| SCALES[i] * (inputs[i] - other[i]) * (inputs[i] - other[i])).sum::<f32>()
    };
    let gaps: Vec<_> = all.iter().map(|(other, _)| gap(other)).collect();
    let widest = *gaps.clone().select_nth_unstable_by(NEIGHBOURS, f32::total_cmp).1;
    let near: Vec<_> =
        all.iter().zip(gaps).filter(|(_, gap)| *gap <= widest).map(|(trial, _)| trial.1).collect();
    let costs: [f64; CHOICES.len()] = std::array::from_fn(|choice| {
        let effort = EFFORT * CHOICES[choice][1..].iter().filter(|&&share| share > 0.0).count() as f64;
        effort + near.iter().map(|regrets| regrets[choice]).sum::<f64>() / near.len() as f64
    });
    let least = costs.into_iter().fold(f64::MAX, f64::min);
    let says = costs.map(|cost| libm::exp((least - cost) / TEMPERATURE));
    let share =
        |behaviour: usize| says.iter().zip(CHOICES).map(|(say, choice)| say * choice[behaviour]).sum::<f64>();
    std::array::from_fn(|behaviour| (share(behaviour) / says.iter().sum::<f64>()) as f32)
}
