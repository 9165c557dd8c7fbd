//! The atlas: the tangents of a field of any size, worked out a piece at a time as searches come to them.
//!
//! Its graph has a *post* at each corner that juts out with the lids on, and a *step* for each clear tangent between
//! two posts. A chain of walls gets its lids when it first comes into view, and a post its steps when a search first
//! goes on from it. Both are kept, by whichever thread came first, until a change comes near. Preparing works out all
//! of them, and adds landmarks, which guide long routes.

mod chain;
mod change;
mod distances;
mod ends;
mod flood;
mod horizon;
mod landmarks;
mod look;
mod prepare;
mod route;
mod scan;
mod sectors;
mod spread;
mod steps;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use wayfold_geom::{Bounds, Point, Side};
use wayfold_map::Walls;

use super::NONE;
use crate::grown::Grown;
use crate::lazy_vec::LazyVec;
use chain::{LiddedChain, Post};
use landmarks::Landmarks;
use steps::Step;

pub(crate) struct Atlas {
    /// One for each chain.
    chains: LazyVec<LiddedChain>,
    posts: LazyVec<Post>,
    /// For a post that searches have passed on only one side: that side, and its steps.
    one_sided: LazyVec<(Side, Box<[Step]>)>,
    post_count: AtomicU32,
    /// No post's number reaches this before the next change.
    most_posts: usize,
    /// One for each list of steps that is kept.
    seen_boxes: Mutex<Vec<Seen>>,
    /// Once it is set, changes keep it true.
    has_all_steps: AtomicBool,
    landmarks: OnceLock<Landmarks>,
}

/// The box round a post's steps, and round all that it had in view when it looked for them.
struct Seen {
    post: u32,
    /// Single precision keeps the list quick to look through.
    sides: [f32; 4],
}

impl Seen {
    fn new(post: u32, Bounds { min, max }: Bounds) -> Self {
        let [left, bottom, right, top] = [min.x, min.y, max.x, max.y].map(|side| side as f32);
        Self { post, sides: [left.next_down(), bottom.next_down(), right.next_up(), top.next_up()] }
    }

    fn bounds(&self) -> Bounds {
        let [left, bottom, right, top] = self.sides.map(f64::from);
        Bounds { min: Point::new(left, bottom), max: Point::new(right, top) }
    }
}

/// An atlas with its field: the graph of posts and steps, which fills itself in as it is read.
#[derive(Clone, Copy)]
pub(crate) struct AtlasGraph<'a> {
    atlas: &'a Atlas,
    grown: &'a Grown,
}

impl Atlas {
    pub fn new(walls: &Walls) -> Self {
        Self {
            chains: LazyVec::new(walls.chain_numbers() as usize),
            posts: LazyVec::new(walls.len()),
            one_sided: LazyVec::new(walls.len()),
            post_count: AtomicU32::new(0),
            most_posts: walls.len(),
            seen_boxes: Mutex::default(),
            has_all_steps: AtomicBool::new(false),
            landmarks: OnceLock::new(),
        }
    }

    pub fn of<'a>(&'a self, grown: &'a Grown) -> AtlasGraph<'a> {
        AtlasGraph { atlas: self, grown }
    }

    pub fn is_prepared(&self) -> bool {
        self.landmarks.get().is_some()
    }

    fn post_numbers(&self) -> usize {
        self.post_count.load(Ordering::Relaxed) as usize
    }

    fn posts(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.post_numbers() as u32).filter(|&post| self.posts.get(post).is_some())
    }

    fn seen_boxes(&self) -> MutexGuard<'_, Vec<Seen>> {
        self.seen_boxes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl AtlasGraph<'_> {
    fn posts_of(&self, chain: u32) -> impl Iterator<Item = u32> {
        self.vertices(self.lidded(chain)).iter().map(|vertex| vertex.post).filter(|&post| post != NONE)
    }
}
