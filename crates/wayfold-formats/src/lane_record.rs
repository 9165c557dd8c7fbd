//! What Wayfold adds to a lane in each format, under a key of its own: the exact steering, which no format can hold.

use serde::{Deserialize, Serialize};
use wayfold_map::layout::{Lane, Rotation};

use crate::segment_record::SegmentRecord;
use crate::version;

pub(crate) const KEY: &str = "wayfold";

/// As LIF names them.
pub(crate) const ROTATIONS: [(&str, Rotation); 4] =
    [("NONE", Rotation::None), ("CCW", Rotation::Left), ("CW", Rotation::Right), ("BOTH", Rotation::Both)];

#[derive(Serialize, Deserialize)]
pub(crate) struct LaneRecord {
    /// It is checked before the rest is read.
    #[serde(skip_deserializing)]
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub single_lane: Option<String>,
    /// For a format that has no key for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<[String; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<SegmentRecord>,
}

impl LaneRecord {
    pub fn of(lane: &Lane, rotation: Option<[Rotation; 2]>) -> Self {
        Self {
            version: version::LAYOUTS,
            single_lane: lane.single_lane.clone(),
            rotation: rotation.map(|ends| ends.map(|it| rotation_name(it).to_owned())),
            segments: lane.segments.iter().filter(|_| !lane.is_sampled).map(SegmentRecord::from).collect(),
        }
    }
}

pub(crate) fn rotation_name(rotation: Rotation) -> &'static str {
    ROTATIONS.iter().find(|it| it.1 == rotation).map_or("", |it| it.0)
}
