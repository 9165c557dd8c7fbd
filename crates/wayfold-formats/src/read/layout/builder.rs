//! Builds a layout from the nodes, edges and stations of any format, and checks what they refer to.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;
use wayfold_geom::{Point, Pose, Segment};
use wayfold_map::SpeedLimit;
use wayfold_map::layout::{Access, Lane, Layout, Node, Rotation, Station, VehicleType};

use super::loose::Loose;
use super::shape::{self, Facing};
use crate::coordinates::FARTHEST;
use crate::error::{ParseError, quoted};
use crate::lane_record::{LaneRecord, ROTATIONS};
use crate::read::trajectory::Trajectory;
use crate::version;

const MOST_NODES: usize = 200_000;
const MOST_STATIONS: usize = 5000;

/// Checking takes time for each pair of edges at a node.
const MOST_AT_A_NODE: usize = 256;

/// Of all curves together.
const MOST_POSES: usize = 5_000_000;

/// In metres: the longest edge, and how far one may end from its node.
const LONGEST_EDGE: f64 = 1e4;
const NODE_SLACK: f64 = 0.01;

#[derive(Default)]
pub(super) struct Builder {
    pub layout: Layout,
    nodes: HashMap<String, usize>,
    degrees: HashMap<usize, usize>,
    stations: HashSet<String>,
    poses: usize,
}

/// An edge as its file draws it.
pub(super) struct Drawn<'a> {
    pub id: String,
    pub ends: [usize; 2],
    /// A straight line if there is none.
    pub curve: Option<Trajectory>,
    pub facing: Facing,
    pub access: Vec<Access>,
    /// Wayfold's own, or null.
    pub record: &'a Value,
}

/// For the one vehicle type of a format that has none.
pub(super) fn only_access(max_speed: Option<SpeedLimit>) -> Vec<Access> {
    vec![Access { vehicle_type: 0, max_speed, max_turn_rate: None, rotation: [Rotation::Both; 2] }]
}

impl Builder {
    pub fn without_types() -> Self {
        Self {
            layout: Layout { vehicle_types: vec![VehicleType::default()], ..Layout::default() },
            ..Self::default()
        }
    }

    /// Edges refer to it by `key`.
    pub fn add_node(&mut self, key: String, node: Node) -> Result<usize, ParseError> {
        let number = self.layout.nodes.len();
        let cause = if number == MOST_NODES {
            format!("is past the limit of {MOST_NODES} nodes")
        } else if node.position.coords.amax() > FARTHEST {
            "is far outside any map".to_owned()
        } else if self.nodes.insert(key.clone(), number).is_some() {
            "is there twice".to_owned()
        } else {
            self.layout.nodes.push(node);
            return Ok(number);
        };
        Err(ParseError::new(format!("the node {} {cause}", quoted(&key))))
    }

    pub fn node(&self, key: &str) -> Result<usize, ParseError> {
        self.nodes
            .get(key)
            .copied()
            .ok_or_else(|| ParseError::new(format!("there is no node {}", quoted(key))))
    }

    pub fn place(&self, node: usize) -> Point {
        self.layout.nodes[node].position
    }

    /// One that has no nodes is left out, since no vehicle goes there.
    pub fn add_station(&mut self, station: Station) -> Result<(), ParseError> {
        if !self.stations.insert(station.name.clone()) {
            return Err(ParseError::new(format!("the station {} is there twice", quoted(&station.name))));
        } else if self.stations.len() > MOST_STATIONS {
            return Err(ParseError::new(format!(
                "there are more stations than the limit of {MOST_STATIONS}"
            )));
        }
        self.layout.stations.extend(Some(station).filter(|it| !it.nodes.is_empty()));
        Ok(())
    }

    pub fn add_edge(&mut self, drawn: Drawn<'_>) -> Result<(), ParseError> {
        let place = format!("the edge {}", quoted(&drawn.id));
        self.add_lanes(drawn).map_err(|error| error.at(place))
    }

