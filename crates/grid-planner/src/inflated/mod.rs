//! Obstacles inflated by the robot's radius, so that the robot is a point: the configuration space of a disc.
//!
//! The inflated outline is never built as a polygon. Each wall becomes a capsule, and every query is answered from the
//! capsules, so no approximation opens or closes a gap.

mod arc;
mod blockage;
mod fit;
mod rim;
mod spans;
mod tolerance;

use std::sync;

use wayfold_geom::{Bounds, Edge, Point};
use wayfold_map::{Field, SEAM, Walls};

use crate::lazy_vec::LazyVec;
pub(crate) use arc::{Arc, slack};
pub(crate) use rim::Rim;
pub(crate) use spans::blocked_span;
pub(crate) use tolerance::{ROUNDING, TOUCH};

/// Zones treat a point as a disc of this radius, which passes every gap but none of width 0.
const POINT_RADIUS: f64 = SEAM / 4.0;

#[derive(Clone)]
pub(crate) struct Inflated {
    pub field: Field,
    pub walls: sync::Arc<Walls>,
    /// In the field's units; exactly 0 for a point.
    pub radius: f64,
    /// The length of a short wall: the size of the field's detail.
    pub grain: f64,
    pub inflation: Inflation,
}

/// The cached data of the inflated obstacles. It is kept apart from the field, so that it can survive a change.
#[derive(Clone)]
pub(crate) struct Inflation {
    pub radius: f64,
    grain: f64,
    /// For a disc, one for each corner.
    rims: sync::Arc<LazyVec<Box<Rim>>>,
}

impl Inflation {
    pub fn new(field: &Field, radius_in_world: f64) -> Self {
        let (walls, radius) = (field.walls(), radius_in_world / field.frame().scale());
        let (radius, rims) = if radius > POINT_RADIUS + TOUCH { (radius, walls.numbers()) } else { (0.0, 0) };
        Self { radius, grain: grain(walls), rims: LazyVec::new(rims).into() }
    }

    /// Forgets what depends on the walls in these areas. `None` if a planner still holds it.
    pub fn forget(&mut self, walls: &Walls, areas: impl Iterator<Item = Bounds>) -> Option<()> {
        let rims = sync::Arc::get_mut(&mut self.rims)?;
        if self.radius > 0.0 {
            rims.make_room(walls.numbers());
            // A rim holds the numbers of nearby walls, so it is dropped when they are renumbered.
            for (corner, _) in areas.flat_map(|area| walls.in_box(area.grown(2.0 * self.radius))) {
                rims.take(corner);
            }
        }
        Some(())
    }
}

impl Inflated {
    pub fn new(field: &Field, inflation: Inflation) -> Self {
        Self {
            field: field.clone(),
            walls: field.walls().clone(),
            radius: inflation.radius,
            grain: inflation.grain,
            inflation,
        }
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        self.radius == 0.0
    }

    /// How far from the walls the zones begin.
    pub fn zone_radius(&self) -> f64 {
        if self.is_point() { POINT_RADIUS } else { self.radius - TOUCH / 2.0 }
    }

    /// Whether the robot can go straight from a free place to another. A point must not graze anything.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.walls.is_clear(Edge::new(from, to), self.zone_radius() - TOUCH / 4.0)
    }

    /// The free arcs and narrow gaps at a convex corner.
    #[inline]
    pub fn rim(&self, corner: u32) -> &Rim {
        self.inflation
            .rims
            .get_or_make(corner, || Box::new(Rim::new(&self.walls, corner, self.radius, self.grain)))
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
