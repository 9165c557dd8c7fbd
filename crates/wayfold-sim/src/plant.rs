//! The robot's true motion, and what its encoders measure.

use std::collections::VecDeque;

use crate::scene::Scene;
use wayfold_control::{HitchAngles, Motion, Robot, Twist};
use wayfold_geom::{Footprint, Pose};

use crate::random::{Random, Stream};

/// What the body did in one period.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride {
    pub from: Pose,
    /// The trailers' angles there.
    hitch: HitchAngles,
    /// What the wheels did.
    pub twist: Twist,
    /// How fast it slid to the left.
    slide: f64,
}

impl Stride {
    pub fn pose_after(&self, elapsed: f64) -> Pose {
        let rolled = self.from.then(&self.twist.arc(elapsed));
        if self.slide == 0.0 { rolled } else { rolled.then(&Pose::new(0.0, self.slide * elapsed, 0.0)) }
    }

    pub fn hitch_after(&self, robot: &Robot, elapsed: f64) -> HitchAngles {
        robot.tow([self.from, self.pose_after(elapsed)], self.hitch)
    }

    /// The vehicle and each of its trailers.
    pub fn bodies_after<'a>(
        &self,
        robot: &'a Robot,
        elapsed: f64,
    ) -> impl Iterator<Item = (&'a Footprint, Pose)> + use<'a> {
        robot.bodies(self.pose_after(elapsed), self.hitch_after(robot, elapsed))
    }

    /// No point within `reach` of the reference point is faster than this.
    pub fn top_speed(&self, reach: f64) -> f64 {
        self.twist.speed.abs() + self.slide.abs() + self.twist.turn_rate.abs() * reach
    }
}

#[derive(Clone, Debug)]
pub struct Plant {
    pub pose: Pose,
    pub hitch: HitchAngles,
    pub estimate: Pose,
    /// What the wheels were asked for in the period just ended, within the robot's limits.
    pub motion: Motion,
    /// What the encoders say of that period.
    pub measured: Twist,
    /// The latest first, for as long as a lidar may sweep.
    strides: VecDeque<Stride>,
    /// Commands that have yet to take effect.
    pending: VecDeque<Twist>,
    odometry_noise: Random,
    encoder_noise: Random,
}

impl Plant {
    pub fn new(scene: &Scene) -> Self {
        let (dynamics, sensors) = (scene.rig.dynamics(), scene.rig.sensors());
        let slowest = sensors.iter().filter_map(|sensor| sensor.rate()).fold(f64::MAX, f64::min);
        let standing = Stride { from: scene.start, ..Stride::default() };
        Self {
            pose: scene.start,
            hitch: HitchAngles::default(),
            estimate: if scene.flaws.localiser.is_some() { Pose::default() } else { scene.start },
            motion: Motion::default(),
            measured: Twist::STOP,
            strides: vec![standing; (1.0 / (slowest * dynamics.period)) as usize + 2].into(),
            pending: vec![Twist::STOP; dynamics.delay_periods].into(),
            odometry_noise: Stream::Odometry.of(scene.seed),
            encoder_noise: Stream::Encoders.of(scene.seed),
        }
    }

    /// The period just ended.
    pub fn stride(&self) -> Stride {
        self.strides[0]
    }

    /// Where the body was this many seconds ago.
    pub fn pose_ago(&self, age: f64, period: f64) -> Pose {
        if age <= 0.0 {
            return self.pose;
        }
        let back = ((age / period) as usize).min(self.strides.len() - 1);
        self.strides[back].pose_after(((back + 1) as f64 * period - age).max(0.0))
    }

    /// Drives for one period, along an arc.
    pub fn drive(&mut self, scene: &Scene, command: Twist) {
        let (mut dynamics, errors, flaws) = (*scene.rig.dynamics(), scene.odometry, &scene.flaws);
        dynamics.lags = dynamics.lags.map(|declared| declared + flaws.lag);
        self.pending.push_back(command);
        self.motion = dynamics.follow(self.motion, self.pending.pop_front().unwrap_or(command));
        let twist @ Twist { speed, turn_rate, .. } = dynamics.respond(self.stride().twist, self.motion.twist);
        self.strides.pop_back();
        self.strides.push_front(Stride {
            from: self.pose,
            hitch: self.hitch,
            twist,
            slide: -flaws.sideslip * speed * turn_rate,
        });
        self.pose = self.stride().pose_after(dynamics.period);
        self.hitch = self.stride().hitch_after(scene.rig.robot(), dynamics.period);

        let wobble = self.odometry_noise.normal(errors.noise * (speed.abs() * dynamics.period).sqrt());
        let counted = Twist::new(
            speed * (1.0 + errors.distance_error),
            turn_rate * (1.0 + errors.turn_error) + speed * errors.drift + wobble / dynamics.period,
        );
        self.estimate = self.estimate.then(&counted.arc(dynamics.period));
        let [speed, turn_rate] = [counted.speed, counted.turn_rate]
            .map(|part| part + self.encoder_noise.normal(flaws.encoder_noise));
        self.measured = Twist { speed, turn_rate, ..twist };
    }
}
