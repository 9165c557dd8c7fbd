//! Fleets: sets one up from a scene, simulates its shift, or runs it as a VDA 5050 [master control](master).
//!
//! ```
//! use wayfold::fleet::{Fleet, Options, Status, read_fleet_scenes};
//! use wayfold::{MapOptions, Source};
//!
//! let scene = Source::from_bytes("swap.toml", r#"
//!     robot = { kind = "differential", radius = 0.4, max_speed = 1, max_accel = 1, max_turn_rate_deg = 90, max_turn_accel_deg = 90 }
//!     vehicles = [{ name = "a", start = [0, 0, 0], goal = [9, 1, 0] }, { name = "b", start = [9, 0, 180], goal = [0, 1, 180] }]"#);
//! let scene = read_fleet_scenes(scene, &MapOptions::default(), None)?.remove(0);
//! let fleet = Fleet::new(scene, Options::default())?;
//! let simulation = fleet.simulate();
//! assert_eq!(simulation.outcome.status, Status::Done);
//! println!("{}", simulation.summary());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod master;
#[cfg(feature = "draw")]
mod picture;
mod records;
mod setup;
mod simulation;
mod summary;

pub use setup::{Fleet, Options, SetupError};
pub use simulation::{Simulation, Size};
pub use summary::Totals;
pub use wayfold_fleet::shift::{Jam, Outcome, PERIOD, Shift, Status, TaskRecord, VehicleRecord, Wait};
pub use wayfold_fleet::traffic::{Coordinator, FleetError, Locking, Move, Stint, Task, Work};
pub use wayfold_formats::{FleetScene, SceneVehicle, read_fleet_scenes};
