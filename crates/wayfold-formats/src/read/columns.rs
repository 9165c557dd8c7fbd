//! Named columns of numbers, out of a table that may have others.

use std::cmp::Reverse;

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
    /// One row after another.
    pub fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// Each row's number as a spreadsheet shows it, and its values in the order of the names.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (usize, &[f64])> + Clone {
        self.lines.iter().copied().zip(self.numbers.chunks(self.numbers.len() / self.lines.len()))
    }
}

/// Reads the columns with these names from a CSV. Letter case matters only where it tells two columns apart,
/// and a name that is asked for twice takes two columns in their order.
pub fn read_columns(source: impl Into<Source>, names: &[&str]) -> Result<Columns, ReadError> {
    source.into().parse(MOST_MEGABYTES, |text| parse(&text, names, find_header(&text, names)?, ""))
}

/// Reads every column that has a name, but those that are `ignored`. The one named `target` comes last.
pub fn read_all_columns(
    source: impl Into<Source>,
    target: &str,
    ignored: &[&str],
) -> Result<(Vec<String>, Columns), ReadError> {
    source.into().parse(MOST_MEGABYTES, |text| {
        let (place, line, header) = header_with(&text, target)?;
        let names = all_names(&header, target, ignored).map_err(in_row(line))?;
        let advice = "; correct or remove that row, or leave the column out with --ignore";
        let columns = parse(&text, &Vec::from_iter(names.iter().map(String::as_str)), place, advice)?;
        Ok((names, columns))
    })
}

/// A header's separator, and how many rows are above it.
type Place = (u8, usize);

fn in_row(line: usize) -> impl Fn(String) -> ParseError {
    move |cause| ParseError::new(cause).at(format_args!("row {line}"))
}

/// The widest row that has this name, with its line. A title may have the name too.
fn header_with(text: &str, name: &str) -> Result<(Place, usize, StringRecord), ParseError> {
    let tops = SEPARATORS.into_iter().flat_map(|separator| {
        let rows = rows(text, separator).take(MOST_TITLE_ROWS).enumerate();
        rows.map(move |(above, (line, row))| ((separator, above), line, row))
    });
    let words =
        |row: &StringRecord| row.iter().filter(|cell| cell.trim().starts_with(char::is_alphabetic)).count();
    let rank = |row: &StringRecord| (row.iter().any(|cell| loose(cell) == loose(name)), words(row));
    let found = tops.min_by_key(|(.., row)| Reverse(rank(row))).filter(|(.., row)| rank(row) != (false, 0));
    found.ok_or_else(|| ParseError::new(format!("no row is a header with the column {}", quoted(name))))
}

fn all_names(header: &StringRecord, target: &str, ignored: &[&str]) -> Result<Vec<String>, String> {
    /// More would take long to match.
    const MOST_COLUMNS: usize = 1000;
    if header.len() > MOST_COLUMNS {
        return Err(format!("the header has {} columns, and the limit is {MOST_COLUMNS}", header.len()));
    }
    let named = || (0..header.len()).filter(|&index| !exact(&header[index]).is_empty());
    let listed = || Vec::from_iter(named().take(20).map(|index| quoted(&exact(&header[index])))).join(", ");
    let find =
        |name: &str| column(header, &[name], 0).map_err(|cause| format!("{cause}; it has {}", listed()));
    let (target, ignored) =
        (find(target)?, ignored.iter().map(|name| find(name)).collect::<Result<Vec<_>, _>>()?);
    let kept = named().filter(|index| *index != target && !ignored.contains(index)).chain([target]);
    let names = Vec::from_iter(kept.map(|index| exact(&header[index])));
    match (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(twice) => Err(format!("the header has the column {} twice; rename one", quoted(&names[twice]))),
        None => Ok(names),
    }
}

/// `advice` follows any complaint about a cell.
fn parse(text: &str, names: &[&str], (separator, above): Place, advice: &str) -> Result<Columns, ParseError> {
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
            table.numbers.push(reader.number(column, &row).map_err(|cause| in_row(line)(cause + advice))?);
        }
        table.lines.push(line);
    }
    if table.lines.is_empty() {
        Err(ParseError::new("there are no rows under the header"))
    } else {
        Ok(table)
    }
}

/// The first row that has the most of the names.
fn find_header(text: &str, names: &[&str]) -> Result<Place, ParseError> {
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
