//! The choices of an evaluation.

/// fuzzylite treats numbers as equal if they differ by less than this, and so ignores weaker rules.
pub(crate) const FUZZYLITE_EPSILON: f64 = 1e-6;

/// How an output's set is integrated or searched. All but `Exact` are for comparing with other programs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sampling {
    /// Closed forms where the set is straight, and adaptive quadrature where it is curved.
    #[default]
    Exact,
    /// As MATLAB: 101 points, the ends of the range among them.
    Matlab,
    /// As fuzzylite 6: the midpoints of this many equal parts. Rules weaker than 1e-6 do not fire, and the
    /// mean of maxima is that of the first peak.
    Midpoints(u32),
    /// `Midpoints` at each output's own [resolution](crate::Output::resolution).
    Fuzzylite,
}

/// How to evaluate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Whether defuzzification is exact or sampled.
    pub sampling: Sampling,
    /// Whether an output without a value takes its default or its last value, as seen by
    /// [`Answer::output_or_default`](crate::Answer::output_or_default) and by the formulas of later outputs.
    pub uses_defaults: bool,
}
