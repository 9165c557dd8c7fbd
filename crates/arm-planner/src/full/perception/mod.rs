//! Perception: from scans to an obstacle map of still surfaces, and to tracks of moving obstacles.

mod body;
mod course;
mod discs;
mod fit;
mod lane;
mod map;
mod mover;
mod outline;
mod shuttle;
mod track;
mod tracker;

pub(crate) use map::ObstacleMap;
pub(crate) use mover::{Mover, travel};
pub(crate) use tracker::Tracker;
