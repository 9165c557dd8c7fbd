//! T-norms and s-norms: the fuzzy "and" and "or".

/// A t-norm: the fuzzy "and", or the implication by which a rule's strength limits its conclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TNorm {
    /// `min(a, b)`
    Minimum,
    /// `ab`
    Product,
    /// `max(0, a + b - 1)`
    BoundedDifference,
    /// The smaller if the other is 1, or else 0.
    Drastic,
    /// `ab / (2 - (a + b - ab))`
    Einstein,
    /// `ab / (a + b - ab)`
    Hamacher,
    /// The smaller if `a + b > 1`, or else 0.
    Nilpotent,
}

/// An s-norm (t-conorm): the fuzzy "or", or the aggregation of several rules' conclusions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SNorm {
    /// `max(a, b)`
    Maximum,
    /// `a + b - ab`
    Probabilistic,
    /// `min(1, a + b)`
    BoundedSum,
    /// The larger if the other is 0, or else 1.
    Drastic,
    /// `(a + b) / (1 + ab)`
    Einstein,
    /// `(a + b - 2ab) / (1 - ab)`
    Hamacher,
    /// The larger if `a + b < 1`, or else 1.
    Nilpotent,
    /// `a + b`. It may pass 1, so it is no true s-norm, but it is a usual way to aggregate.
    Sum,
}

impl TNorm {
    #[inline]
    pub(crate) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            // `f64::min` and `max` are slower, since they handle NaN. Degrees are never NaN.
            Self::Minimum => {
                if a < b {
                    a
                } else {
                    b
                }
            }
            Self::Product => a * b,
            Self::BoundedDifference => (a + b - 1.0).max(0.0),
            Self::Drastic if a.max(b) >= 1.0 => a.min(b),
            Self::Einstein => a * b / (2.0 - (a + b - a * b)),
            Self::Hamacher if a + b > 0.0 => a * b / (a + b - a * b),
            Self::Nilpotent if a + b > 1.0 => a.min(b),
            Self::Drastic | Self::Hamacher | Self::Nilpotent => 0.0,
        }
    }
}

impl SNorm {
    #[inline]
    pub(crate) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Maximum => {
                if a > b {
                    a
                } else {
                    b
                }
            }
            Self::Probabilistic => a + b - a * b,
            Self::BoundedSum => (a + b).min(1.0),
            Self::Drastic if a.min(b) <= 0.0 => a.max(b),
            Self::Einstein => (a + b) / (1.0 + a * b),
            // The usual formula loses all its precision near 1, and may even exceed 1.
            Self::Hamacher if a.max(b) < 1.0 => {
                let either = a * (1.0 - b) + b * (1.0 - a);
                either / (either + (1.0 - a) * (1.0 - b))
            }
            Self::Nilpotent if a + b < 1.0 => a.max(b),
            Self::Drastic | Self::Hamacher | Self::Nilpotent => 1.0,
            Self::Sum => a + b,
        }
    }

    /// Applies `b` to `a` so many times, by doubling.
    #[inline]
    pub(crate) fn apply_times(self, mut a: f64, mut b: f64, mut times: u32) -> f64 {
        loop {
            a = if times % 2 == 1 { self.apply(a, b) } else { a };
            times /= 2;
            if times == 0 {
                return a;
            }
            b = self.apply(b, b);
        }
    }
}
