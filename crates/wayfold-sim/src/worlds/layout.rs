//! The walls, posts and walkers of a world, before it is placed.

use wayfold_control::Rig;
use wayfold_geom::{Point, Pose, left_of};
use wayfold_map::{Mover, Obstacle};

use crate::scene::Scene;

pub(super) const WALL_THICKNESS: f64 = 0.1;

/// Of the robot's body.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub width: f64,
    pub reach: f64,
}

/// A world before it is turned and moved. Trips run roughly along +x.
#[derive(Default)]
pub(super) struct Layout {
    pub start: Pose,
    pub goal: Point,
    /// Their middle lines.
    pub walls: Vec<Vec<[f64; 2]>>,
    /// Each with its radius.
    pub posts: Vec<(Point, f64)>,
    pub tracks: Vec<Vec<(f64, Point)>>,
}

impl Layout {
    pub fn placed(self, placement: Pose, rig: &Rig) -> Scene {
        const WALKER_RADIUS: f64 = 0.25;
        let place = |point: Point| placement.to_world(point);
        let mut scene = Scene::new(rig.clone(), placement.then(&self.start), Some(place(self.goal)));
        let stretches = self.walls.iter().flat_map(|wall| wall.windows(2));
        scene.obstacles.extend(stretches.map(|ends| slab(place(ends[0].into()), place(ends[1].into()))));
        scene.obstacles.extend(
            self.posts.iter().map(|&(center, radius)| Obstacle::Disc { center: place(center), radius }),
        );
        for track in self.tracks {
            let rows = track.into_iter().map(|(time, point)| (time, place(point)));
            scene.movers.push(Mover::track(rows, WALKER_RADIUS).expect("a drawn track's times rise"));
        }
        scene
    }
}

fn slab(from: Point, to: Point) -> Obstacle {
    let along = (to - from).normalize() * WALL_THICKNESS / 2.0;
    let across = left_of(along);
    Obstacle::polygon([
        from - along - across,
        to + along - across,
        to + along + across,
        from - along + across,
    ])
}
