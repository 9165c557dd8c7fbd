//! A mobile robot, a chair and a car among people who give way to nothing. It prints the table of `docs/navigation.md`.

use std::sync::Arc;

use anyhow::Result;
use grid_planner::{Field, LiveField};
use wayfold_control::Controller;
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Scene, run_all};

use super::episodes::{drawn, outcomes};

const RUNS: u64 = 100;

pub fn run() -> Result<()> {
    let map = Arc::new(LiveField::new(Field::builder())?);
    let mapless =
        |scene: &Scene| -> Box<dyn Controller> { Box::new(mobile_nav::Navigator::new(scene.rig.clone())) };
    let on_map = |scene: &Scene| -> Box<dyn Controller> {
        Box::new(mobile_nav::Navigator::on_map(scene.rig.clone(), map.clone()))
    };
    let chair =
        |scene: &Scene| -> Box<dyn Controller> { Box::new(wheelchair::Wheelchair::new(scene.rig.clone())) };
    let robots: [(_, _, &(dyn Fn(&Scene) -> _ + Sync)); 4] = [
        ("Mobile robot", worlds::rover(worlds::ring()), &mapless),
        ("Mobile robot, on a map", worlds::rover(worlds::ring()), &on_map),
        ("Chair", worlds::chair(worlds::ring()), &chair),
        ("Car", worlds::tractor(worlds::ring()), &mapless),
    ];
    println!("| | A crowd | Someone who paces | A blind door |\n|---|---|---|---|");
    for (name, rig, make) in robots {
        let cells = [World::Crowd, World::Pacer, World::BlindDoor].map(|world| {
            let episodes = run_all(&drawn(&[world], &rig, RUNS), make);
            let touched = episodes.iter().filter(|episode| episode.metrics.excused_contacts > 0).count();
            format!("{}; {touched} touched", outcomes(&episodes))
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
    Ok(())
}
