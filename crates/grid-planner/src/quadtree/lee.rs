//! The standard Lee wave, on the smallest cells of a list.
//!
//! It keeps a byte a cell and a plain queue, as the method does. The general search would take 20 bytes a cell.

use std::collections::VecDeque;

use super::tree::{CellIndex, Square};
use crate::effort::{Meter, Stopped};

const STEPS: [CellIndex; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// The cells of some squares, each of which borders on the next.
struct Marks<'a> {
    squares: &'a [Square],
    /// For each square, row by row: 0 until the wave comes, and then its value modulo 3, plus 1. That is all that the
    /// back-trace needs to tell the cell before from the cell after.
    marks: Vec<Vec<u8>>,
}

impl Marks<'_> {
    /// The square and the mark of a cell that lies in square `near`, or in the one before or after it.
    fn find(&mut self, near: usize, cell: CellIndex) -> Option<(usize, &mut u8)> {
        let place = |i: usize| {
            let Square { first, side } = *self.squares.get(i)?;
            let [x, y] = [0, 1].map(|axis| cell[axis] - first[axis]);
            ((0..side).contains(&x) && (0..side).contains(&y))
                .then(|| (i, y as usize * side as usize + x as usize))
        };
        let (square, place) = [near, near + 1, near.wrapping_sub(1)].into_iter().find_map(place)?;
        Some((square, &mut self.marks[square][place]))
    }
}

/// The cells at which a shortest way between the ends turns, and the ends. The list runs from the second to the first.
pub(super) fn turns(
    list: &[Square],
    [from, to]: [CellIndex; 2],
    meter: &mut Meter,
) -> Result<Vec<CellIndex>, Stopped> {
    const BATCH: usize = 4096;
    let mut cells = Marks {
        squares: list,
        marks: list.iter().map(|square| vec![0; (square.side as usize).pow(2)]).collect(),
    };
    let beside = |cell: CellIndex, step: CellIndex| [cell[0] + step[0], cell[1] + step[1]];
    let (mut front, mut allowed) = (VecDeque::from([(0, to, 1)]), 0);
    cells.find(0, to).into_iter().for_each(|(_, mark)| *mark = 1);
    let (mut square, mut cell, mut value) = loop {
        let (square, cell, value) = front.pop_front().expect("the list joins the ends");
        if cell == from {
            break (square, cell, value);
        }
        allowed = if allowed == 0 { meter.allow(BATCH)? } else { allowed } - 1;
        for next in STEPS.map(|step| beside(cell, step)) {
            if let Some((square, mark @ 0)) = cells.find(square, next) {
                *mark = value % 3 + 1;
                front.push_back((square, next, *mark));
            }
        }
    };

    let (mut turns, mut last_step) = (Vec::new(), None);
    while cell != to {
        value = (value + 1) % 3 + 1;
        let back = |step| {
            cells
                .find(square, beside(cell, step))
                .filter(|(_, mark)| **mark == value)
                .map(|(square, _)| (square, step))
        };
        let (before, step) =
            last_step.into_iter().chain(STEPS).find_map(back).expect("the wave came from a neighbour");
        turns.extend((last_step != Some(step)).then_some(cell));
        (square, cell, last_step) = (before, beside(cell, step), Some(step));
    }
    turns.push(to);
    Ok(turns)
}
