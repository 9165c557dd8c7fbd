//! A table of distances, a row at a time.

use std::borrow::Cow;

use serde::Serialize;

use super::append_json;
use crate::Place;

/// The distances from one place to each of them all.
#[derive(Clone, Debug, Serialize)]
pub struct MatrixRow<'a> {
    /// The place's name.
    pub from: &'a str,
    /// In metres, or in cells on a grid; none where there is no route.
    pub lengths: Vec<Option<f64>>,
    /// If the robot does not fit at the place: by how much, and where it would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
}

impl MatrixRow<'_> {
    /// The header of a CSV, whose columns are the places.
    pub fn csv_head(places: &[Place]) -> Vec<u8> {
        csv_line(std::iter::once("from".into()).chain(places.iter().map(|place| as_text(&place.name))))
    }

    /// A line of that CSV, with an empty cell where there is no route.
    pub fn csv(&self) -> Vec<u8> {
        let cells =
            self.lengths.iter().map(|length| length.map_or("".into(), |length| length.to_string().into()));
        csv_line(std::iter::once(as_text(self.from)).chain(cells))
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

/// A name for a cell of a CSV. A spreadsheet would run one that starts like a formula.
pub fn as_text(name: &str) -> Cow<'_, str> {
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name.into() }
}

fn csv_line<'a>(cells: impl Iterator<Item = Cow<'a, str>>) -> Vec<u8> {
    let (cells, mut line) = (cells.collect::<Vec<_>>(), Vec::new());
    csv::Writer::from_writer(&mut line).serialize(cells).expect("text always serialises to memory");
    line
}
