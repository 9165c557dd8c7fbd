//! Sorts a drawing's records before the parser sees them.
//!
//! The parser refuses a file for a flaw in a style. Without a word, it drops the entities that it does not know, and a last one
//! that has a flaw. So it gets only what bears on the walls, with a stand-in for each entity that it does not know, and what it
//! returns is counted.

use std::fmt::Write;

use dxf::entities::EntityType;
use dxf::{Drawing, DxfError};

use crate::error::{ParseError, quoted};

/// The entities that the parser reads.
const PARSED: &str = "INSERT LINE 3DLINE CIRCLE ARC ELLIPSE SPLINE LWPOLYLINE POLYLINE SOLID TRACE";

/// Those that are no part of the building.
const NOTES: &str = "TEXT MTEXT RTEXT ARCALIGNEDTEXT ATTDEF ATTRIB DIMENSION ARC_DIMENSION LARGE_RADIAL_DIMENSION LEADER \
    MLEADER MULTILEADER TOLERANCE ACAD_TABLE POINT RAY XLINE SHAPE VIEWPORT IMAGE WIPEOUT OLEFRAME OLE2FRAME LIGHT \
    PDFUNDERLAY DWFUNDERLAY DGNUNDERLAY SECTIONOBJECT POSITIONMARKER GEOMAPIMAGE";

/// The codes of an entity's layer, visibility and space.
const COMMON: [u16; 3] = [8, 60, 67];

/// The codes of a layer's type, name and colour, which is negative if it is switched off.
const LAYER: [u16; 3] = [0, 2, 62];

#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub code: u16,
    pub value: &'a str,
    /// Of the value, counted from 1.
    pub line: usize,
}

impl Pair<'_> {
    pub fn number(&self) -> Result<f64, ParseError> {
        let refusal = || {
            ParseError::on_line(
                self.line,
                format!("the value is {}; it must be a number", quoted(self.value)),
            )
        };
        self.value.parse().ok().filter(|it: &f64| it.is_finite()).ok_or_else(refusal)
    }
}

/// A pair of code 0, which has its type, and the pairs up to the next.
pub(super) type Record<'a> = Vec<Pair<'a>>;

/// The drawing, and the entities that the parser does not know. In the drawing each is a point, whose x is its number.
pub(super) fn parse(text: &str) -> Result<(Drawing, Vec<Record<'_>>), ParseError> {
    let (mut kept, mut section) = (Kept::default(), "");
    let mut record = Record::new();
    for pair in pairs(text) {
        let pair = pair?;
        if pair.code == 0 && !record.is_empty() {
            if record[0].value == "SECTION" {
                section = record.get(1).map_or("", |it| it.value);
            }
            kept.sort(section, std::mem::take(&mut record))?;
        }
        if (pair.code, pair.value.trim_end_matches(char::is_control)) == (0, "EOF") {
            return kept.parse();
        }
        record.push(pair);
    }
    Err(ParseError::new("it does not end in EOF, so it is cut off or is no DXF file"))
}

/// Without comments, handles and other programs' data.
fn pairs(text: &str) -> impl Iterator<Item = Result<Pair<'_>, ParseError>> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let next = move || {
        let ((place, code), (line, value)) = (lines.find(|it| !it.1.is_empty())?, lines.next()?);
        let refusal = |_| ParseError::on_line(place, format!("{} is no group code of DXF", quoted(code)));
        Some(code.parse().map(|code| Pair { code, value, line }).map_err(refusal))
    };
    std::iter::from_fn(next).filter(|it| !matches!(it, Ok(Pair { code: 5 | 102 | 105 | 310.., .. })))
}

#[derive(Default)]
struct Kept<'a> {
    text: String,
    /// For each pair of the text, its line in the file.
    lines: Vec<usize>,
    /// How many the text has, in blocks or not.
    entities: usize,
    unparsed: Vec<Record<'a>>,
}

impl<'a> Kept<'a> {
    fn sort(&mut self, section: &str, record: Record<'a>) -> Result<(), ParseError> {
        let (head, is_among) = (record[0], |list: &str| list.split(' ').any(|it| it == record[0].value));
        let only = |codes: &'static [u16]| {
            codes.iter().filter_map(|&code| record.iter().find(|it| it.code == code)).copied()
        };
        match (section, head.value) {
            ("HEADER", "SECTION") => {
                let variables = record.chunk_by(|_, next| next.code != 9);
                let wanted =
                    variables.filter(|it| ["SECTION", "$ACADVER", "$INSUNITS"].contains(&it[0].value));
                self.add(wanted.flatten().copied())
            }
            ("TABLES", "LAYER") => {
                let table = [Pair { value: "TABLE", ..head }, Pair { code: 2, ..head }];
                self.add(table.into_iter().chain(only(&LAYER)).chain([Pair { value: "ENDTAB", ..head }]))
            }
            ("HEADER" | "TABLES" | "BLOCKS" | "ENTITIES", "SECTION" | "ENDSEC")
            | ("BLOCKS" | "ENTITIES", "BLOCK" | "ENDBLK" | "VERTEX" | "SEQEND") => self.add(record),
            ("BLOCKS" | "ENTITIES", _) if is_among(PARSED) => {
                self.entities += 1;
                self.add(record)
            }
            ("BLOCKS" | "ENTITIES", _) if !is_among(NOTES) => {
                let number = self.unparsed.len().to_string();
                let point = [Pair { value: "POINT", ..head }, Pair { code: 10, value: &number, ..head }];
                self.add(point)?;
                self.add(only(&COMMON))?;
                self.entities += 1;
                self.unparsed.push(record);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn add<'p>(&mut self, pairs: impl IntoIterator<Item = Pair<'p>>) -> Result<(), ParseError> {
        for pair in pairs {
            if matches!(pair.code, 10..=99 | 110..=299) {
                pair.number()?;
            }
            writeln!(self.text, "{}\n{}", pair.code, pair.value)?;
            self.lines.push(pair.line);
        }
        Ok(())
    }

    fn parse(mut self) -> Result<(Drawing, Vec<Record<'a>>), ParseError> {
        self.text += "0\nEOF";
        let advice = "open it in a CAD program, and save it again";
        let refusal = |error| {
            let cause = ParseError::new(format!("it is not valid DXF; {advice}"));
            let DxfError::UnexpectedCodePair(pair, _) = error else { return cause };
            let line = self.lines.get(pair.offset.saturating_sub(1) / 2);
            line.into_iter().fold(cause, |cause, line| cause.at(format_args!("near line {line}")))
        };
        let drawing =
            Drawing::load_with_encoding(&mut self.text.as_bytes(), encoding_rs::UTF_8).map_err(refusal)?;
        let all = drawing.entities().chain(drawing.blocks().flat_map(|block| &block.entities));
        let read =
            all.filter(|it| !matches!(it.specific, EntityType::Vertex(_) | EntityType::Seqend(_))).count();
        if read < self.entities {
            return Err(ParseError::new(format!(
                "only {read} of its {} entities are valid DXF; {advice}",
                self.entities
            )));
        }
        Ok((drawing, self.unparsed))
    }
}
