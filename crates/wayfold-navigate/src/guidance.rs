//! What a pilot tells the local steering.

use wayfold_control::{Decision, Motion, Reason, Rig, Tracked, Twist};
use wayfold_geom::{Point, Pose, heading};

/// The robot's surroundings in one period. Points are in the body's frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Nearby<'a> {
    /// The robot.
    pub rig: &'a Rig,
    /// The latest echoes within a few body lengths.
    pub echoes: &'a [Point],
    /// The surfaces that are remembered or mapped there, one point a cell. Those in view are included.
    pub surfaces: &'a [Point],
    /// What has been seen to move.
    pub movers: &'a [Tracked],
    /// Where the body will be when the command takes effect.
    pub soon: Pose,
    /// How it will be moving then.
    pub motion: Motion,
}

/// Where to steer, and how fast at most.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Guidance<'a> {
    /// A place that can be headed straight for, as the body will see it when the command takes effect.
    pub subgoal: Point,
    /// To the end of the local path, along it. It grows when the robot is led astray.
    pub distance: f64,
    /// The highest speed from which the robot can slow for the path's bends, its narrow places and its end.
    pub speed: f64,
    /// The surroundings.
    pub nearby: Nearby<'a>,
}

impl Guidance<'_> {
    /// The simplest steering: turn towards the sub-goal, and slow down more the farther it is to one side.
    pub fn pursue(&self) -> Decision {
        let bearing = heading(self.subgoal.coords);
        let speed = self.speed * (1.0 - bearing.abs()).max(0.0);
        let twist = Twist::new(speed, self.nearby.rig.steady_turn_rate(bearing));
        Decision::new(twist, if speed > 0.0 { Reason::Seeking } else { Reason::Turning })
    }
}
