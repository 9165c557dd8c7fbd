//! A* over a roadmap that is too large for hub labels, guided by stored waves from a few landmarks.

use std::ops::Range;

use wayfold_geom::Point;

use super::roadmap::{Crossing, Ramp, Roadmap};
use crate::groups::Groups;
use crate::grown::Grown;
use crate::search::{Front, Graph, Progress, Search};

const LANDMARKS: usize = 16;

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Distances([f32; LANDMARKS]);

pub(super) struct Landmarks {
    /// For each node; 0 where the landmarks cannot reach.
    distances: Vec<Distances>,
    places: Vec<Point>,
    /// Nodes have the same one if a path joins them.
    parts: Vec<u32>,
}

/// The roadmap as a graph without a goal.
pub(super) struct Flood<'a>(pub &'a Roadmap);

impl Graph for Flood<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        self.0.steps.row(node).iter().for_each(|step| front.offer(step.to, step.length, || 0.0));
    }

    fn is_goal(&mut self, _: u32) -> bool {
        false
    }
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
        let (mut distances, mut search) = (vec![Distances::default(); count], Search::default());
        for round in 0..=LANDMARKS {
            search.clear();
            landmark.into_iter().for_each(|node| search.seed(node, 0.0, 0.0));
            search.run(&mut Flood(roadmap), usize::MAX);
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
        [on, off]: [&[Ramp]; 2],
        goal: Point,
        (search, onward): (&mut Search, &mut Vec<Range<u32>>),
        path: &mut Vec<u32>,
    ) -> Option<Crossing> {
        onward.resize(onward.len().max(roadmap.len()), 0..0);
        let mut guided = Guided::new(self, roadmap, off, goal, onward);
        let is_joined =
            |ramp: &&Ramp| off.iter().any(|o| self.parts[o.node as usize] == self.parts[ramp.node as usize]);
        search.clear();
        for ramp in on.iter().filter(is_joined) {
            search.seed(ramp.node, ramp.length, guided.estimate(ramp.node));
        }
        let Progress::Reached(end) = search.run(&mut guided, usize::MAX) else { return None };
        path.extend(search.back_trace(end).skip(1));
        path.reverse();
        let best_at = |ramps: &[Ramp], node: u32| {
            (0..ramps.len())
                .filter(|&i| ramps[i].node == node)
                .min_by(|&a, &b| ramps[a].length.total_cmp(&ramps[b].length))
        };
        Some(Crossing {
            ramps: [best_at(on, *path.first()?)?, best_at(off, *path.last()?)?],
            length: search.value(end)?,
        })
    }
}

/// The roadmap with one more node, the goal, which the ramps lead to.
struct Guided<'a> {
    landmarks: &'a Landmarks,
    roadmap: &'a Roadmap,
    ramps: &'a [Ramp],
    /// A bit for each ramp's node, to save looking through them at every node.
    ramp_bits: [u64; 16],
    goal: Point,
    /// For each node reached, the steps that keep the path to it taut.
    onward: &'a mut [Range<u32>],
    /// No path to the goal is shorter than by how much a node's distance lies outside this range.
    low: [f32; LANDMARKS],
    high: [f32; LANDMARKS],
}

impl<'a> Guided<'a> {
    fn new(
        landmarks: &'a Landmarks,
        roadmap: &'a Roadmap,
        ramps: &'a [Ramp],
        goal: Point,
        onward: &'a mut [Range<u32>],
    ) -> Self {
        let (mut low, mut high, mut ramp_bits) = ([f32::MAX; LANDMARKS], [f32::MIN; LANDMARKS], [0; 16]);
        for ramp in ramps {
            ramp_bits[ramp.node as usize / 64 % 16] |= 1 << (ramp.node % 64);
            for (i, distance) in landmarks.distances[ramp.node as usize].0.iter().enumerate() {
                low[i] = low[i].min(distance + ramp.length as f32);
                high[i] = high[i].max(distance - ramp.length as f32);
            }
        }
        Self { landmarks, roadmap, ramps, ramp_bits, goal, onward, low, high }
    }

    #[inline]
    fn may_have_ramp(&self, node: u32) -> bool {
        self.ramp_bits[node as usize / 64 % 16] >> (node % 64) & 1 == 1
    }

    #[inline(always)]
    fn estimate(&self, node: u32) -> f64 {
        // Unlike `f32::max`, this compiles to one vector instruction.
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let distances = &self.landmarks.distances[node as usize].0;
        let mut four = [0.0; 4];
        for i in 0..LANDMARKS {
            four[i % 4] =
                larger(four[i % 4], larger(self.low[i] - distances[i], distances[i] - self.high[i]));
        }
        let bound = larger(larger(four[0], four[1]), larger(four[2], four[3]));
        (self.goal - self.landmarks.places[node as usize]).norm_squared().sqrt().max(bound.into())
    }
}

impl Graph for Guided<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let steps = &self.roadmap.steps;
        let onward =
            if front.previous().is_some() { self.onward[node as usize].clone() } else { steps.range(node) };
        for step in steps.slice(onward) {
            if step.onward.is_empty() && !self.may_have_ramp(step.to) {
                continue;
            }
            front.offer(step.to, step.length, || {
                self.onward[step.to as usize] = step.onward.clone();
                self.estimate(step.to)
            });
        }
        if self.may_have_ramp(node) {
            for ramp in self.ramps.iter().filter(|ramp| ramp.node == node) {
                front.offer(self.roadmap.len() as u32, ramp.length, || 0.0);
            }
        }
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node as usize == self.roadmap.len()
    }
}
