//! The comparison of Pu, Zhang and Zhang, on sonars: time from three starts, smoothness, and two kinds of trap. It
//! prints the tables of `docs/how-it-works/wheelchair.md`. The paper's figures are lost from its text, so the rooms are ours.

use rayon::prelude::*;
use wayfold::drive::{NavigatorKind, Weights};
use wayfold_control::Rig;
use wayfold_geom::{Point, Pose};

use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Episode, Obstacle, Random, Scene, Status, run_all};

use super::episodes::{FIRST_SEED, drawn, mean, outcomes, step_times};

const RUNS: u64 = 20;

const TIME_LIMIT: f64 = 200.0;
const NOISE: f64 = 0.02;

/// The middle of each block, which is 1.2 m square.
const BLOCKS: [[f64; 2]; 7] =
    [[4.0, 4.5], [4.5, 10.0], [8.5, 7.5], [9.0, 2.0], [9.5, 13.0], [13.0, 10.5], [14.0, 5.0]];
const STARTS: [[f64; 3]; 3] = [[0.0, 0.0, 45.0], [0.0, 8.0, 0.0], [11.0, -1.5, 90.0]];
const GOAL: [f64; 2] = [16.0, 14.0];

pub fn run() {
    let chairs = || NavigatorKind::ALL.iter().filter(|navigator| navigator.name.starts_with("wheelchair"));
    let rig = worlds::chair(worlds::chair_sonars().with_noise(NOISE).expect("it is small"));
    let runs = |scene: &dyn Fn(u64) -> Scene| (FIRST_SEED..FIRST_SEED + RUNS).map(scene).collect::<Vec<_>>();

    println!(
        "| Among blocks | Start 1 | Start 2 | Start 3 | Turn acceleration, °/s² RMS | Felt, m/s² RMS | Behaviours run | Step, µs |"
    );
    println!("|---|---|---|---|---:|---:|---:|---:|");
    let starts = STARTS.map(|start| runs(&|seed| among_blocks(&rig, start, seed)));
    for chair in chairs() {
        let (episodes, weights) = play_all(chair, &starts.concat());
        let cells = Vec::from_iter(episodes.chunks(RUNS as usize).map(outcomes)).join(" | ");
        println!("| {} | {cells} | {} |", chair.name, ride(&episodes, &weights));
    }

    println!("\n| Traps | A wall that leads away | A U | Doors |\n|---|---|---|---|");
    let drawn = |world: World| drawn(&[world], &rig, RUNS);
    let traps = [runs(&|seed| leading_wall(&rig, seed)), drawn(World::U), drawn(World::Door)];
    for chair in chairs() {
        let (name, make) = (chair.name, |scene: &Scene| chair.for_scene(scene));
        println!(
            "| {name} | {} |",
            traps.each_ref().map(|scenes| outcomes(&run_all(scenes, make))).join(" | ")
        );
    }
    default_chair();
}

fn play_all(chair: &NavigatorKind, scenes: &[Scene]) -> (Vec<Episode>, Vec<Vec<Option<Weights>>>) {
    scenes.par_iter().with_max_len(1).map(|scene| chair.play(scene)).unzip()
}

fn default_chair() {
    let chair = NavigatorKind::named("wheelchair").expect("there is such a navigator");
    println!(
        "\n| `wheelchair` | Sensor | Outcome | Felt, m/s² RMS | Steps by the behaviours | Median step, µs | Longest, µs |"
    );
    println!("|---|---|---|---:|---:|---:|---:|");
    let kinds = [
        ("Posts 3 m apart", &[World::Posts][..], RUNS),
        ("Traps", &[World::U, World::NestedU, World::Spiral, World::DeadEnd], RUNS / 2),
        ("Doors", &[World::Door, World::SideDoor], RUNS / 2),
        ("Crowds", &[World::Crowd], 5 * RUNS),
    ];
    for (sensor_name, sensor, kinds) in
        [("Lidar", worlds::ring(), &kinds[..]), ("Sonars", worlds::chair_sonars(), &kinds[..3])]
    {
        for &(name, kinds, count) in kinds {
            let scenes = drawn(kinds, &worlds::chair(sensor.clone()), count);
            let (episodes, weights) = play_all(chair, &scenes);
            let decisions =
                episodes.iter().flat_map(|episode| &episode.steps).filter_map(|step| step.decision);
            let is_by_network = decisions
                .zip(weights.concat())
                .map(|(decision, weights)| weights.is_some() && !decision.guarded.intervened());
            let share = mean(is_by_network.map(f64::from)).unwrap_or(0.0);
            let felt = mean(episodes.iter().map(|episode| episode.metrics.rms_accel)).unwrap_or(0.0);
            let ([median, longest], outcomes) = (step_times(&episodes), outcomes(&episodes));
            println!(
                "| {name} | {sensor_name} | {outcomes} | {felt:.2} | {:.0}% | {median:.0} | {longest:.0} |",
                100.0 * share
            );
        }
    }
}

fn among_blocks(rig: &Rig, start: [f64; 3], seed: u64) -> Scene {
    let mut scene = trip(rig, start, GOAL, seed);
    scene.obstacles.extend(BLOCKS.map(|[x, y]| rectangle([x - 0.6, y - 0.6], [x + 0.6, y + 0.6])));
    scene
}

/// A building with the goal off its far corner. Following its wall to the end leads back round it.
fn leading_wall(rig: &Rig, seed: u64) -> Scene {
    let mut scene = trip(rig, [0.0, -2.0, 15.0], [12.0, 4.0], seed);
    scene.obstacles.push(rectangle([2.0, -0.5], [8.0, 12.0]));
    scene
}

/// Runs differ by their noise, and by up to 10 cm and 5° at the start.
fn trip(rig: &Rig, [x, y, degrees]: [f64; 3], goal: [f64; 2], seed: u64) -> Scene {
    let mut random = Random::new(seed, u8::MAX);
    let mut about = |value: f64, spread: f64| value + random.between(-spread, spread);
    let start = Pose::new(about(x, 0.1), about(y, 0.1), about(degrees, 5.0).to_radians());
    let mut scene = Scene::new(rig.clone(), start, Some(goal.into()));
    (scene.seed, scene.time_limit) = (seed, TIME_LIMIT);
    scene
}

fn rectangle(corner: [f64; 2], opposite: [f64; 2]) -> Obstacle {
    Obstacle::rectangle(Point::from(corner), Point::from(opposite))
}

/// Over the runs that reached the goal.
fn ride(episodes: &[Episode], weights: &[Vec<Option<Weights>>]) -> String {
    let reached = || episodes.iter().filter(|episode| episode.status == Status::Reached);
    let weights = episodes.iter().zip(weights).filter(|(episode, _)| episode.status == Status::Reached);
    let weights = weights.flat_map(|(_, weights)| weights).flatten().map(|weights| weights.named());
    let cells = [
        (mean(reached().map(|episode| episode.metrics.rms_turn_accel.to_degrees())), 0),
        (mean(reached().map(|episode| episode.metrics.rms_accel)), 2),
        (mean(weights.map(|all| all.iter().filter(|(_, weight)| *weight > 0.0).count() as f64)), 2),
        (mean(reached().map(|episode| episode.step_us.median)), 2),
    ];
    cells
        .map(|(value, decimals)| value.map_or(String::new(), |value| format!("{value:.decimals$}")))
        .join(" | ")
}
