//! What has been sensed: free, occupied and unseen cells, and the clearance everywhere.
//!
//! Tiles are added as the robot travels. An occupied cell keeps the very point that was sensed, so a doorway is
//! remembered at its true width and not at that of its cells.

mod lidar;
mod mapped;
mod sonar;
mod tile;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use wayfold_geom::{Bounds, Point};

use crate::perception::Beat;
use crate::scale::Scale;
pub(crate) use sonar::Sonars;
pub(crate) use tile::{Index, TILE, TILE_CELLS, TileKey, corner, split};
use tile::{Mark, Source, Tile};

/// About 90 MB. Beyond it, the tiles that are farthest from the robot are dropped.
const MOST_TILES: usize = 16_384;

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

/// The map that a navigator makes for itself, in the coordinates of its odometry.
#[derive(Clone, Debug)]
pub struct Memory {
    scale: Scale,
    cells_a_metre: f64,
    tiles: FxHashMap<TileKey, Box<Tile>>,
    /// Tiles whose clearances still count a mark that has gone.
    outdated: VecDeque<TileKey>,
    /// They lower clearances, so that ways go round them, but are no surfaces to the guard.
    beats: Vec<Beat>,
    /// Of all marks and beats there have been.
    bounds: Bounds,
    changes: u64,
    /// The tile that all the map's walls have been copied in round.
    mapped_round: Option<TileKey>,
}

impl Memory {
    pub(crate) fn new(scale: Scale) -> Self {
        Self {
            scale,
            cells_a_metre: 1.0 / scale.cell,
            tiles: FxHashMap::default(),
            outdated: VecDeque::new(),
            beats: Vec::new(),
            bounds: Bounds::EMPTY,
            changes: 0,
            mapped_round: None,
        }
    }

    /// What is known of the cell that holds a point.
    pub fn seen(&self, point: Point) -> Seen {
        self.seen_in(self.cell_at(point))
    }

    /// Every surface point that is remembered.
    pub fn surfaces(&self) -> impl Iterator<Item = Point> {
        self.tiles.values().flat_map(|tile| &tile.marks).map(|mark| mark.at)
    }

