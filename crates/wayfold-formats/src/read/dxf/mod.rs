//! A DXF drawing as a map, in metres. Every line on the chosen layers is a thin wall, so a closed outline may be a room as
//! well as a rack.

mod entities;
mod hatch;
mod layers;
mod records;
mod text;

use std::io::Read;

use dxf::Drawing;
use dxf::enums::Units;
use wayfold_map::Field;

use crate::error::ParseError;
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
    let text = text::decode(&bytes)?;
    let (drawing, unparsed) = records::parse(&text)?;
    let layers = Layers::new(&drawing, options);
    let walls = entities::walls(&drawing, &unparsed, &layers, metres_a_unit(&drawing, options.unit)?)?;
    layers.check(&walls.layers)?;
    Ok(MapBuilder::new(Field::builder().obstacles(walls.obstacles)))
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
