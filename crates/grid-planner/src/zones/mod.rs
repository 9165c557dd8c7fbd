//! Large cells, the free zones in them, and the wave over those zones.
//!
//! Zones are exact whatever the cells' size, so a wave over them settles whether there is a route.

mod cell;
mod grid;
mod level;
mod spread;

pub(crate) use grid::{CellIndex, Grid, cell_at, cell_bounds};
pub(crate) use level::{Band, Level};
pub(crate) use spread::{TracedZone, Wave};
