//! Planar arms: their links and limits, what their proximity sensors give, and the contract of their planners.
//!
//! The base is at the origin. Each angle is relative to the link before, and angles do not wrap.

mod joints;
mod model;
mod posture;
mod scan;
mod trajectory;

pub use joints::{Joints, MAX_LINKS};
pub use model::{Arm, ArmError, ArmSpec, Link};
pub use posture::Posture;
pub use scan::{Echo, PATCHES, Scan};
pub use trajectory::TrajectoryPoint;
use wayfold_geom::Point;

/// Where an arm should go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// To these angles.
    Angles(Joints),
    /// To any posture that has its tip here.
    Tip(Point),
}

/// What an arm should do in the next period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command {
    /// The angles at the end of the period. The joints move there evenly.
    pub angles: Joints,
    /// Why.
    pub reason: Reason,
}

/// Why a planner gave its command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It is on its way.
    Moving,
    /// It is giving way to something that moves or may move, which can mean waiting or backing off.
    Yielding,
    /// The guard shortened the step, which came too near to something or could not have been stopped within sight.
    Limited,
    /// It has no path yet.
    Searching,
    /// A sensor or a joint gave a number that is not finite.
    BadReading,
    /// The command ends at the goal.
    Arrived,
    /// What it has sensed proves that no path to the goal keeps its margin.
    Unreachable,
    /// Movers have kept it from getting nearer to the goal for 3 s or more. It goes on trying.
    Waiting,
    /// Still things have done so, though it has no proof that the goal is shut off. It goes on trying.
    Blocked,
}

impl Reason {
    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Moving => "moving",
            Self::Yielding => "yielding",
            Self::Limited => "limited",
            Self::Searching => "searching",
            Self::BadReading => "bad_reading",
            Self::Arrived => "arrived",
            Self::Unreachable => "unreachable",
            Self::Waiting => "waiting",
            Self::Blocked => "blocked",
        }
    }
}

/// An arm's planner: a deterministic state machine that knows the world only through its scans.
pub trait Controller {
    /// Call this once a period.
    fn step(&mut self, scan: &Scan) -> Command;
}
