//! Why a file cannot be used, or made.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use serde_json::error::Category;

/// Why a file cannot be used. It reads as `file: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    file: PathBuf,
    error: ParseError,
}

impl ReadError {
    /// Whether the error may go away if the map's [unit](crate::MapOptions::unit) is given.
    pub fn wants_unit(&self) -> bool {
        self.error.wants_unit
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file.display(), self.error)
    }
}

impl std::error::Error for ReadError {}

/// Why a route cannot be written in some form.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// A timed CSV would be absurdly large.
    #[error(
        "a drive of {duration:.0} s with a row every {period} s is past the limit of {most} rows for a CSV"
    )]
    TooManyRows {
        /// Of the drive, in seconds.
        duration: f64,
        /// From row to row, in seconds.
        period: f64,
        /// The limit for one route.
        most: usize,
    },
    /// An order needs a route with speeds.
    #[error("an order needs a route that was planned for a robot")]
    NoProfile,
    /// A turn on the spot, at this place of the map, is clear only one way round.
    #[error(
        "at {:.3},{:.3} the robot has room to turn only one way round, which an order cannot tell it; \
         try another heading or a via point", .0[0], .0[1]
    )]
    OneWayTurn([f64; 2]),
    /// An id of an order is empty, or has a character that VDA 5050 rules out.
    #[error("the order's {key} is {id}; VDA 5050 allows only A-Z, a-z, 0-9 and _ - . : in an id")]
    Id {
        /// As the order names it.
        key: &'static str,
        /// In quotes.
        id: String,
    },
    /// The manufacturer's name, here in quotes, cannot be a level of an MQTT topic.
    #[error("the order's manufacturer is {0}; VDA 5050 needs a name without / + # $ or control characters")]
    Manufacturer(String),
    /// The tolerance of an order's nodes is out of range.
    #[error("the tolerance of a node is {0}; it must be from 0 to 10 m")]
    NodeTolerance(f64),
    /// A layout is too large for a route graph.
    #[error("the route graph has more nodes and edges than the 65536 that Nav2's ids can number")]
    TooManyIds,
    /// An order's time has no form in ISO 8601.
    #[error("the timestamp must be from 1970 to 9999")]
    Timestamp,
}

/// A place and a cause, not yet tied to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ParseError {
    message: String,
    wants_unit: bool,
}

impl ParseError {
    pub fn new(cause: impl Display) -> Self {
        Self { message: cause.to_string(), wants_unit: false }
    }

    pub fn unclear_unit(cause: impl Display) -> Self {
        Self { wants_unit: true, ..Self::new(cause) }
    }

    /// For a file that takes its unit from the map, so that naming one would not help.
    pub fn without_hint(self) -> Self {
        Self { wants_unit: false, ..self }
    }

    pub fn on_line(line: usize, cause: impl Display) -> Self {
        Self::new(cause).at(format_args!("line {line}"))
    }

    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub fn in_file(self, file: &Path) -> ReadError {
        ReadError { file: file.to_owned(), error: self }
    }
}

impl Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<E: std::error::Error> From<E> for ParseError {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// A piece of a file, quoted and short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Split at line feeds, such a file would seem to be one line.
pub(crate) const BARE_CARRIAGE_RETURNS: &str =
    "lines end in a bare CR; save the file with LF or CRLF line ends";

pub(crate) const EMPTY: &str = "the file is empty";

/// A parser's message about some text. What is pasted from a web page may hold spaces that only look like spaces.
pub(crate) fn with_space_hint(cause: impl Display, text: &str) -> String {
    let hint = if text.contains('\u{a0}') { "; replace its no-break spaces with plain ones" } else { "" };
    format!("{cause}{hint}")
}

pub(crate) fn json_error(error: serde_json::Error) -> ParseError {
    match error.classify() {
        Category::Eof => ParseError::new(format!("the file is cut off: {error}")),
        Category::Syntax => ParseError::new(format!("it is not valid JSON: {error}")),
        Category::Data | Category::Io => ParseError::new(error),
    }
}
