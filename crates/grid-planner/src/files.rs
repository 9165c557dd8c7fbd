//! Reads your own maps and robots. It needs the feature `files`.
//!
//! ```no_run
//! use grid_planner::files::{Map, MapOptions, read_robot};
//! use grid_planner::{DrivePlanner, Pose, Site};
//!
//! let map = Map::read("warehouse.yaml", &MapOptions::default())?;
//! let planner = DrivePlanner::on(Site::from(&map), &read_robot("forklift.toml")?);
//! let route = planner.route(Pose::new(2.0, 2.0, 0.0), Pose::new(20.0, 8.0, 1.57))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use wayfold_formats::{
    Caution, Coordinates, Graded, LenientReading, Map, MapOptions, Place, Query, ReadError, Source,
    SpeedMask, SpeedUnit, Unit, Unknown, read_live_map, read_places, read_queries, read_robot,
};

use crate::{Keepout, Site};

/// The map with all its zones.
impl From<&Map> for Site {
    fn from(map: &Map) -> Self {
        let keepout =
            map.keepout.clone().zip(map.solid().cloned()).map(|(zones, solid)| Keepout { zones, solid });
        Self {
            speed_zones: map.speed_zones.clone(),
            one_way: map.one_way.clone(),
            keepout,
            ..Self::new(&map.field)
        }
    }
}
