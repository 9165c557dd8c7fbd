//! Connects an end to the graph, and finds the paths between two ends that use no vertex outside their pockets.

use std::cell::RefCell;

use wayfold_geom::{Bounds, Edge, Point, Vector};

use super::chain::Pocket;
use super::graph::TangentGraph;
use super::sweep::{Eye, Scratch, Visibility};
use crate::inflated::{Arc, Inflated, TOUCH};
use crate::search::Search;
use crate::shortest::chords;
use crate::shortest::explore::Ways;
use crate::shortest::graph::{Connector, bearing};
use crate::shortest::query::EndQuery;
use crate::shortest::tangents::{Directions, Link, Source};
use crate::taut::Contact;

/// A place where the robot fits, with its connectors.
pub(super) struct End {
    pub at: Point,
    pub connectors: Vec<Connector>,
    pub ways: Ways,
    pockets: Vec<Pocket>,
    /// The box round all that is visible from the end and from its pockets.
    seen: Bounds,
}

thread_local! {
    static SCRATCH: RefCell<(Ways, Search, Scratch)> = RefCell::default();
}

impl TangentGraph<'_> {
    pub(super) fn end(&self, at: Point) -> End {
        // Opening more pockets than is needed does no harm.
        let (depth, radius) = (chords::depth(self.inflated), self.inflated.radius);
        let reach = depth.max(radius) + 2.0 * TOUCH;
        let mut walls: Vec<_> = self
            .inflated
            .walls
            .in_box(Bounds::around([at]).grown(reach + depth))
            .map(|(wall, _)| wall)
            .collect();
        walls.sort_unstable();
        let mut pockets: Vec<_> = walls.into_iter().map(|wall| self.pocket(wall)).collect();
        pockets.dedup_by_key(|pocket| pocket.walls.start);
        pockets.retain(|pocket| pocket.walls.len() > 1 && pocket.chord.is_near(at, reach));

        let (ways, seen) = SCRATCH.with_borrow_mut(|(ways, search, scratch)| {
            scratch.seen = Bounds::around([at]);
            ways.explore(&self.leaving(at, &pockets), search, scratch);
            (ways.paths(), scratch.seen)
        });
        let connectors = ways.connectors(|corner| self.face_corner(corner).vertex).collect();
        End { at, connectors, ways, pockets, seen }
    }

    fn leaving<'a>(&'a self, at: Point, opened: &'a [Pocket]) -> Query<'a> {
        Query { visibility: Visibility { graph: *self, opened }, ends: [at; 2], seeks_goal: false }
    }

    /// The bearing at which one of an end's connectors arrives, unless it is blocked.
    pub(super) fn check(&self, end: &End, connector: &Connector) -> Option<f32> {
        let arrival = &end.ways.arrivals[connector.arrival as usize];
        let is_clear = end.ways.is_clear(&self.leaving(end.at, &end.pockets), connector.arrival);
        is_clear.then(|| {
            bearing(self.inflated, arrival.corner, &self.face_corner(arrival.corner).cone, arrival.normal())
        })
    }

    /// The length and the corners of the shortest route that bends only in and over the ends' pockets, if at all.
    pub(super) fn between(&self, from: &End, to: &End) -> Option<(f64, Vec<Contact>)> {
        let may_see = |end: &End, other: &End| {
            let chords = other.pockets.iter().flat_map(|pocket| [pocket.chord.from, pocket.chord.to]);
            end.seen.overlaps(
                &Bounds::around(chords.chain([other.at]))
                    .grown(2.0 * self.inflated.radius + chords::depth(self.inflated)),
            )
        };
        if !(may_see(from, to) && may_see(to, from)) {
            return None;
        }
        let is_new = |pocket: &&Pocket| from.pockets.iter().all(|own| own.walls != pocket.walls);
        let pockets: Vec<_> = from.pockets.iter().chain(to.pockets.iter().filter(is_new)).cloned().collect();
        let query = Query {
            visibility: Visibility { graph: *self, opened: &pockets },
            ends: [from.at, to.at],
            seeks_goal: true,
        };
        if query.joins(Eye::in_the_open(from.at), to.at) {
            return Some(((to.at - from.at).norm(), Vec::new()));
        }
        SCRATCH.with_borrow_mut(|(ways, search, scratch)| {
            let goal = (!pockets.is_empty()).then(|| ways.explore(&query, search, scratch))??;
            let mut contacts: Vec<_> = ways.contacts_back(goal, Vector::zeros()).collect();
            contacts.reverse();
            Some((ways.arrivals[goal as usize].length, contacts))
        })
    }
}

/// A search that leaves all the opened pockets.
struct Query<'a> {
    visibility: Visibility<'a>,
    ends: [Point; 2],
    seeks_goal: bool,
}

impl Query<'_> {
    fn joins(&self, eye: Eye, to: Point) -> bool {
        let inflated = self.inflated();
        if inflated.is_point() {
            self.visibility.sees(eye, to)
        } else {
            inflated.walls.is_clear(Edge::new(eye.at, to), inflated.radius - TOUCH)
        }
    }
}

impl EndQuery for Query<'_> {
    type Scratch = Scratch;

    fn inflated(&self) -> &Inflated {
        self.visibility.graph.inflated
    }

    fn ends(&self) -> [Point; 2] {
        self.ends
    }

    fn seeks_goal(&self) -> bool {
        self.seeks_goal
    }

    fn cone(&self, corner: u32) -> Arc {
        self.visibility.cone(corner)
    }

    fn cone_of_own(&self, corner: u32) -> Option<Arc> {
        self.visibility.has(corner).then(|| self.visibility.graph.face_corner(corner).cone)
    }

    fn own_chords(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.visibility.opened.iter().map(|pocket| pocket.chord)
    }

    fn links(
        &self,
        corner: Option<u32>,
        source: &Source,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Link),
    ) {
        let eye = corner.map_or(Eye::in_the_open(source.at), |corner| self.visibility.eye_at(corner));
        self.visibility.links(eye, source, Directions::All, scratch, |link, _| visit(link));
    }

    fn reaches(&self, end: usize, corner: u32, touching: Point) -> bool {
        self.joins(Eye { at: touching, ..self.visibility.eye_at(corner) }, self.ends[end])
    }
}
