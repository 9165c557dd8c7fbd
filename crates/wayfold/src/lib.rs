//! From files to reports, with a module for each command of `wayfold`. This reads a map, plans on it, and says why
//! when there is no route:
//!
//! ```
//! use wayfold::plan::{Method, Router, Status};
//! use wayfold::{Map, MapOptions, Point};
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
//!
//! # Features
//!
//! All are on by default. For planning and driving alone, give `default-features = false`.
//!
//! - `draw`: pictures, films and web pages, through `wayfold-render`.
//! - `bags`: ROS 2 bags of drives and routes, through `wayfold-msgs`.
//! - `dxf`: DXF drawings as maps.
//! - `cli`: the `wayfold` program, and the module `save`, which writes results as it does. It turns on the others.

// Some fields and helpers are read only by the pictures.
#![cfg_attr(not(feature = "draw"), allow(dead_code))]

pub mod arm;
#[cfg(feature = "bags")]
pub mod bag;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "draw")]
mod draw;
pub mod drive;
mod endings;
pub mod fleet;
pub mod fuzzy;
pub mod layout;
pub mod pilot;
pub mod plan;
#[cfg(feature = "cli")]
pub mod save;
mod words;

pub use grid_planner::{Point, Robot};
pub use wayfold_formats::{Graded, Map, MapOptions, ReadError, Source, Unit, Unknown, read_robot};

/// The manual's control loop must compile.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/guides/robot.md")]
struct ControlLoop;
