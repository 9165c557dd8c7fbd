//! All that an order says besides the route.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::WriteError;
use crate::error::quoted;
use crate::write::timed::WIDEST_CORRIDOR;

/// A version of VDA 5050.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderVersion {
    /// 2.1.0.
    V2_1,
    /// 3.0.0.
    V3_0,
}

/// All that an order says besides the route.
#[derive(Clone, Debug, PartialEq)]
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
    /// How near to a node the vehicle must come, in metres. A node gets less where there is less room.
    pub node_tolerance: f64,
}

impl OrderHeader {
    /// That of a batch's query, counted from 0: the id has `-N` added, with N from 1, and the header id goes up by one each time.
    #[must_use]
    pub fn of_query(&self, index: usize) -> Self {
        let order_id = format!("{}-{}", self.order_id, index + 1);
        Self { order_id, header_id: self.header_id.wrapping_add(index as u32), ..self.clone() }
    }

    /// A [`node_tolerance`](Self::node_tolerance) that a vehicle which follows a trajectory meets without slowing.
    pub const NODE_TOLERANCE: f64 = 0.05;

    /// A name as an id, with `_` for each character that VDA 5050 does not allow in one.
    pub fn id_from(name: &str) -> String {
        name.replace(|it| !suits_id(it), "_")
    }

    /// Refuses what an order cannot hold. [`write_order`](crate::write_order) does so too.
    pub fn check(&self) -> Result<(), WriteError> {
        let ids =
            [("serialNumber", &self.serial_number), ("orderId", &self.order_id), ("mapId", &self.map_id)];
        ids.into_iter().try_for_each(|(key, id)| check_id(key, id))?;
        // It is a level of the MQTT topic.
        if self.manufacturer.is_empty()
            || self.manufacturer.contains(|it: char| it.is_control() || "/+#$".contains(it))
        {
            return Err(WriteError::Manufacturer(quoted(&self.manufacturer)));
        }
        if !(0.0..=WIDEST_CORRIDOR).contains(&self.node_tolerance) {
            return Err(WriteError::NodeTolerance(self.node_tolerance));
        }
        self.timestamp().map(drop)
    }

    pub(super) fn either<T>(&self, in_2_1: T, in_3_0: T) -> T {
        if self.version == OrderVersion::V2_1 { in_2_1 } else { in_3_0 }
    }

    /// Version 2.1 has hundredths of a second, and 3.0 thousandths.
    pub(super) fn timestamp(&self) -> Result<String, WriteError> {
        timestamp(self.timestamp, self.either(2, 3))
    }

    pub(super) fn id(&self, kind: char, number: usize) -> String {
        format!("{}-{kind}{number}", self.order_id)
    }
}

fn suits_id(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.:".contains(character)
}

pub(super) fn check_id(key: &'static str, id: &str) -> Result<(), WriteError> {
    let is_sound = !id.is_empty() && id.chars().all(suits_id);
    if is_sound { Ok(()) } else { Err(WriteError::Id { key, id: quoted(id) }) }
}

/// In ISO 8601, with from 1 to 3 decimals.
pub(crate) fn timestamp(time: SystemTime, decimals: usize) -> Result<String, WriteError> {
    const YEAR_10000: u64 = 253_402_300_800;
    if !time.duration_since(UNIX_EPOCH).is_ok_and(|since| since.as_secs() < YEAR_10000) {
        return Err(WriteError::Timestamp);
    }
    let text = humantime::format_rfc3339_millis(time).to_string();
    Ok(format!("{}Z", &text[..text.len() + decimals - 4]))
}
