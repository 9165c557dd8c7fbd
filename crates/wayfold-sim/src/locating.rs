//! What the robot is told of its place on the map: position fixes, and a localiser's pose.

use std::f64::consts::PI;

use crate::scene::Scene;
use wayfold_control::Fix;
use wayfold_geom::{Pose, Vector, direction};

use crate::random::{Random, Stream};

#[derive(Clone, Debug)]
pub struct Locating {
    pub fix: Option<Fix>,
    pub localised: Option<Pose>,
    /// The localiser's present error.
    error: (Vector, f64),
    random: Random,
}

impl Locating {
    pub fn new(scene: &Scene) -> Self {
        Self { fix: None, localised: None, error: Default::default(), random: Stream::Fixes.of(scene.seed) }
    }

    pub fn measure(&mut self, scene: &Scene, pose: Pose, time: f64) {
        let (random, is_due) =
            (&mut self.random, |rate| last_tick(rate, time, scene.rig.dynamics().period).is_some());
        self.fix = scene.fixes.filter(|fixes| is_due(fixes.rate)).map(|fixes| {
            let error = Vector::new(random.normal(fixes.noise), random.normal(fixes.noise));
            Fix { position: pose.position + error, noise: fixes.noise }
        });
        let Some(localiser) = scene.flaws.localiser else { return };
        if is_due(1.0) {
            let shift = direction(random.between(-PI, PI)) * random.between(0.5, 1.0) * localiser.error;
            self.error = (shift, random.between(-1.0, 1.0) * localiser.turn_error);
        }
        self.localised =
            Some(Pose { position: pose.position + self.error.0, heading: pose.heading + self.error.1 });
    }
}

/// The time of the last tick of a clock with this rate, if that was in the period up to `time`. It ticks at time 0.
pub fn last_tick(rate: f64, time: f64, period: f64) -> Option<f64> {
    let ticks = |time: f64| (time * rate + 1e-9).floor();
    (ticks(time) > ticks(time - period)).then(|| (ticks(time) / rate).min(time))
}
