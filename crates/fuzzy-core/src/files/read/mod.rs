//! From text to an engine. Each format fills a draft, which is then resolved and checked in one way.

mod draft;
mod error;
mod fcl;
mod fis;
mod fll;
mod formula;
mod names;
mod resolve;
mod rule;
mod term;
mod tokens;
mod values;

use alloc::format;

pub use self::error::ReadError;
use self::error::whole;
use super::engine_file::EngineFile;
use super::format::{Format, names_fuzzylite};

/// The longest text that is read.
pub const MOST_BYTES: usize = 16 << 20;

/// Reads an engine. Whatever it cannot read is an error: nothing is skipped.
pub fn read(text: &str, format: Format) -> Result<EngineFile, ReadError> {
    if text.len() > MOST_BYTES {
        return Err(whole(format!("the text is longer than the limit of {} MB", MOST_BYTES >> 20)));
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    EngineFile::build(|arena| match format {
        Format::Fll => fll::read(&text, arena)?.finish(arena),
        Format::Fis => fis::read(&text, arena)?.finish(arena),
        Format::Fcl => {
            fcl::read(&fcl::without_comments(&text)?, names_fuzzylite(&text), arena)?.finish(arena)
        }
    })
}
