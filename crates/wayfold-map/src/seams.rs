//! Seams: gaps so narrow that their two sides were meant to touch.

use std::collections::BTreeSet;

use wayfold_geom::{Bounds, Edge, cross};

use crate::lattice::HALF_LINE;
use crate::{SEAM, Walls};

/// Thin walls that close the gaps under `width`: from each corner to the walls, other than its own, that it touches or
/// nearly touches.
///
/// A gap is narrowest at a convex corner, so at a concave one only touching counts. What else is near it lies beyond a thin
/// wall, as at every crossing of two lines.
pub(crate) fn seams(walls: &Walls, width: f64) -> Vec<Edge> {
    let at_corner = |corner| {
        let counts = move |gap: &Edge| walls.is_convex(corner) || gap.length() < HALF_LINE;
        closing(walls, corner, gaps(walls, corner, width).filter(counts))
    };
    walls.corners().flat_map(at_corner).collect()
}

/// The same, near the seams that were just `closed`, where rounding has cut a sharp tip off. Only gaps that lead
/// straight out from a corner count, since the others pass through the thin walls that were added.
pub(crate) fn breaks(walls: &Walls, closed: &[Edge], width: f64) -> Vec<Edge> {
    let at_corner = |corner: u32| {
        let (before, after) = (walls.wall(walls.previous(corner)).step(), walls.wall(corner).step());
        let leads_out = move |gap: &Edge| gap.step().dot(&before) >= 0.0 && gap.step().dot(&after) <= 0.0;
        closing(walls, corner, gaps(walls, corner, width).filter(leads_out))
    };
    let beside = closed.iter().flat_map(|gap| walls.in_box(gap.bounds().grown(width)));
    let corners: BTreeSet<_> = beside.map(|(corner, _)| corner).collect();
    corners.into_iter().filter(|&corner| walls.is_convex(corner)).flat_map(at_corner).collect()
}

fn gaps(walls: &Walls, corner: u32, width: f64) -> impl Iterator<Item = Edge> {
    const ROUNDING: f64 = 1e-9;
    let point = walls.corner(corner);
    let others = walls.in_box(Bounds::around([point]).grown(width)).filter(move |&(wall, edge)| {
        edge.side(point) > -ROUNDING * edge.length() && !is_own(walls, corner, wall, width)
    });
    others.map(move |(_, edge)| Edge::new(point, edge.nearest(point))).filter(move |gap| gap.length() < width)
}

/// The thin walls to add at a corner: if it has gaps, one that reinforces its tip, and then one for each gap.
fn closing(walls: &Walls, corner: u32, gaps: impl Iterator<Item = Edge>) -> impl Iterator<Item = Edge> {
    let mut gaps = gaps.peekable();
    gaps.peek().and_then(|_| tip_wall(walls, corner)).into_iter().chain(gaps)
}

/// A thin wall along the tip of a sharp corner. Rounding would break the tip off where another wall crosses it.
fn tip_wall(walls: &Walls, corner: u32) -> Option<Edge> {
    let (before, after) = (walls.wall(walls.previous(corner)).step(), walls.wall(corner));
    let is_sharp = (0.0..-before.dot(&after.step())).contains(&-cross(before, after.step()));
    is_sharp.then(|| Edge::new(after.from, after.at((SEAM / after.length()).min(1.0))))
}

/// Whether the outline leads from a corner to a wall while staying within `width` of the corner. Such a gap leads
/// nowhere. Closing it would only add corners, at every joint of a line.
fn is_own(walls: &Walls, corner: u32, wall: u32, width: f64) -> bool {
    let leads_to = |end: u32, step: fn(&Walls, u32) -> u32| {
        let is_near =
            |&next: &u32| next != corner && (walls.corner(next) - walls.corner(corner)).norm() < width;
        std::iter::successors(Some(corner), |&at| Some(step(walls, at)).filter(is_near)).any(|at| at == end)
    };
    leads_to(wall, Walls::next) || leads_to(walls.next(wall), Walls::previous)
}
