//! A drive as a picture, a film or a web page. A replay of the pilot's log uses the same parts.

mod echoes;
mod figure;
mod film;
mod first_route;
mod occupancy;
mod page;
pub(crate) mod playback;
mod replans;
mod rerun;
pub(crate) mod stage;
mod still;
mod stops;
mod symbols;
pub(crate) mod trip;
mod truth;
