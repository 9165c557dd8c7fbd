//! The integer grid that coordinates are rounded to when shapes are merged, so that polygon clipping is exact.
//!
//! Its steps are a few nanometres. It has nothing to do with a state lattice, or with a raster's cells.

use wayfold_geom::Point;

/// Lattice steps in one of the field's own units. A power of two, so that scaling is exact.
pub(crate) const STEPS: f64 = (1u64 << 28) as f64;

/// Half the thickness of the thin wall that a line becomes. Rounding cannot collapse it, and a robot that exactly fits a
/// gap still passes.
pub(crate) const HALF_LINE: f64 = 4.0 / STEPS;

/// The point of the lattice that merging would move `point` to.
pub(crate) fn snapped(point: Point) -> Point {
    point.map(|value| (value * STEPS).round() / STEPS)
}
