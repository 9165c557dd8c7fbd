//! A query on a prepared field: joins the paths from the two ends, over the roadmap or at a corner they share.

use wayfold_geom::{Vector, cross};

use super::hubs::HubTable;
use super::labelling::Labels;
use super::landmarks::Landmarks;
use super::roadmap::{Connector, Roadmap};
use super::view::Opening;
use super::visibility::Query;
use super::windows::Windows;
use crate::search::Search;
use crate::shortest::bloom_filter::BloomFilter;
use crate::shortest::explore::Ways;
use crate::shortest::table::NONE;
use crate::taut::{Contact, turn};

/// All that preparing stores.
pub(super) struct Prepared {
    pub roadmap: Roadmap,
    pub speedup: Speedup,
    pub windows: Option<Windows>,
}

/// The method that finds shortest paths over a roadmap.
pub(super) enum Speedup {
    Hubs(Labels),
    Landmarks(Landmarks),
}

/// Memory for a query to work in. Index 0 is for the start, and 1 for the goal.
#[derive(Default)]
pub(super) struct Join {
    ways: [Ways; 2],
    search: Search,
    openings: Vec<Opening>,
    connectors: [Vec<Connector>; 2],
    /// Pairs of arrivals that meet at a corner, with their whole length.
    meetings: Vec<(f64, [u32; 2])>,
    table: HubTable,
    onward: Vec<std::ops::Range<u32>>,
    path: Vec<u32>,
}

impl Join {
    /// Adds the shortest route's corners to `contacts`, if there is a route.
    pub fn run(
        &mut self,
        Prepared { roadmap, speedup, windows }: &Prepared,
        queries: &[Query; 2],
        contacts: &mut Vec<Contact>,
    ) -> Option<()> {
        let mut in_pockets = None;
        for (end, query) in queries.iter().enumerate() {
            match windows {
                Some(windows) if query.visibility.opened.pockets.is_empty() => {
                    self.ways[end].begin();
                    windows.links(query.eyes[0], query.visibility.inflated.radius, |link, is_checked| {
                        self.ways[end].add_first(link, is_checked)
                    });
                }
                _ => {
                    in_pockets =
                        in_pockets.or(self.ways[end].explore(query, &mut self.search, &mut self.openings))
                }
            }
            self.connectors[end].clear();
            self.connectors[end].extend(self.ways[end].arrivals.iter().zip(0..).filter_map(
                |(arrival, number)| {
                    let (node, rolled) = roadmap.connector(&query.visibility, arrival)?;
                    Some(Connector { node, length: arrival.length + rolled, arrival: number })
                },
            ));
        }
        self.find_meetings(&queries[0]);
        self.meetings.extend(in_pockets.map(|goal| (self.ways[0].arrivals[goal as usize].length, [goal, 0])));

        // A disc's first and last lines are checked only once they have won, since nearly all are clear.
        loop {
            let best = self.best(roadmap, speedup, &queries[0])?;
            let mut is_clear = true;
            for end in 0..2 {
                if !self.ways[end].is_clear(&queries[end], best[end]) {
                    self.connectors[end].retain(|connector| connector.arrival != best[end]);
                    self.meetings.retain(|(_, arrivals)| arrivals[end] != best[end]);
                    is_clear = false;
                }
            }
            if is_clear {
                self.list(roadmap, best, contacts);
                return Some(());
            }
        }
    }

    /// The arrivals of the shortest route. The path between them is left in `self.path`.
    fn best(&mut self, roadmap: &Roadmap, speedup: &Speedup, query: &Query) -> Option<[u32; 2]> {
        self.path.clear();
        let connectors = [&self.connectors[0][..], &self.connectors[1][..]];
        let crossing = match speedup {
            Speedup::Hubs(hubs) => hubs.cross(connectors, &mut self.table, &mut self.path),
            Speedup::Landmarks(marks) => marks.cross(
                roadmap,
                connectors,
                query.eyes[1].at,
                |connector| self.ways[0].is_clear(query, connector.arrival),
                (&mut self.search, &mut self.onward),
                &mut self.path,
            ),
        };
        let meeting = self.meetings.iter().min_by(|a, b| a.0.total_cmp(&b.0));
        match meeting.filter(|(length, _)| crossing.is_none_or(|crossing| *length <= crossing.length)) {
            Some(&(_, arrivals)) => {
                self.path.clear();
                Some(arrivals)
            }
            None => {
                crossing.map(|crossing| [0, 1].map(|end| connectors[end][crossing.connectors[end]].arrival))
            }
        }
    }

    fn find_meetings(&mut self, query: &Query) {
        self.meetings.clear();
        let ([forth, back], visibility) =
            (self.ways.each_ref().map(|ways| &ways.arrivals), &query.visibility);
        // Most corners are seen from one end only.
        let seen_from_goal = BloomFilter::new(back.iter().map(|arrival| arrival.corner));
        for (a, i) in
            forth.iter().zip(0..).filter(|(a, _)| a.corner != NONE && seen_from_goal.may_hold(a.corner))
        {
            for (b, j) in back.iter().zip(0..).filter(|(b, _)| b.corner == a.corner) {
                let (enter, leave) = (a.normal(), b.normal());
                if visibility.inflated.is_point() {
                    self.meetings.push((a.length + b.length, [i, j]));
                } else if a.side != b.side
                    && a.side.sign() * cross(enter, leave) > -1e-6
                    && visibility.arcs(a.corner).any(|arc| arc.contains(enter) && arc.contains(leave))
                {
                    self.meetings.push((
                        a.length + b.length + visibility.inflated.radius * turn(enter, leave).abs(),
                        [i, j],
                    ));
                }
            }
        }
    }

    fn list(&self, roadmap: &Roadmap, [first, last]: [u32; 2], contacts: &mut Vec<Contact>) {
        let normal =
            |end: usize, arrival: u32| -> Vector { self.ways[end].arrivals[arrival as usize].normal() };
        contacts.extend(self.ways[0].contacts_back(first, normal(0, first)));
        contacts.reverse();
        let on_roadmap = self.path.iter().map(|&node| {
            let node = &roadmap.nodes.items[node as usize];
            Contact { corner: node.corner, enter: node.normal, leave: node.normal }
        });
        let to_goal = self.ways[1].contacts_back(last, normal(1, last));
        for contact in on_roadmap.chain(to_goal.map(Contact::reversed)) {
            match contacts.last_mut() {
                Some(before) if before.corner == contact.corner => before.leave = contact.leave,
                _ => contacts.push(contact),
            }
        }
    }
}
