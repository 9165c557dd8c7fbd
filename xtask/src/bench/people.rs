//! A mobile robot, a chair and a car among people who give way to nothing. It prints the table of `docs/navigation.md`.

use wayfold_control::{Controller, Rig};
use wayfold_sim::run_all;
use wayfold_sim::worlds::{self, World};

use super::episodes::{drawn, outcomes};

const RUNS: u64 = 100;

pub fn run() {
    println!("| | A crowd | Someone who paces | A blind door |\n|---|---|---|---|");
    row("Mobile robot", worlds::rover(worlds::ring()), mobile_nav::Navigator::new);
    row("Chair", worlds::chair(worlds::ring()), wheelchair::Wheelchair::new);
    row("Car", worlds::tractor(worlds::ring()), mobile_nav::Navigator::new);
}

fn row<C: Controller>(name: &str, rig: Rig, make: fn(Rig) -> C) {
    let cells = [World::Crowd, World::Pacer, World::BlindDoor].map(|world| {
        let episodes = run_all(&drawn(&[world], &rig, RUNS), |_| Box::new(make(rig.clone())));
        let touched = episodes.iter().filter(|episode| episode.metrics.excused_contacts > 0).count();
        format!("{}; {touched} touched", outcomes(&episodes))
    });
    println!("| {name} | {} |", cells.join(" | "));
}
