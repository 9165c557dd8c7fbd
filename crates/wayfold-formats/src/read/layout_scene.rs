//! The keys of a scene that say what its layout is for.

use std::collections::HashSet;

use wayfold_control::Robot;
use wayfold_geom::{Pose, Side};
use wayfold_map::layout::VehicleType;

use super::keyed::{KeyError, MOST_SCENE_MEGABYTES, choice, each, in_range, read_toml};
use super::robot::robot_in;
use super::scene_file::{SceneFile, StationKeys, VehicleTypeKeys};
use crate::error::quoted;
use crate::{ReadError, Source};

/// In metres, as for a route.
const LONGEST_STRAIGHT: f64 = 1e3;

const MOST_WAITING_PLACES: f64 = 1000.0;

/// What a scene says about its layout.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LayoutScene {
    /// Those of `vehicle_types`, with one for each load state.
    pub vehicle_types: Vec<(VehicleType, Robot)>,
    /// In the scene's order. Their names differ.
    pub stations: Vec<SceneStation>,
    /// The side that traffic keeps to.
    pub keep: Option<Side>,
    /// How many places to wait are wanted.
    pub waiting_places: Option<usize>,
}

/// A station of a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneStation {
    /// Not empty, and without control characters.
    pub name: String,
    /// In the map's own coordinates.
    pub pose: Pose,
    /// In metres, and negative in reverse.
    pub approach: f64,
    /// The same, if it is given.
    pub depart: Option<f64>,
    /// The names of those that serve it. If there are none, all do.
    pub vehicle_types: Vec<String>,
}

/// Reads the stations and vehicle types of a scene. Other kinds of map have none.
pub fn read_layout_scene(map: impl Into<Source>) -> Result<LayoutScene, ReadError> {
    let source = map.into();
    if source.extension() != "toml" {
        return Ok(LayoutScene::default());
    }
    read_toml(&source, MOST_SCENE_MEGABYTES, |scene: SceneFile| layout_scene(&scene, &source))
}

pub(super) fn layout_scene(scene: &SceneFile, source: &Source) -> Result<LayoutScene, KeyError> {
    if scene.robot.is_some() && !scene.vehicle_types.is_empty() {
        return Err(KeyError::of("robot", "and `vehicle_types` may not both be given"));
    }
    let (mut types, mut names) = (HashSet::new(), HashSet::new());
    let states = each("vehicle_types", &scene.vehicle_types, |keys| keys.build(source, &mut types))?;
    let count = |count: f64| match in_range("waiting_places", count, 0.0..=MOST_WAITING_PLACES)?.fract() {
        0.0 => Ok(count as usize),
        _ => Err(KeyError::of("waiting_places", "must be a whole number")),
    };
    Ok(LayoutScene {
        vehicle_types: states.concat(),
        stations: each("stations", &scene.stations, |keys| keys.build(&types, &mut names))?,
        keep: scene
            .keep
            .as_ref()
            .map(|word| choice("keep", word, &[("right", Side::Right), ("left", Side::Left)]))
            .transpose()?,
        waiting_places: scene.waiting_places.map(count).transpose()?,
    })
}

pub(super) fn new_name(name: &str, taken: &mut HashSet<String>) -> Result<String, KeyError> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        Err(KeyError::of("name", "may not be empty, nor have a control character"))
    } else if !taken.insert(name.trim().to_owned()) {
        Err(KeyError::of("name", format!("is {}, as is an earlier one", quoted(name))))
    } else {
        Ok(name.trim().to_owned())
    }
}

impl VehicleTypeKeys {
    fn build(
        &self,
        source: &Source,
        taken: &mut HashSet<String>,
    ) -> Result<Vec<(VehicleType, Robot)>, KeyError> {
        let name = new_name(&self.name, taken)?;
        let robots = [
            robot_in("robot", Some(&self.robot), source)?,
            robot_in("loaded", self.loaded.as_ref(), source)?,
        ];
        let kind = |is_loaded| VehicleType {
            name: name.clone(),
            is_loaded: self.loaded.as_ref().map(|_| is_loaded),
        };
        Ok([false, true].map(kind).into_iter().zip(robots.into_iter().flatten()).collect())
    }
}

impl StationKeys {
    fn build(&self, types: &HashSet<String>, taken: &mut HashSet<String>) -> Result<SceneStation, KeyError> {
        if let Some(unknown) = self.vehicle_types.iter().find(|name| !types.contains(*name)) {
            return Err(KeyError::of(
                "vehicle_types",
                format!("has {}, which is not among the scene's", quoted(unknown)),
            ));
        }
        let straight = |key, value: Option<f64>| {
            value.map(|it| in_range(key, it, -LONGEST_STRAIGHT..=LONGEST_STRAIGHT)).transpose()
        };
        let [x, y, degrees] = self.pose.0;
        Ok(SceneStation {
            name: new_name(&self.name, taken)?,
            pose: Pose::new(x, y, (degrees % 360.0).to_radians()),
            approach: straight("approach", self.approach)?.unwrap_or_default(),
            depart: straight("depart", self.depart)?,
            vehicle_types: self.vehicle_types.clone(),
        })
    }
}
