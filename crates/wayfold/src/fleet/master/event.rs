//! What a master control tells its user, and keeps in its journal.

use std::fmt;

use serde::{Deserialize, Serialize};
use wayfold_fleet::traffic::Task;

use crate::fleet::setup::Fleet;

/// Something that has happened. As JSON it is a line of the journal. Tasks are counted from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A shift has begun. It is the journal's first line.
    Begun {
        /// Of the journal's format.
        version: u32,
        /// In milliseconds since 1970. It is part of the id of each action.
        shift: u64,
    },
    /// There is a new task.
    Submitted {
        /// Its number.
        task: usize,
        /// The name of a station.
        from: String,
        /// The same.
        to: String,
        /// The seconds after the shift's beginning before which it is not given out.
        release: f64,
    },
    /// A vehicle has picked up a task's load.
    Picked {
        /// Its number.
        task: usize,
        /// Its name.
        vehicle: String,
    },
    /// A task is done.
    Dropped {
        /// Its number.
        task: usize,
        /// Its name.
        vehicle: String,
    },
    /// Anything else.
    Notice {
        /// For a person.
        text: String,
    },
}

impl Event {
    /// `index` is counted from 0.
    pub(super) fn submitted(fleet: &Fleet, index: usize, task: Task, release: f64) -> Self {
        let [from, to] = [task.from, task.to].map(|it| fleet.station_name(it).to_owned());
        Self::Submitted { task: index + 1, from, to, release }
    }

    /// Whether a restart needs to know of it.
    pub fn is_for_journal(&self) -> bool {
        !matches!(self, Self::Notice { .. })
    }

    /// One object, on one line without its end.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("plain data always serialises")
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Begun { .. } => write!(formatter, "A new shift begins"),
            Self::Submitted { task, from, to, .. } => {
                write!(formatter, "Task {task} is from {from:?} to {to:?}")
            }
            Self::Picked { task, vehicle } => write!(formatter, "Task {task} is picked up by {vehicle:?}"),
            Self::Dropped { task, vehicle } => write!(formatter, "Task {task} is done by {vehicle:?}"),
            Self::Notice { text } => formatter.write_str(text),
        }
    }
}
