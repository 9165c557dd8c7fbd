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
use core::fmt;

use bumpalo::Bump;
use self_cell::MutBorrow;

pub use self::error::ReadError;
use self::error::whole;
use super::format::{Format, names_fuzzylite};
use crate::Engine;

/// The longest text that is read.
pub const MOST_BYTES: usize = 16 << 20;

self_cell::self_cell!(
    struct Arena {
        owner: MutBorrow<Bump>,
        #[covariant]
        dependent: Engine,
    }
);

/// An engine that was read, with the memory that it borrows. Threads may share it.
pub struct EngineFile(Arena);

impl EngineFile {
    /// The engine, which threads may share.
    pub fn engine(&self) -> &Engine<'_> {
        self.0.borrow_dependent()
    }
}

impl fmt::Debug for EngineFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.engine().design().fmt(f)
    }
}

/// Reads an engine. Whatever it cannot read is an error: nothing is skipped.
pub fn read(text: &str, format: Format) -> Result<EngineFile, ReadError> {
    if text.len() > MOST_BYTES {
        return Err(whole(format!("the text is longer than the limit of {} MB", MOST_BYTES >> 20)));
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let arena = Arena::try_new(MutBorrow::new(Bump::new()), |arena| {
        let arena = &*arena.borrow_mut();
        match format {
            Format::Fll => fll::read(&text, arena)?.finish(arena),
            Format::Fis => fis::read(&text, arena)?.finish(arena),
            Format::Fcl => {
                fcl::read(&fcl::without_comments(&text)?, names_fuzzylite(&text), arena)?.finish(arena)
            }
        }
    });
    arena.map(EngineFile)
}
