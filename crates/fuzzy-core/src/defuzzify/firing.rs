//! One conclusion as a function over the output's range: its term after implication by the rule's strength.

use super::root::boundary;
use crate::line::{Line, SpanKind};
use crate::{Shape, Slot, TNorm, Term, Variable};

/// A formula has no knots that we know of, so its range is cut into this many spans.
const FORMULA_SPANS: f64 = 64.0;

pub(super) struct Firing<'a> {
    pub slot: &'a Slot,
    pub variable: &'a Variable<'a>,
    pub values: &'a [Slot],
}

impl Firing<'_> {
    pub fn term(&self) -> &Term<'_> {
        &self.variable.terms[usize::from(self.slot.term)]
    }

    pub fn at(&self, x: f64) -> f64 {
        self.slot.implication.apply(self.slot.value, self.degree(x))
    }

    /// The value on the slot's span. At its ends this is the limit from within, since a term may jump there.
    pub fn on_span(&self, x: f64) -> f64 {
        let span = &self.slot.span;
        match self.slot.span_kind {
            SpanKind::Straight => span.at(x),
            _ => self.at(self.inside_span(x)),
        }
    }

    /// The least and the most that it can be between two places on its span.
    pub fn bounds(&self, ends: [f64; 2]) -> [f64; 2] {
        let [a, b] = match self.slot.span_kind {
            SpanKind::Unknown => {
                let (term, ends) = (self.term(), ends.map(|x| self.inside_span(x)));
                let degrees = term.shape.bounds(ends, self.values).map(|value| term.degree_for(value));
                degrees.map(|degree| self.slot.implication.apply(self.slot.value, self.concluded(degree)))
            }
            _ => ends.map(|x| self.on_span(x)),
        };
        [a.min(b), a.max(b)]
    }

    /// The same between any two places. It follows the spans of the whole term, which saves finding where that is clipped.
    pub fn bounds_across_spans(&self, [mut x, end]: [f64; 2]) -> [f64; 2] {
        let mut whole = Slot { value: 1.0, implication: TNorm::Product, ..*self.slot };
        let [mut least, mut most] = [f64::INFINITY, 0.0];
        while x < end {
            (whole.span, whole.span_kind) = Firing { slot: &whole, ..*self }.span(x);
            let [low, high] = Firing { slot: &whole, ..*self }.bounds([x, whole.span.x1.min(end)]);
            (least, most, x) = (least.min(low), high.max(most), whole.span.x1);
        }
        [least.min(most), most].map(|degree| self.slot.implication.apply(self.slot.value, degree))
    }

    fn inside_span(&self, x: f64) -> f64 {
        x.max(self.slot.span.x0.next_up()).min(self.slot.span.x1.next_down())
    }

    /// The span that starts at `x`, which is before the end of the range.
    #[inline]
    pub fn span(&self, x: f64) -> (Line, SpanKind) {
        let (term, strength) = (self.term(), self.slot.value);
        let Some(line) = term.shape.line(x, self.variable.range[1]) else { return self.curved_span(x) };
        let line = match self.slot.is_complement {
            true => line.scaled(-term.height, 1.0),
            false => line.scaled(term.height, 0.0),
        };
        let line = match self.slot.implication {
            _ if line.is_zero() => line,
            TNorm::Minimum => line.clipped(strength),
            TNorm::Product => line.scaled(strength, 0.0),
            TNorm::BoundedDifference => line.scaled(1.0, strength - 1.0).upper(Line::flat(x, line.x1, 0.0)),
            _ => return self.curved_span(x),
        };
        (line, SpanKind::Straight)
    }

    #[cold]
    fn curved_span(&self, x: f64) -> (Line, SpanKind) {
        let (shape, [min, max]) = (&self.term().shape, self.variable.range);
        let knot = match shape {
            Shape::Formula(_) => (x + (max - min) / FORMULA_SPANS).max(x.next_up()),
            _ => shape.next_knot(x),
        };
        let end = knot.min(max);
        let [first, last] = [x.next_up(), end.next_down()];
        match (shape.span_kind(), self.slot.implication, [first, last].map(|x| self.at(x))) {
            (SpanKind::Monotonic, _, [y0, y1]) if y0 == y1 => (Line::flat(x, end, y0), SpanKind::Straight),
            (SpanKind::Monotonic, TNorm::Minimum, [y0, y1])
                if y0.max(y1) == self.slot.value && self.is_clipped() =>
            {
                let (edge, span_kind) = self.up_to_clip(x, end, y0 > y1);
                (Line::flat(x, edge, self.slot.value), span_kind)
            }
            (SpanKind::Monotonic, TNorm::Drastic | TNorm::Nilpotent, _) => {
                (Line::flat(x, end, 0.0), SpanKind::Unknown)
            }
            (span_kind, ..) => (Line::flat(x, end, 0.0), span_kind),
        }
    }

    fn is_clipped(&self) -> bool {
        self.slot.value < if self.slot.is_complement { 1.0 } else { self.term().height }
    }

    /// Splits a monotonic span where it crosses the rule's strength. Returns the end and the kind of the first part.
    fn up_to_clip(&self, x: f64, end: f64, is_falling: bool) -> (f64, SpanKind) {
        let ([first, last], excess) = ([x.next_up(), end.next_down()], |x| self.degree(x) - self.slot.value);
        // A span is split only once, since rounding can make a nearly flat curve cross the strength millions of times.
        let is_whole = x == self.variable.range[0] || self.term().shape.next_knot(x.next_down()) == x;
        match (is_whole, is_falling) {
            (true, true) => (boundary(first, last, excess)[1].max(first), SpanKind::Straight),
            (true, false) => (boundary(last, first, excess)[0].max(first), SpanKind::Monotonic),
            (false, true) => (end, SpanKind::Monotonic),
            (false, false) => (end, SpanKind::Straight),
        }
    }

    fn degree(&self, x: f64) -> f64 {
        self.concluded(self.term().degree(x, self.values))
    }

    fn concluded(&self, degree: f64) -> f64 {
        if self.slot.is_complement { 1.0 - degree } else { degree }
    }
}
