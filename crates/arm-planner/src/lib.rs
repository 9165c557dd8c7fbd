//! Takes a planar arm exactly to its goal among unknown fixed and moving obstacles.
#![cfg_attr(not(feature = "std"), no_std)]

mod error;
pub mod paper;

pub use error::SetupError;
pub use paper::PaperPlanner;
pub use wayfold_control::arm::{
    Arm, ArmError, ArmSpec, Command, Controller, Echo, Goal, Joints, Link, Posture, Reason, Scan,
};
pub use wayfold_geom::Point;