    #[inline]
    pub(crate) fn scale(&self) -> &Scale {
        &self.scale
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Rises whenever a clearance changes.
    pub(crate) fn changes(&self) -> u64 {
        self.changes
    }

    #[inline]
    pub(crate) fn cell_at(&self, point: Point) -> Index {
        tile::cell_at(point, self.cells_a_metre)
    }

    #[inline]
    pub(crate) fn center(&self, [x, y]: Index) -> Point {
        Point::new((x as f64 + 0.5) * self.scale.cell, (y as f64 + 0.5) * self.scale.cell)
    }

    #[inline]
    fn seen_in(&self, cell: Index) -> Seen {
        let (tile, cell) = split(cell);
        self.tiles.get(&tile).map_or(Seen::Unseen, |tile| tile.seen[cell])
    }

    /// From the centre of a cell to the nearest surface or beat, up to [`Scale::farthest`].
    #[inline]
    pub(crate) fn clearance_in(&self, cell: Index) -> f64 {
        let (tile, number) = split(cell);
        let distance = |tile: &Tile| f64::from(tile.squared[number].sqrt()) * self.scale.cell;
        let to_surface =
            self.tiles.get(&tile).map_or(f64::MAX, |tile| distance(tile)).min(self.scale.farthest);
        self.beats.iter().fold(to_surface, |least, beat| least.min(beat.clearance(self.center(cell))))
    }

    pub(crate) fn set_beats(&mut self, beats: Vec<Beat>) {
        self.changes += u64::from(beats != self.beats);
        self.bounds =
            beats.iter().fold(self.bounds, |all, beat| all.union(&beat.line.bounds().grown(beat.radius)));
        self.beats = beats;
    }

    pub(crate) fn beats(&self) -> &[Beat] {
        &self.beats
    }

    #[inline]
    pub(crate) fn clearance(&self, point: Point) -> f64 {
        self.clearance_in(self.cell_at(point))
    }

    pub(crate) fn surfaces_in(&self, area: Bounds) -> impl Iterator<Item = Point> {
        let marks =
            self.tiles_over(area).filter_map(|tile| self.tiles.get(&tile)).flat_map(|tile| &tile.marks);
        marks.map(|mark| mark.at).filter(move |&point| area.contains(point))
    }

    /// The centres of the unseen cells that lie beside one where the robot may be.
    pub(crate) fn frontier_in(&self, area: Bounds, mut each: impl FnMut(Point)) {
        let ([left, bottom], [right, top]) = (self.cell_at(area.min), self.cell_at(area.max));
        let is_open = |seen| matches!(seen, Seen::Free | Seen::Presumed);
        for index in self.tiles_over(area) {
            let (tile, [x, y]) = (self.tiles.get(&index), corner(index));
            let seen = |column: i64, row: i64| match (column | row) & !(TILE - 1) {
                0 => tile.map_or(Seen::Unseen, |tile| tile.seen[(row * TILE + column) as usize]),
                _ => self.seen_in([x + column, y + row]),
            };
            for row in (bottom - y).max(0)..(top - y + 1).min(TILE) {
                for column in (left - x).max(0)..(right - x + 1).min(TILE) {
                    let is_beside_open = || {
                        is_open(seen(column + 1, row))
                            || is_open(seen(column - 1, row))
                            || is_open(seen(column, row + 1))
                            || is_open(seen(column, row - 1))
                    };
                    if seen(column, row) == Seen::Unseen && is_beside_open() {
                        each(self.center([x + column, y + row]));
                    }
                }
            }
        }
    }

    fn tiles_over(&self, area: Bounds) -> impl Iterator<Item = TileKey> + use<> {
        let [(left, bottom), (right, top)] = [area.min, area.max].map(|corner| split(self.cell_at(corner)).0);
        (bottom..=top).flat_map(move |y| (left..=right).map(move |x| (x, y)))
    }

    #[inline]
    fn tile_mut(&mut self, tile: TileKey) -> &mut Tile {
        self.tiles.entry(tile).or_insert_with(Tile::unseen)
    }

    /// Takes the unseen cells whose centres pass a test as free, until a sensor says otherwise.
    pub(crate) fn presume(&mut self, area: Bounds, is_inside: impl Fn(Point) -> bool) {
        let ([left, bottom], [right, top]) = (self.cell_at(area.min), self.cell_at(area.max));
        for cell in (bottom..=top).flat_map(|y| (left..=right).map(move |x| [x, y])) {
            if self.seen_in(cell) == Seen::Unseen && is_inside(self.center(cell)) {
                let (tile, cell) = split(cell);
                self.tile_mut(tile).seen[cell] = Seen::Presumed;
            }
        }
    }

    /// Records a surface, unless its cell has one.
    fn occupy(&mut self, at: Point, source: Source, is_thin: bool) {
        let (index, cell) = split(self.cell_at(at));
        let tile = self.tile_mut(index);
        if std::mem::replace(&mut tile.seen[cell], Seen::Occupied) != Seen::Occupied {
            tile.marks.push(Mark { at, cell, source, is_thin });
            self.tiles_over(self.influence(at)).for_each(|tile| self.stamp(tile, [at]));
            self.bounds = self.bounds.union(&Bounds::around([at]));
            self.changes += 1;
        } else if source == Source::Map {
            tile.marks.iter_mut().filter(|mark| mark.cell == cell).for_each(|mark| mark.source = source);
        }
    }

    fn influence(&self, at: Point) -> Bounds {
        Bounds::around([at]).grown(self.scale.farthest)
    }

    fn stamp(&mut self, index: TileKey, points: impl IntoIterator<Item = Point>) {
        let (first, Scale { cell, farthest, .. }) = (self.center(corner(index)), self.scale);
        let tile = self.tile_mut(index);
        for offset in points.into_iter().map(|point| (point - first) / cell) {
            tile.stamp([offset.x as f32, offset.y as f32], (farthest / cell) as f32);
        }
    }

    /// Drops each of a tile's sensed marks for which `fate` says what its cell becomes.
    fn forget_in(&mut self, index: TileKey, mut fate: impl FnMut(&Mark) -> Option<Seen>) {
        self.drop_marks(index, |mark| (mark.source != Source::Map).then(|| fate(mark)).flatten());
    }

    fn drop_marks(&mut self, index: TileKey, mut fate: impl FnMut(&Mark) -> Option<Seen>) {
        let Some(Tile { marks, seen, .. }) = self.tiles.get_mut(&index).map(Box::as_mut) else { return };
        let mut gone = Bounds::EMPTY;
        marks.retain(|mark| {
            let Some(now) = fate(mark) else { return true };
            seen[mark.cell] = now;
            gone = gone.union(&Bounds::around([mark.at]));
            false
        });
        if !gone.is_empty() {
            for tile in self.tiles_over(gone.grown(self.scale.farthest)) {
                if !self.outdated.contains(&tile) {
                    self.outdated.push_back(tile);
                }
            }
        }
    }

    /// With sonars, has waves try even gaps that seem only half as wide as the body, or stops that.
    pub(crate) fn set_hopeful(&mut self, is_hopeful: bool) {
        self.scale.blur = self.scale.blurs[usize::from(is_hopeful)];
    }

    /// Makes every doubtful mark unseen again. True if there was one.
    pub(crate) fn forget_doubtful(&mut self) -> bool {
        let with_doubts = self
            .tiles
            .iter()
            .filter(|(_, tile)| tile.marks.iter().any(|mark| mark.source == Source::Doubtful));
        let doubtful: Vec<_> = with_doubts.map(|(&index, _)| index).collect();
        for &tile in &doubtful {
            self.forget_in(tile, |mark| (mark.source == Source::Doubtful).then_some(Seen::Unseen));
        }
        !doubtful.is_empty()
    }

    /// Works out the clearances of up to `budget` tiles that have lost a mark.
    pub(crate) fn refresh(&mut self, budget: usize) {
        for _ in 0..budget {
            let Some(index) = self.outdated.pop_front() else { return };
            let corners = [0, TILE - 1].map(|far| self.center(corner(index).map(|first| first + far)));
            let points: Vec<_> =
                self.surfaces_in(Bounds::around(corners).grown(self.scale.farthest)).collect();
            self.tile_mut(index).squared.fill(f32::MAX);
            self.stamp(index, points);
            self.changes += 1;
        }
    }

    /// Keeps the memory within its limit.
    pub(crate) fn trim(&mut self, robot: Point) {
        if self.tiles.len() > MOST_TILES {
            let (x, y) = split(self.cell_at(robot)).0;
            let distance = |tile: &TileKey| (tile.0 - x).abs().max((tile.1 - y).abs());
            let mut distances: Vec<_> = self.tiles.keys().map(distance).collect();
            let limit = *distances.select_nth_unstable(MOST_TILES - MOST_TILES / 16).1;
            self.tiles.retain(|tile, _| distance(tile) < limit);
        }
    }
}
