//! Names of places, as cells of a CSV.

use std::borrow::Cow;

/// In a table of distances, the heading over the names of the rows.
pub(crate) const FIRST_COLUMN: &str = "from";

/// Makes a name safe for a cell of a CSV: if it starts like a formula, an apostrophe keeps a spreadsheet from running it.
///
/// The text after each semicolon is treated likewise, since some spreadsheets split lines there in spite of the quotes.
pub fn as_text(name: &str) -> Cow<'_, str> {
    let is_formula = |part: &str| {
        part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(['=', '+', '-', '@'])
    };
    if !name.split(';').any(is_formula) {
        return name.into();
    }
    let guarded = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
    name.split(';').map(guarded).collect::<Vec<_>>().join(";").into()
}
