//! Membership functions, and the crisp terms of Sugeno rules.

mod bounds;
mod check;
mod inverse;
mod span;

use core::f64::consts::TAU;

pub(crate) use span::trapezoid_line;

use crate::{Slot, Step, formula};

/// A membership function, or a crisp value. The names and the order of the parameters are fuzzylite's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "MembershipFunction")]
pub enum Shape<'a> {
    /// Left foot, peak, right foot. An infinite foot makes a shoulder.
    Triangle(f64, f64, f64),
    /// Left foot, the two ends of the top, right foot. An infinite foot makes a shoulder.
    Trapezoid(f64, f64, f64, f64),
    /// Where it leaves 0 and where it reaches 1, in either order.
    Ramp(f64, f64),
    /// Corners `[x, degree]` from left to right. The first and last degrees hold beyond the ends.
    Discrete(&'a [[f64; 2]]),
    /// Mean and standard deviation.
    Gaussian(f64, f64),
    /// Mean and deviation of the left flank, then of the right; 1 between them.
    GaussianProduct(f64, f64, f64, f64),
    /// Centre `c`, half width `w` and steepness `s`: `1 / (1 + |(x - c) / w|^2s)`.
    Bell(f64, f64, f64),
    /// Inflection `c` and slope `s`: `1 / (1 + exp(-s (x - c)))`.
    Sigmoid(f64, f64),
    /// The distance between two sigmoids: left inflection, its slope, the right's slope, right inflection.
    SigmoidDifference(f64, f64, f64, f64),
    /// The product of two sigmoids, given as for their difference.
    SigmoidProduct(f64, f64, f64, f64),
    /// Two parabolas that rise from 0 at the first place to 1 at the second.
    SShape(f64, f64),
    /// Two parabolas that fall from 1 at the first place to 0 at the second.
    ZShape(f64, f64),
    /// An S shape times a Z shape.
    PiShape(f64, f64, f64, f64),
    /// A hyperbola: where it is one half and where it reaches 1, in either order.
    Concave(f64, f64),
    /// One period of a raised cosine: centre and whole width.
    Cosine(f64, f64),
    /// Centre `c` and width `w`: `exp(-10 |(x - c) / w|)`.
    Spike(f64, f64),
    /// A quarter of an ellipse: where it leaves 0 and where it reaches 1, in either order.
    Arc(f64, f64),
    /// Half an ellipse: its two ends.
    SemiEllipse(f64, f64),
    /// A crisp value.
    Constant(f64),
    /// A crisp value: a coefficient for each input, then a constant.
    Linear(&'a [f64]),
    /// A crisp value where an output takes a weighted average or sum, and otherwise a degree.
    Formula(&'a [Step]),
}

impl Shape<'_> {
    /// The degree at `x`, or the crisp value. `values` are those of the variables.
    #[inline]
    pub(crate) fn at(&self, x: f64, values: &[Slot]) -> f64 {
        match self.corners() {
            Some(corners) => trapezoid(corners, x),
            None => self.curve_at(x, values),
        }
    }

    /// The shape as a trapezoid, if it is one.
    #[inline]
    pub(crate) fn corners(&self) -> Option<[f64; 4]> {
        match *self {
            Self::Triangle(a, b, c) => Some([a, b, b, c]),
            Self::Trapezoid(a, b, c, d) => Some([a, b, c, d]),
            Self::Ramp(start, end) if start < end => Some([start, end, f64::INFINITY, f64::INFINITY]),
            Self::Ramp(start, end) => Some([f64::NEG_INFINITY, f64::NEG_INFINITY, end, start]),
            _ => None,
        }
    }

    fn curve_at(&self, x: f64, values: &[Slot]) -> f64 {
        match *self {
            Self::Triangle(..) | Self::Trapezoid(..) | Self::Ramp(..) => self.at(x, values),
            Self::Discrete(points) => polyline(points, x),
            Self::Gaussian(mean, deviation) => gaussian((x - mean) / deviation),
            Self::GaussianProduct(..) | Self::SigmoidProduct(..) | Self::PiShape(..) => {
                self.flanks(x).map_or(f64::NAN, |[left, right]| left * right)
            }
            Self::Bell(center, width, slope) => {
                1.0 / (1.0 + libm::pow(((x - center) / width).abs(), 2.0 * slope))
            }
            Self::Sigmoid(center, slope) => sigmoid(center, slope, x),
            Self::SigmoidDifference(..) => {
                self.flanks(x).map_or(f64::NAN, |[left, right]| (left - right).abs())
            }
            Self::SShape(start, end) => s_curve(start, end, x),
            Self::ZShape(start, end) => s_curve(-end, -start, -x),
            Self::Concave(half, end) => 1.0 / (1.0 + ((end - x) / (end - half)).max(0.0)),
            Self::Cosine(center, width) => 0.5 + 0.5 * libm::cos(TAU * ((x - center) / width).abs().min(0.5)),
            Self::Spike(center, width) => libm::exp(-10.0 * ((x - center) / width).abs()),
            Self::Arc(start, end) => circle(((x - start) / (end - start)).min(1.0)),
            Self::SemiEllipse(start, end) => circle(2.0 * (x - start) / (end - start)),
            Self::Constant(value) => value,
            Self::Linear(coefficients) => linear(coefficients, values),
            Self::Formula(steps) => formula::run(steps, x, values),
        }
    }

    /// The two monotonic curves that the shape is the product or the difference of, if it is.
    #[inline]
    fn flanks(&self, x: f64) -> Option<[f64; 2]> {
        match *self {
            Self::GaussianProduct(left, rise, right, fall) => {
                Some([gaussian((x - left).min(0.0) / rise), gaussian((x - right).max(0.0) / fall)])
            }
            Self::SigmoidDifference(left, rise, fall, right)
            | Self::SigmoidProduct(left, rise, fall, right) => {
                Some([sigmoid(left, rise, x), sigmoid(right, fall, x)])
            }
            Self::PiShape(a, b, c, d) => Some([s_curve(a, b, x), s_curve(-d, -c, -x)]),
            _ => None,
        }
    }
}

#[inline]
fn trapezoid([a, b, c, d]: [f64; 4], x: f64) -> f64 {
    if x < a || x > d {
        0.0
    } else if x < b && a.is_finite() {
        (x - a) / (b - a)
    } else if x > c && d.is_finite() {
        (d - x) / (d - c)
    } else {
        1.0
    }
}

fn polyline(points: &[[f64; 2]], x: f64) -> f64 {
    let next = points.partition_point(|point| point[0] < x);
    match (next.checked_sub(1).map(|before| points[before]), points.get(next)) {
        (Some([x0, y0]), Some(&[x1, y1])) if x < x1 => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
        (Some([_, last]), None) => last,
        // At an upright edge the higher corner counts, as it does in a trapezoid.
        _ => points[next..]
            .iter()
            .take_while(|point| point[0] == x)
            .fold(points[next][1], |y, at| y.max(at[1])),
    }
}

fn gaussian(deviations: f64) -> f64 {
    libm::exp(-0.5 * deviations * deviations)
}

fn sigmoid(center: f64, slope: f64, x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-slope * (x - center)))
}

fn s_curve(start: f64, end: f64, x: f64) -> f64 {
    if x >= end {
        return 1.0;
    }
    let share = ((x - start) / (end - start)).max(0.0);
    if share <= 0.5 { 2.0 * share * share } else { 1.0 - 2.0 * (1.0 - share) * (1.0 - share) }
}

/// The height of the unit circle at a distance of `radii` from its left end.
fn circle(radii: f64) -> f64 {
    libm::sqrt((radii * (2.0 - radii)).max(0.0))
}

fn linear(coefficients: &[f64], values: &[Slot]) -> f64 {
    coefficients.split_last().map_or(f64::NAN, |(constant, factors)| {
        factors.iter().zip(values).map(|(factor, slot)| factor * slot.value).sum::<f64>() + constant
    })
}
