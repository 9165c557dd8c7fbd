//! Convex obstacles that touch nothing. They need no merging, and on a large site most obstacles are of this kind.

use wayfold_geom::{Bounds, Point, cross};

use crate::index::{Index, Node};
use crate::lattice::snapped;
use crate::obstacle::enclosing_ring;
use crate::{Frame, Obstacle, Polygon};

/// Things that are further apart than this, in a field's own units, need no merging.
pub(crate) const APART: f64 = 0.01;

/// The convex obstacles whose boxes keep apart from all others, each with its box in the field; and the rest.
pub(crate) fn partition<'a>(
    obstacles: &[&'a Obstacle],
    frame: &Frame,
) -> (Vec<(&'a Obstacle, Bounds)>, Vec<&'a Obstacle>) {
    let area = |obstacle: &Obstacle| {
        let bounds = obstacle.checked_bounds().ok().filter(|bounds| !bounds.is_empty())?;
        // A disc's polygon is slightly larger than the disc.
        Some(
            Bounds::around(bounds.corners().map(|corner| frame.to_field(corner)))
                .grown(APART + 2e-5 * bounds.span() / frame.scale()),
        )
    };
    let leaves =
        obstacles.iter().zip(0..).filter_map(|(obstacle, i)| Some(Node::leaf(area(obstacle)?, i..i + 1)));
    let index = Index::new(leaves.collect());
    let (mut isolated, mut rest) = (Vec::new(), Vec::new());
    for &obstacle in obstacles {
        let is_alone = |area: &Bounds| index.leaves(|bounds| bounds.overlaps(area)).nth(1).is_none();
        match area(obstacle).filter(|area| is_alone(area) && outline(obstacle, frame).is_some()) {
            Some(area) => isolated.push((obstacle, area)),
            None => rest.push(obstacle),
        }
    }
    (isolated, rest)
}

/// The corners of an obstacle that is clearly convex, in the field and with the free space on their left.
pub(crate) fn outline(obstacle: &Obstacle, frame: &Frame) -> Option<Vec<Point>> {
    match *obstacle {
        Obstacle::Polygon(ref polygon) => convex_outline(polygon, frame),
        Obstacle::Disc { center, radius } if radius > APART * frame.scale() => {
            Some(enclosing_ring(center, radius).rev().map(|point| snapped(frame.to_field(point))).collect())
        }
        _ => None,
    }
}

fn convex_outline(polygon: &Polygon, frame: &Frame) -> Option<Vec<Point>> {
    let mut ring: Vec<_> = polygon.outline.iter().map(|&point| snapped(frame.to_field(point))).collect();
    ring.pop_if(|_| polygon.outline.first() == polygon.outline.last());
    if ring.len() < 3 || !polygon.holes.is_empty() {
        return None;
    }
    if cross(ring[1] - ring[0], ring[2] - ring[1]) > 0.0 {
        ring.reverse();
    }
    let step = |i: usize| ring[(i + 1) % ring.len()] - ring[i % ring.len()];
    let turns_right =
        |i| cross(step(i), step(i + 1)) < -APART * APART.max(1e-4 * step(i).norm() * step(i + 1).norm());
    // A star turns right at every corner too, but goes round more than once.
    let reversals = (0..ring.len()).filter(|&i| (step(i).y > 0.0) != (step(i + 1).y > 0.0)).count();
    ((0..ring.len()).all(turns_right) && reversals == 2).then_some(ring)
}
