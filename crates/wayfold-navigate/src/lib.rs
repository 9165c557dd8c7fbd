//! What the Wayfold navigators share.

mod course;
mod crowd;
mod lead;
mod locator;
mod manoeuvre;
mod memory;
mod movers;
mod pilot;
mod scale;
mod senses;
mod stall;
mod tight;
mod wave;
mod way;

pub use lead::{Lead, Nearby};
pub use memory::{Memory, Seen};
pub use pilot::{Manner, Pilot};
