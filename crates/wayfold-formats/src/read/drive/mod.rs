//! Scenes for a drive.

mod flaws;
mod rig;
mod script;
mod trip;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wayfold_geom::Pose;
use wayfold_map::{LiveField, Obstacle, Polygon};
use wayfold_sim::{Keepouts, PERIOD, Scene};

use super::keyed::{KeyError, MOST_SCENE_MEGABYTES, bounded, first_given, read_scenes, read_toml};
use super::map_file::read_map;
use super::obstacles::Obstacles;
use super::scene_file::SceneFile;
use crate::coordinates::FARTHEST;
use crate::error::ParseError;
use crate::{Coordinates, Map, MapOptions, ReadError, Source};

/// Four hours. There is a limit because every step of an episode stays in memory.
const LONGEST_TIME: f64 = 14_400.0;

/// A scene, and where it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DriveScene {
    /// In metres on a plane.
    pub scene: Scene,
    /// How that plane relates to the map or to the Earth.
    pub coordinates: Coordinates,
    /// Its line, in a `.jsonl`.
    pub line: Option<usize>,
    /// The map's and the robot's files.
    pub files: Vec<PathBuf>,
    /// Those of `sensors`, in the rig's order. A lone `sensor` has none unless it is given one.
    pub sensor_names: Vec<String>,
}

/// Reads the one scene of a `.toml`, or a scene from each line of a `.jsonl`. Scenes share a map that they both name.
pub fn read_drive_scenes(source: impl Into<Source>) -> Result<Vec<DriveScene>, ReadError> {
    let (source, mut maps) = (source.into(), Maps::default());
    read_scenes(&source, |file, line| Ok(DriveScene { line, ..drive_scene(&file, &source, &mut maps)? }))
}

/// Reads only what a navigator may know of a scene: the rig and the map. The rest is that of an empty scene.
pub fn read_pilot_scene(source: impl Into<Source>) -> Result<DriveScene, ReadError> {
    let source = source.into();
    if source.extension().starts_with("json") {
        return Err(ParseError::new("a pilot's scene must be a .toml").in_file(source.path()));
    }
    read_toml(&source, MOST_SCENE_MEGABYTES, |file| rig_and_map(&file, &source, &mut Maps::default()))
}

impl SceneFile {
    /// Checks the scene and loads its map. `place` stands for the scene's own file, which is not read: the files that
    /// the scene names are looked for beside it, and errors use its name.
    pub fn build(&self, place: impl Into<Source>) -> Result<DriveScene, ReadError> {
        let place = place.into();
        drive_scene(self, &place, &mut Maps::default()).map_err(|error| error.located(&place, None))
    }

    /// The same on a map that is in memory, whatever map the scene names. `live` is that map as navigators take it.
    pub fn build_on(
        &self,
        place: impl Into<Source>,
        map: &Map,
        live: Arc<LiveField>,
    ) -> Result<DriveScene, ReadError> {
        let keepouts =
            map.keepout.clone().zip(map.solid().cloned()).map(|(area, rest)| Keepouts { area, rest }.into());
        let (place, coordinates, files) = (place.into(), map.coordinates.clone(), map.files.clone());
        let known = rig_on(self, &place, Some(&SharedMap { field: live, keepouts, coordinates, files }));
        known.and_then(|known| with_trip(self, known)).map_err(|error| error.located(&place, None))
    }

    /// As [`build`](Self::build), but of the parts that [`read_pilot_scene`] reads.
    pub fn build_for_pilot(&self, place: impl Into<Source>) -> Result<DriveScene, ReadError> {
        let place = place.into();
        rig_and_map(self, &place, &mut Maps::default()).map_err(|error| error.located(&place, None))
    }
}

/// A scene that has no file, in plain metres.
impl From<Scene> for DriveScene {
    fn from(scene: Scene) -> Self {
        Self {
            scene,
            coordinates: Coordinates::PLAIN,
            line: None,
            files: Vec::new(),
            sensor_names: Vec::new(),
        }
    }
}

impl DriveScene {
    /// The same scene with another map, which is read as a scene's `map` is, or with none.
    pub fn with_map(mut self, path: Option<&Path>) -> Result<Self, ReadError> {
        self.set_map(path.map(|path| SharedMap::read(&path.into())).transpose()?.as_ref());
        Ok(self)
    }

    /// Without a map, the coordinates stay as they are.
    fn set_map(&mut self, map: Option<&SharedMap>) {
        self.scene.map = map.map(|map| map.field.clone());
        self.scene.keepouts = map.and_then(|map| map.keepouts.clone());
        if let Some(map) = map {
            self.coordinates = map.coordinates.clone();
            self.files.retain(|file| !map.files.contains(file));
            self.files.extend_from_slice(&map.files);
        }
    }
}

