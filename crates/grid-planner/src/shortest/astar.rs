//! A* over the lazy graph, which follows only taut paths.
//!
//! The nodes of the search are *visits* to a vertex, so a vertex that is reached again by a shorter path is expanded
//! again. The heuristic therefore need only be admissible, and not consistent.

use std::hint::black_box;

use wayfold_geom::Side;

use super::ends::Connector;
use super::graph::{Step, TangentGraph};
use super::steps::ARCS_APART;
use crate::inflated::slack;
use crate::search::{Front, Search};
use crate::shortest::table::NONE;

/// How wrong a difference of bearings may be.
pub(super) const BEARING_ERROR: f64 = 1e-6;

/// How far a robot may turn away from a corner and still count as taut. After a tie in length, a point's path may do so
/// a little.
pub(super) fn leeway(radius: f64) -> f64 {
    if radius == 0.0 { 1e-3 } else { slack(radius) }
}

/// A taut path to a vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub length: f64,
    pub vertex: u32,
    pub bearing: f32,
    pub side: Side,
    /// The visit that this one goes on from. The first ones are the connectors, in order, and have none.
    pub previous: u32,
    /// For a disc, the visit to the same vertex before this one.
    rival: u32,
}

/// The heuristic and the goal test of a search.
pub(super) trait Heuristic {
    /// A lower bound on the length from a vertex to the goal, times the weight that the tolerance allows.
    fn remaining(&self, vertex: u32) -> f64;

    /// False only if the goal has no connector at this vertex.
    fn may_end_at(&self, vertex: u32) -> bool;

    /// Prefetches the memory that [`Self::remaining`] reads.
    fn prefetch(&self, _vertex: u32) -> u32 {
        0
    }
}

/// What a search has found. Its memory is kept from query to query.
#[derive(Default)]
pub(super) struct Visits {
    pub all: Vec<Visit>,
    /// For each vertex, one more than the number of its latest visit, or 0.
    latest: Vec<u32>,
    /// The taut steps from the present visit. Each length includes the arc round the corner before the step.
    onward: Vec<Step>,
    radius: f64,
    /// How far a robot may turn the wrong way.
    slack: f64,
}

impl Visits {
    /// Starts a search at an end's connectors.
    pub fn begin(
        &mut self,
        graph: &TangentGraph,
        connectors: &[Connector],
        search: &mut Search,
        heuristic: &impl Heuristic,
    ) {
        self.all.drain(..).for_each(|visit| self.latest[visit.vertex as usize] = 0);
        if self.latest.len() < graph.lazy.most_vertices {
            // Fresh zeroes take no memory until they are written to.
            self.latest = vec![0; 2 * graph.lazy.most_vertices];
        }
        self.radius = graph.inflated.radius;
        self.slack = leeway(self.radius);
        search.clear();
        for &Connector { vertex, side, bearing, length, .. } in connectors {
            let visit = Visit { length, vertex, bearing, side, previous: NONE, rival: NONE };
            if self.is_dominated(&visit, NONE) {
                self.all.push(visit);
            } else {
                search.seed(node(self.add(visit)), length, heuristic.remaining(vertex));
            }
        }
    }

    /// The visit that a node stands for, unless a later one has dominated it.
    #[inline]
    pub fn undominated(&self, node: u32) -> Option<(u32, Visit)> {
        let (number, visit) = (node - 1, self.all[node as usize - 1]);
        (self.latest[visit.vertex as usize] == node || !self.is_dominated(&visit, number))
            .then_some((number, visit))
    }

    /// Offers the steps that keep the way taut.
    #[inline]
    pub fn expand(
        &mut self,
        graph: &TangentGraph,
        number: u32,
        front: &mut Front,
        heuristic: &impl Heuristic,
    ) {
        let from = self.all[number as usize];
        self.onward.clear();
        for step in graph.steps_on(from.vertex, from.side).iter().filter(|step| step.sides[0] == from.side) {
            let rolled =
                self.roll(&from, step.bearings[0]).filter(|_| !step.is_last || heuristic.may_end_at(step.to));
            self.onward.extend(rolled.map(|rolled| Step { length: rolled + step.length, ..*step }));
        }
        // Prefetching for all steps at once hides the latency of memory on a large field.
        black_box(
            self.onward
                .iter()
                .fold(0, |all, step| all ^ heuristic.prefetch(step.to) ^ graph.vertex(step.to).corner),
        );
        for i in 0..self.onward.len() {
            let Step { length: cost, to: vertex, bearings: [_, bearing], sides: [_, side], .. } =
                self.onward[i];
            let visit =
                Visit { length: from.length + cost, vertex, bearing, side, previous: number, rival: NONE };
            if !self.is_dominated(&visit, NONE) {
                front.offer(node(self.add(visit)), cost, || heuristic.remaining(vertex));
            }
        }
    }

    /// The length of the route that leaves a visit by another end's connector, if it can.
    #[inline]
    pub fn leave(&self, visit: &Visit, connector: &Connector) -> Option<f64> {
        let rolled = match self.radius {
            0.0 => 0.0,
            _ => self.roll(visit, connector.bearing).filter(|_| connector.side != visit.side)?,
        };
        Some(visit.length + rolled + connector.length)
    }

    /// The length of the arc round the corner to a bearing, unless that is behind the robot or on another arc.
    #[inline]
    fn roll(&self, from: &Visit, bearing: f32) -> Option<f64> {
        let angle = from.side.sign() * f64::from(bearing - from.bearing);
        (-self.slack..f64::from(ARCS_APART / 2.0)).contains(&angle).then(|| self.radius * angle.abs())
    }

    /// Whether a visit later than number `since` reaches the same place on the vertex's circle with no greater length.
    #[inline]
    fn is_dominated(&self, visit: &Visit, since: u32) -> bool {
        let mut rival = self.latest[visit.vertex as usize].wrapping_sub(1);
        while rival != NONE && rival != since {
            let other = &self.all[rival as usize];
            if self.radius == 0.0 {
                return other.length <= visit.length;
            }
            // A rival that would have to roll backwards must be strictly shorter. Then neither is on the shortest
            // route.
            let angle = other.side.sign() * f64::from(visit.bearing - other.bearing);
            let margin = if other.side == visit.side && angle >= 0.0 {
                -1e-9
            } else {
                1e-9 + BEARING_ERROR * self.radius
            };
            if angle.abs() < f64::from(ARCS_APART / 2.0)
                && visit.length - other.length >= self.radius * angle.abs() + margin
            {
                return true;
            }
            rival = other.rival;
        }
        false
    }

    #[inline]
    fn add(&mut self, visit: Visit) -> u32 {
        let number = self.all.len() as u32;
        let rival = std::mem::replace(&mut self.latest[visit.vertex as usize], number + 1).wrapping_sub(1);
        self.all.push(Visit { rival, ..visit });
        number
    }
}

/// The search's node for the goal.
pub(super) const GOAL: u32 = 0;

fn node(visit: u32) -> u32 {
    visit + 1
}
