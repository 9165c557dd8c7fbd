//! The directions of a visibility sweep. A [`Horizon`](super::horizon::Horizon) covers well under half a turn, so a
//! sweep is cut into sectors. Each runs counter-clockwise from one unit vector to another.

use wayfold_geom::{Side, Vector, cross, left_of};

use crate::shortest::tangents::{Directions, Source};

impl Directions {
    /// The part of a sector that lies in these directions.
    pub(super) fn cut(self, (right, left): (Vector, Vector)) -> Option<(Vector, Vector)> {
        match (self, right.y >= 0.0, left.y >= 0.0) {
            (Self::All, ..) | (_, true, true) => Some((right, left)),
            (_, true, false) => Some((right, -Vector::x())),
            (_, false, true) => Some((Vector::x(), left)),
            (_, false, false) => None,
        }
    }
}

/// The direction halfway from one unit vector anticlockwise to another, which may be up to a whole turn on.
pub(super) fn halved(right: Vector, left: Vector) -> Vector {
    match (right.dot(&left) > 0.0, cross(right, left) > 0.0) {
        (true, true) => (right + left).normalize(),
        (true, false) => -(right + left).normalize(),
        (false, _) => left_of(right - left).normalize(),
    }
}

/// Sectors, each of a third of a turn at most, that hold every corner which a tangent could touch.
pub(super) fn sectors(source: &Source, is_point: bool) -> impl Iterator<Item = (Vector, Vector)> {
    let third = |ray: Vector| (left_of(ray) * 3f64.sqrt() - ray) / 2.0;
    let east = Vector::x();
    let (rays, count) =
        source.leaving.map_or(([east, third(east), third(third(east)), east, east], 3), |(side, arc)| {
            let (right, left) = match (arc.tangents(side), side) {
                (tangents, _) if is_point => (tangents.first, tangents.last),
                (tangents, Side::Left) => (arc.first, tangents.last),
                (tangents, Side::Right) => (tangents.first, arc.last),
            };
            if right.dot(&left) > -0.5 && cross(right, left) > -1e-9 {
                return ([right, left, left, left, left], 1);
            }
            let middle = halved(right, left);
            match right.dot(&middle) > -0.5 {
                true => ([right, middle, left, left, left], 2),
                false => ([right, halved(right, middle), middle, halved(middle, left), left], 4),
            }
        });
    (0..count).map(move |i| (rays[i], rays[i + 1]))
}
