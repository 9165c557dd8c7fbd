//! How the formats name shapes and order their parameters.

use alloc::vec;
use alloc::vec::Vec;

use crate::Shape::{self, *};

/// A way to write a shape that has a fixed number of parameters.
pub(super) struct Notation {
    pub name: &'static str,
    /// For each of the shape's own parameters, its place as written.
    order: &'static [usize],
    build: fn(&[f64; 4]) -> Shape<'static>,
}

impl Notation {
    pub fn arity(&self) -> usize {
        self.order.len()
    }

    /// `written` has at least [`arity`](Self::arity) numbers.
    pub fn shape(&self, written: &[f64]) -> Shape<'static> {
        (self.build)(&core::array::from_fn(|own| self.order.get(own).map_or(0.0, |&place| written[place])))
    }

    /// The parameters as written, if this is a notation for the shape.
    pub fn write(&self, shape: &Shape<'_>) -> Option<Vec<f64>> {
        let own = Some(parameters(shape)).filter(|own| own.len() == self.arity())?;
        let mut written = own.clone();
        self.order.iter().zip(own).for_each(|(&place, number)| written[place] = number);
        (self.shape(&written) == *shape).then_some(written)
    }
}

macro_rules! notations {
    ($($name:literal $order:tt $parameters:pat => $shape:expr,)*) => {
        &[$(Notation { name: $name, order: &$order, build: |&$parameters| $shape },)*]
    };
}

/// fuzzylite's, for FLL and FCL. Those that we write are also the names of the variants of [`Shape`].
pub(super) const FUZZYLITE: &[Notation] = notations! {
    "Triangle" [0, 1, 2] [a, b, c, _] => Triangle(a, b, c),
    "Trapezoid" [0, 1, 2, 3] [a, b, c, d] => Trapezoid(a, b, c, d),
    "Ramp" [0, 1] [a, b, ..] => Ramp(a, b),
    "Gaussian" [0, 1] [a, b, ..] => Gaussian(a, b),
    "GaussianProduct" [0, 1, 2, 3] [a, b, c, d] => GaussianProduct(a, b, c, d),
    "Bell" [0, 1, 2] [a, b, c, _] => Bell(a, b, c),
    "Sigmoid" [0, 1] [a, b, ..] => Sigmoid(a, b),
    "SigmoidDifference" [0, 1, 2, 3] [a, b, c, d] => SigmoidDifference(a, b, c, d),
    "SigmoidProduct" [0, 1, 2, 3] [a, b, c, d] => SigmoidProduct(a, b, c, d),
    "SShape" [0, 1] [a, b, ..] => SShape(a, b),
    "ZShape" [0, 1] [a, b, ..] => ZShape(a, b),
    "PiShape" [0, 1, 2, 3] [a, b, c, d] => PiShape(a, b, c, d),
    "Concave" [0, 1] [a, b, ..] => Concave(a, b),
    "Cosine" [0, 1] [a, b, ..] => Cosine(a, b),
    "Spike" [0, 1] [a, b, ..] => Spike(a, b),
    "Arc" [0, 1] [a, b, ..] => Arc(a, b),
    "SemiEllipse" [0, 1] [a, b, ..] => SemiEllipse(a, b),
    "Constant" [0] [a, ..] => Constant(a),
    "Rectangle" [0, 1] [a, b, ..] => Trapezoid(a, a, b, b),
    "Binary" [0, 1] [a, b, ..] => step(a, b),
};

pub(super) const MATLAB: &[Notation] = notations! {
    "trimf" [0, 1, 2] [a, b, c, _] => Triangle(a, b, c),
    "trapmf" [0, 1, 2, 3] [a, b, c, d] => Trapezoid(a, b, c, d),
    "gaussmf" [1, 0] [a, b, ..] => Gaussian(a, b),
    "gauss2mf" [1, 0, 3, 2] [a, b, c, d] => GaussianProduct(a, b, c, d),
    "gbellmf" [2, 0, 1] [a, b, c, _] => Bell(a, b, c),
    "sigmf" [1, 0] [a, b, ..] => Sigmoid(a, b),
    "dsigmf" [1, 0, 2, 3] [a, b, c, d] => SigmoidDifference(a, b, c, d),
    "psigmf" [1, 0, 2, 3] [a, b, c, d] => SigmoidProduct(a, b, c, d),
    "smf" [0, 1] [a, b, ..] => SShape(a, b),
    "zmf" [0, 1] [a, b, ..] => ZShape(a, b),
    "pimf" [0, 1, 2, 3] [a, b, c, d] => PiShape(a, b, c, d),
    "constant" [0] [a, ..] => Constant(a),
    "linsmf" [0, 1] [a, b, ..] => Trapezoid(a, b, f64::INFINITY, f64::INFINITY),
    "linzmf" [0, 1] [a, b, ..] => Trapezoid(f64::NEG_INFINITY, f64::NEG_INFINITY, a, b),
};

