//! What the numbers of a map mean: lengths on a plane, or places on the Earth.

use wayfold_geom::Point;

use crate::tangent::EQUATOR_RADIUS;

/// What the numbers in a GeoJSON file or a DXF drawing mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Longitude, then latitude.
    Degrees,
    /// Metres on a plane.
    Metres,
    /// International feet, of 0.3048 m.
    Feet,
    /// US survey feet, of 1200/3937 m.
    UsFeet,
    /// Millimetres on a plane.
    Millimetres,
    /// Centimetres on a plane.
    Centimetres,
    /// Inches, of 25.4 mm.
    Inches,
}

/// A kind of coordinates.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum System {
    /// True to scale, with this many metres in a unit.
    Flat(f64),
    Degrees,
    WebMercator,
}

impl From<Unit> for System {
    fn from(unit: Unit) -> Self {
        match unit {
            Unit::Degrees => Self::Degrees,
            Unit::Metres => Self::Flat(1.0),
            Unit::Feet => Self::Flat(0.3048),
            Unit::UsFeet => Self::Flat(1200.0 / 3937.0),
            Unit::Millimetres => Self::Flat(0.001),
            Unit::Centimetres => Self::Flat(0.01),
            Unit::Inches => Self::Flat(0.0254),
        }
    }
}

impl System {
    pub fn to_degrees(self, place: Point) -> Option<Point> {
        let degrees = match self {
            Self::Flat(_) => return None,
            Self::Degrees => place,
            Self::WebMercator => {
                let angles = place / EQUATOR_RADIUS;
                Point::new(angles.x, libm::atan(libm::sinh(angles.y))).map(f64::to_degrees)
            }
        };
        // Some files use longitudes past 180, so that a site on the antimeridian stays in one piece.
        (degrees.x.abs() <= 360.0 && degrees.y.abs() <= 90.0).then_some(degrees)
    }
}
