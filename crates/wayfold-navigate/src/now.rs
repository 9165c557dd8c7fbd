//! What one step of a pilot knows.

use wayfold_control::{Goal, Motion, Rig, View};
use wayfold_geom::Pose;

/// Poses and the goal are in the coordinates of the odometry.
#[derive(Clone, Copy)]
pub(crate) struct Now<'a> {
    pub rig: &'a Rig,
    pub view: View<'a>,
    /// Where the robot is.
    pub pose: Pose,
    /// Where it will be when the command takes effect, and how it will be moving.
    pub soon: Pose,
    pub motion: Motion,
    pub goal: Goal,
    pub time: f64,
    /// The robot's own, or less near a speed zone or a blind corner.
    pub top_speed: f64,
    /// Whether the memory holds the map's walls nearby, if there is a map.
    pub knows_walls: bool,
}
