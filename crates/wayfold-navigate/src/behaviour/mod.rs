//! The one state machine: it decides what the robot does, checks its progress, runs the recoveries, and gives up.

mod given_route;
mod progress;
mod recovery;
mod state;
mod steering;
mod weave;

use grid_planner::Route;
use wayfold_control::{Decision, Reason, Rig, Twist};
use wayfold_geom::{Point, Vector};

use crate::Guidance;
use crate::context::Context;
use crate::course::Course;
use crate::manoeuvre::{Manoeuvre, Purpose, Status, Trajectory, is_tight};
use crate::perception::Perception;
use crate::plan::{LocalPath, Plan, Planner};
use given_route::{GivenRoute, Progress};
use progress::{Failure, ProgressCheck};
use recovery::Recoveries;
pub(crate) use state::Stages;
use state::{INSPECTED_FROM, State, can_look};
pub(crate) use steering::nearby;

/// In seconds: after this long beside unseen space with no progress, the reason becomes `Blind`.
const BLIND_AFTER: f64 = 10.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Behaviour {
    state: State,
    pub planner: Planner,
    given: Option<GivenRoute>,
    progress: ProgressCheck,
    recoveries: Recoveries,
    /// Where it last looked round.
    looked_from: Option<Point>,
    /// What the robot means to drive.
    pub course: Course,
}

impl Behaviour {
    /// Drops all that was worked out for the goal before.
    pub fn forget(&mut self, perception: &mut Perception) {
        self.planner.forget();
        self.pause();
        self.recoveries = Recoveries::default();
        perception.costmap.scale.blur = perception.costmap.scale.blurs[0];
    }

    /// The robot is not under way to its goal in this step, so any manoeuvre is over.
    pub fn pause(&mut self) {
        self.state = State::Following;
        self.progress.restart();
    }

    pub fn set_route(&mut self, route: Option<&Route>, rig: &Rig) {
        self.given = route.and_then(|route| GivenRoute::new(route, rig));
    }

    /// The trajectory that is being driven, if there is one.
    pub fn trajectory(&self) -> Option<&Trajectory> {
        match &self.state {
            State::Manoeuvring(it) | State::BackingUp(it) | State::Escaping(it) => Some(&it.trajectory),
            _ => self.given.as_ref().map(|given| &given.trajectory),
        }
    }

    pub fn is_escaping(&self) -> bool {
        matches!(self.state, State::Escaping(_))
    }

