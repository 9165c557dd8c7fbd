#![doc = include_str!("../README.md")]

mod cache;
pub mod check;
mod distances;
mod drive;
mod effort;
mod failure;
#[cfg(feature = "files")]
pub mod files;
mod inflated;
mod lazy_vec;
mod options;
mod planner;
mod pool;
pub mod poses;
mod quadtree;
mod replan;
pub mod search;
mod shortest;
mod site;
mod taut;
#[doc(hidden)]
pub mod union_find;
mod wave;
mod workspace;
mod zones;

pub use distances::Distances;
pub use drive::{Docking, DrivePlanner, Planning, Stop, outline_stray};
pub use effort::Work;
pub use failure::{Blockage, Gap, Obstruction, PlanError, RadiusError};
pub use options::{Method, Smoothing, WaveCosts};
pub use planner::Planner;
pub use replan::Replan;
pub use site::{Keepout, Site};
pub use wave::{WaveCell, WaveZone};
pub use wayfold_control::{
    Car, Chassis, Differential, HitchAngles, MAX_TRAILERS, Problem, Robot, RobotError, RobotSpec, RobotState,
    Stretch, Timeline, Towed, Trailer, TurnLimits,
};
pub use wayfold_geom::{
    Axes, Bend, Bounds, Edge, Footprint, FootprintError, Pass, Point, Pose, ProfileRow, Route, Segment, Side,
    Vector, nalgebra,
};
pub use wayfold_map::{
    Cell, Change, Field, FieldBuilder, Frame, LiveField, MapError, Movement, Obstacle, ObstacleId,
    OneWayZone, Polygon, Raster, SpeedLimit, SpeedZone, ndarray,
};
pub use workspace::Workspace;
