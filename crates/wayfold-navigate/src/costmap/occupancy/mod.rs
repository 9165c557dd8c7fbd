//! What has been sensed: free, occupied and unseen cells, and the clearance everywhere.
//!
//! Tiles are added as the robot travels. An occupied cell keeps the very point that was sensed, so a doorway is
//! remembered at its true width. Only a beam of the sensor that made a mark can clear it, by passing through it: a
//! lidar looks over what a camera has found on the floor.

mod lidar;
mod sonar;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use wayfold_geom::{Bounds, Point, Pose};

use super::tile::{Cell, CellGrid, Distances, TILE, TILE_CELLS, TileKey, corner, split, trim};
pub(crate) use sonar::SonarHistory;

/// What is known of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    /// No beam has reached it.
    Unseen,
    /// No beam has reached it, but the robot began there.
    Presumed,
    /// A beam has passed through it.
    Free,
    /// A surface was sensed there, and has not been seen to go.
    Occupied,
}

/// The map that a navigator makes for itself. Its public methods work in the frame of the odometry.
#[doc(alias = "Memory", alias = "costmap")]
#[derive(Clone, Debug)]
pub struct OccupancyGrid {
    cell_grid: CellGrid,
    /// Clearances are kept up to this.
    farthest: f64,
    /// Where the odometry's origin is in the grid's frame.
    pub(crate) odometry_origin: Pose,
    tiles: FxHashMap<TileKey, Box<Tile>>,
    /// Tiles whose distances still count a mark that has gone, and for how many seconds each has.
    outdated: Vec<(TileKey, f64)>,
    /// The box round every mark so far, cleared ones included.
    bounds: Bounds,
    changes: u64,
}

/// A *mark*: the point in an occupied cell at which a surface was sensed.
#[derive(Clone, Copy, Debug)]
struct Mark {
    at: Point,
    sensor: u16,
    /// It may well not be there: it came into free space, or is of a wide sonar arc.
    is_doubtful: bool,
    /// Whether it can hide between two of a lidar's beams.
    is_thin: bool,
    /// The scans in a row that were silent there.
    silences: u8,
}

impl Mark {
    fn new(at: Point, sensor: usize, is_doubtful: bool) -> Self {
        Self { at, sensor: sensor as u16, is_doubtful, is_thin: false, silences: 0 }
    }
}

/// A bit for each cell of a tile, a row to a word.
#[derive(Clone, Copy, Debug, Default)]
struct Bits([u32; TILE as usize]);

impl Bits {
    #[inline]
    fn get(&self, cell: usize) -> bool {
        self.0[cell / TILE as usize] >> (cell % TILE as usize) & 1 == 1
    }

    #[inline]
    fn set(&mut self, cell: usize, value: bool) {
        let (row, bit) = (&mut self.0[cell / TILE as usize], 1 << (cell % TILE as usize));
        *row = if value { *row | bit } else { *row & !bit };
    }
}

#[derive(Clone, Debug)]
struct Tile {
    /// Cells that a beam has passed through, even if they hold a mark now.
    free: Bits,
    presumed: Bits,
    occupied: Bits,
    /// For each cell, a bit for each sensor that has a mark there. Sensors 8 apart share one.
    marked_by: [u8; TILE_CELLS],
    marks: Vec<Mark>,
    distances: Distances,
}

impl Tile {
    fn open(&self, row: usize) -> u32 {
        (self.free.0[row] | self.presumed.0[row]) & !self.occupied.0[row]
    }
}

impl OccupancyGrid {
    pub(crate) fn new(cell_grid: CellGrid, farthest: f64) -> Self {
        let (odometry_origin, tiles, outdated) = Default::default();
        Self { cell_grid, farthest, odometry_origin, tiles, outdated, bounds: Bounds::EMPTY, changes: 0 }
    }

    /// What is known of the cell that holds a point.
    pub fn seen(&self, point: Point) -> Seen {
        self.seen_at(self.odometry_origin.to_world(point))
    }

