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
    Chassis, Controller, Decision, Differential, Fault, Fix, Goal, Guard, Guarded, Intent, Observation,
    Reason, Rig, Robot, RobotError, RobotSpec, Scan, Sensor, Twist,
};
pub use wayfold_geom::{Footprint, FootprintError, Point, Pose};
#[cfg(feature = "memory")]
pub use wayfold_navigate::{
    Field, FieldBuilder, Frame, LiveField, MapError, Memory, Obstacle, Raster, Seen, SpeedLimit, SpeedZone,
};
