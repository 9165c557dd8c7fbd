//! A seeded kinematic simulator. It drives any controller on lidars, sonars and depth cameras, and judges the run by
//! geometry of its own. The same scene and controller give the same episode, bit for bit, except for the times of the steps,
//! which are 0 without the feature `timing`.
//!
//! ```
//! use wayfold_control::{Controller, Decision, Observation, Reason, Twist};
//! use wayfold_geom::{Point, Pose};
//! use wayfold_sim::{Obstacle, Scene, Status, run, worlds};
//!
//! struct Blind;
//!
//! impl Controller for Blind {
//!     fn step(&mut self, _: &Observation<'_>) -> Decision {
//!         Decision::new(Twist::new(1.0, 0.0), Reason::Other("straight on"))
//!     }
//! }
//!
//! let mut scene = Scene::new(worlds::rover(worlds::lidar()), Pose::default(), Some(Point::new(5.0, 0.0)));
//! assert_eq!(run(&scene, &mut Blind).status, Status::Reached);
//! scene.obstacles.push(Obstacle::Disc { center: Point::new(3.0, 0.2), radius: 0.1 });
//! assert_eq!(run(&scene, &mut Blind).status, Status::Collided);
//! ```

pub mod arm;
mod crowd;
mod episode;
mod judge;
mod locating;
mod metrics;
mod nearby;
mod plant;
mod random;
mod scene;
mod sense;
mod simulation;
mod step;
mod stopwatch;
pub mod worlds;

pub use episode::{Episode, Recording, run, run_all, run_noting, run_until, run_watched};
pub use judge::{FARTHEST_CLEARANCE, Touch};
pub use metrics::{Metrics, StepTimes};
pub use random::Random;
pub use scene::{Fixes, Flaws, Keepouts, Localiser, Odometry, Outage, OutageKind, PERIOD, Push, Scene};
pub use simulation::Simulation;
pub use step::{Status, Step};
pub use wayfold_map::{Field, Mover, Obstacle};