    fn add_lanes(
        &mut self,
        Drawn { id, ends, curve, facing, mut access, record }: Drawn<'_>,
    ) -> Result<(), ParseError> {
        if access.iter().filter_map(|it| it.max_speed).any(|limit| limit.speed(1.0) <= 0.0) {
            return Err(ParseError::new("its speed limit must be above 0"));
        }
        let (tangents, record) = (self.tangents(ends, curve)?, own_record(record)?);
        let exact = record.iter().flat_map(|it| &it.segments).map(|it| it.segment(1.0));
        let exact: Vec<_> = exact.collect::<Result<_, _>>().map_err(ParseError::new)?;
        let drawn = shape::arcs(&tangents, facing);
        let is_in_gear = |exact: &Segment, drawn: &Segment| {
            matches!(exact.bend, wayfold_geom::Bend::Slide(_)) || exact.reverse == drawn.reverse
        };
        let is_exact =
            exact.first().zip(drawn.first()).is_some_and(|(exact, drawn)| is_in_gear(exact, &drawn[0]))
                && shape::agrees(&exact, &tangents);
        if let Some(names) = record.as_ref().and_then(|it| it.rotation.as_ref()) {
            let [first, last] =
                names.each_ref().map(|name| Loose::root(&name.as_str().into()).choice(&ROTATIONS));
            let rotation = [first?, last?];
            access.iter_mut().for_each(|access| access.rotation = rotation);
        }
        let (parts, single_lane) =
            (if is_exact { vec![exact] } else { drawn }, record.and_then(|it| it.single_lane));
        let (count, mut from) = (parts.len(), ends[0]);
        if count == 0 {
            return Err(ParseError::new("it has no length"));
        }
        // A corner within an edge becomes a node, at which a vehicle may turn on the spot.
        for (number, segments) in (1..).zip(parts) {
            let (id, position) = (
                if count == 1 { id.clone() } else { format!("{id}.{number}") },
                segments[segments.len() - 1].end(),
            );
            let corner = Node { id: format!("{id}.end"), position, heading: None, is_waiting_place: false };
            let to = if number == count {
                ends[1]
            } else {
                self.add_node(format!("\0{}", self.nodes.len()), corner)?
            };
            let mut access = access.clone();
            for Access { rotation: [first, last], .. } in &mut access {
                (*first, *last) = (
                    if number > 1 { Rotation::Both } else { *first },
                    if number < count { Rotation::Both } else { *last },
                );
            }
            let (is_sampled, single_lane) = (!is_exact, single_lane.clone());
            self.add_lane(Lane { id, ends: [from, to], segments, is_sampled, single_lane, access })?;
            from = to;
        }
        Ok(())
    }

    fn add_lane(&mut self, lane: Lane) -> Result<(), ParseError> {
        for node in lane.ends {
            let degree = self.degrees.entry(node).or_default();
            *degree += 1;
            if *degree > MOST_AT_A_NODE {
                let id = quoted(&self.layout.nodes[node].id);
                return Err(ParseError::new(format!(
                    "more than the limit of {MOST_AT_A_NODE} edges meet at the node {id}"
                )));
            }
        }
        if lane.length() > LONGEST_EDGE {
            return Err(ParseError::new(format!(
                "it is longer than the limit of {LONGEST_EDGE} m; is the file in metres?"
            )));
        }
        self.layout.lanes.push(lane);
        Ok(())
    }

    fn tangents(&mut self, ends: [usize; 2], curve: Option<Trajectory>) -> Result<Vec<Pose>, ParseError> {
        let curve = curve.unwrap_or_else(|| Trajectory::line(self.place(ends[0]), self.place(ends[1])));
        let tangents = curve.tangents(MOST_POSES.saturating_sub(self.poses)).map_err(ParseError::new)?;
        self.poses += tangents.len();
        for (node, end) in ends.into_iter().zip([tangents.first(), tangents.last()]) {
            let miss = end.map_or(0.0, |end| (end.position - self.place(node)).norm());
            if miss > NODE_SLACK {
                let id = quoted(&self.layout.nodes[node].id);
                return Err(ParseError::new(format!("its trajectory misses the node {id} by {miss:.3} m")));
            }
        }
        Ok(tangents)
    }
}

/// A record that another program has damaged is ignored, since the drawing says nearly the same. A newer one is refused.
fn own_record(record: &Value) -> Result<Option<LaneRecord>, ParseError> {
    if let Ok(stated) = Loose::root(record).get("version").number() {
        version::check(stated, Some(stated), version::LAYOUTS)
            .map_err(|problem| ParseError::new(format!("the `version` of Wayfold's record {problem}")))?;
    }
    let mut record = record.clone();
    record.get_mut("segments").into_iter().for_each(unquote);
    Ok(LaneRecord::deserialize(record).ok())
}

/// Makes the strings in a value into the numbers and truth values that they spell.
fn unquote(value: &mut Value) {
    match value {
        Value::String(text) => *value = serde_json::from_str(&text.to_lowercase()).unwrap_or_default(),
        Value::Array(items) => items.iter_mut().for_each(unquote),
        Value::Object(members) => members.values_mut().for_each(unquote),
        _ => {}
    }
}
