//! A navigator for a robot of one's own: a line of JSON in, and a line out. `docs/reference/pilot.md` has the keys.

mod answer;
mod line;
mod log;
#[cfg(feature = "draw")]
mod page;
mod replay;
mod session;

pub use answer::{Answer, SeenMover};
pub use line::{LONGEST_LINE, read_line};
pub use log::LogError;
pub use replay::Replay;
pub use session::Session;
pub use wayfold_formats::read_pilot_scene;
