//! Lane layouts: makes one for a map and its stations, and judges any.
//!
//! ```
//! use wayfold::layout::{Commission, Vehicle, brief, read_layout_scene};
//! use wayfold::{Map, MapOptions, Source, read_robot};
//!
//! let scene = Source::from_bytes("site.toml", r#"
//!     obstacles = [{ polygon = [[4, 2], [16, 2], [16, 3], [4, 3]] }]
//!     stations = [{ name = "in", pose = [1, 0, 0] }, { name = "out", pose = [19, 6, 0] }]"#);
//! let robot = "kind = 'differential'\nradius = 0.4\nmax_speed = 1\nmax_accel = 1\nmax_turn_rate_deg = 90\nmax_turn_accel_deg = 90";
//! let (map, robot) = (Map::read(scene.clone(), &MapOptions::default())?, read_robot(Source::from_bytes("amr.toml", robot))?);
//!
//! let brief = brief(&map, &read_layout_scene(scene)?, vec![Vehicle::new("amr", robot)], &[])?;
//! let commission = Commission::new(&map, &brief)?;
//! assert_eq!(commission.layout().unwrap().stations.len(), 2);
//! println!("{}", commission.summary());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod commission;
#[cfg(feature = "draw")]
mod picture;
mod request;
mod review;

pub use commission::Commission;
#[cfg(feature = "draw")]
pub use picture::Picture;
pub use request::{UnknownType, brief, type_named};
pub use review::Review;
pub use wayfold_fleet::{
    Brief, Fault, LaneGraph, Layout, LayoutError, Terminal, Trip, Vehicle, VehicleType, Workplace,
};
pub use wayfold_formats::{
    LayoutScene, read_layout, read_layout_scene, write_lif, write_plant_model, write_route_graph,
};
