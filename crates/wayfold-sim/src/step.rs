//! One step of an episode, and how an episode can end.

use wayfold_control::{Decision, HitchAngles, Twist};
use wayfold_geom::{Point, Pose};

use crate::FARTHEST_CLEARANCE;

/// How an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The robot passed every via point and came to the goal.
    Reached,
    /// It touched something, and was to blame.
    Collided,
    /// The time ran out first, or the controller takes no joystick and was given one.
    Stuck,
    /// The controller said that the goal is shut off, and stopped.
    Unreachable,
    /// A scene without a goal ran to its time limit.
    Finished,
}

impl Status {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reached => "reached",
            Self::Collided => "collided",
            Self::Stuck => "stuck",
            Self::Unreachable => "unreachable",
            Self::Finished => "finished",
        }
    }

    /// Whether the robot did all that the scene asked.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Reached | Self::Finished)
    }
}

/// The state between two periods, and what the controller then decided.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// From the start.
    pub time: f64,
    /// The true pose. Its heading does not wrap.
    pub pose: Pose,
    /// Those of its trailers.
    pub hitch_angles: HitchAngles,
    /// Where odometry puts the robot.
    pub estimate: Pose,
    /// What the robot did in the period just ended.
    pub twist: Twist,
    /// From the body to the nearest thing, up to [`FARTHEST_CLEARANCE`].
    pub clearance: f64,
    /// There is none once the episode is over.
    pub decision: Option<Decision>,
}

impl Step {
    /// A step of a robot outside the simulator, with nothing known to be near it.
    pub fn new(time: f64, pose: Pose, estimate: Pose, twist: Twist, decision: Decision) -> Self {
        Self {
            time,
            pose,
            hitch_angles: HitchAngles::default(),
            estimate,
            twist,
            clearance: FARTHEST_CLEARANCE,
            decision: Some(decision),
        }
    }

    /// Where the decision's sub-goal is in the true world.
    pub fn subgoal(&self) -> Option<Point> {
        Some(self.pose.to_world(self.estimate.to_body(self.decision?.subgoal?)))
    }
}
