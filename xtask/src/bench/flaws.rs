//! A mobile robot, a chair and a car on hardware with all the simulator's flaws mixed. It prints a table of
//! `docs/benchmarks.md`.

use rayon::prelude::*;
use wayfold_sim::worlds::World;
use wayfold_sim::{Metrics, Status};

use super::episodes::{Entrant, FIRST_SEED, entrants, mean, percentiles, run_timed};

/// The other worlds are sized for a robot that can turn on the spot.
const CAR_WORLDS: [World; 5] = [World::Posts, World::U, World::NestedU, World::DeadEnd, World::Door];

/// The seeds cycle through the robots and their worlds. So a short run is the beginning of a longer one.
pub fn run(count: u64) {
    let entrants = entrants();
    let play = |number: u64| {
        let (entrant, turn) = (&entrants[number as usize % entrants.len()], number as usize / entrants.len());
        let worlds = match entrant.rig.dynamics().car {
            Some(_) => CAR_WORLDS.to_vec(),
            None => [&[World::Clutter, World::Posts][..], &World::TRAPS].concat(),
        };
        Run::play(entrant, worlds[turn % worlds.len()], FIRST_SEED + number)
    };
    let runs: Vec<_> = (0..count).into_par_iter().map(play).collect();
    println!(
        "| Robot | Runs | Reached | Contacts with fixed things | Mean time, s | Steps guarded | Median step, µs | 99.9th percentile | Longest |"
    );
    println!("|---|{}", "---:|".repeat(8));
    for Entrant { name, .. } in &entrants {
        print_row(name, &Vec::from_iter(runs.iter().filter(|run| run.robot == *name)));
    }
    print_row("All", &Vec::from_iter(&runs));
    for Run { robot, world, seed, status, metrics, .. } in runs.iter().filter(|run| !run.status.is_success())
    {
        eprintln!("{robot}, {world:?}, seed {seed}: {} after {:.1} s", status.name(), metrics.time);
    }
}

/// What is kept of an episode. The steps of so many would fill the memory.
struct Run {
    robot: &'static str,
    world: World,
    seed: u64,
    status: Status,
    has_hit_fixed: bool,
    metrics: Metrics,
    periods: usize,
    step_us: Vec<f32>,
}

impl Run {
    fn play(entrant: &Entrant, world: World, seed: u64) -> Self {
        let scene = world.flawed_scene(entrant.rig.robot(), seed);
        let (episode, step_us) = run_timed(&scene, entrant.navigator);
        Self {
            robot: entrant.name,
            world,
            seed,
            status: episode.status,
            has_hit_fixed: episode.has_hit_fixed,
            metrics: episode.metrics,
            periods: episode.steps.len() - 1,
            step_us,
        }
    }
}

fn print_row(name: &str, runs: &[&Run]) {
    let [median, rare, longest] = percentiles(runs.iter().flat_map(|run| &run.step_us).copied().collect());
    let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    let reached = || runs.iter().filter(|run| run.status == Status::Reached);
    let time = mean(reached().map(|run| run.metrics.time)).map_or(String::new(), |time| format!("{time:.1}"));
    println!(
        "| {name} | {} | {:.2}% | {} | {time} | {:.2}% | {median:.0} | {rare:.0} | {longest:.0} |",
        runs.len(),
        percent(reached().count(), runs.len()),
        runs.iter().filter(|run| run.has_hit_fixed).count(),
        percent(
            runs.iter().map(|run| run.metrics.guard_interventions).sum(),
            runs.iter().map(|run| run.periods).sum()
        ),
    );
}
