//! The choices that a map's file leaves to its reader.

use std::path::PathBuf;

use wayfold_map::SpeedLimit;

use crate::Unit;

/// What the unknown cells of a ROS map count as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    /// Obstacles.
    #[default]
    Blocked,
    /// Free space.
    Free,
}

/// What the graded cells of a ROS map in `scale` or `raw` mode count as: those that are neither free nor occupied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Graded {
    /// Obstacles.
    #[default]
    Blocked,
    /// Free space.
    Free,
}

/// What a map's file does not say.
#[derive(Clone, Debug, Default)]
pub struct MapOptions {
    /// What the unknown cells of a ROS map count as.
    pub unknown: Unknown,
    /// What its graded cells count as.
    pub graded: Graded,
    /// A GeoJSON file in the map's coordinates, outside whose polygons all is blocked.
    pub boundary: Option<PathBuf>,
    /// The unit of a GeoJSON map whose `crs` is missing or not known, or of a DXF drawing.
    pub unit: Option<Unit>,
    /// A Nav2 mask whose occupied cells are obstacles too.
    pub keepout: Option<PathBuf>,
    /// A Nav2 mask of speed limits.
    pub speed_mask: Option<SpeedMask>,
    /// The layers of a DXF drawing that are obstacles; by default, all that are switched on. A name may end in `*`.
    pub layers: Vec<String>,
    /// Layers that are not, such as those of doors.
    pub skip_layers: Vec<String>,
    /// With this, a GeoJSON map is an indoor plan.
    pub indoor: Option<Indoor>,
}

/// How to read an indoor plan.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Indoor {
    /// The first that matches a feature counts. They go before the rules for OpenStreetMap's and IMDF's properties.
    pub rules: Vec<IndoorRule>,
    /// The `level` to read. It is needed if there are several.
    pub level: Option<String>,
}

/// Gives a role to the features that have a property, in any letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndoorRule {
    /// The property's name.
    pub key: String,
    /// Its value, or `*` for any.
    pub value: String,
    /// What those features are.
    pub role: Role,
}

/// What a feature of an indoor plan is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An area to drive on. If there is any, all else is blocked.
    Floor,
    /// A floor with a wall round it.
    Room,
    /// An obstacle that doors open.
    Wall,
    /// An opening in walls.
    Door,
    /// An obstacle that no door opens.
    Obstacle,
    /// Nothing.
    Ignored,
}

/// A Nav2 speed mask, and what its values mean: 0 is no limit, and any other is `base + multiplier × value`.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeedMask {
    /// Its YAML file.
    pub path: PathBuf,
    /// Nav2's sample settings have 100.
    pub base: f64,
    /// Nav2's sample settings have -1.
    pub multiplier: f64,
    /// What that sum counts.
    pub unit: SpeedUnit,
}

/// What the limits of a speed mask count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpeedUnit {
    /// Percent of the robot's top speed.
    #[default]
    Percent,
    /// Metres a second.
    MetresASecond,
}

impl SpeedMask {
    /// Of two values, the one with the lower limit.
    pub(crate) fn slower(&self, a: u8, b: u8) -> u8 {
        if a == 0 || b == 0 || self.multiplier <= 0.0 { a.max(b) } else { a.min(b) }
    }

    /// The limit that a cell's value stands for.
    pub fn limit(&self, value: u8) -> SpeedLimit {
        // Without the rounding, 0.9 - 0.03 × 30 would be a tiny positive speed. It must be 0, which makes a keep-out.
        let limit = ((self.base + self.multiplier * f64::from(value)) * 1e9).round() / 1e9;
        match self.unit {
            SpeedUnit::Percent => SpeedLimit::Percent(limit),
            SpeedUnit::MetresASecond => SpeedLimit::MetresASecond(limit),
        }
    }
}

/// A cautious rule: by it we block cells that Nav2 would let a robot pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caution {
    /// Where a speed mask gives 0 or less, there is a keep-out. Nav2 takes that for no limit.
    ZeroSpeed,
    /// See [`MapOptions::graded`].
    GradedCells,
    /// See [`MapOptions::unknown`].
    UnknownCells,
}
