//! What the lazy graph stores.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use wayfold_geom::{Bounds, Point, Side};
use wayfold_map::Walls;

use crate::inflated::{Arc, Inflated};
use crate::lazy_vec::LazyVec;
use crate::shortest::graph::Step;
use crate::shortest::landmarks::Landmarks;

pub(crate) struct LazyGraph {
    /// One for each chain.
    pub(super) chains: LazyVec<SimplifiedChain>,
    pub(super) vertices: LazyVec<Vertex>,
    /// For a vertex that searches have passed on only one side: that side, and its steps.
    pub(super) one_sided: LazyVec<(Side, Box<[Step]>)>,
    pub(super) vertex_count: AtomicU32,
    /// No vertex's number reaches this before the next change.
    pub(super) most_vertices: usize,
    /// One for each list of steps that is kept.
    pub(super) seen_boxes: Mutex<Vec<Seen>>,
    /// Whether every vertex has its steps. A change then computes the steps that it removes again at once.
    pub(super) has_all_steps: AtomicBool,
    pub(super) landmarks: OnceLock<Landmarks>,
}

/// The box round a vertex's steps and all that was visible from it. A change inside the box makes the steps stale.
pub(super) struct Seen {
    pub(super) vertex: u32,
    /// Single precision keeps the list quick to look through.
    pub(super) sides: [f32; 4],
}

impl Seen {
    pub(super) fn new(vertex: u32, Bounds { min, max }: Bounds) -> Self {
        let [left, bottom, right, top] = [min.x, min.y, max.x, max.y].map(|side| side as f32);
        Self { vertex, sides: [left.next_down(), bottom.next_down(), right.next_up(), top.next_up()] }
    }

    pub(super) fn bounds(&self) -> Bounds {
        let [left, bottom, right, top] = self.sides;
        Bounds { min: Point::new(left.into(), bottom.into()), max: Point::new(right.into(), top.into()) }
    }
}

/// The lazy graph with its field. Reading a part that is missing computes it.
#[derive(Clone, Copy)]
pub(crate) struct TangentGraph<'a> {
    pub(super) lazy: &'a LazyGraph,
    pub inflated: &'a Inflated,
}

impl LazyGraph {
    pub fn new(walls: &Walls) -> Self {
        Self {
            chains: LazyVec::new(walls.chain_numbers() as usize),
            vertices: LazyVec::new(walls.len()),
            one_sided: LazyVec::new(walls.len()),
            vertex_count: AtomicU32::new(0),
            most_vertices: walls.len(),
            seen_boxes: Mutex::default(),
            has_all_steps: AtomicBool::new(false),
            landmarks: OnceLock::new(),
        }
    }

    pub fn of<'a>(&'a self, inflated: &'a Inflated) -> TangentGraph<'a> {
        TangentGraph { lazy: self, inflated }
    }

    pub fn is_prepared(&self) -> bool {
        self.landmarks.get().is_some()
    }

    pub(super) fn vertex_numbers(&self) -> usize {
        self.vertex_count.load(Ordering::Relaxed) as usize
    }

    pub(super) fn vertices(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.vertex_numbers() as u32).filter(|&vertex| self.vertices.get(vertex).is_some())
    }

    pub(super) fn seen_boxes(&self) -> MutexGuard<'_, Vec<Seen>> {
        self.seen_boxes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Face `i` runs from place `i` to the next.
pub(super) struct SimplifiedChain {
    pub places: Box<[Point]>,
    /// The corner at which each face begins.
    pub corners: Box<[u32]>,
    /// One for each of those. The first depends on the chain before this one.
    pub face_corners: OnceLock<Box<[FaceCorner]>>,
}

/// The corner at which a face begins.
#[derive(Clone, Copy)]
pub(super) struct FaceCorner {
    /// The normals at which the corner can be touched.
    pub cone: Arc,
    /// `NONE` if there are none.
    pub vertex: u32,
}

/// A convex corner of the simplified outlines, which routes can bend round.
pub(super) struct Vertex {
    pub at: Point,
    pub corner: u32,
    pub steps: OnceLock<Box<[Step]>>,
}
