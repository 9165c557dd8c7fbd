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
    Angles, Car, Chassis, Controller, Decision, Differential, Fault, Fix, Goal, GoalHeading, Guard, Guarded,
    Intent, Notice, Observation, Reason, Rig, Robot, RobotError, RobotSpec, Scan, Sensor, Slice, State,
    Twist, Zero,
};
pub use wayfold_geom::{Footprint, FootprintError, Point, Pose};
#[cfg(feature = "memory")]
pub use wayfold_navigate::{
    Field, FieldBuilder, Frame, LiveField, MapError, Mover, Obstacle, OccupancyGrid as Memory, OneWayZone,
    Raster, Route, Seen, SpeedLimit, SpeedZone,
};
