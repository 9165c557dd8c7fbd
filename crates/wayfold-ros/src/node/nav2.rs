//! Nav2's four actions, with the fields and error codes that they have in Jazzy.

use ros2_client::Message;
use serde::{Deserialize, Serialize};
use wayfold_msgs::{Duration, Path, PoseStamped};

use crate::{Ending, Job, Problem, Progress};

/// An action's goal, with the types of its result and its feedback.
pub(super) trait Action: Message + Clone + 'static {
    /// The name of its type in `nav2_msgs`, and that of its server.
    const NAMES: [&str; 2];
    type Result: Message + Clone + 'static;
    type Feedback: Message + 'static;

    fn job(self) -> Job;

    fn result(ending: &Ending) -> Self::Result;

    fn feedback(progress: &Progress) -> Self::Feedback;
}

/// A part of an action. A tuple is encoded as a message with those fields is.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fields<T>(T);

impl<T: Serialize + serde::de::DeserializeOwned> Message for Fields<T> {}

/// `error_code` and `error_msg`.
type Error = (u16, String);

/// A message with no fields is encoded as one byte.
type Empty = u8;

/// `current_pose`, `navigation_time`, `estimated_time_remaining`, `number_of_recoveries` and `distance_remaining`.
type Trip = (PoseStamped, Duration, Duration, i16, f32);

fn trip(progress: &Progress) -> Trip {
    let remaining = if progress.speed.abs() > 0.01 { progress.distance / progress.speed.abs() } else { 0.0 };
    (
        progress.pose.clone(),
        progress.elapsed.into(),
        remaining.into(),
        progress.recoveries,
        progress.distance as f32,
    )
}

fn error(ending: &Ending, code: fn(Problem) -> u16) -> Error {
    match ending {
        Ending::Failed(failure) if failure.problem == Problem::Preempted => (0, failure.cause.clone()),
        Ending::Failed(failure) => (code(failure.problem), failure.cause.clone()),
        _ => Error::default(),
    }
}

fn planner_code(problem: Problem) -> u16 {
    match problem {
        Problem::Transform => 202,
        Problem::StartOutside => 203,
        Problem::GoalOutside => 204,
        Problem::StartOccupied => 205,
        Problem::GoalOccupied => 206,
        Problem::Timeout => 207,
        Problem::NoPath => 208,
        _ => 200,
    }
}

fn controller_code(problem: Problem) -> u16 {
    match problem {
        Problem::Transform => 102,
        Problem::InvalidPath | Problem::GoalOutside | Problem::GoalOccupied => 103,
        Problem::NoProgress => 105,
        Problem::NoPath => 106,
        _ => 100,
    }
}

/// Nav2's navigator passes on the code of the server that failed.
fn navigator_code(problem: Problem) -> u16 {
    if problem == Problem::NoProgress { controller_code(problem) } else { planner_code(problem) }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NavigateToPose {
    pose: PoseStamped,
    behavior_tree: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NavigateThroughPoses {
    poses: Vec<PoseStamped>,
    behavior_tree: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ComputePathToPose {
    goal: PoseStamped,
    start: PoseStamped,
    planner_id: String,
    use_start: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FollowPath {
    path: Path,
    controller_id: String,
    goal_checker_id: String,
    progress_checker_id: String,
}

impl Message for NavigateToPose {}
impl Message for NavigateThroughPoses {}
impl Message for ComputePathToPose {}
impl Message for FollowPath {}

impl Action for NavigateToPose {
    const NAMES: [&str; 2] = ["NavigateToPose", "navigate_to_pose"];
    type Result = Fields<Error>;
    type Feedback = Fields<Trip>;

    fn job(self) -> Job {
        Job::Navigate(vec![self.pose])
    }

    fn result(ending: &Ending) -> Self::Result {
        Fields(error(ending, navigator_code))
    }

    fn feedback(progress: &Progress) -> Self::Feedback {
        Fields(trip(progress))
    }
}

impl Action for NavigateThroughPoses {
    const NAMES: [&str; 2] = ["NavigateThroughPoses", "navigate_through_poses"];
    type Result = Fields<Error>;
    type Feedback = Fields<(Trip, i16)>;

    fn job(self) -> Job {
        Job::Navigate(self.poses)
    }

    fn result(ending: &Ending) -> Self::Result {
        Fields(error(ending, navigator_code))
    }

    fn feedback(progress: &Progress) -> Self::Feedback {
        Fields((trip(progress), progress.poses_left))
    }
}

impl Action for ComputePathToPose {
    const NAMES: [&str; 2] = ["ComputePathToPose", "compute_path_to_pose"];
    type Result = Fields<(Path, Duration, Error)>;
    type Feedback = Fields<Empty>;

    fn job(self) -> Job {
        Job::Plan { start: self.use_start.then_some(self.start), goal: self.goal }
    }

    fn result(ending: &Ending) -> Self::Result {
        let (path, seconds) = if let Ending::Planned(path, seconds) = ending {
            (path.clone(), *seconds)
        } else {
            Default::default()
        };
        Fields((path, seconds.into(), error(ending, planner_code)))
    }

    fn feedback(_: &Progress) -> Self::Feedback {
        Fields(0)
    }
}

impl Action for FollowPath {
    const NAMES: [&str; 2] = ["FollowPath", "follow_path"];
    type Result = Fields<(Empty, Error)>;
    type Feedback = Fields<[f32; 2]>;

    fn job(self) -> Job {
        Job::Follow(self.path)
    }

    fn result(ending: &Ending) -> Self::Result {
        Fields((0, error(ending, controller_code)))
    }

    fn feedback(progress: &Progress) -> Self::Feedback {
        Fields([progress.distance as f32, progress.speed.abs() as f32])
    }
}
