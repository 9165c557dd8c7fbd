//! Files of keys and values, which are scenes and robots: one table as TOML, or one on each line as JSON.
//!
//! A file is read in three steps. `toml-spanner` or `serde_json` parses it into a tree that keeps each value's span.
//! serde fills a derived struct from that tree. The struct's own method then checks it and builds what it describes.
//! The last two steps fail with a [`KeyError`], whose path of keys is looked up in the tree to find the line.

mod deserializer;
mod error;
mod file;
mod json_line;
mod values;

pub(crate) use error::{KeyError, Within, bounded, each, first_given, in_range, needed};
#[cfg(feature = "scenes")]
pub(crate) use file::read_scenes;
pub(crate) use file::{MOST_SCENE_MEGABYTES, read_json, read_toml};
pub(crate) use values::{Interval, PlaceRow, PoseRow, PushRow, TableOr, TrackRow, Version, choice, points};
