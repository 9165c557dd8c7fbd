//! A* over the tangent graph, which follows only taut paths.
//!
//! The nodes of the search are *visits* to a vertex, so a vertex that is reached again by a shorter path is expanded
//! again. The heuristic therefore need only be admissible, and not consistent.

use std::hint::black_box;

use wayfold_geom::{Side, Vector};

use super::graph::{ARCS_APART, BEARING_ERROR, Connector, Step, StepGraph, Terminal, leeway};
use super::table::NONE;
use crate::search::{Front, Search};
use crate::taut::{Tangent, normal};

/// A taut path to a vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub length: f64,
    pub vertex: u32,
    pub bearing: f32,
    /// For a disc, the normal at that bearing.
    pub normal: [f32; 2],
    pub side: Side,
    /// The visit that this one goes on from. The first ones are the connectors, in order, and have none.
    pub previous: u32,
    /// For a disc, the visit to the same vertex before this one.
    rival: u32,
}

impl Visit {
    /// How far the robot must roll on to come to a bearing.
    #[inline]
    fn angle_to(&self, bearing: f32) -> f64 {
        self.side.sign() * f64::from(bearing - self.bearing)
    }

    /// The direction of the step that comes here from another visit.
    #[inline]
    pub fn direction_from(&self, before: &Self, graph: &impl StepGraph) -> Vector {
        let shift = (self.side.sign() - before.side.sign()) * graph.inflated().radius;
        Tangent::new(graph.corner(self.vertex).0 - graph.corner(before.vertex).0, shift).direction
    }
}

/// The heuristic and the goal test of a search.
pub(super) trait Heuristic {
    /// A lower bound on the length from a visit to the goal, times the weight that the tolerance allows.
    fn remaining(&self, visit: &Visit) -> f64;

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
    radius: f64,
    /// How far a robot may turn the wrong way.
    slack: f64,
}

impl Visits {
    /// Starts a search at an end's connectors.
    pub fn begin(
        &mut self,
        graph: &impl StepGraph,
        connectors: &[Connector],
        search: &mut Search,
        heuristic: &impl Heuristic,
    ) {
        self.all.drain(..).for_each(|visit| self.latest[visit.vertex as usize] = 0);
        if self.latest.len() < graph.most_vertices() {
            // Fresh zeroes take no memory until they are written to.
            self.latest = vec![0; 2 * graph.most_vertices()];
        }
        self.radius = graph.inflated().radius;
        self.slack = leeway(self.radius);
        search.clear();
        for &Connector { vertex, side, length, normal, .. } in connectors {
            let visit = Visit { length, vertex, bearing: 0.0, normal, side, previous: NONE, rival: NONE };
            search.seed(node(self.all.len() as u32), length, heuristic.remaining(&visit));
            self.all.push(visit);
        }
    }

    /// The visit that a node stands for, unless another dominates it or it is a blocked connector of `start`. A connector
    /// dominates nothing until it has been checked here.
    #[inline]
    pub fn admit(&mut self, node: u32, start: &Terminal) -> Option<(u32, Visit)> {
        let (number, mut visit) = (node - 1, self.all[node as usize - 1]);
        let Some(connector) = start.connectors.get(number as usize) else {
            return (self.latest[visit.vertex as usize] == node || !self.is_dominated(&visit, number))
                .then_some((number, visit));
        };
        visit.bearing = (start.check)(connector)?;
        (!self.is_dominated(&visit, NONE)).then(|| {
            self.all[number as usize] = self.ranked(visit, number);
            (number, visit)
        })
    }

    /// Offers the steps that keep the way taut.
    #[inline]
    pub fn expand(
        &mut self,
        graph: &impl StepGraph,
        number: u32,
        front: &mut Front,
        heuristic: &impl Heuristic,
    ) {
        let (from, first) = (self.all[number as usize], self.all.len());
        for step in graph.steps_on(from.vertex, from.side) {
            let &Step { to: vertex, bearings: [leaving, bearing], sides: [_, side], .. } = step;
            let angle = from.angle_to(leaving);
            if angle < -self.slack {
                break;
            }
            let length = from.length + (self.radius * angle.abs() + step.length);
            let visit =
                Visit { length, vertex, bearing, normal: [0.0; 2], side, previous: number, rival: NONE };
            if angle < f64::from(ARCS_APART / 2.0)
                && (!step.is_last || heuristic.may_end_at(vertex))
                && !self.is_dominated(&visit, NONE)
            {
                self.add(visit);
            }
        }
        // Prefetching for all steps at once hides the latency of memory on a large field.
        black_box(self.all[first..].iter().fold(0, |all, visit| all ^ heuristic.prefetch(visit.vertex)));
        for (visit, number) in self.all[first..].iter_mut().zip(first as u32..) {
            if self.radius > 0.0 {
                visit.normal = normal(visit.direction_from(&from, graph), visit.side).cast().into();
            }
            front.offer(node(number), visit.length - from.length, || heuristic.remaining(visit));
        }
    }

    /// The length from a visit to another end, by a connector that arrives at this bearing. `None` if a disc would have to
    /// roll backwards, or on to another arc.
    #[inline]
    pub fn leave(&self, visit: &Visit, connector: &Connector, bearing: f32) -> Option<f64> {
        let angle = visit.angle_to(bearing);
        let rolls =
            connector.side != visit.side && (-self.slack..f64::from(ARCS_APART / 2.0)).contains(&angle);
        (self.radius == 0.0 || rolls).then(|| self.radius * angle.abs() + connector.length)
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
            let angle = other.angle_to(visit.bearing);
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
    fn add(&mut self, visit: Visit) {
        let visit = self.ranked(visit, self.all.len() as u32);
        self.all.push(visit);
    }

    /// Makes a visit the latest at its vertex.
    #[inline]
    fn ranked(&mut self, visit: Visit, number: u32) -> Visit {
        let rival = std::mem::replace(&mut self.latest[visit.vertex as usize], node(number)).wrapping_sub(1);
        Visit { rival, ..visit }
    }
}

/// The search's node for the goal.
pub(super) const GOAL: u32 = 0;

fn node(visit: u32) -> u32 {
    visit + 1
}
