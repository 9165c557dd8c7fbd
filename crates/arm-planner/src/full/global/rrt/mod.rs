//! The global planner for three links or more: one path through joint space, replanned when it is blocked.
//! It leaves movers to the local planner.

mod finder;
mod space;
mod trees;

use finder::Finder;
use space::{Clearance, FreeSpace};

use crate::full::disc::Disc;
use crate::full::global::{GlobalPlanner, PathStatus, Snapshot};
use crate::full::steps::{AT_POSTURE, periods};
use crate::{Arm, Joints};

/// The share of its clearance that a path must keep from points that were sensed after it was found.
const LENIENCE: f64 = 0.4;
/// A short cut is tried once in this many periods.
const CUT_EVERY: f64 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct RrtPlanner {
    arm: Arm,
    goal: Joints,
    finder: Finder,
    /// Those ahead of the arm. There are none while a path is sought.
    corners: Vec<Joints>,
    basis: Basis,
}

/// What the path was last checked against.
#[derive(Clone, Copy, Debug, Default)]
struct Basis {
    /// How many of the map's points it is known to be clear of, and of which revision.
    points: usize,
    revision: u64,
    /// A posture on the line to the next corner that is known to be clear.
    from: Joints,
}

impl RrtPlanner {
    pub fn new(arm: &Arm, goal: &Joints) -> Self {
        Self {
            arm: *arm,
            goal: *goal,
            finder: Finder::new(arm),
            corners: Vec::new(),
            basis: Basis::default(),
        }
    }

    /// Whether the path is still open, after what the map has gained and from where the arm is now.
    fn is_open(&mut self, Snapshot { rest, map, .. }: &Snapshot<'_>) -> bool {
        let known = if self.basis.revision == map.revision() { self.basis.points } else { 0 };
        (self.basis.points, self.basis.revision) = (map.points().len(), map.revision());
        let discs: Vec<_> = map.points().iter().map(Disc::point).collect();
        let Clearance { wide, ends } = self.finder.clearance;
        let ends = ends.map(|(end, gap)| (end, LENIENCE * gap.min(wide)));
        let clearance = Clearance { wide: LENIENCE * wide, ends };
        let (arm, next) = (&self.arm, self.corners[0]);
        let mut space = FreeSpace { arm, discs: &discs, clearance, work: 0 };
        let line = next - self.basis.from;
        let along = ((rest - self.basis.from).dot(&line) / line.norm_squared().max(f64::MIN_POSITIVE))
            .clamp(0.0, 1.0);
        self.basis.from += line * along;
        if arm.sweep(&(rest - self.basis.from)) > clearance.wide / 4.0 {
            self.basis.from = *rest;
            if !space.is_clear(rest, &next) {
                return false;
            }
        }
        let mut from = self.basis.from;
        space.discs = &discs[known..];
        space.discs.is_empty()
            || self.corners.iter().all(|&to| space.is_clear(&std::mem::replace(&mut from, to), &to))
    }

    /// Drops the next corner if the arm is there, or has a clear line to the one after it.
    fn pass_corner(&mut self, snapshot: &Snapshot<'_>) {
        let [next, after, ..] = self.corners[..] else { return };
        if periods(&self.arm, &(next - snapshot.angles)) <= AT_POSTURE {
            self.basis.from = self.corners.remove(0);
        } else if snapshot.tracker.now() % CUT_EVERY == 0.0
            && self.finder.is_clear(&self.arm, snapshot, &after)
        {
            self.corners.remove(0);
            self.basis.from = snapshot.rest;
        }
    }
}

impl GlobalPlanner for RrtPlanner {
    fn update(&mut self, snapshot: &Snapshot<'_>) -> PathStatus {
        if !self.corners.is_empty() && self.is_open(snapshot) {
            self.pass_corner(snapshot);
            return PathStatus::Known;
        }
        self.corners.clear();
        if self.finder.is_idle() {
            self.finder.begin(&self.arm, snapshot, &self.goal);
            let (points, revision) = (snapshot.map.points().len(), snapshot.map.revision());
            self.basis = Basis { points, revision, from: snapshot.rest };
        }
        match self.finder.seek(&self.arm) {
            Ok(corners) => self.corners = corners[1..].to_vec(),
            Err(status) => return status,
        }
        // Things may have been sensed, and the arm may have moved, during the search.
        if self.is_open(snapshot) {
            return PathStatus::Known;
        }
        self.corners.clear();
        PathStatus::Searching
    }

    fn goal(&self) -> Joints {
        self.goal
    }

    /// In a tick every joint can turn by 0.9°.
    fn tick(&self) -> usize {
        periods(&self.arm, &self.arm.each(|_, _| 0.9_f64.to_radians())).ceil() as usize
    }

    fn target(&self, angles: &Joints) -> Joints {
        *self.corners.first().unwrap_or(angles)
    }

    fn corners(&self, _: &Joints) -> Vec<Joints> {
        self.corners.clone()
    }

    fn path(&self, angles: &Joints) -> Vec<Joints> {
        self.corners(angles)
    }

    fn recover(&mut self) -> bool {
        self.corners.clear();
        true
    }
}
