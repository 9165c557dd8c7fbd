//! One reader for each kind of file, and how they all get their text.

#[cfg(feature = "scenes")]
pub(crate) mod arm;
pub(crate) mod columns;
mod document;
#[cfg(feature = "scenes")]
pub(crate) mod drive;
mod geojson;
mod json_line;
mod keys;
pub(crate) mod mask;
pub(crate) mod movingai;
mod node;
mod obstacles;
mod occupancy;
mod order;
mod pixels;
pub(crate) mod places;
pub(crate) mod poses;
pub(crate) mod queries;
pub(crate) mod robot;
pub(crate) mod ros;
pub(crate) mod route;
pub(crate) mod scene;
pub(crate) mod site;
mod table;
pub(crate) mod trips;

use std::fmt::Display;
use std::fs::File;
use std::hint::black_box;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::error::Category;

use crate::error::{Flaw, ReadError};

/// Split at line feeds, such a file would seem to be one line.
const BARE_CARRIAGE_RETURNS: &str = "lines end in a bare CR; save the file with LF or CRLF line ends";

const EMPTY: &str = "the file is empty";

/// The limit of a coordinate, in metres. Beyond it, neighbouring `f64` values are too far apart for a robot's step.
const FARTHEST: f64 = 1e9;

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// A parser's message about some text. What is pasted from a web page may hold spaces that only look like spaces.
fn with_space_hint(cause: impl Display, text: &str) -> String {
    let hint = if text.contains('\u{a0}') { "; replace its no-break spaces with plain ones" } else { "" };
    format!("{cause}{hint}")
}

fn json_flaw(error: serde_json::Error) -> Flaw {
    match error.classify() {
        Category::Eof => Flaw::new(format!("the file is cut off: {error}")),
        Category::Syntax => Flaw::new(format!("it is not valid JSON: {error}")),
        Category::Data | Category::Io => Flaw::new(error),
    }
}

/// The process would abort if so much could not be allocated. `what` reads as in "its pixels".
fn check_memory(bytes: u64, what: &str) -> Result<(), Flaw> {
    black_box(&mut Vec::<u8>::new())
        .try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX))
        .map_err(|_| Flaw::new(format!("{what} need {} MB, which this computer lacks", bytes >> 20)))
}

/// A file's text as UTF-8, whatever byte-order mark it has.
fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes)
}

/// Reads a text file that is neither empty nor larger than `most_megabytes`, as the other readers do.
pub fn read_text_file(path: &Path, most_megabytes: u64) -> Result<String, ReadError> {
    read_text(path, most_megabytes).map_err(|flaw| flaw.in_file(path))
}

/// The whole text of a file that is neither empty nor larger than `most_megabytes`.
fn read_text(path: &Path, most_megabytes: u64) -> Result<String, Flaw> {
    let mut text = String::new();
    read_within(path, most_megabytes, |source| Ok(source.read_to_string(&mut text)?))?;
    if text.trim_start().is_empty() { Err(Flaw::new(EMPTY)) } else { Ok(text) }
}

/// Hands `read` the text of a file, which must not be larger than `most_megabytes`.
fn read_within<T>(
    path: &Path,
    most_megabytes: u64,
    read: impl FnOnce(&mut dyn Read) -> Result<T, Flaw>,
) -> Result<T, Flaw> {
    let (file, most_bytes) = (File::open(path)?, most_megabytes << 20);
    let too_large =
        |size: &str| Flaw::new(format!("the file{size} is larger than the limit of {most_megabytes} MB"));
    let size = file.metadata()?.len();
    if size > most_bytes {
        return Err(too_large(&format!(", of {} MB,", size.div_ceil(1 << 20))));
    }
    // A pipe tells no size beforehand.
    let mut bytes = file.take(most_bytes + 1);
    let result = read(&mut decoded(&mut bytes));
    if bytes.limit() == 0 { Err(too_large("")) } else { result }
}
