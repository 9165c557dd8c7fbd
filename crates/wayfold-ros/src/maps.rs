//! The latched map and Nav2's masks, put together as one map.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grid_planner::{Frame, LiveField, SpeedLimit};
use wayfold_formats::{Grid, NodeSetup, SpeedMask, SpeedUnit};
use wayfold_msgs::{CostmapFilterInfo, OccupancyGrid};

use crate::transforms::{flattened, frame_name};

/// A square kilometre in cells of 10 cm.
const MOST_CELLS: u64 = 100_000_000;

/// What a grid is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Map,
    Keepout,
    Speeds,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Map, Self::Keepout, Self::Speeds];

    pub fn topic(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Keepout => "keepout_filter_mask",
            Self::Speeds => "speed_filter_mask",
        }
    }
}

/// Nav2's examples have used both names.
pub(crate) const FILTER_INFOS: [&str; 2] = ["costmap_filter_info", "speed_costmap_filter_info"];

/// The types of a `CostmapFilterInfo` that we obey.
const KEEPOUT: u8 = 0;
const PERCENT: u8 = 1;
const ABSOLUTE: u8 = 2;

#[derive(Clone)]
pub(crate) enum Layer {
    Grid(Role, OccupancyGrid),
    Info(CostmapFilterInfo),
}

#[derive(Default)]
pub(crate) struct Layers {
    grids: BTreeMap<Role, OccupancyGrid>,
    speeds: Option<CostmapFilterInfo>,
    /// The masks that a `CostmapFilterInfo` has told of.
    announced: BTreeSet<Role>,
    /// Whether there is no map until those have come. A bag may well lack them.
    waits: bool,
}

impl Layers {
    pub fn waiting_for_masks() -> Self {
        Self { waits: true, ..Self::default() }
    }

    pub fn add(&mut self, layer: Layer) {
        match layer {
            Layer::Grid(role, grid) => self.grids.extend([(role, grid)]),
            Layer::Info(info) => match info.r#type {
                KEEPOUT => self.announced.extend([Role::Keepout]),
                PERCENT | ABSOLUTE => {
                    self.speeds = Some(info);
                    self.announced.insert(Role::Speeds);
                }
                _ => {}
            },
        }
    }

    /// The topics that have come, for a person to check.
    pub fn summary(&self) -> String {
        let grids = self.grids.keys().map(|role| role.topic());
        let names = Vec::from_iter(grids.chain(self.speeds.as_ref().map(|_| "the speed mask's info")));
        format!("the map is made of: {}", names.join(", "))
    }

    /// None until there is a map.
    pub fn build(&self, setup: &NodeSetup) -> Option<Result<Arc<LiveField>, String>> {
        let frame = setup.map_frame.as_deref()?;
        let [map, keepout, speeds] = Role::ALL.map(|role| {
            self.grids
                .get(&role)
                .map(|grid| cells(grid, frame))
                .or_else(|| {
                    (self.waits && self.announced.contains(&role))
                        .then(|| Err("has not come, though a CostmapFilterInfo tells of it".to_owned()))
                })
                .map(|cells| cells.map_err(|cause| format!("{} {cause}", role.topic())))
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
        let is_absolute = self.speeds.as_ref().is_some_and(|info| info.r#type == ABSOLUTE);
        let [base, multiplier] =
            self.speeds.as_ref().map_or([100.0, -1.0], |info| [info.base, info.multiplier].map(f64::from));
        SpeedMask {
            path: Role::Speeds.topic().into(),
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
