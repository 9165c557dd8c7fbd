//! Finds models that fit the rows and go wild between them, which cross-validation cannot see where rows are sparse.

use alloc::vec::Vec;

use super::model::Model;
use super::sample::Sample;

/// So many of the outermost rows are paired. The emptiest places are between them.
const OUTERMOST: usize = 24;
/// How far an output may be beyond the targets, as a share of their span.
const MARGIN: f64 = 0.25;

/// The mean square of how far the output goes beyond that, on the lines between outlying rows. A plane stays within it.
pub(super) fn overshoot(model: &Model, sample: Sample<'_>) -> f64 {
    let targets = || sample.rows().map(|row| row[sample.target()]);
    let (least, most) = (targets().fold(f64::MAX, f64::min), targets().fold(f64::MIN, f64::max));
    let (allowed, mut predict) = ((0.5 + MARGIN) * (most - least), model.predictor());
    let (rows, mut between) = (outermost(sample, &model.premises.inputs), Vec::new());
    let (mut squares, mut count) = (0.0, 0.0);
    for (from, to) in rows.iter().flat_map(|from| rows.iter().map(move |to| (from, to))) {
        between.clear();
        between.extend(from.iter().zip(*to).map(|(from, to)| from + (to - from) / 3.0));
        let excess = ((predict(&between) - least.midpoint(most)).abs() - allowed).max(0.0);
        (squares, count) = (squares + excess * excess, count + 1.0);
    }
    squares / count
}

fn outermost<'a>(sample: Sample<'a>, inputs: &[usize]) -> Vec<&'a [f64]> {
    let distance = |row: &[f64]| inputs.iter().map(|&input| row[input] * row[input]).sum::<f64>();
    let mut rows = Vec::from_iter(sample.rows().map(|row| (distance(row), row)));
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    rows.into_iter().take(OUTERMOST).map(|(_, row)| row).collect()
}
