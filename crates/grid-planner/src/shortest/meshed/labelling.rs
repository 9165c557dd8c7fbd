//! Builds hub labels by pruned runs of Dijkstra's algorithm, starting with the node that most paths pass.
//!
//! This is pruned landmark labelling, with two changes. The searches follow only taut paths, since routes do. And the
//! next hubs are chosen from sample searches that are pruned in the same way. So they are the nodes on most of the
//! paths that no label covers yet.

use std::ops::Range;

use super::roadmap::Roadmap;
use super::sample::{Forest, TreeNode};
use crate::search::{Front, Graph, Search};
use crate::shortest::table::NONE;
use crate::shortest::table::Table;

/// Labelling takes time in proportion to the nodes times the hubs that the first sample asks for. Beyond this
/// product it takes tenths of a second, and its long labels are little quicker than landmarks.
const MOST_EFFORT: usize = 100_000;
pub(crate) const MOST_LABELLED: usize = MOST_EFFORT / 4;
const MOST_ENTRIES: usize = 1_000_000;

/// A sample has at least this many trees, and this many visits for each node of the roadmap.
const SAMPLE_TREES: usize = 8;
const SAMPLE_SIZE: usize = 4;

/// A sample is used up when only this share of its paths is not covered.
const SHARE_LEFT: f64 = 0.3;

/// No distance reaches this, and two of them can be added.
const UNREACHED: u32 = (u32::MAX - ROUNDING) / 2;

/// A bound on the summed rounding errors of a path, in steps. A search is pruned only by a path that is shorter by this
/// much. A path that ties may not be taut, and then no label would cover the nodes beyond it.
const ROUNDING: u32 = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// Hubs are numbered from the most travelled, and labels are in that order.
    pub hub: u32,
    /// In whole steps, so that ties are exact.
    pub distance: u32,
}

pub(super) struct Labels {
    /// For each node, its label.
    pub entries: Table<Entry>,
    /// For each entry, the node's place in `trees`.
    pub places: Table<u32>,
    /// Each hub's tree in turn.
    pub trees: Vec<TreeNode>,
    /// The length that distances are whole multiples of.
    pub step: f64,
}

impl Labels {
    /// `None` if they would be too many. `span` is the size of the field.
    pub fn new(roadmap: &Roadmap, span: f64) -> Option<Self> {
        let (count, mut search) = (roadmap.len(), Search::default());
        // Connectors of one end differ by less than a few spans, and must fit the same range.
        let step = longest_path(roadmap, &mut search).max(2.0 * span) * 1.01 / f64::from(UNREACHED);
        let mut dijkstra = PrunedDijkstra::new(roadmap, step);
        let (mut trees, mut waiting) = (Vec::new(), shuffled(count));
        while !waiting.is_empty() {
            let hubs = dijkstra.next_hubs(&mut waiting, &mut search);
            if trees.is_empty() && hubs.len() * count > MOST_EFFORT {
                return None;
            }
            for node in hubs {
                dijkstra.add_hub(node, &mut search, &mut trees);
                if trees.len() > MOST_ENTRIES {
                    return None;
                }
            }
        }

        let entries = dijkstra
            .labels
            .iter()
            .zip(0..)
            .flat_map(|(label, node)| label.iter().map(move |&entry| (node, entry)));
        let places = Table::new(count, trees.iter().map(|visit| visit.node).zip(0..));
        Some(Self { entries: Table::new(count, entries), places, trees, step })
    }
}

/// How a search came to a node.
#[derive(Clone, Default)]
struct Approach {
    /// The steps that keep the path taut.
    onward: Range<u32>,
    parent: u32,
}

/// Dijkstra's algorithm, pruned wherever the labels so far already give the distance.
struct PrunedDijkstra<'a> {
    roadmap: &'a Roadmap,
    steps_per_unit: f64,
    labels: Vec<Vec<Entry>>,
    hubs: u32,
    is_hub: Vec<bool>,
    /// From the present root to each hub.
    to_hubs: Vec<u32>,
    approaches: Vec<Approach>,
    /// What the present search has visited, each with its distance.
    tree: Vec<(TreeNode, u32)>,
}

