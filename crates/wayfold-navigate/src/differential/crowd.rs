//! Keeping a polite distance from movers.
//!
//! A few headings and speeds are played forward against where the movers are expected to be, and the one that makes
//! most progress for the least intrusion is taken. Stopping in time is the guard's part.

use wayfold_control::{Rig, Tracked, Twist};
use wayfold_geom::{Axes, Point, Pose, direction, heading, wrap};

use crate::memory::Memory;

/// From the body to a person.
const POLITE: f64 = 0.5;

/// The ground that a mover will cover in this many seconds is its own.
const RIGHT_OF_WAY: f64 = 1.0;

/// The look ahead: this many steps of this many seconds.
const STEPS: u32 = 20;
const STEP: f64 = 0.25;

const SWERVES_DEG: [f64; 9] = [0.0, 15.0, -15.0, 30.0, -30.0, 55.0, -55.0, 85.0, -85.0];
const PACES: [f64; 4] = [1.0, 0.6, 0.3, 0.0];

/// A heading, in the memory's coordinates, and a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Course {
    pub heading: f64,
    pub speed: f64,
}

pub(super) struct Crowd<'a> {
    pub rig: &'a Rig,
    pub memory: &'a Memory,
    /// As the body sees them.
    pub movers: &'a [Tracked],
    pub pose: Pose,
    pub twist: Twist,
}

impl Crowd<'_> {
    /// What to do in place of heading for the sub-goal at this speed, if that would crowd someone.
    pub fn give_way(&self, subgoal: Point, speed: f64, before: Option<Course>) -> Option<Course> {
        let wanted = Course { heading: heading(subgoal - self.pose.position), speed };
        if self.movers.is_empty() || self.play(wanted, None).0 == 0.0 {
            return None;
        }
        let cost = |course: Course| {
            let (intrusion, end) =
                self.play(course, (course.heading != wanted.heading).then_some(self.memory));
            let (top, off) =
                (self.rig.dynamics().max_speed, wrap(self.pose.heading + end.heading - wanted.heading));
            let progress =
                (self.pose.to_world(end.position) - self.pose.position).dot(&direction(wanted.heading));
            let change = before.map_or(0.0, |before| {
                wrap(course.heading - before.heading).abs() + (course.speed - before.speed).abs() / top
            });
            intrusion - progress / top + 0.4 * off.abs() + 0.25 * change
        };
        let swerves = SWERVES_DEG.map(|swerve| wanted.heading + swerve.to_radians());
        let courses =
            swerves.into_iter().flat_map(|heading| PACES.map(|pace| Course { heading, speed: speed * pace }));
        let halt = Course { heading: self.pose.heading, speed: 0.0 };
        let best =
            courses.chain([halt]).map(|course| (cost(course), course)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, course)| course).filter(|&course| course != wanted)
    }

    /// What a course costs in intrusion, in seconds, and where it ends as the body sees that now.
    fn play(&self, course: Course, walls: Option<&Memory>) -> (f64, Pose) {
        let (limits, body) = (self.rig.dynamics(), &self.rig.robot().footprint);
        let (mut pose, mut twist, mut cost) = (Pose::default(), self.twist, 0.0);
        let eased = |from: f64, to: f64, rate: f64| to.clamp(from - rate * STEP, from + rate * STEP);
        for time in (1..=STEPS).map(|step| f64::from(step) * STEP) {
            let turn = wrap(course.heading - self.pose.heading - pose.heading);
            let turn_rate = limits.turn_rate_for(turn).clamp(-turn.abs() / STEP, turn.abs() / STEP);
            twist = Twist::new(
                eased(twist.speed, course.speed, limits.max_accel),
                eased(twist.turn_rate, turn_rate, limits.max_turn_accel),
            );
            pose = pose.then(&twist.arc(STEP));
            let (axes, fading) = (pose.axes(), 1.0 / (1.0 + time));
            // To be walked into while standing is bad, but to drive into someone is worse.
            let blame = 0.6 + (twist.speed.abs() + (twist.turn_rate * body.reach()).abs()).min(0.4);
            let stopping = limits.delay() + twist.speed.abs() / limits.max_accel + limits.ramp();
            // The guard judges where a stop would end. Cutting in front of someone would have it brake right in their way.
            let halted =
                Pose { position: axes.to_world(Point::new(twist.speed * stopping / 2.0, 0.0)), ..pose }
                    .axes();
            for mover in self.movers {
                let guarded = 2.0 * Tracked::ELBOW_ROOM + 1.2 * mover.doubt * stopping;
                let intrusion = |axes: &Axes, time: f64, wished: f64| {
                    let gap = body
                        .clearance(axes.to_body(mover.center + mover.velocity * time), mover.radius + wished)
                        - mover.radius;
                    (1.0 - gap / wished).min(1.3)
                };
                let intrusion = [
                    (&axes, time, POLITE.max(guarded)),
                    (&halted, time + stopping, guarded),
                    (&halted, time + stopping + RIGHT_OF_WAY, POLITE),
                ]
                .map(|(axes, time, wished)| intrusion(axes, time, wished))
                .into_iter()
                .fold(0.0, f64::max);
                cost +=
                    if intrusion > 1e-9 { 6.0 * blame * fading * intrusion * (0.5 + intrusion) } else { 0.0 };
            }
            let is_cramped = |memory: &Memory| {
                memory.clearance(self.pose.to_world(pose.position)) < memory.scale().turning
            };
            cost += if walls.is_some_and(is_cramped) { 4.0 * fading * blame } else { 0.0 };
        }
        (cost, pose)
    }
}
