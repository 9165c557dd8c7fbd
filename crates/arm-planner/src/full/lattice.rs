//! Postures in columns and rows, in which each is one tick's motion from its eight neighbours.

use std::ops::Range;

use crate::{Joints, Point};

/// A column and a row.
pub(crate) type Node = [usize; 2];

/// A tick costs 1, and this much more for each of column and row that changes, so that no joint moves for nothing.
pub(crate) const TURN_COST: f32 = 0.05;

/// The least toll of a node that is within the margin of something still. Any way round is better.
pub(crate) const TIGHT: f32 = 2000.0;

/// What the search through time runs over: all of joint space for two links, and one way through it for more.
pub(crate) trait Lattice {
    /// The numbers of columns and of rows.
    fn size(&self) -> Node;

    /// The periods in a tick.
    fn tick(&self) -> usize;

    /// How many ticks to look ahead.
    fn horizon(&self) -> usize;

    fn goal(&self) -> Node;

    fn angles(&self, node: Node) -> Joints;

    /// The columns and the rows that are within one tick of these angles.
    fn around(&self, angles: &Joints) -> [Range<usize>; 2];

    /// What a tick at a node costs for its nearness to still things.
    fn toll(&self, node: Node) -> f32;

    /// The cost from a node to the goal.
    fn remaining(&self, node: Node) -> f32;

    /// Lowers `gaps`, which are for the rows of a column from `first_row` on, to the gaps between the arm and a disc.
    /// It may skip a column that is nowhere `within` that gap, and says whether it did not.
    fn lower_gaps(&self, column: usize, first_row: usize, disc: Disc, within: f32, gaps: &mut [f32]) -> bool;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc {
    pub center: Point,
    pub radius: f64,
}

impl Disc {
    pub fn point(&center: &Point) -> Self {
        Self { center, radius: 0.0 }
    }
}

/// 1 at contact, falling to 0 at a gap of `near`, and above 1 in an overlap.
#[inline]
pub(crate) fn nearness(gap: f32, near: f32) -> f32 {
    let share = (1.0 - gap / near).max(0.0);
    share * share
}