/// The maps that have been read, by their paths.
type Maps = HashMap<PathBuf, SharedMap>;

struct SharedMap {
    field: Arc<LiveField>,
    keepouts: Option<Arc<Keepouts>>,
    coordinates: Coordinates,
    files: Vec<PathBuf>,
}

impl SharedMap {
    fn read(file: &Source) -> Result<Self, ReadError> {
        let mut map = read_map(file, &MapOptions::default())?;
        let with_rest = |area| Ok(Arc::new(Keepouts { area, rest: map.parts.clone().build()? }));
        let keepouts = map.keepout_area().and_then(|area| area.map(with_rest).transpose());
        let keepouts = keepouts.map_err(|error| ParseError::new(error).in_file(file.path()))?;
        let field = Arc::new(map.live(file.path())?);
        Ok(Self { field, keepouts, coordinates: map.coordinates, files: map.files })
    }
}

fn rig_and_map(file: &SceneFile, source: &Source, maps: &mut Maps) -> Result<DriveScene, KeyError> {
    let map = match file.map_file(source)? {
        Some(map) => Some(match maps.entry(map.path().to_owned()) {
            Entry::Occupied(known) => &*known.into_mut(),
            Entry::Vacant(new) => new.insert(SharedMap::read(&map)?),
        }),
        None => None,
    };
    rig_on(file, source, map)
}

fn rig_on(file: &SceneFile, source: &Source, map: Option<&SharedMap>) -> Result<DriveScene, KeyError> {
    if let Some(zones) = first_given!(file: keepout, speed_zones, one_way) {
        return Err(KeyError::of(
            zones,
            "is part of a map; move it to a .toml of its own, and name that as the `map`",
        ));
    }
    let mut known = DriveScene {
        scene: Scene::new(file.rig(source)?, Pose::default(), None),
        coordinates: Coordinates::PLAIN,
        line: None,
        files: Vec::from_iter(file.robot_files(source).iter().map(|robot| robot.path().to_owned())),
        sensor_names: file.sensor_names()?,
    };
    known.set_map(map);
    Ok(known)
}

fn drive_scene(file: &SceneFile, source: &Source, maps: &mut Maps) -> Result<DriveScene, KeyError> {
    with_trip(file, rig_and_map(file, source, maps)?)
}

/// Adds all that a navigator does not know beforehand.
fn with_trip(file: &SceneFile, known: DriveScene) -> Result<DriveScene, KeyError> {
    let mut scene = known.scene;
    let coordinates = trip::add(file, &known.coordinates, &mut scene)?;
    script::add(file, &mut scene)?;
    if scene.goal.is_none() && (scene.joystick.is_empty() || !scene.via.is_empty()) {
        return Err(KeyError::of(
            "goal",
            "is missing; only a scene with a `joystick` and no `via` needs none",
        ));
    }
    check_stops(&scene, &known.coordinates)?;
    Obstacles { fixed: scene.obstacles, movers: scene.movers } =
        Obstacles::build(&file.obstacles, &known.coordinates)?;
    if scene.obstacles.iter().any(is_too_far) {
        return Err(KeyError::of("obstacles", "must all be within 1e9 metres of 0"));
    }
    scene.time_limit = bounded!(file.time_limit, PERIOD..=LONGEST_TIME)?.unwrap_or(scene.time_limit);
    scene.seed = file.seed;
    flaws::add(file, &mut scene)?;
    Ok(DriveScene { scene, coordinates, ..known })
}

/// The start, the via points and the goal must be on the map, if there is one.
fn check_stops(scene: &Scene, coordinates: &Coordinates) -> Result<(), KeyError> {
    let Some(field) = &scene.map else { return Ok(()) };
    let via = scene.via.iter().map(|stop| ("via", stop.at));
    let goal = scene.goal.map(|goal| ("goal", goal.at));
    let mut stops = [("start", scene.start.position)].into_iter().chain(via).chain(goal);
    let Some((key, at)) = stops.find(|&(_, at)| !field.covers(at)) else { return Ok(()) };
    let (place, extent) = (coordinates.in_words(at), coordinates.extent_in_words(field));
    Err(KeyError::of(key, format!("at {place} is outside the map, {extent}")))
}

fn is_too_far(obstacle: &Obstacle) -> bool {
    match obstacle {
        Obstacle::Disc { center, radius } => center.coords.amax() + radius > FARTHEST,
        Obstacle::Polygon(Polygon { outline: points, .. }) | Obstacle::Line(points) => {
            points.iter().any(|point| point.coords.amax() > FARTHEST)
        }
    }
}
