//! The part of a lattice that the arm can get to within the horizon.

use std::ops::Range;

use crate::Joints;
use crate::full::global::GridPlanner;
use crate::full::lattice::{Node, TURN_COST};

/// In ticks.
pub(super) const HORIZON: usize = 32;

pub(super) struct Window {
    /// The columns and the rows of the first tick.
    first: [Range<usize>; 2],
    pub all: [Range<usize>; 2],
}

impl Window {
    pub fn new(lattice: &GridPlanner, angles: &Joints) -> Self {
        let first = lattice.cells.around(angles);
        let all = [0, 1].map(|axis| grown(&first[axis], HORIZON - 1, &(0..lattice.cells.size[axis])));
        Self { first, all }
    }

    pub fn area(&self) -> usize {
        self.all[0].len() * self.all[1].len()
    }

    /// The nodes that can be reached by the end of a tick, counted from 0.
    pub fn at(&self, tick: usize) -> [Range<usize>; 2] {
        [0, 1].map(|axis| grown(&self.first[axis], tick, &self.all[axis]))
    }

    /// A node and its neighbours.
    pub fn beside(&self, node: Node) -> [Range<usize>; 2] {
        [0, 1].map(|axis| grown(&(node[axis]..node[axis] + 1), 1, &self.all[axis]))
    }

    pub fn index(&self, [column, row]: Node) -> usize {
        (column - self.all[0].start) * self.all[1].len() + row - self.all[1].start
    }

    pub fn span(&self, column: usize, rows: &Range<usize>) -> Range<usize> {
        let start = self.index([column, rows.start]);
        start..start + rows.len()
    }

    /// For some rows of a column, the least of a move's cost plus the `later` value where it leads.
    pub fn best_next(&self, later: &[f32], column: usize, rows: &Range<usize>, best: &mut [f32]) {
        best.fill(f32::INFINITY);
        for next in grown(&(column..column + 1), 1, &self.all[0]) {
            for shift in [-1, 0, 1] {
                let cost = TURN_COST * f32::from(u8::from(next != column) + u8::from(shift != 0));
                let skipped = usize::from(shift < 0 && rows.start == self.all[1].start);
                let moved = (rows.start + skipped).saturating_add_signed(shift)
                    ..rows.end.saturating_add_signed(shift).min(self.all[1].end);
                for (best, value) in best[skipped..].iter_mut().zip(&later[self.span(next, &moved)]) {
                    // Unlike `min`, this is one vector instruction.
                    *best = if value + cost < *best { value + cost } else { *best };
                }
            }
        }
    }
}

fn grown(range: &Range<usize>, by: usize, within: &Range<usize>) -> Range<usize> {
    range.start.saturating_sub(by).max(within.start)..(range.end + by).min(within.end)
}
