//! Inputs, outputs and their terms.

use crate::{SNorm, Shape, Slot, TNorm};

/// A linguistic term: a named fuzzy set, or a named crisp value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term<'a> {
    /// What rules call it.
    pub name: &'a str,
    /// Its membership function, or its crisp value.
    pub shape: Shape<'a>,
    /// A factor on its degrees, from 0 to 1.
    pub height: f64,
}

impl<'a> Term<'a> {
    /// A term of height 1.
    pub const fn new(name: &'a str, shape: Shape<'a>) -> Self {
        Self { name, shape, height: 1.0 }
    }

    /// `values` are those of the variables, for a formula.
    #[inline]
    pub(crate) fn degree(&self, x: f64, values: &[Slot]) -> f64 {
        self.degree_for(self.shape.at(x, values))
    }

    /// The degree where its shape has this value. A formula may give anything, and NaN must count as 0.
    #[inline]
    pub(crate) fn degree_for(&self, value: f64) -> f64 {
        if value > 0.0 { self.height * value.min(1.0) } else { 0.0 }
    }
}

/// A linguistic variable: an input, or the name, range and terms of an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variable<'a> {
    /// What rules and tables call it.
    pub name: &'a str,
    /// Its least and greatest values. An output's set is cut off at them.
    pub range: [f64; 2],
    /// Its terms.
    pub terms: &'a [Term<'a>],
    /// Whether a value outside the range is moved to its nearer end.
    pub is_clamped: bool,
    /// If not, every condition on it is false, and conclusions about it are ignored.
    pub is_enabled: bool,
}

impl<'a> Variable<'a> {
    /// A variable that is enabled and not clamped.
    pub const fn new(name: &'a str, range: [f64; 2], terms: &'a [Term<'a>]) -> Self {
        Self { name, range, terms, is_clamped: false, is_enabled: true }
    }

    /// The range. An infinite end is replaced by a place just beyond where the terms stop changing.
    pub fn extent(&self) -> [f64; 2] {
        let knots = self.terms.iter().flat_map(|term| self.knots(term));
        let places = knots.chain(self.range).filter(|place| place.is_finite());
        let [low, high] = places
            .fold(None, |span, x| Some(span.map_or([x, x], |[a, b]: [f64; 2]| [a.min(x), b.max(x)])))
            .unwrap_or_default();
        let margin = if low < high { (high - low) / 10.0 } else { 1.0 };
        let [min, max] = self.range;
        [if min.is_finite() { min } else { low - margin }, if max.is_finite() { max } else { high + margin }]
    }

    /// The places inside the range where a term has a corner or a peak, or where its curve is cut for integration.
    pub fn knots(&self, term: &Term<'_>) -> impl Iterator<Item = f64> {
        let [min, max] = self.range;
        let next = move |x: f64| Some(term.shape.next_knot(x)).filter(|&knot| knot < max);
        core::iter::successors(next(min), move |&x| next(x))
    }

    #[inline]
    pub(crate) fn admit(&self, value: f64) -> f64 {
        if self.is_clamped && !value.is_nan() { value.max(self.range[0]).min(self.range[1]) } else { value }
    }
}

/// How the conclusions about an output become a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defuzzifier {
    /// The centre of gravity of the aggregated set. If that has only singletons, it is their mean, weighted by height.
    Centroid,
    /// Σ centre × area / Σ area over the rules, as in F. A. Raheem's planner for an arm. The area is that of
    /// the term as the rule cuts it down; the centre is the term's peak, or the middle of its top.
    CenterTimesArea,
    /// The place that halves the set's area. If that has only singletons, it halves the sum of their heights.
    Bisector,
    /// The mean of all places where the set is highest. Between two peaks it may lie where the set is 0.
    MeanOfMaxima,
    /// The first place where the set is highest.
    SmallestOfMaxima,
    /// The last place where the set is highest.
    LargestOfMaxima,
    /// Of the places where the set is highest, the nearest to 0; the first of them in a tie. It is MATLAB's `som`.
    LeastMagnitudeOfMaxima,
    /// Of those places, the farthest from 0; the first of them in a tie. It is MATLAB's `lom`.
    GreatestMagnitudeOfMaxima,
    /// The middle of the widest of the highest peaks; the first of them in a tie.
    BestPeak,
    /// Σ strength × value / Σ strength over the rules. A crisp term gives its value (Sugeno), and a monotonic
    /// one the place where its degree is the strength (Tsukamoto).
    WeightedAverage,
    /// Σ strength × value over the rules.
    WeightedSum,
    /// A weighted average in which the strengths of equal crisp values are aggregated first: FCL's `COGS`.
    SingletonCentroid,
}

impl Defuzzifier {
    /// Whether it works on one value for each rule, and not on a set.
    pub const fn is_weighted(self) -> bool {
        matches!(self, Self::WeightedAverage | Self::WeightedSum | Self::SingletonCentroid)
    }
}

/// A variable that rules conclude about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output<'a> {
    /// Its name, range and terms.
    pub variable: Variable<'a>,
    /// How it becomes a number.
    pub defuzzifier: Defuzzifier,
    /// How conclusions add up to its set.
    pub aggregation: SNorm,
    /// Its value when it has none, if [defaults are asked for](crate::Options::uses_defaults).
    pub default: Option<f64>,
    /// Whether its last value takes precedence over the default.
    pub holds_previous: bool,
    /// How many samples [`Sampling::Fuzzylite`](crate::Sampling::Fuzzylite) takes.
    pub resolution: u32,
}

impl<'a> Output<'a> {
    /// An output that aggregates by the maximum and has no default.
    pub const fn new(defuzzifier: Defuzzifier, variable: Variable<'a>) -> Self {
        let aggregation = SNorm::Maximum;
        Self { variable, defuzzifier, aggregation, default: None, holds_previous: false, resolution: 100 }
    }

    /// Whether the strengths of conclusions with the same term can be aggregated first, before implication.
    pub(crate) const fn merges_conclusions(&self) -> bool {
        match self.defuzzifier {
            Defuzzifier::SingletonCentroid => true,
            Defuzzifier::CenterTimesArea | Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum => false,
            _ => matches!(self.aggregation, SNorm::Maximum),
        }
    }

    /// Whether they can be too, because a sum of scaled copies of a term is one scaled copy.
    pub(crate) fn adds_strengths(&self, implication: TNorm) -> bool {
        use Defuzzifier::{CenterTimesArea, WeightedAverage, WeightedSum};
        (self.aggregation, implication) == (SNorm::Sum, TNorm::Product)
            && !matches!(self.defuzzifier, CenterTimesArea | WeightedAverage | WeightedSum)
    }
}
