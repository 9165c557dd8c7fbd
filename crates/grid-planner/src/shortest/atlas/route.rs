//! The shortest route between two ends: A* over the posts.

use std::cell::RefCell;

use wayfold_geom::Point;

use super::AtlasGraph;
use super::ends::End;
use super::landmarks::Bound;
use super::spread::{Aim, GOAL, Visits};
use crate::effort::{Meter, Stopped};
use crate::search::{Front, Graph, Progress, Search};
use crate::shortest::NONE;
use crate::shortest::sieve::Sieve;
use crate::taut::{Contact, Tangent, normal};

/// How many expansions the wave from the start makes in its turn, and the one from the goal. The second is there so
/// that a walled-in goal is found out as soon as its room is full.
const BATCHES: [usize; 2] = [128, 16];

thread_local! {
    static SCRATCH: RefCell<[(Visits, Search); 2]> = RefCell::default();
}

impl AtlasGraph<'_> {
    /// The corners of a route that is at most `weight` times as long as the shortest, if there is any.
    pub fn contacts(
        &self,
        ends: [Point; 2],
        weight: f64,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Contact>>, Stopped> {
        if self.grown.is_clear(ends[0], ends[1]) {
            return Ok(Some(Vec::new()));
        }
        let (from, to) = (&self.end(ends[0]), &self.end(ends[1]));
        let (length, direct) = self.between(from, to).unzip();
        SCRATCH.with_borrow_mut(|[forth, back]| {
            let mut forth = Attempt::new(self, [from, to], weight, length, forth);
            // Landmarks tell a walled-in goal themselves.
            let mut back = forth
                .0
                .estimate
                .bound
                .is_none()
                .then(|| Attempt::new(self, [to, from], weight, length, back));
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

struct Attempt<'a> {
    visits: &'a mut Visits,
    estimate: Estimate<'a>,
    ends: [&'a End; 2],
    /// The last visit and the spur of the best route so far.
    best: Option<(u32, usize)>,
}

struct Estimate<'a> {
    graph: &'a AtlasGraph<'a>,
    goal: Point,
    weight: f64,
    bound: Option<Bound<'a>>,
    spur_posts: Sieve,
}

impl Aim for Estimate<'_> {
    #[inline]
    fn may_end_at(&self, post: u32) -> bool {
        self.spur_posts.may_hold(post)
    }

    #[inline]
    fn touch(&self, post: u32) -> u32 {
        self.bound.as_ref().map_or(0, |bound| bound.touch(post))
    }

    #[inline]
    fn remaining(&self, post: u32) -> f64 {
        let straight = || ((self.goal - self.graph.post(post).at).norm() - self.graph.grown.radius).max(0.0);
        self.weight * self.bound.as_ref().map_or_else(straight, |bound| bound.least(post))
    }
}

impl<'a> Attempt<'a> {
    fn new(
        graph: &'a AtlasGraph,
        ends: [&'a End; 2],
        weight: f64,
        known: Option<f64>,
        (visits, search): &'a mut (Visits, Search),
    ) -> (Self, &'a mut Search) {
        let bound = graph.atlas.landmarks.get().and_then(|landmarks| landmarks.bound(ends));
        let spur_posts = Sieve::new(ends[1].spurs.iter().map(|spur| spur.post));
        let estimate = Estimate { graph, goal: ends[1].at, weight, bound, spur_posts };
        visits.begin(graph, &ends[0].spurs, search, &estimate);
        known.into_iter().for_each(|length| search.seed(GOAL, length, 0.0));
        (Self { visits, estimate, ends, best: None }, search)
    }

    /// The best route over the posts, from the first end or from the second.
    fn contacts(&self, is_reversed: bool) -> Option<Vec<Contact>> {
        let ((mut number, spur), graph) = (self.best?, self.estimate.graph);
        // They are listed from the goal back to the start.
        let mut contacts: Vec<_> =
            self.ends[1].spurs[spur].contacts.iter().rev().map(|contact| contact.reversed()).collect();
        loop {
            let visit = self.visits.all[number as usize];
            let last = contacts.last_mut()?;
            if visit.previous == NONE {
                let spur = &self.ends[0].spurs[number as usize].contacts;
                last.enter = spur[0].enter;
                contacts.extend(&spur[1..]);
                break;
            }
            let before = self.visits.all[visit.previous as usize];
            let (from, shift) =
                (graph.post(before.post), (visit.side.sign() - before.side.sign()) * graph.grown.radius);
            let direction = Tangent::new(graph.post(visit.post).at - from.at, shift).direction;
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

impl Graph for Attempt<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let Some((number, visit)) = self.visits.standing(node) else { return };
        if self.estimate.may_end_at(visit.post) {
            for (i, spur) in self.ends[1].spurs.iter().enumerate().filter(|(_, spur)| spur.post == visit.post)
            {
                let Some(length) = self.visits.leave(&visit, spur) else { continue };
                front.offer(GOAL, length - visit.length, || {
                    self.best = Some((number, i));
                    0.0
                });
            }
        }
        self.visits.go_on(self.estimate.graph, number, front, &self.estimate);
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node == GOAL
    }
}
