//! Finds the edges of a polygon that have no area behind them: those of spikes, slivers, flat rings and doubled edges.
//!
//! Merging keeps only areas, and rounds where they cross, so it can lose all or part of such an edge. Each becomes a
//! thin wall, as an edge of a line does.

use wayfold_geom::{Edge, cross, left_of};

use crate::lattice::{HALF_LINE, snapped};
use crate::{Frame, Polygon, SEAM, Walls};

/// Every corner is thin at its tip. It counts as a spike if it is still thin this many wall thicknesses from the tip.
const TIP: f64 = 100.0;

/// The edges of all the rings, in field coordinates. A ring that is one point has one edge, of no length.
pub(crate) fn edges<'a>(polygon: &'a Polygon, frame: &'a Frame) -> impl Iterator<Item = Edge> + 'a {
    polygon.holes.iter().chain([&polygon.outline]).flat_map(|ring| {
        let mut corners: Vec<_> = ring.iter().map(|&point| snapped(frame.to_field(point))).collect();
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        (0..corners.len()).map(move |i| Edge::new(corners[i], corners[(i + 1) % corners.len()]))
    })
}

/// Whether the edges of a small ring keep well clear of each other. It then bounds its area just as it stands, as most do.
pub(crate) fn is_plain(ring: &[Edge]) -> bool {
    /// Every pair is tried.
    const MOST_EDGES: usize = 64;
    let is_plain = |(i, edge): (usize, &Edge)| {
        let (step, next) = (edge.step(), ring[(i + 1) % ring.len()].step());
        let around = edge.bounds().grown(SEAM);
        let mut others = ring[..ring.len() - usize::from(i == 0)].iter().skip(i + 2);
        step.norm_squared() > SEAM * SEAM
            && TIP * cross(step, next).abs() > -step.dot(&next)
            && !others.any(|other| around.overlaps(&other.bounds()) && edge.is_within(other, SEAM))
    };
    (3..=MOST_EDGES).contains(&ring.len()) && ring.iter().enumerate().all(is_plain)
}

/// Whether an edge lies along just one of the walls round its polygon's area, and so has more than a thin wall's
/// thickness behind it.
pub(crate) fn is_backed(edge: Edge, area: &Walls) -> bool {
    let thickness = 2.0 * HALF_LINE;
    let middle = without_tips(edge, thickness);
    let mut near = area.along(middle, thickness).filter(|(_, wall)| wall.is_within(&middle, thickness));
    let holds =
        |(_, wall): (u32, Edge)| [middle.from, middle.to].iter().all(|&end| wall.is_near(end, thickness));
    near.next().is_some_and(holds) && near.next().is_none()
}

/// Whether an edge of a boundary has the site's `area` on both sides, within this distance, at either end.
pub(crate) fn is_slit(edge: Edge, area: &Walls, distance: f64) -> bool {
    let middle = without_tips(edge, distance);
    let across =
        edge.step().try_normalize(0.0).map_or([distance, 0.0].into(), |along| left_of(along) * distance);
    let is_inside = |point| area.nearest(point).is_some_and(|nearest| nearest.clearance > 0.0);
    [middle.from, middle.to].iter().any(|end| is_inside(end - across) && is_inside(end + across))
}

fn without_tips(edge: Edge, thickness: f64) -> Edge {
    let share = (TIP * thickness / edge.length()).min(0.5);
    Edge::new(edge.at(share), edge.at(1.0 - share))
}
