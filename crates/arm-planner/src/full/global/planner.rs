//! The interface that both global planners implement.

use crate::Joints;
use crate::full::perception::{ObstacleMap, Tracker};

/// What is known in this period.
pub(crate) struct Snapshot<'a> {
    pub angles: &'a Joints,
    /// The velocity, as the turn in the last period.
    pub step: &'a Joints,
    /// The periods by which the arm is behind these.
    pub delay: f64,
    /// Where the arm would come to rest if it braked now.
    pub rest: Joints,
    /// The top speed that is assumed of movers, in metres a second.
    pub mover_speed: f64,
    pub map: &'a ObstacleMap,
    pub tracker: &'a Tracker,
    /// The share of the remaining cost that each tick is charged. It grows while the arm gains nothing.
    pub urgency: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathStatus {
    Known,
    /// The search goes on.
    Searching,
    /// The search has taken so long that another goal posture should be tried.
    TimedOut,
    /// The map proves that there is none.
    Infeasible,
}

pub(crate) trait GlobalPlanner {
    /// Does one period's share of the search.
    fn update(&mut self, snapshot: &Snapshot<'_>) -> PathStatus;

    fn goal(&self) -> Joints;

    /// The periods in a tick.
    fn tick(&self) -> usize;

    /// Where to head for in a straight line, while the path is known.
    fn target(&self, angles: &Joints) -> Joints;

    /// That target, and the next corners of the path.
    fn corners(&self, angles: &Joints) -> Vec<Joints>;

    /// The postures on the way from these angles to the goal. There are none while it is sought.
    fn path(&self, angles: &Joints) -> Vec<Joints>;

    /// A recovery, for an arm that makes no progress. It returns false if there is nothing left to try.
    fn recover(&mut self) -> bool;
}
