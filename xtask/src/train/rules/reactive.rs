//! The speed and style rules of `fuzzy-reactive`, on a lidar. The baseline is the same navigator with its plain rules.

use std::f64::consts::TAU;

use fuzzy_core::learn::Search;
use mobile_nav::{Reactive, Rules};
use wayfold_control::Sensor;
use wayfold_geom::Pose;
use wayfold_sim::worlds::{self, World};

use super::driving::drive;
use super::outcome::Outcome;
use super::recipe::{Engines, Recipe};

pub const RECIPE: Recipe = Recipe {
    name: "reactive-rules",
    start: &[Rules::PLAIN.speed, Rules::PLAIN.style],
    shipped: &[],
    // It must stop to make a sharp turn.
    held: &["speed.none"],
    frees_constants: false,
    search: Search { generations: 28, population: 12, spread: 0.35 },
    // Fewer beams and less time make training cheaper.
    training: &[
        (|seed, engines| play(World::Thicket, few_beams(0.75), 30.0, seed, engines), 6),
        (|seed, engines| play(trap(seed), few_beams(1.0), 70.0, seed, engines), 6),
    ],
    unseen: &[
        ("Thickets", |seed, engines| play(World::Thicket, worlds::lidar(), 100.0, seed, engines), 60),
        ("Clutter", |seed, engines| play(World::Clutter, worlds::lidar(), 100.0, seed, engines), 100),
        ("Traps", |seed, engines| play(trap(seed), worlds::ring(), 100.0, seed, engines), 60),
    ],
    checked: 8,
};

/// In metres: twice the guard's margin.
const COMFORTABLE: f64 = 0.06;

fn trap(seed: u64) -> World {
    World::TRAPS[seed as usize % World::TRAPS.len()]
}

/// One every 1.5°, over this share of a turn.
fn few_beams(share: f64) -> Sensor {
    Sensor::lidar(Pose::default(), (240.0 * share) as usize, share * TAU, 10.0).expect("it is usable")
}

fn play(world: World, sensor: Sensor, time_limit: f64, seed: u64, engines: Option<Engines<'_>>) -> Outcome {
    let rules = engines.map_or(Rules::PLAIN, |engines| Rules { speed: engines[0], style: engines[1] });
    let scene = world.scene(&worlds::rover(sensor), seed);
    let mut navigator = Reactive::new(scene.rig.clone());
    drive(scene, time_limit, COMFORTABLE, |observation| navigator.step_by(rules, observation))
}
