//! Obstacles grown by the robot's radius, so that the robot is a point.
//!
//! The grown outline is never drawn as a polygon. Each wall grows into a capsule, and every question is
//! answered from the capsules themselves, so no gap is opened or closed by an approximation.

mod arc;
mod blockage;
mod fit;
mod rim;
mod spans;

use std::sync;

use wayfold_geom::{Bounds, Edge, Point};
use wayfold_map::{Field, SEAM, Walls};

use crate::lazy_vec::LazyVec;
pub(crate) use arc::{Arc, slack};
pub(crate) use rim::Rim;
pub(crate) use spans::blocked_span;

/// How far a robot may reach into an obstacle, in the field's units, so that an exact fit survives rounding.
///
/// Each stage allows a little more than the one before it: a quarter of this at the ends, a half for zones,
/// three quarters for the wave's rough route, and all of it for the taut route.
pub(crate) const TOUCH: f64 = 4e-7;

/// How wrong a few products and sums may be, as a share of their size. A test of what hides what must allow no more:
/// seen from across the widest field, a thin wall is only ten times as thick.
pub(crate) const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// Zones treat a point as a disc of this radius, which passes every gap but none of width 0.
const SPECK: f64 = SEAM / 4.0;

#[derive(Clone)]
pub(crate) struct Grown {
    pub field: Field,
    pub walls: sync::Arc<Walls>,
    /// In the field's units; exactly 0 for a point.
    pub radius: f64,
    /// The length of a short wall: the size of the field's detail.
    pub grain: f64,
    pub growth: Growth,
}

/// What is known of the grown obstacles, apart from their field, so that it can outlast a change.
#[derive(Clone)]
pub(crate) struct Growth {
    pub radius: f64,
    grain: f64,
    /// For a disc, one for each corner.
    rims: sync::Arc<LazyVec<Box<Rim>>>,
}

impl Growth {
    pub fn new(field: &Field, radius_in_world: f64) -> Self {
        let (walls, radius) = (field.walls(), radius_in_world / field.frame().scale());
        let (radius, rims) = if radius > SPECK + TOUCH { (radius, walls.numbers()) } else { (0.0, 0) };
        Self { radius, grain: grain(walls), rims: LazyVec::new(rims).into() }
    }

    /// Forgets what depends on the walls in these areas. `None` if a planner still holds it.
    pub fn forget(&mut self, walls: &Walls, areas: impl Iterator<Item = Bounds>) -> Option<()> {
        let rims = sync::Arc::get_mut(&mut self.rims)?;
        if self.radius > 0.0 {
            rims.make_room(walls.numbers());
            // A rim names the walls round it, so it goes when they are numbered anew.
            for (corner, _) in areas.flat_map(|area| walls.in_box(area.grown(2.0 * self.radius))) {
                rims.take(corner);
            }
        }
        Some(())
    }
}

impl Grown {
    pub fn new(field: &Field, growth: Growth) -> Self {
        Self {
            field: field.clone(),
            walls: field.walls().clone(),
            radius: growth.radius,
            grain: growth.grain,
            growth,
        }
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        self.radius == 0.0
    }

    /// How far from the walls the zones begin.
    pub fn zone_radius(&self) -> f64 {
        if self.is_point() { SPECK } else { self.radius - TOUCH / 2.0 }
    }

    /// Whether the robot can go straight from a free place to another. A point must not graze anything.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.walls.is_clear(Edge::new(from, to), self.zone_radius() - TOUCH / 4.0)
    }

    /// What a disc finds round a convex corner.
    #[inline]
    pub fn rim(&self, corner: u32) -> &Rim {
        self.growth
            .rims
            .get_or_make(corner, || Box::new(Rim::new(&*self.walls, corner, self.radius, self.grain)))
    }
}

/// The lower quartile of the walls' lengths, from a sample.
fn grain(walls: &Walls) -> f64 {
    /// Shorter walls are the ends of lines and seams.
    const LEAST: f64 = 1e-4;
    // An odd stride does not fall in step with rectangles.
    let sample = (0..walls.numbers() as u32).step_by((walls.numbers() / 256) | 1);
    let sample = sample.filter(|&wall| !walls.chain(walls.chain_of(wall)).is_empty());
    let mut lengths: Vec<_> =
        sample.map(|wall| walls.wall(wall).length()).filter(|&length| length > LEAST).collect();
    lengths.sort_unstable_by(f64::total_cmp);
    lengths.get(lengths.len() / 4).copied().unwrap_or(1.0)
}

/// Sorts corners by place and returns the pairs that share one: where obstacles touch at a point.
fn pinches(walls: &Walls, mut corners: Vec<u32>) -> impl Iterator<Item = (u32, u32)> {
    corners.sort_unstable_by_key(|&corner| place_key(walls, corner));
    (1..corners.len())
        .map(move |i| (corners[i - 1], corners[i]))
        .filter(|&(a, b)| walls.corner(a) == walls.corner(b))
}

/// Has the exact sign: positive for a left turn.
pub(crate) fn orientation(a: Point, b: Point, c: Point) -> f64 {
    let [a, b, c] = [a, b, c].map(|point| robust::Coord { x: point.x, y: point.y });
    robust::orient2d(a, b, c)
}

/// Equal for corners at one place.
pub(crate) fn place_key(walls: &Walls, corner: u32) -> (u64, u64) {
    (walls.corner(corner).x.to_bits(), walls.corner(corner).y.to_bits())
}
