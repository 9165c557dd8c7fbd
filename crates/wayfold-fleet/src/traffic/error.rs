//! What a fleet or its site lacks.

use super::lanes::ON_NODE;
use crate::error::LayoutError;

pub(super) const MOST_VEHICLES: usize = 2000;

/// One end of a vehicle's shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Where it begins.
    Start,
    /// Where it must end.
    Goal,
}

impl std::fmt::Display for End {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(if *self == Self::Start { "start" } else { "goal" })
    }
}

/// Why a fleet cannot be run, or a request is refused. Vehicles and stations are given by name.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FleetError {
    /// There are this many vehicles.
    #[error("there must be from 1 to {MOST_VEHICLES} vehicles, not {0}")]
    VehicleCount(usize),
    /// One of the [`Rules`](crate::traffic::Rules) is out of range.
    #[error("`{0}` must be from 0 to 86400 seconds")]
    Rule(&'static str),
    /// The vehicle tows.
    #[error("the vehicle {0:?} has trailers, which traffic control does not support")]
    Trailers(String),
    /// Its body is not on the map, or is too near an obstacle.
    #[error("the vehicle {0:?} does not fit at its {1} with its margin")]
    Blocked(String, End),
    /// Two vehicles are nearer than a margin.
    #[error("the vehicles {0:?} and {1:?} overlap at their {2}s, or are nearer than a margin")]
    Overlap(String, String, End),
    /// It is on no lane that it can drive.
    #[error("the {1} of the vehicle {0:?} is not within {ON_NODE} m of a node that it can drive from")]
    OffLanes(String, End),
    /// The lanes do not take it to the stations and back.
    #[error("the lanes do not join the start of the vehicle {0:?} to the stations")]
    Unjoined(String),
    /// Even alone it could not get to its goal.
    #[error("the vehicle {0:?} has no way to its goal, even with no other traffic")]
    NoWay(String),
    /// The vehicle has no place to park. The second part says what is wrong with its start.
    #[error(
        "the vehicle {0:?} has no place to park, as its start {1}; move the start out of the way, or give the layout more `waiting_places`"
    )]
    NoParking(String, String),
    /// The vehicles could not all be given ways to their goals at once.
    #[error("no plan was found that takes the vehicle {0:?} to its goal past the others")]
    NoJointPlan(String),
    /// The layout has no station of this number.
    #[error("there is no station number {0}")]
    UnknownStation(usize),
    /// No one vehicle serves both stations of a task.
    #[error("no vehicle can drive from the station {0:?} to {1:?} and on")]
    Unreachable(String, String),
    /// The request needs vehicles that stand with no work.
    #[error("the vehicle {0:?} is not idle")]
    Busy(String),
    /// A report counts more moves than were released.
    #[error("the vehicle {0:?} reports a move that it was not given")]
    Overrun(String),
    /// No layout could be made. The brief here has the starts and goals as its last stations.
    #[error("{error}")]
    Layout {
        /// Why.
        error: LayoutError,
        /// What was asked for.
        brief: Box<crate::Brief>,
    },
}
