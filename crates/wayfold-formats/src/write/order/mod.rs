//! A route as a VDA 5050 order.

mod corridor;
mod edges;
mod nurbs;

use std::f64::consts::{PI, TAU};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use wayfold_control::Robot;
use wayfold_geom::{Bend, Pose, Segment, wrap};

use crate::{Answer, Map, WriteError};
use edges::OrderEdge;
use nurbs::Nurbs;

/// A version of VDA 5050.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderVersion {
    /// 2.1.0.
    V2_1,
    /// 3.0.0.
    V3_0,
}

/// All that an order says besides the route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OrderHeader {
    /// Which names the keys have.
    pub version: OrderVersion,
    /// Counts the messages on the topic.
    pub header_id: u32,
    /// From 1970 to 9999.
    pub timestamp: SystemTime,
    /// Of the vehicle.
    pub manufacturer: String,
    /// Of the vehicle.
    pub serial_number: String,
    /// It also begins the id of every node and edge.
    pub order_id: String,
    /// 0 for a new order.
    pub order_update_id: u32,
    /// The vehicle's name for the map.
    pub map_id: String,
}

/// The order for a route with its profile, as JSON in metres on the plane of the map's field.
pub fn write_order(
    map: &Map,
    robot: &Robot,
    answer: &Answer<'_>,
    header: &OrderHeader,
) -> Result<String, WriteError> {
    let route = answer.result.ok().filter(|route| !route.profile.is_empty()).ok_or(WriteError::NoProfile)?;
    let edges = edges::edges(route, robot);
    let goal = route.segments.last().map_or(answer.start_pose(), Segment::end_pose);
    // A node's heading is the one that the vehicle leaves with, so it makes any turn on the spot there.
    let nodes: Vec<_> = edges.iter().map(|edge| edge.way.start_pose()).chain([goal]).collect();
    let arrivals = [answer.start_pose()].into_iter().chain(edges.iter().map(|edge| edge.way.end_pose()));
    arrivals.zip(&nodes).try_for_each(|(arrival, node)| check_turn(map, robot, arrival, node.heading))?;
    let order = json!({
        "headerId": header.header_id,
        "timestamp": header.timestamp()?,
        "version": header.either("2.1.0", "3.0.0"),
        "manufacturer": header.manufacturer,
        "serialNumber": header.serial_number,
        "orderId": header.order_id,
        "orderUpdateId": header.order_update_id,
        "nodes": Value::from_iter(nodes.iter().enumerate().map(|(i, &pose)| header.node(i, pose))),
        "edges": Value::from_iter(edges.iter().enumerate().map(|(i, edge)| {
            header.edge(i, edge, corridor::widths(map, robot, edge))
        })),
    });
    Ok(format!("{order:#}\n"))
}

/// A node cannot say which way round to turn. A vehicle takes the shorter, and at about a half turn either.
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
    fn either<T>(&self, in_2_1: T, in_3_0: T) -> T {
        if self.version == OrderVersion::V2_1 { in_2_1 } else { in_3_0 }
    }

    /// Version 2.1 has hundredths of a second, and 3.0 thousandths.
    fn timestamp(&self) -> Result<String, WriteError> {
        const YEAR_10000: u64 = 253_402_300_800;
        if !self.timestamp.duration_since(UNIX_EPOCH).is_ok_and(|since| since.as_secs() < YEAR_10000) {
            return Err(WriteError::Timestamp);
        }
        let text = humantime::format_rfc3339_millis(self.timestamp).to_string();
        Ok(format!("{}Z", &text[..text.len() - self.either(2, 1)]))
    }

    fn id(&self, kind: char, number: usize) -> String {
        format!("{}-{kind}{number}", self.order_id)
    }

    fn node(&self, number: usize, Pose { position, heading }: Pose) -> Value {
        json!({
            "nodeId": self.id('n', number),
            "sequenceId": 2 * number,
            "released": true,
            "nodePosition": {
                "x": position.x,
                "y": position.y,
                "theta": wrap(heading).clamp(-PI, PI),
                "mapId": self.map_id,
            },
            "actions": [],
        })
    }

    fn edge(
        &self,
        number: usize,
        OrderEdge { way, speed_limit }: &OrderEdge,
        corridor: Option<[f64; 2]>,
    ) -> Value {
        let mut edge = json!({
            "edgeId": self.id('e', number),
            "sequenceId": 2 * number + 1,
            "released": true,
            (self.either("maxSpeed", "maximumSpeed")): speed_limit,
            "orientation": if way.reverse { PI } else { 0.0 },
            "orientationType": "TANGENTIAL",
            (self.either("rotationAllowed", "reachOrientationBeforeEntering")): self.either(false, true),
            "length": way.length,
            "trajectory": Nurbs::of(way),
            "actions": [],
        });
        if self.version == OrderVersion::V2_1 {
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
