//! Why nothing was learnt.

use alloc::string::String;
use core::fmt;

use crate::Flaw;

/// Why nothing was learnt or tuned. Each message says what to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LearnError {
    /// The table is at fault: its shape, its size or its numbers.
    Table(String),
    /// A setting is at fault, or does not suit the table or the engine.
    Setting(String),
    /// The numbers that came out do not make an engine.
    Engine(Flaw),
    /// The observer broke off.
    Stopped,
}

impl fmt::Display for LearnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Table(cause) | Self::Setting(cause) => f.write_str(cause),
            Self::Engine(flaw) => {
                write!(f, "the result is not an engine ({flaw}); scale the columns to like sizes")
            }
            Self::Stopped => f.write_str("it was stopped"),
        }
    }
}

impl core::error::Error for LearnError {}

impl From<Flaw> for LearnError {
    fn from(flaw: Flaw) -> Self {
        Self::Engine(flaw)
    }
}

/// Returns this kind of error, with a formatted message, unless the condition holds.
macro_rules! require {
    ($holds:expr, $kind:ident, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(LearnError::$kind(alloc::format!($($message)*)));
        }
    };
}
pub(super) use require;
