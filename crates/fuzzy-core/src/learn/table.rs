//! The data, and its split into rows to train on and rows to test on.

use alloc::vec::Vec;

use super::error::{LearnError, require};
use super::random::Random;

const LEAST_ROWS: usize = 10;
/// Sums of squares stay finite below this.
const LARGEST: f64 = 1e100;
/// One row in this many is held out.
const HELD_OUT: usize = 5;

/// Named columns of finite numbers: the inputs, and then the targets.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    names: &'a [&'a str],
    values: &'a [f64],
}

/// How a column's numbers are spread.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    pub range: [f64; 2],
    pub mean: f64,
    /// It is 0 only if the column is constant.
    pub deviation: f64,
}

impl<'a> Table<'a> {
    /// `values` holds one row after another. There must be at least 10.
    pub fn new(names: &'a [&'a str], values: &'a [f64]) -> Result<Self, LearnError> {
        let width = names.len();
        require!(
            width > 1,
            Table,
            "there is no column to take as an input; a table needs one beside its target"
        );
        require!(
            values.len().is_multiple_of(width),
            Table,
            "{} numbers do not make rows of {width}",
            values.len()
        );
        let rows = values.len() / width;
        require!(
            rows >= LEAST_ROWS,
            Table,
            "at least {LEAST_ROWS} rows are needed, and there are only {rows}"
        );
        for (place, value) in values.iter().enumerate() {
            let (name, row) = (names[place % width], place / width + 1);
            require!(
                value.abs() <= LARGEST,
                Table,
                "column {name:?} has {value:e} in its row {row} of {rows}; every number must be finite and within ±1e100"
            );
        }
        Ok(Self { names, values })
    }

    pub(super) fn names(&self) -> &'a [&'a str] {
        self.names
    }

    pub(super) fn len(&self) -> usize {
        self.values.len() / self.names.len()
    }

    pub(super) fn row(&self, row: usize) -> &'a [f64] {
        &self.values[row * self.names.len()..][..self.names.len()]
    }

    pub(super) fn spread(&self, column: usize) -> Spread {
        let values = || self.values[column..].iter().step_by(self.names.len()).copied();
        let range @ [min, max] =
            values().fold([f64::MAX, f64::MIN], |[min, max], x| [min.min(x), max.max(x)]);
        // As shares of the range, whose squares cannot underflow.
        let (span, count) = ((max - min).max(f64::MIN_POSITIVE), self.len() as f64);
        let shares = || values().map(|value| (value - min) / span);
        let mean = shares().sum::<f64>() / count;
        let variance = shares().map(|share| (share - mean) * (share - mean)).sum::<f64>() / count;
        Spread { range, mean: min + mean * span, deviation: libm::sqrt(variance) * span }
    }

    /// The spread of a column that is to be predicted.
    pub(super) fn target(&self, column: usize) -> Result<Spread, LearnError> {
        let (name, spread) = (self.names[column], self.spread(column));
        require!(
            spread.deviation > 0.0,
            Table,
            "the target {name:?} is {} in every row, so there is nothing to learn; use a column or rows in which it varies",
            spread.mean
        );
        Ok(spread)
    }

    /// The rows' numbers in a random order, and how many of them, from the first, are to train on.
    pub(super) fn split(&self, random: &mut Random) -> (Vec<usize>, usize) {
        let mut order = Vec::from_iter(0..self.len());
        random.shuffle(&mut order);
        (order, self.len() - self.len() / HELD_OUT)
    }
}

impl Spread {
    /// In deviations from the mean.
    pub fn standardised(&self, value: f64) -> f64 {
        if self.deviation > 0.0 { (value - self.mean) / self.deviation } else { 0.0 }
    }

    pub fn restored(&self, standardised: f64) -> f64 {
        self.mean + standardised * self.deviation
    }
}
