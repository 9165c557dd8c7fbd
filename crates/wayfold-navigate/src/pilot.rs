//! One period of a navigator with a memory: readings, memory, sub-goal, controller, guard.

use std::f64::consts::PI;

use wayfold_control::{Decision, Fault, Goal, Guard, Intent, Observation, Reason, Rig, Twist, View};
use wayfold_geom::{Point, Pose, direction, heading, wrap};

use crate::course::Course;
use crate::crowd::{Bearing, Crowd};
use crate::locator::Locator;
use crate::scale::Scale;
use crate::senses::Senses;
use crate::stall::Stall;
use crate::tight::{Moment, NoRoom, Tight, is_tight};
use crate::way::{Way, onward};
use crate::{Lead, Memory, Nearby};

/// Beyond this, coordinates have too few digits left for a cell.
const FARTHEST: f64 = 1e9;

/// How hard a pilot drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// Up to the robot's limits.
    Brisk,
    /// At about half of its acceleration, for a rider. The guard still brakes with all of it.
    Gentle,
}

impl Manner {
    /// The share of the robot's acceleration that is planned with.
    pub(crate) fn ease(self) -> f64 {
        match self {
            Self::Brisk => 0.8,
            Self::Gentle => 0.48,
        }
    }
}

/// All of a navigator but its steering: memory, movers, the way to the goal, manoeuvres and the guard.
#[derive(Clone, Debug)]
pub struct Pilot {
    rig: Rig,
    guard: Guard,
    mind: Mind,
}

#[derive(Clone, Debug)]
struct Mind {
    manner: Manner,
    time: f64,
    senses: Senses,
    locator: Locator,
    course: Course,
    tight: Tight,
    stall: Stall,
    yielding: Option<Bearing>,
    /// When a look round with the sonars ends.
    looking_until: f64,
}

impl Pilot {
    /// A pilot that has seen nothing yet.
    pub fn new(rig: Rig, manner: Manner) -> Self {
        let (locator, course, tight, stall) = Default::default();
        let senses = Senses::new(Scale::of(&rig));
        let mind = Mind {
            manner,
            time: 0.0,
            senses,
            locator,
            course,
            tight,
            stall,
            yielding: None,
            looking_until: 0.0,
        };
        Self { guard: Guard::new(rig.clone()), rig, mind }
    }

    /// The map that it has made.
    pub fn memory(&self) -> &Memory {
        &self.mind.senses.memory
    }

    /// Has the way planned again now, and not when it is next due.
    pub fn replan(&mut self) {
        self.mind.course.replan();
    }

    /// One period on the way to a goal. `steer` is called unless the pilot waits or manoeuvres.
    pub fn step(
        &mut self,
        observation: &Observation<'_>,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Decision {
        self.guarded(observation, |mind, nearby, pose| {
            let is_usable = |goal: &Goal| is_in_range(goal.at) && (0.0..FARTHEST).contains(&goal.tolerance);
            match observation.intent {
                Intent::Goal(goal) if is_usable(&goal) => {
                    let (Nearby { rig, view, soon, motion, .. }, at) =
                        (nearby, mind.locator.to_odometry(goal.at));
                    // The estimate must be well inside the tolerance for the robot to be inside it.
                    let tolerance = (goal.tolerance - 2.0 * mind.locator.doubt()).max(goal.tolerance / 4.0);
                    let (goal, time) = (Goal { at, tolerance }, mind.time);
                    mind.drive(&Moment { rig, view, pose, soon: pose.then(&soon), motion, goal, time }, steer)
                }
                _ => Decision::new(Twist::STOP, Reason::Fault(Fault::Intent)),
            }
        })
    }

