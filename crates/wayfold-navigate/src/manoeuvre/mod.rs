//! A searched sequence of moves through a tight place, and driving it.

mod manoeuvrer;
mod search;

use wayfold_control::{Motion, Rig, Twist};
use wayfold_geom::{Point, Pose, wrap};

use crate::now::Now;
use crate::perception::clearance;
pub(crate) use manoeuvrer::{Manoeuvrer, NoRoom, is_tight};

/// The share of the robot's limits that a manoeuvre uses. The rest is for corrections.
const EASE: f64 = 0.5;

/// The curvature that makes an error in pose die away, without overshoot, over about the distance `settling`.
/// `gear` is 1, or -1 in reverse.
pub(crate) fn correction(off: Pose, settling: f64, gear: f64) -> f64 {
    -off.position.y / (settling * settling) - 2.0 * off.heading / settling * gear
}

/// In comfort, after a search of a few periods.
fn stopping_distance(rig: &Rig, motion: Motion) -> f64 {
    let speed = motion.twist.speed.abs();
    speed * speed / (2.0 * EASE * rig.dynamics().max_accel) + 0.4 * speed
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Gear {
    Forward,
    Reverse,
    Spin,
}

impl Gear {
    fn of(step: Twist) -> Self {
        match step.speed {
            length if length > 0.0 => Self::Forward,
            length if length < 0.0 => Self::Reverse,
            _ => Self::Spin,
        }
    }
}

/// A pose of a manoeuvre.
#[derive(Clone, Copy, Debug)]
struct Knot {
    pub pose: Pose,
    /// The signed length and the turn of the step that leads here.
    pub step: Twist,
    /// Of the body, when it was planned.
    pub clearance: f64,
}

impl Knot {
    pub fn at_rest(pose: Pose) -> Self {
        Self { pose, step: Twist::STOP, clearance: 0.0 }
    }

    fn gear(&self) -> Option<Gear> {
        (self.step != Twist::STOP).then(|| Gear::of(self.step))
    }

    fn curvature(&self) -> f64 {
        self.step.turn_rate / self.step.speed
    }
}

/// The knot that the robot has last passed, then those to come.
#[derive(Clone, Debug)]
struct Manoeuvre(Vec<Knot>);

impl Manoeuvre {
    /// Going on as the robot does, for as far as it needs to stop in comfort and there is room.
    pub fn coasting(rig: &Rig, pose: Pose, motion: Motion, surfaces: &[Point], length: f64) -> Self {
        let (Twist { speed, turn_rate, .. }, needed) = (motion.twist, stopping_distance(rig, motion));
        let step = Twist::new(length, (turn_rate / speed * length).clamp(-0.15, 0.15)).scaled(speed.signum());
        let next = |knot: &Knot| {
            let pose = knot.pose.then(&step.arc(1.0));
            let clearance = clearance(&rig.robot().footprint, pose, surfaces, 0.25);
            (clearance > 2.0 * rig.margin()).then_some(Knot { pose, step, clearance })
        };
        Self(
            std::iter::successors(Some(Knot::at_rest(pose)), next)
                .take(1 + libm::rint(needed / length) as usize)
                .collect(),
        )
    }

    pub fn end(&self) -> Knot {
        self.0[self.0.len() - 1]
    }

    pub fn is_done(&self) -> bool {
        self.0.len() == 1
    }

    /// How far the reference point has still to go, about.
    pub fn remaining(&self) -> f64 {
        self.0[1..].iter().map(|knot| knot.step.speed.abs()).sum()
    }

    /// Whether the rest of it is in one gear, and not on the spot.
    pub fn rolls(&self) -> bool {
        self.gear() != Some(Gear::Spin) && self.run().len() + 1 == self.0.len()
    }

    /// Whether the rest of it is all forwards.
    pub fn rolls_forward(&self) -> bool {
        self.rolls() && self.gear() == Some(Gear::Forward)
    }

    /// How many steps the robot needs to stop in.
    pub fn committed(&self, rig: &Rig, motion: Motion) -> usize {
        let needed = self
            .0
            .get(1)
            .map_or(0.0, |next| stopping_distance(rig, motion) / next.step.speed.abs().max(0.01));
        self.run().len().min(needed as usize + 1)
    }

    /// The gear of the step that is being driven.
    fn gear(&self) -> Option<Gear> {
        self.0.get(1)?.gear()
    }

    /// The steps up to the next change of gear.
    fn run(&self) -> &[Knot] {
        let count = self.0[1..].iter().take_while(|knot| knot.gear() == self.gear()).count();
        &self.0[1..][..count]
    }

    /// What is left of the present step: a length in its direction of travel, or an angle in that of its turn.
    fn left_of_step(&self, pose: Pose) -> f64 {
        let next = self.0[1];
        match Gear::of(next.step) {
            Gear::Spin => wrap(next.pose.heading - pose.heading) * next.step.turn_rate.signum(),
            _ => -next.pose.to_body(pose.position).x * next.step.speed.signum(),
        }
    }

    /// Drops the knots that the robot has passed. False if it has strayed too far to go on.
    pub fn keep_up(&mut self, pose: Pose, motion: Motion, tolerance: f64) -> bool {
        /// In metres or radians: near enough to a change of gear.
        const THERE: f64 = 0.012;
        while !self.is_done() {
            let is_slow = motion.twist.speed.abs() < 0.06 && motion.twist.turn_rate.abs() < 0.15;
            let left = self.left_of_step(pose);
            if if self.run().len() > 1 { left > 0.0 } else { left > THERE || !is_slow } {
                let off = self.0[1].pose.step_to(&pose);
                return off.position.y.abs() < tolerance
                    && off.position.x.abs() < 4.0 * tolerance
                    && off.heading.abs() < 0.6;
            }
            self.0.remove(0);
        }
        true
    }

    /// The twist that keeps the robot on it.
    pub fn command(&self, now: &Now<'_>) -> Twist {
        let Now { rig, soon: pose, motion, top_speed, .. } = *now;
        let limits = rig.dynamics();
        let Some(gear) = self.gear() else { return Twist::STOP };
        let (run, left) = (self.run(), self.left_of_step(pose));
        if gear == Gear::Spin {
            let angle = run[1..].iter().map(|knot| knot.step.turn_rate).sum::<f64>()
                + left * run[0].step.turn_rate.signum();
            return Twist::new(0.0, limits.turn_rate_for(0.8 * angle));
        }
        let speed = self.speed(rig, left).min(top_speed) * run[0].step.speed.signum();
        let reference = run[0].pose.then(&run[0].step.arc(-left / run[0].step.speed.abs()));

        let settling = (0.5 * rig.robot().footprint.reach()).max(0.6 * motion.twist.speed.abs());
        let correction = correction(reference.step_to(&pose), settling, speed.signum());
        // The turn rate takes time to change, so it begins to a little early.
        let soon = ((0.5 * run[0].step.speed.abs() - left) / run[0].step.speed.abs()).max(0.0);
        let curvature =
            run[0].curvature() + soon * run.get(1).map_or(0.0, |next| next.curvature() - run[0].curvature());
        let next_speed = limits.towards(motion, Twist::new(speed, 0.0)).twist.speed;
        Twist::new(speed, next_speed * (curvature + correction))
    }

    /// The most that lets the robot keep to every bend, narrow and stop ahead.
    fn speed(&self, rig: &Rig, left: f64) -> f64 {
        let (limits, run) = (rig.dynamics(), self.run());
        let lag = limits.period + 0.5 * limits.ramp();
        let braking = EASE * limits.max_accel;
        let from = |speed: f64, distance: f64| {
            (((braking * lag).powi(2) + speed * speed + 2.0 * braking * distance.max(0.0)).sqrt()
                - braking * lag)
                .max(speed)
        };
        let (mut speed, mut distance, mut before) =
            (limits.max_speed, left - run[0].step.speed.abs(), run[0].curvature());
        for knot in run {
            let (curvature, length) = (knot.curvature(), knot.step.speed.abs());
            let bend =
                (0.85 * limits.max_turn_rate / curvature.abs()).min((0.9 * braking / curvature.abs()).sqrt());
            let change = (limits.max_turn_accel * length / (curvature - before).abs()).sqrt();
            let narrow = limits.max_speed
                * (0.25 + 3.0 * knot.clearance)
                * if knot.step.speed < 0.0 { 0.7 } else { 1.0 };
            speed = speed.min(from(bend.min(change).min(narrow), distance));
            (distance, before) = (distance + length, curvature);
        }
        speed.min(from(0.0, distance))
    }
}
