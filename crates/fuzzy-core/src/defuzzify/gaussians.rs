//! A closed form for the area and moment of the maximum of Gaussians, clipped or scaled.
//!
//! The logarithm of each firing is made of parabolas and a level top. So the places where one overtakes another are the
//! roots of quadratics, and between them the set is a difference of error functions.

use core::f64::consts::{FRAC_1_SQRT_2, PI};

use super::mass::Mass;
use super::set::Set;
use crate::line::Line;
use crate::{SNorm, Shape, Slot, TNorm};

/// The widest deviation that this method takes, in widths of the range. The moment of a flatter curve is a small
/// difference of large numbers.
const WIDEST: f64 = 1e2;

/// `top - ((x - mean) * steepness)²`, which is level if the steepness is 0.
#[derive(Clone, Copy, PartialEq)]
struct Parabola {
    top: f64,
    mean: f64,
    steepness: f64,
}

impl Set<'_> {
    /// Nothing if the set is not of this kind.
    pub fn mass_of_gaussians(&mut self) -> Option<Mass> {
        if self.output.aggregation != SNorm::Maximum && self.firings.len() > 1 {
            return None;
        }
        for number in 0..self.firings.len() {
            self.firings[number].span = self.plateau(&self.firings[number])?;
        }
        let ([mut x, end], mut total) = (self.output.variable.range, Mass::default());
        let height = |slot| self.parabola(slot, x).at(x);
        let mut leader = self.firings.iter().max_by(|a, b| height(a).total_cmp(&height(b)))?;
        let (mut since, mut shown) = (x, self.parabola(leader, x));
        // Each two parabolas cross at most twice. More steps mean that rounding has made a cycle of leaders.
        for _ in 0..4 * self.firings.len() * (self.firings.len() + 1) {
            let (mut until, mut next) = (piece_end(leader, x).min(end), leader);
            for slot in self.firings.iter().filter(|&slot| !core::ptr::eq(slot, leader)) {
                if let Some(place) = self.overtakes(slot, &shown, [x, until]) {
                    (until, next) = (place, slot);
                }
            }
            (x, leader) = (until, next);
            let parabola = self.parabola(leader, x);
            if x >= end || parabola != shown {
                total += shown.mass([since, x]);
                (since, shown) = (x, parabola);
            }
            if x >= end {
                // A set that is lost in underflow is left to the general method.
                return Some(total).filter(|total| total.area.is_normal() && total.moment.is_finite());
            }
        }
        None
    }

    /// A firing's level top, from `x0` to `x1`. Its `y0` is the logarithm of that level, and its `y1` is that of the height
    /// which the flanks would reach.
    fn plateau(&self, slot: &Slot) -> Option<Line> {
        let (term, [min, max]) =
            (&self.output.variable.terms[usize::from(slot.term)], self.output.variable.range);
        let [[left, rise], [right, fall]] = flanks(&term.shape).filter(|_| !slot.is_complement)?;
        let (level, height) = match slot.implication {
            TNorm::Minimum => (slot.value.min(term.height), term.height),
            TNorm::Product => (slot.value * term.height, slot.value * term.height),
            _ => return None,
        };
        let y0 = libm::log(level);
        let y1 = if height == 1.0 { 0.0 } else { libm::log(height) };
        let deviations = libm::sqrt(2.0 * (y1 - y0));
        let [x0, x1] = [left - rise * deviations, right + fall * deviations];
        (left <= right && rise.max(fall) < WIDEST * (max - min) && (x1 - x0).is_finite()).then_some(Line {
            x0,
            y0,
            x1,
            y1,
            slope: 0.0,
        })
    }

    /// The piece of a firing's logarithm that begins at `x`.
    #[inline]
    fn parabola(&self, slot: &Slot, x: f64) -> Parabola {
        let Line { x0, y0, x1, y1, .. } = slot.span;
        match flanks(&self.output.variable.terms[usize::from(slot.term)].shape) {
            Some(flanks) if x < x0 || x >= x1 => {
                let [mean, deviation] = flanks[usize::from(x >= x1)];
                Parabola { top: y1, mean, steepness: FRAC_1_SQRT_2 / deviation }
            }
            _ => Parabola { top: y0, mean: 0.0, steepness: 0.0 },
        }
    }

    /// The first place in an interval from which a firing is above `shown`.
    #[inline]
    fn overtakes(&self, slot: &Slot, shown: &Parabola, [mut x, until]: [f64; 2]) -> Option<f64> {
        if slot.span.y0 < shown.at(x).min(shown.at(until)) {
            return None;
        }
        while x < until {
            let end = piece_end(slot, x).min(until);
            if let Some(place) = self.parabola(slot, x).above(shown, x).filter(|&place| place < end) {
                return Some(place);
            }
            x = end;
        }
        None
    }
}

