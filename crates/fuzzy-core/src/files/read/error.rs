//! Why a text is not an engine.

use alloc::string::{String, ToString};
use core::fmt;

/// Why a text is not an engine. It reads as `line 12: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The line at fault, from 1; none if the fault is with the whole.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        f.write_str(&self.cause)
    }
}

impl core::error::Error for ReadError {}

pub(super) fn whole(cause: impl ToString) -> ReadError {
    ReadError { line: None, cause: cause.to_string() }
}

pub(super) fn on_line(line: usize, cause: impl ToString) -> ReadError {
    ReadError { line: Some(line), cause: cause.to_string() }
}
