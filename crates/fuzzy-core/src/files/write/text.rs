//! The text that is written, and the numbers in it.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// The start of the comment that heads each file.
pub(super) const WRITER: &str = concat!("Written by fuzzy-core ", env!("CARGO_PKG_VERSION"));

/// An engine as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// The file's content.
    pub text: String,
    /// What its user should know: names that had to change, and extensions that not every program reads.
    pub notes: Vec<String>,
}

/// Appends a line to a `String`, which cannot fail.
macro_rules! put {
    ($text:expr, $($line:tt)*) => {{
        $text.push_str(&alloc::format!($($line)*));
        $text.push('\n');
    }};
}
pub(super) use put;

/// The shortest text that reads back as the same number.
pub(super) fn number(value: f64) -> String {
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

pub(super) fn numbers(values: &[f64]) -> String {
    values.iter().copied().map(number).collect::<Vec<_>>().join(" ")
}
