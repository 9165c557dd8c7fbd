#![cfg_attr(feature = "std", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "std"),
    doc = "Raheem's neuro-fuzzy planner for an arm of two links: see [`paper`]."
)]
#![cfg_attr(not(feature = "std"), no_std)]

mod error;
#[cfg(feature = "std")]
mod full;
pub mod paper;

pub use error::SetupError;
#[cfg(feature = "std")]
pub use full::{Planner, postures};
pub use fuzzy_core;
pub use paper::PaperPlanner;
pub use wayfold_control::arm::{
    Arm, ArmError, ArmSpec, Command, Controller, Echo, Goal, Joints, Link, MAX_LINKS, PATCHES, Posture,
    Reason, Scan, TrajectoryPoint,
};
pub use wayfold_geom::{Bounds, Edge, Point, Vector, nalgebra};
