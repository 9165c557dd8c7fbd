//! The parts that every command's pictures, films and pages are made of.
//!
//! A command describes a [`Figure`], and draws its own subject into the figure's view with the help of [`world`].

pub mod axes;
mod figure;
mod film;
mod graph;
mod header;
mod legend;
mod marker;
pub mod palette;
pub mod replay;
pub mod world;
mod zones;

pub use figure::Figure;
pub use graph::{Curve, Graph, Graphs};
pub use header::Header;
pub use legend::{Legend, Sample};
pub use marker::Marker;
use wayfold_geom::{Bounds, Point, Vector};
pub use zones::{ONE_WAY, SpeedZones, draw_one_way};

/// The empty border of a picture. All sizes in this module are in pixels.
pub const MARGIN: f64 = 24.0;
const TEXT_SIZE: f64 = 14.0;

pub fn area(left: f64, top: f64, size: Vector) -> Bounds {
    let min = Point::new(left, top);
    Bounds { min, max: min + size }
}

/// The greatest of 1, 2 or 5 times a power of ten that is at most `limit`.
fn round_number(limit: f64) -> f64 {
    let power = 10_f64.powf(limit.log10().floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&number| number <= limit).unwrap_or(power)
}