impl<'a> PrunedDijkstra<'a> {
    fn new(roadmap: &'a Roadmap, step: f64) -> Self {
        let count = roadmap.len();
        Self {
            roadmap,
            steps_per_unit: 1.0 / step,
            labels: vec![Vec::new(); count],
            hubs: 0,
            is_hub: vec![false; count],
            to_hubs: vec![UNREACHED; count],
            approaches: vec![Approach::default(); count],
            tree: Vec::new(),
        }
    }

    fn spread(&mut self, root: u32, search: &mut Search) {
        self.labels[root as usize].iter().for_each(|entry| self.to_hubs[entry.hub as usize] = entry.distance);
        self.approaches[root as usize] = Approach { onward: self.roadmap.steps.range(root), parent: NONE };
        self.tree.clear();
        search.clear();
        search.seed(root, 0.0, 0.0);
        search.run(self, usize::MAX);
        self.labels[root as usize].iter().for_each(|entry| self.to_hubs[entry.hub as usize] = UNREACHED);
    }

    fn add_hub(&mut self, node: u32, search: &mut Search, trees: &mut Vec<TreeNode>) {
        self.spread(node, search);
        let first = trees.len() as u32;
        for &(visit, distance) in &self.tree {
            self.labels[visit.node as usize].push(Entry { hub: self.hubs, distance });
            trees.push(TreeNode { parent: visit.parent.saturating_add(first), ..visit });
        }
        self.hubs += 1;
        self.is_hub[node as usize] = true;
    }

    /// Takes the most travelled nodes out of `waiting`.
    fn next_hubs(&mut self, waiting: &mut Vec<u32>, search: &mut Search) -> Vec<u32> {
        let (count, mut sample, mut roots) = (self.labels.len(), Forest::default(), 0);
        while roots < waiting.len() && (sample.len() < SAMPLE_SIZE * count || roots < SAMPLE_TREES) {
            self.spread(waiting[roots], search);
            sample.add_tree(self.tree.iter().map(|&(visit, _)| visit));
            roots += 1;
        }
        // Once a sample has a tree for many of the nodes left, it is good enough to order them all.
        let share_left = if roots * 4 >= waiting.len() { 0.0 } else { SHARE_LEFT };
        waiting.rotate_left(roots);
        sample.most_travelled(waiting, count, share_left)
    }
}

impl Graph for PrunedDijkstra<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let (distance, Approach { onward, parent }) =
            (front.value() as u32, self.approaches[node as usize].clone());
        let is_covered =
            |entry: &Entry| self.to_hubs[entry.hub as usize] + entry.distance + ROUNDING < distance;
        // A taut path may be longer than any shortest one, by winding round an obstacle.
        if distance >= UNREACHED
            || self.is_hub[node as usize]
            || self.labels[node as usize].iter().any(is_covered)
        {
            return;
        }
        let place = self.tree.len() as u32;
        self.tree.push((TreeNode { node, parent }, distance));
        for step in self.roadmap.steps.slice(onward) {
            // No step has cost 0, so that a path never wanders among nodes at one place.
            let length = ((step.length * self.steps_per_unit + 0.5) as u32).max(1);
            front.offer(step.to, length.into(), || {
                self.approaches[step.to as usize] = Approach { onward: step.onward.clone(), parent: place };
                0.0
            });
        }
    }

    fn is_goal(&mut self, _: u32) -> bool {
        false
    }
}

/// The numbers below `count`, in an order that does not follow the outlines.
fn shuffled(count: usize) -> Vec<u32> {
    let mut nodes: Vec<_> = (0..count as u32).collect();
    nodes.sort_unstable_by_key(|node| node.wrapping_mul(0x9E37_79B9));
    nodes
}

/// A bound on the length of any shortest path.
fn longest_path(roadmap: &Roadmap, search: &mut Search) -> f64 {
    search.clear();
    for node in 0..roadmap.len() as u32 {
        if search.value(node).is_none() {
            search.seed(node, 0.0, 0.0);
            search.run(&mut &*roadmap, usize::MAX);
        }
    }
    2.0 * search.reached().iter().filter_map(|&node| search.value(node)).fold(0.0, f64::max)
}
