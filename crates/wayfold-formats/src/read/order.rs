//! A VDA 5050 order of version 2 or 3, as the poses that a vehicle passes through.

use serde::Deserialize;
use serde_json::Value;
use wayfold_geom::{Point, Pose, wrap};

use super::poses::{MOST_ROWS, PoseRow};
use super::trajectory::Trajectory;
use crate::coordinates::FARTHEST;
use crate::error::{ParseError, quoted};

/// How far a trajectory may end from its node, besides the node's own tolerance, in metres.
const NODE_SLACK: f64 = 5e-3;

/// Actions, corridors and all other keys are ignored.
#[derive(Deserialize)]
pub(super) struct Order {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    sequence_id: usize,
    node_position: NodePosition,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodePosition {
    x: f64,
    y: f64,
    theta: Option<f64>,
    #[serde(rename = "allowedDeviationXY", alias = "allowedDeviationXy")]
    allowed_deviation: Option<Deviation>,
    allowed_deviation_theta: Option<f64>,
    map_id: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "`allowedDeviationXY` must be a radius, or an ellipse with `a` and `b`")]
enum Deviation {
    Radius(f64),
    Ellipse { a: f64 },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Edge {
    sequence_id: usize,
    #[serde(alias = "maxSpeed")]
    maximum_speed: Option<f64>,
    orientation: Option<f64>,
    orientation_type: Option<OrientationType>,
    trajectory: Option<Trajectory>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum OrientationType {
    Global,
    Tangential,
}

impl Order {
    pub fn check_version(version: Option<&Value>) -> Result<(), ParseError> {
        let stated = version.and_then(Value::as_str).unwrap_or_default();
        match stated.trim_start_matches('v').split('.').next() {
            Some("2" | "3") => Ok(()),
            _ => Err(ParseError::new(format!(
                "the order's `version` is {}; this program reads 2.x and 3.x",
                quoted(stated)
            ))),
        }
    }

    /// Each row has the `sequenceId` of its node or edge for a line, and the edge's limit for a speed.
    pub fn poses(mut self) -> Result<Vec<PoseRow>, ParseError> {
        self.nodes.sort_by_key(|node| node.sequence_id);
        self.edges.sort_by_key(|edge| edge.sequence_id);
        let Some(last) = self.nodes.last().filter(|_| self.nodes.len() == self.edges.len() + 1) else {
            let (nodes, edges) = (self.nodes.len(), self.edges.len());
            return Err(ParseError::new(format!(
                "the order has {nodes} nodes and {edges} edges; it needs one node more"
            )));
        };
        let mut rows = Vec::new();
        for (edge, [from, to]) in self.edges.iter().zip(self.nodes.array_windows()) {
            let in_edge = |cause| {
                ParseError::new(cause).at(format_args!("the edge with sequenceId {}", edge.sequence_id))
            };
            let poses = edge.poses([from, to], MOST_ROWS.saturating_sub(rows.len())).map_err(in_edge)?;
            from.turn(&mut rows, poses.first());
            rows.extend(poses.into_iter().map(|pose| row(edge.sequence_id, pose, edge.maximum_speed)));
        }
        last.turn(&mut rows, None);
        if rows.is_empty() {
            rows.push(row(last.sequence_id, Pose { position: last.position(), heading: 0.0 }, None));
        }
        match rows.iter().find(|row| row.position.coords.amax() > FARTHEST) {
            Some(far) => {
                Err(ParseError::new(format!("what has sequenceId {} is far outside the map", far.line)))
            }
            None => Ok(rows),
        }
    }
}

fn row(sequence_id: usize, Pose { position, heading }: Pose, speed: Option<f64>) -> PoseRow {
    PoseRow { line: sequence_id, position, heading: Some(heading), time: None, speed }
}

impl Node {
    fn position(&self) -> Point {
        Point::new(self.node_position.x, self.node_position.y)
    }

    fn holds(&self, place: Point) -> bool {
        let deviation = self.node_position.allowed_deviation;
        let radius = deviation.map_or(0.0, |(Deviation::Radius(a) | Deviation::Ellipse { a })| a);
        (place - self.position()).norm() <= radius + NODE_SLACK
    }

    /// Adds the node's `theta`, unless the vehicle has that heading anyway as it arrives or is `leaving`.
    fn turn(&self, rows: &mut Vec<PoseRow>, leaving: Option<&Pose>) {
        let NodePosition { theta, allowed_deviation_theta, .. } = self.node_position;
        let arriving = rows.last_mut().map(|arrival| {
            arrival.line = self.sequence_id;
            Pose { position: arrival.position, heading: arrival.heading.unwrap_or_default() }
        });
        let Some(heading) = theta else { return };
        let is_met =
            |pose: &Pose| wrap(pose.heading - heading).abs() <= allowed_deviation_theta.unwrap_or_default();
        if !arriving.iter().chain(leaving).any(is_met) {
            let position = arriving.or(leaving.copied()).map_or(self.position(), |pose| pose.position);
            rows.push(row(self.sequence_id, Pose { position, heading }, None));
        }
    }
}

impl Edge {
    /// The body's poses along the edge, at most `most` of them. There are none if the edge has no length.
    fn poses(&self, [from, to]: [&Node; 2], most: usize) -> Result<Vec<Pose>, String> {
        if !(from.sequence_id < self.sequence_id && self.sequence_id < to.sequence_id) {
            return Err("the sequenceIds of nodes and edges must alternate".to_owned());
        } else if from.node_position.map_id != to.node_position.map_id {
            let [first, last] =
                [from, to].map(|node| quoted(node.node_position.map_id.as_deref().unwrap_or_default()));
            return Err(format!("its nodes are on different maps: `mapId` is {first}, then {last}"));
        } else if self.maximum_speed.is_some_and(|speed| speed <= 0.0) {
            return Err("its speed limit must be above 0".to_owned());
        }
        let straight = Trajectory::line(from.position(), to.position());
        let mut poses = self.trajectory.as_ref().unwrap_or(&straight).tangents(most)?;
        let ends = [poses.first(), poses.last()].map(|end| end.map_or(from.position(), |pose| pose.position));
        if let Some((node, end)) = [from, to].into_iter().zip(ends).find(|(node, end)| !node.holds(*end)) {
            let (miss, id) = ((end - node.position()).norm(), node.sequence_id);
            return Err(format!("its trajectory misses the node with sequenceId {id} by {miss:.3} m"));
        }
        for pose in &mut poses {
            pose.heading = match self.orientation {
                Some(heading) if self.orientation_type == Some(OrientationType::Global) => heading,
                offset => pose.heading + offset.unwrap_or_default(),
            };
        }
        Ok(poses)
    }
}
