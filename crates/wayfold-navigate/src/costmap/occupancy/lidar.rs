//! What thin beams, a lidar's or a depth camera's, add to the grid and clear from it.

use wayfold_control::Probe;
use wayfold_geom::Bounds;

use super::{Mark, OccupancyGrid, Seen, split};
use crate::costmap::Cell;
use crate::perception::Sweep;

/// In cells: how far off surfaces are recorded, and how far free space is.
const SURFACES_WITHIN: f64 = 200.0;
const FREE_WITHIN: f64 = 80.0;

/// About this many of the marks that are not near are checked in each scan.
const FAR_MARKS: usize = 120;

impl OccupancyGrid {
    /// Marks the echoes, except those of movers. With `is_peopled`, any echo may be a person, so all marks are doubtful.
    pub(crate) fn add_echoes(&mut self, sweep: &Sweep, is_peopled: bool) {
        let (within, mut last) = (SURFACES_WITHIN * self.cell_grid.cell, [i64::MAX; 2]);
        for echo in sweep.echoes.iter().filter(|echo| echo.range < within && !echo.is_moving) {
            let cell = self.cell_grid.cell_at(echo.at);
            if std::mem::replace(&mut last, cell) != cell && !self.is_marked_by(cell, sweep.sensor) {
                let has_come =
                    self.has_been_free(echo.at) && self.clearance_in(cell) > 2.0 * self.cell_grid.cell;
                // A mark at the very end of the sensor's range is doubtful, since no beam could pass it and clear it.
                let is_doubtful =
                    has_come || is_peopled || echo.range + slack(sweep, echo.range) > 0.98 * sweep.range;
                self.mark(Mark { is_thin: echo.is_thin, ..Mark::new(echo.at, sweep.sensor, is_doubtful) });
            }
        }
    }

    /// Marks free space, by a flood fill from the frontier over the cells that the beams pass through. Beyond half of
    /// `near`, only some frontier cells are seeds in each `turn`, since one seed is enough to fill a region.
    pub(crate) fn add_free(&mut self, sweep: &Sweep, near: f64, turn: usize) {
        const TURNS: i64 = 4;
        let (origin, within) = (sweep.origin(), (FREE_WITHIN * self.cell_grid.cell).max(near));
        let is_due = |[x, y]: Cell| {
            (x + 2 * y + turn as i64) % TURNS == 0
                || (self.cell_grid.center([x, y]) - origin).norm_squared() < near * near / 4.0
        };
        let mut stack = Vec::new();
        self.frontier_in(Bounds::around([origin]).grown(within), |cell| {
            stack.extend(is_due(cell).then_some(cell))
        });
        // A camera's view begins some way off, where nothing may be known yet.
        stack.push(self.cell_grid.cell_at(sweep.start_of_view()));
        while let Some([x, y]) = stack.pop() {
            let center = self.cell_grid.center([x, y]);
            if (center - origin).norm_squared() < within * within
                && sweep.probe(center, 0.0) >= Probe::Silent
                && self.seen_in([x, y]) == Seen::Unseen
            {
                let (key, cell) = split([x, y]);
                self.tile_mut(key).free.set(cell, true);
                let beside = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]];
                stack.extend(beside.into_iter().filter(|&cell| self.seen_in(cell) == Seen::Unseen));
            }
        }
    }

    /// Clears the marks that the beams pass through: all of those that are `near`, and the others in their `turn`.
    pub(crate) fn clear_passed(&mut self, sweep: &Sweep, near: Bounds, turn: usize) {
        let sight =
            Bounds::around([sweep.origin()]).grown(sweep.range.min(SURFACES_WITHIN * self.cell_grid.cell));
        let marked =
            |key| Some((key, self.tiles.get(&key).map(|tile| tile.marks.len()).filter(|&count| count > 0)?));
        let tiles: Vec<_> = self.cell_grid.tiles_over(sight).filter_map(marked).collect();
        let turns = tiles.iter().map(|(_, count)| count).sum::<usize>() / FAR_MARKS + 1;
        for (number, (key, _)) in tiles.into_iter().enumerate() {
            let is_due = (number + turn).is_multiple_of(turns);
            if is_due || self.cell_grid.bounds_of(key).overlaps(&near) {
                self.unmark(key, |mark| {
                    ((is_due || near.contains(mark.at)) && has_gone(mark, sweep)).then_some(true)
                });
            }
        }
    }
}

/// Whether a sweep clears a mark. A missing echo is no proof, since a dark surface gives none either. So the echo must be
/// missing in more scans in a row than this sensor's usual misses explain.
fn has_gone(mark: &mut Mark, sweep: &Sweep) -> bool {
    if usize::from(mark.sensor) != sweep.sensor {
        return false;
    }
    let probe = sweep.probe(mark.at, slack(sweep, (mark.at - sweep.origin()).norm()));
    if probe >= Probe::Silent && mark.is_thin && !sweep.rays.runs_through(mark.at) {
        return false;
    }
    mark.silences = match probe {
        Probe::Silent => mark.silences + 1,
        Probe::Hit => 0,
        _ => mark.silences,
    };
    probe == Probe::Passed || usize::from(mark.silences) >= sweep.convincing_run.max(2)
}

/// How far beams must go past a mark at this range to clear it. It grows with the gap between beams, since the beams on
/// both sides of a corner end behind it.
fn slack(sweep: &Sweep, range: f64) -> f64 {
    0.02 + sweep.noise / 2.0 + 2.5 * sweep.rays.spacing() * range
}
