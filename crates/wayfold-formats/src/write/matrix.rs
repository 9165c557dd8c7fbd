//! A table of distances, a row at a time.

use serde::Serialize;

use super::json::append_json;
use crate::Place;
use crate::names::{FIRST_COLUMN, as_text};

/// The distances from one place to each of them all.
#[derive(Clone, Debug, Serialize)]
pub struct MatrixRow<'a> {
    /// The place's name.
    pub from: &'a str,
    /// In metres, or in cells on a grid; none where there is no route.
    pub lengths: Vec<Option<f64>>,
    /// For a robot with a body, the seconds that each route takes. Its CSV has these in place of the lengths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub durations: Option<Vec<Option<f64>>>,
    /// If the robot does not fit at the place: by how much, and where it would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
}

impl MatrixRow<'_> {
    /// The header of a CSV, whose columns are the places.
    pub fn csv_head(places: &[Place]) -> Vec<u8> {
        csv_line(FIRST_COLUMN.to_owned(), places.iter().map(|place| name_cell(&place.name)))
    }

    /// A line of that CSV, with an empty cell where there is no route.
    pub fn csv(&self) -> Vec<u8> {
        let cell = |length: &Option<f64>| length.map_or_else(String::new, |length| length.to_string());
        csv_line(name_cell(self.from), self.durations.as_ref().unwrap_or(&self.lengths).iter().map(cell))
    }

    /// One JSON object on a line.
    pub fn json(&self) -> Vec<u8> {
        #[derive(Serialize)]
        struct Versioned<'a> {
            version: u32,
            #[serde(flatten)]
            row: &'a MatrixRow<'a>,
        }
        let mut text = Vec::new();
        append_json(&Versioned { version: 1, row: self }, &mut text);
        text.push(b'\n');
        text
    }
}

fn name_cell(name: &str) -> String {
    format!("\"{}\"", as_text(name).replace('"', "\"\""))
}

fn csv_line(first: String, others: impl Iterator<Item = String>) -> Vec<u8> {
    (others.fold(first, |line, cell| line + "," + &cell) + "\n").into_bytes()
}
