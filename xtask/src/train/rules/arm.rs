//! The second and third blocks of the arm's neuro-fuzzy planner, among fixed obstacles. The baseline is the paper's.

use arm_planner::paper::Rules;
use arm_planner::{Arm, ArmSpec, Command, Controller, PaperPlanner, Scan, postures};
use fuzzy_core::learn::Search;
use wayfold_sim::arm::worlds::{self, Clutter};

use super::outcome::{Outcome, crowding};
use super::recipe::{Engines, Recipe};

pub const RECIPE: Recipe = Recipe {
    name: "arm-rules",
    start: &[Rules::PLAIN.second, Rules::PLAIN.third.unwrap()],
    shipped: &[
        (Rules::TUNED.second, "crates/arm-planner/src/paper/rules/second.rs"),
        (Rules::TUNED.third.unwrap(), "crates/arm-planner/src/paper/rules/third.rs"),
    ],
    // Where nothing is near, the third block must leave the step alone.
    held: &["fold.none", "keep.all"],
    frees_constants: false,
    search: Search { generations: 40, population: 14, spread: 0.4 },
    training: &[
        (|seed, engines| play(Clutter::Discs, 0.0, 900, seed, engines), 10),
        (|seed, engines| play(Clutter::Polygons, NOISE, 900, seed, engines), 18),
    ],
    unseen: &[
        ("Discs", |seed, engines| play(Clutter::Discs, 0.0, 4000, seed, engines), 200),
        ("Polygons", |seed, engines| play(Clutter::Polygons, 0.0, 4000, seed, engines), 200),
        ("Discs, 2 mm of noise", |seed, engines| play(Clutter::Discs, NOISE, 4000, seed, engines), 100),
    ],
    checked: 12,
};

/// In metres.
const COMFORTABLE: f64 = 0.02;
const NOISE: f64 = 0.002;

struct ByRules<'a>(PaperPlanner, Rules<'a>);

impl Controller for ByRules<'_> {
    fn step(&mut self, scan: &Scan) -> Command {
        self.0.step_by(self.1, scan)
    }
}

fn play(clutter: Clutter, noise: f64, iterations: usize, seed: u64, engines: Option<Engines<'_>>) -> Outcome {
    const USABLE: &str = "the paper's arm and its scenes are usable";
    let rules = engines.map_or(Rules::PAPER, |engines| Rules {
        second: engines[0],
        third: Some(engines[1]),
        ..Rules::PLAIN
    });
    let arm = Arm::new(ArmSpec { noise, ..ArmSpec::PAPER }).expect(USABLE);
    let mut scene = worlds::scene(&arm, clutter, seed);
    scene.max_iterations = iterations;
    let goal = postures(&arm, &scene.start, &scene.goal).expect(USABLE)[0];
    let mut planner = ByRules(PaperPlanner::new(&arm, &goal).expect(USABLE), rules);
    let episode = wayfold_sim::arm::run(&scene, &mut planner, |_, _| {});
    let nearest = episode.steps.iter().map(|step| (goal - step.angles).norm()).fold(f64::MAX, f64::min);
    Outcome {
        status: episode.status,
        time: episode.iterations() as f64 * arm.period(),
        time_limit: iterations as f64 * arm.period(),
        shortfall: nearest / (goal - scene.start).norm(),
        // The closest call, since the arm has no guard.
        crowding: episode.steps.iter().map(|step| crowding(step.clearance, COMFORTABLE)).fold(0.0, f64::max),
    }
}
