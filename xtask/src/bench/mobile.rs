//! An ablation of the mobile navigator, on the same worlds, beside a dynamic window approach. It prints the tables of
//! `docs/how-it-works/mobile-nav.md`.

use std::f64::consts::FRAC_PI_2;
use std::path::PathBuf;

use anyhow::Result;
use mobile_nav::paper::PaperNavigator;
use mobile_nav::{Navigator, Reactive, Steering};
use wayfold::drive::read_drive_scenes;
use wayfold_control::{Controller, Decision, Guard, Observation, Reason, Rig};
use wayfold_navigate::{Manner, Pilot};
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Episode, Scene, run_all};

use super::dwa::Dwa;
use super::episodes::{drawn, outcomes, step_times};
use super::latest_scan::LatestScan;

type Make = fn(Rig) -> Box<dyn Controller>;

const ROWS: [(&str, Make); 7] = [
    ("The paper (`fuzzy-paper`)", |rig| Box::new(PaperNavigator::new(rig))),
    ("+ sets that know the body, the best peak, the speed rule", |rig| {
        Box::new(SteeringAlone::new(rig, None))
    }),
    ("+ the guard", |rig| Box::new(SteeringAlone::new(rig.clone(), Some(Guard::new(rig))))),
    ("+ wall following (`fuzzy-reactive`)", |rig| Box::new(Reactive::new(rig))),
    ("+ memory in its place (**`fuzzy`**)", |rig| Box::new(Navigator::new(rig))),
    ("`fuzzy` without its fuzzy stage", |rig| Box::new(Pursuit(Pilot::new(rig, Manner::Brisk, None)))),
    ("Dynamic window approach", |rig| Box::new(Dwa::new(rig))),
];

/// Each file of scenes is one more column. Steps are timed in the first column.
pub fn run(files: &[PathBuf]) -> Result<()> {
    let missing = |mut scene: Scene| {
        scene.miss_rate = 0.05;
        scene
    };
    let mut columns = vec![
        ("Clutter".to_owned(), drawn(&[World::Clutter], &worlds::rover(worlds::lidar()), 100)),
        ("Traps".to_owned(), drawn(&World::TRAPS, &worlds::rover(worlds::ring()), 10)),
        (
            "Clutter, sonars that miss 5%".to_owned(),
            drawn(&[World::Clutter], &worlds::rover(worlds::eight_sonars()), 100)
                .into_iter()
                .map(missing)
                .collect(),
        ),
    ];
    columns.iter_mut().flat_map(|(_, scenes)| scenes).for_each(|scene| scene.time_limit = 100.0);
    for file in files {
        let scenes = read_drive_scenes(file)?.into_iter().map(|source| source.scene).collect();
        columns.push((file.file_stem().unwrap_or_default().display().to_string(), scenes));
    }
    let names: Vec<_> = columns.iter().map(|(name, _)| name.as_str()).collect();
    println!("| | {} | Median step, µs | Longest, µs |", names.join(" | "));
    println!("|---|{}---:|---:|", "---|".repeat(names.len()));
    for (name, make) in ROWS {
        let play = |(_, scenes): &(_, Vec<Scene>)| run_all(scenes, |scene| make(scene.rig.clone()));
        let episodes: Vec<Vec<Episode>> = columns.iter().map(play).collect();
        let cells: Vec<_> = episodes.iter().map(|episodes| outcomes(episodes)).collect();
        let [median, longest] = [step_times(&episodes[0])[0], step_times(&episodes.concat())[1]];
        println!("| {name} | {} | {median:.0} | {longest:.0} |", cells.join(" | "));
    }
    Ok(())
}

/// The fuzzy stage on raw echoes, straight for the goal.
struct SteeringAlone {
    rig: Rig,
    scan: LatestScan,
    guard: Option<Guard>,
}

impl SteeringAlone {
    fn new(rig: Rig, guard: Option<Guard>) -> Self {
        Self { scan: LatestScan::new(&rig), rig, guard }
    }
}

impl Controller for SteeringAlone {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        let Self { rig, scan, guard } = self;
        let wanted = scan.observe(rig, observation).ok().and_then(|(goal, echoes)| {
            let mut steering = Steering::new(rig, goal);
            echoes.for_each(|point| steering.avoid(point));
            steering.decide(FRAC_PI_2, rig.dynamics().stopping_speed(goal.coords.norm()))
        });
        let wanted = wanted.unwrap_or(Decision::stop(Reason::Blocked));
        guard.as_mut().map_or(wanted, |guard| guard.pass(wanted, observation))
    }
}

struct Pursuit(Pilot);

impl Controller for Pursuit {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.0.step(observation, |guidance| guidance.pursue())
    }
}
