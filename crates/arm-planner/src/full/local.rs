//! The local planner. It updates perception and the global planner, and chooses the angles to head for.

use crate::full::global::{AnyGlobal, PathStatus, Snapshot};
use crate::full::perception::{ObstacleMap, Tracker};
use crate::full::progress::Progress;
use crate::full::rollout::{Leg, RolloutPlanner};
use crate::full::space_time::SpaceTimePlanner;
use crate::full::steps::{Pace, brake, periods, turn_to_rest};
use crate::{Arm, Joints, Scan};

#[derive(Clone, Debug, Default)]
pub(crate) struct LocalPlanner {
    pub map: ObstacleMap,
    pub tracker: Tracker,
    pub has_arrived: bool,
    pub progress: Progress,
    space_time: SpaceTimePlanner,
    rollouts: RolloutPlanner,
}

/// What to do in one period.
pub(crate) struct Aim {
    /// Without one, the arm brakes.
    pub target: Option<(Joints, Pace)>,
    /// Whether the target allows for movers, or for things that may be movers.
    pub is_yielding: bool,
}

impl LocalPlanner {
    pub fn sense(&mut self, arm: &Arm, scan: &Scan) {
        self.tracker.update(arm, scan, &mut self.map);
        self.map.update(arm, scan, self.tracker.now(), |point| self.tracker.is_on_mover(point));
    }

    /// Resets all but the obstacle map and the tracker, for a new goal.
    pub fn restart(&mut self) {
        let (map, tracker) = (std::mem::take(&mut self.map), std::mem::take(&mut self.tracker));
        *self = Self { map, tracker, ..Self::default() };
    }

    pub fn sees_movers(&self) -> bool {
        self.tracker.has_movers()
    }

    /// The status of the global path, and the target. Without a path, the arm still avoids movers.
    pub fn aim(
        &mut self,
        any_global: &mut AnyGlobal,
        arm: &Arm,
        angles: &Joints,
        step: &Joints,
        delay: f64,
        mover_speed: f64,
    ) -> (PathStatus, Aim) {
        let global = any_global.get_mut();
        let rest = angles + turn_to_rest(arm, &brake(arm, step));
        let is_stuck = self.progress.take_stuck() && !global.recover();
        let urgency =
            self.progress.urgency(periods(arm, &(global.goal() - angles)), self.tracker.now(), global.tick());
        let snapshot = Snapshot {
            angles,
            step,
            delay,
            rest,
            mover_speed,
            map: &self.map,
            tracker: &self.tracker,
            urgency,
        };
        let path = global.update(&snapshot);
        let global = any_global.get();
        let (is_known, sees_movers) = (path == PathStatus::Known, self.sees_movers());
        let end = (is_known && !self.has_arrived).then(|| global.goal());
        let cruise = Pace::cruise(arm, mover_speed);
        let leg = match any_global.lattice() {
            Some(grid) if sees_movers => {
                let target = self.space_time.target(grid, arm, &snapshot, is_known, end.is_some());
                Leg::Go(target, cruise)
            }
            Some(_) => {
                self.space_time.discard();
                Leg::Follow
            }
            None => {
                let path = || if is_known { global.corners(angles) } else { Vec::new() };
                self.rollouts.plan(arm, &snapshot, path, end)
            }
        };
        let target = match leg {
            Leg::Follow => is_known.then(|| (global.target(angles), cruise)),
            Leg::Brake => None,
            Leg::Go(target, pace) => Some((target, pace)),
        };
        let aim = Aim { target, is_yielding: sees_movers || leg != Leg::Follow };
        (if is_stuck && is_known { PathStatus::TimedOut } else { path }, aim)
    }

    /// Records the step that the guard allowed in place of the wanted one.
    pub fn note(&mut self, wanted: &Joints, step: &Joints) {
        self.progress.note(wanted, step);
        if step != wanted {
            self.space_time.discard();
        }
    }
}
