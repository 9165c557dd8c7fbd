//! When to search for a manoeuvre, and keeping it true to what is sensed while it is driven.

use wayfold_control::{Decision, Goal, Reason, Twist};
use wayfold_geom::{Point, Pose, heading, wrap};

use super::search::{Searched, Searching, Target};
use super::{Knot, Manoeuvre};
use crate::memory::Memory;
use crate::now::Now;
use crate::perception::{Perception, clearance};
use crate::way::{Way, onward};

/// The comparisons of a point with the body that a search may make in a control period of one second.
const WORK_A_SECOND: f64 = 12e6;

/// In turning radii: how far along the way a tight place is noticed, and how far one search goes.
const NOTICED: f64 = 2.5;
const SEARCHED: f64 = 4.5;

/// No manoeuvre leads on from here.
pub(crate) struct NoRoom;

#[derive(Clone, Debug, Default)]
pub(crate) struct Manoeuvrer {
    manoeuvre: Option<Manoeuvre>,
    /// For what follows the manoeuvre's end.
    search: Option<Box<Searching>>,
    is_retreat: bool,
    checked_at: f64,
}

/// Whether steering for a sub-goal would not do, because the body's shape matters.
pub(crate) fn is_tight(memory: &Memory, way: &Way, pose: Pose) -> bool {
    let scale = memory.scale();
    let ahead =
        way.ahead()[0] + onward(way.ahead(), 0, (scale.turning / way.spacing) as usize) - pose.position;
    let must_turn = ahead.norm() > scale.passing && wrap(heading(ahead) - pose.heading).abs() > 1.0;
    (must_turn && memory.clearance(pose.position) < scale.turning)
        || way.next(NOTICED * scale.turning).iter().any(|&point| memory.clearance(point) < scale.cramped)
}

impl Manoeuvrer {
    pub fn is_active(&self) -> bool {
        self.manoeuvre.is_some()
    }

    pub fn is_waiting(&self) -> bool {
        self.search.is_some() && self.manoeuvre.as_ref().is_some_and(Manoeuvre::is_done)
    }

    /// Searches from where the robot could stop: along the way, or without one for more room.
    pub fn begin(&mut self, now: &Now<'_>, perception: &mut Perception, way: Option<&Way>) {
        let scale = *perception.memory.scale();
        let surfaces = perception.surfaces(&now.view, now.pose, NOTICED * scale.turning);
        let coasting = Manoeuvre::coasting(now.rig, now.soon, now.motion, &surfaces, 3.0 * scale.cell);
        self.search_on(now, perception, way, coasting.end());
        (self.manoeuvre, self.is_retreat) = (Some(coasting), way.is_none());
    }

    fn search_on(&mut self, now: &Now<'_>, perception: &mut Perception, way: Option<&Way>, from: Knot) {
        let scale = *perception.memory.scale();
        let target = way.map_or(Target::MoreRoom, |way| {
            target_along(&perception.memory, way, from.pose.position, now.goal)
        });
        let farthest = if let Target::Along(points, _) = &target {
            points.iter().map(|point| (point - now.pose.position).norm()).fold(0.0, f64::max)
        } else {
            0.0
        };
        let mut vicinity = perception.vicinity(&now.view, now.pose, farthest + 2.0 * scale.turning);
        if way.is_none() {
            vicinity.surfaces.append(&mut vicinity.unseen);
        }
        self.search = Some(Box::new(Searching::new(now.rig, scale, vicinity, from, target)));
    }

