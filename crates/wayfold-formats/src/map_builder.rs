//! A map while it is being read: its obstacles, and the zones that masks and scenes add to it.

use std::path::{Path, PathBuf};

use wayfold_map::{
    Field, FieldBuilder, Frame, LiveField, MapError, Obstacle, OneWayZone, Raster, SpeedLimit, SpeedZone,
};

use crate::error::ParseError;
use crate::{Caution, Coordinates, ReadError};

/// Where a zone is.
#[derive(Clone)]
pub(crate) enum ZoneArea {
    Shape(Obstacle),
    /// The blocked cells.
    Cells(Raster, Frame),
}

impl ZoneArea {
    fn add_to(self, parts: FieldBuilder) -> FieldBuilder {
        match self {
            Self::Shape(shape) => parts.obstacle(shape),
            Self::Cells(raster, frame) => parts.mask(raster, frame),
        }
    }
}

/// A map that a scene, a boundary or a mask may still add to.
pub(crate) struct MapBuilder {
    /// The obstacles, without the keep-outs.
    pub parts: FieldBuilder,
    pub keepouts: Vec<ZoneArea>,
    pub speed_zones: Vec<SpeedZone>,
    pub one_way: Vec<OneWayZone>,
    pub coordinates: Coordinates,
    pub is_grid: bool,
    pub files: Vec<PathBuf>,
    /// The cautious rules that may have blocked some of it.
    pub cautions: Vec<Caution>,
}

impl MapBuilder {
    pub fn new(parts: FieldBuilder) -> Self {
        Self {
            parts,
            keepouts: Vec::new(),
            speed_zones: Vec::new(),
            one_way: Vec::new(),
            coordinates: Coordinates::PLAIN,
            is_grid: false,
            files: Vec::new(),
            cautions: Vec::new(),
        }
    }

    /// Takes its obstacles, with the keep-outs among them.
    pub fn take_parts(&mut self) -> FieldBuilder {
        let parts = std::mem::take(&mut self.parts);
        self.with_keepouts(parts)
    }

    /// Takes its obstacles and its zones.
    pub fn live(&mut self, path: &Path) -> Result<LiveField, ReadError> {
        self.take_live().map_err(|error| ParseError::new(error).in_file(path))
    }

    /// As [`live`](Self::live), for a map that has no file.
    pub fn take_live(&mut self) -> Result<LiveField, MapError> {
        Ok(LiveField::new(self.take_parts())?
            .with_speed_zones(std::mem::take(&mut self.speed_zones))
            .with_one_way(std::mem::take(&mut self.one_way)))
    }

    /// These parts, and its keep-outs.
    pub fn with_keepouts(&self, parts: FieldBuilder) -> FieldBuilder {
        self.keepouts.iter().cloned().fold(parts, |parts, area| area.add_to(parts))
    }

    /// Its keep-outs alone, if it has any.
    pub fn keepout_area(&self) -> Result<Option<Field>, MapError> {
        (!self.keepouts.is_empty()).then(|| self.with_keepouts(Field::builder()).build()).transpose()
    }

    /// `direction` is against the map's own axes.
    pub fn make_one_way(&mut self, area: ZoneArea, direction: f64) -> Result<(), MapError> {
        let area = area.add_to(Field::builder()).build()?;
        let direction = self.coordinates.heading_to_plane(area.bounds().center(), direction);
        self.one_way.push(OneWayZone { area, direction });
        Ok(())
    }

    /// A limit that allows no speed makes a keep-out.
    pub fn limit_speed(&mut self, area: ZoneArea, limit: SpeedLimit) -> Result<(), MapError> {
        if limit.speed(1.0) <= 0.0 {
            self.keepouts.push(area);
        } else {
            self.speed_zones.push(SpeedZone { area: area.add_to(Field::builder()).build()?, limit });
        }
        Ok(())
    }
}
