//! Obstacle fields. Rasters and polygons both become a [`Field`]: the outlines of the free space, with
//! an index for distance and sweep queries. An outline is a ring of *corners* with a *wall* from each to the next, and
//! is stored in short *chains*.
//!
//! ```
//! use wayfold_geom::Point;
//! use wayfold_map::{Field, Obstacle};
//!
//! let field = Field::builder()
//!     .obstacle(Obstacle::rectangle(Point::new(2.0, -1.0), Point::new(3.0, 1.0)))
//!     .obstacle(Obstacle::Disc { center: Point::new(6.0, 0.0), radius: 0.5 })
//!     .build()?;
//! assert_eq!(field.clearance(Point::new(0.0, 0.0)), 2.0);
//! assert!(!field.is_clear(Point::new(0.0, 1.2), Point::new(5.0, 1.2), 0.3));
//! # Ok::<(), wayfold_map::MapError>(())
//! ```

mod boundary;
mod builder;
mod chains;
mod contour;
mod corridor;
mod error;
mod field;
mod frame;
mod index;
mod isolated;
mod lattice;
pub mod layout;
mod live;
mod merge;
mod mover;
mod near_walls;
mod obstacle;
mod one_way;
mod outlines;
mod raster;
mod seams;
mod snap_round;
mod speed_zone;
mod splice;
mod stroke;
mod sweep;
mod thin;
mod walls;
mod winding;

pub use builder::FieldBuilder;
pub use corridor::Corridor;
pub use error::MapError;
pub use field::Field;
pub use frame::Frame;
pub use live::{Change, LiveField, ObstacleId};
pub use mover::{Mover, MoverError};
pub use ndarray;
pub use obstacle::{Obstacle, Polygon};
pub use one_way::OneWayZone;
pub use raster::{Cell, Raster};
pub use speed_zone::{SpeedLimit, SpeedZone};
pub use sweep::{DEPTH_TOLERANCE, Movement, SWEEP_TOLERANCE};

// These are for Wayfold's own planners, and may change in any release.
#[doc(hidden)]
pub use {
    near_walls::{Body, NearWalls, SteadyMove},
    splice::Splice,
    walls::{Nearest, Walls},
};

/// The most cells along either side of a raster.
pub const MAX_RASTER_SIDE: usize = 32_768;

/// The most corners that a field's outlines may have.
const MAX_CORNERS: usize = 50_000_000;

/// The widest that a field of polygons may be, in metres.
pub const MAX_SPAN: f64 = 1e6;

/// No gap between obstacles is narrower than this, in a field's own units: narrower ones are closed, so that
/// polygons which were meant to touch still do after rounding.
pub const SEAM: f64 = 4e-6;
