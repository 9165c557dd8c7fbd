//! Simplifies a chain of walls, and adds a vertex at each of its convex corners.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use wayfold_geom::{Edge, Point};

use super::graph::{FaceCorner, SimplifiedChain, TangentGraph, Vertex};
use crate::inflated::Arc;
use crate::shortest::chords::Chords;
use crate::shortest::table::NONE;

/// A face that is a chord, with the walls under it.
#[derive(Clone, Debug)]
pub(super) struct Pocket {
    pub chord: Edge,
    pub walls: Range<u32>,
    /// The corner at which the chord ends.
    pub end: u32,
}

impl<'a> TangentGraph<'a> {
    #[inline]
    pub(super) fn simplified(&self, chain: u32) -> &'a SimplifiedChain {
        self.lazy.chains.get_or_make(chain, || {
            let faces = Chords::of_chain(self.inflated, chain);
            let ends = faces.iter().map(|face| face.from).chain(faces.last().map(|face| face.to));
            SimplifiedChain {
                places: ends.map(|corner| self.inflated.walls.corner(corner)).collect(),
                corners: faces.iter().map(|face| face.from).collect(),
                face_corners: OnceLock::new(),
            }
        })
    }

    #[inline]
    pub(super) fn face_corners(&self, simplified: &'a SimplifiedChain) -> &'a [FaceCorner] {
        simplified.face_corners.get_or_init(|| {
            let first = self.inflated.walls.corner(self.before(simplified.corners[0]));
            let befores = std::iter::once(first).chain(simplified.places.iter().copied());
            let face_corner = |((before, &[at, after]), &corner): ((Point, &[Point; 2]), &u32)| {
                let cone = Arc::between([before, at, after], self.inflated.radius);
                FaceCorner { cone, vertex: if cone.is_empty() { NONE } else { self.add_vertex(at, corner) } }
            };
            befores.zip(simplified.places.array_windows()).zip(&simplified.corners).map(face_corner).collect()
        })
    }

    fn add_vertex(&self, at: Point, corner: u32) -> u32 {
        let vertex = self.lazy.vertex_count.fetch_add(1, Ordering::Relaxed);
        self.lazy.vertices.get_or_make(vertex, || Vertex { at, corner, steps: OnceLock::new() });
        vertex
    }

    /// The chain, and the face of it, that a wall is or lies under.
    pub(super) fn face_of(&self, wall: u32) -> (&'a SimplifiedChain, usize) {
        let simplified = self.simplified(self.inflated.walls.chain_of(wall));
        (simplified, simplified.corners.partition_point(|&first| first <= wall) - 1)
    }

    /// What is known of a corner. One inside a closed pocket has an empty cone and no vertex.
    pub(super) fn face_corner(&self, corner: u32) -> FaceCorner {
        let (simplified, face) = self.face_of(corner);
        if simplified.corners[face] == corner {
            self.face_corners(simplified)[face]
        } else {
            FaceCorner { cone: Arc::EMPTY, vertex: NONE }
        }
    }

    /// Where the face begins that leads to a corner.
    pub(super) fn before(&self, corner: u32) -> u32 {
        let (simplified, face) = self.face_of(self.inflated.walls.previous(corner));
        simplified.corners[face]
    }

    /// The face that a wall is or lies under.
    pub(super) fn pocket(&self, wall: u32) -> Pocket {
        let (walls, (simplified, face)) = (&*self.inflated.walls, self.face_of(wall));
        let past = simplified
            .corners
            .get(face + 1)
            .copied()
            .unwrap_or_else(|| walls.chain(walls.chain_of(wall)).end);
        let chord = Edge::new(simplified.places[face], simplified.places[face + 1]);
        Pocket { chord, walls: simplified.corners[face]..past, end: walls.next(past - 1) }
    }
}

impl TangentGraph<'_> {
    pub(super) fn vertices_of(&self, chain: u32) -> impl Iterator<Item = u32> {
        self.face_corners(self.simplified(chain))
            .iter()
            .map(|face_corner| face_corner.vertex)
            .filter(|&vertex| vertex != NONE)
    }
}
