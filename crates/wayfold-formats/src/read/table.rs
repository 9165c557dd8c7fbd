//! Tables, as people and spreadsheets save them.

use csv::{ReaderBuilder, StringRecord};

use crate::error::{ParseError, quoted};

pub(super) const SEPARATORS: [u8; 4] = *b",;\t|";

/// How far down the header may be, under a title and notes.
pub(super) const MOST_TITLE_ROWS: usize = 50;

/// What spreadsheets call the row that adds up each column, in lower case.
const TOTALS: &[&str] = &[
    "total",
    "totals",
    "grand total",
    "sum",
    "totale",
    "totaal",
    "summe",
    "gesamt",
    "ergebnis",
    "итог",
    "итого",
    "合计",
    "合計",
];

pub(super) fn is_name_of_totals(cell: &str) -> bool {
    let name = cell.trim().trim_end_matches(':');
    name.starts_with(char::is_alphabetic) && TOTALS.contains(&name.to_lowercase().as_str())
}

/// The rows that are neither blank nor comments, each with the number of its line.
pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Reading valid UTF-8 from memory, with rows of any length, cannot fail.
    let rows = reader.into_records().flatten();
    let (bytes, mut line, mut counted) = (text.as_bytes(), 1, 0);
    rows.filter(|row| !row.iter().all(is_blank) && !is_comment(row)).map(move |row| {
        // The reader's position is from before the line ends that it skips, and it does not count a bare CR.
        let before = row.position().map_or(counted, |at| at.byte() as usize);
        let start = before + bytes[before..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let ends_line =
            |&i: &usize| bytes[i] == b'\n' || (bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n'));
        line += (std::mem::replace(&mut counted, start)..start).filter(ends_line).count();
        (line, row)
    })
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// A comment begins with `# `. `#N/A` is a spreadsheet's error and `#1` is a row's name, so neither is a comment.
fn is_comment(row: &StringRecord) -> bool {
    row[0].starts_with("# ") && row.iter().skip(1).all(|cell| cell.trim().parse::<f64>().is_err())
}

/// In lower case, with its words joined by `_`: `Speed (m/s)` is `speed_m_s`.
pub(super) fn column_name(cell: &str) -> String {
    let name = cell.to_ascii_lowercase().replace('°', "_deg");
    let words = name.split(|c: char| c.is_whitespace() || "\"_-/()[]".contains(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

pub(super) struct Column {
    pub name: String,
    pub index: usize,
}

impl Column {
    pub fn cell<'a>(&self, row: &'a StringRecord) -> &'a str {
        row.get(self.index).unwrap_or_default().trim()
    }
}

pub(super) struct Table {
    names: Vec<String>,
    /// Of the header.
    line: usize,
    separator: u8,
    /// The decimal mark, once a number has shown it.
    mark: Option<char>,
    /// For each column, of the numbers that have been read: their sum, and that of their magnitudes.
    sums: Vec<Option<[f64; 2]>>,
}

impl Table {
    pub fn new(header: &StringRecord, line: usize, separator: u8) -> Self {
        let names = header.iter().map(column_name).collect();
        Self { names, line, separator, mark: None, sums: vec![None; header.len()] }
    }

    /// The table whose header has a column with such a name and another, and its rows with their lines.
    pub fn find(
        text: &str,
        is_key: impl Fn(&str) -> bool,
    ) -> Option<(Self, impl Iterator<Item = (usize, StringRecord)>)> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut rows = rows(text, separator);
            let is_header = |(_, row): &(_, StringRecord)| {
                row.len() > 1 && row.iter().any(|cell| is_key(&column_name(cell)))
            };
            let (line, header) = rows.by_ref().take(MOST_TITLE_ROWS).find(is_header)?;
            Some((Self::new(&header, line, separator), rows))
        })
    }

    /// The one column with such a name, if there is any.
    pub fn column(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Option<Column>, ParseError> {
        let mut found = self.names.iter().enumerate().filter(|(_, name)| is_wanted(name));
        match (found.next(), found.next()) {
            (Some((_, name)), Some((_, other))) if name == other => {
                Err(self.in_header(format!("the header has the column {name} twice")))
            }
            (Some((_, name)), Some((_, other))) => {
                Err(self.in_header(format!("the header has both {name} and {other}; keep one")))
            }
            (only, _) => Ok(only.map(|(index, name)| Column { name: name.clone(), index })),
        }
    }

    pub fn named(&self, name: &str) -> Result<Option<Column>, ParseError> {
        self.column(|own| own == name)
    }

    pub fn needed(&self, name: &str) -> Result<Column, ParseError> {
        self.named(name)?.ok_or_else(|| self.in_header(format!("the header has no column {name}")))
    }

    pub fn in_header(&self, cause: String) -> ParseError {
        ParseError::on_line(self.line, cause)
    }

    /// Whether a row holds data, and not the totals of the rows that have been read. One that is too wide is refused.
    pub fn is_data(&self, row: &StringRecord) -> Result<bool, String> {
        let too_wide = || format!("the row has {} cells, but the header has {}", row.len(), self.names.len());
        row.iter().skip(self.names.len()).all(is_blank).then(|| !self.is_totals(row)).ok_or_else(too_wide)
    }

    fn is_totals(&self, row: &StringRecord) -> bool {
        /// A spreadsheet sums the exact values, but saves them rounded as they are shown.
        const ROUNDING: f64 = 0.01;
        let adds_up = |(cell, sums): (&str, &Option<[f64; 2]>)| match (parsed(cell.trim()), sums) {
            (Some(number), Some([sum, size])) => (number - sum).abs() <= ROUNDING * size,
            _ => true,
        };
        row.iter().any(is_name_of_totals)
            && self.sums.iter().any(Option::is_some)
            && row.iter().zip(&self.sums).all(adds_up)
    }

    pub fn number(&mut self, column: &Column, row: &StringRecord) -> Result<f64, String> {
        let (name, text) = (&column.name, column.cell(row));
        let refuse = |why: &str| format!("{name} is {}, {why}", quoted(text));
        if text.is_empty() {
            return Err(format!("{name} is missing"));
        }
        if has_grouped_digits(text) {
            return Err(refuse("which has separators among its digits; write it without them"));
        }
        let number = parsed(text).ok_or_else(|| refuse("which is not a finite number"))?;
        match (self.mark, text.chars().find(|c| ['.', ','].contains(c))) {
            // Spreadsheets separate with semicolons exactly where the comma is the decimal mark.
            (None, Some(',')) if self.separator != b';' && may_group_thousands(text) => {
                return Err(refuse("where the comma may mark decimals or thousands; write it with a point"));
            }
            (Some(known), Some(mark)) if known != mark => {
                return Err(refuse(&format!(
                    "but the numbers before it have '{known}' as their decimal mark"
                )));
            }
            (known, mark) => self.mark = known.or(mark),
        }
        let [sum, size] = self.sums[column.index].get_or_insert_default();
        (*sum, *size) = (*sum + number, *size + number.abs());
        Ok(number)
    }

    /// The number in a column that may be missing, or whose cell may be empty.
    pub fn optional(&mut self, column: Option<&Column>, row: &StringRecord) -> Result<Option<f64>, String> {
        column
            .filter(|column| !column.cell(row).is_empty())
            .map(|column| self.number(column, row))
            .transpose()
    }
}

pub(super) fn parsed(text: &str) -> Option<f64> {
    text.replace(',', ".").replace('\u{2212}', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

fn has_grouped_digits(text: &str) -> bool {
    let is_separator = |c: char| c.is_whitespace() || ['.', ',', '\''].contains(&c);
    text.matches(is_separator).count() > 1 && !text.contains(char::is_alphabetic)
}

fn may_group_thousands(text: &str) -> bool {
    let digits = text.trim_start_matches(['+', '-', '\u{2212}']);
    digits.split_once(',').is_some_and(|(head, tail)| head.len() <= 3 && head != "0" && tail.len() == 3)
}
