//! Simplifies the outlines by closing their shallow pockets with chords.
//!
//! A shortest route enters an empty pocket only to end there. Closing the pockets turns a raster's staircases into
//! straight walls, which removes most corners and nearly all tangents. Pockets are cut off one triangle at a time (ear
//! clipping). The triangles are kept, as the mesh for an end that lies inside a pocket.

use std::ops::Range;

use wayfold_geom::{Edge, Vector, cross};

use crate::inflated::{Inflated, TOUCH, orientation};

/// How deep a pocket may be, as a multiple of the field's grain. Deeper ones save few corners, and more ends lie in
/// them.
const DEPTH: f64 = 1.5;

/// No point of a pocket is further than this from its chord.
pub(super) fn depth(inflated: &Inflated) -> f64 {
    DEPTH * inflated.grain.min(1.0)
}

/// A straight stretch of an outline: a wall, or a chord with the pocket under it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub from: u32,
    pub to: u32,
    /// For a chord, the triangle just under it.
    pub ear: Option<u32>,
}

/// A triangle of a pocket, which may have no area. Its chord joins the far ends of its two faces.
pub(super) type Ear = [Face; 2];

pub(super) struct Chords {
    /// The outlines as they are seen from outside the pockets, each in order.
    pub outlines: Vec<Vec<Face>>,
    pub ears: Vec<Ear>,
    /// No point of a pocket is further than this from its walls.
    pub depth: f64,
}

impl Chords {
    /// For walls that are as they were built.
    pub fn new(inflated: &Inflated) -> Self {
        let (walls, mut chords) = (&*inflated.walls, Self::none(inflated));
        for first in walls.outlines().filter_map(|mut outline| outline.next()) {
            let corners = first..walls.previous(first) + 1;
            let order = |&corner: &u32| (walls.corner(corner).x, walls.corner(corner).y);
            let leftmost =
                corners.clone().min_by(|a, b| order(a).partial_cmp(&order(b)).expect("corners are finite"));
            let faces = chords.close(inflated, corners, leftmost.unwrap_or(first), 3);
            chords.outlines.push(faces);
        }
        chords
    }

    /// The faces of one chain, whose two ends no chord covers.
    pub fn of_chain(inflated: &Inflated, chain: u32) -> Vec<Face> {
        let (walls, corners) = (&*inflated.walls, inflated.walls.chain(chain));
        let after = |corner| walls.next(walls.chain(walls.chain_of(corner)).end - 1);
        // An outline keeps at least three faces.
        let fewest =
            [after(corners.start), after(after(corners.start))].iter().position(|&end| end == corners.start);
        Self::none(inflated).close(
            inflated,
            corners.clone(),
            corners.start,
            fewest.map_or(1, |chains| 3 - chains),
        )
    }

    fn none(inflated: &Inflated) -> Self {
        Self { outlines: Vec::new(), ears: Vec::new(), depth: depth(inflated) }
    }

    /// Walks along an outline from `first` as for its convex hull, but cuts off only what is shallow and empty.
    fn close(
        &mut self,
        inflated: &Inflated,
        corners: Range<u32>,
        first: u32,
        fewest_faces: usize,
    ) -> Vec<Face> {
        let mut faces_left = corners.len();
        let mut stack: Vec<(Face, f64)> = Vec::new();
        for wall in (first..corners.end).chain(corners.start..first) {
            let (mut face, mut depth) = (Face { from: wall, to: inflated.walls.next(wall), ear: None }, 0.0);
            while let Some(&(before, depth_before)) = stack.last()
                && faces_left > fewest_faces
                && let Some(deeper) =
                    self.depth_if_closed(inflated, [before, face], (&corners, wall), depth_before.max(depth))
            {
                stack.pop();
                let ear = Some(self.ears.len() as u32);
                self.ears.push([before, face]);
                (face, depth) = (Face { from: before.from, to: face.to, ear }, deeper);
                faces_left -= 1;
            }
            stack.push((face, depth));
        }
        let faces = stack.into_iter().map(|(face, _)| face).collect();
        if inflated.is_point() { faces } else { self.reopen(inflated, faces) }
    }

    /// A bound on the pocket's depth if the ear is cut off; `None` if it may not be cut off. The ear ends with the `last`
    /// wall of these `corners`.
    fn depth_if_closed(
        &self,
        inflated: &Inflated,
        [first, second]: Ear,
        (corners, last): (&Range<u32>, u32),
        depth_so_far: f64,
    ) -> Option<f64> {
        let walls = &*inflated.walls;
        let [a, b, c] = [first.from, first.to, second.to].map(|corner| walls.corner(corner));
        // The triangulation would refuse chords that cross by rounding.
        let (turn, chord) = (orientation(a, b, c), Edge::new(a, c));
        if turn <= 0.0 {
            return (turn == 0.0 && (b - a).dot(&(c - b)) > 0.0).then_some(depth_so_far);
        }
        let height = chord.distance_squared(b).sqrt();
        let mut depth = depth_so_far + height;
        if height <= self.depth && depth > self.depth {
            let inner = std::iter::successors(Some(first.from), |&corner| Some(walls.next(corner)));
            let inner = inner.take_while(|&corner| corner != second.to);
            depth =
                inner.map(|corner| chord.distance_squared(walls.corner(corner))).fold(0.0, f64::max).sqrt();
        }
        let is_under = |corner: u32| match first.from <= last {
            true => (first.from..=last).contains(&corner),
            false => corners.contains(&corner) && (corner >= first.from || corner <= last),
        };
        let is_own = |corner: u32| corner == second.to || is_under(corner);
        let is_inside =
            |point| [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| orientation(p, q, point) >= 0.0);
        // From a corner that touches the middle of a wall, the chord could run along that wall.
        let is_touched = |Edge { from, to }: Edge| {
            [a, c].iter().any(|&end| (from - end).dot(&(to - end)) < 0.0 && orientation(from, to, end) == 0.0)
        };
        let is_in_way = |(i, wall): (u32, Edge)| (!is_own(i) && is_inside(wall.from)) || is_touched(wall);
        let is_empty = || {
            (walls.is_on_lattice() && is_bare(b - a, c - b))
                || !walls.along(chord, height + TOUCH).any(is_in_way)
        };
        (depth <= self.depth && is_empty()).then_some(depth)
    }

    /// Opens again the pockets that a disc may have to enter, in order to pass another obstacle.
    fn reopen(&self, inflated: &Inflated, mut faces: Vec<Face>) -> Vec<Face> {
        let mut kept = Vec::with_capacity(faces.len());
        faces.reverse();
        while let Some(face) = faces.pop() {
            match face.ear {
                Some(ear) if !has_one_mouth(inflated, face) => {
                    faces.extend(self.ears[ear as usize].iter().rev())
                }
                _ => kept.push(face),
            }
        }
        kept
    }
}

/// Whether a triangle with these two sides has no point of the lattice inside it or on its third, by Pick's theorem.
fn is_bare(first: Vector, second: Vector) -> bool {
    let steps = |side: Vector| {
        let (mut a, mut b) = (side.x.abs() as u32, side.y.abs() as u32);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        f64::from(a)
    };
    cross(first, second) == steps(first) + steps(second) - 1.0
}

/// Whether a disc can slide along the chord in one unbroken stretch. If so, entering the pocket leads nowhere new.
fn has_one_mouth(inflated: &Inflated, face: Face) -> bool {
    let chord = Edge::new(inflated.walls.corner(face.from), inflated.walls.corner(face.to));
    inflated.free_stretches(chord, inflated.radius, TOUCH).count() <= 1
}
