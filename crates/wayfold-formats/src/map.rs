//! The one type that every kind of map file becomes.

use std::path::PathBuf;
use std::sync::OnceLock;

use wayfold_map::{Field, FieldBuilder, LiveField, MapError, OneWayZone, SpeedZone};

use crate::error::ParseError;
use crate::map_builder::MapBuilder;
use crate::read::map_file::read_map;
use crate::{Coordinates, LenientReading, MapOptions, ReadError, Source};

/// A map, whatever file it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// The obstacles, in metres, or in cells for a grid.
    pub field: Field,
    /// Those of the field's obstacles that are keep-out zones, by themselves.
    pub keepout: Option<Field>,
    /// The speed limits, from a mask and from a scene.
    pub speed_zones: Vec<SpeedZone>,
    /// The areas with one direction of travel, from a scene.
    pub one_way: Vec<OneWayZone>,
    /// How the file's coordinates relate to the field's.
    pub coordinates: Coordinates,
    /// Whether it is a Moving AI grid, whose unit is the cell and whose y runs down.
    pub is_grid: bool,
    /// Every file that it was read from.
    pub files: Vec<PathBuf>,
    lenient: Vec<LenientReading>,
    /// If it has keep-outs: its other parts, and their field once that is wanted.
    solid: Option<(FieldBuilder, OnceLock<Option<Field>>)>,
}

impl Map {
    /// Reads a Moving AI `.map`, a ROS `.yaml` with its image, a `.geojson` or a scene's `.toml`.
    pub fn read(source: impl Into<Source>, options: &MapOptions) -> Result<Self, ReadError> {
        let source = source.into();
        Self::of_parts(read_map(&source, options)?, &source, options)
    }

    pub(crate) fn of_parts(
        parts: MapBuilder,
        source: &Source,
        options: &MapOptions,
    ) -> Result<Self, ReadError> {
        Self::build(parts, source, options, |parts| parts.build().map(|field| (field, ())))
            .map(|(map, ())| map)
    }

    /// The same, and also its field with the parts that changes need. That has no zones.
    pub fn read_with_live(
        source: impl Into<Source>,
        options: &MapOptions,
    ) -> Result<(Self, LiveField), ReadError> {
        let source = source.into();
        Self::build(read_map(&source, options)?, &source, options, |parts| {
            LiveField::new(parts).map(|live| (live.field().clone(), live))
        })
    }

    fn build<T>(
        mut builder: MapBuilder,
        source: &Source,
        options: &MapOptions,
        build: impl FnOnce(FieldBuilder) -> Result<(Field, T), MapError>,
    ) -> Result<(Self, T), ReadError> {
        let refusal = |error| ParseError::new(error).in_file(source.path());
        let solid = (!builder.keepouts.is_empty()).then(|| (builder.parts.clone(), OnceLock::new()));
        let (field, more) = build(builder.take_parts()).map_err(refusal)?;
        let keepout = builder.keepout_area().map_err(refusal)?;
        let MapBuilder { speed_zones, one_way, coordinates, is_grid, files, cautions, .. } = builder;
        let lenient = LenientReading::all(source, options, &cautions);
        Ok((Self { field, keepout, speed_zones, one_way, coordinates, is_grid, files, lenient, solid }, more))
    }

    /// Takes a field that has been changed. Its [solid](Self::solid) part and its lenient readings are no longer known.
    pub fn set_field(&mut self, field: Field) {
        (self.field, self.lenient, self.solid) = (field, Vec::new(), None);
    }

    /// If it has keep-out zones: the field without them, which the first call builds.
    pub fn solid(&self) -> Option<&Field> {
        let (parts, field) = self.solid.as_ref()?;
        field.get_or_init(|| parts.clone().build().ok()).as_ref()
    }

    /// The map as it would be without each [cautious rule](crate::Caution), and then without all of them. Planning on
    /// these shows which rule caused a failure.
    pub fn lenient_readings(&self) -> &[LenientReading] {
        &self.lenient
    }
}

/// A map in plain metres, without zones.
impl From<Field> for Map {
    fn from(field: Field) -> Self {
        let (keepout, speed_zones, one_way, is_grid, files, lenient, solid) = Default::default();
        Self {
            field,
            keepout,
            speed_zones,
            one_way,
            coordinates: Coordinates::PLAIN,
            is_grid,
            files,
            lenient,
            solid,
        }
    }
}

/// Reads a map with the default options, as one that can be changed and that a navigator can drive on.
pub fn read_live_map(source: impl Into<Source>) -> Result<LiveField, ReadError> {
    let source = source.into();
    read_map(&source, &MapOptions::default())?.live(source.path())
}
