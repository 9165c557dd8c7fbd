//! A sequence of short arcs for the true body, and the robot's place along it.

use std::collections::VecDeque;

use wayfold_control::{Dynamics, HitchAngles, Motion, Robot, Twist};
use wayfold_geom::{Pose, Segment, wrap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gear {
    Forward,
    Reverse,
    Spin,
}

impl Gear {
    pub fn of(step: Twist) -> Self {
        match step.speed {
            length if length > 0.0 => Self::Forward,
            length if length < 0.0 => Self::Reverse,
            _ => Self::Spin,
        }
    }
}

/// A pose of a trajectory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Knot {
    pub pose: Pose,
    /// The signed length and the turn of the step that leads here.
    pub step: Twist,
    pub hitch: HitchAngles,
    /// The least clearance of any body here, when it was planned.
    pub clearance: f64,
}

impl Knot {
    pub fn at_rest(pose: Pose) -> Self {
        Self { pose, step: Twist::STOP, hitch: HitchAngles::default(), clearance: 0.0 }
    }

    pub(super) fn gear(&self) -> Option<Gear> {
        (self.step != Twist::STOP).then(|| Gear::of(self.step))
    }

    pub fn length(&self) -> f64 {
        self.step.speed.abs()
    }

    pub fn curvature(&self) -> f64 {
        if self.step.speed == 0.0 { 0.0 } else { self.step.turn_rate / self.step.speed }
    }
}

/// The knot that the robot has last passed, then those to come.
#[derive(Clone, Debug)]
pub(crate) struct Trajectory(pub VecDeque<Knot>);

impl Trajectory {
    /// The stretches of a planner's route that the robot can follow. A navigator does not slide, turn a car on the spot or
    /// reverse a train, so it finds its own way from the end of one stretch to the start of the next.
    pub fn of_route(segments: &[Segment], robot: &Robot, limits: &Dynamics) -> VecDeque<Self> {
        /// The longest step, in metres and in radians.
        const STEP: [f64; 2] = [0.1, 0.1];
        let (mut stretches, mut hitch) = (VecDeque::new(), HitchAngles::default());
        let mut knots = VecDeque::from_iter(segments.first().map(|first| Knot::at_rest(first.start_pose())));
        for segment in segments {
            let turn = segment.heading_at(1.0) - segment.heading;
            let parts = (segment.length / STEP[0]).max(turn.abs() / STEP[1]) as u32 + 1;
            let length = segment.length / f64::from(parts) * if segment.reverse { -1.0 } else { 1.0 };
            for pose in (1..=parts).map(|part| segment.pose_at(f64::from(part) / f64::from(parts))) {
                let last = knots[knots.len() - 1].pose;
                let step = Twist::new(length, wrap(pose.heading - last.heading));
                if step.speed.abs().max(step.turn_rate.abs()) <= 1e-6 {
                    continue;
                }
                hitch = robot.tow([last, pose], hitch);
                let knot = Knot { pose, step, hitch, clearance: f64::MAX };
                let slides =
                    (last.then(&step.arc(1.0)).position - pose.position).norm() > 0.05 * length.abs() + 1e-5;
                let is_undrivable = match Gear::of(step) {
                    Gear::Forward => slides,
                    Gear::Reverse => slides || limits.max_reverse_speed == 0.0,
                    Gear::Spin => limits.car.is_some(),
                };
                if is_undrivable {
                    stretches.push_back(Self(std::mem::replace(
                        &mut knots,
                        [Knot { step: Twist::STOP, ..knot }].into(),
                    )));
                } else {
                    knots.push_back(knot);
                }
            }
        }
        stretches.push_back(Self(knots));
        stretches.retain(|stretch| stretch.0.len() > 1);
        stretches
    }

    /// Moves it, given where its present frame lies in the new one.
    pub fn place(&mut self, origin: Pose) {
        let axes = origin.axes();
        for Knot { pose, .. } in &mut self.0 {
            *pose = Pose { position: axes.to_world(pose.position), heading: pose.heading + origin.heading };
        }
    }

    pub fn end(&self) -> Knot {
        self.0[self.0.len() - 1]
    }

    pub fn is_done(&self) -> bool {
        self.0.len() == 1
    }

    /// Those that are still to be reached.
    pub fn ahead(&self) -> impl Iterator<Item = &Knot> + Clone {
        self.0.iter().skip(1)
    }

    /// How far the reference point has still to go, about.
    pub fn remaining(&self) -> f64 {
        self.ahead().map(Knot::length).sum()
    }

    /// Whether the rest of it is in one gear, and not on the spot.
    pub fn rolls(&self) -> bool {
        self.gear() != Some(Gear::Spin) && self.run().count() + 1 == self.0.len()
    }

    /// Whether the rest of it is all forwards.
    pub fn rolls_forward(&self) -> bool {
        self.gear() == Some(Gear::Forward) && self.rolls()
    }

    /// How many steps of the present gear it takes to cover a distance.
    pub fn steps_for(&self, distance: f64) -> usize {
        let mut covered = 0.0;
        let falls_short = |knot: &&Knot| {
            let before = covered;
            covered += knot.length().max(0.01);
            before <= distance
        };
        self.run().take_while(falls_short).count()
    }

    /// The gear of the step that is being driven.
    pub(super) fn gear(&self) -> Option<Gear> {
        self.0.get(1)?.gear()
    }

    /// The steps up to the next change of gear.
    pub fn run(&self) -> impl Iterator<Item = &Knot> + Clone {
        let gear = self.gear();
        self.ahead().take_while(move |knot| knot.gear() == gear)
    }

    /// What is left of the present step: a length in its direction of travel, or an angle in that of its turn.
    pub fn left_of_step(&self, pose: Pose) -> f64 {
        let next = self.0[1];
        match Gear::of(next.step) {
            Gear::Spin => wrap(next.pose.heading - pose.heading) * next.step.turn_rate.signum(),
            _ => -next.pose.to_body(pose.position).x * next.step.speed.signum(),
        }
    }

    /// Drops the knots that the robot has passed. False if it has strayed farther than `tolerance`.
    pub fn keep_up(&mut self, pose: Pose, motion: Motion, tolerance: f64) -> bool {
        /// In metres or radians: near enough to a change of gear, and to the end.
        const THERE: [f64; 2] = [0.012, 0.004];
        while !self.is_done() {
            let is_slow = motion.twist.speed.abs() < 0.06 && motion.twist.turn_rate.abs() < 0.15;
            let (left, next) = (self.left_of_step(pose), self.0[1]);
            let there = THERE[usize::from(self.0.len() == 2)];
            if if self.run().nth(1).is_some() { left > 0.0 } else { left > there || !is_slow } {
                let share = if next.length() > 0.0 { (left / next.length()).clamp(0.0, 1.0) } else { 0.0 };
                let off = next.pose.then(&next.step.arc(-share)).step_to(&pose);
                return off.position.y.abs() < tolerance
                    && off.position.x.abs() < 3.0 * tolerance
                    && off.heading.abs() < 0.6;
            }
            self.0.pop_front();
        }
        true
    }
}