    /// Every surface point that is remembered.
    pub fn surfaces(&self) -> impl Iterator<Item = Point> {
        let axes = self.odometry_origin.axes();
        self.tiles.values().flat_map(|tile| &tile.marks).map(move |mark| axes.to_body(mark.at))
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub(crate) fn changes(&self) -> u64 {
        self.changes
    }

    #[inline]
    pub(crate) fn seen_at(&self, point: Point) -> Seen {
        self.seen_in(self.cell_grid.cell_at(point))
    }

    #[inline]
    fn seen_in(&self, cell: Cell) -> Seen {
        let (key, cell) = split(cell);
        match self.tiles.get(&key) {
            Some(tile) if tile.occupied.get(cell) => Seen::Occupied,
            Some(tile) if tile.free.get(cell) => Seen::Free,
            Some(tile) if tile.presumed.get(cell) => Seen::Presumed,
            _ => Seen::Unseen,
        }
    }

    /// Whether a beam has ever passed through the cell that holds a point.
    pub(crate) fn has_been_free(&self, point: Point) -> bool {
        let (key, cell) = split(self.cell_grid.cell_at(point));
        self.tiles.get(&key).is_some_and(|tile| tile.free.get(cell))
    }

    #[inline]
    pub(crate) fn clearance_in(&self, cell: Cell) -> f64 {
        let (key, cell) = split(cell);
        self.tiles
            .get(&key)
            .map_or(f64::MAX, |tile| tile.distances.get(cell) * self.cell_grid.cell)
            .min(self.farthest)
    }

    #[inline]
    pub(crate) fn clearance(&self, point: Point) -> f64 {
        self.clearance_in(self.cell_grid.cell_at(point))
    }

    pub(crate) fn surfaces_in(&self, area: Bounds) -> impl Iterator<Item = Point> {
        let tiles = self.cell_grid.tiles_over(area).filter_map(|key| self.tiles.get(&key));
        tiles.flat_map(|tile| &tile.marks).map(|mark| mark.at).filter(move |&point| area.contains(point))
    }

    /// The unseen cells that lie beside one where the robot may be.
    pub(crate) fn frontier_in(&self, area: Bounds, mut each: impl FnMut(Cell)) {
        const LAST: usize = TILE as usize - 1;
        let ([left, bottom], [right, top]) =
            (self.cell_grid.cell_at(area.min), self.cell_grid.cell_at(area.max));
        for (x, y) in self.cell_grid.tiles_over(area) {
            let [here, west, east, south, north] = [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
                .map(|key| self.tiles.get(&key).map(Box::as_ref));
            let open = |tile: Option<&Tile>, row: usize| tile.map_or(0, |tile| tile.open(row));
            let [first_column, first_row] = corner((x, y));
            for row in (bottom - first_row).max(0) as usize..=((top - first_row) as usize).min(LAST) {
                let below = if row == 0 { open(south, LAST) } else { open(here, row - 1) };
                let above = if row == LAST { open(north, 0) } else { open(here, row + 1) };
                let (own, ends) = (open(here, row), open(west, row) >> LAST | open(east, row) << LAST);
                let known = own | here.map_or(0, |tile| tile.occupied.0[row]);
                let mut frontier = (own << 1 | own >> 1 | ends | below | above) & !known;
                while frontier != 0 {
                    let column = first_column + i64::from(frontier.trailing_zeros());
                    frontier &= frontier - 1;
                    if (left..=right).contains(&column) {
                        each([column, first_row + row as i64]);
                    }
                }
            }
        }
    }

    #[inline]
    fn tile_mut(&mut self, key: TileKey) -> &mut Tile {
        self.tiles.entry(key).or_insert_with(|| {
            let (free, presumed, occupied, marks) = Default::default();
            Box::new(Tile {
                free,
                presumed,
                occupied,
                marked_by: [0; TILE_CELLS],
                marks,
                distances: Distances::FAR,
            })
        })
    }

    /// Takes the cells whose centres pass a test as free, until a sensor says otherwise.
    pub(crate) fn presume(&mut self, area: Bounds, is_inside: impl Fn(Point) -> bool) {
        let ([left, bottom], [right, top]) =
            (self.cell_grid.cell_at(area.min), self.cell_grid.cell_at(area.max));
        for cell in (bottom..=top).flat_map(|y| (left..=right).map(move |x| [x, y])) {
            if is_inside(self.cell_grid.center(cell)) {
                let (key, cell) = split(cell);
                self.tile_mut(key).presumed.set(cell, true);
            }
        }
    }

    #[inline]
    fn is_marked_by(&self, cell: Cell, sensor: usize) -> bool {
        let (key, cell) = split(cell);
        self.tiles.get(&key).is_some_and(|tile| tile.marked_by[cell] >> (sensor % 8) & 1 == 1)
    }

    /// Records a surface, unless its sensor has one in that cell.
    fn mark(&mut self, mark: Mark) {
        let (cell_grid, farthest) = (self.cell_grid, self.farthest);
        if self.is_marked_by(cell_grid.cell_at(mark.at), mark.sensor.into()) {
            return;
        }
        let (key, cell) = split(cell_grid.cell_at(mark.at));
        let tile = self.tile_mut(key);
        tile.marked_by[cell] |= 1 << (mark.sensor % 8);
        tile.occupied.set(cell, true);
        tile.marks.push(mark);
        for key in cell_grid.tiles_over(Bounds::around([mark.at]).grown(farthest)) {
            self.tile_mut(key).distances.stamp(&cell_grid, key, mark.at, farthest);
        }
        self.bounds = self.bounds.union(&Bounds::around([mark.at]));
        self.changes += 1;
    }

    /// Drops each of a tile's marks for which `fate` returns `Some`. The value says whether its cell becomes free.
    fn unmark(&mut self, key: TileKey, mut fate: impl FnMut(&mut Mark) -> Option<bool>) {
        let Some(Tile { marks, marked_by, occupied, free, .. }) = self.tiles.get_mut(&key).map(Box::as_mut)
        else {
            return;
        };
        let mut gone = Bounds::EMPTY;
        marks.retain_mut(|mark| {
            let Some(is_free) = fate(mark) else { return true };
            let cell = split(self.cell_grid.cell_at(mark.at)).1;
            marked_by[cell] &= !(1 << (mark.sensor % 8));
            occupied.set(cell, marked_by[cell] != 0);
            free.set(cell, is_free);
            gone = gone.union(&Bounds::around([mark.at]));
            false
        });
        for key in (!gone.is_empty())
            .then(|| self.cell_grid.tiles_over(gone.grown(self.farthest)))
            .into_iter()
            .flatten()
        {
            if self.outdated.iter().all(|(known, _)| *known != key) {
                self.outdated.push((key, 0.0));
            }
        }
    }

    /// Makes every doubtful mark unseen again. True if there was one.
    pub(crate) fn forget_doubtful(&mut self) -> bool {
        let with_doubts =
            self.tiles.iter().filter(|(_, tile)| tile.marks.iter().any(|mark| mark.is_doubtful));
        let keys: Vec<_> = with_doubts.map(|(&key, _)| key).collect();
        keys.iter().for_each(|&key| self.unmark(key, |mark| mark.is_doubtful.then_some(false)));
        self.outdated.iter_mut().for_each(|(_, waited)| *waited += 10.0);
        !keys.is_empty()
    }

    /// Recomputes the distances of a few tiles that have lost a mark, and keeps the grid within its size. Noise clears
    /// marks all the time, so tiles that are far from the robot are recomputed less often.
    pub(crate) fn refresh(&mut self, elapsed: f64, robot: Point) {
        /// The least delay in seconds, which is that of the robot's own tile; and the most tiles to recompute in one
        /// second.
        const SOONEST: f64 = 0.2;
        const TILES_A_SECOND: f64 = 40.0;
        let (cell_grid, farthest) = (self.cell_grid, self.farthest);
        let (x, y) = split(cell_grid.cell_at(robot)).0;
        let urgency = |&(key, waited): &(TileKey, f64)| {
            waited / (1 + (key.0 - x).pow(2) + (key.1 - y).pow(2)).min(15) as f64
        };
        self.outdated.iter_mut().for_each(|(_, waited)| *waited += elapsed);
        for _ in 0..(TILES_A_SECOND * elapsed).clamp(1.0, 8.0) as usize {
            let due =
                self.outdated.iter().map(urgency).enumerate().filter(|(_, urgency)| *urgency >= SOONEST);
            let Some((next, _)) = due.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (key, _) = self.outdated.swap_remove(next);
            let mut distances = Distances::FAR;
            for point in self.surfaces_in(cell_grid.bounds_of(key).grown(farthest)) {
                distances.stamp(&cell_grid, key, point, farthest);
            }
            self.tile_mut(key).distances = distances;
            self.changes += 1;
        }
        trim(&mut self.tiles, (x, y));
    }
}
