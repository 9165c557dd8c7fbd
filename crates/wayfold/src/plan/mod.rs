//! Plans on a map: one route, a batch of them, or a table of distances. Where there is no route, it says why.
//!
//! The [crate's example](crate) begins here, with a [`Router`].

mod any_planner;
mod batch;
mod blame;
mod explain;
mod lanes;
mod live_map;
mod matrix;
mod outcome;
#[cfg(feature = "draw")]
mod picture;
mod router;
mod summary;
mod totals;

pub use batch::{AnswerChunk, Batch, BatchError};
pub use grid_planner::{Docking, Method, RadiusError, Route, Smoothing, Stop, WaveCosts};
pub use lanes::{LaneError, LaneRouter, LaneStop};
pub use live_map::LiveMap;
pub use matrix::{Matrix, MatrixError};
pub use outcome::Outcome;
#[cfg(feature = "draw")]
pub use picture::Picture;
pub use router::{BadStops, Router};
pub use totals::Totals;
pub use wayfold_formats::{
    Cause, Failure, MatrixRow, Place, Query, Status, Visit, read_places, read_queries, read_trips,
};
