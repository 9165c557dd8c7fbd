//! How the places that users type relate to the plane that routes are planned on.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};
use wayfold_geom::{Bounds, Point, Vector, cross, direction, heading, wrap};
use wayfold_map::Field;

use crate::crs::Crs;
use crate::error::ParseError;
use crate::tangent::{EQUATOR_RADIUS, REACH, TangentPlane, wrapped};
use crate::units::System;

/// The limit of a coordinate, in metres. Beyond it, neighbouring `f64` values are too far apart for a robot's step.
pub(crate) const FARTHEST: f64 = 1e9;

/// Converts between a map's own coordinates, which users type, and metres on the plane of its field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Coordinates {
    system: System,
    /// Present unless the system is flat.
    plane: Option<TangentPlane>,
    pub(crate) crs: Option<Crs>,
}

/// The plane is stored as its origin.
#[derive(Serialize, Deserialize)]
struct Stored(System, Option<[f64; 2]>, Option<Crs>);

impl From<Coordinates> for Stored {
    fn from(coordinates: Coordinates) -> Self {
        Self(coordinates.system, coordinates.origin().map(Into::into), coordinates.crs)
    }
}

impl From<Stored> for Coordinates {
    fn from(Stored(system, origin, crs): Stored) -> Self {
        Self { system, plane: origin.map(|origin| TangentPlane::at(origin.into())), crs }
    }
}

impl Coordinates {
    /// For a map whose own coordinates are those of its field.
    pub const PLAIN: Self = Self { system: System::Flat(1.0), plane: None, crs: None };

    /// The coordinates for a site that holds these places.
    pub(crate) fn around(
        places: impl Iterator<Item = Point>,
        system: System,
        crs: Option<Crs>,
    ) -> Result<Self, ParseError> {
        let plane = match system {
            System::Flat(_) => None,
            _ => Some(TangentPlane::at(middle(places, system)?)),
        };
        Ok(Self { system, plane, crs })
    }

    /// Longitude and latitude, on the plane that touches the Earth at `origin`.
    pub(crate) fn degrees_at(origin: Point) -> Self {
        Self { system: System::Degrees, plane: Some(TangentPlane::at(origin)), crs: None }
    }

    /// A place of the map as a point of its field. There is none for a place that is not on Earth, or is
    /// over 100 km from the [origin](Self::origin).
    pub fn to_plane(&self, place: Point) -> Option<Point> {
        match &self.plane {
            Some(plane) => plane.project(self.system.to_degrees(place)?),
            None => Some(place * self.metres_per_unit()),
        }
    }

    /// A point of the field as a place of the map.
    pub fn to_map(&self, point: Point) -> Point {
        let Some(plane) = &self.plane else { return point / self.metres_per_unit() };
        let degrees = plane.unproject(point);
        if self.is_degrees() {
            return degrees;
        }
        let angles = degrees.map(f64::to_radians);
        Point::new(angles.x, libm::asinh(libm::tan(angles.y))) * EQUATOR_RADIUS
    }

    /// A heading at a `point` of the field, from the map's axes to the plane's. Away from the origin of a
    /// tangent plane, east is turned against x.
    pub fn heading_to_plane(&self, point: Point, typed: f64) -> f64 {
        let Some([east, north]) = self.compass(point) else { return wrap(typed) };
        let along = direction(typed);
        heading(east * along.x + north * along.y)
    }

    /// A heading at a `point` of the field, from the plane's axes to the map's.
    pub fn heading_to_map(&self, point: Point, on_plane: f64) -> f64 {
        let Some([east, north]) = self.compass(point) else { return wrap(on_plane) };
        let along = direction(on_plane);
        heading(Vector::new(cross(along, north), cross(east, along)))
    }

    fn compass(&self, point: Point) -> Option<[Vector; 2]> {
        self.plane.as_ref().map(|plane| plane.compass(point))
    }

    /// For a map in degrees or Web Mercator, the longitude and latitude where its plane touches the Earth.
    pub fn origin(&self) -> Option<Point> {
        self.plane.as_ref().map(|plane| plane.origin)
    }

