#![cfg_attr(feature = "std", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "std"),
    doc = "Raheem's neuro-fuzzy planner for an arm of two links: see [`paper`]."
)]
#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(feature = "std")]
mod chain;
#[cfg(feature = "std")]
mod dodge;
mod error;
#[cfg(feature = "std")]
mod follow;
#[cfg(feature = "std")]
mod goals;
#[cfg(feature = "std")]
mod grid;
#[cfg(feature = "std")]
mod guide;
#[cfg(feature = "std")]
mod lattice;
#[cfg(feature = "std")]
mod limiter;
pub mod paper;
#[cfg(feature = "std")]
mod pilot;
#[cfg(feature = "std")]
mod planner;
#[cfg(feature = "std")]
mod random;
#[cfg(feature = "std")]
mod scales;
#[cfg(feature = "std")]
mod sight;
#[cfg(feature = "std")]
mod timing;
#[cfg(feature = "std")]
mod tip;
#[cfg(feature = "std")]
mod traffic;

pub use error::SetupError;
pub use fuzzy_core;
pub use paper::PaperPlanner;
#[cfg(feature = "std")]
pub use planner::Planner;
#[cfg(feature = "std")]
pub use tip::postures;
pub use wayfold_control::arm::{
    Arm, ArmError, ArmSpec, Command, Controller, Echo, Goal, Joints, Link, Posture, Reason, Scan,
};
pub use wayfold_geom::Point;
