//! Narrows the search for a set's maxima before it is swept.
//!
//! Each firing adds pieces to a sweep, and each piece asks every firing, so a whole sweep is quadratic in the firings. Branch
//! and bound on the whole range leaves few pieces.

use super::branch_and_bound::{Curve, Search};
use super::set::Set;
use crate::peaks::tie_level;

/// With no more firings than this, a whole sweep is quicker.
const FEW: usize = 16;
const MOST_INTERVALS: usize = 8;

/// Intervals, from left to right, outside which a set is below its top.
#[derive(Default)]
pub(super) struct Summits {
    intervals: [[f64; 2]; MOST_INTERVALS],
    count: usize,
}

impl Summits {
    pub fn of(set: &Set<'_>) -> Self {
        let (range, mut summits) = (set.output.variable.range, Self::default());
        if set.firings.len() <= FEW {
            summits.push(range);
            return summits;
        }
        let search = || Search::new(WholeSet(set), range).down_to(1.0 / set.firings.len() as f64);
        // A sweep rounds differently, and then allows for ties itself.
        search().near(tie_level(tie_level(search().top(0.0))), |interval| summits.push(interval));
        summits
    }

    pub fn intervals(&self) -> &[[f64; 2]] {
        &self.intervals[..self.count]
    }

    /// Once the list is full, its last interval grows.
    fn push(&mut self, [from, to]: [f64; 2]) {
        if let Some(free) = self.intervals.get_mut(self.count) {
            free[0] = from;
            self.count += 1;
        }
        self.intervals[self.count - 1][1] = to;
    }
}

struct WholeSet<'s, 'a>(&'s Set<'a>);

impl Curve for WholeSet<'_, '_> {
    /// From one side. Where one term jumps up as another jumps down, the sum is higher at that place than a sweep finds.
    fn height(&self, x: f64) -> f64 {
        let x = x.min(self.0.output.variable.range[1].next_down());
        self.bounds([x, x.next_up()])[0]
    }

    fn bounds(&self, ends: [f64; 2]) -> [f64; 2] {
        self.0.bounds_across_spans(ends)
    }
}
