//! Runs RRT-Connect within a budget for each period, and lowers the clearance each time that it finds no path.

use super::space::{Clearance, FreeSpace};
use super::trees::Trees;
use crate::full::disc::Disc;
use crate::full::global::{PathStatus, Snapshot};
use crate::full::random::Random;
use crate::full::scales::Scales;
use crate::{Arm, Joints};

/// Tests of a link against a point in a period.
const BUDGET: usize = 200_000;
/// The periods of search for a path with a given clearance, and for one with the least.
const PATIENCE: [usize; 2] = [40, 320];

#[derive(Clone, Debug, Default)]
pub(super) struct Finder {
    pub clearance: Clearance,
    random: Random,
    search: Option<Attempt>,
}

#[derive(Clone, Debug)]
struct Attempt {
    trees: Trees,
    discs: Vec<Disc>,
    /// In periods.
    age: usize,
}

impl Finder {
    pub fn new(arm: &Arm) -> Self {
        let Scales { unit, margin, .. } = Scales::new(arm);
        Self { clearance: Clearance { wide: 4.0 * unit + margin, ..Clearance::default() }, ..Self::default() }
    }

    pub fn is_idle(&self) -> bool {
        self.search.is_none()
    }

    /// Whether the line from where the arm can stop to these angles has the full clearance.
    pub fn is_clear(&self, arm: &Arm, Snapshot { rest, map, .. }: &Snapshot<'_>, to: &Joints) -> bool {
        let discs: Vec<_> = map.points().iter().map(Disc::point).collect();
        FreeSpace { arm, discs: &discs, clearance: self.clearance, work: 0 }.is_clear(rest, to)
    }

    pub fn begin(&mut self, arm: &Arm, Snapshot { rest, map, .. }: &Snapshot<'_>, goal: &Joints) {
        let discs: Vec<_> = map.points().iter().map(Disc::point).collect();
        let mut space = FreeSpace { arm, discs: &discs, clearance: self.clearance, work: 0 };
        self.clearance.ends = [*rest, *goal].map(|end| (end, space.gap(&end)));
        self.search = Some(Attempt { trees: Trees::new(*rest, *goal), discs, age: 0 });
    }

    /// Does one period's work. In the end it gives the corners of a path.
    pub fn seek(&mut self, arm: &Arm) -> Result<Vec<Joints>, PathStatus> {
        let mut search = self.search.take().ok_or(PathStatus::Searching)?;
        let mut space = FreeSpace { arm, discs: &search.discs, clearance: self.clearance, work: 0 };
        while space.work < BUDGET {
            if let Some(corners) = search.trees.grow(&mut space, &mut self.random) {
                return Ok(corners);
            }
        }
        search.age += 1;
        let least = 3.0 * Scales::new(arm).margin;
        let stage = usize::from(self.clearance.wide <= least);
        match stage {
            _ if search.trees.has_met() || search.age < PATIENCE[stage] => self.search = Some(search),
            0 => self.clearance.wide = least.max(self.clearance.wide / 2.0),
            _ => return Err(PathStatus::TimedOut),
        }
        Err(PathStatus::Searching)
    }
}
