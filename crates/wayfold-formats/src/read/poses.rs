//! Tables of poses, as other planners and Wayfold's own CSV have them.

use std::f64::consts::{PI, TAU};

use csv::StringRecord;
use wayfold_geom::Point;

use super::table::{Column, Table, parsed};
use crate::coordinates::FARTHEST;
use crate::error::{ParseError, quoted};
use crate::{Coordinates, version};

pub(super) const MOST_ROWS: usize = 2_000_000;

/// A row of a table of poses, on the plane of the map's field and in metres, radians and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoseRow {
    /// The line of the file, counted from 1; or the `sequenceId` of an order's node or edge.
    pub line: usize,
    /// Where the reference point is.
    pub position: Point,
    /// Present in all the rows or in none, as are the time and the speed.
    pub heading: Option<f64>,
    /// It never falls.
    pub time: Option<f64>,
    /// Perhaps negative in reverse.
    pub speed: Option<f64>,
}

/// A column's name is one of `names`, and perhaps one of `units`, each of which has its factor.
struct Quantity {
    names: &'static [&'static str],
    units: &'static [(&'static str, f64)],
}

const DEGREE: f64 = PI / 180.0;
const PLACE_UNITS: &[(&str, f64)] = &[("m", 1.0), ("ft", 1.0), ("deg", 1.0)];
const X_AND_Y: [Quantity; 2] =
    [Quantity { names: &["x"], units: PLACE_UNITS }, Quantity { names: &["y"], units: PLACE_UNITS }];
const LON_AND_LAT: [Quantity; 2] = [
    Quantity { names: &["lon", "longitude"], units: PLACE_UNITS },
    Quantity { names: &["lat", "latitude"], units: PLACE_UNITS },
];
const HEADING: Quantity = Quantity {
    names: &["heading", "yaw", "theta"],
    units: &[("deg", DEGREE), ("degrees", DEGREE), ("rad", 1.0), ("radians", 1.0)],
};
const TIME: Quantity =
    Quantity { names: &["time", "t"], units: &[("s", 1.0), ("sec", 1.0), ("seconds", 1.0), ("ms", 1e-3)] };
const SPEED: Quantity = Quantity {
    names: &["speed", "velocity", "v"],
    units: &[("m_s", 1.0), ("mps", 1.0), ("km_h", 1.0 / 3.6), ("kmh", 1.0 / 3.6)],
};

impl Quantity {
    /// What follows the quantity's name in a column's.
    fn unit<'a>(&self, column: &'a str) -> Option<&'a str> {
        let (name, unit) = column.split_once('_').unwrap_or((column, ""));
        self.names.contains(&name).then_some(unit)
    }

    fn factor(&self, column: &str) -> Option<f64> {
        let unit = self.unit(column)?;
        self.units.iter().chain(&[("", 1.0)]).find(|known| known.0 == unit).map(|known| known.1)
    }

    /// A column in an unknown unit is an error. If it were ignored, its limit would silently go unchecked.
    fn find(&self, table: &Table) -> Result<Option<(Column, f64)>, ParseError> {
        let found = table.column(|name| self.factor(name).is_some())?;
        if let (None, Some(column)) = (&found, table.column(|name| self.unit(name).is_some())?) {
            let units: Vec<_> = self.units.iter().map(|unit| unit.0).collect();
            let cause = format!("the unit of {} is not one of {}", quoted(&column.name), units.join(", "));
            return Err(table.in_header(cause));
        }
        Ok(found.and_then(|column| self.factor(&column.name).map(|factor| (column, factor))))
    }
}

