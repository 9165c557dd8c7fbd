#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "memory"), no_std)]

#[cfg(feature = "memory")]
mod navigator;
pub mod paper;
mod reactive;
mod speed;
mod steering;

pub use fuzzy_core;
#[cfg(feature = "memory")]
pub use navigator::Navigator;
pub use reactive::Reactive;
pub use steering::Steering;
pub use wayfold_control::{
    Car, Chassis, Controller, Decision, Differential, Fault, Fix, Goal, Guard, Guarded, Intent, Observation,
    Reason, Rig, Robot, RobotError, RobotSpec, Scan, Sensor, Twist,
};
pub use wayfold_geom::{Footprint, FootprintError, Point, Pose};
#[cfg(feature = "memory")]
pub use wayfold_navigate::{
    Field, FieldBuilder, Frame, LiveField, MapError, Memory, Obstacle, Raster, Seen, SpeedLimit, SpeedZone,
};
