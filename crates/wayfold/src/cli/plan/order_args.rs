//! The options of a VDA 5050 order.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use wayfold_formats::{OrderHeader, OrderVersion};

use crate::cli::map_args::map_id;
use crate::cli::parsers::one_of;

#[derive(Args)]
#[command(next_help_heading = "VDA 5050")]
pub struct OrderArgs {
    /// Write the route as an order, or those of --queries as one a line; without a route, the file is left alone
    #[arg(long, value_name = "FILE", requires = "order_version")]
    pub order: Option<PathBuf>,
    /// The version of the protocol
    #[arg(long, value_name = "VERSION", requires = "order")]
    #[arg(value_parser = one_of(&[("2.1", OrderVersion::V2_1), ("3.0", OrderVersion::V3_0)]))]
    order_version: Option<OrderVersion>,
    /// It also begins the id of each node and edge [default: wayfold- and the timestamp in milliseconds]
    #[arg(long, value_name = "ID", requires = "order", value_parser = NonEmptyStringValueParser::new())]
    order_id: Option<String>,
    /// Counts the updates of an order
    #[arg(long, value_name = "N", requires = "order", default_value = "0")]
    order_update_id: u32,
    /// Counts the messages on the topic
    #[arg(long, value_name = "N", requires = "order", default_value = "0")]
    header_id: u32,
    /// The vehicle's manufacturer
    #[arg(long, value_name = "NAME", requires = "order", default_value = "unknown")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    manufacturer: String,
    /// The vehicle's serial number
    #[arg(long, value_name = "ID", requires = "order", default_value = "unknown")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    serial_number: String,
    /// The vehicle's name for the map [default: the map's file name without its extension, with _ for what an id may not hold]
    #[arg(long, value_name = "ID", requires = "order", value_parser = NonEmptyStringValueParser::new())]
    map_id: Option<String>,
    /// How near to a node the vehicle must come, in metres; a node gets less where there is less room
    #[arg(long, value_name = "M", requires = "order", default_value_t = OrderHeader::NODE_TOLERANCE)]
    node_tolerance: f64,
    /// In UTC, as in 2030-04-15T11:40:03.12Z [default: now]
    #[arg(long, value_name = "TIME", requires = "order", value_parser = timestamp)]
    timestamp: Option<SystemTime>,
}

impl OrderArgs {
    /// The header, if an order is asked for.
    pub fn header(&self, map: &Path) -> Option<OrderHeader> {
        let timestamp = self.timestamp.unwrap_or_else(SystemTime::now);
        // A vehicle ignores an order whose id it has just had, so the default must differ from run to run.
        let millis = timestamp.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
        Some(OrderHeader {
            version: self.order_version?,
            header_id: self.header_id,
            timestamp,
            manufacturer: self.manufacturer.clone(),
            serial_number: self.serial_number.clone(),
            order_id: self.order_id.clone().unwrap_or_else(|| format!("wayfold-{millis}")),
            order_update_id: self.order_update_id,
            map_id: self.map_id.clone().unwrap_or_else(|| map_id(map)),
            node_tolerance: self.node_tolerance,
        })
    }
}

fn timestamp(text: &str) -> Result<SystemTime, String> {
    humantime::parse_rfc3339(text)
        .map_err(|error| format!("{error}; write it in UTC, as in 2030-04-15T11:40:03.12Z"))
}
