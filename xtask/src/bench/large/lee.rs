//! The baseline: C. Y. Lee's wave as the thesis found it, with a value for every cell of the field.

use std::collections::VecDeque;

use grid_planner::{Cell, Raster};

/// The number of steps between two free cells, along rows and columns.
pub fn steps(raster: &Raster, from: Cell, to: Cell) -> Option<u32> {
    let mut values = vec![u32::MAX; raster.width() * raster.height()];
    let place = |cell: Cell| cell.row * raster.width() + cell.column;
    let mut front = VecDeque::from([from]);
    values[place(from)] = 0;
    while let Some(cell @ Cell { column, row }) = front.pop_front() {
        if cell == to {
            return Some(values[place(cell)]);
        }
        for (column, row) in [
            (column + 1, row),
            (column.wrapping_sub(1), row),
            (column, row + 1),
            (column, row.wrapping_sub(1)),
        ] {
            let next = Cell { column, row };
            if !raster.is_blocked(next) && values[place(next)] == u32::MAX {
                values[place(next)] = values[place(cell)] + 1;
                front.push_back(next);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use grid_planner::{Cell, Raster};

    #[test]
    fn the_wave_goes_round_a_wall_and_not_through_one() {
        let (from, to) = (Cell { column: 0, row: 0 }, Cell { column: 4, row: 0 });
        let wall = |height| Raster::from_fn(5, 4, |cell| cell.column == 2 && cell.row < height).unwrap();
        assert_eq!([3, 4].map(|height| super::steps(&wall(height), from, to)), [Some(10), None]);
    }
}
