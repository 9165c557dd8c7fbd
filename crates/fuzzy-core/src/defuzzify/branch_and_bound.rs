//! Branch and bound on a curve, to find its greatest height and the intervals that may reach it.
//!
//! A part is dropped only when its bounds show that it is too low, so a peak is found however narrow it is.

use crate::peaks::Joiner;

/// A part is not halved once its bounds agree to this relative tolerance. At a rounded top, the work grows as 1 /
/// √tolerance.
const RESOLUTION: f64 = 1e-4;

/// The limit for one curve. It is reached where rising and falling terms add up to a flat top, or a formula oscillates.
const MOST_HALVINGS: u32 = 1 << 14;

/// What a search looks at.
pub(super) trait Curve {
    fn height(&self, x: f64) -> f64;

    /// The least and the most that the height can be between two places.
    fn bounds(&self, ends: [f64; 2]) -> [f64; 2];
}

pub(super) struct Search<C> {
    curve: C,
    halvings_left: u32,
    /// A part that is no wider is not halved.
    least_width: f64,
    ends: [f64; 2],
}

impl<C: Curve> Search<C> {
    /// Down to the narrowest interval that `f64` can resolve here, which stops the halving at a jump.
    pub fn new(curve: C, ends @ [from, to]: [f64; 2]) -> Self {
        let least_width = 4.0 * f64::EPSILON * from.abs().max(to.abs());
        Self { curve, halvings_left: MOST_HALVINGS, least_width, ends }
    }

    /// Stops at parts that are this share of the whole.
    pub fn down_to(self, share: f64) -> Self {
        Self { least_width: self.least_width.max(share * (self.ends[1] - self.ends[0])), ..self }
    }

    /// The curve's greatest height, to within the resolution, or `known` if that is more.
    pub fn top(mut self, known: f64) -> f64 {
        let at_ends = self.ends.iter().fold(known, |top, &x| top.max(self.curve.height(x)));
        self.raise(at_ends, self.ends, self.curve.bounds(self.ends)[1])
    }

    /// Visits, from left to right, the intervals that may reach `level`. If `level` is near the top, the curve is
    /// nearly flat on them.
    pub fn near(mut self, level: f64, mut visit: impl FnMut([f64; 2])) {
        let mut joiner = Joiner::default();
        self.keep(level, self.ends, &mut |part| joiner.push(part).into_iter().for_each(&mut visit));
        joiner.open.into_iter().for_each(visit);
    }

    fn raise(&mut self, top: f64, part: [f64; 2], ceiling: f64) -> f64 {
        let Some(halves) = (ceiling > top * (1.0 + RESOLUTION)).then(|| self.halves(part)).flatten() else {
            return top;
        };
        let top = top.max(self.curve.height(halves[0][1]));
        let [left, right] = halves.map(|half| (half, self.curve.bounds(half)[1]));
        // Searching the higher half first may prune all of the other.
        let order = if left.1 >= right.1 { [left, right] } else { [right, left] };
        order.into_iter().fold(top, |top, (half, ceiling)| self.raise(top, half, ceiling))
    }

    fn keep(&mut self, level: f64, part: [f64; 2], visit: &mut dyn FnMut([f64; 2])) {
        let [low, high] = self.curve.bounds(part);
        if high < level || high <= 0.0 {
            return;
        }
        match (high - low > RESOLUTION * high).then(|| self.halves(part)).flatten() {
            Some(halves) => halves.into_iter().for_each(|half| self.keep(level, half, visit)),
            None => visit(part),
        }
    }

    fn halves(&mut self, [from, to]: [f64; 2]) -> Option<[[f64; 2]; 2]> {
        self.halvings_left = self.halvings_left.checked_sub(1)?;
        let middle = from.midpoint(to);
        (to - from > self.least_width && from < middle && middle < to)
            .then_some([[from, middle], [middle, to]])
    }
}
