//! The triangles that lines of sight are followed through.

use std::ops::Range;

use wayfold_geom::{Edge, Point};

use crate::shortest::table::NONE;

/// What lies beyond an edge of a triangle: a wall, a chord, or just the next triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exit(u32);

impl Exit {
    pub const WALL: Self = Self(NONE);
    const CHORD: u32 = 1 << 31;

    pub fn open(half_edge: u32) -> Self {
        Self(half_edge)
    }

    pub fn chord(half_edge: u32) -> Self {
        Self(half_edge | Self::CHORD)
    }

    /// The half-edge on the other side, unless there is a wall, or a chord that is not one of the `opened`.
    #[inline]
    pub fn through(self, opened: &[Self]) -> Option<u32> {
        (self.0 & Self::CHORD == 0 || opened.contains(&self)).then_some(self.0 & !Self::CHORD)
    }

    /// The half-edge on the other side, unless there is a wall.
    #[inline]
    pub fn through_chord(self) -> Option<u32> {
        (self != Self::WALL).then_some(self.0 & !Self::CHORD)
    }
}

/// An edge with its triangle on the left. It holds all that a ray needs after entering the triangle through it.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct HalfEdge {
    /// The triangle's third corner.
    pub apex: Point,
    /// The number of that corner, one past the last for the frame, or [`NONE`] in a triangle that is not free.
    pub corner: u32,
    /// The triangle's other two edges, as seen when entering.
    pub right: Exit,
    pub left: Exit,
    /// The half-edge on the other side of this one, even across a wall. Not kept for pockets.
    pub twin: u32,
}

impl HalfEdge {
    /// Edge `i` runs from corner `i` to the next.
    pub fn of_triangle(corners: [(Point, u32); 3], exits: [Exit; 3], twins: [u32; 3]) -> [Self; 3] {
        std::array::from_fn(|i| {
            let (apex, corner) = corners[(i + 2) % 3];
            Self { apex, corner, right: exits[(i + 1) % 3], left: exits[(i + 2) % 3], twin: twins[i] }
        })
    }
}

pub(super) struct Pocket {
    /// The way in from outside.
    pub chord: Exit,
    /// The first is the one just under the chord.
    pub triangles: Range<u32>,
}

/// One side of a triangle, seen from within.
#[derive(Clone, Copy)]
pub(super) struct Boundary {
    pub half_edge: u32,
    pub edge: Edge,
    /// The corner at which the edge begins.
    pub corner: u32,
    pub exit: Exit,
}

pub(super) struct Mesh {
    /// Three to a triangle: first those that cover the plane with the pockets closed, then those of the pockets.
    pub edges: Vec<HalfEdge>,
    /// For each corner, a free triangle that has it.
    pub home: Vec<u32>,
    pub pockets: Vec<Pocket>,
    /// For each corner, the pockets that the walls before and after it are in.
    pub pockets_at: Vec<[u32; 2]>,
    pub pocket_depth: f64,
}

impl Mesh {
    pub fn new(corners: usize, half_edges: usize, pocket_depth: f64) -> Self {
        Self {
            edges: Vec::with_capacity(half_edges),
            home: vec![NONE; corners + 1],
            pockets: Vec::new(),
            pockets_at: vec![[NONE; 2]; corners + 1],
            pocket_depth,
        }
    }

    #[inline]
    pub fn sides(&self, triangle: u32) -> [Boundary; 3] {
        let edges = &self.edges[3 * triangle as usize..][..3];
        std::array::from_fn(|i| {
            let (next, before) = (&edges[(i + 1) % 3], &edges[(i + 2) % 3]);
            let edge = Edge::new(next.apex, before.apex);
            Boundary { half_edge: 3 * triangle + i as u32, edge, corner: next.corner, exit: next.left }
        })
    }

    #[inline]
    pub fn is_free(&self, triangle: u32) -> bool {
        self.edges[3 * triangle as usize].corner != NONE
    }

    pub fn chord(&self, pocket: u32) -> Edge {
        self.sides(self.pockets[pocket as usize].triangles.start)[0].edge
    }

    pub fn set_exit(&mut self, half_edge: u32, exit: Exit) {
        let (first, i) = (half_edge as usize / 3 * 3, half_edge as usize % 3);
        self.edges[first + (i + 1) % 3].left = exit;
        self.edges[first + (i + 2) % 3].right = exit;
    }

    /// Marks the triangles inside obstacles, and gives each corner a free triangle. Every wall has free space on
    /// exactly one side, so crossing a wall flips between free and blocked.
    pub fn mark_free(&mut self, outside_is_free: bool) {
        let mut is_seen = vec![false; self.edges.len() / 3];
        let at_frame = self.edges.iter().position(|edge| edge.twin == NONE);
        let mut waiting = Vec::from_iter(at_frame.map(|half_edge| (half_edge as u32 / 3, outside_is_free)));
        while let Some((triangle, is_free)) = waiting.pop() {
            if std::mem::replace(&mut is_seen[triangle as usize], true) {
                continue;
            }
            for side in self.sides(triangle) {
                let edge = &mut self.edges[side.half_edge as usize];
                if edge.twin != NONE {
                    waiting.push((edge.twin / 3, is_free != (side.exit == Exit::WALL)));
                }
                if is_free {
                    self.home[side.corner as usize] = triangle;
                } else {
                    edge.corner = NONE;
                }
            }
        }
    }
}
