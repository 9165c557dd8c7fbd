//! From a map file to a report: reads the map, plans on it, and says why when there is no route.
//!
//! ```
//! use wayfold::{Map, MapOptions, Method, Point, Router, Status};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("yard.toml");
//! std::fs::write(&path, "obstacles = [{ center = [5, 0], radius = 1 }]")?;
//! let map = Map::read(&path, &MapOptions::default())?;
//! let router = Router::new(&map, 0.5, Method::Shortest)?;
//!
//! let outcome = router.plan(&[Point::new(0.0, 0.0), Point::new(10.0, 0.0)])?;
//! assert_eq!(outcome.status(), Status::Found);
//! assert!((outcome.length().unwrap() - 10.453).abs() < 1e-3);
//!
//! let outcome = router.plan(&[Point::new(0.0, 0.0), Point::new(3.7, 0.0)])?;
//! assert_eq!(outcome.status(), Status::GoalBlocked);
//! println!("{}", outcome.failure().unwrap().reason);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod arm;
mod batch;
pub mod drive;
mod engine;
mod explain;
pub mod fuzzy;
mod matrix;
mod outcome;
pub mod picture;
mod replay;
mod router;
mod tally;
mod verdict;
mod words;

pub use batch::{Batch, BatchError, Sheet};
pub use grid_planner::{Method, Point, RadiusError, Robot, Route, Smoothing, Stop, WaveCosts, Work, check};
pub use matrix::{Matrix, MatrixError};
pub use outcome::Outcome;
pub use router::{BadStops, Router};
pub use tally::Tally;
pub use verdict::Verdict;
pub use wayfold_formats::{
    Cause, Failure, Map, MapOptions, MatrixRow, Place, ReadError, Status, Unit, Unknown, read_places,
    read_robot,
};

/// The manual's control loop must compile.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/robot.md")]
struct ControlLoop;
