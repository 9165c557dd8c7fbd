//! The start, the goal and the via points: in a map's coordinates, or as latitude and longitude.

use wayfold_control::Goal;
use wayfold_geom::{Point, Pose};
use wayfold_sim::Scene;

use crate::Coordinates;
use crate::coordinates::FARTHEST;
use crate::read::keyed::{KeyError, PlaceRow, PoseRow, TableOr, Within, bounded, each, in_range, needed};
use crate::read::obstacles::on_plane;
use crate::read::scene_file::{LatLon, SceneFile, StartKeys};

/// Sets the scene's start, goal and via points. `map` is the coordinates of places that are typed as `[x, y]`.
///
/// Returns the coordinates of the plane that the scene is driven on. That is the map's plane. Without a map, it touches
/// the Earth at the start, if the start has a latitude.
pub(super) fn add(file: &SceneFile, map: &Coordinates, scene: &mut Scene) -> Result<Coordinates, KeyError> {
    let (start, heading) = match needed!(file.start)? {
        TableOr::Table(StartKeys { lat, lon, heading_deg }) => {
            let heading = in_range("heading_deg", heading_deg, -360.0..=360.0).within("start")?;
            (TableOr::Table(LatLon { lat, lon }), heading)
        }
        TableOr::Short(PoseRow([x, y, heading])) => (TableOr::Short(PlaceRow([x, y])), heading),
    };
    let origin = match start {
        TableOr::Table(start) if file.map.is_none() => Some(degrees(start).within("start")?),
        _ => map.origin(),
    };
    let earth = origin.map(Coordinates::degrees_at);
    let locate = |place: &TableOr<LatLon, PlaceRow>| match *place {
        TableOr::Table(place) => on_earth(place, earth.as_ref()),
        TableOr::Short(PlaceRow([x, y])) if x.abs().max(y.abs()) > FARTHEST => {
            Err(KeyError::predicate("must be within 1e9 metres of 0"))
        }
        TableOr::Short(place) => on_plane(place.0.into(), map),
    };
    let plane = earth.as_ref().unwrap_or(map);
    let angle = |place, degrees: f64| plane.heading_to_plane(place, (degrees % 360.0).to_radians());

    let position = locate(&start).within("start")?;
    scene.start = Pose { position, heading: angle(position, heading) };
    let tolerance = bounded!(file.goal_tolerance, 0.001..=1000.0)?.unwrap_or(Scene::GOAL_TOLERANCE);
    let stop = |place| Ok(Goal::new(locate(place)?, tolerance));
    scene.via = each("via", &file.via, stop)?;
    let goal = file.goal.as_ref().map(stop).transpose().within("goal")?;
    let heading_tolerance = bounded!(file.heading_tolerance_deg, 0.1..=180.0)?;
    scene.goal = match (goal, bounded!(file.goal_heading_deg, -360.0..=360.0)?) {
        (Some(goal), Some(heading)) => {
            Some(goal.facing(angle(goal.at, heading), heading_tolerance.unwrap_or(5.0).to_radians()))
        }
        (None, Some(_)) => return Err(KeyError::of("goal_heading_deg", "needs a `goal`")),
        (_, None) if heading_tolerance.is_some() => {
            return Err(KeyError::of("heading_tolerance_deg", "needs a `goal_heading_deg`"));
        }
        (goal, None) => goal,
    };
    Ok(plane.clone())
}

fn on_earth(place: LatLon, earth: Option<&Coordinates>) -> Result<Point, KeyError> {
    const NO_PLANE: &str =
        "a latitude and longitude need a `map` in degrees, or no map and a `start` with them too";
    const TOO_FAR: &str = "this place is over 100 km from the start or the map; are `lat` and `lon` swapped?";
    let degrees = degrees(place)?;
    earth.ok_or(NO_PLANE).and_then(|earth| earth.to_plane(degrees).ok_or(TOO_FAR)).map_err(KeyError::new)
}

/// Longitude first, as on a map.
fn degrees(LatLon { lat, lon }: LatLon) -> Result<Point, KeyError> {
    Ok(Point::new(in_range("lon", lon, -180.0..=180.0)?, in_range("lat", lat, -90.0..=90.0)?))
}
