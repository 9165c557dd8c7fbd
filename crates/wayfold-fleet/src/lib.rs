//! Lane layouts for fleets: [`lay_out`] makes one from a site and its stations, and a [`LaneGraph`] checks any layout and
//! routes on it. [`traffic`] runs many vehicles on one floor, and [`shift`] simulates them.
//!
//! ```
//! use wayfold_fleet::grid_planner::*;
//! use wayfold_fleet::{Brief, LaneGraph, Terminal, Vehicle, Workplace, lay_out};
//!
//! let limits = Differential { max_turn_rate: 1.0, max_turn_accel: 2.0, max_jerk: None };
//! let (footprint, chassis) = (Footprint::disc(0.4)?, Chassis::Differential(limits));
//! let robot = Robot::new(RobotSpec { footprint, margin: 0.05, max_speed: 1.0, max_accel: 1.0, delay: 0.0, chassis })?;
//! let hall = Polygon::rectangle(Point::new(0.0, 0.0), Point::new(30.0, 8.0));
//! let site = Site::new(&Field::builder().boundary([hall]).build()?);
//!
//! let stations = vec![Workplace::new("in", Pose::new(3.0, 1.0, 0.0)), Workplace::new("out", Pose::new(27.0, 7.0, 0.0))];
//! let layout = lay_out(&site, &Brief::new(vec![Vehicle::new("amr", robot.clone())], stations))?;
//!
//! let graph = LaneGraph::new(&site, &robot, &layout, 0)?;
//! assert!(graph.faults().is_empty());
//! let trip = graph.trip(&Terminal::from(&layout.stations[0]), &Terminal::from(&layout.stations[1])).unwrap();
//! assert!(trip.route.length() < 33.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod brief;
mod driver;
mod error;
mod fault;
mod graph;
mod make;
pub mod shift;
mod shortest;
mod smooth;
mod towing;
pub mod traffic;

pub use brief::{Brief, Vehicle, Workplace};
pub use error::{Cause, HasTrailers, LayoutError, Unjoined};
pub use fault::Fault;
pub use graph::{LaneGraph, Terminal, Trip};
pub use grid_planner;
pub use make::lay_out;
pub use wayfold_map::layout::{Access, Lane, Layout, Node, Rotation, Station, VehicleType};
