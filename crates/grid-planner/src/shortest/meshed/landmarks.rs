//! A* over a roadmap that is too large for hub labels, guided by [landmarks](crate::shortest::landmarks).

use std::ops::Range;

use wayfold_geom::Point;

use super::roadmap::{Crossing, Roadmap, Spur};
use crate::groups::Groups;
use crate::grown::Grown;
use crate::search::{Front, Graph, Progress, Search};
use crate::shortest::landmarks::GoalRange;
use crate::shortest::sieve::Sieve;

const LANDMARKS: usize = 16;

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row([f32; LANDMARKS]);

pub(super) struct Landmarks {
    /// For each node; 0 where the landmarks cannot reach.
    distances: Vec<Row>,
    places: Vec<Point>,
    /// Nodes have the same one if a path joins them.
    parts: Vec<u32>,
}

impl Landmarks {
    pub fn new(grown: &Grown, roadmap: &Roadmap) -> Self {
        let count = roadmap.len();
        let mut groups = Groups::new(count);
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
            .map(|node| grown.walls.corner(node.corner) + node.normal * grown.radius);
        Self { distances, places: places.collect(), parts }
    }

    /// The best crossing to `goal`. Its nodes are added to `path`.
    pub fn cross(
        &self,
        roadmap: &Roadmap,
        [on, off]: [&[Spur]; 2],
        goal: Point,
        (search, onward): (&mut Search, &mut Vec<Range<u32>>),
        path: &mut Vec<u32>,
    ) -> Option<Crossing> {
        onward.resize(onward.len().max(roadmap.len()), 0..0);
        let mut to_goal = ToGoal::new(self, roadmap, off, goal, onward);
        let is_joined =
            |spur: &&Spur| off.iter().any(|o| self.parts[o.node as usize] == self.parts[spur.node as usize]);
        search.clear();
        for spur in on.iter().filter(is_joined) {
            search.seed(spur.node, spur.length, to_goal.estimate(spur.node));
        }
        let Progress::Reached(end) = search.run(&mut to_goal, usize::MAX) else { return None };
        path.extend(search.back_trace(end).skip(1));
        path.reverse();
        let best_at = |spurs: &[Spur], node: u32| {
            (0..spurs.len())
                .filter(|&i| spurs[i].node == node)
                .min_by(|&a, &b| spurs[a].length.total_cmp(&spurs[b].length))
        };
        Some(Crossing {
            spurs: [best_at(on, *path.first()?)?, best_at(off, *path.last()?)?],
            length: search.value(end)?,
        })
    }
}

/// The roadmap with one more node, the goal, which the spurs lead to.
struct ToGoal<'a> {
    landmarks: &'a Landmarks,
    roadmap: &'a Roadmap,
    spurs: &'a [Spur],
    spur_nodes: Sieve,
    goal: Point,
    /// For each node reached, the steps that keep the path to it taut.
    onward: &'a mut [Range<u32>],
    range: GoalRange<LANDMARKS>,
}

impl<'a> ToGoal<'a> {
    fn new(
        landmarks: &'a Landmarks,
        roadmap: &'a Roadmap,
        spurs: &'a [Spur],
        goal: Point,
        onward: &'a mut [Range<u32>],
    ) -> Self {
        let range = GoalRange::new(
            spurs.iter().map(|spur| (&landmarks.distances[spur.node as usize].0, spur.length)),
        );
        let spur_nodes = Sieve::new(spurs.iter().map(|spur| spur.node));
        Self { landmarks, roadmap, spurs, spur_nodes, goal, onward, range }
    }

    #[inline(always)]
    fn estimate(&self, node: u32) -> f64 {
        let bound = self.range.least(&self.landmarks.distances[node as usize].0);
        (self.goal - self.landmarks.places[node as usize]).norm_squared().sqrt().max(bound)
    }
}

impl Graph for ToGoal<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let steps = &self.roadmap.steps;
        let onward =
            if front.previous().is_some() { self.onward[node as usize].clone() } else { steps.range(node) };
        for step in steps.slice(onward) {
            if step.onward.is_empty() && !self.spur_nodes.may_hold(step.to) {
                continue;
            }
            front.offer(step.to, step.length, || {
                self.onward[step.to as usize] = step.onward.clone();
                self.estimate(step.to)
            });
        }
        if self.spur_nodes.may_hold(node) {
            for spur in self.spurs.iter().filter(|spur| spur.node == node) {
                front.offer(self.roadmap.len() as u32, spur.length, || 0.0);
            }
        }
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node as usize == self.roadmap.len()
    }
}
