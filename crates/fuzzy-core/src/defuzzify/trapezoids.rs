//! A closed form for the area and moment of the usual Mamdani set: the maximum of trapezoids, of which only neighbours
//! overlap.
//!
//! That maximum is the sum of the trapezoids, less the minimum of each two neighbours. Such a minimum is again
//! a trapezoid, between the rising flank of the second and the falling flank of the first.

use super::mass::Mass;
use super::set::Set;
use crate::line::Line;
use crate::{SNorm, Slot, TNorm};

/// The widest base that this method takes, in widths of the range. The top's corners are computed from the feet, so
/// distant feet would lose precision.
const WIDEST: f64 = 1e3;

#[derive(Clone, Copy)]
struct Trapezoid {
    /// The left and the right.
    feet: [f64; 2],
    /// For each side, the change in x for a unit of height.
    inverse_slopes: [f64; 2],
    height: f64,
}

impl Set<'_> {
    /// Nothing if the set is not of this kind.
    pub fn mass_of_trapezoids(&mut self) -> Option<Mass> {
        if self.output.aggregation != SNorm::Maximum && self.firings.len() > 1 {
            return None;
        }
        for number in 0..self.firings.len() {
            self.firings[number].span.x0 = self.firing(&self.firings[number]).term().shape.corners()?[0];
        }
        self.firings.sort_unstable_by(|a, b| a.span.x0.total_cmp(&b.span.x0));
        let (range, mut total) = (self.output.variable.range, Mass::default());
        // `behind` is the right end of all the trapezoids before the last one.
        let (mut last, mut behind): (Option<Trapezoid>, _) = (None, f64::NEG_INFINITY);
        for slot in &*self.firings {
            let next = self.trapezoid(slot).filter(|next| next.feet[0] >= behind)?;
            total += next.mass(range);
            if let Some(last) = last.replace(next) {
                behind = behind.max(last.feet[1]);
                if next.feet[0] < last.feet[1] {
                    total -= last.overlap(&next)?.mass(range);
                }
            }
        }
        Some(total)
    }

    #[inline]
    fn trapezoid(&self, slot: &Slot) -> Option<Trapezoid> {
        let (term, [min, max]) =
            (&self.output.variable.terms[usize::from(slot.term)], self.output.variable.range);
        let [a, b, c, d] = term.shape.corners().filter(|_| !slot.is_complement)?;
        let (height, steepness) = match slot.implication {
            TNorm::Minimum => (slot.value.min(term.height), term.height),
            TNorm::Product => (slot.value * term.height, slot.value * term.height),
            _ => return None,
        };
        // An infinite shoulder is cut off at the end of the range, which does not change its area there.
        let [a, b] = if a.is_finite() { [a, b] } else { [min.min(c); 2] };
        let [c, d] = if d.is_finite() { [c, d] } else { [max.max(b); 2] };
        let inverse_slopes = [(b - a) / steepness, (d - c) / steepness];
        ((inverse_slopes[0] + inverse_slopes[1]).is_finite() && d - a < WIDEST * (max - min))
            .then_some(Trapezoid { feet: [a, d], inverse_slopes, height })
    }
}

impl Trapezoid {
    /// Where the flanks reach a height.
    #[inline]
    fn shoulders(&self, height: f64) -> [f64; 2] {
        [self.feet[0] + self.inverse_slopes[0] * height, self.feet[1] - self.inverse_slopes[1] * height]
    }

    /// The minimum of the two trapezoids. `None` unless both sides of `next` are to the right of this one's, up to the
    /// lower top.
    #[inline]
    fn overlap(&self, next: &Self) -> Option<Self> {
        let (feet, inverse_slopes) =
            ([next.feet[0], self.feet[1]], [next.inverse_slopes[0], self.inverse_slopes[1]]);
        let height =
            self.height.min(next.height).min((feet[1] - feet[0]) / (inverse_slopes[0] + inverse_slopes[1]));
        let is_ordered = |own: [f64; 2], next: [f64; 2]| own[0] <= next[0] && own[1] <= next[1];
        (is_ordered(self.feet, next.feet) && is_ordered(self.shoulders(height), next.shoulders(height)))
            .then_some(Self { feet, inverse_slopes, height })
    }

    #[inline]
    fn mass(&self, [min, max]: [f64; 2]) -> Mass {
        let ([a, d], [b, c]) = (self.feet, self.shoulders(self.height));
        let corners = [[a, 0.0], [b, self.height], [c, self.height], [d, 0.0]];
        let mut total = Mass::default();
        for side in 0..3 {
            let (left, right) = (corners[side], corners[side + 1]);
            if min <= a && d <= max {
                total += Mass::under(left, right);
            } else if left[0].max(min) < right[0].min(max) {
                total += Mass::of(&Line::between(left, right, left[0].max(min), max));
            }
        }
        total
    }
}
