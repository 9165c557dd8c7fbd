//! Why an evaluation, or one of its outputs, has no result.

use core::fmt;

/// Why an output has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// No rule about it fired.
    NoRule,
    /// Rules fired, but their set has no area within the range, or their value is not finite.
    Undefined,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoRule => "no rule fired",
            Self::Undefined => "the rules that fired gave no area or no finite value",
        })
    }
}

impl core::error::Error for Gap {}

/// Why nothing was evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputError {
    /// The engine takes this many inputs, and was given another number.
    Count(usize),
    /// The input with this number, from 0, is NaN.
    NotANumber(usize),
    /// The engine needs this many slots, and was given fewer.
    Scratch(usize),
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "the engine takes {count} inputs"),
            Self::NotANumber(input) => write!(f, "input {input} is not a number"),
            Self::Scratch(count) => write!(f, "the engine needs {count} slots of scratch"),
        }
    }
}

impl core::error::Error for InputError {}
