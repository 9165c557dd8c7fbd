//! The conclusions for given terms, by ridge regression, and the penalties that suit them.
//!
//! The penalties follow MacKay, "Bayesian interpolation": each is the noise's variance over that of its coefficients.

use alloc::vec;
use alloc::vec::Vec;

use nalgebra::{DMatrix, DVector};

use super::model::Model;
use super::premises::Firing;
use super::sample::Sample;
use crate::learn::gram::gram;

/// The least penalty for each row. It keeps the equations solvable when columns repeat one another.
pub(super) const LEAST_RIDGE: f64 = 1e-11;
/// Where there is no noise, rounding stands in for it.
const LEAST_VARIANCE: f64 = 1e-13;
/// How far a term's parameters are expected to move.
const DEPARTURE: f64 = 0.7;

/// The normal equations of the coefficients.
pub(super) struct Conclusions {
    /// The Gram matrix of the regressors, with the target as a last column.
    pub products: DMatrix<f64>,
    rows: f64,
}

impl Conclusions {
    pub fn new(model: &Model, sample: Sample<'_>) -> Self {
        let (size, mut firing) = (model.linear_size(), Firing::default());
        let products = gram(sample.len(), size + 1, 0, |row, numbers| {
            model.regressors(sample.row(row), &mut firing, &mut numbers[..size]);
            numbers[size] = sample.row(row)[sample.target()];
        });
        Self { products, rows: sample.len() as f64 }
    }

    /// The penalty on each coefficient.
    pub fn ridges(&self, model: &Model) -> impl Iterator<Item = f64> {
        let (least, own) = (LEAST_RIDGE * self.rows, model.ridges.iter().copied().cycle());
        let all = core::iter::repeat_n(0.0, model.shared_size()).chain(own);
        all.take(model.linear_size()).map(move |ridge| ridge + least)
    }

    /// Sets the model's coefficients, and gives the Cholesky factor of their equations.
    pub fn solve(&self, model: &mut Model) -> Option<DMatrix<f64>> {
        let size = model.linear_size();
        let mut matrix = self.products.view((0, 0), (size, size)).into_owned();
        self.ridges(model).enumerate().for_each(|(i, ridge)| matrix[(i, i)] += ridge);
        let factor = matrix.cholesky()?;
        model.coefficients = factor.solve(&self.products.column(size).rows(0, size)).as_slice().to_vec();
        Some(factor.unpack_dirty())
    }

    /// The sum of the squared residuals.
    pub fn squares(&self, model: &Model) -> f64 {
        let weights =
            DVector::from_iterator(self.products.nrows(), model.coefficients.iter().copied().chain([-1.0]));
        let terms =
            self.products.column_iter().zip(&weights).map(|(column, weight)| weight * column.dot(&weights));
        terms.sum::<f64>().max(LEAST_VARIANCE * self.rows)
    }

    /// What fitting lowers: the squared residuals and the penalties.
    pub fn cost(&self, model: &Model) -> f64 {
        let ridges = self.ridges(model).zip(&model.coefficients).map(|(ridge, it)| ridge * it * it);
        let departures = model.premises.departures().map(|departure| departure * departure);
        self.squares(model) + ridges.sum::<f64>() + model.stiffness * departures.sum::<f64>()
    }

    /// Moves the penalties towards those that make the data most likely, times `strictness`, and solves again.
    pub fn reweigh(&self, model: &mut Model, strictness: f64) -> Option<()> {
        let variances = self.variances(model)?;
        // How far the data, and not the penalty, decide each coefficient.
        let decided = Vec::from_iter(self.ridges(model).zip(variances).map(|(ridge, it)| 1.0 - ridge * it));
        let freedom = decided.iter().sum::<f64>() + 0.5 * model.premises.size() as f64;
        let noise = strictness * self.squares(model) / (self.rows - freedom).max(0.2 * self.rows);
        let mut sums = vec![[0.0; 2]; model.ridges.len()];
        let own = model.coefficients.iter().zip(decided).skip(model.shared_size());
        for ((coefficient, decided), group) in own.zip((0..sums.len()).cycle()) {
            sums[group] = [sums[group][0] + decided.max(0.0), sums[group][1] + coefficient * coefficient];
        }
        // A little is added to both sums, so that a group which is not needed yet can come back when the terms have moved.
        model.ridges =
            sums.iter().map(|[decided, squares]| noise * (decided + 0.1) / (squares + 1e-3)).collect();
        model.stiffness = noise / (DEPARTURE * DEPARTURE);
        self.solve(model).map(drop)
    }

    /// Solves, and gives each coefficient's variance if the noise's is 1.
    pub fn variances(&self, model: &mut Model) -> Option<Vec<f64>> {
        let inverse = inverse_of_factor(&self.solve(model)?);
        Some(inverse.column_iter().map(|column| column.dot(&column)).collect())
    }
}

/// The inverse of a lower triangle. Each column is 0 above the diagonal, so only the rest is solved for.
pub(super) fn inverse_of_factor(factor: &DMatrix<f64>) -> DMatrix<f64> {
    let size = factor.nrows();
    let mut inverse = DMatrix::identity(size, size);
    for first in 0..size {
        let corner = factor.view_range(first.., first..);
        corner.solve_lower_triangular_unchecked_mut(&mut inverse.view_range_mut(first.., first));
    }
    inverse
}
