//! What vehicles are asked to do.

/// A load to be carried. Stations are named by their places in the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "transport order", alias = "job")]
pub struct Task {
    /// Where it is picked up.
    pub from: usize,
    /// Where it is dropped.
    pub to: usize,
}

/// One end of a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    /// Tasks are numbered from 0, as they are submitted.
    pub task: usize,
    /// Whether the load is dropped, and not picked up.
    pub is_drop: bool,
    /// Its place in the layout.
    pub station: usize,
}

impl Task {
    pub(crate) fn work(self, task: usize) -> [Work; 2] {
        [Work { task, is_drop: false, station: self.from }, Work { task, is_drop: true, station: self.to }]
    }
}
