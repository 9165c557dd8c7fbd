//! A map and its masks as ROS publishes them: grids of occupancy values.

use wayfold_map::{Field, Frame, LiveField, MapError, Raster, SpeedLimit};

use crate::Unknown;
use crate::map_builder::{MapBuilder, ZoneArea};

/// The value of a cell that is surely occupied, or a keep-out. Any more is unknown.
pub(crate) const OCCUPIED: u8 = 100;

/// The cells of a `nav_msgs/OccupancyGrid`.
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    /// Row by row, from the frame's origin. Each is from 0 to 100, or more if it is unknown.
    pub cells: &'a [u8],
    /// The cells in a row.
    pub width: usize,
    /// Where it lies.
    pub frame: Frame,
}

impl Grid<'_> {
    fn raster(&self, is_blocked: impl Fn(u8) -> bool) -> Result<Raster, MapError> {
        let mut raster = Raster::blocked(self.width, self.cells.len() / self.width.max(1))?;
        for (row, cells) in self.cells.chunks_exact(self.width).enumerate() {
            raster.set_row(row, cells, |&cell| is_blocked(cell));
        }
        Ok(raster)
    }

    fn cells_of(&self, value: u8) -> Result<ZoneArea, MapError> {
        Ok(ZoneArea::Cells(self.raster(|cell| cell == value)?, self.frame))
    }

    /// The map of this grid, in which a cell is blocked if it is more likely to be occupied than not. `speeds` is a speed
    /// mask, with the limit that each of its values stands for.
    pub fn into_map(
        self,
        unknown: Unknown,
        keepout: Option<Self>,
        speeds: Option<(Self, &dyn Fn(u8) -> SpeedLimit)>,
    ) -> Result<LiveField, MapError> {
        let is_blocked =
            |cell| if cell > OCCUPIED { unknown == Unknown::Blocked } else { cell > OCCUPIED / 2 };
        let mut builder = MapBuilder::new(Field::builder().raster(self.raster(is_blocked)?, self.frame));
        keepout.into_iter().try_for_each(|mask| mask.add_keepout(&mut builder))?;
        speeds.into_iter().try_for_each(|(mask, limit)| mask.add_speeds(&mut builder, limit))?;
        builder.take_live()
    }

    pub(crate) fn add_keepout(&self, builder: &mut MapBuilder) -> Result<(), MapError> {
        self.cells_of(OCCUPIED).map(|area| builder.keepouts.push(area))
    }

    pub(crate) fn add_speeds(
        &self,
        builder: &mut MapBuilder,
        limit: impl Fn(u8) -> SpeedLimit,
    ) -> Result<(), MapError> {
        let mut values = (1..=OCCUPIED).filter(|value| self.cells.contains(value));
        values.try_for_each(|value| builder.limit_speed(self.cells_of(value)?, limit(value)))
    }
}
