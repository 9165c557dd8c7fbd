//! Turns a layout into the roadmap of one kind of vehicle.

use grid_planner::{HitchAngles, Pose, Segment};
use rustc_hash::FxHashMap;
use wayfold_geom::wrap;

use super::areas::Areas;
use super::roadmap::{LanePiece, Roadmap};
use super::stint::{Stint, cut};
use crate::graph::{LaneGraph, Terminal};

/// In metres: how far a vehicle or a station may be from a node and still count as on it.
pub const ON_NODE: f64 = 0.1;

/// The same in radians: 5°.
const ALIGNED: f64 = 0.0873;

/// A turn on the spot belongs to the step that follows it, or to the step that ends at a station. So every step drives,
/// and is an edge of a VDA 5050 order.
pub(crate) struct LaneRoadmap<'a> {
    pub roadmap: Roadmap,
    graph: &'a LaneGraph<'a>,
    areas: &'a mut Areas,
    /// For each lane, its pieces, each with the spot at its end.
    pieces: Vec<Vec<(Vec<Stint>, u32)>>,
    /// For each lane, the spots from which it is entered, and the stands at its end. Each has the turn that is made there.
    joins: Vec<[Vec<(u32, f64)>; 2]>,
    standing: FxHashMap<[i64; 3], u32>,
    stands: Vec<u32>,
}

impl<'a> LaneRoadmap<'a> {
    pub fn new(graph: &'a LaneGraph<'a>, areas: &'a mut Areas, longest_piece: f64) -> Self {
        let (lanes, roadmap) = (&graph.layout.lanes, Roadmap::new(graph.driver.robot, None));
        let joins = vec![Default::default(); lanes.len()];
        let mut this = Self {
            roadmap,
            graph,
            areas,
            pieces: Vec::new(),
            joins,
            standing: FxHashMap::default(),
            stands: Vec::new(),
        };
        for (number, lane) in lanes.iter().enumerate() {
            let stints = this.stints(number);
            let pieces = if stints.is_empty() { Vec::new() } else { cut(&stints, longest_piece) };
            let count = pieces.len();
            let with_spot = |(i, piece): (usize, Vec<Stint>)| {
                let last = piece[piece.len() - 1];
                (
                    piece,
                    this.add_spot(
                        last.segment.end_pose(),
                        (i + 1 == count).then_some(lane.ends[1]),
                        Some(last),
                    ),
                )
            };
            let pieces: Vec<_> = pieces.into_iter().enumerate().map(with_spot).collect();
            for &(_, end) in pieces.last().into_iter() {
                graph.next[number].iter().for_each(|&(next, turn)| this.joins[next][0].push((end, turn)));
            }
            this.pieces.push(pieces);
        }
        this
    }

    fn stints(&self, lane: usize) -> Vec<Stint> {
        let (driver, robot) = (self.graph.driver, self.graph.driver.robot);
        let stint = |(segment, limit): (Segment, f64)| {
            let swing = [0.0, 1.0].map(|at| robot.swing(&segment, at, HitchAngles::default()));
            let in_zones = driver.zone_limit(&[segment]).map_or(limit, |it| it / swing[0].max(swing[1]));
            Stint::new(robot, segment, limit.min(in_zones))
        };
        let segments = self.graph.speeds[lane].into_iter().flat_map(|_| self.graph.limited_segments(lane));
        segments.filter(|it| it.0.length > 0.0).map(stint).collect()
    }

    fn add_spot(&mut self, pose: Pose, node: Option<usize>, arrival: Option<Stint>) -> u32 {
        // Within the rounding that swept areas allow for.
        let key =
            [pose.position.x, pose.position.y, wrap(pose.heading) * 10.0].map(|it| (it * 1e7).round() as i64);
        let area = *self.standing.entry(key).or_insert_with(|| self.roadmap.standing(self.areas, pose));
        self.roadmap.add_spot(pose, area, node, arrival)
    }

    /// The spot in which a vehicle stands on a node. If it has no heading, there is one for each lane that arrives.
    pub fn stands(&mut self, node: usize, heading: Option<f64>) -> Vec<u32> {
        let arrivals = self.graph.lanes_at[node][1].iter().filter(|&&lane| !self.pieces[lane].is_empty());
        let headings = arrivals.map(|&lane| self.graph.layout.lanes[lane].end_pose().heading);
        let headings: Vec<_> = heading.map_or_else(|| headings.collect(), |it| vec![it]);
        let mut stands: Vec<_> = headings.into_iter().map(|it| self.stand(node, it)).collect();
        stands.dedup();
        stands
    }

