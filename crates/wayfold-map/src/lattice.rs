//! The fine lattice of integers on which shapes are merged.

use wayfold_geom::Point;

/// Lattice steps in a metre. A power of two, so that round coordinates stay exact.
pub(crate) const STEPS: f64 = (1u64 << 28) as f64;

/// Half the thickness given to a line: enough to survive the lattice, too little to spoil an exact fit.
pub(crate) const HALF_LINE: f64 = 4.0 / STEPS;

/// The point of the lattice that merging would move `point` to.
pub(crate) fn snapped(point: Point) -> Point {
    point.map(|value| (value * STEPS).round() / STEPS)
}
