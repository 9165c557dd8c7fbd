//! A map as an occupancy grid.

use grid_planner::{Field, Vector};
use wayfold_msgs::{BagWriter, Cells, Header, OccupancyGrid};

use super::frames::{EPOCH, MAP};

/// In metres, unless the grid would then have more cells along a side than this.
const RESOLUTION: f64 = 0.05;
const LONGEST_SIDE: f64 = 4096.0;

/// A cell is occupied if an obstacle reaches into the disc inside it.
pub(super) fn write(bag: &mut BagWriter, map: &Field) {
    let bounds = map.bounds();
    if bounds.is_empty() {
        return;
    }
    let resolution = (bounds.size().max() / LONGEST_SIDE).max(RESOLUTION.min(map.frame().scale()));
    let [width, height] =
        <[f64; 2]>::from(bounds.size() / resolution).map(|cells| (cells - 1e-6).ceil().max(1.0) as usize);
    let mut cells = Vec::with_capacity(width * height);
    while cells.len() < width * height {
        let (row, column) = (cells.len() / width, cells.len() % width);
        let center = bounds.min + Vector::new(column as f64 + 0.5, row as f64 + 0.5) * resolution;
        // The cells that follow are the same for as far as the nearest wall is.
        let room = map.clearance(center) / resolution - 0.49;
        let run = (room.abs() as usize).clamp(1, width - column);
        cells.resize(cells.len() + run, if room < 0.0 { Cells::OCCUPIED } else { 0 });
    }
    bag.write_latched(
        "/map",
        EPOCH,
        &OccupancyGrid::new(Header::new(EPOCH, MAP), bounds.min, resolution, width, cells),
    );
}
