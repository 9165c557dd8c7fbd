//! Numbers and keywords.

use alloc::format;
use alloc::string::{String, ToString};

use crate::files::words::{self, Table, quoted};

/// Any number, `inf` and `nan` among them; what may be infinite is settled when the engine is checked.
pub(super) fn number(text: &str) -> Result<f64, String> {
    text.replace('\u{2212}', "-").parse().map_err(|_| match text {
        "" => "a number is missing".to_string(),
        _ => format!("{} is not a number", quoted(text)),
    })
}

pub(super) fn known<T: Copy>(table: &Table<T>, what: &str, word: &str) -> Result<T, String> {
    words::meaning(table, word).ok_or_else(|| format!("{} is not a known {what}", quoted(word)))
}

pub(super) fn boolean(word: &str) -> Result<bool, String> {
    words::meaning(&[(true, &["true", "1"]), (false, &["false", "0"])], word)
        .ok_or_else(|| format!("{} is neither true nor false", quoted(word)))
}
