//! One writer for each kind of file.

pub(crate) mod answer;
mod csv;
mod geojson;
pub(crate) mod json;
pub(crate) mod layout;
pub(crate) mod matrix;
pub(crate) mod order;
pub(crate) mod timed;
pub(crate) mod waypoints;

use wayfold_control::Robot;
use wayfold_map::Field;

use crate::{Answer, Coordinates, WriteError};
use timed::Timing;

/// A kind of file that answers are written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One object a line, with exact lines and arcs.
    Json,
    /// One row for each waypoint, or for each period if it is [timed](Encoder::timed), in the map's own coordinates.
    Csv,
    /// One feature for each answer, in the map's own coordinates.
    GeoJson,
}

/// Turns answers into text. A file is the [head](Self::head), the answers in order, and the
/// [tail](Self::tail); the encoder keeps no state, so the answers may be encoded on any threads.
#[derive(Clone, Copy, Debug)]
pub struct Encoder<'a> {
    format: Format,
    coordinates: &'a Coordinates,
    timing: Option<Timing<'a>>,
}

impl<'a> Encoder<'a> {
    /// An encoder for answers on a map with these coordinates.
    pub fn new(format: Format, coordinates: &'a Coordinates) -> Self {
        Self { format, coordinates, timing: None }
    }

    /// The same encoder for the routes of a robot. Its CSV has a row every `period` seconds.
    #[must_use]
    pub fn timed(self, field: &'a Field, robot: &'a Robot, period: f64) -> Self {
        Self { timing: Some(Timing { field, robot, period }), ..self }
    }

    /// What comes before the first answer.
    pub fn head(&self) -> String {
        match self.format {
            Format::Json => String::new(),
            Format::Csv if let Some(timing) = self.timing => timing.head(),
            Format::Csv => csv::HEAD.to_owned(),
            Format::GeoJson => geojson::head(self.coordinates),
        }
    }

    /// Appends an answer to `text`, given how many come before it in the file.
    pub fn answer(&self, index: usize, answer: &Answer<'_>, text: &mut Vec<u8>) -> Result<(), WriteError> {
        match (self.format, self.timing) {
            (Format::Json, _) => json::append(answer, self.coordinates, text),
            (Format::Csv, None) => csv::append(index, answer, self.coordinates, text),
            (Format::Csv, Some(timing)) => timing.append(index, answer, self.coordinates, text)?,
            (Format::GeoJson, _) => geojson::append(index, answer, self.coordinates, text),
        }
        Ok(())
    }

    /// What comes after the last answer.
    pub fn tail(&self) -> &'static str {
        if self.format == Format::GeoJson { geojson::TAIL } else { "" }
    }
}
