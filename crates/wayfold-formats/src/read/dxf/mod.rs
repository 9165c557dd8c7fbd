//! A DXF drawing as a map, in metres. Every line on the chosen layers is a thin wall, so a closed outline may be a room as
//! well as a rack.

mod entities;
mod layers;

use std::io::Read;

use dxf::Drawing;
use dxf::enums::Units;
use wayfold_map::Field;

use crate::error::{EMPTY, ParseError};
use crate::map_builder::MapBuilder;
use crate::units::System;
use crate::{MapOptions, Source, Unit};
use layers::Layers;

const MOST_MEGABYTES: u64 = 256;

pub(super) fn read(source: &Source, options: &MapOptions) -> Result<MapBuilder, ParseError> {
    let mut bytes = Vec::new();
    source.open()?.0.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_MEGABYTES << 20 {
        return Err(ParseError::new(format!("the file is larger than the limit of {MOST_MEGABYTES} MB")));
    }
    let (drawing, text) = parse(&bytes)?;
    let layers = Layers::new(&drawing, options);
    let walls = entities::walls(&drawing, &layers, metres_a_unit(&drawing, options.unit)?)?;
    layers.check(&walls.layers, &text)?;
    Ok(MapBuilder::new(Field::builder().obstacles(walls.obstacles)))
}

/// The drawing, and its text unless the file is binary.
fn parse(bytes: &[u8]) -> Result<(Drawing, String), ParseError> {
    let is_binary = bytes.starts_with(b"AutoCAD Binary DXF");
    // Before 2007, text was in a code page.
    let encoding = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let text = if is_binary { String::new() } else { without_arrow_names(&encoding.decode(bytes).0) };
    if bytes.trim_ascii().is_empty() {
        return Err(ParseError::new(EMPTY));
    } else if bytes.starts_with(b"AC10") {
        return Err(ParseError::new("it is a DWG file; save it as DXF"));
    } else if !is_binary
        && !text.trim_end_matches(|it: char| it.is_whitespace() || it.is_control()).ends_with("EOF")
    {
        return Err(ParseError::new("it does not end in EOF, so it is cut off or is no DXF file"));
    }
    let mut content = if is_binary { bytes } else { text.as_bytes() };
    let drawing = Drawing::load_with_encoding(&mut content, encoding_rs::UTF_8);
    Ok((drawing.map_err(|error| ParseError::new(format!("it is not valid DXF: {error}")))?, text))
}

/// In a dimension style, the code 5 names an arrow, where the parser expects a handle. So it becomes a comment.
fn without_arrow_names(text: &str) -> String {
    let (mut lines, mut record, mut kept) = (text.lines(), "", String::with_capacity(text.len()));
    while let Some(code) = lines.next() {
        let value = lines.next().unwrap_or_default().trim_end();
        record = if code.trim() == "0" { value.trim() } else { record };
        kept.extend([
            if (record, code.trim()) == ("DIMSTYLE", "5") { "999" } else { code },
            "\n",
            value,
            "\n",
        ]);
    }
    kept.truncate(kept.trim_end().len());
    kept
}

/// A unit that is given overrides the drawing's own, which is often left at a template's.
fn metres_a_unit(drawing: &Drawing, given: Option<Unit>) -> Result<f64, ParseError> {
    let own = match drawing.header.default_drawing_units {
        Units::Millimeters => Some(Unit::Millimetres),
        Units::Centimeters => Some(Unit::Centimetres),
        Units::Meters => Some(Unit::Metres),
        Units::Inches => Some(Unit::Inches),
        Units::Feet => Some(Unit::Feet),
        Units::USSurveyFeet => Some(Unit::UsFeet),
        _ => None,
    };
    match given.or(own).map(System::from) {
        Some(System::Flat(metres)) => Ok(metres),
        Some(_) => Err(ParseError::new("a drawing's unit must be a length")),
        None => Err(ParseError::unclear_unit("the drawing's $INSUNITS names no unit of a site plan")),
    }
}
