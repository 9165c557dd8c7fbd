//! A depth buffer for the visibility sweep: the nearest face in each direction of a sector. Faces may be added in any
//! order.
//!
//! A direction is stored as its slope from the sector's axis. A depth is stored as its inverse, the *nearness*, which
//! is linear in the slope along a face. Faces that share a corner get exactly the same slope for it, so no ray passes
//! between them.

use wayfold_geom::{Bounds, Point, Vector, cross, left_of};

use crate::inflated::ROUNDING;

/// Sectors and boxes are widened by this share, which is well over the error of slopes and nearnesses.
const MARGIN: f64 = 1e-12;

/// A nearness that hides everything behind it.
pub(super) const SOLID: f64 = 1e30;

/// Unlike `f64::min`, this compiles to one instruction.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// A point in the sector's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    depth: f64,
    /// How far inside the sector's right and left side it is.
    inside: [f64; 2],
    /// These two mean something only within the sector.
    slope: f64,
    nearness: f64,
}

impl Spot {
    #[inline]
    pub fn is_inside(&self) -> bool {
        (self.inside[0] >= 0.0) & (self.inside[1] >= 0.0) & (self.depth > 0.0)
    }
}

/// A face that is the nearest from the slope `start` to the next span's.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    slopes: [f64; 2],
    /// The nearness at each of the two slopes, divided by the difference of the slopes.
    weights: [f64; 2],
}

impl Span {
    #[inline]
    fn nearness(&self, slope: f64) -> f64 {
        (self.slopes[1] - slope) * self.weights[0] + (slope - self.slopes[0]) * self.weights[1]
    }
}

#[derive(Default)]
pub(super) struct Horizon {
    eye: Point,
    axis: Vector,
    /// The slope of the sector's sides, and the cosine of their angle.
    spread: f64,
    cosine: f64,
    /// The square of a distance beyond which all is hidden.
    furthest: f64,
    /// The squared distance up to which faces had been added when `furthest` was computed.
    settled: f64,
    /// The last only marks the sector's end.
    spans: Vec<Span>,
}

impl Horizon {
    /// Empties the buffer, for the sector from the unit vector `right` anticlockwise to `left`. It must be well under half
    /// a turn.
    pub fn open(&mut self, eye: Point, right: Vector, left: Vector) {
        let spread = cross(right, left) / (1.0 + right.dot(&left)) + 1e3 * MARGIN;
        (self.eye, self.axis, self.spread) = (eye, (right + left).normalize(), spread);
        self.cosine = (1.0 - MARGIN) / (1.0 + spread * spread).sqrt();
        (self.furthest, self.settled) = (f64::INFINITY, 0.0);
        self.spans.clear();
        self.spans.extend([-spread, spread].map(|start| Span { start, slopes: [0.0; 2], weights: [0.0; 2] }));
    }

    #[inline]
    pub fn spot(&self, place: Point) -> Spot {
        let step = place - self.eye;
        let (depth, across) = (self.axis.dot(&step), cross(self.axis, step));
        let (half_width, nearness) = (self.spread * depth, 1.0 / depth);
        Spot { depth, inside: [half_width + across, half_width - across], slope: across * nearness, nearness }
    }

    /// A quick test, without branches, of up to 64 faces that join these points. It returns three masks with a bit for
    /// each face: those that may hide something, those that may begin inside the sector, and those that may begin at a
    /// silhouette corner.
    #[inline]
    pub fn sift(&self, places: &[Point]) -> [u64; 3] {
        const DOUBT: f64 = 1e-6;
        let (along, across) = (self.axis * (self.spread + DOUBT), left_of(self.axis));
        let (right, left) = (along + across, along - across);
        let mut to = places[places.len() - 1] - self.eye;
        let [mut past_right, mut past_left, mut front, mut back] = [0u64; 4];
        let last = [right, left].map(|side| u64::from(side.dot(&to) < 0.0) << (places.len() - 2));
        for place in places[..places.len() - 1].iter().rev() {
            let from = place - self.eye;
            let (turn, doubt) = (cross(from, to), DOUBT * (from.norm_squared() + to.norm_squared()));
            past_right = past_right << 1 | u64::from(right.dot(&from) < 0.0);
            past_left = past_left << 1 | u64::from(left.dot(&from) < 0.0);
            front = front << 1 | u64::from(turn >= -doubt);
            back = back << 1 | u64::from(turn <= doubt);
            to = from;
        }
        let outside = past_right & (past_right >> 1 | last[0]) | past_left & (past_left >> 1 | last[1]);
        let inside = !(past_right | past_left) & (front | back);
        [front & !outside, inside, inside & (front & back << 1 | back & front << 1 | 1)]
    }

    /// Adds a face, if its free side is towards the eye. It counts as nearer than it is by `bias`.
    #[inline]
    pub fn cover(&mut self, from: &Spot, to: &Spot, bias: f64) {
        // A face that turns anticlockwise can enter only by the right side, and leave only by the left.
        let end = |spot: &Spot, other: &Spot, side: usize, slope: f64| {
            if spot.is_inside() {
                return Some((self.slope_of(spot), spot.nearness));
            }
            let (out, back) = (spot.inside[side], other.inside[side]);
            let depth = (spot.depth * back - other.depth * out) / (back - out);
            (out < 0.0 && back >= 0.0 && depth > 0.0).then(|| (slope, 1.0 / depth))
        };
        if let Some(right) = end(from, to, 0, -self.spread)
            && let Some(left) = end(to, from, 1, self.spread)
            && right.0 < left.0
        {
            let per_slope = 1.0 / (left.0 - right.0);
            let weights = [(right.1 + bias) * per_slope, (left.1 + bias) * per_slope];
            self.insert(Span { start: right.0, slopes: [right.0, left.0], weights });
        }
    }

