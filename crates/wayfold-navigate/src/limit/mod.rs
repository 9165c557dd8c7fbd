//! The speed limit, which runs before the guard: for the sensors' range, zones, people who may step out, and movers. It
//! looks along the course that the robot means to drive, so that it slows early and the guard seldom has to act.

mod movers;
mod people;
mod zones;

use wayfold_control::{Decision, Reason, Tracked, Twist};
use wayfold_geom::{Edge, Point, Vector, cross};

use crate::Mover;
use crate::braking::{Braking, WALKING_SPEED};
use crate::context::Context;
use crate::costmap::Berth;
use crate::course::Course;
use crate::perception::Perception;
use movers::Traffic;
use people::{Risk, Risks};
use zones::{keeping_one_way, zone_speed};

/// In metres a second: the speed at which the robot may meet someone who steps into it.
const MEETING_SPEED: f64 = 0.3;

/// In metres: someone may walk into this much of the front of a body that comes out past a corner. If more of it sticks
/// out, they will have seen it.
const EXPOSED: f64 = 0.9;
/// In metres: the robot does not move while someone who has walked up to it is this near.
const TOUCHING: f64 = 0.1;
/// In metres: someone who stands this far behind the body can no longer step into its way.
const LEFT_BEHIND: f64 = 0.5;
/// In seconds: someone who has just stopped is likely to go on. The robot speeds up to the meeting speed over this time.
const SETTLING: f64 = 10.0;

#[derive(Clone, Debug)]
pub(crate) struct SpeedLimiter {
    risks: Risks,
    /// Where movers have kept the robot waiting, each with its radius and until when it is given a berth.
    busy: Vec<(Edge, f64, f64)>,
    pace: f64,
    /// When a mover was last right beside a trailer.
    trailer_met_at: f64,
    /// Of the latest step.
    pub top_speed: f64,
    pub is_held_by_movers: bool,
}

impl Default for SpeedLimiter {
    fn default() -> Self {
        Self {
            risks: Risks::default(),
            busy: Vec::new(),
            pace: 1.0,
            trailer_met_at: f64::MIN,
            top_speed: f64::MAX,
            is_held_by_movers: false,
        }
    }
}

impl SpeedLimiter {
    /// Makes paths go round where movers pace to and fro, for a while.
    pub fn avoid_traffic(&mut self, perception: &Perception, time: f64) {
        const FOR: f64 = 40.0;
        self.busy.extend(perception.tracker.spans().map(|(span, radius)| (span, radius, time + FOR)));
    }

    /// Finds where people may be, and adds a cost round them to the costmap.
    pub fn look_out(&mut self, context: &Context<'_>, perception: &mut Perception) {
        let (braking, time, top) =
            (Braking::of(context, perception.tracker.clutter()), context.time, context.cruise_speed);
        if context.rig.has_people() {
            self.risks.update(perception, Course::LONGEST, time);
        }
        self.busy.retain(|&(.., until)| time < until);
        // Among walls, going round someone who paces is seldom quicker than crossing while they are away.
        let costmap = &perception.costmap;
        let is_in_the_open = |(span, _): &(Edge, f64)| {
            let around = span.bounds().grown(2.0 * costmap.scale.circumscribed);
            costmap.surfaces_in(around).all(|surface| span.is_near(surface, 0.5))
        };
        let spans: Vec<_> = perception.tracker.spans().filter(is_in_the_open).collect();
        let (berths, side) = (&mut perception.costmap.berths, perception.costmap.scale.inscribed);
        berths.begin(context.pose.position, braking, top);
        let mut add = |stretch, velocity, radius: f64, least_speed| {
            berths.add(Berth { stretch, velocity, radius: radius + side, least_speed });
        };
        for (at, radius) in self.risks.all.iter().filter_map(|risk| Some((risk.at, risk.radius?))) {
            add(Edge::new(at, at), Vector::zeros(), radius, MEETING_SPEED);
        }
        for &(span, radius, _) in &self.busy {
            add(span, Vector::zeros(), radius + 0.5, MEETING_SPEED / 3.0);
        }
        for (span, radius) in spans {
            add(span, Vector::zeros(), radius, MEETING_SPEED);
        }
        for Mover { center, radius, velocity } in perception.tracker.movers(time) {
            // Waiting for someone who crosses the way costs little, as they soon pass.
            let way = (context.goal.at - context.pose.position).try_normalize(1e-9).unwrap_or_default();
            let crossing = (cross(way, velocity).abs() / (WALKING_SPEED / 2.0)).min(1.0);
            let least_speed = MEETING_SPEED.max(crossing * top);
            add(Edge::new(center, center + velocity), velocity, radius, least_speed);
        }
    }

