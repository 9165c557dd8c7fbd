//! Named columns of numbers, out of a table that may have others.

use csv::StringRecord;

use super::table::{Column, MOST_TITLE_ROWS, SEPARATORS, Table, column_name, rows};
use crate::error::{ParseError, quoted};
use crate::{ReadError, Source};

const MOST_MEGABYTES: u64 = 1024;

/// Finite numbers from a table: at least one row, with a number for each name that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    numbers: Vec<f64>,
    lines: Vec<usize>,
}

impl Columns {
    /// Each row's number as a spreadsheet shows it, and its values in the order of the names.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (usize, &[f64])> + Clone {
        self.lines.iter().copied().zip(self.numbers.chunks(self.numbers.len() / self.lines.len()))
    }
}

/// Reads the columns with these names from a CSV. Letter case matters only where it tells two columns apart,
/// and a name that is asked for twice takes two columns in their order.
pub fn read_columns(source: impl Into<Source>, names: &[&str]) -> Result<Columns, ReadError> {
    source.into().parse(MOST_MEGABYTES, |text| parse(&text, names))
}

fn parse(text: &str, names: &[&str]) -> Result<Columns, ParseError> {
    let in_row = |line: usize| move |cause: String| ParseError::new(cause).at(format_args!("row {line}"));
    let (separator, above) = find_header(text, names)?;
    let mut rows = rows(text, separator).skip(above);
    let (line, header) = rows.next().unwrap_or_default();
    let named = |name: usize| {
        column(&header, names, name)
            .map(|index| Column { name: format!("column {}", quoted(names[name])), index })
    };
    let columns = (0..names.len()).map(named).collect::<Result<Vec<_>, _>>().map_err(in_row(line))?;
    let (mut table, mut reader) =
        (Columns { numbers: Vec::new(), lines: Vec::new() }, Table::new(&header, line, separator));
    for (line, row) in rows {
        if !reader.is_data(&row).map_err(in_row(line))? {
            continue;
        }
        for column in &columns {
            table.numbers.push(reader.number(column, &row).map_err(in_row(line))?);
        }
        table.lines.push(line);
    }
    if table.lines.is_empty() {
        Err(ParseError::new("there are no rows under the header"))
    } else {
        Ok(table)
    }
}

/// The first row that has the most of the names: its separator, and how many rows are above it.
fn find_header(text: &str, names: &[&str]) -> Result<(u8, usize), ParseError> {
    let (wanted, mut best, mut most): (Vec<_>, _, _) =
        (names.iter().map(|name| loose(name)).collect(), None, 0);
    for separator in SEPARATORS {
        for (above, (_, row)) in rows(text, separator).take(MOST_TITLE_ROWS).enumerate() {
            let cells: Vec<_> = row.iter().map(loose).collect();
            let count = wanted.iter().filter(|name| cells.contains(name)).count();
            if count > most {
                (best, most) = (Some((separator, above)), count);
            }
        }
    }
    let names = || names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    best.ok_or_else(|| ParseError::new(format!("no row is a header with the columns {}", names())))
}

fn column(header: &StringRecord, names: &[&str], number: usize) -> Result<usize, String> {
    let name = names[number];
    // If a column matches another name exactly, it is not also used for this name.
    let is_taken =
        |cell: &str| exact(cell) != exact(name) && names.iter().any(|other| exact(other) == exact(cell));
    let matching = |spell: fn(&str) -> String| -> Vec<_> {
        (0..header.len())
            .filter(|&column| spell(&header[column]) == spell(name) && !is_taken(&header[column]))
            .collect()
    };
    let found = Some(matching(exact)).filter(|found| !found.is_empty()).unwrap_or_else(|| matching(loose));
    let namesakes = |names: &[&str]| names.iter().filter(|other| **other == name).count();
    match (found.len(), namesakes(names)) {
        (0, _) => Err(format!("the header has no column {}", quoted(name))),
        (count, wanted) if count == wanted => Ok(found[namesakes(&names[..number])]),
        (count, wanted) => Err(format!("the header has {count} columns {}, not {wanted}", quoted(name))),
    }
}

/// A leading apostrophe is what keeps a spreadsheet from taking a name for a formula.
fn exact(name: &str) -> String {
    name.trim().trim_start_matches('\'').to_owned()
}

fn loose(name: &str) -> String {
    column_name(&exact(name)).to_lowercase()
}
