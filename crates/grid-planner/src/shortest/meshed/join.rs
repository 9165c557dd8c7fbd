//! A query on a prepared field: joins the paths from the two ends, over the graph or at a corner they share.

use wayfold_geom::cross;

use super::hubs::HubTable;
use super::labelling::Labels;
use super::roadmap::{self, Roadmap};
use super::stored::{Stored, check};
use super::view::Opening;
use super::visibility::{Query, Visibility};
use super::windows::Windows;
use crate::effort::Effort;
use crate::search::Search;
use crate::shortest::bloom_filter::BloomFilter;
use crate::shortest::crossing::{Crossing, Trip};
use crate::shortest::explore::{Arrival, Ways};
use crate::shortest::graph::{Connector, Terminal};
use crate::shortest::table::NONE;
use crate::taut::{Contact, turn};

/// All that preparing stores.
pub(super) struct Prepared {
    pub speedup: Speedup,
    pub windows: Option<Windows>,
}

/// The method that finds shortest paths between corners.
pub(super) enum Speedup {
    Hubs(Roadmap, Labels),
    Landmarks(Stored),
}

/// Memory for a query to work in. Index 0 is for the start, and 1 for the goal.
#[derive(Default)]
pub(super) struct Join {
    pub ways: [Ways; 2],
    search: Search,
    openings: Vec<Opening>,
    to_nodes: [Vec<roadmap::Connector>; 2],
    to_vertices: [Vec<Connector>; 2],
    /// Routes on which the paths from the ends meet at a corner.
    meetings: Vec<Crossing>,
    table: HubTable,
    nodes: Vec<u32>,
    middle: Vec<Contact>,
}

impl Join {
    /// Adds the shortest route's corners to `contacts`, and returns its length, if there is a route.
    pub fn run(
        &mut self,
        prepared: &Prepared,
        queries: &[Query; 2],
        contacts: &mut Vec<Contact>,
    ) -> Option<f64> {
        let [in_pockets, _] = [0, 1].map(|end| self.explore(prepared, end, &queries[end]));
        self.find_meetings(&queries[0].visibility);
        let in_pockets = in_pockets.map(|goal| Crossing {
            arrivals: [goal, 0],
            length: self.ways[0].arrivals[goal as usize].length,
        });
        self.meetings.extend(in_pockets);
        self.middle.clear();
        let best = match &prepared.speedup {
            Speedup::Hubs(roadmap, labels) => self.by_hubs(roadmap, labels, queries),
            Speedup::Landmarks(stored) => self.by_search(stored, queries),
        }?;
        Ways::join(self.ways.each_ref(), best.arrivals, &self.middle, contacts);
        Some(best.length)
    }

    /// Finds the paths from one end, and returns the arrival at the other end if that was looked for and found.
    pub fn explore(&mut self, prepared: &Prepared, end: usize, query: &Query) -> Option<u32> {
        let ways = &mut self.ways[end];
        let Some(windows) = prepared.windows.as_ref().filter(|_| query.visibility.opened.pockets.is_empty())
        else {
            return ways.explore(query, &mut self.search, &mut self.openings);
        };
        ways.begin();
        windows.links(query.eyes[0], query.visibility.inflated.radius, |link, is_checked| {
            ways.add_first(link, is_checked)
        });
        None
    }

    fn by_hubs(&mut self, roadmap: &Roadmap, labels: &Labels, queries: &[Query; 2]) -> Option<Crossing> {
        for (end, query) in queries.iter().enumerate() {
            self.to_nodes[end].clear();
            self.to_nodes[end].extend(roadmap.connectors(&query.visibility, &self.ways[end]));
        }
        // A disc's first and last lines are checked only once they have won, since nearly all are clear.
        loop {
            self.nodes.clear();
            let crossing =
                labels.cross([&self.to_nodes[0], &self.to_nodes[1]], &mut self.table, &mut self.nodes);
            let meeting = self.meetings.iter().copied().min_by(|a, b| a.length.total_cmp(&b.length));
            let meeting =
                meeting.filter(|meeting| crossing.is_none_or(|crossing| meeting.length <= crossing.length));
            let (best, mut is_clear) = (meeting.or(crossing)?, true);
            for (end, arrival) in best.arrivals.into_iter().enumerate() {
                if !self.ways[end].check(&queries[end], arrival) {
                    self.to_nodes[end].retain(|connector| connector.arrival != arrival);
                    self.meetings.retain(|meeting| meeting.arrivals[end] != arrival);
                    is_clear = false;
                }
            }
            if is_clear {
                self.middle.extend(self.nodes.iter().filter(|_| meeting.is_none()).map(|&node| {
                    let node = &roadmap.nodes.items[node as usize];
                    Contact { corner: node.corner, enter: node.normal, leave: node.normal }
                }));
                return Some(best);
            }
        }
    }

    fn by_search(&mut self, Stored { graph, landmarks }: &Stored, queries: &[Query; 2]) -> Option<Crossing> {
        for (connectors, ways) in self.to_vertices.iter_mut().zip(&self.ways) {
            connectors.clear();
            connectors.extend(graph.connectors(ways));
        }
        self.meetings.sort_unstable_by(|a, b| a.length.total_cmp(&b.length));
        let ways = &self.ways;
        let is_clear =
            |meeting: &Crossing| (0..2).all(|end| ways[end].is_clear(&queries[end], meeting.arrivals[end]));
        let meeting = self.meetings.iter().copied().find(is_clear);
        let checks =
            [0, 1].map(|end| move |connector: &Connector| check(&queries[end], &ways[end], connector));
        let ends = [0, 1].map(|end| Terminal {
            at: queries[end].eyes[0].at,
            connectors: &self.to_vertices[end],
            check: &checks[end],
        });
        let trip = Trip { ends: ends.each_ref(), known: meeting.map(|meeting| meeting.length), weight: 1.0 };
        let (graph, unlimited) = ((graph, queries[0].visibility.inflated), Effort::default());
        trip.cross(&graph, Some(landmarks), &mut unlimited.meter(), &mut self.middle).ok()?.or(meeting)
    }

    fn find_meetings(&mut self, visibility: &Visibility) {
        self.meetings.clear();
        let [forth, back] = self.ways.each_ref().map(|ways| &ways.arrivals);
        // Most corners are seen from one end only.
        let seen_from_goal = BloomFilter::new(back.iter().map(|arrival| arrival.corner));
        for (a, i) in
            forth.iter().zip(0..).filter(|(a, _)| a.corner != NONE && seen_from_goal.may_hold(a.corner))
        {
            for (b, j) in back.iter().zip(0..).filter(|(b, _)| b.corner == a.corner) {
                self.meetings
                    .extend(meeting(visibility, a, b).map(|length| Crossing { arrivals: [i, j], length }));
            }
        }
    }
}

/// The length of the route that two paths to one corner make, unless a disc cannot roll from one to the other.
#[inline]
pub(super) fn meeting(visibility: &Visibility, a: &Arrival, b: &Arrival) -> Option<f64> {
    let (enter, leave) = (a.normal(), b.normal());
    if visibility.inflated.is_point() {
        return Some(a.length + b.length);
    }
    let rolls = a.side != b.side
        && a.side.sign() * cross(enter, leave) > -1e-6
        && visibility.arcs(a.corner).any(|arc| arc.contains(enter) && arc.contains(leave));
    rolls.then(|| a.length + b.length + visibility.inflated.radius * turn(enter, leave).abs())
}
