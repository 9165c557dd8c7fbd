//! The guide for three links or more: one way through joint space, sought again when a new point blocks it.

mod space;
mod trees;

use std::ops::Range;

use space::{Clearance, Space};
use trees::Trees;

use crate::follow::periods;
use crate::guide::{Guide, Outlook, Way};
use crate::lattice::{Disc, Lattice, Node};
use crate::random::Random;
use crate::scales::Scales;
use crate::{Arm, Joints, Posture};

/// Tests of a link against a point in a period.
const BUDGET: usize = 250_000;
/// After this many periods of search, it begins again with less clearance.
const PATIENCE: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    arm: Arm,
    goal: Joints,
    random: Random,
    clearance: Clearance,
    /// The search, and how many periods it has had.
    search: Option<(Trees, usize)>,
    /// What it keeps clear of.
    discs: Vec<Disc>,
    /// How many of memory's points the way is known to be clear of, and of which edition.
    checked: (usize, u64),
    /// The way, a period's motion apart.
    beads: Vec<Bead>,
    /// The bead that the arm is nearest to.
    here: usize,
}

#[derive(Clone, Debug)]
struct Bead {
    angles: Joints,
    posture: Posture,
    /// The next bead at which the way bends, or ends.
    corner: usize,
}

impl Chain {
    pub fn new(arm: &Arm, goal: &Joints) -> Self {
        let scales = Scales::new(arm);
        let clearance = Clearance { wide: 4.0 * scales.unit + scales.margin, ..Clearance::default() };
        let (random, search, discs, checked, beads, here) = Default::default();
        Self { arm: *arm, goal: *goal, random, clearance, search, discs, checked, beads, here }
    }

    fn begin_search(&mut self, Outlook { rest, memory, tracker, .. }: &Outlook<'_>) {
        self.discs = memory.points().iter().map(|&center| Disc { center, radius: 0.0 }).collect();
        self.checked = (memory.points().len(), memory.edition());
        // A slow mover is gone round like anything still, unless it is at an end, where only waiting helps.
        let ends = [rest, &self.goal].map(|angles| self.arm.posture(angles));
        let slow = tracker.movers().filter(|mover| mover.lane(&self.arm).is_none());
        let movers = slow.map(|mover| Disc { center: mover.at(tracker.now()), radius: mover.radius() });
        self.discs.extend(movers.filter(|disc| ends.iter().all(|end| end.gap(disc.center) > disc.radius)));
        let mut space = Space { arm: &self.arm, discs: &self.discs, clearance: self.clearance, work: 0 };
        self.clearance.ends = [*rest, self.goal].map(|end| (end, space.gap(&end)));
        self.search = Some((Trees::new(*rest, self.goal), 0));
    }

    fn search(&mut self) -> Way {
        let Some((trees, age)) = &mut self.search else { return Way::Sought };
        let mut space = Space { arm: &self.arm, discs: &self.discs, clearance: self.clearance, work: 0 };
        while space.work < BUDGET {
            if let Some(corners) = trees.grow(&mut space, &mut self.random) {
                self.thread(&corners);
                return Way::Sought;
            }
        }
        *age += 1;
        let least = 3.0 * Scales::new(&self.arm).margin;
        let is_narrowest = self.clearance.wide <= least;
        if trees.has_met() || *age < PATIENCE * if is_narrowest { 8 } else { 1 } {
            return Way::Sought;
        }
        (self.search, self.clearance.wide) = (None, least.max(self.clearance.wide / 2.0));
        if is_narrowest { Way::Doubted } else { Way::Sought }
    }

    fn thread(&mut self, corners: &[Joints]) {
        let bead = |angles, corner| Bead { angles, posture: self.arm.posture(&angles), corner };
        let mut beads = Vec::new();
        for leg in corners.windows(2) {
            // Bounds the work of a step for an arm that is very slow.
            const MOST: f64 = 500.0;
            let count = periods(&self.arm, &(leg[1] - leg[0])).ceil().min(MOST) as usize;
            let corner = beads.len() + count;
            beads.extend((0..count).map(|at| bead(leg[0].lerp(&leg[1], at as f64 / count as f64), corner)));
        }
        beads.push(bead(self.goal, beads.len()));
        (self.beads, self.here, self.search) = (beads, 0, None);
    }

    /// Whether what memory has gained leaves the rest of the way open.
    fn is_open(&mut self, Outlook { angles, memory, .. }: &Outlook<'_>) -> bool {
        let known = if self.checked.1 == memory.edition() { self.checked.0 } else { 0 };
        self.checked = (memory.points().len(), memory.edition());
        let discs: Vec<_> =
            memory.points()[known..].iter().map(|&center| Disc { center, radius: 0.0 }).collect();
        if discs.is_empty() {
            return true;
        }
        let Clearance { wide, ends } = self.clearance;
        let clearance =
            Clearance { wide: 0.4 * wide, ends: ends.map(|(end, gap)| (end, 0.4 * gap.min(wide))) };
        let mut space = Space { arm: &self.arm, discs: &discs, clearance, work: 0 };
        let (mut from, mut bead) = (**angles, self.here);
        while bead + 1 < self.beads.len() {
            bead = self.beads[bead].corner;
            if !space.is_clear(&from, &self.beads[bead].angles) {
                return false;
            }
            from = self.beads[bead].angles;
        }
        true
    }

    fn beside(&self, bead: usize) -> Range<usize> {
        bead.saturating_sub(1)..(bead + 2).min(self.beads.len())
    }
}

impl Guide for Chain {
    fn update(&mut self, outlook: &Outlook<'_>) -> Way {
        if self.beads.is_empty() {
            if self.search.is_none() {
                self.begin_search(outlook);
            }
            // A way that is found is checked in the next period, against what was sensed meanwhile.
            return self.search();
        }
        let distance = |bead: &usize| (self.beads[*bead].angles - outlook.angles).amax();
        let near = self.here.saturating_sub(2)..(self.here + 3).min(self.beads.len());
        self.here = near.rev().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(self.here);
        if !self.is_open(outlook) {
            self.beads.clear();
            return Way::Sought;
        }
        Way::Known
    }

    fn target(&mut self, _: &Joints, _: f64) -> Joints {
        self.beads[self.beads[self.here].corner].angles
    }

    fn unstick(&mut self) -> bool {
        self.beads.clear();
        true
    }
}

impl Lattice for Chain {
    fn size(&self) -> Node {
        [1, self.beads.len()]
    }

    fn tick(&self) -> usize {
        1
    }

    fn horizon(&self) -> usize {
        64
    }

    fn goal(&self) -> Node {
        [0, self.beads.len() - 1]
    }

    fn angles(&self, [_, bead]: Node) -> Joints {
        self.beads[bead].angles
    }

    fn around(&self, _: &Joints) -> [Range<usize>; 2] {
        [0..1, self.beside(self.here)]
    }

    fn toll(&self, _: Node) -> f32 {
        0.0
    }

    fn remaining(&self, [_, bead]: Node) -> f32 {
        1.5 * (self.beads.len() - 1 - bead) as f32
    }

    fn lower_gaps(&self, _: usize, first_row: usize, disc: Disc, _: f32, gaps: &mut [f32]) -> bool {
        for (gap, bead) in gaps.iter_mut().zip(&self.beads[first_row..]) {
            *gap = gap.min((bead.posture.gap(disc.center) - disc.radius) as f32);
        }
        true
    }
}