/// Each route of the table, with the number of its query.
pub(super) fn parse(text: &str, coordinates: &Coordinates) -> Result<Vec<(usize, Vec<PoseRow>)>, ParseError> {
    let is_place = |name: &str| X_AND_Y[0].unit(name).or(LON_AND_LAT[0].unit(name)).is_some();
    let (table, rows) = Table::find(text, is_place)
        .ok_or_else(|| ParseError::new("there is no header row with the columns x,y"))?;
    let mut rows = rows.peekable();
    if let Some((column, (line, row))) = table.named(version::COLUMN)?.zip(rows.peek()) {
        let stated = Some(column.cell(row)).filter(|cell| !cell.is_empty()).unwrap_or("1");
        version::check(quoted(stated), parsed(stated), version::ROUTES)
            .map_err(|problem| ParseError::on_line(*line, format!("{} {problem}", column.name)))?;
    }
    let mut reader = Reader::new(table, coordinates)?;
    let mut paths: Vec<(usize, Vec<PoseRow>)> = Vec::new();
    for (count, (line, row)) in rows.enumerate() {
        if count == MOST_ROWS {
            return Err(ParseError::on_line(
                line,
                format!("the table has over the limit of {MOST_ROWS} rows"),
            ));
        }
        let Some((query, pose)) = reader.row(line, &row).map_err(|cause| ParseError::on_line(line, cause))?
        else {
            continue;
        };
        match paths.last_mut().filter(|path| path.0 == query) {
            Some((_, path)) if path.last().is_some_and(|last| pose.time < last.time) => {
                return Err(ParseError::on_line(line, "the time is earlier than in the row before"));
            }
            Some((_, path)) => path.push(pose),
            None => paths.push((query, vec![pose])),
        }
    }
    Ok(paths)
}

/// Of a table that has both x, y and lon, lat, the pair that the map is in.
fn place_columns(table: &Table, coordinates: &Coordinates) -> Result<[Column; 2], ParseError> {
    let [own, other] = if coordinates.is_degrees() { [LON_AND_LAT, X_AND_Y] } else { [X_AND_Y, LON_AND_LAT] };
    let [x, y] = if own[0].find(table)?.is_some() { own } else { other };
    let needed = |quantity: Quantity| {
        let missing = || table.in_header(format!("the header has no column {}", quantity.names[0]));
        quantity.find(table)?.map(|found| found.0).ok_or_else(missing)
    };
    Ok([needed(x)?, needed(y)?])
}

struct Reader<'a> {
    table: Table,
    coordinates: &'a Coordinates,
    place: [Column; 2],
    /// The heading, the time and the speed.
    optional: [Option<(Column, f64)>; 3],
    query: Option<Column>,
    status: Option<Column>,
}

impl<'a> Reader<'a> {
    fn new(table: Table, coordinates: &'a Coordinates) -> Result<Self, ParseError> {
        // The trace of `wayfold drive` has x and y in metres whatever the map's unit, and numbers scenes.
        let is_trace = table.named("command_turn_rate")?.is_some();
        let coordinates =
            if is_trace && !coordinates.is_degrees() { &Coordinates::PLAIN } else { coordinates };
        Ok(Self {
            place: place_columns(&table, coordinates)?,
            optional: [HEADING.find(&table)?, TIME.find(&table)?, SPEED.find(&table)?],
            query: table.named(if is_trace { "scene" } else { "query" })?,
            status: table.named("status")?,
            table,
            coordinates,
        })
    }

    /// The number of the row's query and its pose, unless it only has totals or tells that there was no route.
    fn row(&mut self, line: usize, row: &StringRecord) -> Result<Option<(usize, PoseRow)>, String> {
        let Self { table, place: [x, y], .. } = self;
        let has_failed = self.status.as_ref().is_some_and(|status| status.cell(row) != "found");
        if !table.is_data(row)? || (has_failed && x.cell(row).is_empty()) {
            return Ok(None);
        }
        let query = self.query.as_ref().map_or(Ok(1.0), |query| table.number(query, row))? as usize;
        let place = Point::new(table.number(x, row)?, table.number(y, row)?);
        let position = self.coordinates.to_plane(place).filter(|point| point.coords.amax() <= FARTHEST);
        let position = position.ok_or_else(|| format!("{},{} is far outside the map", place.x, place.y))?;
        let [heading, time, speed] = self.optional.each_ref().map(|column| {
            column
                .as_ref()
                .map(|(column, factor)| Ok::<_, String>(table.number(column, row)? * factor))
                .transpose()
        });
        let heading = heading?.map(|heading| self.on_plane(position, heading)).transpose()?;
        Ok(Some((query, PoseRow { line, position, heading, time: time?, speed: speed? })))
    }

    fn on_plane(&self, position: Point, heading: f64) -> Result<f64, String> {
        match &self.optional[0] {
            Some((Column { name, .. }, _)) if HEADING.unit(name) == Some("") && heading.abs() > 2.0 * TAU => {
                Err(format!(
                    "{name} is {heading}, which hardly is radians; name the column {name}_deg or {name}_rad"
                ))
            }
            _ => Ok(self.coordinates.heading_to_plane(position, heading)),
        }
    }
}
