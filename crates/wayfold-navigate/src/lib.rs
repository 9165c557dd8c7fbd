//! What the Wayfold navigators share.

mod course;
mod crowd;
mod journey;
mod lead;
mod locator;
mod manner;
mod manoeuvre;
mod memory;
mod moment;
mod movers;
mod pilot;
mod scale;
mod senses;
mod stall;
mod tight;
mod wave;
mod way;
mod weave;

pub use lead::{Lead, Nearby};
pub use manner::Manner;
pub use memory::{Memory, Seen};
pub use pilot::Pilot;