    fn stand(&mut self, node: usize, heading: f64) -> u32 {
        let is_same = |&it: &u32| {
            let spot = self.roadmap.spot(it);
            spot.node == Some(node) && wrap(spot.pose.heading - heading).abs() < 1e-6
        };
        if let Some(known) = self.stands.iter().copied().find(is_same) {
            return known;
        }
        let spot = self.add_spot(
            Pose { position: self.graph.layout.nodes[node].position, heading },
            Some(node),
            None,
        );
        for end in 0..2 {
            for (lane, turn) in
                self.graph.lanes_of(&Terminal { nodes: vec![node], heading: Some(heading) }, end)
            {
                self.joins[lane][end].push((spot, turn));
            }
        }
        self.stands.push(spot);
        spot
    }

    /// The spot of a vehicle that stands in this pose: on a node, or between two pieces of a lane.
    pub fn spot_at(&mut self, pose: Pose) -> Option<u32> {
        let distance = |place: grid_planner::Point| (place - pose.position).norm();
        let misfit = |&it: &u32| {
            let own = self.roadmap.spot(it).pose;
            (distance(own.position) / ON_NODE).max(wrap(own.heading - pose.heading).abs() / ALIGNED)
        };
        let best = |spots: &mut dyn Iterator<Item = u32>| {
            spots.filter(|it| misfit(it) <= 1.0).min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
        };
        // On a node that it can leave, a vehicle gets a stand with its own heading. The end of a piece serves if that is nearer,
        // or if there is no such node.
        let nodes = &self.graph.layout.nodes;
        let near = (0..nodes.len()).filter(|&it| distance(nodes[it].position) <= ON_NODE);
        let leaves = |&node: &usize| {
            !self.graph.lanes_of(&Terminal { nodes: vec![node], heading: Some(pose.heading) }, 0).is_empty()
        };
        let node = near
            .filter(leaves)
            .min_by(|&a, &b| distance(nodes[a].position).total_cmp(&distance(nodes[b].position)));
        let known = best(&mut self.stands.iter().copied()).filter(|it| node.is_none() || misfit(it) < 1e-3);
        let passed = best(&mut (0..self.roadmap.spots.len() as u32)).filter(|it| {
            node.is_none_or(|node| misfit(it) < distance(nodes[node].position) / ON_NODE - 1e-3)
        });
        known.or(passed).or_else(|| node.map(|node| self.stand(node, pose.heading)))
    }

    /// The spot of a vehicle that has been driving, and whether it is adrift. If it is, the spot is joined to no other.
    pub fn found_at(&mut self, pose: Pose) -> (u32, bool) {
        let near = self.spot_at(pose);
        let holds = |&it: &u32| {
            self.roadmap
                .is_within(&[self.areas.get(self.roadmap.spot(it).area)], self.roadmap.body.outline(pose))
        };
        near.filter(holds).map_or_else(|| (self.add_spot(pose, None, None), true), |it| (it, false))
    }

    /// Adds the steps, once all the stands are known.
    pub fn finish(mut self) -> Roadmap {
        let mut swept = FxHashMap::default();
        for (lane, pieces) in self.pieces.iter().enumerate() {
            for (piece, (stints, end)) in pieces.iter().enumerate() {
                let starts =
                    if piece == 0 { self.joins[lane][0].clone() } else { vec![(pieces[piece - 1].1, 0.0)] };
                let stands = self.joins[lane][1].iter().filter(|_| piece + 1 == pieces.len());
                let ends: Vec<_> = stands.copied().chain([(*end, 0.0)]).collect();
                for (&(from, before), &(to, after)) in
                    starts.iter().flat_map(|a| ends.iter().map(move |b| (a, b)))
                {
                    let first = stints[0].segment.start_pose();
                    let turns = [
                        (Pose { heading: first.heading - before, ..first }, before),
                        (self.roadmap.spot(*end).pose, after),
                    ];
                    let [before, after] =
                        turns.map(|(pose, turn)| (turn != 0.0).then(|| self.spin(lane, pose, turn)));
                    let all: Vec<_> = before.into_iter().chain(stints.iter().copied()).chain(after).collect();
                    let (ends, key) = ([from, to], LanePiece { lane, piece, pieces: pieces.len() });
                    let shape = (
                        key,
                        ends.map(|it| self.roadmap.spot(it).area),
                        turns.map(|it| (it.1 * 1e6).round() as i64),
                    );
                    let area =
                        *swept.entry(shape).or_insert_with(|| self.roadmap.swept(self.areas, ends, &all));
                    self.roadmap.add_step(ends, area, all.into(), Some(key));
                }
            }
        }
        self.roadmap
    }

    fn spin(&self, lane: usize, from: Pose, turn: f64) -> Stint {
        let driver = self.graph.driver;
        let limits = [
            self.graph.access(lane).and_then(|it| it.max_turn_rate),
            driver.turn_rate_limit([from.position; 2]),
        ];
        Stint::new(
            driver.robot,
            driver.spin(from, turn),
            limits.into_iter().flatten().filter(|&it| it > 0.0).fold(f64::MAX, f64::min),
        )
    }
}
