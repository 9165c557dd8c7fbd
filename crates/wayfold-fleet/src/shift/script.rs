//! What happens in a shift.

use crate::traffic::Task;

/// The seconds between two rows of a trace.
pub const PERIOD: f64 = 0.1;

/// A vehicle that has been held up for this many seconds counts as broken down, until it moves again.
pub const PATIENCE: f64 = 30.0;

/// What happens in a shift.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shift {
    /// Each with the time at which it becomes known.
    pub tasks: Vec<(Task, f64)>,
    /// In any order.
    pub stalls: Vec<Stall>,
    /// In seconds. By default there is none.
    pub time_limit: f64,
    /// By default every message arrives at once.
    pub radio: Radio,
    /// Whether each vehicle's pose is kept for each period. By default it is.
    pub keeps_traces: bool,
}

/// A time in which a vehicle brakes and stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stall {
    /// Its number.
    pub vehicle: usize,
    /// In seconds.
    pub from: f64,
    /// It is infinite for a vehicle that never moves again.
    pub to: f64,
}

/// What becomes of messages, in both directions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Radio {
    /// The share that is lost.
    pub lost: f64,
    /// The share that arrives twice.
    pub repeated: f64,
    /// Each takes from 0 to this many seconds, so they overtake each other.
    pub delay: f64,
    /// For all three.
    pub seed: u64,
}

impl Shift {
    /// One with these tasks, in which nothing goes wrong.
    pub fn new(tasks: Vec<(Task, f64)>) -> Self {
        Self {
            tasks,
            stalls: Vec::new(),
            time_limit: f64::INFINITY,
            radio: Radio::default(),
            keeps_traces: true,
        }
    }
}
