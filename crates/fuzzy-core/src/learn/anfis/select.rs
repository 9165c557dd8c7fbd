//! Chooses the inputs of the conditions, the number of rules and the penalties, by cross-validation.

use alloc::vec::Vec;

use super::clusters::clustered;
use super::fit::Fit;
use super::model::Model;
use super::overshoot::overshoot;
use super::premises::{Firing, Premises};
use super::sample::Sample;
use crate::learn::error::LearnError;
use crate::learn::progress::{Stage, Watch};
use crate::learn::random::Random;

/// The numbers of clusters that are tried.
const SIZES: [usize; 10] = [2, 3, 4, 6, 8, 11, 16, 22, 32, 45];
/// No larger model is tried.
const MOST_PARAMETERS: usize = 320;
/// About so many are in the model that the inputs are chosen by.
const PILOT_PARAMETERS: usize = 130;
/// Of a fit from a new start, and of one that begins near its end.
const STEPS: usize = 20;
const FEW_STEPS: usize = 8;
/// Fits begin with loose penalties. Strict ones shrink a correction before the terms have moved to where it is of use.
const FIRST_STRICTNESS: f64 = 0.125;
/// Chance alone can lower the sum of squares by about so many rows' worth.
const CHANCE: f64 = 3.0;
/// Of the deviation: an error this small is not worth more rules.
const SMALL_ERROR: f64 = 2e-4;
/// A series of larger and larger models ends when so many in a row are no better.
const PATIENCE: usize = 2;

pub(super) struct Selection<'a, 's, 'w> {
    pub sample: Sample<'a>,
    /// The inputs that are not constant.
    pub inputs: &'a [usize],
    /// Of every input.
    pub ranges: &'a [[f64; 2]],
    pub random: &'s mut Random,
    pub watch: &'s mut Watch<'w>,
}

/// A fit, and its squared error in cross-validation with any overshoot added.
struct Candidate<'a> {
    fit: Fit<'a>,
    error: f64,
}

impl<'a> Candidate<'a> {
    fn new(fit: Fit<'a>) -> Self {
        let error = fit.validation_error().max(SMALL_ERROR * SMALL_ERROR) + overshoot(&fit.model, fit.sample);
        Self { error, fit }
    }

    fn premises(&self) -> &Premises {
        &self.fit.model.premises
    }

    fn is_clearly_worse_than(&self, other: &Self) -> bool {
        self.error > other.error * (1.0 + CHANCE / self.fit.sample.len() as f64)
    }

    /// Gives its place to the other if that is clearly better, and says whether it did.
    fn yields_to(&mut self, other: Self) -> bool {
        let is_better = self.is_clearly_worse_than(&other);
        if is_better {
            *self = other;
        }
        is_better
    }
}