    /// One period in which the caller decides, and the pilot only remembers and guards.
    pub fn watch(
        &mut self,
        observation: &Observation<'_>,
        decide: impl FnOnce(&Nearby<'_>) -> Decision,
    ) -> Decision {
        self.guarded(observation, |mind, nearby, _| {
            mind.tight = Tight::default();
            mind.stall.excuse(mind.time);
            decide(&Nearby { surfaces: &mind.senses.near.surfaces, movers: &mind.senses.movers, ..nearby })
        })
    }

    fn guarded(
        &mut self,
        observation: &Observation<'_>,
        decide: impl FnOnce(&mut Mind, Nearby<'_>, Pose) -> Decision,
    ) -> Decision {
        let Self { rig, guard, mind } = self;
        let observation =
            &Observation { pose: observation.pose.filter(|pose| is_in_range(pose.position)), ..*observation };
        mind.time += rig.dynamics().period;
        let wanted = if let (Ok(view), Some(pose)) = (View::new(rig, observation), observation.pose) {
            let (soon, motion) = guard.foresee(observation.velocity);
            let horizon = guard
                .horizon(motion.twist.speed.abs().max(observation.velocity.speed.abs()))
                .max(4.0 * rig.robot().footprint.reach());
            let only_sure = mind.course.wants_only_sure(mind.time);
            mind.senses.take_in(rig, &view, pose, horizon, only_sure);
            mind.locator.update(pose, observation.fix);
            let wanted = decide(mind, Nearby { rig, view, surfaces: &[], movers: &[], soon, motion }, pose);
            if mind.manner == Manner::Gentle { eased(rig, motion.twist, wanted) } else { wanted }
        } else {
            // The guard finds the same fault, and names it.
            mind.stall.excuse(mind.time);
            Decision::new(Twist::STOP, Reason::Blocked)
        };
        guard.pass_knowing(wanted, observation, &mind.senses.surroundings())
    }
}

fn is_in_range(point: Point) -> bool {
    point.x.abs() < FARTHEST && point.y.abs() < FARTHEST
}

/// Holds the change of speed, and the sideways pull in a turn, to what is gentle.
fn eased(rig: &Rig, now: Twist, mut wanted: Decision) -> Decision {
    let (limits, Twist { speed, turn_rate }) = (rig.dynamics(), wanted.command);
    let accel = Manner::Gentle.ease() * limits.max_accel;
    // Under a jerk limit, this is how far off a target speed must be for the robot to head for it at that rate.
    let change = |accel: f64| {
        accel
            * limits.period
            * limits.max_jerk.map_or(1.0, |jerk| (accel / (jerk * limits.period)).midpoint(1.0).max(1.0))
    };
    let most = (now.speed.abs() + change(accel)).min(accel / turn_rate.abs());
    let is_urgent = matches!(wanted.reason, Reason::Yielding | Reason::Released | Reason::Fault(_));
    let slowing = if is_urgent { f64::MAX } else { change(1.4 * accel) };
    wanted.command.speed = speed.clamp(-most, most).clamp(now.speed - slowing, now.speed + slowing);
    wanted
}

impl Mind {
    fn drive(&mut self, now: &Moment<'_>, steer: impl FnOnce(&Lead<'_>) -> Decision) -> Decision {
        let (stand, scale) = (|reason| Decision::new(Twist::STOP, reason), *self.senses.memory.scale());
        if self.course.aim(
            now.goal,
            scale.cell
                + 6.0 * self.locator.doubt()
                + if self.locator.doubt() > 0.0 {
                    0.2 * (now.goal.at - now.pose.position).norm()
                } else {
                    0.0
                },
        ) {
            self.tight = Tight::default();
        }
        let (distance, is_slow) =
            ((now.goal.at - now.pose.position).norm(), now.motion.twist.speed.abs() < 0.02);
        if distance <= now.goal.tolerance * if is_slow { 1.0 } else { 0.5 } {
            self.stall.excuse(now.time);
            return stand(Reason::Arrived);
        }
        let open = match self.course.update(now.rig, &mut self.senses.memory, now.soon, now.goal, now.time) {
            Ok(open) => open,
            Err(reason) => {
                self.stall.excuse(now.time);
                self.tight = Tight::default();
                // People do not stand in the way for ever.
                let reason = if reason == Reason::Unreachable && self.senses.has_seen_movers_lately() {
                    Reason::Blocked
                } else {
                    reason
                };
                return if reason == Reason::Blocked && now.rig.sensor().cone().is_some() {
                    self.look(now)
                } else {
                    stand(reason)
                };
            }
        };
        let Some(way) = self.course.way.take() else { return stand(Reason::Planning) };
        let decision = self.along(now, &way, open, steer);
        let narrowest = way
            .next(4.0 * scale.turning)
            .iter()
            .skip((scale.passing / way.spacing) as usize)
            .copied()
            .min_by(|&a, &b| self.senses.memory.clearance(a).total_cmp(&self.senses.memory.clearance(b)));
        self.course.way = Some(way);
        decision.unwrap_or_else(|NoRoom| {
            narrowest.into_iter().for_each(|place| self.course.bar(place, now.time));
            stand(Reason::Blocked)
        })
    }

    fn along(
        &mut self,
        now: &Moment<'_>,
        way: &Way,
        open: f64,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Result<Decision, NoRoom> {
        let (scale, is_sonar) = (*self.senses.memory.scale(), now.rig.sensor().cone().is_some());
        let is_crowded =
            self.senses.movers.iter().any(|mover| mover.center.coords.norm() < scale.turning + 2.0);
        if is_crowded || self.tight.is_waiting() || now.time < self.looking_until {
            self.stall.excuse(now.time);
        }
        match self.stall.check(now.pose, scale.turning, PI / now.rig.dynamics().max_turn_rate, now.time) {
            Some(stalls) if is_sonar && stalls % 2 == 1 => self.looking_until = now.time + self.weave(now).1,
            Some(stalls) => match if is_sonar { stalls / 2 } else { stalls } {
                count if count % 8 == 0 => return Err(NoRoom),
                count => self.tight.begin(now, &mut self.senses, (count % 2 == 1).then_some(way)),
            },
            None if !self.tight.is_active() && is_tight(&self.senses.memory, way, now.soon) => {
                self.tight.begin(now, &mut self.senses, Some(way))
            }
            None => {}
        }
        if now.time < self.looking_until {
            self.tight = Tight::default();
            return Ok(self.look(now));
        }
        Ok(self.tight.step(now, &mut self.senses, way)?.unwrap_or_else(|| self.lead(now, way, open, steer)))
    }

    /// The swing of the heading that sweeps sonars over the gaps between them, just now, and how long one takes.
    fn weave(&self, now: &Moment<'_>) -> (f64, f64) {
        const SWING: f64 = 0.22;
        let limits = now.rig.dynamics();
        let rate = (0.5 * limits.max_turn_accel / SWING).sqrt().min(0.8 * limits.max_turn_rate / SWING);
        (SWING * libm::sin(rate * now.time), 2.0 * PI / rate)
    }

    fn look(&self, now: &Moment<'_>) -> Decision {
        let (swing, duration) = self.weave(now);
        Decision::new(Twist::new(0.0, 1.5 * swing * 2.0 * PI / duration), Reason::Looking)
    }

    fn lead(
        &mut self,
        now: &Moment<'_>,
        way: &Way,
        open: f64,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Decision {
        let (Senses { memory, near, movers, .. }, limits) = (&self.senses, now.rig.dynamics());
        let (scale, here) = (memory.scale(), now.soon.position);
        let braking = limits.max_accel * self.manner.ease();
        let sight = 2.0 * scale.turning + limits.max_speed * limits.max_speed / limits.max_accel;
        let farthest = way.farthest_in_sight(memory, here, sight);
        let (mut subgoal, after) =
            (way.ahead()[farthest], onward(way.ahead(), farthest, (scale.comfort / way.spacing) as usize));
        let bend = if after.norm() > scale.passing {
            wrap(heading(after) - heading(subgoal - here)).abs()
        } else {
            0.0
        };
        let for_bend = (limits.max_turn_rate * scale.comfort / bend).min(limits.max_speed);
        let to_bend = ((subgoal - here).norm() - scale.comfort).max(0.0);
        let to_end = if open < way.remaining() { open } else { open.max((subgoal - here).norm()) };
        let mut speed = limits
            .stopping_speed(to_end * braking / limits.max_accel)
            .min((for_bend * for_bend + 2.0 * braking * to_bend).sqrt());
        let crowd = Crowd { rig: now.rig, memory, movers, pose: now.pose, twist: now.motion.twist };
        self.yielding = crowd.give_way(subgoal, speed, self.yielding);
        let mut aim = heading(subgoal - here);
        if let Some(bearing) = self.yielding {
            (aim, speed) = (bearing.heading, bearing.speed);
        }
        let lane = Pose { position: Point::origin(), heading: aim - now.pose.heading }.axes();
        let ahead = near
            .unseen
            .iter()
            .map(|&point| lane.to_body(point))
            .filter(|point| point.x > 0.0 && point.y.abs() < scale.passing);
        if let Some(seen) =
            ahead.map(|point| point.x).reduce(f64::min).filter(|_| now.rig.sensor().cone().is_some())
        {
            // It must stay where it can still turn, or it could never see more.
            speed = speed.min(limits.stopping_speed(seen - scale.turning - scale.cell));
            aim += self.weave(now).0;
        }
        subgoal = here + direction(aim) * (subgoal - here).norm();
        let nearby = Nearby {
            rig: now.rig,
            view: now.view,
            surfaces: &near.surfaces,
            movers,
            soon: now.pose.step_to(&now.soon),
            motion: now.motion,
        };
        let mut decision = steer(&Lead {
            subgoal: now.soon.to_body(subgoal),
            distance: way.remaining() + (way.ahead()[0] - here).norm(),
            speed,
            nearby,
        });
        decision.subgoal = Some(subgoal);
        decision.reason = if self.yielding.is_some() { Reason::Yielding } else { decision.reason };
        decision
    }
}
