//! Which postures and motions keep clear of some discs, and of the arm itself.

use crate::full::disc::Disc;
use crate::{Arm, Joints};

/// The gap to keep: `wide` in the open, narrowing to what there is at the start and at the goal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clearance {
    pub wide: f64,
    pub ends: [(Joints, f64); 2],
}

pub(super) struct FreeSpace<'a> {
    pub arm: &'a Arm,
    pub discs: &'a [Disc],
    pub clearance: Clearance,
    /// Done so far, in tests of a link against a disc.
    pub work: usize,
}

impl FreeSpace<'_> {
    /// Half of a gap between links counts, since both of them move.
    pub fn gap(&mut self, angles: &Joints) -> f64 {
        const POSTURE_WORK: usize = 30;
        self.work += (self.discs.len() + POSTURE_WORK) * self.arm.links().len();
        let posture = self.arm.posture(angles);
        let gaps = self.discs.iter().map(|disc| disc.gap(&posture));
        gaps.fold(posture.self_gap() / 2.0, f64::min)
    }

    /// How much of a straight motion is clear, from 0 to 1. No point of the arm moves farther between two checks
    /// than the gap allows, so all of that part keeps at least half the clearance.
    pub fn clear_share(&mut self, from: &Joints, to: &Joints) -> f64 {
        let (sweep, mut clear, mut share) = (self.arm.sweep(&(to - from)), 0.0, 0.0);
        loop {
            let angles = from.lerp(to, share);
            let (gap, needed) = (self.gap(&angles), self.needed(&angles));
            if gap < if share == 0.0 { 0.6 * needed } else { needed } {
                return clear;
            }
            if share == 1.0 {
                return 1.0;
            }
            clear = share;
            share = (share + (gap - needed / 2.0) / sweep).min(1.0);
        }
    }

    pub fn is_clear(&mut self, from: &Joints, to: &Joints) -> bool {
        self.clear_share(from, to) == 1.0
    }

    fn needed(&self, angles: &Joints) -> f64 {
        const FLARE: f64 = 0.03;
        let Clearance { wide, ends } = self.clearance;
        let near_end = |(end, gap): (Joints, f64)| {
            (0.8 * gap).max(wide / 100.0) + FLARE * self.arm.sweep(&(angles - end))
        };
        wide.min(near_end(ends[0])).min(near_end(ends[1]))
    }
}
