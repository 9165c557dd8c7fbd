//! Lists of queries: Moving AI scenarios, or tables.

use csv::StringRecord;
use wayfold_geom::Point;

use super::table::{Column, Table};
use crate::error::{BARE_CARRIAGE_RETURNS, ParseError, quoted};
use crate::{Map, ReadError, Source};

const MOST_MEGABYTES: u64 = 1024;
const ENDS: [&str; 4] = ["from_x", "from_y", "to_x", "to_y"];

/// A start and a goal, in the map's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// The start.
    pub from: Point,
    /// The goal.
    pub to: Point,
    /// The headings at the start and at the goal, in radians. One that is left out is free.
    pub headings: [Option<f64>; 2],
    /// The straight departure and the straight approach, in metres: negative in reverse, and 0 for none.
    pub straights: [f64; 2],
    /// The line of the file that asks it, counted from 1.
    pub line: usize,
}

/// Reads the queries for a map from a Moving AI `.scen`, or from a CSV headed `from_x,from_y,to_x,to_y` and
/// perhaps `from_deg,to_deg,depart,approach`.
pub fn read_queries(source: impl Into<Source>, map: &Map) -> Result<Vec<Query>, ReadError> {
    let source = source.into();
    source.parse(MOST_MEGABYTES, |text| {
        let queries = match source.extension().as_str() {
            "scen" if map.is_grid => parse_scenario(&text)?,
            "scen" => return Err(ParseError::new("a .scen names cells, so it needs a Moving AI map")),
            _ => parse_table(&text)?,
        };
        if queries.is_empty() { Err(ParseError::new("the file holds no queries")) } else { Ok(queries) }
    })
}

fn parse_table(text: &str) -> Result<Vec<Query>, ParseError> {
    let (mut table, rows) = Table::find(text, |name| name == ENDS[0]).ok_or_else(|| {
        ParseError::new(format!("there is no header row with the columns {}", ENDS.join(",")))
    })?;
    let [from_x, from_y, to_x, to_y] = ENDS.map(|name| table.needed(name));
    let ends = [from_x?, from_y?, to_x?, to_y?];
    let optional =
        [table.named("from_deg")?, table.named("to_deg")?, table.named("depart")?, table.named("approach")?];
    let query = |(line, row)| {
        table_row(&mut table, &ends, &optional, line, &row).map_err(|cause| ParseError::on_line(line, cause))
    };
    rows.map(query).filter_map(Result::transpose).collect()
}

fn table_row(
    table: &mut Table,
    ends: &[Column; 4],
    optional: &[Option<Column>; 4],
    line: usize,
    row: &StringRecord,
) -> Result<Option<Query>, String> {
    if !table.is_data(row)? {
        return Ok(None);
    }
    let [from_x, from_y, to_x, to_y] = ends.each_ref().map(|column| table.number(column, row));
    let (from, to) = (Point::new(from_x?, from_y?), Point::new(to_x?, to_y?));
    let [first, last, depart, approach] =
        optional.each_ref().map(|column| table.optional(column.as_ref(), row));
    let headings = [first?, last?].map(|degrees| degrees.map(f64::to_radians));
    Ok(Some(Query {
        from,
        to,
        headings,
        straights: [depart?, approach?].map(Option::unwrap_or_default),
        line,
    }))
}

fn parse_scenario(text: &str) -> Result<Vec<Query>, ParseError> {
    if let Some(index) = text.lines().position(|row| row.trim().contains('\r')) {
        return Err(ParseError::on_line(index + 1, BARE_CARRIAGE_RETURNS));
    }
    let is_version = |row: &str| row.get(..7).is_some_and(|word| word.eq_ignore_ascii_case("version"));
    let rows = (1..).zip(text.lines().map(str::trim)).filter(|(_, row)| !row.is_empty() && !is_version(row));
    rows.map(|(line, row)| scenario_row(line, row).map_err(|cause| ParseError::on_line(line, cause)))
        .collect()
}

fn scenario_row(line: usize, row: &str) -> Result<Query, String> {
    // Between tabs, a map's name may hold spaces.
    let separator = if row.contains('\t') { '\t' } else { ' ' };
    let columns: Vec<_> = row.split(separator).map(str::trim).filter(|column| !column.is_empty()).collect();
    let [_, _, _, _, from_x, from_y, to_x, to_y, _, ..] = columns[..] else {
        return Err(format!(
            "expected 9 columns (bucket, map, width, height, start x and y, goal x and y, length), not {}",
            columns.len()
        ));
    };
    let center = |cell: &str| match cell.parse::<i32>() {
        Ok(cell) => Ok(f64::from(cell) + 0.5),
        Err(_) => Err(format!("{} is not the number of a cell", quoted(cell))),
    };
    let (from, to) = (Point::new(center(from_x)?, center(from_y)?), Point::new(center(to_x)?, center(to_y)?));
    Ok(Query { from, to, headings: [None; 2], straights: [0.0; 2], line })
}
