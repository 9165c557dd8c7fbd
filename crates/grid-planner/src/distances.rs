//! A table of distances.

/// The lengths of the shortest routes between each two of some places, which are the same both ways.
#[derive(Clone, Debug, PartialEq)]
pub struct Distances {
    /// From each place to those after it.
    rows: Vec<Vec<f64>>,
}

impl Distances {
    pub(crate) fn new(mut rows: Vec<Vec<f64>>, scale: f64) -> Self {
        rows.iter_mut().flatten().for_each(|length| *length *= scale);
        Self { rows }
    }

    /// The length of the shortest route between two places, counted from 0, if there is one.
    ///
    /// # Panics
    /// If there is no such place.
    pub fn between(&self, from: usize, to: usize) -> Option<f64> {
        let (row, apart) = (&self.rows[from.min(to)], from.abs_diff(to));
        Some(if apart == 0 { 0.0 } else { row[apart - 1] }).filter(|length| length.is_finite())
    }
}
