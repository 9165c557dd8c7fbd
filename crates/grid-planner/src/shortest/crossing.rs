//! The shortest path between two ends that uses a vertex: A* from the first end's connectors to the second's.

use std::cell::RefCell;

use wayfold_geom::{Point, Vector};

use super::astar::{GOAL, Heuristic, Visit, Visits};
use super::bloom_filter::BloomFilter;
use super::graph::{StepGraph, Terminal};
use super::landmarks::{Bound, Landmarks};
use super::table::NONE;
use crate::effort::{Meter, Stopped};
use crate::search::{Front, Graph, Progress, Search};
use crate::taut::{Contact, normal};

/// The searches from the start and from the goal take turns, with this many expansions each. The second only serves to
/// find out early that the goal is enclosed.
const BATCHES: [usize; 2] = [128, 16];

thread_local! {
    static SCRATCH: RefCell<[(Visits, Search); 2]> = RefCell::default();
}

/// The best path over the graph: the arrival that it takes at each end, and its whole length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub arrivals: [u32; 2],
    pub length: f64,
}

/// What a search is asked for.
pub(super) struct Trip<'a> {
    pub ends: [&'a Terminal<'a>; 2],
    /// The length of a route that is known already. Only a shorter one is wanted.
    pub known: Option<f64>,
    /// The path may be this many times as long as the shortest.
    pub weight: f64,
}

impl Trip<'_> {
    /// The crossing, if there is one. Its corners are added to `path`.
    pub fn cross(
        &self,
        graph: &impl StepGraph,
        landmarks: Option<&Landmarks>,
        meter: &mut Meter,
        path: &mut Vec<Contact>,
    ) -> Result<Option<Crossing>, Stopped> {
        let [from, to] = self.ends;
        SCRATCH.with_borrow_mut(|[forth, back]| {
            let mut forth = self.begin(graph, landmarks, [from, to], forth);
            // With landmarks, both ends are known to be in one connected component.
            let mut back =
                forth.0.heuristic.bound.is_none().then(|| self.begin(graph, None, [to, from], back));
            loop {
                for (way, attempt) in [Some(&mut forth), back.as_mut()].into_iter().flatten().enumerate() {
                    match attempt.1.run(&mut attempt.0, meter.allow(BATCHES[way])?) {
                        Progress::Paused => {}
                        Progress::Exhausted => return Ok(None),
                        Progress::Reached(_) => return Ok(attempt.0.trace(way == 1, path)),
                    }
                }
            }
        })
    }

    fn begin<'a, G: StepGraph>(
        &self,
        graph: &'a G,
        landmarks: Option<&'a Landmarks>,
        ends: [&'a Terminal<'a>; 2],
        (visits, search): &'a mut (Visits, Search),
    ) -> (RouteSearch<'a, G>, &'a mut Search) {
        let heuristic = ToGoal::new(graph, landmarks, ends, self.weight);
        visits.begin(graph, ends[0].connectors, search, &heuristic);
        self.known.into_iter().for_each(|length| search.seed(GOAL, length, 0.0));
        (RouteSearch { visits, heuristic, ends, best: None }, search)
    }
}

/// The heuristic for one goal: by landmarks if they reach it, and else the straight line.
pub(super) struct ToGoal<'a, G> {
    graph: &'a G,
    goal: Point,
    weight: f64,
    bound: Option<Bound<'a>>,
    connector_vertices: BloomFilter,
}

impl<'a, G: StepGraph> ToGoal<'a, G> {
    pub fn new(graph: &'a G, landmarks: Option<&'a Landmarks>, ends: [&Terminal; 2], weight: f64) -> Self {
        let bound = landmarks.and_then(|landmarks| landmarks.bound(ends));
        let connector_vertices =
            BloomFilter::new(ends[1].connectors.iter().map(|connector| connector.vertex));
        Self { graph, goal: ends[1].at, weight, bound, connector_vertices }
    }
}

impl<G: StepGraph> Heuristic for ToGoal<'_, G> {
    #[inline]
    fn may_end_at(&self, vertex: u32) -> bool {
        self.connector_vertices.may_hold(vertex)
    }

    #[inline]
    fn prefetch(&self, vertex: u32) -> u32 {
        self.graph.corner(vertex).1 ^ self.bound.as_ref().map_or(0, |bound| bound.prefetch(vertex))
    }

    /// The straight line begins where the robot is. From the corner less the radius, it would let a search among small
    /// obstacles spread far to both sides.
    #[inline(always)]
    fn remaining(&self, &Visit { vertex, normal: [x, y], .. }: &Visit) -> f64 {
        let at = self.graph.corner(vertex).0 + Vector::new(x.into(), y.into()) * self.graph.inflated().radius;
        let straight = (self.goal - at).norm_squared().sqrt();
        let least = self.bound.as_ref().map_or(0.0, |bound| bound.least(vertex));
        self.weight * if straight > least { straight } else { least }
    }
}

struct RouteSearch<'a, G> {
    visits: &'a mut Visits,
    heuristic: ToGoal<'a, G>,
    ends: [&'a Terminal<'a>; 2],
    /// Of the best path so far: its last visit, its arrival at the goal's end, and its length.
    best: Option<(u32, u32, f64)>,
}

impl<G: StepGraph> RouteSearch<'_, G> {
    /// The best path, from the first end or from the second. How it enters its first corner and leaves its last is for the
    /// connectors to say.
    fn trace(&self, is_reversed: bool, path: &mut Vec<Contact>) -> Option<Crossing> {
        let ((mut number, last, length), graph) = (self.best?, self.heuristic.graph);
        let mut leave = Vector::zeros();
        // The corners are found from the goal back to the start.
        while let visit = self.visits.all[number as usize]
            && visit.previous != NONE
        {
            let (before, corner) = (self.visits.all[visit.previous as usize], graph.corner(visit.vertex).1);
            let direction = visit.direction_from(&before, graph);
            path.push(Contact { corner, enter: normal(direction, visit.side), leave });
            (number, leave) = (visit.previous, normal(direction, before.side));
        }
        let first = self.ends[0].connectors[number as usize];
        path.push(Contact { corner: graph.corner(first.vertex).1, enter: leave, leave });
        if is_reversed {
            path.iter_mut().for_each(|contact| *contact = contact.reversed());
            return Some(Crossing { arrivals: [last, first.arrival], length });
        }
        path.reverse();
        Some(Crossing { arrivals: [first.arrival, last], length })
    }
}

impl<G: StepGraph> Graph for RouteSearch<'_, G> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let [start, goal] = self.ends;
        let Some((number, visit)) = self.visits.admit(node, start) else { return };
        if self.heuristic.may_end_at(visit.vertex) {
            for connector in goal.connectors.iter().filter(|connector| connector.vertex == visit.vertex) {
                if front.improves(GOAL, connector.length)
                    && let Some(bearing) = (goal.check)(connector)
                    && let Some(rest) = self.visits.leave(&visit, connector, bearing)
                {
                    front.offer(GOAL, rest, || {
                        self.best = Some((number, connector.arrival, visit.length + rest));
                        0.0
                    });
                }
            }
        }
        self.visits.expand(self.heuristic.graph, number, front, &self.heuristic);
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node == GOAL
    }
}
