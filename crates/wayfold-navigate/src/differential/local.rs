//! Choosing, each period, between waiting, looking, manoeuvring and leading the controller along the way.

use std::f64::consts::PI;

use wayfold_control::{Decision, Reason, Rig};
use wayfold_geom::{Point, Pose, direction, heading};

use super::crowd::{Course, Crowd};
use super::stall::Stall;
use super::weave::Weave;
use crate::manoeuvre::{Manoeuvrer, NoRoom, is_tight};
use crate::now::Now;
use crate::perception::Perception;
use crate::way::{Way, WayFinder};
use crate::{Lead, Manner, Nearby};

/// After this many stalls in one place, the way is taken to be too narrow there.
const MOST_STALLS: u32 = 8;

/// In turning radii: from how near sonars look at a gap before it is barred.
const INSPECTED_FROM: f64 = 1.2;

/// A mover within this of the turning circle is excuse enough for standing.
const CROWDED: f64 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct LocalDriver {
    manner: Manner,
    pub finder: WayFinder,
    manoeuvrer: Manoeuvrer,
    stall: Stall,
    weave: Weave,
    yielding: Option<Course>,
    /// A gap that seems too narrow to sonars from afar, and is to be looked at from nearer.
    inspecting: Option<Point>,
}

impl LocalDriver {
    pub fn new(rig: &Rig, manner: Manner) -> Self {
        let (finder, manoeuvrer, stall) = Default::default();
        Self {
            manner,
            finder,
            manoeuvrer,
            stall,
            weave: Weave::new(rig.dynamics()),
            yielding: None,
            inspecting: None,
        }
    }

    /// Drops all that was worked out for the goal before.
    pub fn forget(&mut self, time: f64) {
        self.finder.forget();
        self.pause(time);
        (self.yielding, self.inspecting) = (None, None);
    }

    /// The robot is not under way in this period, so any manoeuvre is over and standing is no stall.
    pub fn pause(&mut self, time: f64) {
        self.manoeuvrer = Manoeuvrer::default();
        self.stall.excuse(time);
    }

