//! Flattening a depth camera's points into one beam for each degree.

use wayfold_geom::{Vector, rough_heading};

use super::sensor::CAMERA_SPACING;
use super::{Beam, Sensor, SensorKind};

/// The share of its range over which a camera must show the floor.
pub(crate) const FLOOR_SEEN: f64 = 0.6;
pub(super) const CAMERA_BEAMS: usize = 180;

/// A beam ends at the nearest obstacle or drop-off. With neither, it is clear as far as the floor was seen. A floor
/// that ends well within the range is a drop-off too: what lies below may be out of range, or dark.
pub(super) fn flatten(sensor: &Sensor, points: &[[f64; 3]]) -> [Beam; CAMERA_BEAMS] {
    let mut beams = [Beam::Unknown; CAMERA_BEAMS];
    let SensorKind::DepthCamera { height, step, headroom } = sensor.kind() else { return beams };
    for &[x, y, z] in points.iter().filter(|point| point.iter().all(|value| value.is_finite())) {
        let (offset, first) = (Vector::new(x, y), sensor.angles().min);
        let index = (rough_heading(offset) - first) / CAMERA_SPACING + 0.5;
        if z > headroom || offset.norm() == 0.0 || !(0.0..sensor.beams() as f64).contains(&index) {
            continue;
        }
        // The floor has already ended where the ray to a lower point goes through its plane.
        let range = offset.norm() * if z < -step { height / (height - z) } else { 1.0 };
        let (beam, is_hazard) = (&mut beams[index as usize], z.abs() > step && range < sensor.range());
        *beam = match *beam {
            Beam::Echo(nearest) => Beam::Echo(if is_hazard { nearest.min(range) } else { nearest }),
            _ if is_hazard => Beam::Echo(range),
            Beam::Clear(farthest) => Beam::Clear(farthest.max(range).min(sensor.range())),
            Beam::Unknown => Beam::Clear(range.min(sensor.range())),
        };
    }
    beams.map(|beam| match beam {
        Beam::Clear(floor) if floor < FLOOR_SEEN * sensor.range() => Beam::Echo(floor),
        other => other,
    })
}
