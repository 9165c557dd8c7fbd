//! Scenes for a drive.

mod flaws;
mod plane;
mod rig;
mod script;
mod sensor;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wayfold_control::Goal;
use wayfold_geom::Pose;
use wayfold_map::{LiveField, Obstacle, Polygon};
use wayfold_sim::{Keepouts, PERIOD, Scene};

use self::plane::ScenePlane;
use super::document::{MOST_SCENE_MEGABYTES, read_scenes, read_toml};
use super::keys::Keys;
use super::obstacles::Obstacles;
use super::robot::robot_file;
use super::scene::{check_keys, map_file};
use super::{FARTHEST, extension};
use crate::error::Flaw;
use crate::map::Draft;
use crate::{Coordinates, MapOptions, ReadError};

/// Four hours. Every step of an episode is kept.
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
pub fn read_drive_scenes(path: impl AsRef<Path>) -> Result<Vec<DriveScene>, ReadError> {
    let mut maps = HashMap::new();
    read_scenes(path.as_ref(), |keys| {
        check_keys(keys)?;
        let Some(file) = map_file(keys)? else { return drive_scene(keys, None) };
        if !maps.contains_key(&file) {
            maps.insert(file.clone(), SharedMap::read(&file)?);
        }
        drive_scene(keys, maps.get(&file))
    })
}

/// Reads only what a navigator may know of a scene: the rig and the map. The rest is that of an empty scene.
pub fn read_pilot_scene(path: impl AsRef<Path>) -> Result<DriveScene, ReadError> {
    let path = path.as_ref();
    if extension(path).starts_with("json") {
        return Err(Flaw::new("a pilot's scene must be a .toml").in_file(path));
    }
    read_toml(path, MOST_SCENE_MEGABYTES, |keys| {
        check_keys(keys)?;
        let map = map_file(keys)?.map(|file| SharedMap::read(&file)).transpose()?;
        known_part(keys, map.as_ref())
    })
}

impl DriveScene {
    /// The same scene with another map, which is read as a scene's `map` is, or with none.
    pub fn with_map(mut self, path: Option<&Path>) -> Result<Self, ReadError> {
        self.set_map(path.map(SharedMap::read).transpose()?.as_ref());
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

struct SharedMap {
    field: Arc<LiveField>,
    keepouts: Option<Arc<Keepouts>>,
    coordinates: Coordinates,
    files: Vec<PathBuf>,
}

impl SharedMap {
    fn read(file: &Path) -> Result<Self, ReadError> {
        let (mut draft, refusal) =
            (Draft::whole(file, &MapOptions::default())?, |error| Flaw::new(error).in_file(file));
        let with_rest = |area| Ok(Arc::new(Keepouts { area, rest: draft.parts.clone().build()? }));
        let keepouts =
            draft.keepout_area().and_then(|area| area.map(with_rest).transpose()).map_err(refusal)?;
        let field = Arc::new(draft.live(file)?);
        Ok(Self { field, keepouts, coordinates: draft.coordinates, files: draft.files })
    }

    fn check_stops(&self, keys: &Keys<'_>, scene: &Scene) -> Result<(), ReadError> {
        let via = scene.via.iter().map(|stop| ("via", stop.at));
        let mut stops = [("start", scene.start.position)]
            .into_iter()
            .chain(via)
            .chain(scene.goal.map(|goal| ("goal", goal.at)));
        let Some((key, at)) = stops.find(|&(_, at)| !self.field.covers(at)) else { return Ok(()) };
        let (place, extent) = (self.coordinates.in_words(at), self.coordinates.extent_in_words(&self.field));
        Err(keys.refuse(key, format!("at {place} is outside the map, {extent}")))
    }
}

fn known_part(keys: &Keys<'_>, map: Option<&SharedMap>) -> Result<DriveScene, ReadError> {
    if let Some(zones) = ["keepout", "speed_zones"].into_iter().find(|key| keys.has(key)) {
        return Err(
            keys.refuse(zones, "is part of a map; move it to a .toml of its own, and name that as the `map`")
        );
    }
    let (rig, sensor_names) = rig::read(keys)?;
    let (scene, files) = (Scene::new(rig, Pose::default(), None), Vec::from_iter(robot_file(keys)));
    let mut known =
        DriveScene { scene, coordinates: Coordinates::PLAIN, line: keys.line, files, sensor_names };
    known.set_map(map);
    Ok(known)
}

fn drive_scene(keys: &Keys<'_>, map: Option<&SharedMap>) -> Result<DriveScene, ReadError> {
    let known = known_part(keys, map)?;
    let (mut scene, plane) = (known.scene, ScenePlane::of(keys, map.map(|map| &map.coordinates))?);
    scene.start = plane.start(keys)?;
    let tolerance = keys.bounded("goal_tolerance", 0.001..=1000.0)?.unwrap_or(Scene::GOAL_TOLERANCE);
    scene.goal = plane.goal(keys)?.map(|at| Goal::new(at, tolerance));
    scene.goal = with_heading(keys, &plane, scene.goal)?;
    scene.via = plane.via(keys)?.into_iter().map(|at| Goal::new(at, tolerance)).collect();
    scene.joystick = script::joystick(keys)?;
    scene.creep_from = script::creep_from(keys, &scene.joystick)?;
    if scene.goal.is_none() && (scene.joystick.is_empty() || !scene.via.is_empty()) {
        return Err(keys.refuse("goal", "is missing; only a scene with a `joystick` and no `via` needs none"));
    }
    map.iter().try_for_each(|map| map.check_stops(keys, &scene))?;
    Obstacles { fixed: scene.obstacles, movers: scene.movers } = Obstacles::read(keys, &plane.typed)?;
    if scene.obstacles.iter().any(is_too_far) {
        return Err(keys.refuse("obstacles", "must all be within 1e9 metres of 0"));
    }
    scene.time_limit = keys.bounded("time_limit", PERIOD..=LONGEST_TIME)?.unwrap_or(scene.time_limit);
    scene.seed = keys.whole("seed")?.unwrap_or_default();
    flaws::read(keys, &mut scene)?;
    scene.outages = script::outages(keys)?;
    Ok(DriveScene { scene, coordinates: plane.into_coordinates(), ..known })
}

fn is_too_far(obstacle: &Obstacle) -> bool {
    match obstacle {
        Obstacle::Disc { center, radius } => center.coords.amax() + radius > FARTHEST,
        Obstacle::Polygon(Polygon { outline: points, .. }) | Obstacle::Line(points) => {
            points.iter().any(|point| point.coords.amax() > FARTHEST)
        }
    }
}

fn with_heading(keys: &Keys<'_>, plane: &ScenePlane, goal: Option<Goal>) -> Result<Option<Goal>, ReadError> {
    let tolerance = keys.bounded("heading_tolerance_deg", 0.1..=180.0)?;
    match (goal, keys.bounded("goal_heading_deg", -360.0..=360.0)?) {
        (Some(goal), Some(angle)) => {
            Ok(Some(goal.facing(plane.heading(goal.at, angle), tolerance.unwrap_or(5.0).to_radians())))
        }
        (None, Some(_)) => Err(keys.refuse("goal_heading_deg", "needs a `goal`")),
        (_, None) if tolerance.is_some() => {
            Err(keys.refuse("heading_tolerance_deg", "needs a `goal_heading_deg`"))
        }
        (_, None) => Ok(goal),
    }
}
