//! Nav2's keep-out and speed masks, which are ROS maps whose values mean something else.

use wayfold_map::Frame;

use super::occupancy::Values;
use super::ros;
use crate::error::ParseError;
use crate::map_builder::MapBuilder;
use crate::units::System;
use crate::{Caution, Grid, ReadError, Source, SpeedMask};

pub(super) fn add_keepout(builder: &mut MapBuilder, source: &Source) -> Result<(), ReadError> {
    let mask = Mask::read(builder, source, u8::max).map_err(|error| error.in_file(source.path()))?;
    mask.grid().add_keepout(builder).map_err(|error| ParseError::new(error).in_file(source.path()))
}

pub(super) fn add_speeds(
    builder: &mut MapBuilder,
    source: &Source,
    speeds: &SpeedMask,
) -> Result<(), ReadError> {
    let mut add = || {
        if !(speeds.base.is_finite() && speeds.multiplier.is_finite()) {
            return Err(ParseError::new("the base and the multiplier of a speed mask must be finite"));
        }
        let mask = Mask::read(builder, source, |a, b| speeds.slower(a, b))?;
        let keepouts = builder.keepouts.len();
        mask.grid().add_speeds(builder, |value| speeds.limit(value))?;
        builder.cautions.extend((builder.keepouts.len() > keepouts).then_some(Caution::ZeroSpeed));
        Ok(())
    };
    add().map_err(|error| error.in_file(source.path()))
}

struct Mask {
    values: Values,
    frame: Frame,
}

impl Mask {
    fn read(
        builder: &mut MapBuilder,
        source: &Source,
        stricter: impl Fn(u8, u8) -> u8,
    ) -> Result<Self, ParseError> {
        if !matches!(source.extension().as_str(), "yaml" | "yml") {
            return Err(ParseError::new("a mask is named by its .yaml; zones of polygons go in a scene"));
        }
        if builder.coordinates.system() != System::Flat(1.0) {
            return Err(ParseError::new(
                "a mask lies in metres, and this map does not; put the zones in a scene",
            ));
        }
        let (values, frame, image) =
            ros::read_with(source, |image, shading| Values::read(image, shading, stricter))?;
        builder.files.extend([source.path().to_owned(), image]);
        Ok(Self { values, frame })
    }

    fn grid(&self) -> Grid<'_> {
        Grid { cells: &self.values.cells, width: self.values.width, frame: self.frame }
    }
}
