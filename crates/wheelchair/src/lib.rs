#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "memory"), no_std)]

#[cfg(feature = "memory")]
mod assist;
pub mod behaviours;
#[cfg(feature = "memory")]
mod chair;
mod coordinator;
pub mod paper;
mod trap;
mod weights;

#[cfg(feature = "memory")]
pub use chair::Wheelchair;
pub use fuzzy_core;
pub use wayfold_control::{
    Angles, Chassis, Controller, Decision, Differential, Fault, Fix, Goal, GoalHeading, Guard, Guarded,
    Intent, Notice, Observation, Reason, Rig, Robot, RobotError, RobotSpec, Scan, Sensor, Slice, State,
    Twist, Zero,
};
pub use wayfold_geom::{Footprint, FootprintError, Point, Pose};
#[cfg(feature = "memory")]
pub use wayfold_navigate::{
    Field, FieldBuilder, Frame, LiveField, MapError, Mover, Obstacle, OccupancyGrid as Memory, OneWayZone,
    Raster, Route, Seen, SpeedLimit, SpeedZone,
};
