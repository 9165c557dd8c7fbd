//! Seeded worlds, and robots to put in them: for tests, training and benchmarks.
//!
//! ```
//! use wayfold_sim::worlds::{self, World};
//!
//! let scenes = World::TRAPS.map(|trap| trap.scene(&worlds::chair(worlds::ring()), 7));
//! assert!(scenes.iter().all(|scene| !scene.obstacles.is_empty()));
//! ```

mod flawed;
mod layout;
mod open;
mod rigs;
mod walled;

use std::f64::consts::PI;

use crate::scene::Scene;
pub use rigs::{chair, chair_sonars, eight_sonars, lidar, ring, rover, tractor, train};
use wayfold_control::Rig;
use wayfold_geom::Pose;

use crate::random::Stream;
use layout::Size;

/// A kind of world. Each is sized for the robot, so that there is a way to the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum World {
    /// Clumps of thin posts between two fences, with a winding lane in which the robot can just turn round.
    Clutter,
    /// Denser clumps, whose lane winds more and may be too narrow to turn round in.
    Thicket,
    /// Open ground, with posts about 3 m apart.
    Posts,
    /// A U that opens towards the start.
    U,
    /// A U inside a room whose one opening faces the start.
    NestedU,
    /// The start is in the middle of a spiral.
    Spiral,
    /// The robot faces the closed end of a corridor that is too narrow to turn in.
    DeadEnd,
    /// A room whose one door is 17 to 30 cm wider than the robot.
    Door,
    /// Such a door in the side of a hall.
    SideDoor,
    /// A 10 m trip across walkers who do not give way.
    Crowd,
    /// A 15 m trip on open ground, across the line that someone paces to and fro on.
    Pacer,
    /// A wide door, behind whose wall someone walks past at about the time that the robot gets there.
    BlindDoor,
}

impl World {
    /// The worlds of walls.
    pub const TRAPS: [Self; 6] =
        [Self::U, Self::NestedU, Self::Spiral, Self::DeadEnd, Self::Door, Self::SideDoor];

    /// A world of this kind, whose sizes, place and turn are drawn from `seed`.
    pub fn scene(self, rig: &Rig, seed: u64) -> Scene {
        let (footprint, random) = (&rig.robot().footprint, &mut Stream::World.of(seed));
        let placement =
            Pose::new(random.between(-30.0, 30.0), random.between(-30.0, 30.0), random.between(-PI, PI));
        let body = Size { width: footprint.bounds().size().y, reach: footprint.reach() };
        let layout = match self {
            Self::Clutter => open::clutter(body, open::LOOSE, random),
            Self::Thicket => open::clutter(body, open::DENSE, random),
            Self::Posts => open::posts(random),
            Self::Crowd => open::crowd(random),
            Self::Pacer => open::pacer(random),
            Self::BlindDoor => walled::blind_door(rig, random),
            Self::U => walled::u(body, random),
            Self::NestedU => walled::nested_u(body, random),
            Self::Spiral => walled::spiral(body, random),
            Self::DeadEnd => walled::dead_end(body, random),
            Self::Door => walled::door(body, random),
            Self::SideDoor => walled::side_door(body, random),
        };
        let mut scene = layout.placed(placement, rig);
        scene.seed = seed;
        scene.time_limit = if matches!(self, Self::Crowd | Self::Pacer) { open::WALKING_TIME } else { 300.0 };
        scene
    }
}
