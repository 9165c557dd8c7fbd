//! The options that say how a map is read, which `plan`, `layout` and `check` share.

use std::path::{Path, PathBuf};

use crate::{Graded, Map, MapOptions, Robot, Unit, Unknown};
use anyhow::{Result, anyhow};
use clap::Args;
use wayfold_formats::{
    Indoor, IndoorRule, OrderHeader, Role, SpeedMask, SpeedUnit, read_robot, read_scene_robot,
};

use crate::cli::parsers::{finite, one_of};

const UNITS: &[(&str, Unit)] = &[
    ("metres", Unit::Metres),
    ("feet", Unit::Feet),
    ("us-feet", Unit::UsFeet),
    ("degrees", Unit::Degrees),
    ("millimetres", Unit::Millimetres),
    ("centimetres", Unit::Centimetres),
    ("inches", Unit::Inches),
];

#[derive(Args)]
#[command(next_help_heading = "Map and zones")]
pub struct MapArgs {
    /// What the unknown cells of a ROS map count as
    #[arg(long, value_name = "CELLS", default_value = "blocked", ignore_case = true)]
    #[arg(value_parser = one_of(&[("blocked", Unknown::Blocked), ("free", Unknown::Free)]))]
    unknown: Unknown,
    /// What the cells between free and occupied count as, in a ROS map of scale or raw mode
    #[arg(long, value_name = "CELLS", default_value = "blocked", ignore_case = true)]
    #[arg(value_parser = one_of(&[("blocked", Graded::Blocked), ("free", Graded::Free)]))]
    graded: Graded,
    /// Polygons in the map's coordinates that the robot must stay within
    #[arg(long, value_name = "GEOJSON")]
    boundary: Option<PathBuf>,
    /// The unit of a GeoJSON map whose crs is missing or not known, or of a DXF drawing
    #[arg(long, value_name = "UNIT", value_parser = one_of(UNITS), ignore_case = true)]
    map_unit: Option<Unit>,
    /// The layers of a DXF drawing that are obstacles; a name may end in * [default: all that are switched on]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    layers: Vec<String>,
    /// Layers that are no obstacles, such as those of doors and floor markings
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    skip_layers: Vec<String>,
    /// Read a GeoJSON map as an indoor plan, whose properties say what is floor, room, wall or door
    #[arg(long)]
    indoor: bool,
    /// What the features with a property are: floor, room, wall, door, obstacle or ignored; repeat it for several
    #[arg(long, value_name = "KEY=VALUE:ROLE", value_parser = indoor_rule, requires = "indoor")]
    indoor_rule: Vec<IndoorRule>,
    /// The level of an indoor plan that has several
    #[arg(long, value_name = "LEVEL", requires = "indoor")]
    level: Option<String>,
    /// The .yaml of a Nav2 mask whose occupied cells the robot must stay out of
    #[arg(long, value_name = "MAP")]
    keepout: Option<PathBuf>,
    /// The .yaml of a Nav2 speed mask, where a value other than 0 sets the limit base + multiplier × value
    #[arg(long, value_name = "MAP")]
    pub speed_zones: Option<PathBuf>,
    /// The speed mask's base
    #[arg(long, value_name = "N", default_value = "100", value_parser = finite, requires = "speed_zones")]
    #[arg(required_if_eq("speed_unit", "m/s"))]
    speed_base: f64,
    /// The speed mask's multiplier
    #[arg(long, value_name = "N", default_value = "-1", value_parser = finite, requires = "speed_zones")]
    #[arg(required_if_eq("speed_unit", "m/s"))]
    speed_multiplier: f64,
    /// What the speed mask's limits count; m/s needs the base and the multiplier too
    #[arg(
        long,
        value_name = "UNIT",
        default_value = "percent",
        ignore_case = true,
        requires = "speed_zones"
    )]
    #[arg(value_parser = one_of(&[("percent", SpeedUnit::Percent), ("m/s", SpeedUnit::MetresASecond)]))]
    speed_unit: SpeedUnit,
}

impl MapArgs {
    pub fn read(&self, path: &Path) -> Result<Map> {
        Map::read(path, &self.options()).map_err(Self::with_hint)
    }

    pub fn with_hint(error: crate::ReadError) -> anyhow::Error {
        match error.wants_unit() {
            true => {
                anyhow!(
                    "{error}\nIf you know the unit, name it: --map-unit metres, feet, us-feet or degrees; or millimetres, centimetres or inches"
                )
            }
            false => error.into(),
        }
    }

    pub fn options(&self) -> MapOptions {
        let (base, multiplier, unit) = (self.speed_base, self.speed_multiplier, self.speed_unit);
        MapOptions {
            unknown: self.unknown,
            graded: self.graded,
            boundary: self.boundary.clone(),
            unit: self.map_unit,
            keepout: self.keepout.clone(),
            speed_mask: self.speed_zones.clone().map(|path| SpeedMask { path, base, multiplier, unit }),
            layers: self.layers.clone(),
            skip_layers: self.skip_layers.clone(),
            indoor: self
                .indoor
                .then(|| Indoor { rules: self.indoor_rule.clone(), level: self.level.clone() }),
        }
    }
}

/// The robot whose file is named, or else that of the map, if it is a scene with one.
pub fn read_any_robot(named: Option<&Path>, map: &Path) -> Result<Option<Robot>> {
    Ok(named.map_or_else(|| read_scene_robot(map), |file| read_robot(file).map(Some))?)
}

/// A file's name without its extension, with _ for what an id of VDA 5050 may not hold.
pub fn map_id(file: &Path) -> String {
    OrderHeader::id_from(&file.file_stem().unwrap_or_default().to_string_lossy())
}

fn indoor_rule(text: &str) -> Result<IndoorRule, String> {
    const ROLES: [Role; 6] = [Role::Floor, Role::Room, Role::Wall, Role::Door, Role::Obstacle, Role::Ignored];
    let rule = text.rsplit_once(':').and_then(|(property, role)| {
        let role = ROLES.into_iter().find(|it| format!("{it:?}").eq_ignore_ascii_case(role.trim()))?;
        property.split_once('=').map(|(key, value)| IndoorRule {
            key: key.trim().into(),
            value: value.trim().into(),
            role,
        })
    });
    rule.ok_or_else(|| {
        "expected a property and floor, room, wall, door, obstacle or ignored, as in layer=Doors:door".into()
    })
}
