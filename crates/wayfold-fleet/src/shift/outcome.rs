//! What came of a shift.

use std::collections::BTreeMap;

use grid_planner::{Point, Pose};

/// How a shift ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Every task is done, and every vehicle that has a goal is there.
    Done,
    /// The time ran out.
    TimeLimit,
    /// What is left needs a vehicle that has broken down for good, or the floor that it stands on.
    Blocked,
    /// No plan was found that takes all the vehicles to their goals.
    NoPlan,
    /// These two vehicles came nearer than a margin. That would be a fault of the coordinator.
    Contact([usize; 2]),
}

/// What came of a shift. Times are in seconds from its start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// Until all stood still.
    pub duration: f64,
    /// In the coordinator's order.
    pub vehicles: Vec<VehicleRecord>,
    /// In the shift's order.
    pub tasks: Vec<TaskRecord>,
    /// In the order in which they began.
    pub waits: Vec<Wait>,
}

/// What one vehicle did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VehicleRecord {
    /// Its pose in each period, from time 0.
    pub trace: Vec<Pose>,
    /// In metres.
    pub distance: f64,
    /// How long it drove, or turned its wheels.
    pub driving: f64,
    /// How long it picked up and dropped loads.
    pub working: f64,
    /// How long it stood for other vehicles.
    pub waiting: f64,
    /// How long it was stalled.
    pub stalled: f64,
}

/// What became of one task.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TaskRecord {
    /// The one that picked it up.
    pub vehicle: Option<usize>,
    /// When that was finished.
    pub picked: Option<f64>,
    /// When the drop was finished.
    pub dropped: Option<f64>,
}

/// A time in which one vehicle stood for another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wait {
    /// The one that stood.
    pub vehicle: usize,
    /// The one that had to pass first.
    pub other: usize,
    /// Where it stood.
    pub place: Point,
    /// When it began.
    pub from: f64,
    /// When it ended.
    pub to: f64,
}

/// A place where vehicles wait.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jam {
    /// The mean of where they stood.
    pub place: Point,
    /// All their seconds of waiting.
    pub waiting: f64,
}

impl Outcome {
    /// How many tasks are done.
    pub fn dropped(&self) -> usize {
        self.tasks.iter().filter(|it| it.dropped.is_some()).count()
    }

    /// Up to the last drop if all are done, and otherwise over the whole shift.
    #[doc(alias = "throughput")]
    pub fn tasks_an_hour(&self) -> f64 {
        let last = self.tasks.iter().map(|it| it.dropped.unwrap_or(self.duration)).fold(0.0, f64::max);
        if last > 0.0 { 3600.0 * self.dropped() as f64 / last } else { 0.0 }
    }

    /// The share of all the vehicles' time that they stood for each other.
    pub fn waiting_share(&self) -> f64 {
        let waiting: f64 = self.vehicles.iter().map(|it| it.waiting).sum();
        if waiting > 0.0 { waiting / self.duration / self.vehicles.len() as f64 } else { 0.0 }
    }

    /// The waits in each square of this side, the longest first.
    pub fn jams(&self, side: f64) -> Vec<Jam> {
        let mut squares = BTreeMap::new();
        for wait in &self.waits {
            let square = [wait.place.x, wait.place.y].map(|it| (it / side).floor() as i64);
            let jam = squares.entry(square).or_insert(Jam { place: wait.place, waiting: 0.0 });
            jam.waiting += wait.to - wait.from;
            jam.place += (wait.place - jam.place) * ((wait.to - wait.from) / jam.waiting);
        }
        let mut jams: Vec<_> = squares.into_values().collect();
        jams.sort_by(|a, b| b.waiting.total_cmp(&a.waiting));
        jams
    }
}
