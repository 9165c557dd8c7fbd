//! From what users type to what a layout is made for.

use grid_planner::Pose;
use wayfold_fleet::{Brief, LayoutError, Vehicle, VehicleType, Workplace};
use wayfold_formats::{LayoutScene, Map, SceneStation};

/// The brief for a scene's stations and rules, and for `more` stations, all in the map's own coordinates.
pub fn brief(
    map: &Map,
    scene: &LayoutScene,
    vehicles: Vec<Vehicle>,
    more: &[SceneStation],
) -> Result<Brief, LayoutError> {
    let workplace = |station: &SceneStation| {
        let SceneStation { name, pose, approach, depart, vehicle_types } = station.clone();
        let position =
            map.coordinates.to_plane(pose.position).ok_or_else(|| LayoutError::OutsideMap(name.clone()))?;
        let pose = Pose { position, heading: map.coordinates.heading_to_plane(position, pose.heading) };
        Ok::<_, LayoutError>(Workplace { name, pose, approach, depart, served_by: vehicle_types })
    };
    let mut brief =
        Brief::new(vehicles, scene.stations.iter().chain(more).map(workplace).collect::<Result<_, _>>()?);
    brief.keep = scene.keep.unwrap_or(brief.keep);
    brief.waiting_places = scene.waiting_places.unwrap_or(brief.waiting_places);
    Ok(brief)
}

/// No one vehicle type was chosen. It holds the names to choose from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("choose one of the vehicle types {0}")]
pub struct UnknownType(String);

/// The place of the type that has a name, such as `amr` or `forklift (loaded)`. Without a name there must be only one.
pub fn type_named(types: &[VehicleType], name: Option<&str>) -> Result<usize, UnknownType> {
    let is_only = types.len() == 1 && (name.is_none() || types[0].name.is_empty());
    let found = types.iter().position(|it| is_only || name == Some(&it.to_string()));
    found.ok_or_else(|| {
        UnknownType(types.iter().map(|it| format!("{:?}", it.to_string())).collect::<Vec<_>>().join(", "))
    })
}
