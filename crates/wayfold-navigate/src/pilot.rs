//! One period of a navigator with a memory: readings, memory, sub-goal, controller, guard.

use std::sync::Arc;

use grid_planner::LiveField;
use wayfold_control::{Decision, Fault, Goal, Guard, Intent, Observation, Reason, Rig, Twist};
use wayfold_geom::{Point, Pose};

use crate::locator::Locator;
use crate::moment::Moment;
use crate::scale::Scale;
use crate::senses::Senses;
use crate::voyage::Voyage;
use crate::{Lead, Manner, Memory, Nearby};

/// Beyond this, coordinates have too few digits left for a cell.
const FARTHEST: f64 = 1e9;

/// All of a navigator but its steering: memory, movers, the way to the goal, manoeuvres and the guard.
#[derive(Clone, Debug)]
pub struct Pilot {
    guard: Guard,
    mind: Mind,
}

#[derive(Clone, Debug)]
struct Mind {
    time: f64,
    senses: Senses,
    locator: Locator,
    voyage: Voyage,
    /// As it was given, among the fixes.
    goal: Option<Point>,
}

impl Pilot {
    /// A pilot that has seen nothing yet. With a map, poses and goals are in its coordinates.
    pub fn new(rig: Rig, manner: Manner, map: Option<Arc<LiveField>>) -> Self {
        let (senses, voyage) = (Senses::new(Scale::of(&rig)), Voyage::new(&rig, manner, map));
        let mind = Mind { time: 0.0, senses, locator: Locator::default(), voyage, goal: None };
        Self { guard: Guard::new(rig), mind }
    }

    /// The map that it has made.
    pub fn memory(&self) -> &Memory {
        &self.mind.senses.memory
    }

    /// What is left of its route on the map, as points. It is empty without a map, unless the robot is a car.
    pub fn route(&self) -> Vec<Point> {
        self.mind.voyage.route()
    }

    /// Has the way planned again now, and not when it is next due.
    pub fn replan(&mut self) {
        self.mind.voyage.journey.course.replan();
    }

    /// One period on the way to a goal. `steer` is called unless the pilot waits or manoeuvres, and never for a car.
    pub fn step(
        &mut self,
        observation: &Observation<'_>,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Decision {
        self.guarded(observation, |mind, Nearby { rig, view, soon, motion, .. }, pose| {
            let goal = match observation.intent {
                Intent::Goal(goal) if is_in_range(goal.at) && (0.0..FARTHEST).contains(&goal.tolerance) => {
                    mind.aim(goal)
                }
                _ => return Decision::new(Twist::STOP, Reason::Fault(Fault::Intent)),
            };
            let now = Moment { rig, view, pose, soon: pose.then(&soon), motion, goal, time: mind.time };
            mind.voyage.step(&now, &mut mind.senses, &mind.locator, steer)
        })
    }

    /// One period in which the caller decides, and the pilot only remembers and guards.
    pub fn watch(
        &mut self,
        observation: &Observation<'_>,
        decide: impl FnOnce(&Nearby<'_>) -> Decision,
    ) -> Decision {
        self.guarded(observation, |mind, nearby, _| {
            mind.voyage.journey.pause(mind.time);
            decide(&Nearby { surfaces: &mind.senses.near.surfaces, movers: &mind.senses.movers, ..nearby })
        })
    }

    fn guarded(
        &mut self,
        observation: &Observation<'_>,
        decide: impl FnOnce(&mut Mind, Nearby<'_>, Pose) -> Decision,
    ) -> Decision {
        let (Self { guard, mind }, pose) = (self, observation.pose.filter(|pose| is_in_range(pose.position)));
        let (rig, observation) = (guard.rig(), &Observation { pose, ..*observation });
        mind.time += rig.dynamics().period;
        let wanted = if let (Ok(view), Some(pose)) = (guard.view(observation), pose) {
            let (soon, motion) = guard.foresee(observation.velocity);
            let speed = motion.twist.speed.abs().max(observation.velocity.speed.abs());
            let only_sure = mind.voyage.journey.course.wants_only_sure(mind.time);
            mind.senses.take_in(rig, &view, pose, motion.twist.speed, guard.horizon(speed), only_sure);
            mind.locator.update(pose, observation.fix);
            let wanted = decide(mind, Nearby { rig, view, surfaces: &[], movers: &[], soon, motion }, pose);
            mind.voyage.journey.manner.temper(rig.dynamics(), motion.twist, wanted)
        } else {
            mind.voyage.journey.pause(mind.time);
            mind.senses.miss_scan(rig.dynamics().period);
            // The guard finds the same fault, and names it.
            Decision::new(Twist::STOP, Reason::Blocked)
        };
        guard.pass_knowing(wanted, observation, &mind.senses.surroundings())
    }
}

impl Mind {
    /// The goal as odometry has it.
    fn aim(&mut self, goal: Goal) -> Goal {
        // A goal that is carried along, as in following someone, keeps the present way until a new one is found.
        let is_new = |old: Point| (old - goal.at).norm() > self.senses.memory.scale().passing;
        if self.goal.replace(goal.at).is_none_or(is_new) {
            self.voyage.forget(self.time);
        }
        // The estimate must be well inside the tolerance for the robot to be inside it.
        let tolerance = (goal.tolerance - 2.0 * self.locator.doubt()).max(goal.tolerance / 4.0);
        Goal { at: self.locator.to_odometry(goal.at), tolerance }
    }
}

fn is_in_range(point: Point) -> bool {
    point.x.abs() < FARTHEST && point.y.abs() < FARTHEST
}
