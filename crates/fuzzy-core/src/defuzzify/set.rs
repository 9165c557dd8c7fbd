//! An output's aggregated set, swept from left to right in pieces that are straight or have no known corner.

use super::firing::Firing;
use super::root::boundary;
use crate::line::{Line, SpanKind};
use crate::{Output, SNorm, Slot, TNorm};

pub(super) struct Set<'a> {
    pub output: &'a Output<'a>,
    pub firings: &'a mut [Slot],
    /// Those of the variables, for formulas.
    pub values: &'a [Slot],
    /// The aggregate of the firings that are level on the curve that a sweep is visiting, unless it is a maximum.
    pub level: f64,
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
        Set { firings: &mut self.firings[firing..=firing], ..*self }
    }

    /// The height anywhere.
    pub fn at(&self, x: f64) -> f64 {
        self.firings.iter().fold(0.0, |sum, slot| self.output.aggregation.apply(sum, self.firing(slot).at(x)))
    }

    /// The height on the curve that a sweep is visiting.
    pub fn on_curve(&self, x: f64) -> f64 {
        self.shown().fold(self.level, |sum, slot| {
            self.output.aggregation.apply_times(sum, self.firing(slot).on_span(x), slot.copies)
        })
    }

    /// The least and the most that height can be between two places.
    pub fn bounds_on_curve(&self, ends: [f64; 2]) -> [f64; 2] {
        self.aggregated(self.level, self.shown().map(|slot| (self.firing(slot).bounds(ends), slot.copies)))
    }

    /// The same anywhere, but without the singletons.
    pub fn bounds_across_spans(&self, ends: [f64; 2]) -> [f64; 2] {
        self.aggregated(0.0, self.firings.iter().map(|slot| (self.firing(slot).bounds_across_spans(ends), 1)))
    }

    /// Every way to aggregate is monotonic.
    fn aggregated(&self, level: f64, bounds: impl Iterator<Item = ([f64; 2], u32)>) -> [f64; 2] {
        let apply = |sum, bound, copies| self.output.aggregation.apply_times(sum, bound, copies);
        bounds.fold([level; 2], |sums, ([low, high], copies)| {
            [apply(sums[0], low, copies), apply(sums[1], high, copies)]
        })
    }

    fn shown(&self) -> impl Iterator<Item = &Slot> {
        self.firings.iter().filter(|slot| slot.copies > 0)
    }

    /// Visits the pieces from left to right. Most pieces on which the set is 0 are skipped.
    #[inline]
    pub fn sweep(&mut self, visit: impl FnMut(&Self, Piece)) {
        self.sweep_over(&[self.output.variable.range], visit);
    }

    /// The same, but it skips from the end of each of these intervals to the start of the next.
    #[inline]
    pub fn sweep_over(&mut self, intervals: &[[f64; 2]], mut visit: impl FnMut(&Self, Piece)) {
        let [mut x, end] = self.output.variable.range;
        self.firings.iter_mut().for_each(|slot| slot.span.x1 = x);
        while let Some(&[from, _]) = intervals.iter().find(|interval| x < interval[1]) {
            x = x.max(from);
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
        while self.firings[number].span.x1 <= x {
            let span = self.firing(&self.firings[number]).span(self.firings[number].span.x1);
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

    /// Chooses the firings that show on this interval. Returns `None` if their maximum is straight.
    fn curve(&mut self, ends: [f64; 2]) -> Option<Piece> {
        let is_maximum = self.output.aggregation == SNorm::Maximum;
        if is_maximum {
            self.hide_covered(ends)
        } else {
            self.merge_copies()
        }
        let is_single = || self.level == 0.0 && self.shown().map(|slot| slot.copies).eq([1]);
        let peaks_at_end =
            (is_maximum || is_single()) && self.shown().all(|slot| slot.span_kind != SpanKind::Unknown);
        let is_straight = is_maximum && self.shown().all(|slot| slot.span_kind == SpanKind::Straight);
        (!is_straight).then_some(Piece::Curve { ends, peaks_at_end })
    }

    /// Under the maximum, the firing with the highest lower bound hides all that stay below that bound.
    fn hide_covered(&mut self, ends: [f64; 2]) {
        let floors = self.firings.iter().map(|slot| self.bounds(slot, ends)[0]).enumerate();
        let (cover, floor) = floors.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        for number in 0..self.firings.len() {
            let is_covered = number != cover && self.bounds(&self.firings[number], ends)[1] <= floor;
            self.firings[number].copies = u32::from(!is_covered);
        }
    }

    /// A clipped term is either level or the term itself. So however many rules conclude it, it is computed once.
    fn merge_copies(&mut self) {
        /// Terms whose numbers differ by a multiple of this may be merged less.
        const TERMS: usize = 64;
        let is_bare = |slot: &Slot| slot.implication == TNorm::Minimum && slot.span_kind != SpanKind::Unknown;
        let mut firsts = [u32::MAX; TERMS];
        self.level = 0.0;
        for number in 0..self.firings.len() {
            let (before, [slot, ..]) = self.firings.split_at_mut(number) else { break };
            let first = &mut firsts[usize::from(slot.term) % TERMS];
            slot.copies = 0;
            if slot.span_kind == SpanKind::Straight && slot.span.y0 == slot.span.y1 {
                self.level = self.output.aggregation.apply(self.level, slot.span.y0);
            } else if let Some(first) = before.get_mut(*first as usize)
                && (first.term, first.is_complement) == (slot.term, slot.is_complement)
                && is_bare(first)
                && is_bare(slot)
            {
                first.copies += 1;
            } else {
                (slot.copies, *first) = (1, number as u32);
            }
        }
    }

    /// Bounds that hold even where a formula is NaN.
    fn bounds(&self, slot: &Slot, ends: [f64; 2]) -> [f64; 2] {
        if slot.span_kind == SpanKind::Unknown { [0.0, slot.value] } else { self.firing(slot).bounds(ends) }
    }
}
