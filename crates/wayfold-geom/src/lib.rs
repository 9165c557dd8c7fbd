//! Plane geometry that the Wayfold crates share: points, poses, footprints, segments and routes.
//!
//! Lengths are in metres and angles in radians, growing from +x towards +y.
//!
//! ```
//! use std::f64::consts::FRAC_PI_2;
//! use wayfold_geom::{Point, Route, Segment};
//!
//! let line = Segment::line(Point::new(0.0, 0.0), 0.0, 3.0);
//! let left_turn = Segment::arc(line.end(), 0.0, FRAC_PI_2, 1.0);
//! let route = Route::new(vec![line, left_turn], Vec::new());
//! assert!((route.segments[1].end() - Point::new(4.0, 1.0)).norm() < 1e-12);
//! ```

#![cfg_attr(not(any(feature = "std", test)), no_std)]

mod bounds;
mod edge;
mod footprint;
mod plane;
mod pose;
#[cfg(feature = "std")]
mod route;
#[cfg(feature = "std")]
mod segment;

pub use bounds::Bounds;
pub use edge::Edge;
pub use footprint::{Footprint, FootprintError};
pub use nalgebra;
pub use plane::{Point, Vector, cross, direction, heading, is_finite, left_of, rough_heading};
pub use pose::{Axes, Pose, wrap};
#[cfg(feature = "std")]
pub use route::{Pass, ProfileRow, Route, Side};
#[cfg(feature = "std")]
pub use segment::{Bend, Segment};
