//! The keys of a scene that describe a fleet and its shift.

use std::collections::{HashMap, HashSet};

use wayfold_control::Robot;
use wayfold_geom::Pose;
use wayfold_map::layout::{Layout, VehicleType};

use super::keyed::{KeyError, PoseRow, bounded, each, in_range, read_scenes};
use super::layout_scene::{LayoutScene, layout_scene, new_name};
use super::map_file::scene_as_map;
use super::robot::robot_in;
use super::scene_file::{SceneFile, StallKeys, TaskKeys, VehicleKeys};
use crate::error::quoted;
use crate::{Map, MapOptions, ReadError, Source};

/// In seconds: a year, and the default of a day.
const LONGEST_SHIFT: f64 = 31_536_000.0;
const DAY: f64 = 86_400.0;

/// A fleet on its site, with its work.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FleetScene {
    /// With the scene's obstacles and zones.
    pub map: Map,
    /// What a layout is made for, if none is given.
    pub lanes: LayoutScene,
    /// Their names differ.
    pub vehicles: Vec<SceneVehicle>,
    /// The numbers of each task's two stations, and when it becomes known. A given layout's stations are counted first, and
    /// then those of the scene that have other names.
    pub tasks: Vec<([usize; 2], f64)>,
    /// Each has its vehicle's place, its beginning, and its end, which may be infinite.
    pub stalls: Vec<(usize, [f64; 2])>,
    /// The seconds at rest at each end of a task.
    pub dwell: f64,
    /// In seconds.
    pub time_limit: f64,
    /// The shares of messages that are lost and repeated, and their longest delay.
    pub radio: [f64; 3],
    /// For the radio.
    pub seed: u64,
    /// Its line, in a `.jsonl`.
    pub line: Option<usize>,
}

/// A vehicle of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneVehicle {
    /// In VDA 5050 it is the serial number.
    pub name: String,
    /// With its load, if its type has one.
    pub robot: Robot,
    /// On the map's plane.
    pub start: Pose,
    /// The same.
    pub goal: Option<Pose>,
    /// The name of its type, in the scene or in a layout.
    pub vehicle_type: Option<String>,
    /// For VDA 5050.
    pub manufacturer: Option<String>,
}

/// Reads the one scene of a `.toml`, or one from each line of a `.jsonl`. With a `layout`, tasks may name its stations too.
pub fn read_fleet_scenes(
    source: impl Into<Source>,
    options: &MapOptions,
    layout: Option<&Layout>,
) -> Result<Vec<FleetScene>, ReadError> {
    let source = source.into();
    read_scenes(&source, |file: SceneFile, line| {
        Ok(FleetScene { line, ..fleet_scene(&file, &source, options, layout)? })
    })
}

impl SceneFile {
    /// As [`build`](Self::build), but of the parts that [`read_fleet_scenes`] reads. A `map` in memory takes the place of
    /// the scene's own map, obstacles and zones.
    pub fn build_fleet(
        &self,
        place: impl Into<Source>,
        map: Option<&Map>,
        layout: Option<&Layout>,
    ) -> Result<FleetScene, ReadError> {
        let place = place.into();
        let scene = match map {
            Some(map) => on_map(self, &place, map.clone(), layout),
            None => fleet_scene(self, &place, &MapOptions::default(), layout),
        };
        scene.map_err(|error| error.located(&place, None))
    }
}

fn fleet_scene(
    file: &SceneFile,
    source: &Source,
    options: &MapOptions,
    layout: Option<&Layout>,
) -> Result<FleetScene, KeyError> {
    let map = Map::of_parts(scene_as_map(file, source, options)?, source, options)?;
    on_map(file, source, map, layout)
}

fn on_map(
    file: &SceneFile,
    source: &Source,
    map: Map,
    layout: Option<&Layout>,
) -> Result<FleetScene, KeyError> {
    if file.vehicles.is_empty() {
        return Err(KeyError::of("vehicles", "is missing; list each with its `name`, `robot` and `start`"));
    }
    let (lanes, robot, mut names) = (layout_scene(file, source)?, file.robot(source)?, HashSet::new());
    let vehicles =
        each("vehicles", &file.vehicles, |it| it.build(source, &map, (&lanes, robot.as_ref()), &mut names))?;
    let mut stations: HashMap<_, _> =
        layout.into_iter().flat_map(|it| &it.stations).map(|it| it.name.as_str()).zip(0..).collect();
    for station in &lanes.stations {
        let next = stations.len();
        stations.entry(station.name.as_str()).or_insert(next);
    }
    let numbers: HashMap<_, _> = vehicles.iter().map(|it| it.name.as_str()).zip(0..).collect();
    let radio = &file.radio;
    let radio = [("lost", radio.lost, 0.99), ("repeated", radio.repeated, 1.0), ("delay", radio.delay, 60.0)];
    let [lost, repeated, delay] =
        radio.map(|(key, value, most)| in_range(key, value, 0.0..=most).map_err(|it| it.under("radio")));
    Ok(FleetScene {
        tasks: each("tasks", &file.tasks, |it| it.build(&stations))?,
        stalls: each("stalls", &file.stalls, |it| it.build(&numbers))?,
        dwell: bounded!(file.dwell, 0.0..=DAY)?.unwrap_or_default(),
        time_limit: bounded!(file.time_limit, 0.1..=LONGEST_SHIFT)?.unwrap_or(DAY),
        radio: [lost?, repeated?, delay?],
        seed: file.seed,
        line: None,
        map,
        lanes,
        vehicles,
    })
}

