//! The static layer, which is also the keep-out filter: the map's walls and keep-outs round the robot.
//!
//! No sensor clears them, since a lidar looks through glass and over stairwells. They are stored in the map's own frame, so
//! a localiser's jump only moves that frame, and no cell is redrawn.

use std::sync::Arc;

use grid_planner::LiveField;
use rustc_hash::FxHashMap;
use wayfold_geom::{Axes, Bounds, Point, Pose};

use super::tile::{CellGrid, Distances, TILE, TILE_CELLS, TileKey, split, trim};

/// The distance from the robot, in tiles, within which tiles are built; and the most that are built in one step.
const WITHIN: i64 = 10;
const EACH_STEP: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct StaticLayer {
    pub map: Arc<LiveField>,
    pub bounds: Bounds,
    /// Where the map's origin is in the pilot's frame.
    pub origin: Pose,
    axes: Axes,
    /// The localisation error: how far a wall may be from where `origin` puts it.
    pub error: f64,
    cell_grid: CellGrid,
    /// Distances are kept up to this.
    farthest: f64,
    /// None where no wall is near.
    tiles: FxHashMap<TileKey, Option<Box<Tile>>>,
    /// The robot's tile, and how many rings of tiles round it are all made.
    made: (TileKey, i64),
}

#[derive(Clone, Debug)]
struct Tile {
    distances: Distances,
    /// One for each cell that a wall runs through.
    points: Vec<Point>,
}

impl StaticLayer {
    pub fn new(map: Arc<LiveField>, cell_grid: CellGrid, farthest: f64) -> Self {
        let (origin, tiles) = (Pose::default(), FxHashMap::default());
        Self {
            bounds: map.bounds(),
            map,
            origin,
            axes: origin.axes(),
            error: 0.0,
            cell_grid,
            farthest,
            tiles,
            made: ((0, 0), 0),
        }
    }

    /// Places the map, and makes the nearest few tiles that are still to be made. True if that made any.
    pub fn update(&mut self, origin: Pose, error: f64, robot: Point) -> bool {
        (self.origin, self.axes, self.error) = (origin, origin.axes(), error);
        let ((x, y), mut made) = (split(self.cell_grid.cell_at(self.axes.to_body(robot))).0, 0);
        let moved = (x - self.made.0.0).abs().max((y - self.made.0.1).abs());
        self.made = ((x, y), (self.made.1 - moved).max(0));
        while self.made.1 <= WITHIN {
            let ring = self.made.1;
            let sides = |along: i64| {
                [(x + along, y - ring), (x + ring, y + along), (x - along, y + ring), (x - ring, y - along)]
            };
            for key in (-ring..ring.max(1)).flat_map(sides) {
                if !self.tiles.contains_key(&key) {
                    if made == EACH_STEP {
                        return true;
                    }
                    let tile = self.make(key);
                    made += usize::from(tile.is_some());
                    self.tiles.insert(key, tile);
                }
            }
            self.made.1 += 1;
        }
        trim(&mut self.tiles, (x, y));
        made > 0
    }

    /// Whether the tiles that a path needs first are made.
    pub fn is_ready(&self) -> bool {
        self.made.1 > WITHIN / 3
    }

    /// The distance from the robot within which tiles are made.
    pub fn reach(&self) -> f64 {
        (WITHIN * TILE) as f64 * self.cell_grid.cell
    }

    pub fn to_map(&self, point: Point) -> Point {
        self.axes.to_body(point)
    }

    /// From the centre of the cell that holds a place to the nearest wall, if that is near.
    #[inline]
    pub fn clearance(&self, point: Point) -> f64 {
        let (key, cell) = split(self.cell_grid.cell_at(self.axes.to_body(point)));
        let tile = self.tiles.get(&key).and_then(Option::as_ref);
        tile.map_or(f64::MAX, |tile| tile.distances.get(cell) * self.cell_grid.cell)
    }

    pub fn points_in(&self, area: Bounds) -> impl Iterator<Item = Point> {
        let on_map = Bounds::around(area.corners().map(|corner| self.axes.to_body(corner)));
        let tiles = self.cell_grid.tiles_over(on_map).filter_map(|key| self.tiles.get(&key)?.as_ref());
        tiles
            .flat_map(|tile| &tile.points)
            .map(|&point| self.axes.to_world(point))
            .filter(move |&at| area.contains(at))
    }

    fn make(&self, key: TileKey) -> Option<Box<Tile>> {
        let area = self.cell_grid.bounds_of(key).grown(self.farthest);
        let walls: Vec<_> = self.map.edges_in(area).collect();
        let along = walls.iter().flat_map(|wall| {
            let (spacing, length) = (0.7 * self.cell_grid.cell, wall.length());
            let (middle, step) = (wall.nearest(area.center()), wall.step() * (spacing / length));
            let most = (length.min(area.span()) / spacing) as i64 + 1;
            (-most..=most)
                .map(move |count| middle + step * count as f64)
                .filter(|&point| wall.is_near(point, 1e-6))
        });
        let (mut tile, mut is_taken) = (None, [[false; TILE_CELLS]; 9]);
        // Corners come first, since a cell keeps only one point.
        for point in walls.iter().map(|wall| wall.from).chain(along).filter(|&point| area.contains(point)) {
            let (its_key, cell) = split(self.cell_grid.cell_at(point));
            let neighbour = (its_key.0.rem_euclid(3) * 3 + its_key.1.rem_euclid(3)) as usize;
            if !std::mem::replace(&mut is_taken[neighbour][cell], true) {
                let tile = tile
                    .get_or_insert_with(|| Box::new(Tile { distances: Distances::FAR, points: Vec::new() }));
                tile.distances.stamp(&self.cell_grid, key, point, self.farthest);
                tile.points.extend((its_key == key).then_some(point));
            }
        }
        tile
    }
}
