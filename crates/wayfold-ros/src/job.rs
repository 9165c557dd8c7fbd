//! What a node is asked to do, and how that ends.

use wayfold_msgs::{Path, PoseStamped};

/// Tells one job from another.
pub type Ticket = u64;

/// The goal of one of Nav2's actions.
#[derive(Clone, Debug)]
pub enum Job {
    /// To drive past each pose, and come to rest at the last.
    Navigate(Vec<PoseStamped>),
    /// To drive along a path.
    Follow(Path),
    /// To plan a path, from where the robot is unless there is a start.
    Plan {
        /// Where it begins.
        start: Option<PoseStamped>,
        /// Where it ends.
        goal: PoseStamped,
    },
}

/// How a job ended.
#[derive(Clone, Debug)]
pub enum Ending {
    /// The robot is at rest at its goal.
    Arrived,
    /// With the path, and the seconds that planning took.
    Planned(Path, f64),
    /// Its client cancelled it.
    Cancelled,
    /// It was given up, or made way for another.
    Failed(Failure),
}

/// Why a job failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// It chooses Nav2's error code.
    pub problem: Problem,
    /// For a person.
    pub cause: String,
}

/// The kinds of failure that Nav2 tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A newer job, or the joystick, took over.
    Preempted,
    /// A transform is missing or stale.
    Transform,
    /// The start is off the map.
    StartOutside,
    /// The goal is off the map.
    GoalOutside,
    /// The robot does not fit at the start.
    StartOccupied,
    /// The robot does not fit at the goal.
    GoalOccupied,
    /// Planning took too long.
    Timeout,
    /// The goal is shut off.
    NoPath,
    /// A path or a list of poses is empty, or holds something that is not a pose.
    InvalidPath,
    /// The robot has stood for too long.
    NoProgress,
    /// Anything else.
    Other,
}

impl Problem {
    pub(crate) fn because(self, cause: impl ToString) -> Failure {
        Failure { problem: self, cause: cause.to_string() }
    }
}

/// The feedback of a job that drives.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// Where the robot is.
    pub pose: PoseStamped,
    /// In seconds, since the job began.
    pub elapsed: f64,
    /// In metres, still to go.
    pub distance: f64,
    /// As measured.
    pub speed: f64,
    /// How often the robot has had to look round, back up or wait for a new path.
    pub recoveries: i16,
    /// The last is counted too.
    pub poses_left: i16,
}
