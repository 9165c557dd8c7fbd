//! The navigators and the guard in the simulator.

mod cases;
mod guard;
mod hardware;
mod maps;
mod paper;
mod people;
mod properties;
mod sensors;
mod sites;
mod tasks;

use mobile_nav::{Navigator, Point, Pose, Reason, Rig};
use wayfold_map::Obstacle;
use wayfold_sim::{Episode, Scene};

/// From the origin, facing +x, to a goal on that axis.
fn trip(rig: Rig, distance: f64, obstacles: impl IntoIterator<Item = Obstacle>) -> Scene {
    let mut scene = Scene::new(rig, Pose::default(), Some(Point::new(distance, 0.0)));
    scene.obstacles.extend(obstacles);
    scene
}

fn post(x: f64, y: f64, radius: f64) -> Obstacle {
    Obstacle::Disc { center: Point::new(x, y), radius }
}

fn slab([left, right]: [f64; 2], [bottom, top]: [f64; 2]) -> Obstacle {
    Obstacle::polygon(
        [(left, bottom), (right, bottom), (right, top), (left, top)].map(|(x, y)| Point::new(x, y)),
    )
}

fn navigate(scene: &Scene) -> Episode {
    wayfold_sim::run(scene, &mut Navigator::new(scene.rig.clone()))
}

fn reasons(episode: &Episode) -> impl Iterator<Item = Reason> {
    episode.steps.iter().filter_map(|step| Some(step.decision?.reason))
}