    pub fn step(
        &mut self,
        now: &Now<'_>,
        perception: &mut Perception,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Decision {
        let (distance, is_slow) =
            ((now.goal.at - now.pose.position).norm(), now.motion.twist.speed.abs() < 0.02);
        if distance <= now.goal.tolerance * if is_slow { 1.0 } else { 0.5 } {
            self.pause(now.time);
            return Decision::stop(Reason::Arrived);
        }
        if perception.is_dazzled(now.pose) {
            self.pause(now.time);
            return Decision::stop(Reason::Looking);
        }
        if perception.has_seen_movers_lately() {
            self.finder.keep_hoping();
        }
        let (way, open) = match self.finder.update(now, &mut perception.memory) {
            Ok(found) => found,
            Err(reason) => {
                self.pause(now.time);
                return match reason {
                    // People do not stand in the way for ever.
                    Reason::Unreachable if perception.has_seen_movers_lately() => {
                        Decision::stop(Reason::Blocked)
                    }
                    Reason::Blocked if now.rig.sensor().is_sonar() => self.weave.look(now.time),
                    reason => Decision::stop(reason),
                };
            }
        };
        let is_crowded = perception
            .movers
            .iter()
            .any(|mover| mover.center.coords.norm() < perception.memory.scale().turning + CROWDED);
        if is_crowded || self.manoeuvrer.is_waiting() || self.weave.is_looking(now.time) {
            self.stall.excuse(now.time);
        }
        if let Some(left) = self.approach_gap(now, perception, &way) {
            return self.lead(now, perception, &way, open.min(left), steer);
        }
        match self.recover(now, perception, &way) {
            Ok(Some(decision)) => decision,
            Ok(None) => self.lead(now, perception, &way, open, steer),
            Err(NoRoom) if is_crowded => Decision::stop(Reason::Yielding),
            Err(NoRoom) => {
                let gap = way.narrowest(&perception.memory);
                if now.rig.sensor().is_sonar()
                    && !self.weave.has_looked_near(now.pose.position, perception.memory.scale().passing)
                {
                    self.inspecting = Some(gap);
                } else {
                    self.finder.bar(gap, now.time);
                }
                Decision::stop(Reason::Blocked)
            }
        }
    }

    /// How far it still is to where a gap is to be inspected from. There, it begins the look.
    fn approach_gap(&mut self, now: &Now<'_>, perception: &Perception, way: &Way) -> Option<f64> {
        let (gap, near) = (self.inspecting.take()?, INSPECTED_FROM * perception.memory.scale().turning);
        let left = (gap - now.soon.position).norm() - near;
        let is_on_way = way.next(4.0 * near).iter().any(|point| (point - gap).norm() < near / 2.0);
        if left > 0.1 * near && is_on_way && self.stall.check(now, near, 0.0).is_none() {
            self.inspecting = Some(gap);
            return Some(left);
        }
        self.weave.begin_look(now.time, now.pose.position);
        None
    }

    /// What to do if plain steering will not do. Stalls in a row get a manoeuvre and a retreat in turn, and with
    /// sonars a look round before each.
    fn recover(
        &mut self,
        now: &Now<'_>,
        perception: &mut Perception,
        way: &Way,
    ) -> Result<Option<Decision>, NoRoom> {
        let (scale, about_turn) = (*perception.memory.scale(), PI / now.rig.dynamics().max_turn_rate);
        let stalls = self.stall.check(now, scale.turning, about_turn);
        let wants_look = || {
            stalls.is_some_and(|stalls| stalls % 2 == 1)
                || (self.manoeuvrer.is_active()
                    && perception.is_nearing_unseen(now)
                    && !self.weave.has_looked_near(now.pose.position, scale.passing))
        };
        if now.rig.sensor().is_sonar() && wants_look() {
            self.weave.begin_look(now.time, now.pose.position);
        }
        if self.weave.is_looking(now.time) {
            self.manoeuvrer = Manoeuvrer::default();
            return Ok(Some(self.weave.look(now.time)));
        }
        match stalls.map(|stalls| if now.rig.sensor().is_sonar() { stalls / 2 } else { stalls }) {
            Some(stalls) if stalls.is_multiple_of(MOST_STALLS) => {
                self.manoeuvrer = Manoeuvrer::default();
                return Err(NoRoom);
            }
            Some(stalls) => self.manoeuvrer.begin(now, perception, (stalls % 2 == 1).then_some(way)),
            None if !self.manoeuvrer.is_active() && is_tight(&perception.memory, way, now.soon) => {
                self.manoeuvrer.begin(now, perception, Some(way))
            }
            None => {}
        }
        self.manoeuvrer.step(now, perception, way)
    }

    fn lead(
        &mut self,
        now: &Now<'_>,
        perception: &Perception,
        way: &Way,
        open: f64,
        steer: impl FnOnce(&Lead<'_>) -> Decision,
    ) -> Decision {
        let (Perception { memory, near, movers, .. }, limits, here) =
            (perception, now.rig.dynamics(), now.soon.position);
        let (subgoal, speed) = way.subgoal(memory, here, open, limits, self.manner.ease());
        let speed = speed.min(now.top_speed);
        let crowd = Crowd { rig: now.rig, memory, movers, pose: now.pose, twist: now.motion.twist };
        self.yielding = crowd.give_way(subgoal, speed, self.yielding);
        let mut course = self.yielding.unwrap_or(Course { heading: heading(subgoal - here), speed });
        if now.rig.sensor().is_sonar() {
            let (scale, lane) =
                (memory.scale(), Pose::new(0.0, 0.0, course.heading - now.pose.heading).axes());
            let is_in_lane = |point: &Point| point.x > 0.0 && point.y.abs() < scale.passing;
            let unseen = near.unseen.iter().map(|&point| lane.to_body(point)).filter(is_in_lane);
            if let Some(seen) = unseen.map(|point| point.x).reduce(f64::min) {
                // It must stay where it can still turn, or it could never see more.
                course.speed = course.speed.min(limits.stopping_speed(seen - scale.turning - scale.cell));
                course.heading += self.weave.offset(now.time);
            }
        }
        let subgoal = here + direction(course.heading) * (subgoal - here).norm();
        let (rig, view, soon, motion) = (now.rig, now.view, now.pose.step_to(&now.soon), now.motion);
        let mut decision = steer(&Lead {
            subgoal: now.soon.to_body(subgoal),
            distance: way.distance_from(here),
            speed: course.speed,
            nearby: Nearby { rig, view, surfaces: &near.surfaces, movers, soon, motion },
        });
        decision.subgoal = Some(subgoal);
        decision.reason = if self.yielding.is_some() { Reason::Yielding } else { decision.reason };
        decision
    }
}