    /// The next command of the manoeuvre; none once it is over.
    pub fn step(
        &mut self,
        now: &Now<'_>,
        perception: &mut Perception,
        way: &Way,
    ) -> Result<Option<Decision>, NoRoom> {
        let (scale, Some(manoeuvre)) = (*perception.memory.scale(), &mut self.manoeuvre) else {
            return Ok(None);
        };
        let is_on_it = manoeuvre.keep_up(now.soon, now.motion, 2.0 * scale.cell);
        let is_roomy = || {
            perception.memory.clearance(now.soon.position) >= scale.cramped
                && !is_tight(&perception.memory, way, now.soon)
        };
        let is_ending =
            self.search.is_none() && manoeuvre.remaining() < 1.5 * scale.turning && manoeuvre.rolls_forward();
        if (manoeuvre.is_done() && self.search.is_none()) || (!self.is_retreat && is_ending && is_roomy()) {
            *self = Self::default();
            return Ok(None);
        }
        if !is_on_it || (self.search.is_none() && !self.is_retreat && !self.revise(now, perception, way)) {
            self.begin(now, perception, (!self.is_retreat).then_some(way));
        } else if let (Some(search), Some(manoeuvre)) = (&mut self.search, &mut self.manoeuvre) {
            match search.run((WORK_A_SECOND * now.rig.dynamics().period) as usize) {
                Searched::Paused => {}
                Searched::Found(knots) => {
                    manoeuvre.0.extend(&knots[1..]);
                    self.search = None;
                }
                Searched::GaveUp => {
                    *self = Self::default();
                    return Err(NoRoom);
                }
            }
        }
        Ok(self.manoeuvre.as_ref().map(|manoeuvre| {
            let reason = if self.is_retreat { Reason::Retreating } else { Reason::Manoeuvring };
            let (command, reason) = if manoeuvre.is_done() {
                (Twist::STOP, Reason::Planning)
            } else {
                (manoeuvre.command(now), reason)
            };
            let mut decision = Decision::new(command, reason);
            decision.subgoal = Some(manoeuvre.end().pose.position);
            decision
        }))
    }

    /// Searches again for the part that is no longer good, or for what comes next. False if none of it is good.
    fn revise(&mut self, now: &Now<'_>, perception: &mut Perception, way: &Way) -> bool {
        const EVERY: f64 = 0.25;
        let (scale, Some(manoeuvre)) = (*perception.memory.scale(), &mut self.manoeuvre) else {
            return false;
        };
        if now.time < self.checked_at + EVERY {
            return true;
        }
        self.checked_at = now.time;
        let surfaces = perception.surfaces(&now.view, now.pose, (SEARCHED + 1.0) * scale.turning);
        let is_spoilt = |knot: &Knot| {
            let needed = (knot.clearance - 0.004).min((0.6 * knot.clearance).max(now.rig.margin() + 0.004));
            clearance(&now.rig.robot().footprint, knot.pose, &surfaces, needed) < needed
        };
        let (end, committed) = (manoeuvre.end().pose.position, manoeuvre.committed(now.rig, now.motion));
        let spoilt = manoeuvre.0[1..].iter().position(is_spoilt);
        let is_on_way =
            way.next(2.0 * SEARCHED * scale.turning).iter().any(|point| (point - end).norm() < scale.turning);
        let is_final = (end - now.goal.at).norm() <= now.goal.tolerance.max(scale.cell);
        let is_running_out = !is_final
            && manoeuvre.rolls()
            && manoeuvre.remaining() < 2.0 * scale.turning
            && (perception.memory.clearance(end) < scale.turning
                || is_tight(&perception.memory, way, now.soon));
        if spoilt.is_some_and(|at| at < committed) {
            return false;
        }
        if spoilt.is_some() || !(is_on_way || is_final) || is_running_out {
            manoeuvre.0.truncate(committed + 1);
            let from = manoeuvre.end();
            self.search_on(now, perception, Some(way), from);
        }
        true
    }
}

/// The stretch of the way that ends in the open, past the tight places, or as far as one search goes.
fn target_along(memory: &Memory, way: &Way, from: Point, goal: Goal) -> Target {
    let scale = memory.scale();
    let lead_in = (from - way.ahead()[0]).norm();
    let points = way.next(lead_in + SEARCHED * scale.turning);
    let last_tight = points.iter().rposition(|&point| memory.clearance(point) < scale.turning).unwrap_or(0);
    let end = (last_tight + (scale.turning / way.spacing) as usize)
        .max(((lead_in + 2.0 * scale.turning) / way.spacing) as usize);
    let points = &points[..points.len().min(end + 1)];
    let is_near_end = way.is_whole && way.remaining() < points.len() as f64 * way.spacing + scale.turning;
    if is_near_end {
        Target::Along(way.ahead().to_vec(), Some(goal))
    } else {
        Target::Along(points.to_vec(), None)
    }
}