impl VehicleKeys {
    fn build(
        &self,
        source: &Source,
        map: &Map,
        (lanes, common): (&LayoutScene, Option<&Robot>),
        taken: &mut HashSet<String>,
    ) -> Result<SceneVehicle, KeyError> {
        let on_plane = |key, PoseRow([x, y, degrees])| {
            let position = map.coordinates.to_plane([x, y].into()).filter(|&it| map.field.covers(it));
            let position = position.ok_or_else(|| {
                KeyError::of(
                    key,
                    format!("is outside the map, {}", map.coordinates.extent_in_words(&map.field)),
                )
            })?;
            Ok::<_, KeyError>(Pose {
                position,
                heading: map.coordinates.heading_to_plane(position, (degrees % 360.0).to_radians()),
            })
        };
        let own = robot_in("robot", self.robot.as_ref(), source)?;
        let robot = match (own.or_else(|| common.cloned()), &self.vehicle_type) {
            (Some(robot), _) => robot,
            (None, Some(name)) => robot_of_type(&lanes.vehicle_types, name)?,
            (None, None) => {
                return Err(KeyError::of(
                    "robot",
                    "is missing; give one here or for the whole scene, or name a `vehicle_type`",
                ));
            }
        };
        Ok(SceneVehicle {
            name: new_name(&self.name, taken)?,
            robot,
            start: on_plane("start", self.start)?,
            goal: self.goal.map(|it| on_plane("goal", it)).transpose()?,
            vehicle_type: self.vehicle_type.clone(),
            manufacturer: self.manufacturer.clone(),
        })
    }
}

/// Traffic is planned for one outline, so that of the loaded vehicle must hold the empty one.
fn robot_of_type(types: &[(VehicleType, Robot)], name: &str) -> Result<Robot, KeyError> {
    let holds = |outer: &Robot, inner: &Robot| {
        let samples =
            inner.footprint.edges().flat_map(|edge| (0..16).map(move |it| edge.at(f64::from(it) / 16.0)));
        samples.into_iter().all(|it| outer.footprint.depth(it) >= inner.footprint.radius() - 1e-6)
    };
    match &Vec::from_iter(types.iter().filter(|it| it.0.name == name).map(|it| &it.1))[..] {
        [] => {
            Err(KeyError::of("vehicle_type", format!("is {}, which is not among the scene's", quoted(name))))
        }
        [empty, loaded] if !holds(loaded, empty) => Err(KeyError::of(
            "vehicle_type",
            "has a loaded outline that does not hold the empty one; give a `robot` that holds both",
        )),
        [.., last] => Ok((*last).clone()),
    }
}

fn named(key: &str, name: &str, known: &HashMap<&str, usize>, kind: &str) -> Result<usize, KeyError> {
    known
        .get(name.trim())
        .copied()
        .ok_or_else(|| KeyError::of(key, format!("is {}, but there is no {kind} of that name", quoted(name))))
}

impl TaskKeys {
    fn build(&self, stations: &HashMap<&str, usize>) -> Result<([usize; 2], f64), KeyError> {
        let ends =
            [named("from", &self.from, stations, "station")?, named("to", &self.to, stations, "station")?];
        Ok((ends, bounded!(self.release, 0.0..=LONGEST_SHIFT)?.unwrap_or_default()))
    }
}

impl StallKeys {
    fn build(&self, vehicles: &HashMap<&str, usize>) -> Result<(usize, [f64; 2]), KeyError> {
        let from = in_range("from", self.from, 0.0..=LONGEST_SHIFT)?;
        let to = bounded!(self.to, from..=LONGEST_SHIFT)?.unwrap_or(f64::INFINITY);
        Ok((named("vehicle", &self.vehicle, vehicles, "vehicle")?, [from, to]))
    }
}
