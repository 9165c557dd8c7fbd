//! From an engine to text. It is an error if the format cannot hold some part. A change of spelling only gives a note.

mod fcl;
mod fis;
mod fll;
mod formula;
mod limits;
mod names;
mod rule;
mod rust;
mod term;
mod text;

use alloc::format;
use alloc::string::String;
use core::fmt;

pub use self::rule::rule_texts;
pub use self::rust::rust_source;
pub use self::text::Written;
use super::Format;
use crate::Engine;

/// A part of an engine that a format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WriteError {
    format: Format,
    part: String,
    is_default: bool,
}

impl WriteError {
    /// Whether the part is an output's default or its holding of the last value.
    pub fn is_about_default(&self) -> bool {
        self.is_default
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cannot hold {}", format!("{:?}", self.format).to_uppercase(), self.part)
    }
}

impl core::error::Error for WriteError {}

/// Writes an engine so that reading it back gives the same values. Numbers keep every digit.
pub fn write(engine: &Engine<'_>, format: Format) -> Result<Written, WriteError> {
    let refuse = |part, is_default| WriteError { format, part, is_default };
    let written = match format {
        Format::Fll => fll::write(engine.design()),
        Format::Fis => fis::write(engine.design()),
        Format::Fcl => fcl::write(engine.design()),
    };
    let written = written.map_err(|part| refuse(part, false))?;
    match fis::lost_default(engine.design()).filter(|_| format == Format::Fis) {
        Some(part) => Err(refuse(part, true)),
        None => Ok(written),
    }
}
