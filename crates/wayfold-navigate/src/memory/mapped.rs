//! Copying a map's walls into the memory, round the robot, so that waves know of those that are out of sight.

use grid_planner::Field;
use wayfold_geom::{Bounds, Edge, Point};

use super::tile::Source;
use super::{Memory, TILE, TileKey, corner, split};

/// In tiles: walls are copied within this distance of the robot, and so many tiles in one step.
const WITHIN: i64 = 10;
const EACH_STEP: usize = 8;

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
        missing.iter().for_each(|&(_, tile)| self.add_walls_in(field, tile));
        self.mapped_round = missing.is_empty().then_some((x, y));
        missing.first().is_none_or(|&(ring, _)| ring > WITHIN / 3)
    }

    fn add_walls_in(&mut self, field: &Field, tile: TileKey) {
        let (cell, frame) = (self.scale.cell, field.frame());
        let area =
            Bounds::around([0, TILE - 1].map(|far| self.center(corner(tile).map(|first| first + far))))
                .grown(cell / 2.0);
        let in_field = Bounds::around(area.corners().map(|corner| frame.to_field(corner)));
        let walls = field
            .walls()
            .in_box(in_field)
            .map(|(_, wall)| Edge::new(frame.to_world(wall.from), frame.to_world(wall.to)));
        let walls: Vec<_> = walls.collect();
        // Corners come first, since a cell keeps only one point.
        let along = walls.iter().flat_map(|wall| {
            let (middle, step) = (wall.nearest(area.center()), wall.step() * (0.7 * cell / wall.length()));
            (-TILE * 5 / 4..=TILE * 5 / 4)
                .map(move |count| middle + step * count as f64)
                .filter(|&point| wall.is_near(point, 1e-6))
        });
        for point in walls.iter().map(|wall| wall.from).chain(along).filter(|&point| area.contains(point)) {
            self.occupy(point, Source::Map, false);
        }
        self.tile_mut(tile).is_mapped = true;
    }
}
