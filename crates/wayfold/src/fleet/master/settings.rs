//! How a master control speaks to its vehicles.

use serde_json::Value;
use wayfold_formats::Protocol;

/// How the vehicles are spoken to.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The version of VDA 5050.
    pub protocol: Protocol,
    /// The first two levels of each topic.
    pub topic_prefix: String,
    /// Of each vehicle that names none.
    pub manufacturer: String,
    /// The vehicles' name for the map.
    pub map_id: String,
    /// Keys and values for every `pick` and `drop`, besides `stationName`.
    pub action_parameters: Vec<(String, Value)>,
}
