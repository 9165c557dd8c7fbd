//! The collision check of a disc that moves along a straight line, on the triangle mesh. The visibility sweep is in `view`.
//!
//! This is a flood fill of the triangles that the moving disc overlaps. It needs no visited set. To reach a triangle twice
//! it would have to go round a corner, and it stops at the first corner that the disc covers.

use std::cell::RefCell;

use wayfold_geom::{Edge, Point};

use super::mesh::{Exit, Mesh};
use super::view::Eye;

thread_local! {
    /// The flood fill's stack: edges that the disc overlaps, and that have not been crossed yet. It is kept to save
    /// allocations.
    static WAITING: RefCell<Vec<(Edge, Exit)>> = const { RefCell::new(Vec::new()) };
}

impl Mesh {
    /// Whether a disc can move from `eye` to `to` without a collision. For an edge that the disc overlaps, `beyond` gives
    /// the half-edge on its other side, or `None` if that edge blocks the disc.
    #[inline]
    pub fn disc_is_clear(
        &self,
        eye: Eye,
        to: Point,
        radius: f64,
        beyond: impl Fn(Exit) -> Option<u32>,
    ) -> bool {
        let (way, sides) = (Edge::new(eye.at, to), self.sides(eye.triangle));
        // This test is complete only if the disc misses both ends of the edge, which is checked first.
        let overlaps = |edge: &Edge| {
            edge.crosses(&way) || edge.is_near(way.from, radius) || edge.is_near(way.to, radius)
        };
        if sides.iter().any(|side| way.is_near(side.edge.from, radius)) {
            return false;
        }
        WAITING.with_borrow_mut(|waiting| {
            waiting.clear();
            waiting
                .extend(sides.iter().filter(|side| overlaps(&side.edge)).map(|side| (side.edge, side.exit)));
            while let Some((edge, exit)) = waiting.pop() {
                let inside = beyond(exit).map(|half_edge| &self.edges[half_edge as usize]);
                let Some(inside) = inside.filter(|inside| !way.is_near(inside.apex, radius)) else {
                    return false;
                };
                for (edge, exit) in [
                    (Edge::new(edge.from, inside.apex), inside.right),
                    (Edge::new(inside.apex, edge.to), inside.left),
                ] {
                    if overlaps(&edge) {
                        waiting.push((edge, exit));
                    }
                }
            }
            true
        })
    }
}
