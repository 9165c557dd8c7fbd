//! Singletons: peaks without width, which a sweep does not visit.

use super::set::Set;
use crate::Variable;

impl Set<'_> {
    /// The first singleton in the range from `start` on.
    pub fn singleton_from(&self, start: f64) -> Option<f64> {
        let Variable { terms, range: [_, max], .. } = &self.output.variable;
        let shapes = self.firings.iter().map(|slot| &terms[usize::from(slot.term)].shape);
        shapes.filter_map(|shape| shape.first_singleton(start)).reduce(f64::min).filter(|x| x <= max)
    }

    /// The place of each, from left to right, and the set's height there.
    pub fn singletons(&self) -> impl Iterator<Item = (f64, f64)> {
        let first = self.singleton_from(self.output.variable.range[0]);
        core::iter::successors(first, |x| self.singleton_from(x.next_up())).map(|x| (x, self.at(x)))
    }

    /// The centroid of a set without area.
    pub fn mean_of_singletons(&self) -> f64 {
        let (weight, moment) =
            self.singletons().fold((0.0, 0.0), |(weight, moment), (x, y)| (weight + y, moment + x * y));
        moment / weight
    }

    /// The first singleton at which the heights add up to this share of them all.
    pub fn singleton_with_share(&self, share: f64) -> Option<f64> {
        let mut left =
            Some(share * self.singletons().map(|(_, y)| y).sum::<f64>()).filter(|&left| left > 0.0)?;
        self.singletons().find_map(|(x, y)| {
            left -= y;
            (left <= 0.0).then_some(x)
        })
    }
}
