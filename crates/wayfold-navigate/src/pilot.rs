//! One step of the pipeline: scans, alignment, occupancy and tracks, global plan, local steering, speed limit, guard.

use std::sync::Arc;

use grid_planner::{LiveField, Route};
use wayfold_control::{Decision, Fault, Goal, Guard, Intent, Observation, Reason, Rig, Surroundings};
use wayfold_geom::{Point, Pose, wrap};

use crate::behaviour::{Behaviour, Stages, nearby};
use crate::context::Context;
use crate::limit::SpeedLimiter;
use crate::perception::Perception;
use crate::{Guidance, Manner, Mover, Nearby, OccupancyGrid};

/// In scans: after something was inside the footprint, the robot stands until the tracker has seen how it moves.
const SETTLING: f64 = 8.0;

/// All of a navigator but its local steering.
#[derive(Clone, Debug)]
#[doc(alias = "progress checker", alias = "recovery", alias = "behavior tree")]
pub struct Pilot {
    guard: Guard,
    manner: Manner,
    perception: Perception,
    behaviour: Behaviour,
    limiter: SpeedLimiter,
    /// The pilot's clock, which sums the steps' times; and the time until which it stays at rest after a touch.
    time: f64,
    held_until: f64,
    /// As it was given.
    goal: Option<Goal>,
}

impl Pilot {
    /// A pilot that has seen nothing yet.
    pub fn new(rig: Rig, manner: Manner, map: Option<Arc<LiveField>>) -> Self {
        let (perception, behaviour, limiter) =
            (Perception::new(&rig), Behaviour::default(), SpeedLimiter::default());
        let mut pilot = Self {
            guard: Guard::new(rig),
            manner,
            perception,
            behaviour,
            limiter,
            time: 0.0,
            held_until: 0.0,
            goal: None,
        };
        pilot.set_map(map);
        pilot
    }

    /// Changes the map, with its keep-outs and speed zones, at any time. What has been sensed is kept.
    pub fn set_map(&mut self, map: Option<Arc<LiveField>>) {
        self.behaviour.planner.replan();
        self.perception.costmap.set_map(map);
    }

    /// Makes the robot drive this route, on the map, before it heads for its goal. Give the route's end as the goal.
    /// The robot drives to the route if it is not on it, and waits for what stands on it. None drops the route.
    pub fn set_route(&mut self, route: Option<&Route>) {
        self.behaviour.set_route(route, self.guard.rig());
        self.behaviour.forget(&mut self.perception);
    }

    /// The occupancy grid that it has built from its scans.
    pub fn occupancy(&self) -> &OccupancyGrid {
        &self.perception.costmap.sensed
    }

    /// The obstacles that it tracks as moving, in the frame of the odometry.
    pub fn movers(&self) -> impl Iterator<Item = Mover> {
        let axes = self.perception.odometry_origin.axes();
        self.perception.tracker.movers(self.time).map(move |mover| Mover {
            center: axes.to_body(mover.center),
            velocity: axes.to_body(mover.center + mover.velocity) - axes.to_body(mover.center),
            ..mover
        })
    }

    /// What is left of its route on the map, as points. Without a map, it is that of any trajectory being driven.
    pub fn route(&self) -> Vec<Point> {
        match (self.behaviour.planner.route(), self.behaviour.trajectory()) {
            ([], Some(trajectory)) => {
                let axes = self.perception.map_origin.axes();
                trajectory.0.iter().map(|knot| axes.to_body(knot.pose.position)).collect()
            }
            (route, _) => route.to_vec(),
        }
    }

    /// Replans the local path now, without waiting until that is due.
    pub fn replan(&mut self) {
        self.behaviour.planner.local.replan();
    }

