//! One period of a navigator with a memory: readings, memory, sub-goal, controller, guard.

use std::sync::Arc;

use grid_planner::LiveField;
use wayfold_control::{
    Decision, Fault, Fix, Goal, Guard, Intent, Observation, Reason, Rig, Surroundings, View,
};
use wayfold_geom::{Point, Pose};

use crate::blindness::Blindness;
use crate::car::CarDriver;
use crate::corners::Corners;
use crate::differential::DifferentialDriver;
use crate::now::Now;
use crate::perception::{Locator, Perception};
use crate::scale::Scale;
use crate::site::Site;
use crate::{Lead, Manner, Memory, Nearby};

/// Beyond this, coordinates have too few digits left for a cell.
const FARTHEST: f64 = 1e9;

/// All of a navigator but its steering: memory, movers, the way to the goal, manoeuvres and the guard.
#[derive(Clone, Debug)]
pub struct Pilot {
    guard: Guard,
    state: State,
}

/// Apart from the guard, which a step borrows its scan's view from.
#[derive(Clone, Debug)]
struct State {
    time: f64,
    manner: Manner,
    site: Site,
    perception: Perception,
    locator: Locator,
    driver: Driver,
    corners: Corners,
    blindness: Blindness,
    /// As it was given, among the fixes.
    goal: Option<Point>,
}

#[derive(Clone, Debug)]
enum Driver {
    Differential(Box<DifferentialDriver>),
    Car(Box<CarDriver>),
}

impl Pilot {
    /// A pilot that has seen nothing yet. With a map, poses and goals are in its coordinates.
    pub fn new(rig: Rig, manner: Manner, map: Option<Arc<LiveField>>) -> Self {
        let driver = match rig.dynamics().car {
            Some(car) => Driver::Car(Box::new(CarDriver::new(car, map.clone()))),
            None => Driver::Differential(Box::new(DifferentialDriver::new(&rig, manner, map.clone()))),
        };
        let perception = Perception::new(Scale::of(&rig));
        let state = State {
            time: 0.0,
            manner,
            site: Site::new(&rig, map),
            perception,
            locator: Locator::default(),
            driver,
            corners: Corners::default(),
            blindness: Blindness::default(),
            goal: None,
        };
        Self { guard: Guard::new(rig), state }
    }

    /// The map that it has made.
    pub fn memory(&self) -> &Memory {
        &self.state.perception.memory
    }

    /// What is left of its route on the map, as points. It is empty without a map, unless the robot is a car.
    pub fn route(&self) -> Vec<Point> {
        match &self.state.driver {
            Driver::Differential(driver) => driver.route(),
            Driver::Car(driver) => driver.route(),
        }
    }

    /// Has the way planned again now, and not when it is next due.
    pub fn replan(&mut self) {
        if let Some(driver) = self.state.driver.differential() {
            driver.finder().replan();
        }
    }

    /// One period on the way to a goal. `steer` is called unless the pilot waits or manoeuvres, and never for a car.
    pub fn step(
        &mut self,
        observation: &Observation<'_>,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Decision {
        self.guarded(observation, |state, Nearby { rig, view, soon, motion, .. }, pose| {
            let goal = match observation.intent.goal() {
                Ok(goal) if is_in_range(goal.at) && goal.tolerance < FARTHEST => state.head_for(goal),
                _ => return Decision::stop(Reason::Fault(Fault::Intent)),
            };
            let Site { top_speed, knows_walls, .. } = state.site;
            let top_speed = state.corners.speed.map_or(top_speed, |speed| speed.min(top_speed));
            let now = Now {
                rig,
                view,
                pose,
                soon: pose.then(&soon),
                motion,
                goal,
                time: state.time,
                top_speed,
                knows_walls,
            };
            let mut decision = match &mut state.driver {
                Driver::Differential(driver) => {
                    driver.step(&now, &mut state.perception, &state.locator, steer)
                }
                Driver::Car(driver) => driver.step(&now, &mut state.perception),
            };
            let (mended, braking) = (state.perception.mended(&view), state.manner.accel(rig.dynamics()));
            decision.command = state.corners.slow(&now, &mended, braking, decision.command);
            decision.reason = state.blindness.explain(&now, &state.perception, decision.reason);
            decision
        })
    }

