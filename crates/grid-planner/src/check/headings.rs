//! Headings for samples that have none, from the direction of travel.

use std::f64::consts::PI;

use wayfold_control::Robot;
use wayfold_geom::{Edge, Point, Pose, heading, wrap};

use super::interval::{Node, Sample, Slack, TURN_SLACK};

const GIVEN: Slack = Slack { is_derived: false, turn: TURN_SLACK, margin: 5e-3 };
const DERIVED: Slack = Slack { is_derived: true, turn: 0.03, margin: 0.01 };

/// In metres. The direction of a shorter move is mostly rounding.
const SHORTEST_MOVE: f64 = 0.01;

/// In radians. A sharper bend is a corner, and not part of a curve.
const CORNER: f64 = 0.5;

/// A car is taken to change gear at a corner sharper than this.
const CUSP: f64 = 0.75 * PI;

/// How far before and after a place the path tells its heading, in metres: further where samples are sparse.
const WINDOW: [f64; 2] = [0.1, 0.5];

pub(super) fn nodes(robot: &Robot, samples: &[Sample]) -> (Vec<Node>, Slack) {
    let node = |(index, &Sample { position, heading, time, speed })| {
        let pose = Pose { position, heading: heading.unwrap_or_default() };
        Node { index, pose, time, speed, is_inserted: false }
    };
    let mut nodes: Vec<_> = samples.iter().enumerate().map(node).collect();
    if samples.iter().all(|sample| sample.heading.is_some()) {
        return (nodes, GIVEN);
    }
    nodes.dedup_by(|next, kept| chord(kept, next).length() < SHORTEST_MOVE);
    (if nodes.len() < 2 { nodes } else { derived(robot, &nodes) }, DERIVED)
}

/// Splits the path at its corners. Each corner gets two nodes, between which the body turns on the spot.
fn derived(robot: &Robot, nodes: &[Node]) -> Vec<Node> {
    let bend = |i: usize| {
        let [before, after] = [i - 1, i].map(|i| heading(chord(&nodes[i], &nodes[i + 1]).step()));
        wrap(after - before).abs()
    };
    let (mut runs, mut start, mut is_reversing) = (Vec::new(), 0, false);
    for end in (1..nodes.len()).filter(|&i| i + 1 == nodes.len() || bend(i) > CORNER) {
        is_reversing ^= start > 0 && bend(start) > CUSP && robot.car().is_some();
        runs.push(Run::new(&nodes[start..=end], is_reversing));
        start = end;
    }
    choose_gears(&mut runs);
    let mut derived = Vec::new();
    runs.iter().for_each(|run| run.append_to(&mut derived));
    derived
}

/// Signed speeds tell the gears. Without them, most of the way is taken to be forwards.
fn choose_gears(runs: &mut [Run]) {
    let is_signed =
        runs.iter().flat_map(|run| run.nodes).any(|node| node.speed.is_some_and(|speed| speed < 0.0));
    let forwards: f64 =
        runs.iter().map(|run| if run.is_reversing { -run.length() } else { run.length() }).sum();
    for run in runs {
        run.is_reversing = match is_signed {
            true => run.nodes.iter().filter_map(|node| node.speed).sum::<f64>() < 0.0,
            false => run.is_reversing ^ (forwards < 0.0),
        };
    }
}

fn chord(from: &Node, to: &Node) -> Edge {
    Edge::new(from.pose.position, to.pose.position)
}

/// Two nodes or more, with no corner between them.
struct Run<'a> {
    nodes: &'a [Node],
    distances: Vec<f64>,
    is_reversing: bool,
}

impl<'a> Run<'a> {
    fn new(nodes: &'a [Node], is_reversing: bool) -> Self {
        let mut distances = vec![0.0];
        for (i, [from, to]) in nodes.array_windows().enumerate() {
            distances.push(distances[i] + chord(from, to).length());
        }
        Self { nodes, distances, is_reversing }
    }

    fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    fn append_to(&self, derived: &mut Vec<Node>) {
        let [least, most] = WINDOW;
        for (i, (&node, &distance)) in self.nodes.iter().zip(&self.distances).enumerate() {
            let before = i.checked_sub(1).map(|i| distance - self.distances[i]);
            let after = self.distances.get(i + 1).map(|next| next - distance);
            let window = before.into_iter().chain(after).fold(most, f64::min).max(least);
            derived.push(Node { pose: self.pose(distance, window), ..node });
            if let Some(straight) = after.filter(|&length| length > 2.0 * most) {
                let held = [most, straight - most].map(|along| self.pose(distance + along, most));
                derived.extend(held.map(|pose| Node { pose, is_inserted: true, ..node }));
            }
        }
    }

    /// Along the tangent of the circle through three places of the path that are `window` apart.
    fn pose(&self, distance: f64, window: f64) -> Pose {
        let length = self.length();
        let window = window.min(length / 2.0);
        let middle = distance.max(window).min(length - window);
        let [a, b, c] = [middle - window, middle, middle + window].map(|at| self.point(at));
        let turn = wrap(heading(c - b) - heading(b - a));
        let tangent = heading(b - a) + turn * (0.5 + (distance - middle) / window);
        Pose { position: self.point(distance), heading: tangent + if self.is_reversing { PI } else { 0.0 } }
    }

    fn point(&self, distance: f64) -> Point {
        let i = self.distances.partition_point(|&at| at <= distance).clamp(1, self.nodes.len() - 1);
        let chord = chord(&self.nodes[i - 1], &self.nodes[i]);
        chord.at((distance - self.distances[i - 1]) / chord.length())
    }
}
