//! Simulates a shift: vehicles that drive what a [`Coordinator`](crate::traffic::Coordinator) releases, at their limits, with
//! stalls that it is not told of beforehand and messages that go astray.

mod link;
mod outcome;
mod run;
mod script;
mod vehicle;

pub use outcome::{Jam, Outcome, Status, TaskRecord, VehicleRecord, Wait};
pub use script::{PATIENCE, PERIOD, Radio, Shift, Stall};
