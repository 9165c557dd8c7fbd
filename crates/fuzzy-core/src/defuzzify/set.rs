//! An output's aggregated set, swept from left to right in pieces that are straight or have no known corner.

use super::firing::Firing;
use super::root::boundary;
use crate::line::{Line, SpanKind};
use crate::{Output, SNorm, Slot};

pub(super) struct Set<'a> {
    pub output: &'a Output<'a>,
    pub firings: &'a mut [Slot],
    /// Those of the variables, for formulas.
    pub values: &'a [Slot],
}

pub(super) enum Piece {
    Line(Line),
    Curve {
        ends: [f64; 2],
        /// Whether it is known to be highest at an end, and only there.
        peaks_at_end: bool,
    },
}

impl Set<'_> {
    pub fn firing<'f>(&'f self, slot: &'f Slot) -> Firing<'f> {
        Firing { slot, variable: &self.output.variable, values: self.values }
    }

    /// The set of one firing alone.
    pub fn part(&mut self, firing: usize) -> Set<'_> {
        Set { output: self.output, firings: &mut self.firings[firing..=firing], values: self.values }
    }

    /// The height anywhere.
    pub fn at(&self, x: f64) -> f64 {
        self.firings.iter().fold(0.0, |sum, slot| self.output.aggregation.apply(sum, self.firing(slot).at(x)))
    }

    /// The height on the curve that a sweep is visiting.
    pub fn on_curve(&self, x: f64) -> f64 {
        let shown = self.firings.iter().filter(|slot| !slot.is_covered);
        shown.fold(0.0, |sum, slot| self.output.aggregation.apply(sum, self.firing(slot).on_span(x)))
    }

    /// The least and the most that height can be between two places. Every way to aggregate is monotonic.
    pub fn bounds_on_curve(&self, ends: [f64; 2]) -> [f64; 2] {
        let shown = self.firings.iter().filter(|slot| !slot.is_covered);
        shown.map(|slot| self.firing(slot).bounds(ends)).fold([0.0; 2], |sums, bounds| {
            [0, 1].map(|side| self.output.aggregation.apply(sums[side], bounds[side]))
        })
    }

    /// Visits the pieces from left to right. Most pieces on which the set is 0 are skipped.
    #[inline]
    pub fn sweep(&mut self, mut visit: impl FnMut(&Self, Piece)) {
        let [mut x, end] = self.output.variable.range;
        self.firings.iter_mut().for_each(|slot| slot.span.x1 = x);
        while x < end {
            let (mut until, mut joined, mut is_straight) = (end, None, true);
            for number in 0..self.firings.len() {
                let slot = self.advance(number, x);
                until = if slot.span.x1 < until { slot.span.x1 } else { until };
                if slot.span_kind != SpanKind::Straight {
                    is_straight = false;
                } else if !slot.span.is_zero() {
                    let line = slot.span.since(x);
                    joined = joined.map_or(Some(line), |joined| self.join(joined, line));
                    is_straight &= joined.is_some();
                }
            }
            if !is_straight && self.output.aggregation == SNorm::Maximum {
                until = self.crossing([x, until]);
            }
            x = if !is_straight && let Some(curve) = self.curve([x, until]) {
                visit(self, curve);
                until
            } else if let Some(line) = joined {
                let line = self.bounded(line.until(until));
                visit(self, Piece::Line(line));
                line.x1
            } else {
                until
            };
        }
    }

    #[inline]
    fn advance(&mut self, number: usize, x: f64) -> &Slot {
        if self.firings[number].span.x1 <= x {
            let span = self.firing(&self.firings[number]).span(x);
            let slot = &mut self.firings[number];
            (slot.span, slot.span_kind) = span;
        }
        &self.firings[number]
    }

    /// Nothing if the aggregate of two lines is curved.
    #[inline]
    fn join(&self, a: Line, b: Line) -> Option<Line> {
        match self.output.aggregation {
            SNorm::Maximum => Some(a.upper(b)),
            SNorm::Sum | SNorm::BoundedSum => Some(a.plus(b)),
            _ => None,
        }
    }

    #[inline]
    fn bounded(&self, line: Line) -> Line {
        if self.output.aggregation == SNorm::BoundedSum { line.clipped(1.0) } else { line }
    }

    /// Where the firing that is highest at the start crosses the one that is highest at the end. Quadrature would find
    /// that corner too, but at ten times the cost.
    fn crossing(&self, [from, to]: [f64; 2]) -> f64 {
        /// A corner that is nearer the start than this share is left to quadrature, so that a sweep cannot stall.
        const LEAST_SHARE: f64 = 1e-3;
        let height = |number: usize, x: f64| self.firing(&self.firings[number]).on_span(x);
        let leader = |x| {
            (0..self.firings.len())
                .map(|number| (number, height(number, x)))
                .max_by(|a, b| a.1.total_cmp(&b.1))
        };
        match (leader(from), leader(to)) {
            (Some((first, _)), Some((last, top))) if first != last && height(first, to) < top => {
                let [_, corner] = boundary(from, to, |x| height(first, x) - height(last, x));
                if corner - from > LEAST_SHARE * (to - from) { corner } else { to }
            }
            _ => to,
        }
    }

    /// Marks the firings that are hidden under others on this interval. Returns `None` if all the rest are straight.
    fn curve(&mut self, ends: [f64; 2]) -> Option<Piece> {
        let is_maximum = self.output.aggregation == SNorm::Maximum;
        // Under the maximum, the firing with the highest lower bound hides all that stay below that bound.
        let floors = self.firings.iter().map(|slot| self.bounds(slot, ends)[0]).enumerate();
        let cover = is_maximum.then(|| floors.max_by(|a, b| a.1.total_cmp(&b.1))).flatten();
        for number in 0..self.firings.len() {
            let slot = &self.firings[number];
            self.firings[number].is_covered = match cover {
                Some((cover, floor)) => number != cover && self.bounds(slot, ends)[1] <= floor,
                None => slot.span_kind == SpanKind::Straight && slot.span.is_zero(),
            };
        }
        let shown = || self.firings.iter().filter(|slot| !slot.is_covered).map(|slot| slot.span_kind);
        let peaks_at_end =
            (is_maximum || shown().count() == 1) && shown().all(|span_kind| span_kind != SpanKind::Unknown);
        let is_straight = is_maximum && shown().all(|span_kind| span_kind == SpanKind::Straight);
        (!is_straight).then_some(Piece::Curve { ends, peaks_at_end })
    }

    /// Bounds that hold even where a formula is NaN.
    fn bounds(&self, slot: &Slot, ends: [f64; 2]) -> [f64; 2] {
        if slot.span_kind == SpanKind::Unknown { [0.0, slot.value] } else { self.firing(slot).bounds(ends) }
    }
}
