//! All of a navigator but its steering: a memory of what was sensed, mover tracking, the way to the goal, manoeuvres
//! in tight places, and the guard. `docs/navigation.md` has the methods and their limits.
//!
//! Each period the [`Pilot`] takes the scan into its `perception`, which keeps the [`Memory`] and the movers. Then one of
//! two drivers decides. The `car`'s follows a drivable route on the `chart`. The `differential` one follows the `way` that
//! a wave finds through the memory: it gives the controller a [`Lead`] where there is room, and drives a `manoeuvre` itself
//! where there is not. Either is slowed for blind `corners` and for the zones of the `site`, and the guard comes last.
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
//!         self.0.step(observation, |lead| lead.pursue())
//!     }
//! }
//!
//! let scene = World::U.scene(&worlds::rover(worlds::lidar()), 1);
//! let episode = wayfold_sim::run(&scene, &mut Plain(Pilot::new(scene.rig.clone(), Manner::Brisk, None)));
//! assert!(episode.status.is_success());
//! ```

mod blindness;
mod car;
mod chart;
mod corners;
mod differential;
mod lead;
mod manner;
mod manoeuvre;
mod memory;
mod now;
mod perception;
mod pilot;
mod scale;
mod site;
mod way;

pub use grid_planner::{
    Field, FieldBuilder, Frame, LiveField, MapError, Obstacle, Raster, SpeedLimit, SpeedZone,
};
pub use lead::{Lead, Nearby};
pub use manner::Manner;
pub use memory::{Memory, Seen};
pub use pilot::Pilot;