/// The mean and the deviation on the left and on the right.
#[inline]
fn flanks(shape: &Shape) -> Option<[[f64; 2]; 2]> {
    match *shape {
        Shape::Gaussian(mean, deviation) => Some([[mean, deviation.abs()]; 2]),
        Shape::GaussianProduct(left, rise, right, fall) => Some([[left, rise.abs()], [right, fall.abs()]]),
        _ => None,
    }
}

#[inline]
fn piece_end(slot: &Slot, x: f64) -> f64 {
    [slot.span.x0, slot.span.x1].into_iter().find(|&end| end > x).unwrap_or(f64::INFINITY)
}

impl Parabola {
    #[inline]
    fn at(&self, x: f64) -> f64 {
        let offset = (x - self.mean) * self.steepness;
        self.top - offset * offset
    }

    /// The first place from `x` on at which this begins to be above `other`, or is. With the two swapped, the roots are
    /// exactly the same, so a firing that has just been overtaken does not take the lead back.
    #[inline]
    fn above(&self, other: &Self, x: f64) -> Option<f64> {
        // The steeper one's mean is the origin, which keeps its two roots apart however narrow it is.
        let origin =
            if (self.steepness, self.mean) > (other.steepness, other.mean) { self.mean } else { other.mean };
        let terms = |parabola: &Self| {
            let square = parabola.steepness * parabola.steepness;
            [-square, square * (parabola.mean - origin), parabola.at(origin)]
        };
        // The difference is a t² + 2 b t + c.
        let (own, others) = (terms(self), terms(other));
        let (a, b, c) = (own[0] - others[0], own[1] - others[1], own[2] - others[2]);
        let discriminant = b * b - a * c;
        if discriminant <= 0.0 {
            return (if a == 0.0 { c > 0.0 } else { a > 0.0 }).then_some(x);
        }
        if a == 0.0 {
            let root = origin - c / (2.0 * b);
            return if b > 0.0 { Some(root.max(x)) } else { (x < root).then_some(x) };
        }
        let q = -(b + libm::copysign(libm::sqrt(discriminant), if b == 0.0 { a } else { b }));
        let (first, second) = (origin + q / a, origin + c / q);
        let (low, high) = (first.min(second), first.max(second));
        if a < 0.0 {
            (x < high && low < high).then_some(low.max(x))
        } else {
            Some(if x < low { x } else { high.max(x) })
        }
    }

    /// Of its exponential.
    fn mass(&self, [from, to]: [f64; 2]) -> Mass {
        if from >= to {
            return Mass::default();
        }
        let height = if self.top == 0.0 { 1.0 } else { libm::exp(self.top) };
        if self.steepness == 0.0 {
            return Mass::under([from, height], [to, height]);
        }
        let [a, b] = [from, to].map(|x| (x - self.mean) * self.steepness);
        // The complement keeps its precision far out in a tail.
        let share = if a + b > 0.0 { libm::erfc(a) - libm::erfc(b) } else { libm::erfc(-b) - libm::erfc(-a) };
        let scale = height / (2.0 * self.steepness);
        let area = scale * libm::sqrt(PI) * share;
        Mass {
            area,
            moment: self.mean * area + scale / self.steepness * (libm::exp(-a * a) - libm::exp(-b * b)),
        }
    }
}
