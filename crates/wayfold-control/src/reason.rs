//! Why a robot does what it does.

use core::fmt;

/// Serde would try to borrow a `&'static str` from its input. It does not look through a type alias.
type Name = &'static str;

/// What a controller meant to do in one period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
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
    /// It made no progress or began in a keep-out, and moves to where there is more room.
    Retreating,
    /// It turns to see the space that it wants to enter.
    Looking,
    /// It slows for something that moves.
    Yielding,
    /// It stands, or brakes to stand, for something that moves.
    Waiting,
    /// It slows for a blind corner, or for what may be a standing person.
    Passing,
    /// It is near enough to the goal, and comes to rest.
    Arriving,
    /// It creeps as the rider asks, whatever has failed.
    Creeping,
    /// It does as the rider asks.
    Obeying,
    /// It corrects what the rider asks.
    Correcting,
    /// The rider has let go.
    Released,
    /// No direction is open just now.
    Blocked,
    /// It could go on only into space that no sensor covers or has ever covered.
    Blind,
    /// It is at the goal, and at rest.
    Arrived,
    /// The goal is shown to be shut off.
    Unreachable,
    /// It stops because it cannot trust what it was given.
    Fault(Fault),
    /// A reason of a user's own controller.
    Other(#[cfg_attr(feature = "serde", serde(deserialize_with = "crate::serial::name"))] Name),
}

/// What a robot is doing, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum State {
    /// Also when it slows, turns or manoeuvres.
    Driving,
    /// It stands, or brakes to stand, for a fault, a mover, a plan or the guard.
    Waiting,
    /// It is within the goal's tolerances, and at rest.
    Arrived,
    /// The goal is shown to be shut off.
    Unreachable,
}

/// Why an observation cannot be driven on. Its message names the setting that may help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Fault {
    /// A sensor's latest scan is too old, or there has been none.
    #[error("the scan is stale (if the sensor is this slow, give its `rate`)")]
    Stale,
    /// A scan is empty, names no sensor of the rig, or has no angles and not one range for each beam.
    #[error(
        "readings are missing (check the sensor's `beams`, or that a camera sends `points` of the floor)"
    )]
    Missing,
    /// Nearly all of a sensor's readings are invalid.
    #[error("readings are invalid (if this lidar gives 0 for no echo, set `zero = \"no_echo\"`)")]
    Invalid,
    /// Something covers the sensor, or is inside the footprint.
    #[error("something is too near (if it is part of the robot, add it to `blind_deg`)")]
    TooNear,
    /// There is no odometry, or it or the velocity is not a number.
    #[error("the position is lost")]
    Lost,
    /// The time is not a number, stands still or runs backwards, or a scan is stamped in the future.
    #[error("the time is not usable (scans and observations need one clock, in seconds)")]
    Clock,
    /// The goal or joystick is not a number, or is of a kind that this controller does not take.
    #[error("the goal or joystick is not usable")]
    Intent,
}

/// Something that a controller has found out about its robot.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Notice {
    /// The wheels follow commands with this time constant, which is more than was declared. The guard now uses it.
    #[error("the wheels answer more slowly than declared; using a `lag` of {0:.2} s")]
    SlowWheels(f64),
    /// The measured velocity does not follow the commands, as when a recording is played back.
    #[error(
        "the wheels do not answer the commands; deciding from the measured velocity and the declared model"
    )]
    WheelsDoNotAnswer,
    /// Some beams of this sensor's first scan ended inside the footprint. They are masked while they do.
    #[error("some beams of sensor {0} hit the robot itself, and are masked; `blind_deg` declares them")]
    MaskedBeams(usize),
}

/// What the guard did to a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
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
            Self::Waiting => "waiting for a mover",
            Self::Passing => "slowing where someone may step out",
            Self::Arriving => "stopping at the goal",
            Self::Creeping => "creeping on the rider's request",
            Self::Obeying => "following the joystick",
            Self::Correcting => "correcting the joystick",
            Self::Released => "the joystick is let go",
            Self::Blocked => "no direction is open",
            Self::Blind => {
                "it cannot see where it must go (see `clear_at_start`, and a lidar's `zero` and `blind_deg`)"
            }
            Self::Arrived => "at the goal",
            Self::Unreachable => "the goal is shut off",
            Self::Fault(fault) => return write!(formatter, "stopping: {fault}"),
            Self::Other(reason) => reason,
        })
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Driving => "driving",
            Self::Waiting => "waiting",
            Self::Arrived => "arrived",
            Self::Unreachable => "unreachable",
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
