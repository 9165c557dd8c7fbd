//! A scene as a map: its own `map`, with its fixed obstacles and its zones.

use wayfold_map::{Field, SpeedLimit};

use super::keyed::{KeyError, MOST_SCENE_MEGABYTES, PlaceRow, each, in_range, read_toml};
use super::obstacles::{Obstacles, shape};
use super::scene_file::{OneWayKeys, SceneFile, ZoneKeys};
use crate::map_builder::{MapBuilder, ZoneArea};
use crate::{ReadError, Source};

/// The longest chain of scenes in which each is the `map` of the one before.
const DEEPEST: usize = 8;

/// `depth` counts the scenes that led to this one.
pub(super) fn read(
    source: &Source,
    depth: usize,
    read_map: impl FnOnce(&Source) -> Result<MapBuilder, ReadError>,
) -> Result<MapBuilder, ReadError> {
    read_toml(source, MOST_SCENE_MEGABYTES, |scene: SceneFile| build(&scene, source, depth, read_map))
}

/// The same for a scene that has been read.
pub(super) fn build(
    scene: &SceneFile,
    source: &Source,
    depth: usize,
    read_map: impl FnOnce(&Source) -> Result<MapBuilder, ReadError>,
) -> Result<MapBuilder, KeyError> {
    let mut map = match scene.map_file(source)? {
        Some(_) if depth == DEEPEST => {
            return Err(KeyError::of(
                "map",
                format!("leads through over {DEEPEST} scenes; is one its own map?"),
            ));
        }
        Some(file) => read_map(&file)?,
        None => MapBuilder::new(Field::builder()),
    };
    map.parts = map.parts.obstacles(Obstacles::build(&scene.obstacles, &map.coordinates)?.fixed);
    each("keepout", scene.keepout.as_deref().unwrap_or_default(), |zone| keep_out(zone, &mut map))?;
    each("speed_zones", scene.speed_zones.as_deref().unwrap_or_default(), |zone| {
        limit_speed(zone, &mut map)
    })?;
    each("one_way", scene.one_way.as_deref().unwrap_or_default(), |zone| make_one_way(zone, &mut map))?;
    map.files.extend(scene.robot_files(source).iter().chain([source]).map(|file| file.path().to_owned()));
    Ok(map)
}

fn keep_out(zone: &ZoneKeys, map: &mut MapBuilder) -> Result<(), KeyError> {
    if zone.max_speed.or(zone.percent).is_some() {
        return Err(KeyError::new("a keep-out has no speed limit; list this zone under `speed_zones`"));
    }
    area(zone.center, zone.radius, &zone.polygon, map).map(|area| map.keepouts.push(area))
}

fn limit_speed(zone: &ZoneKeys, map: &mut MapBuilder) -> Result<(), KeyError> {
    let area = area(zone.center, zone.radius, &zone.polygon, map)?;
    let limit = match (zone.max_speed, zone.percent) {
        (Some(speed), None) if speed.is_finite() => SpeedLimit::MetresASecond(speed),
        (None, Some(percent)) if percent.is_finite() => SpeedLimit::Percent(percent),
        _ => return Err(KeyError::new("a speed zone has one finite limit: `max_speed` or `percent`")),
    };
    map.limit_speed(area, limit).map_err(KeyError::new)
}

fn make_one_way(zone: &OneWayKeys, map: &mut MapBuilder) -> Result<(), KeyError> {
    let area = area(zone.center, zone.radius, &zone.polygon, map)?;
    let direction = in_range("direction_deg", zone.direction_deg, -360.0..=360.0)?;
    map.make_one_way(area, direction.to_radians()).map_err(KeyError::new)
}

fn area(
    center: Option<PlaceRow>,
    radius: Option<f64>,
    polygon: &Option<Vec<PlaceRow>>,
    map: &MapBuilder,
) -> Result<ZoneArea, KeyError> {
    const NO_SHAPE: &str = "a zone is a `polygon` of three corners or more, or a `center` and a `radius`";
    let shape = shape(center, radius, polygon.as_deref(), &map.coordinates)?;
    shape.map(ZoneArea::Shape).ok_or_else(|| KeyError::new(NO_SHAPE))
}
