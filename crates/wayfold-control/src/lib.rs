//! Models of robots and their sensors, checked once when they are made; the [`Controller`] contract; and the
//! [`Guard`]. None of it needs std or an allocator.
//!
//! ```
//! use wayfold_control::{Car, Chassis, Robot, RobotSpec};
//! use wayfold_geom::{Footprint, Point};
//!
//! let corners = [(-0.3, -0.45), (1.5, -0.45), (1.5, 0.45), (-0.3, 0.45)];
//! let tug = Robot::new(RobotSpec {
//!     footprint: Footprint::polygon(corners.map(|(x, y)| Point::new(x, y)))?,
//!     margin: 0.05,
//!     max_speed: 1.5,
//!     max_accel: 0.5,
//!     delay: 0.0,
//!     chassis: Chassis::Car(Car {
//!         wheelbase: 1.2,
//!         max_steer: 35f64.to_radians(),
//!         steer_step: 5f64.to_radians(),
//!         steer_rate: 30f64.to_radians(),
//!         max_lateral_accel: 0.5,
//!         reverse: true,
//!     }),
//! })?;
//! assert!(matches!(tug.chassis, Chassis::Car(car) if car.notches() == 7));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(test), no_std)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(all(feature = "serde", not(test)))]
extern crate std;

pub mod arm;
mod contract;
mod error;
mod guard;
mod limits;
mod motion;
mod reason;
mod rig;
mod robot;
mod sensing;
#[cfg(feature = "serde")]
mod serial;
mod slice;
#[cfg(feature = "routes")]
mod timeline;
mod towing;
mod trailer;

pub use contract::{Controller, Decision, Fix, Goal, GoalHeading, Intent, Observation};
pub use error::{Problem, RobotError};
pub use guard::{CREEP_SPEED, Guard, Surroundings, Tracked};
pub use limits::{Stretch, TurnLimits};
pub use motion::{Dynamics, Motion, Twist};
pub use reason::{Fault, Guarded, Notice, Reason, State};
pub use rig::Rig;
pub use robot::{Car, Chassis, Differential, Robot, RobotSpec};
pub use sensing::{
    Angles, Beam, MAX_SONARS, Monitor, Probe, Rays, Reading, Scan, Sensor, SensorKind, Silence, View, Zero,
};
pub use slice::Slice;
#[cfg(feature = "routes")]
pub use timeline::{RobotState, SpeedSpan, Timeline, speed_spans};
pub use towing::{HitchAngles, TOWING_STEP, Towed};
pub use trailer::{MAX_TRAILERS, Trailer};

/// One for each sensor.
#[cfg(feature = "alloc")]
type PerSensor<T> = alloc::vec::Vec<T>;
#[cfg(not(feature = "alloc"))]
type PerSensor<T> = arrayvec::ArrayVec<T, MAX_SENSORS>;

/// A ring of sonars counts as one.
const MAX_SENSORS: usize = if cfg!(feature = "alloc") { 1024 } else { 4 };
