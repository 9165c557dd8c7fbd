//! A cone that echoes from the nearest surface inside it, at whatever angle the sound strikes.

use wayfold_geom::{Edge, Point, Vector, cross, direction};

use super::from_beam::{FromBeam, hit};
use crate::nearby::Disc;

pub fn nearest(world: &FromBeam<'_>, cone: f64) -> f64 {
    let left = direction(cone / 2.0);
    let right = Vector::new(left.x, -left.y);
    let to_edges = world.edges().filter_map(|edge| left_part(left_part(edge, right)?, -left));
    let to_edges = to_edges.map(|part| part.distance_squared(Point::origin())).fold(f64::INFINITY, f64::min);
    world.discs().map(|disc| to_disc(disc, right, left)).fold(to_edges.sqrt(), f64::min)
}

/// The part of an edge that is on the left of the line from the origin along `way`.
fn left_part(edge: Edge, way: Vector) -> Option<Edge> {
    let (from, to) = (cross(way, edge.from.coords), cross(way, edge.to.coords));
    let cut = || edge.at(from / (from - to));
    match (from >= 0.0, to >= 0.0) {
        (true, true) => Some(edge),
        (true, false) => Some(Edge::new(edge.from, cut())),
        (false, true) => Some(Edge::new(cut(), edge.to)),
        (false, false) => None,
    }
}

fn to_disc(disc: Disc, right: Vector, left: Vector) -> f64 {
    let center = disc.center.coords;
    let is_ahead = cross(right, center) >= 0.0 && cross(center, left) >= 0.0;
    if is_ahead || center.norm_squared() <= disc.radius * disc.radius {
        (center.norm() - disc.radius).max(0.0)
    } else {
        hit(if center.y > 0.0 { left } else { right }, disc)
    }
}
