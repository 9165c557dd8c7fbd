//! The plane that touches the WGS 84 ellipsoid at one place, with x east and y north: a local ENU frame.
//!
//! The `geodesy` crate has no such projection, and its results depend on the platform's trigonometry.

use std::array::from_fn;

use wayfold_geom::{Point, Vector};

/// The ellipsoid's radius at the equator, in metres.
pub(crate) const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;

/// How far from its origin the plane is used, in metres. Lengths there are short by 0.012%.
pub(crate) const REACH: f64 = 100_000.0;

/// Metres from the Earth's centre.
type Space = [f64; 3];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TangentPlane {
    /// Longitude and latitude in degrees.
    pub origin: Point,
    center: Space,
    east: Space,
    north: Space,
    up: Space,
}

impl TangentPlane {
    pub fn at(origin: Point) -> Self {
        let (sin_lon, cos_lon) = libm::sincos(origin.x.to_radians());
        let (sin_lat, cos_lat) = libm::sincos(origin.y.to_radians());
        Self {
            origin,
            center: in_space(origin),
            east: [-sin_lon, cos_lon, 0.0],
            north: [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
            up: [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat],
        }
    }

    /// Where a longitude and latitude fall on the plane, if within its reach.
    pub fn project(&self, degrees: Point) -> Option<Point> {
        let place = in_space(degrees);
        let offset = from_fn(|i| place[i] - self.center[i]);
        // The distance is taken in space, since the far side of the Earth also falls near the origin.
        let is_near = dot(offset, offset) <= REACH * REACH;
        is_near.then(|| Point::new(dot(offset, self.east), dot(offset, self.north)))
    }

    /// A step east and a step north from the place under a point, as the plane shows them.
    pub fn compass(&self, point: Point) -> [Vector; 2] {
        let there = Self::at(self.unproject(point));
        [there.east, there.north].map(|axis| Vector::new(dot(axis, self.east), dot(axis, self.north)))
    }

    /// The longitude and latitude under a point of the plane.
    pub fn unproject(&self, point: Point) -> Point {
        let above: Space = from_fn(|i| self.center[i] + point.x * self.east[i] + point.y * self.north[i]);
        // Stretched along its axis the ellipsoid is a sphere, which the line down from the plane meets at
        // the nearer root of a·t² + 2b·t + c.
        let stretched = |[x, y, z]: Space| [x, y, z / libm::sqrt(1.0 - ECCENTRICITY_SQUARED)];
        let (from, along) = (stretched(above), stretched(self.up));
        let (a, b, c) =
            (dot(along, along), dot(from, along), dot(from, from) - EQUATOR_RADIUS * EQUATOR_RADIUS);
        let height = -c / (b + libm::sqrt(b * b - a * c));
        let [x, y, z] = from_fn(|i| above[i] + height * self.up[i]);
        let latitude = libm::atan2(z, (1.0 - ECCENTRICITY_SQUARED) * libm::hypot(x, y));
        Point::new(libm::atan2(y, x).to_degrees(), latitude.to_degrees())
    }
}

/// The same meridian, from -180 to 180 degrees.
pub(crate) fn wrapped(longitude: f64) -> f64 {
    libm::remainder(longitude, 360.0)
}

fn in_space(degrees: Point) -> Space {
    let (sin_lon, cos_lon) = libm::sincos(degrees.x.to_radians());
    let (sin_lat, cos_lat) = libm::sincos(degrees.y.to_radians());
    let normal = EQUATOR_RADIUS / libm::sqrt(1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat);
    [normal * cos_lat * cos_lon, normal * cos_lat * sin_lon, normal * (1.0 - ECCENTRICITY_SQUARED) * sin_lat]
}

fn dot(a: Space, b: Space) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_degree_has_its_tabulated_length() {
        // At 45° a degree of longitude is 78 847 m, and one of latitude 111 132 m.
        let plane = TangentPlane::at(Point::new(7.0, 45.0));
        assert!((plane.project(Point::new(7.001, 45.0)).unwrap().x - 78.847).abs() < 1e-3);
        assert!((plane.project(Point::new(7.0, 45.001)).unwrap().y - 111.132).abs() < 1e-3);
    }

    #[test]
    fn projecting_undoes_unprojecting_anywhere_on_earth() {
        for origin in [[0.0, 0.0], [-123.3, 44.6], [180.0, -16.8], [30.0, 89.9], [0.0, -90.0]] {
            let plane = TangentPlane::at(origin.into());
            for point in [Point::new(0.0, 0.0), Point::new(3.0, -4.0), Point::new(-60e3, 70e3)] {
                assert!((plane.project(plane.unproject(point)).unwrap() - point).norm() < 1e-7);
            }
        }
    }

    #[test]
    fn the_far_side_of_the_earth_is_out_of_reach() {
        assert_eq!(TangentPlane::at(Point::new(10.0, 0.0)).project(Point::new(-170.0, 0.0)), None);
    }
}
