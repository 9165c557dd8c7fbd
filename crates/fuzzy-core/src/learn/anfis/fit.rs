//! Fits a model's terms and conclusions, and judges the fit.
//!
//! Jang's hybrid rule solves the conclusions by least squares, and moves the terms by gradient descent. Ours moves them by
//! Levenberg-Marquardt steps that allow for the conclusions being solved again. That is variable projection.

use alloc::vec;

use nalgebra::{DVector, DVectorView};

use super::conclusions::{Conclusions, LEAST_RIDGE, inverse_of_factor};
use super::model::Model;
use super::premises::Firing;
use super::sample::Sample;
use crate::learn::damping::{Damping, Linearised};
use crate::learn::error::LearnError;
use crate::learn::gram::gram;
use crate::learn::progress::Watch;

/// A model, with its equations on some rows.
pub(super) struct Fit<'a> {
    pub model: Model,
    pub conclusions: Conclusions,
    pub sample: Sample<'a>,
    /// A factor on the penalties.
    pub strictness: f64,
}

impl<'a> Fit<'a> {
    /// Solves the conclusions, and leaves the terms as they are.
    pub fn new(mut model: Model, sample: Sample<'a>, strictness: f64) -> Self {
        let conclusions = Conclusions::new(&model, sample);
        conclusions.reweigh(&mut model, strictness);
        Self { model, conclusions, sample, strictness }
    }

    /// Takes at most so many steps.
    pub fn improved(mut self, steps: usize, watch: &mut Watch<'_>) -> Result<Self, LearnError> {
        let mut damping = Damping::new();
        for step in 0..steps {
            let error = libm::sqrt(self.conclusions.squares(&self.model) / self.sample.len() as f64);
            watch.tell(self.model.premises.rules.len(), step, error)?;
            if self.model.premises.terms.is_empty() || damping.has_settled() {
                break;
            }
            let Some(next) =
                damping.step(&self.linearised(), self.model.linear_size(), |step| self.moved(step))
            else {
                break;
            };
            self = next;
            self.conclusions.reweigh(&mut self.model, self.strictness);
        }
        Ok(self)
    }

    fn moved(&self, step: &[f64]) -> Option<(f64, Self)> {
        let mut model = Model { premises: self.model.premises.moved(step)?, ..self.model.clone() };
        let conclusions = Conclusions::new(&model, self.sample);
        conclusions.solve(&mut model)?;
        Some((conclusions.cost(&model), Self { model, conclusions, ..*self }))
    }

    fn linearised(&self) -> Linearised {
        let Self { model, conclusions, sample, .. } = self;
        let (linear, size, mut firing) = (model.linear_size(), model.size(), Firing::default());
        let products = gram(sample.len(), size + 1, linear, |row, numbers| {
            let row = sample.row(row);
            numbers[size] = row[sample.target()] - model.derivatives(row, &mut firing, &mut numbers[..size]);
        });
        let mut curvature = products.view((0, 0), (size, size)).into_owned();
        let mut descent = products.column(size).rows(0, size).into_owned();
        let corner = (linear, linear);
        curvature.view_mut((0, 0), corner).copy_from(&conclusions.products.view((0, 0), corner));
        let on_terms = model.premises.departures().map(|departure| (model.stiffness, departure));
        let penalties = conclusions.ridges(model).zip(model.coefficients.iter().copied()).chain(on_terms);
        for (i, (penalty, value)) in penalties.enumerate() {
            curvature[(i, i)] += penalty;
            descent[i] -= penalty * value;
        }
        Linearised { curvature, descent, cost: conclusions.cost(model) }
    }

    /// The mean squared error of leave-one-out cross-validation, worked out from each row's leverage. For the terms that
    /// is exact only to first order, and flatters a large model, so the degrees of freedom are charged for once more.
    pub fn validation_error(&self) -> f64 {
        let Some(factor) = self.linearised().curvature.cholesky() else { return f64::INFINITY };
        let inverse = inverse_of_factor(factor.l_dirty()).transpose();
        let (size, mut firing) = (self.model.size(), Firing::default());
        let (mut numbers, mut squares, mut freedom) = (vec![0.0; size], 0.0, 0.0);
        for row in self.sample.rows() {
            let miss = row[self.sample.target()] - self.model.derivatives(row, &mut firing, &mut numbers);
            let part = |i: usize| inverse.column(i).rows(0, i + 1).dot(&DVectorView::from(&numbers[..=i]));
            let leverage = DVector::from_fn(size, |i, _| part(i)).norm_squared().min(0.99);
            squares += miss * miss / ((1.0 - leverage) * (1.0 - leverage));
            freedom += leverage;
        }
        let rows = self.sample.len() as f64;
        squares / rows * (1.0 + freedom / rows)
    }

    /// Drops each slope of the shared plane that the data do not support, by Schwarz's criterion, the weakest first.
    pub fn pruned(mut self) -> Self {
        while let Some(weakest) = self.weakest_slope() {
            self.model.shared.remove(weakest);
            self.conclusions.products =
                self.conclusions.products.remove_row(1 + weakest).remove_column(1 + weakest);
            self.model.coefficients.remove(1 + weakest);
        }
        self
    }

    fn weakest_slope(&mut self) -> Option<usize> {
        let (variances, rows) = (self.conclusions.variances(&mut self.model)?, self.sample.len() as f64);
        let Model { shared, premises, coefficients, .. } = &self.model;
        let gain = |slope: usize| coefficients[1 + slope] * coefficients[1 + slope] / variances[1 + slope];
        let slopes = (0..shared.len()).filter(|&slope| !premises.inputs.contains(&shared[slope]));
        // A column that repeats another gains only what it saves of the least penalty.
        let least = libm::log(rows) * self.conclusions.squares(&self.model) / rows + 4.0 * LEAST_RIDGE * rows;
        slopes.min_by(|&a, &b| gain(a).total_cmp(&gain(b))).filter(|&slope| gain(slope) < least)
    }
}
