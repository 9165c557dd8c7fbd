//! From a driver's message to geometry: a [`Sensor`]'s [`Scan`] is checked by the [`Monitor`], and read as a [`View`].

mod cloud;
mod mask;
mod monitor;
mod rays;
mod scan;
mod sensor;
mod silence;
mod trail;
mod view;

pub(crate) use cloud::FLOOR_SEEN;
pub use monitor::Monitor;
pub use rays::{Beam, Probe, Rays};
pub use scan::Scan;
pub use sensor::{Angles, MAX_SONARS, Reading, Sensor, SensorKind, Zero};
pub use silence::Silence;
pub use view::View;
