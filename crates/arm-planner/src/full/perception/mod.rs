//! What the planner makes of its scans: a memory of still surfaces, and tracks of things that move.

mod discs;
mod fit;
mod lane;
mod memory;
mod track;
mod tracker;

pub(crate) use memory::Memory;
pub(crate) use track::Track;
pub(crate) use tracker::Tracker;