    /// Slows a decision on the way to a goal, and makes it as gentle as the manner asks.
    pub fn apply(
        &mut self,
        context: &Context<'_>,
        perception: &Perception,
        course: &Course,
        wanted: Decision,
    ) -> Decision {
        let (limits, braking) = (context.limits, Braking::of(context, perception.tracker.clutter()));
        let [planned, firm] = self.speeds_past_risks(context, perception, course, wanted.command);
        let is_near = |mover: &Tracked| (mover.center - context.pose.position).norm() < 1.5 * Course::LONGEST;
        let movers: Vec<_> = perception.tracker.discs(context.time).filter(is_near).collect();
        let (traffic, top) = (Traffic { context, course, movers: &movers, braking }, context.cruise_speed);
        let mut safe = top;
        self.pace = if movers.is_empty() {
            1.0
        } else {
            safe = traffic.speed_now(top);
            traffic.pace(top, self.pace)
        };
        // Someone who steps between two trailers is hidden by them, and must have time to come out.
        if traffic.is_beside_trailer() {
            self.trailer_met_at = context.time;
        }
        if context.time < self.trailer_met_at + SETTLING {
            safe = 0.0;
        }
        let among_movers = safe.min(self.pace * top);
        self.top_speed = planned.min(among_movers).min(zone_speed(context, perception));
        self.is_held_by_movers = among_movers.min(firm) < (MEETING_SPEED / 2.0).min(top / 2.0);
        let mut decision = Decision::clone(&wanted);
        decision.command = wanted.command.at_most(self.top_speed);
        decision = context.manner.smooth(limits, context.motion.twist, decision);
        // These limits come after the smoothing, so safety overrides comfort. The limit for people holds for every point of
        // the body.
        let people = if safe < top {
            safe.min(firm)
        } else if firm < MEETING_SPEED {
            firm
        } else {
            f64::MAX
        };
        decision.command = decision.command.at_most(firm);
        decision.command =
            slowed_to(context, decision.command, people.min(zone_speed(context, perception)), top);
        decision.command = keeping_one_way(context, perception, braking, decision.command);
        if matches!(
            wanted.reason,
            Reason::Seeking
                | Reason::Avoiding
                | Reason::FollowingWall
                | Reason::Turning
                | Reason::Manoeuvring
        ) {
            let is_binding = |limit: f64| limit < 0.95 * top && wanted.command.speed.abs() > 0.9 * limit;
            decision.reason = match () {
                () if among_movers.min(firm) < 0.02 => Reason::Waiting,
                () if is_binding(among_movers) && among_movers <= planned => Reason::Yielding,
                () if is_binding(planned) && wanted.reason != Reason::Manoeuvring => Reason::Passing,
                () => wanted.reason,
            };
        }
        decision
    }

    /// Under a joystick only the zones' limits apply. The rider is responsible for people.
    pub fn apply_to_rider(
        &self,
        context: &Context<'_>,
        perception: &Perception,
        mut wanted: Decision,
    ) -> Decision {
        let zone = zone_speed(context, perception);
        wanted.command = wanted.command.at_most(zone);
        wanted = context.manner.smooth(context.limits, context.motion.twist, wanted);
        wanted.command = slowed_to(context, wanted.command, zone, context.limits.max_speed);
        wanted
    }

