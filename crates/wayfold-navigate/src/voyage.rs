//! The way to the goal for each kind of robot, with or without a map.

use std::sync::Arc;

use grid_planner::{Field, LiveField};
use wayfold_control::{Decision, Goal, Reason, Rig, Twist};
use wayfold_geom::Point;

use crate::car::Driver;
use crate::chart::{Bearings, Chart, Guide};
use crate::journey::Journey;
use crate::locator::Locator;
use crate::moment::Moment;
use crate::senses::Senses;
use crate::{Lead, Manner};

#[derive(Clone, Debug)]
pub(crate) struct Voyage {
    pub journey: Journey,
    /// A car always has one, if only of what it has seen.
    chart: Option<Box<Chart>>,
    guide: Guide,
    driver: Driver,
}

impl Voyage {
    pub fn new(rig: &Rig, manner: Manner, map: Option<Arc<LiveField>>) -> Self {
        let map = map
            .or_else(|| rig.dynamics().car.and_then(|_| LiveField::new(Field::builder()).ok().map(Arc::new)));
        let chart = map.map(|map| Box::new(Chart::new(map)));
        Self { journey: Journey::new(rig, manner), chart, guide: Guide::default(), driver: Driver::default() }
    }

    pub fn route(&self) -> Vec<Point> {
        self.guide.route.iter().copied().chain(self.driver.route()).collect()
    }

    /// Drops all that was worked out for the goal before.
    pub fn forget(&mut self, time: f64) {
        self.journey.course.forget();
        self.journey.pause(time);
        (self.guide, self.driver) = Default::default();
    }

    pub fn step(
        &mut self,
        now: &Moment<'_>,
        senses: &mut Senses,
        locator: &Locator,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Decision {
        let Some(chart) = &mut self.chart else { return self.journey.step(now, senses, steer) };
        if let Some(car) = &now.rig.dynamics().car {
            return self.driver.step(now, car, senses, chart);
        }
        // Fixes are too rough to lay the map's walls over what is sensed.
        let is_exact = !locator.has_fixes();
        let is_ready = !is_exact || senses.memory.add_walls(&chart.map, now.pose.position);
        let (robot, goal) =
            (locator.to_fixes(now.pose.position), Goal { at: locator.to_fixes(now.goal.at), ..now.goal });
        let to_memory = &|point| locator.to_odometry(point);
        let bearings =
            Bearings { robot, goal, to_memory, is_exact, time: now.time, period: now.rig.dynamics().period };
        let is_near = (goal.at - robot).norm() <= goal.tolerance;
        let reason = match self.guide.next_goal(chart, &mut senses.memory, &self.journey.course, &bearings) {
            _ if is_near => return self.journey.step(now, senses, steer),
            Ok(_) if !is_ready => Reason::Planning,
            Ok(None) => return self.journey.step(now, senses, steer),
            Ok(Some(next)) => {
                let mut decision = self.journey.step(
                    &Moment { goal: Goal { at: to_memory(next.at), ..next }, ..*now },
                    senses,
                    steer,
                );
                // That is said only of this stretch. The map may have another way.
                decision.reason = if matches!(decision.reason, Reason::Unreachable | Reason::Arrived) {
                    Reason::Blocked
                } else {
                    decision.reason
                };
                return decision;
            }
            Err(Reason::Unreachable) if senses.has_seen_movers_lately() => Reason::Blocked,
            Err(reason) => reason,
        };
        self.journey.pause(now.time);
        Decision::new(Twist::STOP, reason)
    }
}
