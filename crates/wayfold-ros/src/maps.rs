//! The latched map and Nav2's masks, put together as one map.

use std::sync::Arc;

use grid_planner::{Frame, LiveField, SpeedLimit};
use wayfold_formats::{Grid, NodeSetup, SpeedMask, SpeedUnit};
use wayfold_msgs::{CostmapFilterInfo, OccupancyGrid};

use crate::transforms::{flattened, frame_name};

/// A square kilometre in cells of 10 cm.
const MOST_CELLS: u64 = 100_000_000;

/// The topics of the map, the keep-out mask and the speed mask.
pub(crate) const GRIDS: [&str; 3] = ["map", "keepout_filter_mask", "speed_filter_mask"];
/// Nav2's examples have used both names.
pub(crate) const FILTER_INFOS: [&str; 2] = ["costmap_filter_info", "speed_costmap_filter_info"];

#[derive(Clone)]
pub(crate) enum Layer {
    /// With the number of its topic.
    Grid(usize, OccupancyGrid),
    Info(CostmapFilterInfo),
}

#[derive(Default)]
pub(crate) struct Layers {
    grids: [Option<OccupancyGrid>; 3],
    speeds: Option<CostmapFilterInfo>,
}

impl Layers {
    pub fn add(&mut self, layer: Layer) {
        const KEEPOUT: u8 = 0;
        match layer {
            Layer::Grid(number, grid) => self.grids[number] = Some(grid),
            Layer::Info(info) if info.r#type != KEEPOUT => self.speeds = Some(info),
            Layer::Info(_) => {}
        }
    }

    /// None until there is a map.
    pub fn build(&self, setup: &NodeSetup) -> Option<Result<Arc<LiveField>, String>> {
        let frame = setup.map_frame.as_deref()?;
        let [map, keepout, speeds] = std::array::from_fn(|at| {
            self.grids[at]
                .as_ref()
                .map(|grid| cells(grid, frame).map_err(|cause| format!("{} {cause}", GRIDS[at])))
        });
        let mask = self.speed_mask();
        let limit: &dyn Fn(u8) -> SpeedLimit = &|value| mask.limit(value);
        map.map(|map| {
            let built = map?.into_map(
                setup.unknown,
                keepout.transpose()?,
                speeds.transpose()?.map(|grid| (grid, limit)),
            );
            built.map(Arc::new).map_err(|error| format!("the map cannot be used: {error}"))
        })
    }

    /// Without a `CostmapFilterInfo`, the mask is read as in Nav2's example.
    fn speed_mask(&self) -> SpeedMask {
        const ABSOLUTE: u8 = 2;
        let is_absolute = self.speeds.as_ref().is_some_and(|info| info.r#type == ABSOLUTE);
        let [base, multiplier] =
            self.speeds.as_ref().map_or([100.0, -1.0], |info| [info.base, info.multiplier].map(f64::from));
        SpeedMask {
            path: GRIDS[2].into(),
            base,
            multiplier,
            unit: if is_absolute { SpeedUnit::MetresASecond } else { SpeedUnit::Percent },
        }
    }
}

fn cells<'a>(
    OccupancyGrid { header, info, data }: &'a OccupancyGrid,
    map_frame: &str,
) -> Result<Grid<'a>, String> {
    let (width, height, own_frame) = (info.width, info.height, frame_name(&header.frame_id));
    let count = u64::from(width) * u64::from(height);
    if count > MOST_CELLS {
        return Err(format!("is too large: it has {width} x {height} cells, and may have {MOST_CELLS}"));
    } else if count != data.0.len() as u64 {
        return Err(format!("has {} values for its {width} x {height} cells", data.0.len()));
    } else if !own_frame.is_empty() && own_frame != map_frame {
        return Err(format!("is in the frame {own_frame}, but `map_frame` is {map_frame}"));
    }
    let origin = flattened(&info.origin.isometry().ok_or("has an origin that is not a pose")?);
    let frame = Frame::new(origin.position, origin.heading, info.resolution.into())
        .map_err(|error| format!("cannot be placed: {error}"))?;
    Ok(Grid { cells: &data.0, width: width as usize, frame })
}
