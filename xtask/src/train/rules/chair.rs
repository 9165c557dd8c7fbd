//! The three behaviours of the paper's chair, on sonars and under its network. The baseline is `wheelchair-paper`.

use fuzzy_core::learn::Search;
use wayfold_sim::worlds::{self, World};
use wheelchair::behaviours::Rules;
use wheelchair::paper::{Coordination, PaperChair};

use super::driving::drive;
use super::outcome::Outcome;
use super::recipe::{Engines, Recipe};

pub const RECIPE: Recipe = Recipe {
    name: "wheelchair-rules",
    start: &[Rules::PLAIN.seek, Rules::PLAIN.avoid, Rules::PLAIN.follow],
    shipped: &[],
    held: &["speed.stop", "room"],
    frees_constants: false,
    search: Search { generations: 40, population: 16, spread: 0.3 },
    training: &[
        (|seed, engines| play(World::Posts, 60.0, seed, engines), 4),
        (|seed, engines| play(World::Clutter, 60.0, seed, engines), 4),
        (|seed, engines| play(World::U, 60.0, seed, engines), 3),
        (|seed, engines| play(World::Door, 30.0, seed, engines), 3),
    ],
    unseen: &[
        ("Posts", |seed, engines| play(World::Posts, 200.0, seed, engines), 50),
        ("Clutter", |seed, engines| play(World::Clutter, 200.0, seed, engines), 50),
        ("A U", |seed, engines| play(World::U, 200.0, seed, engines), 50),
        ("Doors", |seed, engines| play(World::Door, 200.0, seed, engines), 50),
    ],
    checked: 20,
};

/// In metres.
const COMFORTABLE: f64 = 0.2;
const NOISE: f64 = 0.02;

fn play(world: World, time_limit: f64, seed: u64, engines: Option<Engines<'_>>) -> Outcome {
    let rules = engines.map_or(Rules::PLAIN, |it| Rules { seek: it[0], avoid: it[1], follow: it[2] });
    let rig = worlds::chair(worlds::chair_sonars().with_noise(NOISE).expect("it is small"));
    let (scene, mut chair) = (world.scene(&rig, seed), PaperChair::new(rig, Coordination::Network));
    drive(scene, time_limit, COMFORTABLE, |observation| chair.step_by(rules, observation))
}
