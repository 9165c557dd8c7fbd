//! Routes that a vehicle can drive: the third stage of Budazhapova's thesis, with the collision checks that make it
//! safe.
//!
//! A route is first found as a *path* of lines and arcs. It then gets its steering transitions, or *ramps*, and last
//! its corridor and speeds. The steering holds only fixed angles, or *notches*, up to full *lock*. The radii that these
//! give are the vehicle's *series*.
//!
//! - [`steering`] is the Reeds-Shepp and Dubins steering function, which joins any two poses.
//! - [`connect`] finds the cheapest collision-free chain of such connections through a list of poses.
//! - The first list is the [`waypoints`] along the *guide*, which is the shortest route for a disc.
//! - Where that fails, Hybrid A* in [`search`] finds a path, and [`shorten`] improves it.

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
