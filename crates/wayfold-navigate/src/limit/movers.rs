//! The speed among movers. A few speeds along the course are rolled out against the movers' predicted motion. The best is
//! the one that gets farthest, with the least hard braking and the fewest close passes.

use wayfold_control::Tracked;
use wayfold_geom::Footprint;

use crate::braking::Braking;
use crate::context::Context;
use crate::course::Course;

/// Gaps from the body to a mover, in metres: what is added to the guard's, and the gap below which a pass has a cost.
const SPARE: f64 = 0.05;
const POLITE: f64 = 0.5;

/// The look ahead: this many steps of this many seconds.
const STEPS: u32 = 16;
const STEP: f64 = 0.3;

/// Shares of the top speed.
const PACES: [f64; 6] = [1.0, 0.8, 0.6, 0.4, 0.2, 0.0];

pub(super) struct Traffic<'a> {
    pub context: &'a Context<'a>,
    pub course: &'a Course,
    /// In the pilot's frame.
    pub movers: &'a [Tracked],
    pub braking: Braking,
}

impl Traffic<'_> {
    fn body(&self) -> &Footprint {
        &self.context.rig.robot().footprint
    }

    /// The highest speed, at this `distance` along the course and this `time` ahead, from which the robot is at rest before
    /// any mover can reach it.
    fn safe_speed(&self, distance: f64, speed: f64, time: f64) -> f64 {
        let places = [distance, distance + self.braking.distance(speed)].map(|along| self.course.at(along));
        let kept = self.context.rig.margin() + Tracked::ELBOW_ROOM + SPARE;
        let allowed = |mover: &Tracked| {
            let center = mover.center + mover.velocity * time;
            let gap = |pose: &wayfold_geom::Axes| self.body().clearance(pose.to_body(center), f64::MAX);
            let seconds =
                (places.iter().map(gap).fold(f64::MAX, f64::min) - mover.radius - kept) / mover.top_speed;
            self.braking.accel * (seconds - self.braking.reaction)
        };
        self.movers.iter().map(allowed).fold(f64::MAX, f64::min).max(0.0)
    }

    /// Whether a mover is within a step of a trailer.
    pub fn is_beside_trailer(&self) -> bool {
        let Context { rig, soon, hitch, .. } = *self.context;
        rig.robot().bodies(soon, hitch).skip(1).any(|(body, pose)| {
            let is_near = |mover: &Tracked| {
                body.clearance(pose.to_body(mover.center), f64::MAX) < mover.radius + POLITE
            };
            self.movers.iter().any(is_near)
        })
    }

    /// The highest safe speed now. The place of the stop depends on the speed, so it is found by bisection.
    pub fn speed_now(&self, top: f64) -> f64 {
        let is_safe = |speed: f64| self.safe_speed(0.0, speed, 0.0) >= speed;
        if is_safe(top) {
            return top;
        }
        let halve = |(low, high): (f64, f64), _| {
            let middle = low.midpoint(high);
            if is_safe(middle) { (middle, high) } else { (low, middle) }
        };
        (0..8).fold((0.0, top), halve).0
    }

    /// The best share of the `top` speed, given that of the step `before`.
    pub fn pace(&self, top: f64, before: f64) -> f64 {
        /// In seconds: the cost of changing from standing to the top speed. It keeps the choice from flickering.
        const STEADINESS: f64 = 0.6;
        let cost = |pace: f64| self.rollout_cost(pace * top) + STEADINESS * (pace - before).abs();
        PACES
            .into_iter()
            .map(|pace| (cost(pace), pace))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(1.0, |best| best.1)
    }

    /// The cost, in seconds, of a rollout that aims for this speed.
    fn rollout_cost(&self, wanted: f64) -> f64 {
        let (context, firm) = (self.context, self.braking.accel * STEP);
        let (gentle, top) = (context.manner.accel(context.limits) * STEP, context.cruise_speed);
        let (mut speed, mut distance, mut cost) = (context.motion.twist.speed.abs(), 0.0, 0.0);
        for time in (1..=STEPS).map(|step| f64::from(step) * STEP) {
            let eased = wanted.clamp(speed - gentle, speed + gentle);
            let next =
                eased.min(self.safe_speed(distance + speed * STEP, speed, time).max(speed - firm)).max(0.0);
            let harshness = (speed - next - gentle).max(0.0) / top;
            (distance, speed) = (distance + speed.midpoint(next) * STEP, next);
            let pose = self.course.at(distance);
            let crowding = |mover: &Tracked| {
                let center = pose.to_body(mover.center + mover.velocity * time);
                (1.0 - (self.body().clearance(center, mover.radius + POLITE) - mover.radius) / POLITE)
                    .min(1.5)
            };
            cost += harshness + 1.5 * self.movers.iter().map(crowding).sum::<f64>() / (1.0 + time);
        }
        // Speed at the end is progress too.
        cost - (distance + 0.5 * speed) / top
    }
}
