//! Routes that a vehicle can drive: the third stage of Budazhapova's thesis, and what it takes to make it safe.
//!
//! A route is first found as a *path* of lines and arcs, whose radii are the *series* that the steering's *notches*
//! give, up to its *lock*. Then it gets its transitions, or *ramps*, and last its corridor and speeds.
//!
//! - [`steering`] joins any two poses, and [`connect`] finds the cheapest clear chain of such connections.
//! - The poses for a chain are [`waypoints`] along a disc's taut route, the *guide*.
//! - Where that fails, [`search`] finds a way, and [`shorten`] makes a chain of the poses along it.

mod budget;
mod checker;
mod connect;
mod context;
mod cost;
mod discs;
mod escape;
mod heuristic;
mod leg;
mod path;
mod planner;
mod profile;
mod query;
mod search;
mod shorten;
mod speeds;
mod steering;
mod stops;
mod thesis;
mod transitions;
mod tree;
mod trip;
mod vehicle;
mod waypoints;

pub use budget::Planning;
pub use planner::DrivePlanner;
pub use thesis::outline_stray;
pub use trip::{Docking, Stop};
