//! VDMA's Layout Interchange Format, version 1.0.

use std::f64::consts::PI;
use std::time::SystemTime;

use serde_json::{Value, json};
use wayfold_geom::wrap;
use wayfold_map::SpeedLimit;
use wayfold_map::layout::{Access, Lane, Layout, Node, Station};

use crate::WriteError;
use crate::lane_record::{self, LaneRecord, rotation_name};
use crate::write::order::{Nurbs, orientation, timestamp};

/// The description of a node that is one. LIF has no key for it.
pub(crate) const WAITING_PLACE: &str = "waiting place";

/// The layout as LIF. `name` is that of the project and the layout, and `map_id` is the vehicles' name for the map.
pub fn write_lif(
    layout: &Layout,
    name: &str,
    map_id: &str,
    exported: SystemTime,
) -> Result<String, WriteError> {
    let mut users = vec![Vec::new(); layout.nodes.len()];
    for lane in &layout.lanes {
        for access in &lane.access {
            lane.ends
                .iter()
                .for_each(|&end| users[end].push(&*layout.vehicle_types[access.vehicle_type].name));
        }
    }
    let document = json!({
        "metaInformation": {
            "projectIdentification": name,
            "creator": concat!("Wayfold ", env!("CARGO_PKG_VERSION")),
            "exportTimestamp": timestamp(exported, 2)?,
            "lifVersion": "1.0.0",
        },
        "layouts": [{
            "layoutId": name,
            "layoutVersion": "1",
            "nodes": Value::from_iter(layout.nodes.iter().zip(users).map(|(it, users)| node(it, users, map_id))),
            "edges": Value::from_iter(layout.lanes.iter().map(|lane| edge(layout, lane))),
            "stations": Value::from_iter(layout.stations.iter().map(|it| station(layout, it))),
        }],
    });
    Ok(format!("{document:#}\n"))
}

/// An object without its nulls, which the schema does not allow.
fn filled(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|members| members.retain(|_, value| !value.is_null()));
    object
}

fn angle(heading: f64) -> f64 {
    wrap(heading).clamp(-PI, PI)
}

fn node(node: &Node, mut users: Vec<&str>, map_id: &str) -> Value {
    users.sort_unstable();
    users.dedup();
    let properties = |name| filled(json!({ "vehicleTypeId": name, "theta": node.heading.map(angle) }));
    filled(json!({
        "nodeId": node.id,
        "nodeDescription": node.is_waiting_place.then_some(WAITING_PLACE),
        "mapId": map_id,
        "nodePosition": { "x": node.position.x, "y": node.position.y },
        "vehicleTypeNodeProperties": Value::from_iter(users.into_iter().map(properties)),
    }))
}

fn edge(layout: &Layout, lane: &Lane) -> Value {
    let name = |access: &Access| &layout.vehicle_types[access.vehicle_type].name;
    let mut access = lane.access.clone();
    access.sort_by_key(name);
    let properties =
        access.chunk_by(|a, b| name(a) == name(b)).map(|states| properties(layout, lane, states));
    filled(json!({
        "edgeId": lane.id,
        "edgeDescription": lane.single_lane.as_ref().map(|section| format!("single lane, in {section}")),
        "startNodeId": layout.nodes[lane.ends[0]].id,
        "endNodeId": layout.nodes[lane.ends[1]].id,
        "vehicleTypeEdgeProperties": Value::from_iter(properties),
        lane_record::KEY: LaneRecord::of(lane, None),
    }))
}

/// LIF has one set of limits for all the load states of a vehicle type, so it gets the strictest.
fn properties(layout: &Layout, lane: &Lane, states: &[Access]) -> Value {
    let kind = |access: &Access| &layout.vehicle_types[access.vehicle_type];
    let allows =
        |is_loaded| states.iter().any(|it| kind(it).is_loaded.is_none_or(|state| state == is_loaded));
    let rotation =
        |end: usize| states.iter().map(|it| it.rotation[end]).reduce(|a, b| a.and(b)).map(rotation_name);
    let has_states = kind(&states[0]).is_loaded.is_some();
    filled(json!({
        "vehicleTypeId": kind(&states[0]).name,
        "vehicleOrientation": orientation(&lane.segments[0]),
        "orientationType": "TANGENTIAL",
        "rotationAllowed": false,
        "rotationAtStartNodeAllowed": rotation(0),
        "rotationAtEndNodeAllowed": rotation(1),
        "maxSpeed": least_speed(states),
        "maxRotationSpeed": states.iter().filter_map(|it| it.max_turn_rate).reduce(f64::min),
        "loadRestriction": has_states.then(|| json!({ "unloaded": allows(false), "loaded": allows(true) })),
        "trajectory": (!lane.is_straight()).then(|| Nurbs::of(&lane.segments).with_least_weight_1()),
    }))
}

/// The lowest of the limits that are in metres a second.
pub(super) fn least_speed(access: &[Access]) -> Option<f64> {
    let speed = |it: &Access| {
        if let Some(SpeedLimit::MetresASecond(speed)) = it.max_speed { Some(speed) } else { None }
    };
    access.iter().filter_map(speed).reduce(f64::min)
}

fn station(layout: &Layout, station: &Station) -> Value {
    let place = layout.nodes[station.nodes[0]].position;
    json!({
        "stationId": station.name,
        "stationName": station.name,
        "interactionNodeIds": Value::from_iter(station.nodes.iter().map(|&node| &*layout.nodes[node].id)),
        "stationPosition": filled(json!({ "x": place.x, "y": place.y, "theta": station.heading.map(angle) })),
    })
}
