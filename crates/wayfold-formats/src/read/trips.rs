//! Lists of trips between named stations.

use std::collections::{HashMap, HashSet};

use super::table::Table;
use crate::error::{ParseError, quoted};
use crate::{Place, Query, ReadError, Source, Visit};

const MOST_MEGABYTES: u64 = 64;

/// Reads a CSV headed `from,to` and perhaps `from_action,to_action`, whose ends name `stations`. Each query comes with
/// what an order says at its two ends.
pub fn read_trips(
    source: impl Into<Source>,
    stations: &[Place],
) -> Result<Vec<(Query, [Visit; 2])>, ReadError> {
    let by_name: HashMap<_, _> = stations.iter().map(|station| (station.name.as_str(), station)).collect();
    let trip = |(line, visits): (usize, [Visit; 2])| {
        let [from, to] = visits.each_ref().map(|it| by_name[it.station.as_str()]);
        (Query { line, ..from.query_to(to) }, visits)
    };
    Ok(read_visits(source, &by_name.keys().copied().collect())?.into_iter().map(trip).collect())
}

/// The same table, for stations that are known only by their names. Each trip has its line.
pub fn read_visits(
    source: impl Into<Source>,
    names: &HashSet<&str>,
) -> Result<Vec<(usize, [Visit; 2])>, ReadError> {
    source.into().parse(MOST_MEGABYTES, |text| parse(&text, names))
}

fn parse(text: &str, names: &HashSet<&str>) -> Result<Vec<(usize, [Visit; 2])>, ParseError> {
    let (table, rows) = Table::find(text, |name| name == "from").ok_or_else(|| {
        ParseError::new("there is no header row with the columns from,to, which name stations")
    })?;
    let (ends, actions) = (
        [table.needed("from")?, table.needed("to")?],
        [table.named("from_action")?, table.named("to_action")?],
    );
    let mut trips = Vec::new();
    for (line, row) in rows {
        if !table.is_data(&row).map_err(|cause| ParseError::on_line(line, cause))? {
            continue;
        }
        let visit = |end: usize| {
            let name = ends[end].cell(&row);
            if !names.contains(name) {
                return Err(ParseError::on_line(line, format!("there is no station {}", quoted(name))));
            }
            let action =
                actions[end].as_ref().map(|column| column.cell(&row)).filter(|action| !action.is_empty());
            Ok(Visit { station: name.to_owned(), action: action.map(str::to_owned) })
        };
        trips.push((line, [visit(0)?, visit(1)?]));
    }
    if trips.is_empty() { Err(ParseError::new("the file holds no trips")) } else { Ok(trips) }
}

impl Place {
    /// The trip from this station to another, with its departure and the other's approach. It has the other's line.
    pub fn query_to(&self, other: &Self) -> Query {
        let (headings, straights) = ([self.heading, other.heading], [self.straights[0], other.straights[1]]);
        Query { from: self.at, to: other.at, headings, straights, line: other.line }
    }
}
