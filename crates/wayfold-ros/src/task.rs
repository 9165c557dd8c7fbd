//! A job that drives: its goals, its progress, and when it is over.

use std::collections::VecDeque;
use std::f64::consts::PI;
use std::sync::Arc;

use grid_planner::LiveField;
use wayfold_control::{Decision, Goal, Reason};
use wayfold_formats::NodeSetup;
use wayfold_geom::{Point, Pose, Route};
use wayfold_msgs::{Path, PoseStamped};

use crate::inputs::Inputs;
use crate::job::{Ending, Failure, Problem, Progress, Ticket};
use crate::path::{LONGEST, route_along};

/// In metres: a pose on the way counts as passed from this near, as in Nav2's behaviour tree.
const PASSED: f64 = 0.7;
/// In metres: the robot makes progress if it moves this far within its patience, as by Nav2's progress checker.
const PROGRESS: f64 = 0.5;

pub(crate) struct Task {
    pub ticket: Ticket,
    /// In the frame of the goals. There is at least one.
    poses: VecDeque<Pose>,
    /// In ROS time.
    began: f64,
    /// Where the robot last made progress, and when.
    progressed: Option<(Point, f64)>,
    recoveries: i16,
    is_recovering: bool,
}

impl Task {
    pub fn through(ticket: Ticket, poses: &[PoseStamped], inputs: &Inputs) -> Result<Self, Failure> {
        let poses = poses.iter().map(|pose| inputs.placed(pose)).collect::<Result<VecDeque<_>, _>>()?;
        let map = inputs.map.as_ref().and_then(|map| map.as_ref().ok());
        for (map, Pose { position: at, .. }) in
            map.into_iter().flat_map(|map| poses.iter().map(move |pose| (map, pose)))
        {
            if !map.covers(*at) {
                return Err(Problem::GoalOutside
                    .because(format_args!("({:.2}, {:.2}) is outside the map", at.x, at.y)));
            } else if map.clearance(*at) < 0.0 {
                return Err(Problem::GoalOccupied
                    .because(format_args!("({:.2}, {:.2}) is not free on the map", at.x, at.y)));
            }
        }
        let &end = poses.back().ok_or_else(|| Problem::InvalidPath.because("there are no poses"))?;
        let (robot, goal) = (&inputs.setup.robot, goal_at(end, &inputs.setup));
        let fits = |map: &Arc<LiveField>| match goal.heading {
            Some(_) => map.fits(&robot.footprint, end, robot.margin),
            None => map.clearance(goal.at) >= robot.footprint.depth(Point::origin()) + robot.margin,
        };
        if !map.is_none_or(fits) {
            let at = goal.at;
            return Err(Problem::GoalOccupied
                .because(format_args!("the robot does not fit at ({:.2}, {:.2})", at.x, at.y)));
        }
        Ok(Self {
            ticket,
            poses,
            began: inputs.clock.now(),
            progressed: None,
            recoveries: 0,
            is_recovering: false,
        })
    }

    pub fn along(ticket: Ticket, mut path: Path, inputs: &Inputs) -> Result<(Self, Route), Failure> {
        for pose in path.poses.iter_mut().filter(|pose| pose.header.frame_id.is_empty()) {
            pose.header.frame_id.clone_from(&path.header.frame_id);
        }
        let poses = path.poses.iter().map(|pose| inputs.placed(pose)).collect::<Result<Vec<_>, _>>()?;
        let route = route_along(&poses)
            .ok_or_else(|| Problem::InvalidPath.because(format_args!("the path is over {LONGEST} m long")))?;
        Ok((Self::through(ticket, &path.poses[path.poses.len().saturating_sub(1)..], inputs)?, route))
    }

    pub fn goal(&self, setup: &NodeSetup) -> Goal {
        if self.poses.len() > 1 {
            Goal::new(self.poses[0].position, 0.7 * PASSED)
        } else {
            goal_at(self.poses[0], setup)
        }
    }

    /// Takes in a step, in which the robot was at `pose` if that is known. `hindrance` is why it would be standing.
    pub fn update(
        &mut self,
        inputs: &Inputs,
        pose: Option<Pose>,
        decision: &Decision,
        hindrance: Failure,
    ) -> Option<Ending> {
        let (now, is_last, at) = (inputs.clock.now(), self.poses.len() == 1, pose.map(|pose| pose.position));
        let is_recovering = matches!(decision.reason, Reason::Retreating | Reason::Looking | Reason::Blocked);
        let has_begun_one = is_recovering && !self.is_recovering;
        (self.recoveries, self.is_recovering) =
            (self.recoveries.saturating_add(has_begun_one.into()), is_recovering);
        if let Some(at) = at {
            self.poses.pop_front_if(|next| !is_last && (next.position - at).norm() < PASSED);
            self.progressed =
                self.progressed.filter(|(then, _)| (then - at).norm() < PROGRESS).or(Some((at, now)));
        }
        let stood = now - self.progressed.map_or(self.began, |(_, then)| then);
        let map = inputs.map.as_ref().and_then(|map| map.as_ref().ok());
        match decision.reason {
            _ if map.zip(at).is_some_and(|(map, at)| !map.covers(at)) => Some(Ending::Failed(
                Problem::StartOutside.because("the localiser puts the robot outside the map"),
            )),
            Reason::Arrived if is_last => Some(Ending::Arrived),
            Reason::Unreachable => Some(Ending::Failed(Problem::NoPath.because(decision.reason))),
            _ if stood > inputs.setup.patience => {
                let problem = if hindrance.problem == Problem::Transform {
                    Problem::Transform
                } else {
                    Problem::NoProgress
                };
                Some(Ending::Failed(
                    problem.because(format_args!("no progress for {stood:.0} s: {}", hindrance.cause)),
                ))
            }
            _ => None,
        }
    }

    /// `route` is what is left of the navigator's, to the next pose.
    pub fn progress(&self, inputs: &Inputs, pose: Pose, speed: f64, route: &[Point]) -> Progress {
        let places = [pose.position]
            .into_iter()
            .chain(route.iter().copied())
            .chain(self.poses.iter().map(|pose| pose.position));
        Progress {
            pose: PoseStamped::new(inputs.clock.now(), inputs.goal_frame(), pose),
            elapsed: inputs.clock.now() - self.began,
            distance: Vec::from_iter(places).array_windows().map(|[from, to]| (to - from).norm()).sum(),
            speed,
            recoveries: self.recoveries,
            poses_left: self.poses.len().try_into().unwrap_or(i16::MAX),
        }
    }
}

/// With the node's tolerances. One of half a turn leaves the heading free.
pub(crate) fn goal_at(pose: Pose, setup: &NodeSetup) -> Goal {
    let (goal, tolerance) = (Goal::new(pose.position, setup.tolerances[0]), setup.tolerances[1]);
    if tolerance >= PI - 0.01 { goal } else { goal.facing(pose.heading, tolerance) }
}
