//! What paths are planned on: the occupancy grid, the map's static layer, and a berth round people.

mod berths;
mod occupancy;
mod one_way;
mod static_layer;
mod tile;

use std::sync::Arc;

use grid_planner::LiveField;
use wayfold_geom::{Bounds, Point};

use crate::scale::Scale;
pub(crate) use berths::{Berth, Berths};
pub(crate) use occupancy::SonarHistory;
pub use occupancy::{OccupancyGrid, Seen};
pub(crate) use one_way::OneWay;
pub(crate) use static_layer::StaticLayer;
pub(crate) use tile::{Cell, CellGrid, TILE, TILE_CELLS, TileKey, corner, split};

#[derive(Clone, Debug)]
pub(crate) struct Costmap {
    pub scale: Scale,
    pub cell_grid: CellGrid,
    pub sensed: OccupancyGrid,
    pub mapped: Option<StaticLayer>,
    pub berths: Berths,
    pub one_way: OneWay,
    /// How often the static layer has changed.
    pub map_changes: u64,
}

impl Costmap {
    pub fn new(scale: Scale) -> Self {
        let (cell_grid, berths) = (CellGrid::new(scale.cell), Berths::default());
        Self {
            scale,
            cell_grid,
            sensed: OccupancyGrid::new(cell_grid, scale.farthest),
            mapped: None,
            berths,
            one_way: OneWay::new(&[]),
            map_changes: 0,
        }
    }

    pub fn set_map(&mut self, map: Option<Arc<LiveField>>) {
        self.one_way = OneWay::new(map.as_ref().map_or(&[], |map| map.one_way()));
        self.mapped = map.map(|map| StaticLayer::new(map, self.cell_grid, self.scale.farthest));
        self.map_changes += 1;
    }

    /// Rises whenever a clearance changes.
    pub fn changes(&self) -> u64 {
        self.sensed.changes() + self.map_changes
    }

    /// Nothing is known outside this.
    pub fn bounds(&self, robot: Point) -> Bounds {
        let mapped = Bounds::around([robot]).grown(self.mapped.as_ref().map_or(0.0, StaticLayer::reach));
        self.sensed.bounds().union(&mapped).union(&self.berths.bounds())
    }

    /// From the centre of a cell to the nearest surface, up to [`Scale::farthest`].
    #[inline]
    pub fn clearance_in(&self, cell: Cell) -> f64 {
        let sensed = self.sensed.clearance_in(cell);
        self.mapped
            .as_ref()
            .map_or(sensed, |layer| self.merged(sensed, layer.clearance(self.cell_grid.center(cell))))
    }

    /// One clearance from the grid's and the map's. A sensed surface that is about as near as the map's wall is that
    /// wall, and is placed better.
    #[inline]
    pub fn merged(&self, sensed: f64, mapped: f64) -> f64 {
        let error = self.mapped.as_ref().map_or(0.0, |layer| layer.error);
        if sensed < (mapped + error).min(self.scale.farthest) { sensed } else { mapped.min(sensed) }
    }

    #[inline]
    pub fn clearance(&self, point: Point) -> f64 {
        self.clearance_in(self.cell_grid.cell_at(point))
    }

    /// The points of the map's walls, except for those that a sensor has placed better.
    pub fn walls_in(&self, area: Bounds) -> impl Iterator<Item = Point> {
        self.mapped.iter().flat_map(move |layer| {
            let is_unsensed = |&point: &Point| {
                layer.error == 0.0 || self.sensed.clearance(point) >= layer.error.min(self.scale.farthest)
            };
            layer.points_in(area).filter(is_unsensed)
        })
    }

    /// Sensed and mapped.
    pub fn surfaces_in(&self, area: Bounds) -> impl Iterator<Item = Point> {
        self.sensed.surfaces_in(area).chain(self.walls_in(area))
    }

    /// The cost of a metre at a place with this clearance. As in Nav2's inflation layer, it rises from the inflation radius
    /// to the inscribed radius.
    #[inline]
    pub fn cost(&self, clearance: f64) -> f64 {
        let scale = &self.scale;
        let inflation = ((scale.inflation - clearance) / (scale.inflation - scale.inscribed)).max(0.0);
        let squeeze = ((scale.inscribed + scale.cell / 2.0 - clearance) / scale.cell).clamp(0.0, 1.0);
        1.0 + 2.5 * inflation * inflation + 20.0 * squeeze
    }
}