    pub fn step(
        &mut self,
        context: &Context<'_>,
        stages: &mut Stages<'_>,
        steer: impl FnOnce(&Guidance<'_>) -> Decision,
    ) -> Decision {
        self.course.set([context.soon]);
        let mut goal = context.goal;
        match self.given.as_mut().map(|given| given.step(context, stages.perception)) {
            Some(Progress::Driving(decision)) => {
                self.pause();
                self.set_course(context);
                return decision;
            }
            Some(Progress::Joining(pose)) => goal = pose,
            Some(Progress::Done) => self.given = None,
            None => {}
        }
        let context = &Context { goal, ..*context };
        if let Some(reason) = self.arrive(context).filter(|_| self.given.is_none()) {
            return stand(context, reason);
        }
        let mut decision = self.drive(context, stages, steer);
        self.set_course(context);
        let is_blind = self.progress.stayed > BLIND_AFTER
            && context.motion.twist.speed == 0.0
            && !context.rig.is_coarse()
            && stages.perception.is_hemmed_in(context.rig);
        if is_blind && decision.reason != Reason::Unreachable && !stages.limiter.is_held_by_movers {
            decision.reason = Reason::Blind;
        }
        decision
    }

    fn set_course(&mut self, context: &Context<'_>) {
        let mut course = std::mem::take(&mut self.course);
        if let Some(trajectory) = self.trajectory() {
            course.set([context.soon].into_iter().chain(trajectory.run().map(|knot| knot.pose)));
        }
        self.course = course;
    }

    /// The reason to stand, if the robot is at the goal.
    fn arrive(&mut self, context: &Context<'_>) -> Option<Reason> {
        let (goal, twist) = (context.goal, context.motion.twist);
        let is_slow = twist.speed.abs() < 0.02 && twist.turn_rate.abs() < 0.02;
        let is_well_inside =
            goal.heading.is_none() && (goal.at - context.pose.position).norm() <= goal.tolerance / 2.0;
        // A trajectory is driven to its end, which is the exact goal, and not just to within the tolerances.
        let is_docking = goal.heading.is_some() && self.trajectory().is_some_and(|it| !it.is_done());
        let was_there = matches!(self.state, State::Arrived);
        if is_docking || !goal.is_met_by(context.pose) || !(is_slow || is_well_inside || was_there) {
            return None;
        }
        self.pause();
        self.state = if context.is_at_rest || was_there { State::Arrived } else { State::Following };
        Some(if matches!(self.state, State::Arrived) { Reason::Arrived } else { Reason::Arriving })
    }

    fn drive(
        &mut self,
        context: &Context<'_>,
        stages: &mut Stages<'_>,
        steer: impl FnOnce(&Guidance<'_>) -> Decision,
    ) -> Decision {
        if let Some(decision) = self.escape(context, stages.perception) {
            return decision;
        }
        if stages.perception.tracker.has_seen_movers_lately(context.time)
            && matches!(self.state, State::Unreachable)
        {
            // People move away in time, so try again.
            self.recoveries.restart(Failure::NoPath);
        }
        let plan = self.planner.update(context, &stages.perception.costmap);
        let is_trying = match &self.state {
            State::Following | State::Approaching(_) => true,
            State::Manoeuvring(it) | State::BackingUp(it) => !(it.is_searching() && it.trajectory.is_done()),
            _ => false,
        };
        let (circumscribed, is_held) =
            (stages.perception.costmap.scale.circumscribed, stages.limiter.is_held_by_movers);
        let is_trying = is_trying && matches!(plan, Plan::Path { .. });
        let failure = self.progress.check(context, circumscribed, stages.elapsed, is_trying, is_held);
        match plan {
            Plan::Path { path, open, is_final } => {
                if let Some(failure) = failure {
                    self.recover(failure, context, stages, Some((&path, is_final)));
                }
                self.follow(context, stages, &path, open, is_final, steer)
            }
            Plan::Pending if matches!(self.state, State::Unreachable) => stand(context, Reason::Unreachable),
            Plan::Pending => stand(context, Reason::Planning),
            Plan::NoPath => {
                if !matches!(self.state, State::Waiting(until) if context.time < until) {
                    self.recover(Failure::NoPath, context, stages, None);
                }
                let is_final = matches!(self.state, State::Unreachable)
                    && !stages.perception.tracker.has_seen_movers_lately(context.time);
                match () {
                    _ if is_final => stand(context, Reason::Unreachable),
                    _ if can_look(context) => {
                        Decision::new(weave::swing(context.limits, context.time), Reason::Looking)
                    }
                    _ => stand(context, Reason::Blocked),
                }
            }
        }
    }

    /// The way out, if the body is in a keep-out.
    fn escape(&mut self, context: &Context<'_>, perception: &Perception) -> Option<Decision> {
        /// In metres a second.
        const SLOWLY: f64 = 0.3;
        let (body, layer) = (&context.rig.robot().footprint, perception.costmap.mapped.as_ref()?);
        let is_inside = || {
            perception.near.walls().iter().any(|&point| body.clearance(point, 0.01) < 0.0)
                || layer.map.clearance(layer.to_map(context.pose.position)) < -layer.error
        };
        if !self.is_escaping() && is_inside() {
            self.state = State::Escaping(Manoeuvre::begin(context, perception, Purpose::OutOfKeepout));
        }
        let State::Escaping(manoeuvre) = &mut self.state else { return None };
        let context = &Context { top_speed: context.top_speed.min(SLOWLY), ..*context };
        match manoeuvre.step(context, perception, Purpose::OutOfKeepout) {
            Status::Driving(command) => Some(Decision::new(command, Reason::Retreating)),
            Status::Searching => Some(stand(context, Reason::Planning)),
            status => {
                self.planner.forget();
                self.pause();
                matches!(status, Status::NoRoom).then(|| stand(context, Reason::Blocked))
            }
        }
    }

    /// One step with a path.
    fn follow(
        &mut self,
        context: &Context<'_>,
        stages: &mut Stages<'_>,
        path: &LocalPath,
        mut open: f64,
        is_final: bool,
        steer: impl FnOnce(&Guidance<'_>) -> Decision,
    ) -> Decision {
        self.advance(context, stages.perception, path, is_final);
        let (manoeuvre, purpose) = match &mut self.state {
            State::Manoeuvring(manoeuvre) => (manoeuvre, Purpose::Along(path, is_final)),
            State::BackingUp(manoeuvre) => (manoeuvre, Purpose::MoreRoom),
            &mut State::Looking(since) => {
                return Decision::new(weave::swing(context.limits, context.time - since), Reason::Looking);
            }
            state => {
                if let State::Approaching(gap) = state {
                    let near = INSPECTED_FROM * stages.perception.costmap.scale.circumscribed;
                    open = open.min((*gap - context.soon.position).norm() - near);
                }
                return steering::follow_path(
                    context,
                    stages.perception,
                    path,
                    open,
                    &mut self.course,
                    steer,
                );
            }
        };
        match manoeuvre.step(context, stages.perception, purpose) {
            Status::Driving(command) => {
                let reason = match purpose {
                    Purpose::MoreRoom => Reason::Retreating,
                    _ if context.always_manoeuvres() && manoeuvre.trajectory.rolls_forward() => {
                        Reason::Seeking
                    }
                    _ => Reason::Manoeuvring,
                };
                let mut decision = Decision::new(command, reason);
                decision.subgoal = Some(manoeuvre.trajectory.end().pose.position);
                decision
            }
            Status::Searching => stand(context, Reason::Planning),
            Status::Done => {
                self.state = State::Following;
                stand(context, Reason::Manoeuvring)
            }
            Status::NoRoom => {
                self.recover(Failure::NoRoom, context, stages, Some((path, is_final)));
                stand(context, Reason::Blocked)
            }
        }
    }

    /// Makes the changes of state that do not follow from a failure.
    fn advance(&mut self, context: &Context<'_>, perception: &Perception, path: &LocalPath, is_final: bool) {
        let (costmap, scale, here) = (&perception.costmap, &perception.costmap.scale, context.soon.position);
        let is_over = match &self.state {
            State::Following | State::BackingUp(_) | State::Escaping(_) => false,
            State::Manoeuvring(manoeuvre) => {
                manoeuvre.is_ending(costmap)
                    && costmap.clearance(here) >= scale.cramped
                    && !is_tight(context, costmap, path, is_final)
            }
            State::Looking(since) => context.time > since + weave::cycle(context.limits),
            State::Approaching(gap) => {
                let near = INSPECTED_FROM * scale.circumscribed;
                (gap - here).norm() < 1.1 * near
                    || path.next(4.0 * near).iter().all(|at| (at - gap).norm() > near / 2.0)
            }
            State::Waiting(_) | State::Unreachable | State::Arrived => true,
        };
        let wants_look = match self.state {
            State::Approaching(_) => is_over,
            State::Manoeuvring(_) => {
                can_look(context)
                    && self.looked_from.is_none_or(|from| (from - here).norm() > scale.inscribed)
                    && is_nearing_unseen(context, perception)
            }
            _ => false,
        };
        if wants_look {
            (self.state, self.looked_from) = (State::Looking(context.time), Some(here));
        } else if is_over {
            self.state = State::Following;
        }
        if matches!(self.state, State::Following) && is_tight(context, costmap, path, is_final) {
            self.state =
                State::Manoeuvring(Manoeuvre::begin(context, perception, Purpose::Along(path, is_final)));
        }
    }

    /// Begins the next recovery that can do something, or gives up.
    fn recover(
        &mut self,
        failure: Failure,
        context: &Context<'_>,
        stages: &mut Stages<'_>,
        path: Option<(&LocalPath, bool)>,
    ) {
        self.state =
            self.recoveries.begin_next(failure, context, stages, &mut self.planner.local, path, &self.state);
        if matches!(self.state, State::Looking(_)) {
            self.looked_from = Some(context.pose.position);
        }
    }
}

/// A car's wheels stay as they are.
fn stand(context: &Context<'_>, reason: Reason) -> Decision {
    Decision::new(Twist { steer: context.motion.twist.steer, ..Twist::STOP }, reason)
}

/// Whether driving on a little would bring the body too near to unseen space to turn.
fn is_nearing_unseen(context: &Context<'_>, perception: &Perception) -> bool {
    let (body, costmap, speed) =
        (&context.rig.robot().footprint, &perception.costmap, context.motion.twist.speed);
    let soon = Vector::new(speed * speed.abs() / context.limits.max_accel, 0.0);
    let is_exposed =
        |point: Point| costmap.clearance(context.pose.to_world(point)) > 2.0 * costmap.scale.cell;
    let room = context.rig.margin() + 2.0 * costmap.scale.cell;
    perception.near.unseen.iter().any(|&point| body.clearance(point - soon, room) < room && is_exposed(point))
}
