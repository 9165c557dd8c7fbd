//! The table as learning sees it: shuffled, and with every column standardised.

use alloc::vec::Vec;

use crate::learn::table::{Spread, Table};

/// Rows of inputs, each followed by its target.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    values: &'a [f64],
    width: usize,
}

pub(super) fn standardise(table: &Table<'_>, order: &[usize], spreads: &[Spread]) -> Vec<f64> {
    let cells = order.iter().flat_map(|&row| table.row(row).iter().zip(spreads));
    cells.map(|(&value, spread)| spread.standardised(value)).collect()
}

impl<'a> Sample<'a> {
    pub fn new(values: &'a [f64], width: usize) -> Self {
        Self { values, width }
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// The number of the target's column.
    pub fn target(&self) -> usize {
        self.width - 1
    }

    pub fn row(&self, row: usize) -> &'a [f64] {
        &self.values[row * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl Iterator<Item = &'a [f64]> + Clone + use<'a> {
        self.values.chunks_exact(self.width)
    }

    /// At most so many rows. Since they are shuffled, these stand for all.
    pub fn first(&self, rows: usize) -> Self {
        Self { values: &self.values[..rows.min(self.len()) * self.width], ..*self }
    }

    pub fn after(&self, rows: usize) -> Self {
        Self { values: &self.values[rows * self.width..], ..*self }
    }
}