    /// The highest speeds from which the robot can slow in time wherever someone may step out: with gentle and with firm
    /// braking.
    fn speeds_past_risks(
        &self,
        context: &Context<'_>,
        perception: &Perception,
        course: &Course,
        command: Twist,
    ) -> [f64; 2] {
        let (body, braking, top) = (
            &context.rig.robot().footprint,
            Braking::of(context, perception.tracker.clutter()),
            context.cruise_speed,
        );
        let (gear, mut speeds) = (if command.speed < 0.0 { -1.0 } else { 1.0 }, [top; 2]);
        let onward = context.pose.to_world(Point::new(gear * 3.0 * body.reach(), 0.0));
        if context.rig.has_people() && !context.rig.is_coarse() && !perception.looks_towards(onward) {
            speeds = [top.min(MEETING_SPEED); 2];
        }
        let (accels, widest) = ([context.manner.accel(context.limits), braking.accel], braking.gap_for(top));
        let lead = context.motion.twist.speed.abs() * (context.limits.period + context.limits.ramp() / 2.0);
        let farthest = top * top / (2.0 * accels[0]) + braking.distance(top);
        let (lidar, bounds) = (context.rig.sensor().mount().position, body.bounds());
        let nose = if gear < 0.0 { lidar.x - bounds.min.x } else { bounds.max.x - lidar.x }.max(0.0);
        let tail = if gear < 0.0 { bounds.max.x } else { -bounds.min.x };
        for &Risk { at, radius, stopped, .. } in &self.risks.all {
            let settled = stopped.map_or(1.0, |stopped| ((context.time - stopped) / SETTLING).min(1.0));
            let least =
                if radius.is_some() && perception.is_new() { 0.0 } else { MEETING_SPEED * settled.powi(3) };
            for (number, pose) in course.0.iter().enumerate().take((farthest / Course::SPACING) as usize + 1)
            {
                let (mut point, reach) = (pose.to_body(at), widest + radius.unwrap_or(0.0));
                if radius.is_none() {
                    // Someone steps in from the edge of the corner's shadow, at the front of the body.
                    let ahead = gear * (point.x - lidar.x);
                    if ahead <= 0.0 || ahead > nose + Course::SPACING {
                        continue;
                    }
                    point = lidar + (point - lidar) * ((nose - EXPOSED) / ahead).max(1.0);
                }
                if gear * point.x < -tail - radius.unwrap_or(0.0) - LEFT_BEHIND {
                    continue;
                }
                let gap = body.clearance(point, reach) - radius.unwrap_or(0.0);
                let least = if stopped.is_some() && number == 0 && gap < TOUCHING { 0.0 } else { least };
                // For someone in sight the robot must be able to stop. At a corner, where there is usually nobody, it
                // need only slow to the meeting speed.
                let there =
                    (braking.speed_at(gap) + if radius.is_some() { 0.0 } else { MEETING_SPEED }).max(least);
                // That speed is for a stop that ends at this pose, so it applies from one stopping distance before the
                // pose.
                let run = (number as f64 * Course::SPACING - braking.distance(there) - lead).max(0.0);
                if there < speeds[1] && gap < widest {
                    speeds = [0, 1]
                        .map(|kind| speeds[kind].min((there * there + 2.0 * accels[kind] * run).sqrt()));
                }
            }
        }
        speeds
    }
}

/// On the same arc, with no point of any body faster than `limit`, unless that is the `top` speed anyway.
fn slowed_to(context: &Context<'_>, command: Twist, limit: f64, top: f64) -> Twist {
    let fastest =
        context.rig.robot().fastest_point(Vector::new(command.speed, 0.0), command.turn_rate, context.hitch);
    if limit < top && fastest > limit { command.scaled(limit / fastest) } else { command }
}
