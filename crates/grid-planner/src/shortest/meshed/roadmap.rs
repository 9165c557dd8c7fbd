//! The tangent graph as hub labels need it: undirected, and with no rule of tautness.
//!
//! For a point the nodes are corners. For a disc they are the places where tangents touch the inflated corners,
//! joined by the arcs between them. Any path in either graph is clear, and the shortest is taut by itself.

use std::ops::Range;

use wayfold_geom::{Side, Vector, cross};

use super::survey::{Line, Touch};
use super::visibility::Visibility;
use crate::search::{Front, Graph};
use crate::shortest::explore::{Arrival, Ways};
use crate::shortest::table::Table;
use crate::taut::{SLIGHT, turn};

/// Tangents that touch within this angle of each other touch at one place.
const SAME_NORMAL: f64 = 1e-11;

/// A path that turns the wrong way by less than this may have won a tie, so it still counts as taut.
const NEARLY_TAUT: f64 = 0.01;

/// A step is tiny if it is under this share of the field's size. Stored distances are rounded by about as much, so at a
/// node with such a step every turn counts as taut.
const TINY_STEP: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub corner: u32,
    pub normal: Vector,
    /// Whether the corner has several arcs, which a robot cannot roll between.
    is_divided: bool,
}

/// An edge, in one direction.
#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    pub to: u32,
    /// Which of the steps from there keep a route taut.
    pub onward: Range<u32>,
    pub length: f64,
}

pub(super) struct Roadmap {
    /// For each corner, its nodes from right to left. A node's number is its place in the whole table.
    pub nodes: Table<Node>,
    /// For each node, its steps by side and then by how far round the corner they leave.
    pub steps: Table<Step>,
}

/// A path from an end on to the roadmap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Connector {
    pub node: u32,
    /// From the end to the node.
    pub length: f64,
    pub arrival: u32,
}

/// One end of an edge, for a robot that sets off along it.
#[derive(Clone, Copy, Default)]
struct Departure {
    node: u32,
    is_left: bool,
    /// How far round the corner, in the direction of travel.
    angle: f64,
}

