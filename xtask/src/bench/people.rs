//! A mobile robot, a chair and a car among people. It prints the table of `docs/how-it-works/navigation.md`.

use wayfold_sim::worlds::World;
use wayfold_sim::{Mover, Scene, run_all};

use super::episodes::{Entrant, drawn, entrants, outcomes};

const RUNS: u64 = 50;

pub fn run() {
    println!("| | A crowd | A crowd that gives way | Someone who paces | A blind door |");
    println!("|---|---|---|---|---|");
    for Entrant { name, navigator, rig } in entrants() {
        let [crowd, pacer, door] =
            [World::Crowd, World::Pacer, World::BlindDoor].map(|world| drawn(&[world], &rig, RUNS));
        let polite = crowd.iter().cloned().map(giving_way).collect();
        let cells = [crowd, polite, pacer, door].map(|scenes| {
            let episodes = run_all(&scenes, |scene| navigator.for_scene(scene));
            let touched = episodes.iter().filter(|episode| episode.metrics.excused_contacts > 0).count();
            format!("{}; {touched} touched", outcomes(&episodes))
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}

fn giving_way(mut scene: Scene) -> Scene {
    scene.movers = scene.movers.into_iter().map(Mover::giving_way).collect();
    scene
}
