//! An error in a scene or a robot, with the keys that lead to it.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::de;

use crate::Source;
use crate::error::{ParseError, ReadError, quoted};

pub(super) const NOT_A_NUMBER: &str = "must be a number, without quotes or a unit";

/// One step from a table or a list to a value in it.
#[derive(Debug)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

#[derive(Debug)]
enum Cause {
    /// The rest of a sentence that begins with the value's name, as in "is missing".
    Predicate(String),
    /// A whole sentence.
    Sentence(String),
    /// An error in a file that the value names.
    OtherFile(ReadError),
}

#[derive(Debug)]
pub(crate) struct KeyError {
    /// From the outermost table inwards.
    pub(super) path: Vec<Step>,
    cause: Cause,
}

impl KeyError {
    /// An error in a table as a whole.
    pub fn new(sentence: impl Display) -> Self {
        Self { path: Vec::new(), cause: Cause::Sentence(sentence.to_string()) }
    }

    /// Reads as "`key` predicate", on the line of that key.
    pub fn of(key: &str, predicate: impl Display) -> Self {
        Self::predicate(predicate).under(key)
    }

    /// The same for a value whose key the caller will add.
    pub fn predicate(predicate: impl Display) -> Self {
        Self { path: Vec::new(), cause: Cause::Predicate(predicate.to_string()) }
    }

    /// The same error, seen from the table that has this `key`.
    pub fn under(mut self, key: &str) -> Self {
        self.path.insert(0, Step::Key(key.to_owned()));
        self
    }

    /// The error as the user sees it, with its file and any line.
    pub fn located(self, source: &Source, line: Option<usize>) -> ReadError {
        match (self, line) {
            (Self { cause: Cause::OtherFile(error), .. }, _) => error,
            (error, Some(line)) => ParseError::on_line(line, error).in_file(source.path()),
            (error, None) => ParseError::new(error).in_file(source.path()),
        }
    }

    /// `owner` reads as in "a key of a robot".
    pub(super) fn unknown_key(key: &str, known: &[&str], owner: impl Display) -> Self {
        const ALIKE: f64 = 0.8;
        let typed: String = key.chars().take(64).flat_map(char::to_lowercase).collect();
        let likeness = known.iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
        let hint = match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness > ALIKE => format!("did you mean `{name}`? The"),
            _ => "the".to_owned(),
        };
        Self::new(format!("{} is not a key of {owner}; {hint} keys are {}", quoted(key), known.join(", ")))
    }
}

impl Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Sentence(sentence) => f.write_str(sentence),
            Cause::OtherFile(error) => error.fmt(f),
            Cause::Predicate(predicate) => {
                let mut noun = if predicate == NOT_A_NUMBER { "item" } else { "row" };
                for step in self.path.iter().rev() {
                    match step {
                        Step::Index(index) => {
                            write!(f, "{} {} of ", std::mem::replace(&mut noun, "row"), index + 1)?
                        }
                        Step::Key(key) => return write!(f, "`{key}` {predicate}"),
                    }
                }
                write!(f, "it {predicate}")
            }
        }
    }
}

impl std::error::Error for KeyError {}

impl From<ReadError> for KeyError {
    fn from(error: ReadError) -> Self {
        Self { path: Vec::new(), cause: Cause::OtherFile(error) }
    }
}

impl de::Error for KeyError {
    fn custom<T: Display>(predicate: T) -> Self {
        Self::predicate(predicate)
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let hint = if matches!(found, de::Unexpected::Str(_)) { ", without quotes" } else { "" };
        Self::custom(format_args!("must be {expected}{hint}"))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::unknown_key(key, known, "this table")
    }

    fn missing_field(key: &'static str) -> Self {
        Self::of(key, "is missing")
    }
}

pub(crate) trait Within<T> {
    /// Puts any error [under](KeyError::under) a key.
    fn within(self, key: &str) -> Result<T, KeyError>;
}

impl<T> Within<T> for Result<T, KeyError> {
    fn within(self, key: &str) -> Self {
        self.map_err(|error| error.under(key))
    }
}

/// Calls `read` on each item of the list that `key` holds.
pub(crate) fn each<'a, Item, T>(
    key: &str,
    items: &'a [Item],
    mut read: impl FnMut(&'a Item) -> Result<T, KeyError>,
) -> Result<Vec<T>, KeyError> {
    let read_one = |(index, item)| {
        read(item).map_err(|mut error| {
            error.path.insert(0, Step::Index(index));
            error.under(key)
        })
    };
    items.iter().enumerate().map(read_one).collect()
}

pub(crate) fn in_range(key: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64, KeyError> {
    match range.contains(&value) {
        true => Ok(value),
        false => Err(KeyError::of(
            key,
            format!("is {value}; it must be from {} to {}", range.start(), range.end()),
        )),
    }
}

/// `bounded!(table.key, range)` is the value of an optional key, checked against a range.
macro_rules! bounded {
    ($table:ident.$key:ident, $range:expr) => {
        $table.$key.map(|value| $crate::read::keyed::in_range(stringify!($key), value, $range)).transpose()
    };
}

/// `needed!(table.key)` is the value of a key that only some kinds of table must have.
macro_rules! needed {
    ($table:ident.$key:ident) => {
        $table.$key.ok_or_else(|| $crate::read::keyed::KeyError::of(stringify!($key), "is missing"))
    };
}

/// `first_given!(table: a, b)` is the name of the first of these optional keys that the table has.
macro_rules! first_given {
    ($table:ident: $($key:ident),+) => {
        None$(.or($table.$key.as_ref().map(|_| stringify!($key))))+
    };
}

pub(crate) use {bounded, first_given, needed};
