//! A route that the user has given. The robot keeps to it, and waits for what stands on it.

use std::collections::VecDeque;

use grid_planner::Route;
use wayfold_control::{Decision, Goal, Reason, Rig};
use wayfold_geom::{Pose, wrap};

use crate::context::Context;
use crate::manoeuvre::{Trajectory, first_blocked, follow};
use crate::perception::Perception;

#[derive(Clone, Debug)]
pub(super) struct GivenRoute {
    /// What is left of the stretch that is being driven.
    pub trajectory: Trajectory,
    /// The stretches after that, on the map.
    later: VecDeque<Trajectory>,
    /// The pose of the map's origin when the trajectory was last moved to match the map.
    map_origin: Pose,
    /// Whether the robot is on it. Until then it drives to the nearest of its poses.
    is_joined: bool,
    /// The time of the last collision check, and the number of steps that follow the first blocked one.
    checked: (f64, Option<usize>),
}

pub(super) enum Progress {
    /// The robot must first get to this pose of it.
    Joining(Goal),
    Driving(Decision),
    Done,
}

impl GivenRoute {
    pub fn new(route: &Route, rig: &Rig) -> Option<Self> {
        Self::of_stretches(Trajectory::of_route(&route.segments, rig.robot(), rig.dynamics()))
    }

    fn of_stretches(mut later: VecDeque<Trajectory>) -> Option<Self> {
        let trajectory = later.pop_front()?;
        Some(Self {
            trajectory,
            later,
            map_origin: Pose::default(),
            is_joined: false,
            checked: (f64::MIN, None),
        })
    }

    pub fn step(&mut self, context: &Context<'_>, perception: &Perception) -> Progress {
        let (before, scale) =
            (std::mem::replace(&mut self.map_origin, perception.map_origin), &perception.costmap.scale);
        if before != self.map_origin {
            self.trajectory.place(self.map_origin.then(&before.step_to(&Pose::default())));
        }
        let tolerance = scale.inscribed;
        if !self.is_joined {
            let off = |pose: Pose| {
                (pose.position - context.soon.position).norm()
                    + wrap(pose.heading - context.soon.heading).abs() * scale.circumscribed
            };
            let knots = self.trajectory.0.iter().enumerate().take(self.trajectory.0.len() - 1);
            // A route may come back to where it began, so its start wins if the robot is there.
            let nearest =
                knots.min_by(|a, b| off(a.1.pose).max(tolerance).total_cmp(&off(b.1.pose).max(tolerance)));
            let (number, pose) = nearest.map_or((0, context.soon), |(number, knot)| (number, knot.pose));
            self.trajectory.0.drain(..number);
            if off(pose) > tolerance {
                return Progress::Joining(
                    Goal::new(pose.position, tolerance / 4.0).facing(pose.heading, 0.1),
                );
            }
        }
        self.is_joined = self.trajectory.keep_up(context.soon, context.motion, 1.5 * tolerance);
        if self.trajectory.is_done() {
            let Some(next) = Self::of_stretches(std::mem::take(&mut self.later)) else {
                return Progress::Done;
            };
            *self = next;
            return self.step(context, perception);
        }
        if context.time >= self.checked.0 + 0.25 {
            let blocked = first_blocked(&self.trajectory, context, perception);
            self.checked = (context.time, blocked.map(|at| self.trajectory.0.len() - 1 - at));
        }
        let open = self.checked.1.map_or(f64::MAX, |after| {
            let before = self.trajectory.ahead().take((self.trajectory.0.len() - 1).saturating_sub(after));
            before.map(|knot| knot.length()).sum::<f64>() - scale.inscribed
        });
        let reason = if open < scale.cell { Reason::Blocked } else { Reason::Seeking };
        let command = follow(&self.trajectory, context, open);
        Progress::Driving(Decision::new(command.scaled(f64::from(open > 0.0)), reason))
    }
}
