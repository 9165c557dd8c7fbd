//! The time and the frames that every bag uses.

/// In seconds: the stamp of time 0. A stamp of 0 would mean "the latest" to ROS.
pub const EPOCH: f64 = 1000.0;

/// The frames of ROS's REP 105.
pub const MAP: &str = "map";
pub const ODOM: &str = "odom";
pub const BASE: &str = "base_link";
