//! The outline of a thin wall.
//!
//! A run of edges gets one ring with mitred joints. A ring for each edge would cross the next at every joint, and crossings are
//! most of the cost of merging.

use wayfold_geom::{Edge, Point, Vector, left_of};

use crate::SEAM;
use crate::lattice::HALF_LINE;

/// Whether two edges in succession can share a ring. A turn of under 120° keeps the mitre within a wall's thickness, and
/// edges that are far longer than that keep the ring from folding over.
pub(crate) fn can_join(first: &Edge, second: &Edge) -> bool {
    first.length().min(second.length()) > SEAM && along(first).dot(&along(second)) > -0.5
}

/// The ring round one or more edges that [can join](can_join), with the wall on its left. Its ends are square.
pub(crate) fn ring(run: &[Edge]) -> impl Iterator<Item = Point> {
    let (first, last) = (&run[0], &run[run.len() - 1]);
    let end = |at: Point, edge: &Edge, way: f64| (at + along(edge) * way * HALF_LINE, along(edge));
    let mitre = |[before, after]: &[Edge; 2]| {
        let (coming, going) = (along(before), along(after));
        (after.from, (coming + going) / (1.0 + coming.dot(&going)))
    };
    let joints = [end(first.from, first, -1.0)].into_iter().chain(run.array_windows().map(mitre));
    let joints = joints.chain([end(last.to, last, 1.0)]).map(|(at, way)| (at, left_of(way) * HALF_LINE));
    joints.clone().map(|(at, across)| at - across).chain(joints.rev().map(|(at, across)| at + across))
}

fn along(edge: &Edge) -> Vector {
    edge.step().try_normalize(0.0).unwrap_or(Vector::x())
}
