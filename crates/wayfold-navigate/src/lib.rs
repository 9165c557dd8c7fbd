//! All of a navigator but its local steering. `docs/how-it-works/navigation.md` has the methods and their limits.
//!
//! Each step of the [`Pilot`] runs one pipeline, whose parts a user of Nav2 will know:
//!
//! | Module | Does | In Nav2 |
//! |---|---|---|
//! | `perception` | Cleans and de-skews scans, aligns them, and follows the localiser | Laser filters, laser odometry |
//! | `costmap` | The [`OccupancyGrid`], the map's walls, and costs | Obstacle, static, keep-out and inflation layers |
//! | `tracking` | Finds and follows movers | |
//! | `plan` | The global route, and a local path by A* | The planner server |
//! | `manoeuvre` | Hybrid A* for the true body, and following its trajectories | Smac, regulated pure pursuit |
//! | `behaviour` | The state machine, the progress check and the recoveries | The behaviour tree, the progress checker |
//! | `limit` | The one speed limit | The speed filter, the velocity smoother |
//!
//! The local steering is the caller's, and gets its [`Guidance`] from the behaviour. The guard, Nav2's collision monitor,
//! comes last.
//!
//! ```
//! use wayfold_control::{Controller, Decision, Observation};
//! use wayfold_navigate::{Manner, Pilot};
//! use wayfold_sim::worlds::{self, World};
//!
//! struct Plain(Pilot);
//!
//! impl Controller for Plain {
//!     fn step(&mut self, observation: &Observation<'_>) -> Decision {
//!         // Steering of your own goes here. Whatever it says, the guard has the last word.
//!         self.0.step(observation, |guidance| guidance.pursue())
//!     }
//! }
//!
//! let scene = World::U.scene(&worlds::rover(worlds::lidar()), 1);
//! let episode = wayfold_sim::run(&scene, &mut Plain(Pilot::new(scene.rig.clone(), Manner::Brisk, None)));
//! assert!(episode.status.is_success());
//! ```

mod behaviour;
mod braking;
mod context;
mod costmap;
mod course;
mod guidance;
mod limit;
mod manner;
mod manoeuvre;
mod perception;
mod pilot;
mod plan;
mod scale;
#[cfg(test)]
mod testing;
mod tracking;

pub use costmap::{OccupancyGrid, Seen};
pub use grid_planner::{
    self, Field, FieldBuilder, Frame, LiveField, MapError, Obstacle, OneWayZone, Raster, Route, SpeedLimit,
    SpeedZone,
};
pub use guidance::{Guidance, Nearby};
pub use manner::Manner;
pub use pilot::Pilot;
pub use tracking::Mover;
