//! A route as a VDA 5050 order.

mod corridor;
mod deviation;
mod edges;
mod header;
mod nurbs;
pub(crate) mod update;

use std::f64::consts::{PI, TAU};

use serde_json::{Value, json};
use wayfold_control::Robot;
use wayfold_geom::{Bend, Pose, Route, Segment, wrap};
use wayfold_map::layout::Layout;

use crate::{Answer, Map, WriteError};
use deviation::Deviation;
use edges::OrderEdge;
pub use header::{OrderHeader, OrderVersion};
pub(crate) use {edges::orientation, header::timestamp, nurbs::Nurbs};

/// A station at one end of an order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Visit {
    /// It is the id of the node.
    pub station: String,
    /// The type of an action to carry out there, such as `pick` or `drop`.
    pub action: Option<String>,
}

impl Visit {
    /// Refuses a name that no node may have. [`write_station_order`] does so too.
    pub fn check(&self) -> Result<(), WriteError> {
        header::check_id("nodeId", &self.station)
    }

    /// `id` is for its action.
    fn mark(&self, node: &mut Value, id: String) {
        node["nodeId"] = self.station.as_str().into();
        if let (Some(action), Some(actions)) = (&self.action, node["actions"].as_array_mut()) {
            let station = json!({ "key": "stationName", "value": self.station });
            actions.push(json!({ "actionId": id, "actionType": action, "blockingType": "HARD", "actionParameters": [station] }));
        }
    }
}

/// The order for a route with its profile, as JSON in metres on the plane of the map's field.
pub fn write_order(
    map: &Map,
    robot: &Robot,
    answer: &Answer<'_>,
    header: &OrderHeader,
) -> Result<String, WriteError> {
    Ok(format!("{:#}\n", order(map, robot, answer, header, None, |route| edges::edges(route, robot))?))
}

/// The same on one line, for a batch. With `visits`, its end nodes are those stations, and have their actions.
pub fn write_station_order(
    map: &Map,
    robot: &Robot,
    answer: &Answer<'_>,
    header: &OrderHeader,
    visits: Option<&[Visit; 2]>,
) -> Result<String, WriteError> {
    visits.into_iter().flatten().try_for_each(Visit::check)?;
    Ok(format!("{}\n", order(map, robot, answer, header, visits, |route| edges::edges(route, robot))?))
}

/// The order for a route along a layout's lanes, with the layout's own nodes and edges. The route begins at the node
/// `start`, and each of its `lanes` has its speed limit. In an edge's id, `_` stands for what an id may not hold.
pub fn write_lane_order(
    map: &Map,
    robot: &Robot,
    answer: &Answer<'_>,
    header: &OrderHeader,
    way: (&Layout, usize, &[(usize, f64)]),
) -> Result<String, WriteError> {
    Ok(format!("{:#}\n", lane_order(map, robot, answer, header, way, None)?))
}

/// The same on one line, for a batch. Its end nodes have the actions of the `visits`.
pub fn write_lane_station_order(
    map: &Map,
    robot: &Robot,
    answer: &Answer<'_>,
    header: &OrderHeader,
    way: (&Layout, usize, &[(usize, f64)]),
    visits: &[Visit; 2],
) -> Result<String, WriteError> {
    Ok(format!("{}\n", lane_order(map, robot, answer, header, way, Some(visits))?))
}

fn lane_order(
    map: &Map,
    robot: &Robot,
    answer: &Answer<'_>,
    header: &OrderHeader,
    (layout, start, lanes): (&Layout, usize, &[(usize, f64)]),
    visits: Option<&[Visit; 2]>,
) -> Result<Value, WriteError> {
    let lanes = || lanes.iter().map(|&(lane, speed)| (&layout.lanes[lane], speed));
    let nodes = [start].into_iter().chain(lanes().map(|(lane, _)| lane.ends[1]));
    let ids: Vec<_> = nodes.map(|node| layout.nodes[node].id.as_str()).collect();
    ids.iter().try_for_each(|id| header::check_id("nodeId", id))?;
    let edges = lanes().scan(Default::default(), |angles, (lane, speed_limit)| {
        let after = lane.segments.iter().fold(*angles, |angles, it| robot.hitch_angles_after(it, angles));
        Some(OrderEdge {
            parts: lane.segments.clone(),
            angles: std::mem::replace(angles, after),
            speed_limit,
        })
    });
    let mut order = order(map, robot, answer, header, visits, |_| edges.collect())?;
    ids.iter().enumerate().for_each(|(i, &id)| order["nodes"][i]["nodeId"] = id.into());
    for (i, (lane, _)) in lanes().enumerate() {
        let edge = &mut order["edges"][i];
        edge["edgeId"] = OrderHeader::id_from(&lane.id).into();
        if header.version == OrderVersion::V2_1 {
            (edge["startNodeId"], edge["endNodeId"]) = (ids[i].into(), ids[i + 1].into());
        }
    }
    Ok(order)
}

