//! What a vehicle says on VDA 5050's topics `state` and `connection`, in versions 2.0, 2.1 and 3.0.

use serde::Deserialize;
use wayfold_geom::Pose;

/// The parts of a `state` that traffic control needs. Other keys are ignored.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct VehicleState {
    /// Empty if it has had no order.
    pub order_id: String,
    /// The latest that it has accepted.
    pub order_update_id: u32,
    /// The node that it reached last.
    pub last_node_id: String,
    /// That node's place in the order.
    pub last_node_sequence_id: u32,
    /// Those that it has still to reach.
    pub node_states: Vec<NodeState>,
    /// Of its order.
    pub action_states: Vec<ActionState>,
    /// Whether it moves or turns.
    pub driving: bool,
    /// All that are current.
    #[serde(default)]
    pub errors: Vec<VehicleError>,
    operating_mode: String,
    #[serde(alias = "mobileRobotPosition")]
    agv_position: Option<Position>,
}

/// A node that a vehicle has still to reach.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub struct NodeState {
    /// Its place in the order.
    pub sequence_id: u32,
    /// Whether it is in the base.
    pub released: bool,
}

/// How far an action has come.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub struct ActionState {
    /// As the order gave it.
    pub action_id: String,
    action_status: String,
}

/// An error or a warning of a vehicle.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub struct VehicleError {
    error_type: String,
    error_level: String,
    error_description: Option<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Position {
    x: f64,
    y: f64,
    theta: f64,
    map_id: String,
    #[serde(alias = "localized")]
    position_initialized: bool,
}

impl VehicleState {
    /// The error names the key that is wrong.
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json))
            .map_err(|error| error.to_string())
    }

    /// Where it is, and on which map, if it knows.
    pub fn position(&self) -> Option<(Pose, &str)> {
        let known = self.agv_position.as_ref().filter(|it| it.position_initialized);
        known.map(|it| (Pose::new(it.x, it.y, it.theta), it.map_id.as_str()))
    }

    /// Why it cannot drive an order now, if it cannot.
    pub fn fault(&self) -> Option<String> {
        let is_ours = ["AUTOMATIC", "SEMIAUTOMATIC"].contains(&self.operating_mode.as_str());
        let fatal = self.errors.iter().find(|it| ["FATAL", "CRITICAL"].contains(&it.error_level.as_str()));
        (!is_ours)
            .then(|| format!("is in the mode {:?}", self.operating_mode))
            .or(fatal.map(|it| format!("has the error {it}")))
    }

    /// Whether a `connection` message says that the vehicle is there.
    pub fn is_online(connection: &[u8]) -> bool {
        serde_json::from_slice::<serde_json::Value>(connection)
            .is_ok_and(|it| it["connectionState"] == "ONLINE")
    }
}

impl ActionState {
    /// Whether it went well, once it has ended.
    pub fn outcome(&self) -> Option<bool> {
        match self.action_status.as_str() {
            "FINISHED" => Some(true),
            "FAILED" | "RETRIABLE" => Some(false),
            _ => None,
        }
    }
}

impl std::fmt::Display for VehicleError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?}", self.error_type)?;
        self.error_description.iter().try_for_each(|it| write!(formatter, " ({it:?})"))
    }
}
