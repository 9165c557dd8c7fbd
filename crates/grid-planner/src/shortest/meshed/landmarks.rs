//! A* over a roadmap that is too large for hub labels, guided by [landmarks](crate::shortest::landmarks).

use std::ops::Range;

use wayfold_geom::Point;

use super::roadmap::{Connector, Crossing, Roadmap};
use crate::inflated::Inflated;
use crate::search::{Front, Graph, Progress, Search};
use crate::shortest::bloom_filter::BloomFilter;
use crate::shortest::landmarks::GoalRange;
use crate::union_find::UnionFind;

const LANDMARKS: usize = 16;

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row([f32; LANDMARKS]);

pub(super) struct Landmarks {
    /// For each node; 0 where the landmarks cannot reach.
    distances: Vec<Row>,
    places: Vec<Point>,
    /// The connected component of each node.
    parts: Vec<u32>,
}

impl Landmarks {
    pub fn new(inflated: &Inflated, roadmap: &Roadmap) -> Self {
        let count = roadmap.len();
        let mut groups = UnionFind::new(count);
        for node in 0..count {
            roadmap.steps.row(node as u32).iter().for_each(|step| groups.join(node, step.to as usize));
        }
        let parts: Vec<_> = (0..count).map(|node| groups.leader(node) as u32).collect();
        let mut sizes = vec![0; count];
        parts.iter().for_each(|&part| sizes[part as usize] += 1);

        // In the largest part, each landmark is the node furthest from those before it. Round 0 finds the first.
        let mut landmark = (0..count as u32).max_by_key(|&node| sizes[node as usize]);
        let (mut distances, mut search) = (vec![Row::default(); count], Search::default());
        for round in 0..=LANDMARKS {
            search.clear();
            landmark.into_iter().for_each(|node| search.seed(node, 0.0, 0.0));
            search.run(&mut &*roadmap, usize::MAX);
            let (column, mut furthest) = (round.saturating_sub(1), 0.0);
            for &node in search.reached() {
                let row = &mut distances[node as usize].0;
                row[column] = search.value(node).unwrap_or_default() as f32;
                let nearest = row[..=column].iter().copied().fold(f32::MAX, f32::min);
                if nearest > furthest {
                    (furthest, landmark) = (nearest, Some(node));
                }
            }
        }
        let places = roadmap
            .nodes
            .items
            .iter()
            .map(|node| inflated.walls.corner(node.corner) + node.normal * inflated.radius);
        Self { distances, places: places.collect(), parts }
    }

    /// The shortest path to `goal` that begins with a connector which `is_clear`. Its nodes are added to `path`.
    pub fn cross(
        &self,
        roadmap: &Roadmap,
        connectors @ [on, off]: [&[Connector]; 2],
        goal: Point,
        is_clear: impl FnMut(&Connector) -> bool,
        (search, onward): (&mut Search, &mut Vec<Range<u32>>),
        path: &mut Vec<u32>,
    ) -> Option<Crossing> {
        onward.resize(onward.len().max(roadmap.len()), 0..0);
        let range = GoalRange::new(
            off.iter().map(|connector| (&self.distances[connector.node as usize].0, connector.length)),
        );
        let connector_nodes = BloomFilter::new(off.iter().map(|connector| connector.node));
        let mut graph =
            ToGoal { landmarks: self, roadmap, connectors, is_clear, connector_nodes, goal, onward, range };
        let is_joined = |connector: &Connector| {
            off.iter().any(|o| self.parts[o.node as usize] == self.parts[connector.node as usize])
        };
        let first_seed = roadmap.len() as u32 + 1;
        search.clear();
        for (connector, seed) in on.iter().zip(first_seed..).filter(|(connector, _)| is_joined(connector)) {
            search.seed(seed, connector.length, graph.heuristic(connector.node));
        }
        let Progress::Reached(end) = search.run(&mut graph, usize::MAX) else { return None };
        path.extend(search.back_trace(end).skip(1));
        let first = (path.pop()? - first_seed) as usize;
        path.reverse();
        let last = (0..off.len())
            .filter(|&i| Some(&off[i].node) == path.last())
            .min_by(|&a, &b| off[a].length.total_cmp(&off[b].length))?;
        Some(Crossing { connectors: [first, last], length: search.value(end)? })
    }
}

/// The roadmap's nodes, then one for the goal, and then one for each connector from the start.
struct ToGoal<'a, F> {
    landmarks: &'a Landmarks,
    roadmap: &'a Roadmap,
    connectors: [&'a [Connector]; 2],
    is_clear: F,
    /// Those of the goal's connectors.
    connector_nodes: BloomFilter,
    goal: Point,
    /// For each node reached, the steps that keep the path to it taut.
    onward: &'a mut [Range<u32>],
    range: GoalRange<LANDMARKS>,
}

impl<F> ToGoal<'_, F> {
    #[inline(always)]
    fn heuristic(&self, node: u32) -> f64 {
        let bound = self.range.least(&self.landmarks.distances[node as usize].0);
        (self.goal - self.landmarks.places[node as usize]).norm_squared().sqrt().max(bound)
    }
}

impl<F: FnMut(&Connector) -> bool> Graph for ToGoal<'_, F> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let (steps, goal) = (&self.roadmap.steps, self.roadmap.len() as u32);
        if node > goal {
            // A node keeps only its shortest path, and only the steps that are taut after it. So a connector must be
            // checked before it is offered.
            let connector = &self.connectors[0][(node - goal - 1) as usize];
            if front.improves(connector.node, 0.0) && (self.is_clear)(connector) {
                self.onward[connector.node as usize] = steps.range(connector.node);
                front.offer(connector.node, 0.0, || self.heuristic(connector.node));
            }
            return;
        }
        for step in steps.slice(self.onward[node as usize].clone()) {
            if step.onward.is_empty() && !self.connector_nodes.may_hold(step.to) {
                continue;
            }
            front.offer(step.to, step.length, || {
                self.onward[step.to as usize] = step.onward.clone();
                self.heuristic(step.to)
            });
        }
        if self.connector_nodes.may_hold(node) {
            for connector in self.connectors[1].iter().filter(|connector| connector.node == node) {
                front.offer(goal, connector.length, || 0.0);
            }
        }
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node as usize == self.roadmap.len()
    }
}
