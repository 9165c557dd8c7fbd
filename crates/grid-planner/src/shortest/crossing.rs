//! The shortest route between two ends: A* over the vertices.

use std::cell::RefCell;

use wayfold_geom::Point;

use super::astar::{GOAL, Heuristic, Visits};
use super::ends::End;
use super::graph::TangentGraph;
use super::landmarks::Bound;
use crate::effort::{Meter, Stopped};
use crate::search::{Front, Graph, Progress, Search};
use crate::shortest::bloom_filter::BloomFilter;
use crate::shortest::table::NONE;
use crate::taut::{Contact, Tangent, normal};

/// The searches from the start and from the goal take turns, with this many expansions each. The second only serves to
/// find out early that the goal is enclosed.
const BATCHES: [usize; 2] = [128, 16];

thread_local! {
    static SCRATCH: RefCell<[(Visits, Search); 2]> = RefCell::default();
}

impl TangentGraph<'_> {
    /// The corners of a route that is at most `weight` times as long as the shortest, if there is any.
    pub fn contacts(
        &self,
        ends: [Point; 2],
        weight: f64,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Contact>>, Stopped> {
        if self.inflated.is_clear(ends[0], ends[1]) {
            return Ok(Some(Vec::new()));
        }
        let (from, to) = (&self.end(ends[0]), &self.end(ends[1]));
        let (length, direct) = self.between(from, to).unzip();
        SCRATCH.with_borrow_mut(|[forth, back]| {
            let mut forth = RouteSearch::new(self, [from, to], weight, length, forth);
            // With landmarks, both ends are known to be in one connected component.
            let mut back = forth
                .0
                .heuristic
                .bound
                .is_none()
                .then(|| RouteSearch::new(self, [to, from], weight, length, back));
            loop {
                for (way, attempt) in [Some(&mut forth), back.as_mut()].into_iter().flatten().enumerate() {
                    match attempt.1.run(&mut attempt.0, meter.allow(BATCHES[way])?) {
                        Progress::Paused => {}
                        Progress::Exhausted => return Ok(None),
                        Progress::Reached(_) => return Ok(attempt.0.contacts(way == 1).or(direct)),
                    }
                }
            }
        })
    }
}

struct RouteSearch<'a> {
    visits: &'a mut Visits,
    heuristic: ToGoal<'a>,
    ends: [&'a End; 2],
    /// The last visit and the connector of the best route so far.
    best: Option<(u32, usize)>,
}

struct ToGoal<'a> {
    graph: &'a TangentGraph<'a>,
    goal: Point,
    weight: f64,
    bound: Option<Bound<'a>>,
    connector_vertices: BloomFilter,
}

impl Heuristic for ToGoal<'_> {
    #[inline]
    fn may_end_at(&self, vertex: u32) -> bool {
        self.connector_vertices.may_hold(vertex)
    }

    #[inline]
    fn prefetch(&self, vertex: u32) -> u32 {
        self.bound.as_ref().map_or(0, |bound| bound.prefetch(vertex))
    }

    #[inline]
    fn remaining(&self, vertex: u32) -> f64 {
        let straight =
            || ((self.goal - self.graph.vertex(vertex).at).norm() - self.graph.inflated.radius).max(0.0);
        self.weight * self.bound.as_ref().map_or_else(straight, |bound| bound.least(vertex))
    }
}

impl<'a> RouteSearch<'a> {
    fn new(
        graph: &'a TangentGraph,
        ends: [&'a End; 2],
        weight: f64,
        known: Option<f64>,
        (visits, search): &'a mut (Visits, Search),
    ) -> (Self, &'a mut Search) {
        let bound = graph.lazy.landmarks.get().and_then(|landmarks| landmarks.bound(ends));
        let connector_vertices =
            BloomFilter::new(ends[1].connectors.iter().map(|connector| connector.vertex));
        let heuristic = ToGoal { graph, goal: ends[1].at, weight, bound, connector_vertices };
        visits.begin(graph, &ends[0].connectors, search, &heuristic);
        known.into_iter().for_each(|length| search.seed(GOAL, length, 0.0));
        (Self { visits, heuristic, ends, best: None }, search)
    }

    /// The best route over the vertices, from the first end or from the second.
    fn contacts(&self, is_reversed: bool) -> Option<Vec<Contact>> {
        let ((mut number, connector), graph) = (self.best?, self.heuristic.graph);
        // They are listed from the goal back to the start.
        let mut contacts: Vec<_> = self.ends[1].connectors[connector]
            .contacts
            .iter()
            .rev()
            .map(|contact| contact.reversed())
            .collect();
        loop {
            let visit = self.visits.all[number as usize];
            let last = contacts.last_mut()?;
            if visit.previous == NONE {
                let connector = &self.ends[0].connectors[number as usize].contacts;
                last.enter = connector[0].enter;
                contacts.extend(&connector[1..]);
                break;
            }
            let before = self.visits.all[visit.previous as usize];
            let (from, shift) = (
                graph.vertex(before.vertex),
                (visit.side.sign() - before.side.sign()) * graph.inflated.radius,
            );
            let direction = Tangent::new(graph.vertex(visit.vertex).at - from.at, shift).direction;
            last.enter = normal(direction, visit.side);
            let leave = normal(direction, before.side);
            contacts.push(Contact { corner: from.corner, enter: leave, leave });
            number = visit.previous;
        }
        if is_reversed {
            contacts.iter_mut().for_each(|contact| *contact = contact.reversed());
        } else {
            contacts.reverse();
        }
        Some(contacts)
    }
}

impl Graph for RouteSearch<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let Some((number, visit)) = self.visits.undominated(node) else { return };
        if self.heuristic.may_end_at(visit.vertex) {
            for (i, connector) in self.ends[1]
                .connectors
                .iter()
                .enumerate()
                .filter(|(_, connector)| connector.vertex == visit.vertex)
            {
                let Some(length) = self.visits.leave(&visit, connector) else { continue };
                front.offer(GOAL, length - visit.length, || {
                    self.best = Some((number, i));
                    0.0
                });
            }
        }
        self.visits.expand(self.heuristic.graph, number, front, &self.heuristic);
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node == GOAL
    }
}
