//! The keys of a scene. `docs/reference/formats.md` and `drive.md` say what each means.

use serde::{Deserialize, Serialize};
use wayfold_control::Robot;

use super::keyed::{
    Interval, KeyError, MOST_SCENE_MEGABYTES, PlaceRow, PoseRow, PushRow, TableOr, Version, read_json,
    read_toml,
};
use super::obstacles::ObstacleKeys;
use super::robot::{RobotKeys, robot_in};
use super::sensor::SensorKeys;
use crate::{ReadError, Source};

/// A scene as its file states it, to be stored or sent in any self-describing serde format.
///
/// It names its map, and does not hold it. As JSON it is a line of a `.jsonl` of scenes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a scene")]
pub struct SceneFile {
    version: Option<Version>,
    pub(super) map: Option<String>,
    pub(super) obstacles: Vec<ObstacleKeys>,
    pub(super) keepout: Option<Vec<ZoneKeys>>,
    pub(super) speed_zones: Option<Vec<ZoneKeys>>,
    pub(super) one_way: Option<Vec<OneWayKeys>>,
    pub(super) robot: Option<TableOr<RobotKeys, String>>,

    #[serde(skip)]
    given_robot: Option<Robot>,

    // Planning does not use the rest.
    pub(super) start: Option<TableOr<StartKeys, PoseRow>>,
    pub(super) goal: Option<TableOr<LatLon, PlaceRow>>,
    pub(super) via: Vec<TableOr<LatLon, PlaceRow>>,
    pub(super) goal_tolerance: Option<f64>,
    pub(super) goal_heading_deg: Option<f64>,
    pub(super) heading_tolerance_deg: Option<f64>,
    pub(super) time_limit: Option<f64>,
    pub(super) seed: u64,
    pub(super) sensor: Option<SensorKeys>,
    pub(super) sensors: Option<Vec<SensorKeys>>,
    pub(super) period: Option<f64>,
    pub(super) people: Option<bool>,
    pub(super) least_width: Option<f64>,
    pub(super) clear_at_start: f64,
    pub(super) odometry: OdometryKeys,
    pub(super) fixes: Option<FixKeys>,
    pub(super) flaws: FlawKeys,
    pub(super) joystick: Vec<PushRow>,
    pub(super) creep_from: Option<f64>,
    pub(super) faults: Vec<FaultKeys>,

    // These are for a layout.
    pub(super) stations: Vec<StationKeys>,
    pub(super) vehicle_types: Vec<VehicleTypeKeys>,
    pub(super) keep: Option<String>,
    pub(super) waiting_places: Option<f64>,

    // These are for a fleet.
    pub(super) vehicles: Vec<VehicleKeys>,
    pub(super) tasks: Vec<TaskKeys>,
    pub(super) dwell: Option<f64>,
    pub(super) stalls: Vec<StallKeys>,
    pub(super) radio: RadioKeys,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a vehicle")]
pub(super) struct VehicleKeys {
    pub name: String,
    pub robot: Option<TableOr<RobotKeys, String>>,
    pub start: PoseRow,
    pub goal: Option<PoseRow>,
    pub vehicle_type: Option<String>,
    pub manufacturer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a task")]
pub(super) struct TaskKeys {
    pub from: String,
    pub to: String,
    pub release: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stall")]
pub(super) struct StallKeys {
    pub vehicle: String,
    pub from: f64,
    pub to: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "`radio`")]
pub(super) struct RadioKeys {
    pub lost: f64,
    pub repeated: f64,
    pub delay: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a station")]
pub(super) struct StationKeys {
    pub name: String,
    pub pose: PoseRow,
    pub approach: Option<f64>,
    pub depart: Option<f64>,
    #[serde(default)]
    pub vehicle_types: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a vehicle type")]
pub(super) struct VehicleTypeKeys {
    pub name: String,
    pub robot: TableOr<RobotKeys, String>,
    pub loaded: Option<TableOr<RobotKeys, String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a zone")]
pub(super) struct ZoneKeys {
    pub center: Option<PlaceRow>,
    pub radius: Option<f64>,
    pub polygon: Option<Vec<PlaceRow>>,
    pub max_speed: Option<f64>,
    pub percent: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a zone")]
pub(super) struct OneWayKeys {
    pub center: Option<PlaceRow>,
    pub radius: Option<f64>,
    pub polygon: Option<Vec<PlaceRow>>,
    pub direction_deg: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LatLon {
    pub lat: f64,
    pub lon: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StartKeys {
    pub lat: f64,
    pub lon: f64,
    pub heading_deg: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "`odometry`")]
pub(super) struct OdometryKeys {
    pub distance_error: f64,
    pub turn_error: f64,
    pub drift_deg: f64,
    pub noise_deg: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`fixes`")]
pub(super) struct FixKeys {
    pub rate: f64,
    pub noise: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "`flaws`")]
pub(super) struct FlawKeys {
    pub lag: f64,
    pub sideslip: f64,
    pub encoder_noise: f64,
    pub late_steps: f64,
    pub sweep: bool,
    pub dropouts: f64,
    pub mixed_pixels: f64,
    pub masts_deg: Vec<Interval>,
    pub jumps: Option<f64>,
    pub jumps_deg: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a fault")]
pub(super) struct FaultKeys {
    pub kind: String,
    pub from: f64,
    pub to: Option<f64>,
}

impl SceneFile {
    /// From one JSON object. Errors call it by this `name`.
    pub fn from_json(name: &str, json: &str) -> Result<Self, ReadError> {
        read_json(name, json, Ok)
    }

    /// The same scene for this robot, whatever it names. serde leaves such a robot out.
    #[must_use]
    pub fn with_robot(self, robot: Robot) -> Self {
        Self { robot: None, given_robot: Some(robot), ..self }
    }

    /// The file that `map` names. `source` is the scene's own file.
    pub(super) fn map_file(&self, source: &Source) -> Result<Option<Source>, KeyError> {
        match self.map.as_ref().map(|name| (name, source.beside(name))) {
            Some((name, file)) if name.is_empty() || file.extension().is_empty() => {
                Err(KeyError::of("map", "must name a .map, a .yaml, a .geojson, a .dxf or a .toml"))
            }
            named => Ok(named.map(|(_, file)| file)),
        }
    }

    /// The files of its robots, but for those that are tables.
    pub(super) fn robot_files(&self, source: &Source) -> Vec<Source> {
        let types = self.vehicle_types.iter().flat_map(|it| it.loaded.iter().chain([&it.robot]));
        let file = |robot: &_| {
            if let TableOr::Short(name) = robot { Some(source.beside(String::as_str(name))) } else { None }
        };
        let vehicles = self.vehicles.iter().flat_map(|it| &it.robot);
        self.robot.iter().chain(types).chain(vehicles).filter_map(file).collect()
    }

    pub(super) fn robot(&self, source: &Source) -> Result<Option<Robot>, KeyError> {
        Ok(robot_in("robot", self.robot.as_ref(), source)?.or_else(|| self.given_robot.clone()))
    }
}

/// Reads the `robot` of a scene, which is a table or the name of a file. Other kinds of map have none.
pub fn read_scene_robot(map: impl Into<Source>) -> Result<Option<Robot>, ReadError> {
    let map = map.into();
    if map.extension() != "toml" {
        return Ok(None);
    }
    read_toml(&map, MOST_SCENE_MEGABYTES, |scene: SceneFile| scene.robot(&map))
}
