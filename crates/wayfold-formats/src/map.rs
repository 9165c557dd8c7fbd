//! The one type that every kind of map file becomes.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use wayfold_map::{Field, FieldBuilder, LiveField, OneWayZone, SpeedZone};

use crate::error::Flaw;
use crate::read::{extension, mask, movingai, ros, scene, site};
use crate::zones::ZoneArea;
use crate::{Caution, Coordinates, LenientReading, ReadError, SpeedMask, Unit};

/// What the unknown cells of a ROS map count as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    /// Obstacles.
    #[default]
    Blocked,
    /// Free space.
    Free,
}

/// What the graded cells of a ROS map in `scale` or `raw` mode count as: those that are neither free nor occupied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Graded {
    /// Obstacles.
    #[default]
    Blocked,
    /// Free space.
    Free,
}

/// What a map's file does not say.
#[derive(Clone, Debug, Default)]
pub struct MapOptions {
    /// What the unknown cells of a ROS map count as.
    pub unknown: Unknown,
    /// What its graded cells count as.
    pub graded: Graded,
    /// A GeoJSON file in the map's coordinates, outside whose polygons all is blocked.
    pub boundary: Option<PathBuf>,
    /// The unit of a GeoJSON map whose `crs` is missing or not known.
    pub unit: Option<Unit>,
    /// A Nav2 mask whose occupied cells are obstacles too.
    pub keepout: Option<PathBuf>,
    /// A Nav2 mask of speed limits.
    pub speed_mask: Option<SpeedMask>,
}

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
    pub fn read(path: impl AsRef<Path>, options: &MapOptions) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let (mut draft, refusal) = (Draft::whole(path, options)?, |error| Flaw::new(error).in_file(path));
        let solid = (!draft.keepouts.is_empty()).then(|| (draft.parts.clone(), OnceLock::new()));
        let field = draft.take_parts().build().map_err(refusal)?;
        let keepout = draft.keepout_area().map_err(refusal)?;
        let Draft { speed_zones, one_way, coordinates, is_grid, files, cautions, .. } = draft;
        let lenient = LenientReading::all(path, options, &cautions);
        Ok(Self { field, keepout, speed_zones, one_way, coordinates, is_grid, files, lenient, solid })
    }

    /// If it has keep-out zones: the field without them, which the first call builds.
    pub fn solid(&self) -> Option<&Field> {
        let (parts, field) = self.solid.as_ref()?;
        field.get_or_init(|| parts.clone().build().ok()).as_ref()
    }

    /// The map without each of its cautions, then without them all. They tell which is to blame for a failure.
    pub fn lenient_readings(&self) -> &[LenientReading] {
        &self.lenient
    }
}

/// Reads a map with the default options, as one that can be changed and that a navigator can drive on.
pub fn read_live_map(path: impl AsRef<Path>) -> Result<LiveField, ReadError> {
    Draft::whole(path.as_ref(), &MapOptions::default())?.live(path.as_ref())
}

/// A map that a scene, a boundary or a mask may still add to.
pub(crate) struct Draft {
    /// Without the keep-outs.
    pub parts: FieldBuilder,
    pub keepouts: Vec<ZoneArea>,
    pub speed_zones: Vec<SpeedZone>,
    pub one_way: Vec<OneWayZone>,
    pub coordinates: Coordinates,
    pub is_grid: bool,
    pub files: Vec<PathBuf>,
    /// Those that may have blocked some of it.
    pub cautions: Vec<Caution>,
}

impl Draft {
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

    pub fn take_parts(&mut self) -> FieldBuilder {
        let parts = std::mem::take(&mut self.parts);
        self.with_keepouts(parts)
    }

    /// Takes its parts and its zones.
    pub fn live(&mut self, path: &Path) -> Result<LiveField, ReadError> {
        let field = LiveField::new(self.take_parts()).map_err(|error| Flaw::new(error).in_file(path))?;
        Ok(field
            .with_speed_zones(std::mem::take(&mut self.speed_zones))
            .with_one_way(std::mem::take(&mut self.one_way)))
    }

    /// With all that the options add.
    pub fn whole(path: &Path, options: &MapOptions) -> Result<Self, ReadError> {
        let boundary = options.boundary.as_deref().map(site::Boundary::read).transpose()?;
        let mut draft = Self::read(path, options, boundary.as_ref(), 0)?;
        if let Some(boundary) = boundary {
            draft.parts = draft.parts.boundary(boundary.polygons(&draft.coordinates)?);
            draft.files.extend(options.boundary.clone());
        }
        options.keepout.iter().try_for_each(|path| mask::add_keepout(&mut draft, path))?;
        options.speed_mask.iter().try_for_each(|speeds| mask::add_speeds(&mut draft, speeds))?;
        Ok(draft)
    }

    fn read(
        path: &Path,
        options: &MapOptions,
        boundary: Option<&site::Boundary>,
        depth: usize,
    ) -> Result<Self, ReadError> {
        let draft = match extension(path).as_str() {
            "toml" => return scene::read(path, depth, |map| Self::read(map, options, boundary, depth + 1)),
            "geojson" | "json" => site::read(path, options.unit, boundary),
            "map" | "yaml" | "yml" if options.unit.is_some() => {
                Err(Flaw::new("only a GeoJSON map can be given a unit"))
            }
            "map" => movingai::read(path),
            "yaml" | "yml" => ros::read(path, options),
            "pgm" | "png" | "bmp" | "jpg" | "jpeg" | "tif" | "tiff" => {
                Err(Flaw::new("an image has no scale; name the .yaml that goes with it"))
            }
            _ => Err(Flaw::new(
                "a map's name must end in .map (Moving AI), .yaml (ROS), .geojson or .toml (a scene)",
            )),
        };
        let mut draft = draft.map_err(|flaw| flaw.in_file(path))?;
        draft.files.push(path.to_owned());
        Ok(draft)
    }
}
