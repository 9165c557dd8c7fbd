//! Where the set is highest.

use core::f64::consts::GOLDEN_RATIO;

use super::branch_and_bound::{Curve, Search};
use super::root::boundary;
use super::set::{Piece, Set};
use super::summits::Summits;
use crate::line::Line;
use crate::peaks::{Joiner, Peaks, at_level, tie_level};

/// An interval near the top is cut into this many parts. We assume that each has at most one peak.
const PARTS: u32 = 8;
/// Each step keeps 0.618 of the interval, so these leave 1e-9 of it. A rounded top is then flat in `f64`.
const GOLDEN_STEPS: u32 = 44;
/// A peak that is wider than this share of the range is a plateau without a closer look.
const NARROW: f64 = 1e-4;
/// Tells a rounded top from a plateau. One peak-width outside the peak, a rounded top has fallen by less than this
/// share.
const GENTLE_FALL: f64 = 1e-8;

/// The curve that a sweep of a set is visiting.
struct Swept<'s, 'a>(&'s Set<'a>);

impl Curve for Swept<'_, '_> {
    fn height(&self, x: f64) -> f64 {
        self.0.on_curve(x)
    }

    fn bounds(&self, ends: [f64; 2]) -> [f64; 2] {
        self.0.bounds_on_curve(ends)
    }
}

impl Set<'_> {
    pub fn peaks(&mut self) -> Peaks {
        let summits = Summits::of(self);
        let (floor, swept_top) = self.swept_top(summits.intervals());
        let top = self.singletons().fold(swept_top, |top, (_, height)| top.max(height));
        let (level, mut peaks, mut joiner) = (tie_level(top), Peaks::default(), Joiner::default());
        if top <= 0.0 {
            return peaks;
        }
        let mut singleton = self.singleton_from(self.output.variable.range[0]);
        let mut join = |set: &Self, stretch| {
            joiner.push(stretch).into_iter().for_each(|peak| peaks.add(set.sharpened(peak, top)));
        };
        self.sweep_over(summits.intervals(), |set, piece| {
            set.stretches(&piece, floor, level, &mut |stretch| {
                set.pass_singletons(&mut singleton, stretch[0], level, &mut join);
                join(set, stretch);
            })
        });
        self.pass_singletons(&mut singleton, f64::INFINITY, level, &mut join);
        joiner.open.into_iter().for_each(|peak| peaks.add(self.sharpened(peak, top)));
        peaks
    }

    /// Returns a height below which no curve needs to be searched, and the set's greatest height.
    fn swept_top(&mut self, summits: &[[f64; 2]]) -> (f64, f64) {
        let (mut top, mut rough_top, mut needs_search) = (0.0_f64, 0.0_f64, false);
        self.sweep_over(summits, |set, piece| match piece {
            Piece::Line(line) => top = top.max(line.y0).max(line.y1),
            Piece::Curve { ends, peaks_at_end: true } => {
                top = ends.iter().fold(top, |top, &x| top.max(set.on_curve(x)))
            }
            Piece::Curve { ends, .. } => {
                (rough_top, needs_search) = (Search::new(Swept(set), ends).top(rough_top.max(top)), true)
            }
        });
        let floor = tie_level(rough_top.max(top));
        if needs_search {
            self.sweep_over(summits, |set, piece| {
                if let Piece::Curve { ends, peaks_at_end: false } = piece {
                    set.local_maxima(ends, floor, |_, peak| top = top.max(set.on_curve(peak)));
                }
            });
        }
        (floor, top)
    }

    /// Visits the parts of a curve that may reach `floor`, each with its highest place.
    fn local_maxima(&self, ends: [f64; 2], floor: f64, mut visit: impl FnMut([f64; 2], f64)) {
        Search::new(Swept(self), ends)
            .near(floor, |near| parts(near).for_each(|part| visit(part, self.local_maximum(part))));
    }

    /// Moves `singleton` on to `end`, and visits those on the way that reach `level`.
    #[inline]
    fn pass_singletons(
        &self,
        singleton: &mut Option<f64>,
        end: f64,
        level: f64,
        found: &mut impl FnMut(&Self, [f64; 2]),
    ) {
        while let Some(x) = singleton.filter(|&x| x < end) {
            if self.at(x) >= level {
                found(self, [x, x]);
            }
            *singleton = self.singleton_from(x.next_up());
        }
    }

    /// Shrinks a peak to a point if its width comes only from rounding. Otherwise it would count as a plateau, and
    /// outweigh other peaks of the same height.
    fn sharpened(&self, [from, to]: [f64; 2], top: f64) -> [f64; 2] {
        let ([min, max], width) = (self.output.variable.range, to - from);
        let is_near_top = |x: f64| self.at(x) >= top * (1.0 - GENTLE_FALL);
        let is_point = width > 0.0
            && width < NARROW * (max - min)
            && (is_near_top(from - width) || is_near_top(to + width));
        if is_point { [from.midpoint(to); 2] } else { [from, to] }
    }

    /// Visits the stretches of a piece that reach `level`.
    fn stretches(&self, piece: &Piece, floor: f64, level: f64, found: &mut impl FnMut([f64; 2])) {
        let is_high = |x: f64| self.on_curve(x) >= level;
        let around = |high: f64, ends: [f64; 2]| {
            ends.map(
                |end| if is_high(end) { end } else { boundary(high, end, |x| self.on_curve(x) - level)[0] },
            )
        };
        match *piece {
            Piece::Line(line) => at_level(&line, level).into_iter().for_each(found),
            Piece::Curve { ends: [from, to], peaks_at_end: true } if is_high(from.midpoint(to)) => {
                found(around(from.midpoint(to), [from, to]))
            }
            Piece::Curve { ends, peaks_at_end: true } => {
                ends.into_iter().filter(|&x| is_high(x)).for_each(|x| found([x, x]));
            }
            Piece::Curve { ends, .. } => self.local_maxima(ends, floor, |part, peak| {
                if is_high(peak) {
                    found(around(peak, part));
                }
            }),
        }
    }

    /// The highest place of a part of a curve, by golden-section search.
    fn local_maximum(&self, ends: [f64; 2]) -> f64 {
        let probe = |x: f64| (x, self.on_curve(x));
        // `best` lies between the two, and is further from `far`.
        let [mut near, mut far] = ends;
        let mut best = probe(far + (near - far) / GOLDEN_RATIO);
        for _ in 0..GOLDEN_STEPS {
            let next = probe(far + (best.0 - far) / GOLDEN_RATIO);
            if next.1 > best.1 { (near, best) = (best.0, next) } else { (near, far) = (next.0, near) }
        }
        ends.into_iter().map(probe).fold(best, |best, end| if end.1 > best.1 { end } else { best }).0
    }
}

fn parts([from, to]: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
    let ruler = Line::between([0.0, from], [PARTS.into(), to], 0.0, PARTS.into());
    (0..PARTS).map(move |part| [part, part + 1].map(|mark| ruler.at(mark.into())))
}
