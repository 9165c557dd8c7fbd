//! Why a planner cannot be made, or cannot take a goal.

use crate::ArmError;

/// Why a planner cannot be made, or cannot take a goal.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The arm cannot take the start's angles.
    #[error("at the start, {0}")]
    Start(ArmError),
    /// The arm cannot take the goal's angles.
    #[error("at the goal, {0}")]
    Goal(ArmError),
    /// No angles were found for a goal of the tip.
    #[error("no posture within the joint limits was found that has the tip at the goal")]
    TipOutOfReach,
    /// A list of waypoints is empty.
    #[error("there must be a waypoint to end at")]
    NoWaypoints,
    /// The assumed top speed of movers is out of range.
    #[error("`mover_speed` is {0}; it must be from 0 to 100")]
    MoverSpeed(f64),
    /// The paper's table has columns for two links, and the arm has this many.
    #[error("the paper's planner is for 2 links, not {0}")]
    NotTwoLinks(usize),
}
