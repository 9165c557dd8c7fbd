//! Straight pieces of a membership function, and the exact minimum, maximum and sum of two.

/// A crossing this near the start of a piece, as a share of its width, is put down to rounding. Stopping there would
/// stall a sweep.
const LEAST_STEP: f64 = 1e-12;

/// What is known of a function on a span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SpanKind {
    Straight,
    /// Curved, and either strictly rising or strictly falling.
    Monotonic,
    Unknown,
}

/// A straight piece from `(x0, y0)` to `(x1, y1)`, with `x0 < x1`.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub(crate) x0: f64,
    pub(crate) y0: f64,
    pub(crate) x1: f64,
    pub(crate) y1: f64,
    pub(crate) slope: f64,
}

impl Line {
    #[inline]
    pub(crate) const fn flat(x0: f64, x1: f64, y: f64) -> Self {
        Self { x0, y0: y, x1, y1: y, slope: 0.0 }
    }

    /// The part from `x0`, and at most to `end`, of the segment between two corners.
    #[inline]
    pub(crate) fn between(left: [f64; 2], right: [f64; 2], x0: f64, end: f64) -> Self {
        let slope = (right[1] - left[1]) / (right[0] - left[0]);
        // Measuring from the lower corner keeps small degrees precise.
        let [x, y] = if slope < 0.0 { right } else { left };
        Self { x0, y0: y + slope * (x0 - x), x1: right[0], y1: right[1], slope }.until(end)
    }

    #[inline]
    pub(crate) fn at(&self, x: f64) -> f64 {
        if x >= self.x1 { self.y1 } else { self.y0 + self.slope * (x - self.x0) }
    }

    #[inline]
    pub(crate) fn since(self, x0: f64) -> Self {
        Self { x0, y0: self.y0 + self.slope * (x0 - self.x0), ..self }
    }

    #[inline]
    pub(crate) fn until(self, end: f64) -> Self {
        if end < self.x1 { Self { x1: end, y1: self.at(end), ..self } } else { self }
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        self.y0 == 0.0 && self.y1 == 0.0
    }

    /// `factor * y + offset`
    #[inline]
    pub(crate) fn scaled(self, factor: f64, offset: f64) -> Self {
        let [y0, y1] = [factor * self.y0 + offset, factor * self.y1 + offset];
        Self { y0, y1, slope: factor * self.slope, ..self }
    }

    /// The sum with a line that starts at the same place, as far as both go.
    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        let (a, b) = (self.until(other.x1), other.until(self.x1));
        Self { y0: a.y0 + b.y0, y1: a.y1 + b.y1, slope: a.slope + b.slope, ..a }
    }

    /// The higher of two lines that start at the same place, until they cross or either ends.
    #[inline]
    pub(crate) fn upper(self, other: Self) -> Self {
        self.leader(other, 1.0)
    }

    /// As [`upper`](Self::upper), but the lower.
    #[inline]
    pub(crate) fn lower(self, other: Self) -> Self {
        let line = self.leader(other, -1.0);
        if line.slope == 0.0 {
            return line;
        }
        // Rounding could leave a side slightly above the plateau, and it would then be taken for the peak.
        Self { y0: self.y0.min(other.y0), y1: self.at(line.x1).min(other.at(line.x1)), ..line }
    }

    #[inline]
    pub(crate) fn clipped(self, level: f64) -> Self {
        self.lower(Self::flat(self.x0, self.x1, level))
    }

    #[inline]
    fn leader(self, other: Self, sign: f64) -> Self {
        let (a, b) = (self.until(other.x1), other.until(self.x1));
        let (lead0, lead1) = (sign * (a.y0 - b.y0), sign * (a.y1 - b.y1));
        if lead0 >= 0.0 && lead1 >= 0.0 {
            return a;
        } else if lead0 <= 0.0 && lead1 <= 0.0 {
            return b;
        }
        let (first, second) = if lead0 > 0.0 { (a, b) } else { (b, a) };
        let share = lead0 / (lead0 - lead1);
        let crossing = a.x0 + share * (a.x1 - a.x0);
        if share > LEAST_STEP && crossing > a.x0 { first.until(crossing) } else { second }
    }
}