    /// Faces never cross, so one direction tells which of two is the nearer wherever they overlap.
    fn insert(&mut self, face: Span) {
        let mut i = self.span_at(face.start);
        let mut is_extending = false;
        while self.spans[i].start < face.slopes[1] {
            let (old, end) = (self.spans[i], self.spans[i + 1].start);
            let (low, high) = (old.start.max(face.start), end.min(face.slopes[1]));
            let middle = low.midpoint(high);
            let is_nearer = face.nearness(middle) > old.nearness(middle);
            if is_nearer && high < end {
                self.spans.insert(i + 1, Span { start: high, ..old });
            }
            match (is_nearer, is_extending) {
                (true, true) => {
                    self.spans.remove(i);
                    continue;
                }
                (true, false) if old.start < low => {
                    i += 1;
                    self.spans.insert(i, Span { start: low, ..face });
                }
                (true, false) => self.spans[i] = Span { start: low, ..face },
                (false, _) => {}
            }
            is_extending = is_nearer;
            i += 1;
        }
    }

    #[inline]
    fn slope_of(&self, spot: &Spot) -> f64 {
        lesser(-lesser(-spot.slope, self.spread), self.spread)
    }

    #[inline]
    fn span_at(&self, slope: f64) -> usize {
        self.spans[1..self.spans.len() - 1].partition_point(|span| span.start <= slope)
    }

    /// Whether a point inside the sector is visible. One that is exactly behind a corner is not: a route to it passes
    /// that corner, and is found from there.
    #[inline]
    pub fn shows(&self, spot: &Spot) -> bool {
        /// Slopes cannot tell which of two corners hides the other if they are within this share of their depth.
        const SIDE_BY_SIDE: f64 = 1e-7;
        let slope = self.slope_of(spot);
        let i = self.span_at(slope);
        let is_open = |share: f64| {
            let nearness = spot.nearness * (1.0 + share);
            self.spans[i].nearness(slope) <= nearness
                && (i == 0 || self.spans[i].start < slope || self.spans[i - 1].nearness(slope) <= nearness)
        };
        is_open(SIDE_BY_SIDE) && (is_open(ROUNDING) || self.is_open_beside(slope, spot.nearness))
    }

    /// Whether a ray reaches this nearness in a direction that differs from `slope` only by rounding.
    #[cold]
    fn is_open_beside(&self, slope: f64, nearness: f64) -> bool {
        let is_open =
            |slope: f64| self.spans[self.span_at(slope)].nearness(slope) <= nearness * (1.0 + ROUNDING);
        [slope - ROUNDING, slope + ROUNDING]
            .into_iter()
            .any(|slope| slope.abs() < self.spread && is_open(slope))
    }

    /// Updates the distance beyond which all is hidden. To save time, it does so only when `distance_squared` has
    /// doubled.
    #[inline]
    pub fn settle(&mut self, distance_squared: f64) {
        if distance_squared < 2.0 * self.settled {
            return;
        }
        self.settled = distance_squared;
        let ends = self
            .spans
            .array_windows()
            .map(|[span, next]| lesser(span.nearness(span.start), span.nearness(next.start)));
        self.furthest = (ends.fold(SOLID, lesser) * self.cosine).powi(-2);
    }

    /// False only if the whole box is outside the sector or beyond all faces. `distance_squared` is from the eye to the
    /// box.
    #[inline]
    pub fn reaches(&self, bounds: &Bounds, distance_squared: f64) -> bool {
        let (low, high) = (bounds.min - self.eye, bounds.max - self.eye);
        let most = |side: Vector| {
            -lesser(-side.x * low.x, -side.x * high.x) - lesser(-side.y * low.y, -side.y * high.y)
        };
        let (along, across) = (self.axis * (self.spread + MARGIN), left_of(self.axis));
        (distance_squared <= self.furthest) & (most(along + across) >= 0.0) & (most(along - across) >= 0.0)
    }

    /// False only if all of such a box is hidden.
    #[inline]
    pub fn may_show(&self, bounds: &Bounds, distance_squared: f64) -> bool {
        let (mut low, mut high, mut depth) = (f64::MAX, f64::MIN, f64::MAX);
        for corner in bounds.corners() {
            let spot = self.spot(corner);
            (low, high, depth) =
                (lesser(low, spot.slope), -lesser(-high, -spot.slope), lesser(depth, spot.depth));
        }
        let (low, high) = if depth > 0.0 { (low - MARGIN, high + MARGIN) } else { (f64::MIN, f64::MAX) };
        let depth = depth.max(distance_squared.sqrt() * self.cosine) * (1.0 - 1e3 * MARGIN);
        let spans =
            self.spans[self.span_at(low)..].array_windows().take_while(|[span, _]| span.start <= high);
        spans.into_iter().any(|[span, next]| {
            lesser(span.nearness(-lesser(-low, -span.start)), span.nearness(lesser(high, next.start))) * depth
                <= 1.0
        })
    }

    /// The box round all that is visible.
    pub fn extent(&self) -> Bounds {
        /// Beyond any field.
        const FAR: f64 = 1e9;
        let ends = self.spans.array_windows().flat_map(|[span, next]| {
            [span.start, next.start].map(|slope| {
                self.eye + (self.axis + left_of(self.axis) * slope) / span.nearness(slope).max(1.0 / FAR)
            })
        });
        Bounds::around(ends.chain([self.eye]))
    }
}