    /// One step on the way to a goal. `steer` is called unless the pilot waits or manoeuvres, and never for a car or a train.
    pub fn step(
        &mut self,
        observation: &Observation<'_>,
        steer: impl FnOnce(&Guidance<'_>) -> Decision,
    ) -> Decision {
        let mut wanted = match self.observe(observation).and_then(|()| observation.intent.goal()) {
            Ok(goal) => self.drive(goal, steer),
            Err(fault) => {
                self.behaviour.pause();
                Decision::stop(Reason::Fault(fault))
            }
        };
        wanted.subgoal = wanted.subgoal.map(|subgoal| self.perception.odometry_origin.to_body(subgoal));
        let near = &self.perception.near;
        let surfaces = if self.behaviour.is_escaping() { near.sensed() } else { near.all() };
        let around = Surroundings {
            surfaces,
            unseen: &near.unseen,
            movers: &near.movers,
            movers_keep_their_line: false,
        };
        self.guard.check_among(wanted, &around)
    }

    /// One step in which a rider decides. The pilot only updates its occupancy grid and tracks, and applies the zones and
    /// the guard.
    pub fn watch(
        &mut self,
        observation: &Observation<'_>,
        decide: impl FnOnce(&Nearby<'_>) -> Decision,
    ) -> Decision {
        let (fault, is_creeping) =
            (self.observe(observation).err(), matches!(observation.intent, Intent::Creep { .. }));
        self.behaviour.pause();
        let context =
            context(&self.guard, self.manner, &self.perception, Goal::new(Point::origin(), 0.0), self.time);
        let wanted = match fault.filter(|_| !is_creeping) {
            Some(fault) => Decision::stop(Reason::Fault(fault)),
            None => self.limiter.apply_to_rider(
                &context,
                &self.perception,
                decide(&nearby(&context, &self.perception)),
            ),
        };
        let near = &self.perception.near;
        if is_creeping {
            // A failed sensor cannot clear its old marks, and they could shut the rider in.
            let walls = if fault == Some(Fault::Lost) { &[] } else { near.walls() };
            let surfaces = [near.echoes(), walls].concat();
            return self
                .guard
                .check_among(wanted, &Surroundings { surfaces: &surfaces, ..Default::default() });
        }
        // A rider watches the people round the chair, and someone may be walking beside it.
        let around = Surroundings {
            surfaces: near.all(),
            unseen: &near.unseen,
            movers: &near.movers,
            movers_keep_their_line: true,
        };
        self.guard.check_among(wanted, &around)
    }

    fn observe(&mut self, observation: &Observation<'_>) -> Result<(), Fault> {
        let Self { guard, perception, .. } = self;
        let result = guard.observe_with(observation, |view| {
            perception.receive(view, (view.time - observation.time).min(0.0))
        });
        self.time += guard.monitor().elapsed().min(1e3);
        perception.update(guard, observation, self.time);
        if result == Err(Fault::TooNear) {
            self.held_until = self.time + SETTLING * guard.rig().scan_interval();
        }
        result.and(if self.time < self.held_until { Err(Fault::TooNear) } else { Ok(()) })
    }

    fn drive(&mut self, goal: Goal, steer: impl FnOnce(&Guidance<'_>) -> Decision) -> Decision {
        let Self { guard, perception, behaviour, limiter, .. } = self;
        // A goal that moves only a little, as when following someone, keeps the present path until a new one is found.
        let angle = |goal: Goal| goal.heading.map_or(0.0, |heading| heading.angle);
        let far =
            if goal.heading.is_some() { goal.tolerance / 2.0 } else { perception.costmap.scale.inscribed };
        let is_new =
            |old: Goal| (old.at - goal.at).norm() > far || wrap(angle(old) - angle(goal)).abs() > 0.01;
        if self.goal.replace(goal).is_none_or(is_new) {
            behaviour.forget(perception);
        }
        let context = context(guard, self.manner, perception, in_own_frame(goal, perception), self.time);
        let context = Context { top_speed: limiter.top_speed.min(context.cruise_speed), ..context };
        limiter.look_out(&context, perception);
        let mut stages = Stages { perception, limiter, elapsed: guard.monitor().elapsed() };
        let wanted = behaviour.step(&context, &mut stages, steer);
        limiter.apply(&context, perception, &behaviour.course, wanted)
    }
}

fn context<'a>(
    guard: &'a Guard,
    manner: Manner,
    perception: &Perception,
    goal: Goal,
    time: f64,
) -> Context<'a> {
    /// In metres or radians a second: what noise leaves of the filtered velocity.
    const STILL: f64 = 0.015;
    let ((soon, motion), velocity, pose) = (guard.foresee(), guard.velocity(), perception.pose);
    // It cruises a little below the guard's limit, so that the guard does not have to act.
    let sight = guard.speed_within_sight(1.0);
    let cruise_speed = if sight < guard.dynamics().max_speed { 0.98 * sight } else { sight };
    Context {
        rig: guard.rig(),
        limits: guard.dynamics(),
        longest_period: guard.longest_period(),
        manner,
        pose,
        soon: pose.then(&soon),
        motion,
        hitch: guard.rig().robot().tow([Pose::default(), soon], guard.monitor().hitch_angles()),
        is_at_rest: motion.is_at_rest() && velocity.speed.abs().max(velocity.turn_rate.abs()) < STILL,
        goal,
        time,
        cruise_speed: cruise_speed.max(1e-3),
        top_speed: cruise_speed,
    }
}

fn in_own_frame(goal: Goal, perception: &Perception) -> Goal {
    let origin: Pose = perception.map_origin;
    // The estimate must be well inside the tolerance for the robot to be inside it.
    let tolerance = (goal.tolerance - 2.0 * perception.localisation.deviation()).max(goal.tolerance / 4.0);
    let placed = Goal::new(origin.to_world(goal.at), tolerance);
    goal.heading.map_or(placed, |heading| placed.facing(heading.angle + origin.heading, heading.tolerance))
}
