//! A plain dynamic window approach (Fox, Burgard and Thrun, "The dynamic window approach to collision avoidance"), to
//! measure our navigators beside. It has no memory and no global plan, and never reverses.
//!
//! Of the twists that the robot can reach in one period, it keeps those on whose arc it can still stop, and takes the
//! best by heading, free distance and speed. Unlike the paper's it checks the true footprint, not a disc. Its weights
//! were the best of a few tried on our own clutter.

use std::f64::consts::PI;

use wayfold_control::{Controller, Decision, Fault, Observation, Reason, Rig, Twist};
use wayfold_geom::{Point, Pose, heading};

use super::latest_scan::LatestScan;

const SPEEDS: u32 = 6;
const TURN_RATES: u32 = 20;
/// Arcs are followed this far, or for a quarter turn, in steps of `STRIDE` at the body's fastest point.
const LOOK_AHEAD: f64 = 2.0;
const STRIDE: f64 = 0.05;
/// Echoes nearer together than this count as one.
const THINNING: f64 = 0.03;
const HEADING_WEIGHT: f64 = 1.0;
const ROOM_WEIGHT: f64 = 1.0;
const SPEED_WEIGHT: f64 = 0.2;

pub struct Dwa {
    rig: Rig,
    scan: LatestScan,
    points: Vec<Point>,
}

impl Dwa {
    pub fn new(rig: Rig) -> Self {
        Self { scan: LatestScan::new(&rig), rig, points: Vec::new() }
    }

    fn decide(&mut self, observation: &Observation<'_>) -> Result<Decision, Fault> {
        let farthest = self.look_ahead() + self.rig.robot().footprint.reach();
        let (goal, echoes) = self.scan.observe(&self.rig, observation)?;
        self.points.clear();
        self.points.extend(echoes.filter(|point| point.coords.norm() < farthest));
        self.points.dedup_by(|point, kept| (*point - *kept).norm() < THINNING);
        let scored =
            self.window(observation.velocity).filter_map(|twist| Some((self.score(twist, goal)?, twist)));
        Ok(match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, twist)) => Decision::new(twist, Reason::Seeking),
            None => Decision::new(Twist::STOP, Reason::Blocked),
        })
    }

    fn look_ahead(&self) -> f64 {
        let limits = self.rig.dynamics();
        LOOK_AHEAD.max(limits.max_speed * limits.max_speed / limits.max_accel)
    }

    fn window(&self, now: Twist) -> impl Iterator<Item = Twist> {
        let limits = self.rig.dynamics();
        let spread = |count: u32, value: f64, change: f64, least: f64, most: f64| {
            let (low, high) = ((value - change).max(least), (value + change).min(most));
            (0..count).map(move |i| low + (high - low) * f64::from(i) / f64::from(count - 1))
        };
        let speeds = spread(SPEEDS, now.speed, limits.max_accel * limits.period, 0.0, limits.max_speed);
        let top = limits.max_turn_rate;
        let turn_rates = spread(TURN_RATES, now.turn_rate, limits.max_turn_accel * limits.period, -top, top);
        speeds.flat_map(move |speed| turn_rates.clone().map(move |turn_rate| Twist::new(speed, turn_rate)))
    }

    /// Nothing if the robot could not stop in time.
    fn score(&self, twist: Twist, goal: Point) -> Option<f64> {
        let limits = self.rig.dynamics();
        let ramps = limits.max_jerk.map_or(0.0, |jerk| limits.max_accel / jerk);
        let braking =
            (twist.speed / limits.max_accel + ramps).max(twist.turn_rate.abs() / limits.max_turn_accel);
        // Even braking covers the same arc as driving at full speed for half of the braking time.
        let stopping = limits.delay() + limits.period + braking / 2.0;
        let free = self.free_time(twist, stopping);
        let off = heading(twist.arc(stopping).to_body(goal).coords).abs();
        let room = (free * twist.speed / self.look_ahead()).min(1.0);
        (free >= stopping).then(|| {
            HEADING_WEIGHT * (1.0 - off / PI)
                + ROOM_WEIGHT * room
                + SPEED_WEIGHT * twist.speed / limits.max_speed
        })
    }

    /// How long the twist can be kept up before the body comes within its margin of an echo.
    fn free_time(&self, twist: Twist, at_least: f64) -> f64 {
        let (body, margin) = (&self.rig.robot().footprint, self.rig.margin());
        let pace = (twist.speed + twist.turn_rate.abs() * body.reach()).max(1e-6);
        let longest =
            (self.look_ahead() / pace.max(twist.speed)).min(PI / 2.0 / twist.turn_rate.abs()).max(at_least);
        let steps = (longest * pace / STRIDE).ceil().max(1.0);
        let is_hit = |pose: Pose| {
            let axes = pose.axes();
            self.points.iter().any(|&point| body.clearance(axes.to_body(point), margin) < margin)
        };
        let first_hit = (1..=steps as u32).find(|&step| is_hit(twist.arc(longest * f64::from(step) / steps)));
        first_hit.map_or(longest, |step| longest * f64::from(step - 1) / steps)
    }
}

impl Controller for Dwa {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.decide(observation).unwrap_or_else(|fault| Decision::new(Twist::STOP, Reason::Fault(fault)))
    }
}