    /// Whether the map's own coordinates are those of its field, in metres.
    pub fn is_plain(&self) -> bool {
        self.system == Self::PLAIN.system
    }

    /// Whether places are typed as longitude and latitude.
    pub fn is_degrees(&self) -> bool {
        self.system == System::Degrees
    }

    /// The decimals that tell a place of the map to about a millimetre.
    pub fn decimals(&self) -> i32 {
        if self.is_degrees() { 8 } else { 3 }
    }

    /// A point of the field as a user would type it, to about a millimetre.
    pub fn in_words(&self, point: Point) -> String {
        let place = self.to_map(point).map(|value| rounded(value, self.decimals()));
        format!("{},{}", place.x, place.y)
    }

    /// Where a field is, as a clause to follow "is outside the map,".
    pub fn extent_in_words(&self, field: &Field) -> String {
        let bounds = field.bounds();
        let order = if self.is_degrees() { " (longitude comes first)" } else { "" };
        if field.is_bounded() {
            format!(
                "whose edge lies within {} to {}{order}",
                self.in_words(bounds.min),
                self.in_words(bounds.max)
            )
        } else {
            let middle = if bounds.is_empty() { Point::origin() } else { bounds.center() };
            format!("too far from its middle at {}{order}", self.in_words(middle))
        }
    }

    /// The same coordinates with the plane that touches the Earth at another place.
    pub(crate) fn with_origin(&self, origin: Point) -> Self {
        Self { plane: Some(TangentPlane::at(origin)), ..self.clone() }
    }

    pub(crate) fn system(&self) -> System {
        self.system
    }

    pub(crate) fn metres_per_unit(&self) -> f64 {
        if let System::Flat(metres) = self.system { metres } else { 1.0 }
    }

    /// The place that is `step` of `count` along the straight edge between two places on Earth, the short way round.
    /// It is the same to the bit from either end, so polygons that share an edge still do.
    pub(crate) fn between(&self, ends: [Point; 2], step: usize, count: usize) -> Point {
        let equator = if self.is_degrees() { 360.0 } else { TAU * EQUATOR_RADIUS };
        let west = ends[0].x.min(ends[1].x);
        let [from, to] =
            ends.map(|end| Vector::new(end.x - equator * ((end.x - west) / equator).round(), end.y));
        let place = (from * (count - step) as f64 + to * step as f64) / count as f64;
        // Rounding must not take it past a pole.
        Point::new(place.x % equator, place.y.clamp(from.y.min(to.y), from.y.max(to.y)))
    }

    /// Moves a place that a file names onto the plane.
    pub(crate) fn project(&self, place: &mut Point) -> Result<(), ParseError> {
        *place = self.to_plane(*place).ok_or_else(|| {
            ParseError::unclear_unit(format!(
                "read as {}, ({}, {}) is over {} km from the middle of the map: too wide a site for one \
                 tangent plane",
                if self.is_degrees() { "longitude and latitude" } else { "Web Mercator" },
                place.x,
                place.y,
                REACH / 1e3
            ))
        })?;
        Ok(())
    }
}

pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    let steps = 10f64.powi(decimals);
    // Adding 0 turns -0 into 0.
    (value * steps).round() / steps + 0.0
}

/// The longitude and latitude of the middle of the box round some places, which may span the antimeridian.
fn middle(places: impl Iterator<Item = Point>, system: System) -> Result<Point, ParseError> {
    let (mut bounds, mut meridian) = (Bounds::EMPTY, None);
    for place in places {
        let degrees = system.to_degrees(place).ok_or_else(|| {
            ParseError::new(format!(
                "({}, {}) is not on Earth; longitude comes before latitude",
                place.x, place.y
            ))
        })?;
        let meridian = *meridian.get_or_insert(degrees.x);
        bounds =
            bounds.union(&Bounds::around([Point::new(meridian + wrapped(degrees.x - meridian), degrees.y)]));
    }
    if bounds.is_empty() {
        return Err(ParseError::unclear_unit("there is no geometry to tell where on Earth the site is"));
    }
    let center = bounds.center();
    Ok(Point::new(wrapped(center.x), center.y).map(|degrees| (degrees * 1e5).round() / 1e5))
}