impl Roadmap {
    pub fn new(visibility: &Visibility, lines: &[Line]) -> Self {
        let (radius, mut nodes) = (visibility.inflated.radius, Vec::<Node>::new());
        let mut edges: Vec<_> = lines.iter().map(|line| ([Departure::default(); 2], line.length)).collect();
        let ends = (0..2 * lines.len() as u32)
            .map(|end| (lines[end as usize / 2].ends[end as usize % 2].corner, end));
        let ends = Table::new(visibility.inflated.walls.len(), ends);
        for corner in 0..visibility.inflated.walls.len() as u32 {
            let touch = |end: u32| -> &Touch { &lines[end as usize / 2].ends[end as usize % 2] };
            let Some(reference) = ends.row(corner).first().map(|&end| touch(end).normal) else { continue };
            let mut round: Vec<_> =
                ends.row(corner).iter().map(|&end| (turn(reference, touch(end).normal), end)).collect();
            round.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let mut before = None;
            for (angle, end) in round {
                let &Touch { arc, normal, side, .. } = touch(end);
                let apart = before.filter(|&(_, on_arc)| on_arc == arc).map(|(there, _)| angle - there);
                if apart.is_none_or(|apart| radius > 0.0 && apart > SAME_NORMAL) {
                    let node = nodes.len() as u32;
                    let leftwards = |node, is_left| Departure { node, is_left, angle: 0.0 };
                    edges.extend(
                        apart.map(|apart| {
                            ([leftwards(node - 1, true), leftwards(node, false)], apart * radius)
                        }),
                    );
                    // An end in a pocket may arrive on an arc that the chord hides from the roadmap.
                    let is_divided = radius > 0.0 && visibility.inflated.rim(corner).arcs.len() > 1;
                    nodes.push(Node { corner, normal, is_divided });
                    before = Some((angle, arc));
                }
                let angle = if radius == 0.0 { side.sign() * angle } else { 0.0 };
                let departure =
                    Departure { node: nodes.len() as u32 - 1, is_left: side == Side::Left, angle };
                edges[end as usize / 2].0[end as usize % 2] = departure;
            }
        }
        let size = visibility.inflated.walls.bounds().span() + 2.0 * radius;
        let steps = steps(nodes.len(), &edges, TINY_STEP * size.max(10.0));
        Self {
            nodes: Table::new(visibility.inflated.walls.len(), nodes.iter().map(|node| (node.corner, *node))),
            steps,
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.items.len()
    }

    /// The paths from an end that lead on to the roadmap.
    #[inline]
    pub fn connectors(&self, visibility: &Visibility, ways: &Ways) -> impl Iterator<Item = Connector> {
        ways.arrivals.iter().zip(0..).filter_map(|(arrival, number)| {
            let (node, rolled) = self.next_node(visibility, arrival)?;
            Some(Connector { node, length: arrival.length + rolled, arrival: number })
        })
    }

    /// The first node that a robot comes to if it rolls on from `arrival`, and how far it rolls.
    #[inline]
    fn next_node(&self, visibility: &Visibility, arrival: &Arrival) -> Option<(u32, f64)> {
        let nodes = self.nodes.range(arrival.corner);
        if visibility.inflated.is_point() || nodes.is_empty() {
            return (!nodes.is_empty()).then_some((nodes.start, 0.0));
        }
        let (here, sign, round) = (arrival.normal(), arrival.side.sign(), self.nodes.row(arrival.corner));
        // Rounding can hide the corner just after this one, so a node that is barely behind still counts as ahead.
        let to_the_right =
            round.iter().filter(|node| cross(here, node.normal) < -sign * SLIGHT / 2.0).count();
        let next = if arrival.side == Side::Left { to_the_right } else { to_the_right.checked_sub(1)? };
        let Node { normal: there, is_divided, .. } = *round.get(next)?;
        let is_joined = !is_divided
            || visibility.arcs(arrival.corner).any(|arc| arc.contains(here) && arc.contains(there));
        is_joined.then(|| (nodes.start + next as u32, visibility.inflated.radius * turn(here, there).abs()))
    }
}

/// Dijkstra's algorithm over every step, taut or not, with no goal.
impl Graph for &Roadmap {
    fn expand(&mut self, node: u32, front: &mut Front) {
        self.steps.row(node).iter().for_each(|step| front.offer(step.to, step.length, || 0.0));
    }

    fn is_goal(&mut self, _: u32) -> bool {
        false
    }
}

fn steps(nodes: usize, edges: &[([Departure; 2], f64)], tiny_step: f64) -> Table<Step> {
    let ends = edges
        .iter()
        .zip(0..)
        .flat_map(|(([a, b], _), edge)| [(a.node, (*a, 2 * edge)), (b.node, (*b, 2 * edge + 1))]);
    let mut ends: Table<(Departure, usize)> = Table::new(nodes, ends);
    for node in 0..nodes as u32 {
        ends.row_mut(node)
            .sort_unstable_by(|(a, _), (b, _)| a.is_left.cmp(&b.is_left).then(a.angle.total_cmp(&b.angle)));
    }
    let is_tiny_step = |&(_, end): &(Departure, usize)| edges[end / 2].1 < tiny_step;
    let has_tiny_step: Vec<_> =
        (0..nodes as u32).map(|node| ends.row(node).iter().any(is_tiny_step)).collect();
    // To arrive by an edge is to set off along it, backwards. Going node by node keeps each row in the cache.
    let mut arrivals = vec![Step::default(); ends.items.len()];
    for &(back, end) in &ends.items {
        let (is_left, angle, length) = (!back.is_left, -back.angle - NEARLY_TAUT, edges[end / 2].1);
        let (row, all) = (ends.row(back.node), ends.range(back.node));
        let first = row.partition_point(|(other, _)| (other.is_left, other.angle) < (is_left, angle));
        let last = row.partition_point(|(other, _)| other.is_left <= is_left);
        let onward = if has_tiny_step[back.node as usize] {
            all
        } else {
            all.start + first as u32..all.start + last as u32
        };
        arrivals[end ^ 1] = Step { to: back.node, onward, length };
    }
    ends.map(|&(_, end)| arrivals[end].clone())
}
