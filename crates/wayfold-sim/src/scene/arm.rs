//! An arm's task and world.

use wayfold_control::arm::{Arm, Goal, Joints};
use wayfold_map::{Mover, Obstacle};

/// An arm, a world and a task. A planner may be given `arm`, `start`, `waypoints`, `goal` and `mover_speed`, and nothing else.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ArmScene {
    /// The arm and its sensors.
    pub arm: Arm,
    /// Where it rests at time 0.
    pub start: Joints,
    /// Where it must stop first, in order.
    pub waypoints: Vec<Goal>,
    /// Where the episode ends.
    pub goal: Goal,
    /// Fixed things.
    pub obstacles: Vec<Obstacle>,
    /// Things that move.
    pub movers: Vec<Mover>,
    /// The top speed that the planner should assume of movers, in metres a second, if not its default.
    pub mover_speed: Option<f64>,
    /// The most periods that the episode lasts.
    pub max_iterations: usize,
    /// Of the sensors' noise.
    pub seed: u64,
}

impl ArmScene {
    /// An empty world, in which the arm has 4000 periods.
    pub fn new(arm: Arm, start: Joints, goal: Goal) -> Self {
        let (waypoints, obstacles, movers) = Default::default();
        Self {
            arm,
            start,
            waypoints,
            goal,
            obstacles,
            movers,
            mover_speed: None,
            max_iterations: 4000,
            seed: 0,
        }
    }
}
