//! Postures in columns and rows, in which each is one tick's motion from its eight neighbours.

/// A column and a row.
pub(crate) type Node = [usize; 2];

/// A tick costs 1, and this much more for each of column and row that changes, so that no joint moves for nothing.
pub(crate) const TURN_COST: f32 = 0.05;

/// The least penalty of a node that is within the margin of something still. It is more than any detour costs.
pub(crate) const TIGHT: f32 = 2000.0;

/// 1 at contact, falling to 0 at a gap of `near`, and above 1 in an overlap.
#[inline]
pub(crate) fn nearness(gap: f32, near: f32) -> f32 {
    let share = (1.0 - gap / near).max(0.0);
    share * share
}
