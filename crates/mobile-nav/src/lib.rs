#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "memory"), no_std)]

#[cfg(feature = "memory")]
mod navigator;
pub mod paper;
mod reactive;
mod rules;
mod speed;
mod steering;
mod style;

pub use fuzzy_core;
#[cfg(feature = "memory")]
pub use navigator::Navigator;
pub use reactive::Reactive;
pub use rules::Rules;
pub use steering::Steering;
pub use wayfold_control::{
    Angles, Beam, CREEP_SPEED, Car, Chassis, Controller, Decision, Differential, Dynamics, Fault, Fix, Goal,
    GoalHeading, Guard, Guarded, HitchAngles, Intent, Monitor, Motion, Notice, Observation, Probe, Problem,
    Rays, Reading, Reason, Rig, Robot, RobotError, RobotSpec, Scan, Sensor, SensorKind, Slice, State,
    Stretch, Surroundings, Towed, Tracked, Trailer, TurnLimits, Twist, View, Zero,
};
pub use wayfold_geom::{Axes, Bounds, Edge, Footprint, FootprintError, Point, Pose, Vector, nalgebra};
#[cfg(feature = "files")]
pub use wayfold_navigate::grid_planner::files;
#[cfg(feature = "memory")]
pub use wayfold_navigate::grid_planner::{
    Cell, Change, Movement, ObstacleId, Pass, Polygon, ProfileRow, Segment,
};
#[cfg(feature = "memory")]
pub use wayfold_navigate::{
    Field, FieldBuilder, Frame, LiveField, MapError, Mover, Obstacle, OccupancyGrid as Memory, OneWayZone,
    Raster, Route, Seen, SpeedLimit, SpeedZone, grid_planner,
};
