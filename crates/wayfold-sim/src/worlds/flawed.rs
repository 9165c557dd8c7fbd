//! Hardware with a random mix of all the flaws that the simulator knows.

use std::f64::consts::TAU;

use crate::scene::{Flaws, Localiser, Odometry, Scene};
use wayfold_control::{Rig, Robot, RobotError, Sensor, Zero};
use wayfold_geom::Pose;

use super::World;
use crate::random::{Random, Stream};

impl World {
    /// As [`scene`](Self::scene), for a robot with a 720-beam lidar all round. The seed sets the size of each flaw.
    pub fn flawed_scene(self, robot: &Robot, seed: u64) -> Scene {
        let random = &mut Stream::Flaws.of(seed);
        let posts =
            (0..4).map(|post| [-4.0, 4.0].map(|side| f64::to_radians(f64::from(post * 90 - 135) + side)));
        let masts: Vec<_> = if random.chance(0.5) { posts.collect() } else { Vec::new() };
        let declared = if random.chance(0.5) { &masts[..] } else { &[] };
        let mut scene =
            self.scene(&rig(robot, declared, random).expect("the drawn numbers are usable"), seed);
        scene.odometry = Odometry {
            distance_error: random.between(-0.02, 0.02),
            turn_error: random.between(-0.02, 0.02),
            drift: random.between(-0.3, 0.3).to_radians(),
            noise: random.between(0.0, 0.3).to_radians(),
        };
        scene.flaws = Flaws {
            lag: random.between(0.0, 0.1),
            sideslip: random.between(0.0, 0.04),
            encoder_noise: random.between(0.0, 0.02),
            late_steps: random.between(0.0, 0.05),
            sweep: true,
            dropouts: random.between(0.0, 0.15),
            mixed_pixels: random.between(0.0, 0.3),
            masts,
            localiser: Some(Localiser { error: 0.1, turn_error: 2f64.to_radians() }),
        };
        scene
    }
}

fn rig(robot: &Robot, blind: &[[f64; 2]], random: &mut Random) -> Result<Rig, RobotError> {
    let robot = robot.clone().with_delay(random.between(0.0, 0.15))?;
    let lidar = Sensor::lidar(Pose::default(), 720, TAU, random.between(8.0, 15.0))?
        .with_min_range(0.1)?
        .with_noise(random.between(0.005, 0.02))?
        .with_rate(random.between(5.5, 20.0))?
        .with_zero(if random.chance(0.3) { Zero::NoEcho } else { Zero::Invalid })?;
    let lidar = blind.iter().try_fold(lidar, |lidar, &[from, to]| lidar.with_blind_sector(from, to))?;
    Rig::new(robot.with_lag(random.between(0.0, 0.2))?, lidar, crate::scene::PERIOD)
}
