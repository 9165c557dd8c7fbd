//! The working memory of an evaluation.

use crate::line::{Line, SpanKind};
use crate::{Gap, TNorm};

/// A cell of working memory. An engine needs [`scratch_len`](crate::Engine::scratch_len) of them.
///
/// They can be used again and again. All that they carry over is each output's last value.
// One type serves every use, so that a caller has one array to size. In order, the slots hold the value of
// each variable, the degree of each input term, and each output's firings: the conclusions drawn about it.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// A variable's value, a term's degree or a firing's strength.
    pub(crate) value: f64,

    /// How many firings an output has.
    pub(crate) firings: u32,
    /// Why an output has no value of its own.
    pub(crate) gap: Option<Gap>,

    // What a firing concludes.
    pub(crate) term: u16,
    pub(crate) implication: TNorm,
    pub(crate) is_complement: bool,

    /// The span of a firing that a sweep has reached. Of a curve, only the ends hold.
    pub(crate) span: Line,
    pub(crate) span_kind: SpanKind,
    /// How many firings this one stands for on the sweep's present piece. It is 0 if another covers it or stands for it.
    pub(crate) copies: u32,
}

impl Slot {
    /// A slot that has not been used.
    pub const EMPTY: Self = Self {
        value: f64::NAN,
        firings: 0,
        gap: None,
        term: 0,
        implication: TNorm::Minimum,
        is_complement: false,
        span: Line::flat(0.0, 0.0, 0.0),
        span_kind: SpanKind::Straight,
        copies: 0,
    };
}
