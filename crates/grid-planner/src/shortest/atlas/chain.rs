//! A chain of walls with its lids on, and the posts at its convex corners.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use wayfold_geom::{Edge, Point};

use super::AtlasGraph;
use super::steps::Step;
use crate::grown::Arc;
use crate::shortest::NONE;
use crate::shortest::lids::Lids;

/// Face `i` runs from place `i` to the next.
pub(super) struct LiddedChain {
    pub places: Box<[Point]>,
    /// The corner at which each face begins.
    pub corners: Box<[u32]>,
    /// One for each of those. The first depends on the chain before this one.
    pub vertices: OnceLock<Box<[Vertex]>>,
}

/// The corner at which a face begins.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// The normals at which the corner can be touched.
    pub cone: Arc,
    /// [`NONE`] if there are none.
    pub post: u32,
}

/// A corner that routes can bend round with the lids on.
pub(super) struct Post {
    pub at: Point,
    pub corner: u32,
    pub steps: OnceLock<Box<[Step]>>,
}

/// A face that is a lid, with the walls under it.
#[derive(Clone, Debug)]
pub(super) struct Pocket {
    pub lid: Edge,
    pub walls: Range<u32>,
    /// The corner at which the lid ends.
    pub end: u32,
}

impl<'a> AtlasGraph<'a> {
    #[inline]
    pub(super) fn lidded(&self, chain: u32) -> &'a LiddedChain {
        self.atlas.chains.get_or_make(chain, || {
            let faces = Lids::of_chain(self.grown, chain);
            let ends = faces.iter().map(|face| face.from).chain(faces.last().map(|face| face.to));
            LiddedChain {
                places: ends.map(|corner| self.grown.walls.corner(corner)).collect(),
                corners: faces.iter().map(|face| face.from).collect(),
                vertices: OnceLock::new(),
            }
        })
    }

    #[inline]
    pub(super) fn vertices(&self, lidded: &'a LiddedChain) -> &'a [Vertex] {
        lidded.vertices.get_or_init(|| {
            let first = self.grown.walls.corner(self.before(lidded.corners[0]));
            let befores = std::iter::once(first).chain(lidded.places.iter().copied());
            let vertex = |((before, &[at, after]), &corner): ((Point, &[Point; 2]), &u32)| {
                let cone = Arc::between([before, at, after], self.grown.radius);
                Vertex { cone, post: if cone.is_empty() { NONE } else { self.add_post(at, corner) } }
            };
            befores.zip(lidded.places.array_windows()).zip(&lidded.corners).map(vertex).collect()
        })
    }

    fn add_post(&self, at: Point, corner: u32) -> u32 {
        let post = self.atlas.post_count.fetch_add(1, Ordering::Relaxed);
        self.atlas.posts.get_or_make(post, || Post { at, corner, steps: OnceLock::new() });
        post
    }

    /// The chain, and the face of it, that a wall is or lies under.
    pub(super) fn face_of(&self, wall: u32) -> (&'a LiddedChain, usize) {
        let lidded = self.lidded(self.grown.walls.chain_of(wall));
        (lidded, lidded.corners.partition_point(|&first| first <= wall) - 1)
    }

    /// The corner's vertex, which is empty if it is under a lid.
    pub(super) fn vertex(&self, corner: u32) -> Vertex {
        let (lidded, face) = self.face_of(corner);
        if lidded.corners[face] == corner {
            self.vertices(lidded)[face]
        } else {
            Vertex { cone: Arc::EMPTY, post: NONE }
        }
    }

    /// Where the face begins that leads to a corner.
    pub(super) fn before(&self, corner: u32) -> u32 {
        let (lidded, face) = self.face_of(self.grown.walls.previous(corner));
        lidded.corners[face]
    }

    /// The face that a wall is or lies under.
    pub(super) fn pocket(&self, wall: u32) -> Pocket {
        let (walls, (lidded, face)) = (&*self.grown.walls, self.face_of(wall));
        let past =
            lidded.corners.get(face + 1).copied().unwrap_or_else(|| walls.chain(walls.chain_of(wall)).end);
        let lid = Edge::new(lidded.places[face], lidded.places[face + 1]);
        Pocket { lid, walls: lidded.corners[face]..past, end: walls.next(past - 1) }
    }
}
