//! The least and the most that a shape can be between two places.

use super::Shape;
use crate::{Slot, formula};

impl Shape<'_> {
    /// Both `ends` must be on one span. The bounds get tighter as the interval gets narrower.
    pub(crate) fn bounds(&self, ends: [f64; 2], values: &[Slot]) -> [f64; 2] {
        let sorted = |[a, b]: [f64; 2]| [a.min(b), a.max(b)];
        let flanks = self.flanks(ends[0]).zip(self.flanks(ends[1]));
        match (self, flanks.map(|(from, to)| [0, 1].map(|flank| sorted([from[flank], to[flank]])))) {
            (Self::Formula(steps), _) => formula::bounds(steps, ends, values),
            (Self::SigmoidDifference(..), Some([left, right])) => {
                let [low, high] = [left[0] - right[1], left[1] - right[0]];
                [low.max(-high).max(0.0), high.max(-low)]
            }
            (_, Some([left, right])) => [left[0] * right[0], left[1] * right[1]],
            (_, None) => sorted(ends.map(|x| self.at(x, values))),
        }
    }
}