/// What fuzzylite adds to FIS.
pub(super) const EXTENDED_FIS: &[Notation] = notations! {
    "rampmf" [0, 1] [a, b, ..] => Ramp(a, b),
    "concavemf" [0, 1] [a, b, ..] => Concave(a, b),
    "cosinemf" [0, 1] [a, b, ..] => Cosine(a, b),
    "spikemf" [0, 1] [a, b, ..] => Spike(a, b),
    "rectmf" [0, 1] [a, b, ..] => Trapezoid(a, a, b, b),
    "binarymf" [0, 1] [a, b, ..] => step(a, b),
};

pub(super) const JFUZZYLOGIC: &[Notation] = notations! {
    "TRIAN" [0, 1, 2] [a, b, c, _] => Triangle(a, b, c),
    "TRAPE" [0, 1, 2, 3] [a, b, c, d] => Trapezoid(a, b, c, d),
    "GAUSS" [0, 1] [a, b, ..] => Gaussian(a, b),
    "GBELL" [2, 0, 1] [a, b, c, _] => Bell(a, b, c),
    "SIGM" [1, 0] [a, b, ..] => Sigmoid(a, b),
};

/// 1 from `edge` on, towards `direction`.
fn step(edge: f64, direction: f64) -> Shape<'static> {
    match direction > edge {
        true => Trapezoid(edge, edge, f64::INFINITY, f64::INFINITY),
        false => Trapezoid(f64::NEG_INFINITY, f64::NEG_INFINITY, edge, edge),
    }
}

pub(super) fn named(notations: &'static [Notation], name: &str) -> Option<&'static Notation> {
    notations.iter().find(|notation| notation.name.eq_ignore_ascii_case(name))
}

/// The shape's name and parameters in the first of the notations that suits it.
pub(super) fn written(notations: &[Notation], shape: &Shape<'_>) -> Option<(&'static str, Vec<f64>)> {
    notations.iter().find_map(|notation| Some((notation.name, notation.write(shape)?)))
}

/// A shape's numbers in its own order. A formula has none.
pub(crate) fn parameters(shape: &Shape<'_>) -> Vec<f64> {
    match *shape {
        Constant(a) => vec![a],
        Ramp(a, b) | Gaussian(a, b) | Sigmoid(a, b) | SShape(a, b) | ZShape(a, b) => vec![a, b],
        Concave(a, b) | Cosine(a, b) | Spike(a, b) | Arc(a, b) | SemiEllipse(a, b) => vec![a, b],
        Triangle(a, b, c) | Bell(a, b, c) => vec![a, b, c],
        Trapezoid(a, b, c, d) | GaussianProduct(a, b, c, d) | PiShape(a, b, c, d) => vec![a, b, c, d],
        SigmoidDifference(a, b, c, d) | SigmoidProduct(a, b, c, d) => vec![a, b, c, d],
        Discrete(points) => points.as_flattened().to_vec(),
        Linear(coefficients) => coefficients.to_vec(),
        Formula(_) => Vec::new(),
    }
}

/// A shape of the same kind from these [`parameters`], if the kind has a fixed number of them.
pub(super) fn rebuilt(shape: &Shape<'_>, numbers: &[f64]) -> Option<Shape<'static>> {
    FUZZYLITE.iter().find(|notation| notation.write(shape).is_some()).map(|notation| notation.shape(numbers))
}

/// A shape of the same kind, with other [`parameters`].
#[cfg(feature = "learn")]
pub(crate) fn with_parameters<'a>(shape: &Shape<'a>, numbers: &'a [f64]) -> Shape<'a> {
    match shape {
        Discrete(_) => Discrete(numbers.as_chunks().0),
        Linear(_) => Linear(numbers),
        _ => rebuilt(shape, numbers).unwrap_or(*shape),
    }
}
