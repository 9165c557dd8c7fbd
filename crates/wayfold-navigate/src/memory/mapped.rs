//! Copying a map's walls into the memory, round the robot, so that waves and the guard know of those that are out
//! of sight, or that no sensor can see.

use grid_planner::Field;
use wayfold_geom::{Bounds, Edge, Point, Pose};

use super::tile::{Source, TILE_CELLS};
use super::{Memory, Seen, TILE, TileKey, corner, split};

/// In tiles: walls are copied within this distance of the robot, and so many tiles in one step.
const WITHIN: i64 = 10;
const EACH_STEP: usize = 8;
/// In tiles: the same, where they must be copied again and again.
const ROUGHLY_WITHIN: i64 = 4;

impl Memory {
    /// Copies the nearest few tiles that are still to be copied. True once those that a wave needs first are done.
    pub(crate) fn add_walls(&mut self, field: &Field, robot: Point) -> bool {
        let (x, y) = split(self.cell_at(robot)).0;
        if self.mapped_round == Some((x, y)) {
            return true;
        }
        let ring = |ring: i64| {
            let side = move |along: i64| {
                [(x + along, y - ring), (x + ring, y + along), (x - along, y + ring), (x - ring, y - along)]
            };
            (-ring..ring.max(1)).flat_map(side).map(move |tile| (ring, tile))
        };
        let is_missing = |(_, tile): &(i64, TileKey)| self.tiles.get(tile).is_none_or(|tile| !tile.is_mapped);
        let missing: Vec<_> = (0..=WITHIN).flat_map(ring).filter(is_missing).take(EACH_STEP).collect();
        for &(_, tile) in &missing {
            self.walls_in(field, Pose::default(), tile)
                .into_iter()
                .for_each(|at| self.occupy(at, Source::Map, false));
            self.tile_mut(tile).is_mapped = true;
        }
        self.mapped_round = missing.is_empty().then_some((x, y));
        missing.first().is_none_or(|&(ring, _)| ring > WITHIN / 3)
    }

    /// Lays the walls round the robot afresh, for a map whose `origin` is known only to within `doubt`. A wall with a
    /// sensed surface that near is left out, as the sensor places it better.
    pub(crate) fn replace_walls(&mut self, field: &Field, origin: Pose, doubt: f64, robot: Point) {
        let mapped: Vec<_> =
            self.tiles.iter().filter(|(_, tile)| tile.is_mapped).map(|(&key, _)| key).collect();
        for tile in mapped {
            self.drop_marks(tile, |mark| (mark.source == Source::Map).then_some(Seen::Unseen));
            self.tile_mut(tile).is_mapped = false;
        }
        let around = Bounds::around([robot]).grown((ROUGHLY_WITHIN * TILE) as f64 * self.scale.cell);
        let is_unsensed = |&at: &Point| {
            self.surfaces_in(Bounds::around([at]).grown(doubt + self.scale.cell)).next().is_none()
        };
        let walls = self.tiles_over(around).flat_map(|tile| self.walls_in(field, origin, tile));
        for at in walls.filter(is_unsensed).collect::<Vec<_>>() {
            self.occupy(at, Source::Map, false);
            self.tile_mut(split(self.cell_at(at)).0).is_mapped = true;
        }
        self.refresh(usize::MAX);
    }

    /// A point of the walls for each cell that they run through.
    fn walls_in(&self, field: &Field, origin: Pose, tile: TileKey) -> Vec<Point> {
        let (cell, frame) = (self.scale.cell, field.frame());
        let area =
            Bounds::around([0, TILE - 1].map(|far| self.center(corner(tile).map(|first| first + far))))
                .grown(cell / 2.0);
        let in_field = Bounds::around(area.corners().map(|corner| frame.to_field(origin.to_body(corner))));
        let place = |point: Point| origin.to_world(frame.to_world(point));
        let walls =
            field.walls().in_box(in_field).map(|(_, wall)| Edge::new(place(wall.from), place(wall.to)));
        let walls: Vec<_> = walls.collect();
        // Corners come first, since a cell keeps only one point.
        let along = walls.iter().flat_map(|wall| {
            let (spacing, length) = (0.7 * cell, wall.length());
            let (middle, step) = (wall.nearest(area.center()), wall.step() * (spacing / length));
            let most = ((length / spacing) as i64 + 1).min(TILE * 5 / 4);
            (-most..=most)
                .map(move |count| middle + step * count as f64)
                .filter(|&point| wall.is_near(point, 1e-6))
        });
        let mut is_taken = [false; TILE_CELLS];
        let is_first = |&point: &Point| {
            let (key, cell) = split(self.cell_at(point));
            key == tile && !std::mem::replace(&mut is_taken[cell], true)
        };
        walls.iter().map(|wall| wall.from).chain(along).filter(is_first).collect()
    }
}
