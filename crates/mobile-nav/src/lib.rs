#![doc = include_str!("../README.md")]
#![no_std]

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
    Chassis, Controller, Decision, Differential, Fault, Fix, Goal, Guard, Guarded, Intent, Observation,
    Reason, Rig, Robot, RobotError, RobotSpec, Scan, Sensor, Twist,
};
pub use wayfold_geom::{Footprint, FootprintError, Point, Pose};
#[cfg(feature = "memory")]
pub use wayfold_navigate::{Memory, Seen};
