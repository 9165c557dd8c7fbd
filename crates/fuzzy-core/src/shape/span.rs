//! A shape as a run of spans, on each of which it is straight or smooth.

use super::Shape;
use crate::line::{Line, SpanKind};

/// Where a curve with tails is cut, in its own widths from its centre, so that quadrature cannot step over
/// a narrow one. Past the last, a Gaussian is 0 in `f64`.
const CUTS: [f64; 7] = [-39.0, -4.0, -1.5, 0.0, 1.5, 4.0, 39.0];

impl Shape<'_> {
    /// The straight span that starts at `x`, if the shape is made of such. It goes at most to `end`.
    #[inline]
    pub(crate) fn line(&self, x: f64, end: f64) -> Option<Line> {
        match self {
            Self::Discrete(points) => Some(polyline_line(points, x, end)),
            _ => self.corners().map(|corners| trapezoid_line(corners, x, end)),
        }
    }

    /// The first place from `start` on where the shape is higher than on either side, however near: a singleton.
    #[inline]
    pub(crate) fn first_singleton(&self, start: f64) -> Option<f64> {
        let Self::Discrete(points) = self else {
            return self.corners().filter(|&[a, .., d]| a == d && a >= start).map(|[a, ..]| a);
        };
        let is_singleton = |it: &&[[f64; 2]]| it[0][0] == it[2][0] && it[1][1] > it[0][1].max(it[2][1]);
        points[points.partition_point(|point| point[0] < start)..]
            .windows(3)
            .find(is_singleton)
            .map(|it| it[1][0])
    }

    /// How a shape that is not made of lines goes between its knots.
    pub(crate) fn span_kind(&self) -> SpanKind {
        match *self {
            Self::GaussianProduct(rise_end, _, fall_start, _) | Self::PiShape(_, rise_end, fall_start, _)
                if rise_end > fall_start =>
            {
                SpanKind::Unknown
            }
            Self::SigmoidDifference(..) | Self::SigmoidProduct(..) | Self::Formula(_) => SpanKind::Unknown,
            _ => SpanKind::Monotonic,
        }
    }

    /// The first place after `x` where a span ends, or infinity.
    pub(crate) fn next_knot(&self, x: f64) -> f64 {
        let first =
            |knots: &[f64]| knots.iter().copied().filter(|&knot| knot > x).fold(f64::INFINITY, f64::min);
        let around = |center: f64, width: f64| first(&CUTS.map(|cut| center + cut * width));
        let halves = |a: f64, b: f64| first(&[a, a.midpoint(b), b]);
        match *self {
            Self::Triangle(a, b, c) => first(&[a, b, c]),
            Self::Trapezoid(a, b, c, d) => first(&[a, b, c, d]),
            Self::Ramp(a, b) | Self::Arc(a, b) => first(&[a, b]),
            Self::Discrete(points) => polyline_line(points, x, f64::INFINITY).x1,
            Self::Gaussian(center, width) | Self::Bell(center, width, _) => around(center, width),
            Self::GaussianProduct(left, rise, right, fall) => around(left, rise).min(around(right, fall)),
            Self::Sigmoid(center, slope) => around(center, 1.0 / slope),
            Self::SigmoidDifference(left, rise, fall, right)
            | Self::SigmoidProduct(left, rise, fall, right) => {
                around(left, 1.0 / rise).min(around(right, 1.0 / fall))
            }
            Self::SShape(a, b) | Self::ZShape(a, b) | Self::SemiEllipse(a, b) => halves(a, b),
            Self::PiShape(a, b, c, d) => halves(a, b).min(halves(c, d)),
            Self::Concave(half, end) => around(end, end - half),
            Self::Cosine(center, width) => first(&[center - width / 2.0, center, center + width / 2.0]),
            Self::Spike(center, width) => around(center, width / 10.0),
            Self::Constant(_) | Self::Linear(_) | Self::Formula(_) => f64::INFINITY,
        }
    }
}

#[inline]
pub(crate) fn trapezoid_line([a, b, c, d]: [f64; 4], x: f64, end: f64) -> Line {
    if x < a {
        Line::flat(x, a.min(end), 0.0)
    } else if x < b && a.is_finite() {
        Line::between([a, 0.0], [b, 1.0], x, end)
    } else if x < c {
        Line::flat(x, c.min(end), 1.0)
    } else if x < d && d.is_finite() {
        Line::between([c, 1.0], [d, 0.0], x, end)
    } else {
        Line::flat(x, end, f64::from(x < d))
    }
}

fn polyline_line(points: &[[f64; 2]], x: f64, end: f64) -> Line {
    match points.partition_point(|point| point[0] <= x) {
        0 => Line::flat(x, points[0][0].min(end), points[0][1]),
        next if next == points.len() => Line::flat(x, end, points[next - 1][1]),
        next => Line::between(points[next - 1], points[next], x, end),
    }
}
