//! Why a robot does what it does.

use core::fmt;

/// What a controller meant to do in one period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It steers for the goal or a sub-goal.
    Seeking,
    /// It steers round something in the way.
    Avoiding,
    /// It follows a wall, to get out of a trap.
    FollowingWall,
    /// It turns on the spot, to face the way.
    Turning,
    /// It waits for a search to end.
    Planning,
    /// It follows a searched route through a tight place.
    Manoeuvring,
    /// It has stalled, and moves to where there is more room.
    Retreating,
    /// It turns to see the space that it wants to enter, or waits to see what moves.
    Looking,
    /// It gives way to something that moves.
    Yielding,
    /// It does as the rider asks.
    Obeying,
    /// It corrects what the rider asks.
    Correcting,
    /// The rider has let go.
    Released,
    /// No direction is open just now.
    Blocked,
    /// It could go on only where its sensor does not look, and never has.
    Blind,
    /// It is at the goal.
    Arrived,
    /// The goal is shown to be shut off.
    Unreachable,
    /// It stops because it cannot trust what it was given.
    Fault(Fault),
    /// A reason of a user's own controller.
    Other(&'static str),
}

/// Why an observation cannot be driven on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The scan is too old.
    #[error("the scan is stale")]
    Stale,
    /// There is not one range for each beam.
    #[error("readings are missing")]
    Missing,
    /// Too much of the scan is NaN or negative.
    #[error("readings are invalid")]
    Invalid,
    /// Something covers the sensor, or is inside the footprint.
    #[error("something is too near")]
    TooNear,
    /// There is no pose, or it or the velocity is not a number.
    #[error("the position is lost")]
    Lost,
    /// The goal or joystick is not a number, or is of a kind that this controller does not take.
    #[error("the goal or joystick is not usable")]
    Intent,
}

/// What the guard made of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Guarded {
    /// There is no guard.
    Unguarded,
    /// The robot can still stop after it.
    Passed,
    /// Only a slower or straighter command lets the robot stop in time.
    Slowed,
    /// The robot brakes, or stands.
    Stopped,
}

impl Guarded {
    /// Whether the guard changed the command.
    pub fn intervened(self) -> bool {
        matches!(self, Self::Slowed | Self::Stopped)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Seeking => "seeking the goal",
            Self::Avoiding => "avoiding an obstacle",
            Self::FollowingWall => "following a wall",
            Self::Turning => "turning to face the way",
            Self::Planning => "waiting for a plan",
            Self::Manoeuvring => "manoeuvring in a tight place",
            Self::Retreating => "retreating to more room",
            Self::Looking => "looking round",
            Self::Yielding => "giving way to a mover",
            Self::Obeying => "following the joystick",
            Self::Correcting => "correcting the joystick",
            Self::Released => "the joystick is let go",
            Self::Blocked => "no direction is open",
            Self::Blind => "it cannot see where it must go",
            Self::Arrived => "at the goal",
            Self::Unreachable => "the goal is shut off",
            Self::Fault(fault) => return write!(formatter, "stopping: {fault}"),
            Self::Other(reason) => reason,
        })
    }
}

impl fmt::Display for Guarded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unguarded => "unguarded",
            Self::Passed => "passed",
            Self::Slowed => "slowed",
            Self::Stopped => "stopped",
        })
    }
}