impl<'a> Selection<'a, '_, '_> {
    /// The best of a plane, of clusters and of grids.
    pub fn best(&mut self) -> Result<Fit<'a>, LearnError> {
        let mut best = self.candidate(Premises::default(), 0)?;
        let (chosen, others) = self.conditions()?;
        self.watch.stage = Stage::ChoosingSize;
        let scattered = self.best_clusters(&chosen)?;
        let scattered = self.with_needed_inputs(scattered, &others)?;
        let scattered = self.without_idle_inputs(scattered, 1)?;
        let grid = self.best_grid(&scattered.premises().inputs)?;
        for rival in [scattered].into_iter().chain(grid) {
            best.yields_to(rival);
        }
        self.with_best_penalties(best)
    }

    /// So many clusters, on the inputs that matter.
    pub fn with_clusters(&mut self, count: usize) -> Result<Fit<'a>, LearnError> {
        let (chosen, others) = self.conditions()?;
        let scattered = self.clusters(&chosen, count)?;
        let scattered = self.with_needed_inputs(scattered, &others)?;
        self.with_best_penalties(scattered)
    }

    /// A grid of so many terms on every input.
    pub fn with_grid(&mut self, count: usize) -> Result<Fit<'a>, LearnError> {
        let grid = self.candidate(Premises::grid(self.inputs, self.ranges, count), STEPS)?;
        self.with_best_penalties(grid)
    }

    /// The inputs that the conditions need, and the others from the most promising on. They are read from a pilot model
    /// of all the inputs, since some may act only together.
    fn conditions(&mut self) -> Result<(Vec<usize>, Vec<usize>), LearnError> {
        self.watch.stage = Stage::ChoosingInputs;
        let count = (PILOT_PARAMETERS / cluster_size(self.inputs)).min(self.sample.len() / 10).clamp(3, 8);
        let pilot = self.clusters(self.inputs, count)?;
        let mut others = by_curvature(&pilot.fit);
        let chosen = self.without_idle_inputs(pilot, self.inputs.len() / 2)?.fit.model.premises.inputs;
        others.retain(|input| !chosen.contains(input));
        Ok((chosen, others))
    }

    /// Drops inputs from the conditions while that does no harm: `batch` at a time, and then fewer.
    fn without_idle_inputs(
        &mut self,
        mut best: Candidate<'a>,
        mut batch: usize,
    ) -> Result<Candidate<'a>, LearnError> {
        loop {
            let ranked = by_curvature(&best.fit);
            batch = batch.min(ranked.len() / 2);
            if batch == 0 {
                return Ok(best);
            }
            let smaller =
                self.candidate(best.premises().without(&ranked[ranked.len() - batch..]), FEW_STEPS)?;
            if smaller.is_clearly_worse_than(&best) { batch /= 2 } else { best = smaller }
        }
    }

    /// With more rules, inputs that seemed to matter little may be worth having.
    fn with_needed_inputs(
        &mut self,
        mut best: Candidate<'a>,
        others: &[usize],
    ) -> Result<Candidate<'a>, LearnError> {
        for &input in others {
            let (mut inputs, count) =
                ([&best.premises().inputs, &[input][..]].concat(), best.premises().rules.len());
            inputs.sort_unstable();
            if !self.allows(count * cluster_size(&inputs)) || !best.yields_to(self.clusters(&inputs, count)?)
            {
                break;
            }
        }
        Ok(best)
    }

    fn best_clusters(&mut self, inputs: &[usize]) -> Result<Candidate<'a>, LearnError> {
        let (mut best, mut misses) = (self.clusters(inputs, SIZES[0])?, 0);
        for count in SIZES.into_iter().skip(1) {
            if misses == PATIENCE || !self.allows(count * cluster_size(inputs)) {
                break;
            }
            misses = if best.yields_to(self.clusters(inputs, count)?) { 0 } else { misses + 1 };
        }
        Ok(best)
    }

    /// Only grids that the rows fill are tried. A rule without rows could conclude anything.
    fn best_grid(&mut self, inputs: &[usize]) -> Result<Option<Candidate<'a>>, LearnError> {
        let mut best: Option<Candidate<'a>> = None;
        for count in SIZES {
            let coefficients =
                inputs.iter().fold(inputs.len() + 1, |product, _| product.saturating_mul(count));
            if !self.allows(coefficients) {
                break;
            }
            let premises = Premises::grid(inputs, self.ranges, count);
            if !is_filled(&premises, self.sample) {
                break;
            }
            let grid = self.candidate(premises, STEPS)?;
            if best.as_ref().is_some_and(|best| !best.is_clearly_worse_than(&grid)) {
                break;
            }
            best = Some(grid);
        }
        Ok(best)
    }

    /// Makes the penalties stricter while that helps.
    fn with_best_penalties(&mut self, mut best: Candidate<'a>) -> Result<Fit<'a>, LearnError> {
        self.watch.stage = Stage::Fitting;
        for _ in 0..3 {
            let stricter = Fit::new(best.fit.model.clone(), self.sample, 4.0 * best.fit.strictness);
            let stricter = Candidate::new(stricter.improved(FEW_STEPS / 2, self.watch)?);
            if stricter.error >= best.error {
                break;
            }
            best = stricter;
        }
        Ok(best.fit)
    }

    fn allows(&self, parameters: usize) -> bool {
        parameters <= MOST_PARAMETERS.min(self.sample.len())
    }

    fn clusters(&mut self, inputs: &[usize], count: usize) -> Result<Candidate<'a>, LearnError> {
        let premises = clustered(self.sample, inputs, count, self.random);
        self.candidate(premises, STEPS)
    }

    fn candidate(&mut self, premises: Premises, steps: usize) -> Result<Candidate<'a>, LearnError> {
        let fit = Fit::new(Model::new(premises, self.inputs), self.sample, FIRST_STRICTNESS);
        Ok(Candidate::new(fit.improved(steps, self.watch)?))
    }
}

/// How many parameters a cluster's rule has.
fn cluster_size(inputs: &[usize]) -> usize {
    3 * inputs.len() + 1
}

/// Whether each rule has at least a quarter of an even share of the rows.
fn is_filled(premises: &Premises, sample: Sample<'_>) -> bool {
    let (mut firing, mut totals) = (Firing::default(), alloc::vec![0.0; premises.rules.len()]);
    for row in sample.rows() {
        premises.fire(row, &mut firing);
        totals.iter_mut().zip(&firing.shares).for_each(|(total, share)| *total += share);
    }
    totals.iter().all(|&total| 4.0 * total * totals.len() as f64 >= sample.len() as f64)
}

/// The inputs of the conditions, first those along which the output's slope varies most. That is 0 for an input that does
/// nothing, or that only adds a straight line.
fn by_curvature(Fit { model, sample, .. }: &Fit<'_>) -> Vec<usize> {
    const NUDGE: f64 = 0.1;
    let (mut predict, sample) = (model.predictor(), sample.first(300));
    let mut variance = |input: usize| {
        let rise = |row: &[f64]| {
            let mut nudged = row.to_vec();
            nudged[input] += NUDGE;
            predict(&nudged) - predict(row)
        };
        let rises = Vec::from_iter(sample.rows().map(rise));
        let mean = rises.iter().sum::<f64>() / rises.len() as f64;
        rises.iter().map(|rise| (rise - mean) * (rise - mean)).sum::<f64>()
    };
    let mut ranked = Vec::from_iter(model.premises.inputs.iter().map(|&input| (variance(input), input)));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, input)| input).collect()
}
