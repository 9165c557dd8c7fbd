//! Driving a robot that can turn on the spot. On a map, a route hands the local driver a goal a few metres on.

mod crowd;
mod local;
mod route;
mod stall;
mod weave;

use std::sync::Arc;

use grid_planner::LiveField;
use wayfold_control::{Decision, Goal, Reason, Rig};
use wayfold_geom::Point;

use crate::chart::Chart;
use crate::now::Now;
use crate::perception::{Locator, Perception};
use crate::way::WayFinder;
use crate::{Lead, Manner};
use local::LocalDriver;
use route::{MapRoute, OnMap};

#[derive(Clone, Debug)]
pub(crate) struct DifferentialDriver {
    local: LocalDriver,
    chart: Option<Chart>,
    route: MapRoute,
}

impl DifferentialDriver {
    pub fn new(rig: &Rig, manner: Manner, map: Option<Arc<LiveField>>) -> Self {
        Self { local: LocalDriver::new(rig, manner), chart: map.map(Chart::new), route: MapRoute::default() }
    }

    pub fn route(&self) -> Vec<Point> {
        self.route.points.clone()
    }

    pub fn finder(&mut self) -> &mut WayFinder {
        &mut self.local.finder
    }

    /// Drops all that was worked out for the goal before.
    pub fn forget(&mut self, time: f64) {
        self.local.forget(time);
        self.route = MapRoute::default();
    }

    /// The robot is not under way in this period.
    pub fn pause(&mut self, time: f64) {
        self.local.pause(time);
    }

    pub fn step(
        &mut self,
        now: &Now<'_>,
        perception: &mut Perception,
        locator: &Locator,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Decision {
        let Some(chart) = &mut self.chart else { return self.local.step(now, perception, steer) };
        // Fixes are too rough to add what is sensed to the map.
        let is_exact = !locator.has_fixes();
        let (robot, goal) =
            (locator.to_fixes(now.pose.position), Goal { at: locator.to_fixes(now.goal.at), ..now.goal });
        let to_memory = &|point| locator.to_odometry(point);
        let on_map =
            OnMap { robot, goal, to_memory, is_exact, time: now.time, period: now.rig.dynamics().period };
        let is_near = (goal.at - robot).norm() <= goal.tolerance;
        let reason = match self.route.next_goal(chart, &mut perception.memory, &self.local.finder, &on_map) {
            _ if is_near => return self.local.step(now, perception, steer),
            Ok(_) if !now.knows_walls => Reason::Planning,
            Ok(None) => return self.local.step(now, perception, steer),
            Ok(Some(next)) => {
                let stretch = Now { goal: Goal { at: to_memory(next.at), ..next }, ..*now };
                let mut decision = self.local.step(&stretch, perception, steer);
                // That is said only of this stretch. The map may have another way.
                if matches!(decision.reason, Reason::Unreachable | Reason::Arrived) {
                    decision.reason = Reason::Blocked;
                }
                return decision;
            }
            Err(Reason::Unreachable) if perception.has_seen_movers_lately() => Reason::Blocked,
            Err(reason) => reason,
        };
        self.local.pause(now.time);
        Decision::stop(reason)
    }
}
