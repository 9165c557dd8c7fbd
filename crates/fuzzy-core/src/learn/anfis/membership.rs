//! The terms that are learnt, with their derivatives.

use libm::{exp, log};

/// A term of one standardised input. Widths and slopes are stored as logarithms, so no step can make them negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Membership {
    pub input: usize,
    pub curve: Curve,
    /// The centre, the width, and a bell's slope.
    parameters: [f64; 3],
    /// Where they began. A penalty draws them back to it.
    start: [f64; 3],
    /// The reciprocal of the width, and twice the slope.
    factors: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Curve {
    Gaussian,
    /// Jang's generalised bell.
    Bell,
}

/// The least and the most of each parameter. A bell's slope under 1/2 would make a cusp.
const LIMITS: [[f64; 2]; 3] = [[-1e4, 1e4], [-7.0, 7.0], [-0.5, 2.5]];

impl Curve {
    /// How many parameters it has.
    pub fn size(self) -> usize {
        if self == Self::Bell { 3 } else { 2 }
    }
}

impl Membership {
    /// A bell starts with Jang's slope of 2.
    pub fn new(input: usize, curve: Curve, center: f64, width: f64) -> Self {
        let start = [center, log(width), log(2.0)];
        Self { input, curve, parameters: start, start, factors: [0.0; 2] }.moved(&[])
    }

    pub fn moved(mut self, step: &[f64]) -> Self {
        for ((parameter, step), [least, most]) in self.parameters.iter_mut().zip(step).zip(LIMITS) {
            *parameter = (*parameter + step).clamp(least, most);
        }
        Self { factors: [1.0 / self.width(), 2.0 * self.slope()], ..self }
    }

    #[inline]
    pub fn center(&self) -> f64 {
        self.parameters[0]
    }

    #[inline]
    pub fn first_center(&self) -> f64 {
        self.start[0]
    }

    pub fn width(&self) -> f64 {
        exp(self.parameters[1])
    }

    pub fn slope(&self) -> f64 {
        exp(self.parameters[2])
    }

    /// How far each parameter is from its start.
    pub fn departures(&self) -> impl Iterator<Item = f64> {
        self.parameters.iter().zip(&self.start).map(|(now, start)| now - start).take(self.curve.size())
    }

    /// A bell's degree at `x`, or the logarithm of a Gaussian's, which saves an exponential for each term of a rule. With
    /// it come the derivatives of the degree's logarithm by each parameter.
    #[inline]
    pub fn at(&self, x: f64) -> (f64, [f64; 3]) {
        let [narrowness, power] = self.factors;
        let widths = (x - self.center()) * narrowness;
        match self.curve {
            Curve::Gaussian => (-0.5 * widths * widths, [widths * narrowness, widths * widths, 0.0]),
            Curve::Bell if widths == 0.0 => (1.0, [0.0; 3]),
            Curve::Bell => {
                let log_widths = log(widths.abs());
                let excess = exp(power * log_widths);
                let degree = 1.0 / (1.0 + excess);
                let by_width = power * excess * degree;
                (degree, [by_width * narrowness / widths, by_width, -by_width * log_widths])
            }
        }
    }
}