fn order(
    map: &Map,
    robot: &Robot,
    answer: &Answer<'_>,
    header: &OrderHeader,
    visits: Option<&[Visit; 2]>,
    edges_of: impl FnOnce(&Route) -> Vec<OrderEdge>,
) -> Result<Value, WriteError> {
    header.check()?;
    let route = answer.result.ok().filter(|route| !route.profile.is_empty()).ok_or(WriteError::NoProfile)?;
    let edges = edges_of(route);
    let goal = route.segments.last().map_or(answer.start_pose(), Segment::end_pose);
    // A node's heading is the one that the vehicle leaves with, so it makes any turn on the spot there.
    let mut nodes: Vec<_> = edges.iter().map(|edge| edge.start_pose()).chain([goal]).collect();
    let arrivals = [answer.start_pose()].into_iter().chain(edges.iter().map(|edge| edge.end_pose()));
    arrivals.zip(&nodes).try_for_each(|(arrival, node)| check_turn(map, robot, arrival, node.heading))?;
    // A load is handled as the vehicle stands at the station, before any turn.
    if let (Some(_), Some(first), true) = (visits, route.segments.first(), nodes.len() > 1) {
        nodes[0] = first.start_pose();
    }
    let corridors: Vec<_> = edges.iter().map(|edge| corridor::widths(map, robot, edge)).collect();
    let node = |(i, &pose): (usize, &Pose)| {
        // A vehicle that has passed a node must be within the next corridor, and must not yet be at another node.
        let widths = corridors.get(i).into_iter().flatten().flatten().copied();
        let halves = edges.iter().take(i + 1).skip(i.saturating_sub(1)).map(|edge| edge.length() / 2.0);
        let widest = widths.chain(halves).fold(header.node_tolerance, f64::min);
        header.node(i, pose, Deviation::at(map, robot, pose, widest))
    };
    let mut nodes: Vec<_> = nodes.iter().enumerate().map(node).collect();
    for (end, visit) in visits.into_iter().flatten().enumerate() {
        let number = end * edges.len();
        visit.mark(&mut nodes[number], header.id('a', end));
    }
    let edge = |(i, way): (usize, &OrderEdge)| {
        let mut edge = header.edge(i, way, corridors[i]);
        if let Some(rate) = turn_rate_limit(map, robot, way) {
            edge["maxRotationSpeed"] = rate.into();
        }
        edge
    };
    Ok(json!({
        "headerId": header.header_id,
        "timestamp": header.timestamp()?,
        "version": header.either("2.1.0", "3.0.0"),
        "manufacturer": header.manufacturer,
        "serialNumber": header.serial_number,
        "orderId": header.order_id,
        "orderUpdateId": header.order_update_id,
        "nodes": nodes,
        "edges": Value::from_iter(edges.iter().enumerate().map(edge)),
    }))
}

/// The highest rate of a turn on the spot, at either end of an edge, at which no point of the body exceeds the limit of
/// a speed zone.
fn turn_rate_limit(map: &Map, robot: &Robot, edge: &OrderEdge) -> Option<f64> {
    let (most, reach) = (robot.spin_limits()?.max_turn_rate, robot.train_reach());
    let ends = [edge.start_pose(), edge.end_pose()];
    let zones = map
        .speed_zones
        .iter()
        .filter(|zone| ends.iter().any(|end| zone.area.clearance(end.position) < reach));
    zones.map(|zone| zone.limit.speed(robot.max_speed) / reach).filter(|&rate| rate < most).reduce(f64::min)
}

/// A node cannot say in which direction to turn. A vehicle takes the shorter way, so that must be clear. Near a half
/// turn it may take either, so both must be.
fn check_turn(map: &Map, robot: &Robot, arrival: Pose, leaving: f64) -> Result<(), WriteError> {
    /// In radians.
    const DOUBT: f64 = 0.01;
    let shorter = wrap(leaving - arrival.heading);
    let margin = map.field.body_clearance(&robot.footprint, arrival, robot.margin) / 2.0;
    let hits = |turn: f64| {
        let bend = Bend::Spin { turn, duration: 0.0 };
        let spin = Segment { bend, ..Segment::line(arrival.position, arrival.heading, 0.0) };
        (DOUBT..PI + DOUBT).contains(&turn.abs()) && !map.field.sweeps_clear(&robot.footprint, &spin, margin)
    };
    let is_unsafe = hits(shorter) || hits(shorter - TAU.copysign(shorter));
    if is_unsafe {
        Err(WriteError::OneWayTurn(map.coordinates.to_map(arrival.position).into()))
    } else {
        Ok(())
    }
}

impl OrderHeader {
    fn node(
        &self,
        number: usize,
        Pose { position, heading }: Pose,
        Deviation { radius, angle }: Deviation,
    ) -> Value {
        json!({
            "nodeId": self.id('n', number),
            "sequenceId": 2 * number,
            "released": true,
            "nodePosition": {
                "x": position.x,
                "y": position.y,
                "theta": wrap(heading).clamp(-PI, PI),
                "allowedDeviationXY": self.either(json!(radius), json!({ "a": radius, "b": radius, "theta": 0.0 })),
                "allowedDeviationTheta": angle,
                "mapId": self.map_id,
            },
            "actions": [],
        })
    }

    fn edge(&self, number: usize, way: &OrderEdge, corridor: Option<[f64; 2]>) -> Value {
        let mut edge = json!({
            "edgeId": self.id('e', number),
            "sequenceId": 2 * number + 1,
            "released": true,
            (self.either("maxSpeed", "maximumSpeed")): way.speed_limit,
            "orientation": orientation(&way.parts[0]),
            "orientationType": "TANGENTIAL",
            "length": way.length(),
            "trajectory": Nurbs::of(&way.parts),
            "actions": [],
        });
        if self.version == OrderVersion::V2_1 {
            // Version 3.0 replaces this key with one that is only for omnidirectional vehicles.
            edge["rotationAllowed"] = false.into();
            edge["startNodeId"] = self.id('n', number).into();
            edge["endNodeId"] = self.id('n', number + 1).into();
        }
        if let Some([left, right]) = corridor {
            let (key, center) = self.either(
                ("corridorRefPoint", "KINEMATICCENTER"),
                ("corridorReferencePoint", "KINEMATIC_CENTER"),
            );
            edge["corridor"] = json!({ "leftWidth": left, "rightWidth": right, key: center });
        }
        edge
    }
}