    /// One period in which the caller decides, and the pilot only remembers and guards.
    pub fn watch(
        &mut self,
        observation: &Observation<'_>,
        decide: impl FnOnce(&Nearby<'_>) -> Decision,
    ) -> Decision {
        self.guarded(observation, |state, nearby, _| {
            state.pause();
            decide(&Nearby {
                surfaces: &state.perception.near.surfaces,
                movers: &state.perception.movers,
                ..nearby
            })
        })
    }

    fn guarded(
        &mut self,
        observation: &Observation<'_>,
        decide: impl FnOnce(&mut State, Nearby<'_>, Pose) -> Decision,
    ) -> Decision {
        let (Self { guard, state }, pose) =
            (self, observation.pose.filter(|pose| is_in_range(pose.position)));
        let (rig, observation) = (guard.rig(), &Observation { pose, ..*observation });
        state.time += rig.dynamics().period;
        let wanted = if let (Ok(view), Some(pose)) = (guard.view(observation), pose) {
            let (soon, motion) = guard.foresee(observation.velocity);
            let speed = motion.twist.speed.abs().max(observation.velocity.speed.abs());
            state.take_in(rig, &view, pose, observation.fix, motion.twist.speed, guard.horizon(speed));
            let mut wanted =
                decide(state, Nearby { rig, view, surfaces: &[], movers: &[], soon, motion }, pose);
            wanted.command = state.site.slow(rig, wanted.command);
            state.manner.temper(rig.dynamics(), motion.twist, wanted)
        } else {
            state.pause();
            state.perception.miss_scan(rig.dynamics().period);
            // The guard finds the same fault, and names it.
            Decision::stop(Reason::Blocked)
        };
        // A rider watches the people round the chair, and may well have company.
        let movers_keep_their_line = matches!(observation.intent, Intent::Joystick { .. });
        let known = Surroundings { movers_keep_their_line, ..state.perception.surroundings() };
        guard.pass_knowing(wanted, observation, &known)
    }
}

impl Driver {
    fn differential(&mut self) -> Option<&mut DifferentialDriver> {
        if let Self::Differential(driver) = self { Some(driver) } else { None }
    }
}

impl State {
    fn pause(&mut self) {
        if let Some(driver) = self.driver.differential() {
            driver.pause(self.time);
        }
    }

    /// Brings all that it knows up to this period. `horizon` is the guard's.
    fn take_in(
        &mut self,
        rig: &Rig,
        view: &View<'_>,
        pose: Pose,
        fix: Option<Fix>,
        speed: f64,
        horizon: f64,
    ) {
        let Self { time, manner, site, perception, locator, driver, .. } = self;
        let only_sure = driver.differential().is_some_and(|driver| driver.finder().wants_only_sure(*time));
        locator.update(pose, fix);
        site.heed_zones(rig, locator, pose.position, manner.accel(rig.dynamics()));
        perception.take_in(rig, view, pose, speed, horizon, only_sure);
        perception.mark_beats(rig, pose, site.top_speed);
        site.lay_walls(rig, &mut perception.memory, locator, pose.position, *time);
    }

    /// The goal as odometry has it.
    fn head_for(&mut self, goal: Goal) -> Goal {
        // A goal that is carried along, as in following someone, keeps the present way until a new one is found.
        let is_new = |old: Point| (old - goal.at).norm() > self.perception.memory.scale().passing;
        if self.goal.replace(goal.at).is_none_or(is_new) {
            match &mut self.driver {
                Driver::Differential(driver) => driver.forget(self.time),
                Driver::Car(driver) => driver.forget(),
            }
        }
        // The estimate must be well inside the tolerance for the robot to be inside it.
        let tolerance = (goal.tolerance - 2.0 * self.locator.doubt()).max(goal.tolerance / 4.0);
        Goal { at: self.locator.to_odometry(goal.at), tolerance }
    }
}

fn is_in_range(point: Point) -> bool {
    point.x.abs() < FARTHEST && point.y.abs() < FARTHEST
}
