//! What a master control sends: orders with a base and a horizon, and instant actions.

use serde_json::{Value, json};
use wayfold_control::Robot;
use wayfold_geom::{Pose, Segment};

use super::deviation::Deviation;
use super::edges::OrderEdge;
use super::{OrderHeader, OrderVersion};
use crate::WriteError;

/// A version of VDA 5050 that a master control speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// 2.0.0.
    V2_0,
    /// 2.1.0.
    V2_1,
    /// 3.0.0.
    V3_0,
}

/// A node of an order, with the edge that leads to it.
#[derive(Clone, Debug, PartialEq)]
pub struct OrderNode {
    /// For the vehicle.
    pub id: String,
    /// As the vehicle arrives, or as it works there.
    pub pose: Pose,
    /// Whether it is in the base.
    pub is_released: bool,
    /// The first node of a message has none.
    pub edge: Option<OrderLink>,
    /// What is done there.
    pub action: Option<OrderAction>,
}

/// An edge of an order.
#[derive(Clone, Debug, PartialEq)]
pub struct OrderLink {
    /// For the vehicle.
    pub id: String,
    /// At least one, all in one gear, with no turn on the spot.
    pub segments: Vec<Segment>,
    /// Of the body's fastest point.
    pub max_speed: f64,
    /// Of a turn on the spot at either end, if that is below the vehicle's own.
    pub max_turn_rate: Option<f64>,
}

/// An action for which the vehicle stands.
#[derive(Clone, Debug, PartialEq)]
pub struct OrderAction {
    /// No other action has it.
    pub id: String,
    /// Such as `pick`.
    pub kind: String,
    /// Keys and values.
    pub parameters: Vec<(String, Value)>,
}

impl Protocol {
    /// Versions 2.0 and 2.1 name the keys of an order alike.
    pub fn order_version(self) -> OrderVersion {
        if self == Self::V3_0 { OrderVersion::V3_0 } else { OrderVersion::V2_1 }
    }

    /// The usual first two levels of its topics.
    pub fn topic_prefix(self) -> &'static str {
        if self == Self::V3_0 { "vda5050/v3" } else { "uagv/v2" }
    }

    fn message(self, header: &OrderHeader) -> Result<Value, WriteError> {
        header.check()?;
        Ok(json!({
            "headerId": header.header_id,
            "timestamp": header.timestamp()?,
            "version": match self { Self::V2_0 => "2.0.0", Self::V2_1 => "2.1.0", Self::V3_0 => "3.0.0" },
            "manufacturer": header.manufacturer,
            "serialNumber": header.serial_number,
        }))
    }

    /// An order, or an update whose first node has this sequence id. A vehicle may use half its margin at a node.
    pub fn order(
        self,
        header: &OrderHeader,
        robot: &Robot,
        first_sequence: u32,
        nodes: &[OrderNode],
    ) -> Result<String, WriteError> {
        let (mut order, first) = (self.message(header)?, first_sequence as usize / 2);
        let node = |(i, node): (usize, &OrderNode)| {
            let mut value = header.node(
                first + i,
                node.pose,
                Deviation::within(robot, robot.margin / 2.0, header.node_tolerance),
            );
            (value["nodeId"], value["released"]) = (node.id.as_str().into(), node.is_released.into());
            value["actions"] = node.action.iter().map(OrderAction::json).collect();
            if self == Self::V2_0 {
                // The text of 2.0 spells this key one way, and its schema the other.
                value["nodePosition"]["allowedDeviationXy"] =
                    value["nodePosition"]["allowedDeviationXY"].clone();
            }
            value
        };
        let edge = |(i, [from, to]): (usize, &[OrderNode; 2])| {
            let link = to.edge.as_ref()?;
            let way = OrderEdge {
                parts: link.segments.clone(),
                angles: Default::default(),
                speed_limit: link.max_speed,
            };
            let mut value = header.edge(first + i, &way, None);
            (value["edgeId"], value["released"]) = (link.id.as_str().into(), to.is_released.into());
            link.max_turn_rate.into_iter().for_each(|rate| value["maxRotationSpeed"] = rate.into());
            if self != Self::V3_0 {
                (value["startNodeId"], value["endNodeId"]) = (from.id.as_str().into(), to.id.as_str().into());
            }
            Some(value)
        };
        (order["orderId"], order["orderUpdateId"]) =
            (header.order_id.as_str().into(), header.order_update_id.into());
        order["nodes"] = nodes.iter().enumerate().map(node).collect();
        order["edges"] = nodes.array_windows().enumerate().filter_map(edge).collect();
        Ok(order.to_string())
    }

    /// An instant action with no parameters, such as `stateRequest`, whose id is the header's order id.
    pub fn instant_action(self, header: &OrderHeader, kind: &str) -> Result<String, WriteError> {
        let mut message = self.message(header)?;
        message["actions"] =
            json!([{ "actionId": header.order_id, "actionType": kind, "blockingType": "NONE" }]);
        if self == Self::V2_0 {
            // Vehicles of this version know the list by either name.
            message["instantActions"] = message["actions"].clone();
        }
        Ok(message.to_string())
    }
}

impl OrderAction {
    fn json(&self) -> Value {
        let parameters: Vec<_> =
            self.parameters.iter().map(|(key, value)| json!({ "key": key, "value": value })).collect();
        json!({ "actionId": self.id, "actionType": self.kind, "blockingType": "HARD", "actionParameters": parameters })
    }
}
