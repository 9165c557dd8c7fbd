//! Lists of places or stations, for a table of distances and for trips between them.

use std::collections::HashMap;

use wayfold_geom::Point;

use super::table::{Table, is_name_of_totals};
use crate::error::{ParseError, quoted};
use crate::names::{FIRST_COLUMN, as_text};
use crate::{ReadError, Source};

const MOST_MEGABYTES: u64 = 16;

/// The table of distances for this many takes 400 MB.
const MOST_PLACES: usize = 10_000;

/// A named place, in the map's own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// As given, or else its number, counted from 1.
    pub name: String,
    /// Where it is.
    pub at: Point,
    /// A robot's heading there, in radians. If it is left out, any will do.
    pub heading: Option<f64>,
    /// A robot's straight departure from it and approach to it, in metres: negative in reverse, and 0 for none.
    pub straights: [f64; 2],
    /// Its line of the file, counted from 1.
    pub line: usize,
}

/// Reads a CSV headed `x,y` and perhaps `name,heading_deg,depart,approach`. Names must differ, and hold no control characters.
pub fn read_places(source: impl Into<Source>) -> Result<Vec<Place>, ReadError> {
    source.into().parse(MOST_MEGABYTES, |text| parse(&text))
}

fn parse(text: &str) -> Result<Vec<Place>, ParseError> {
    let (mut table, rows) = Table::find(text, |name| name == "x")
        .ok_or_else(|| ParseError::new("there is no header row with the columns x,y"))?;
    let (x, y, names) = (table.needed("x")?, table.needed("y")?, table.named("name")?);
    let heading = table.column(|name| ["heading_deg", "deg"].contains(&name))?;
    let optional = [heading, table.named("depart")?, table.named("approach")?];
    let mut places = Vec::new();
    for (line, row) in rows {
        let on_line = |cause| ParseError::on_line(line, cause);
        if table.is_data(&row).map_err(on_line)? {
            let [x, y] = [&x, &y].map(|column| table.number(column, &row).map_err(on_line));
            let name = names.as_ref().map(|names| names.cell(&row)).filter(|name| !name.is_empty());
            let name = name.map_or_else(|| (places.len() + 1).to_string(), str::to_owned);
            let [heading, depart, approach] =
                optional.each_ref().map(|column| table.optional(column.as_ref(), &row).map_err(on_line));
            let (at, heading) = (Point::new(x?, y?), heading?.map(f64::to_radians));
            places.push(Place {
                name,
                at,
                heading,
                straights: [depart?, approach?].map(Option::unwrap_or_default),
                line,
            });
        }
    }
    match places.len() {
        0 => Err(ParseError::new("the file holds no places")),
        1..=MOST_PLACES => check_names(&places).map(|()| places),
        count => Err(ParseError::new(format!("the file holds {count} places; the limit is {MOST_PLACES}"))),
    }
}

/// Each name heads a column, and may be shown on a terminal.
fn check_names(places: &[Place]) -> Result<(), ParseError> {
    let mut lines = HashMap::new();
    for Place { name, line, .. } in places {
        let cause = if name.contains(char::is_control) {
            "has a control character".to_owned()
        } else if is_name_of_totals(name) {
            "is that of a row of totals; delete the row, or rename it if it is a place".to_owned()
        } else if name == FIRST_COLUMN {
            "is kept for the first column of the table of distances".to_owned()
        } else if let Some(first) = lines.insert(as_text(name), line) {
            let is_number = name.parse::<usize>().is_ok();
            let hint = if is_number { "; a place without a name is named by its number" } else { "" };
            format!("is also that of the place on line {first}{hint}")
        } else {
            continue;
        };
        return Err(ParseError::on_line(*line, format!("the name {} {cause}", quoted(name))));
    }
    Ok(())
}
