//! GeoJSON maps and boundaries: what their coordinates mean, and their shapes on the plane.

use std::path::PathBuf;

use wayfold_geom::Point;
use wayfold_map::{Field, Obstacle, Polygon};

use super::geojson::{Shapes, read_properties};
use super::indoor::{self, as_area};
use crate::error::{ParseError, quoted};
use crate::map_builder::MapBuilder;
use crate::units::System;
use crate::{Coordinates, MapOptions, ReadError, Source, Unit, curves};

pub(super) fn read(
    source: &Source,
    options: &MapOptions,
    boundary: Option<&Boundary>,
) -> Result<MapBuilder, ParseError> {
    let mut shapes = Shapes::read(source)?;
    // A site without obstacles lies where its boundary does.
    let located = boundary.filter(|_| shapes.places().next().is_none()).map_or(&shapes, |b| &b.shapes);
    let coordinates =
        Coordinates::around(located.places(), system(&shapes, options.unit)?, shapes.crs.clone())?;
    curves::project(&mut shapes.obstacles, &coordinates)?;
    // A corner that lies on another shape's edge must still touch that edge's chords.
    let seam = coordinates.origin().map_or(0.0, |_| 2.0 * curves::CHORD_ERROR);
    let parts = match &options.indoor {
        None => Field::builder().obstacles(shapes.obstacles),
        Some(_) if boundary.is_some() => {
            return Err(ParseError::new("an indoor plan's floor is its boundary, so it takes no other"));
        }
        Some(plan) => indoor::field(read_properties(source)?.iter().zip(shapes.by_feature()), plan)?,
    };
    Ok(MapBuilder { coordinates, ..MapBuilder::new(parts.seam(seam)) })
}

/// Reads the shapes of a GeoJSON file that is in a map's coordinates, as obstacles on the plane of its field.
pub fn read_obstacles(source: impl Into<Source>, map: &Coordinates) -> Result<Vec<Obstacle>, ReadError> {
    let source = source.into();
    let project = |mut shapes: Shapes| curves::project(&mut shapes.obstacles, map).map(|()| shapes.obstacles);
    Shapes::read(&source).and_then(project).map_err(|error| error.without_hint().in_file(source.path()))
}

fn system(shapes: &Shapes, unit: Option<Unit>) -> Result<System, ParseError> {
    match (&shapes.crs, unit.map(System::from)) {
        (Some(crs), Some(named)) if crs.system().is_ok_and(|system| system != named) => Err(ParseError::new(
            format!("the unit that was given is not that of the crs {}", quoted(&crs.name())),
        )),
        (_, Some(named)) => Ok(named),
        (Some(crs), None) => crs.system(),
        (None, None) => match shapes.places().find(|&place| !could_be_degrees(place)) {
            None => Ok(System::Degrees),
            Some(place) => Err(ParseError::unclear_unit(format!(
                "({}, {}) cannot be a longitude and a latitude, and the file has no `crs`, so its unit is \
                 ambiguous",
                place.x, place.y
            ))),
        },
    }
}

fn could_be_degrees(place: Point) -> bool {
    place.x.abs() <= 180.0 && place.y.abs() <= 90.0
}

/// The edge of a site, in its map's coordinates.
pub(super) struct Boundary {
    path: PathBuf,
    shapes: Shapes,
}

impl Boundary {
    pub fn read(source: &Source) -> Result<Self, ReadError> {
        let path = source.path();
        let mut shapes = Shapes::read(source).map_err(|error| error.in_file(path))?;
        shapes.obstacles = shapes.obstacles.iter().filter_map(as_area).map(Obstacle::Polygon).collect();
        if shapes.places().next().is_none() {
            return Err(ParseError::new("a boundary needs a polygon or a closed line").in_file(path));
        }
        Ok(Self { path: path.to_owned(), shapes })
    }

    pub fn polygons(mut self, map: &Coordinates) -> Result<Vec<Polygon>, ReadError> {
        self.check_system(map)
            .and_then(|()| curves::project(&mut self.shapes.obstacles, map))
            .map_err(|error| error.without_hint().in_file(&self.path))?;
        Ok(self.shapes.obstacles.iter().filter_map(as_area).collect())
    }

    fn check_system(&self, map: &Coordinates) -> Result<(), ParseError> {
        let agrees = match (&self.shapes.crs, &map.crs) {
            (Some(ours), Some(theirs)) => ours.agrees_with(theirs),
            (Some(ours), None) => ours.system().ok().is_none_or(|system| system == map.system()),
            // Without a `crs`, small numbers beside a projected map are degrees, as the standard has it.
            (None, Some(_)) => map.is_degrees() || !self.shapes.places().all(could_be_degrees),
            (None, None) => true,
        };
        let name = self.shapes.crs.as_ref().map_or("degrees".to_owned(), |crs| quoted(&crs.name()));
        let cause =
            || format!("the boundary is in {name} and the map is not; save it in the map's coordinates");
        agrees.then_some(()).ok_or_else(|| ParseError::new(cause()))
    }
}
