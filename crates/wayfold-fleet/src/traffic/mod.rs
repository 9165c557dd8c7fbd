//! Traffic control: many vehicles on one floor, with no collision and no deadlock, however late any of them is.
//!
//! A [`Coordinator`] has no clock and no network. Tasks and the vehicles' reports go in, and released [`Move`]s come out.
//!
//! ```
//! use wayfold_fleet::grid_planner::*;
//! use wayfold_fleet::traffic::{Coordinator, Member, Rules, Task, lay_out_for};
//! use wayfold_fleet::{Brief, Workplace};
//!
//! let limits = Differential { max_turn_rate: 1.0, max_turn_accel: 2.0, max_jerk: None };
//! let (footprint, chassis) = (Footprint::disc(0.4)?, Chassis::Differential(limits));
//! let robot = Robot::new(RobotSpec { footprint, margin: 0.05, max_speed: 1.0, max_accel: 1.0, delay: 0.0, chassis })?;
//! let site = Site::new(&Field::builder().boundary([Polygon::rectangle(Point::new(0.0, 0.0), Point::new(20.0, 8.0))]).build()?);
//! let stations = vec![Workplace::new("in", Pose::new(3.0, 1.0, 0.0)), Workplace::new("out", Pose::new(17.0, 7.0, 0.0))];
//! let mut members = [8.0, 12.0].map(|x| Member::new(&format!("at {x}"), robot.clone(), Pose::new(x, 1.0, 0.0)));
//!
//! let layout = lay_out_for(&site, &mut members, Brief::new(Vec::new(), stations))?;
//! let mut coordinator = Coordinator::on_lanes(&site, &layout, &members, Rules::default())?;
//! coordinator.submit(Task { from: 0, to: 1 })?;
//! coordinator.submit(Task { from: 1, to: 0 })?;
//! let mut dropped = 0;
//! while dropped < 2 {
//!     for vehicle in coordinator.update() {
//!         // These vehicles drive all that they are given at once.
//!         let done = coordinator.base(vehicle).last().unwrap().number + 1;
//!         dropped += coordinator.report(vehicle, done)?.iter().filter(|work| work.is_drop).count();
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The invariant
//!
//! 1. A move is released only if the floor that it sweeps is clear of all that other vehicles have been given and have not
//!    reported as done. So no two bodies meet.
//! 2. Plans pass each piece of floor in the order of one timetable. That order has no cycle, so some vehicle can always move.
//! 3. Every plan ends at a parking place, which blocks no station and no other place. So every new task has a plan.

mod areas;
mod breakdown;
mod class;
mod convex;
mod coordinator;
mod detours;
mod dispatch;
mod error;
mod joint;
mod lanes;
mod member;
mod open_floor;
mod parking;
mod planning;
mod roadmap;
mod schedule;
mod setup;
mod sipp;
mod stint;
mod work;

pub(crate) use areas::Body;
pub use coordinator::{Coordinator, Move, Waypoint};
pub use error::{End, FleetError};
pub use lanes::ON_NODE;
pub use member::{Locking, Member, Rules, lay_out_for};
pub use roadmap::LanePiece;
pub use stint::Stint;
pub use work::{Task, Work};
