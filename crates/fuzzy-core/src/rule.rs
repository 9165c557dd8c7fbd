//! Rules, and the blocks that choose their operators.

use crate::{SNorm, TNorm};

/// A hedge: a word such as "very", which modifies a degree of membership.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hedge {
    /// `1 - x`
    Not,
    /// `x²`
    Very,
    /// `√x`
    Somewhat,
    /// `2x²` up to one half, then `1 - 2(1 - x)²`
    Extremely,
    /// The inverse of `Extremely`.
    Seldom,
}

impl Hedge {
    /// Applies hedges as they are read: the last is nearest to the term, and acts first.
    #[inline]
    pub(crate) fn apply_all(hedges: &[Self], degree: f64) -> f64 {
        hedges.iter().rev().fold(degree, |degree, hedge| hedge.apply(degree.min(1.0)))
    }

    fn apply(self, x: f64) -> f64 {
        match self {
            Self::Not => 1.0 - x,
            Self::Very => x * x,
            Self::Somewhat => libm::sqrt(x),
            Self::Extremely if x <= 0.5 => 2.0 * x * x,
            Self::Extremely => 1.0 - 2.0 * (1.0 - x) * (1.0 - x),
            Self::Seldom if x <= 0.5 => libm::sqrt(x / 2.0),
            Self::Seldom => 1.0 - libm::sqrt((1.0 - x) / 2.0),
        }
    }
}

/// The antecedent: the part of a rule between "if" and "then".
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Antecedent")]
pub enum Condition<'a> {
    /// "`variable` is `hedges` `term`"
    Is {
        /// The inputs are numbered first, then the outputs. For an output, the degree is the strength with which
        /// earlier rules have concluded this term.
        variable: usize,
        /// In the order in which they are written.
        hedges: &'a [Hedge],
        /// The number of one of the variable's terms, from 0.
        term: usize,
    },
    /// Parts joined by "and". With none, it is true.
    All(&'a [Condition<'a>]),
    /// Parts joined by "or". With none, it is false.
    Any(&'a [Condition<'a>]),
    /// The complement of a part.
    Not(&'a Condition<'a>),
}

impl Condition<'_> {
    /// A statement without hedges.
    pub const fn is(variable: usize, term: usize) -> Self {
        Self::Is { variable, hedges: &[], term }
    }
}

/// A consequent: what a rule says about one output.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Consequent")]
pub struct Conclusion<'a> {
    /// The number of the output, from 0.
    pub output: usize,
    /// They modify the rule's strength, not the term.
    pub hedges: &'a [Hedge],
    /// The number of one of the output's terms, from 0.
    pub term: usize,
    /// Whether the term's complement is meant, as by MATLAB's "is not".
    pub is_complement: bool,
}

impl Conclusion<'_> {
    /// A conclusion without hedges.
    pub const fn is(output: usize, term: usize) -> Self {
        Self { output, hedges: &[], term, is_complement: false }
    }
}

/// "if `condition` then `conclusions` with `weight`"
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule<'a> {
    /// When it fires.
    pub condition: Condition<'a>,
    /// What follows.
    pub conclusions: &'a [Conclusion<'a>],
    /// A factor on its strength, from 0 to 1.
    pub weight: f64,
}

impl<'a> Rule<'a> {
    /// A rule of weight 1.
    pub const fn new(condition: Condition<'a>, conclusions: &'a [Conclusion<'a>]) -> Self {
        Self { condition, conclusions, weight: 1.0 }
    }
}

/// The operators for "and", "or" and "then".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operators {
    /// "and"
    pub and: TNorm,
    /// "or"
    pub or: SNorm,
    /// "then": the minimum clips a term at the rule's strength, and the product scales it.
    pub implication: TNorm,
}

impl Operators {
    /// The usual choice: minimum, maximum and clipping.
    pub const MIN_MAX: Self = Self { and: TNorm::Minimum, or: SNorm::Maximum, implication: TNorm::Minimum };
    /// Product, probabilistic sum and scaling.
    pub const PRODUCT: Self =
        Self { and: TNorm::Product, or: SNorm::Probabilistic, implication: TNorm::Product };
}

/// Rules that share their operators. They fire in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block<'a> {
    /// Its name, which may be empty.
    pub name: &'a str,
    /// The operators of its rules.
    pub operators: Operators,
    /// Its rules.
    pub rules: &'a [Rule<'a>],
    /// If not, none of its rules fires.
    pub is_enabled: bool,
}

impl<'a> Block<'a> {
    /// An enabled block without a name.
    pub const fn new(operators: Operators, rules: &'a [Rule<'a>]) -> Self {
        Self { name: "", operators, rules, is_enabled: true }
    }
}
