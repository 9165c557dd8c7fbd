//! Connects an end to the graph: A* over taut paths that lead out of the end's pockets, which finds tangents as it
//! goes. The paths that it finds to corners outside the pockets become the end's connectors.

use wayfold_geom::{Edge, Side, Vector, cross};

use super::graph::Connector;
use super::query::EndQuery;
use super::tangents::{Link, Source};
use crate::inflated::TOUCH;
use crate::search::{Front, Graph, Progress, Search};
use crate::shortest::table::NONE;
use crate::taut::{Contact, Tangent, normal, turn};

/// A taut path from the end to a corner, or to the goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    /// [`NONE`] for the end itself and for the goal.
    pub corner: u32,
    pub side: Side,
    pub direction: Vector,
    pub length: f64,
    /// The arrival before this one on the path. The end itself is number 0.
    previous: u32,
    /// An earlier arrival at the same corner that is known to be clear, or 0.
    rival: u32,
    is_checked: bool,
}

impl Arrival {
    #[inline]
    pub fn normal(&self) -> Vector {
        normal(self.direction, self.side)
    }
}

/// What a search has found. Its memory is kept from query to query.
#[derive(Default)]
pub(super) struct Ways {
    pub arrivals: Vec<Arrival>,
    /// For each corner, the latest arrival there that is clear and not dominated, or 0.
    latest: Vec<u32>,
    ranked: Vec<u32>,
}

impl Ways {
    /// Runs the search, and returns the arrival at the goal if there is one.
    pub fn explore<T: EndQuery>(
        &mut self,
        query: &T,
        search: &mut Search,
        scratch: &mut T::Scratch,
    ) -> Option<u32> {
        self.begin();
        if query.own_chords().len() == 0 {
            let (source, is_checked) =
                (Source { at: query.ends()[0], leaving: None }, query.inflated().is_point());
            query.links(None, &source, scratch, |link| self.add_first(link, is_checked));
            return None;
        }
        for corner in self.ranked.drain(..) {
            self.latest[corner as usize] = 0;
        }
        if self.latest.len() < query.inflated().walls.numbers() {
            // Fresh zeroes take no memory until they are written to.
            self.latest = vec![0; 2 * query.inflated().walls.numbers()];
        }
        search.clear();
        search.seed(0, 0.0, 0.0);
        match search.run(&mut Explorer { query, ways: self, scratch }, usize::MAX) {
            Progress::Reached(arrival) => Some(arrival),
            _ => None,
        }
    }

    /// Adds one of the end's own tangents. An end that is clear of all pockets needs no more.
    #[inline]
    pub fn add_first(&mut self, Link { corner, side, tangent }: Link, is_checked: bool) {
        let Tangent { direction, length } = tangent;
        self.arrivals.push(Arrival { corner, side, direction, length, previous: 0, rival: 0, is_checked });
    }

    pub fn begin(&mut self) {
        let (corner, side, direction) = (NONE, Side::Left, Vector::zeros());
        self.arrivals.clear();
        self.arrivals.push(Arrival {
            corner,
            side,
            direction,
            length: 0.0,
            previous: 0,
            rival: 0,
            is_checked: true,
        });
    }

    /// A copy of the paths alone, without the search's memory.
    pub fn paths(&self) -> Self {
        Self { arrivals: self.arrivals.clone(), ..Self::default() }
    }

    /// As [`is_clear`](Self::is_clear), and remembers it.
    pub fn check(&mut self, query: &impl EndQuery, arrival: u32) -> bool {
        self.arrivals[arrival as usize].is_checked = self.is_clear(query, arrival);
        self.arrivals[arrival as usize].is_checked
    }

    /// Checks the last line of a path for collisions, unless that was done. Its earlier lines are already checked.
    pub fn is_clear(&self, query: &impl EndQuery, arrival: u32) -> bool {
        let this = self.arrivals[arrival as usize];
        if this.is_checked {
            return true;
        }
        let (previous, inflated) = (&self.arrivals[this.previous as usize], query.inflated());
        let touching =
            |corner, side| inflated.walls.corner(corner) + normal(this.direction, side) * inflated.radius;
        match (previous.corner, this.corner) {
            (NONE, corner) => query.reaches(0, corner, touching(corner, this.side)),
            (corner, NONE) => query.reaches(1, corner, touching(corner, previous.side)),
            (first, second) => {
                let line = Edge::new(touching(first, previous.side), touching(second, this.side));
                inflated.walls.is_clear(line, inflated.radius - TOUCH)
            }
        }
    }

    /// The paths that end at a vertex. `vertex_at` gives a corner's, or [`NONE`].
    pub fn connectors(&self, vertex_at: impl Fn(u32) -> u32) -> impl Iterator<Item = Connector> {
        let paths = self.arrivals.iter().zip(0..).filter(|(path, _)| path.corner != NONE);
        paths
            .map(move |(path, arrival)| Connector {
                vertex: vertex_at(path.corner),
                side: path.side,
                length: path.length,
                normal: path.normal().cast().into(),
                arrival,
            })
            .filter(|connector| connector.vertex != NONE)
    }

    /// Adds the corners of a whole route to `contacts`: a path from the start, the `middle`, and a path to the goal.
    pub fn join(ways: [&Self; 2], arrivals: [u32; 2], middle: &[Contact], contacts: &mut Vec<Contact>) {
        let [from_start, from_goal] = [0, 1].map(|end| {
            ways[end].contacts_back(arrivals[end], ways[end].arrivals[arrivals[end] as usize].normal())
        });
        contacts.extend(from_start);
        contacts.reverse();
        for contact in middle.iter().copied().chain(from_goal.map(Contact::reversed)) {
            match contacts.last_mut() {
                Some(before) if before.corner == contact.corner => before.leave = contact.leave,
                _ => contacts.push(contact),
            }
        }
    }

    /// The corners of a path, from its last back to the end. Their normals are those of a robot that comes from the
    /// end, and that leaves the last corner at the normal `leave`.
    pub fn contacts_back(&self, last: u32, mut leave: Vector) -> impl Iterator<Item = Contact> {
        let arrivals = std::iter::successors(Some(last), |&i| Some(self.arrivals[i as usize].previous));
        arrivals.take_while(|&i| i != 0).filter_map(move |i| {
            let arrival = &self.arrivals[i as usize];
            let contact = Contact { corner: arrival.corner, enter: arrival.normal(), leave };
            leave = normal(arrival.direction, self.arrivals[arrival.previous as usize].side);
            (arrival.corner != NONE).then_some(contact)
        })
    }

    /// Whether another path reaches the same place on the corner's circle with no greater length.
    fn is_dominated(&self, query: &impl EndQuery, arrival: &Arrival, own_number: u32) -> bool {
        let (latest, radius) = (self.latest[arrival.corner as usize], query.inflated().radius);
        if radius == 0.0 {
            return latest != 0
                && latest != own_number
                && self.arrivals[latest as usize].length <= arrival.length;
        }
        let rivals = std::iter::successors(Some(latest), |&i| Some(self.arrivals[i as usize].rival));
        rivals.take_while(|&i| i != 0).map(|i| &self.arrivals[i as usize]).any(|rival| {
            let (here, there) = (arrival.normal(), rival.normal());
            // A rival that would have to roll backwards must be strictly shorter. Then neither is on the shortest
            // route.
            let is_behind = rival.side == arrival.side && rival.side.sign() * cross(there, here) >= 0.0;
            let lead = arrival.length - rival.length + if is_behind { TIE } else { -TIE };
            lead >= radius * (here - there).norm()
                && lead >= radius * turn(there, here).abs()
                && query.arcs(arrival.corner).any(|arc| arc.contains(here) && arc.contains(there))
        })
    }

    fn rank(&mut self, arrival: u32) {
        let corner = self.arrivals[arrival as usize].corner;
        self.arrivals[arrival as usize].rival = std::mem::replace(&mut self.latest[corner as usize], arrival);
        self.ranked.push(corner);
    }
}

/// Lengths that differ by less than this are the same.
const TIE: f64 = 1e-9;

struct Explorer<'a, T: EndQuery> {
    query: &'a T,
    ways: &'a mut Ways,
    scratch: &'a mut T::Scratch,
}

impl Ways {
    /// Where the tangents from an arrival begin; `None` if it is blocked or dominated.
    fn source(&mut self, query: &impl EndQuery, number: u32) -> Option<Source> {
        let (inflated, arrival) = (query.inflated(), self.arrivals[number as usize]);
        if number == 0 {
            return Some(Source { at: query.ends()[0], leaving: None });
        }
        if arrival.corner == NONE || self.is_dominated(query, &arrival, number) || !self.check(query, number)
        {
            return None;
        }
        if !inflated.is_point() {
            self.rank(number);
        }
        let arc =
            query.arcs(arrival.corner).find(|arc| inflated.is_point() || arc.contains(arrival.normal()))?;
        let ahead = query.until_out(
            arrival.corner,
            arc.ahead(arrival.normal(), arrival.side, inflated.radius),
            arrival.side,
        );
        Some(Source { at: inflated.walls.corner(arrival.corner), leaving: Some((arrival.side, ahead)) })
    }

    #[inline]
    fn add(&mut self, query: &impl EndQuery, previous: u32, link: Link, front: &mut Front) {
        let from = &self.arrivals[previous as usize];
        let (Link { corner, side, tangent }, radius) = (link, query.inflated().radius);
        let direction = tangent.direction;
        let rolled =
            if radius > 0.0 && previous != 0 { radius * turn(from.direction, direction).abs() } else { 0.0 };
        let (cost, is_checked) = (rolled + tangent.length, radius == 0.0 && corner != NONE);
        let arrival =
            Arrival { corner, side, direction, length: from.length + cost, previous, rival: 0, is_checked };
        let number = self.arrivals.len() as u32;
        let place = || query.inflated().walls.corner(corner) + arrival.normal() * radius;
        let goes_on = corner != NONE && query.is_within(corner, arrival.normal());
        let is_ranked = goes_on || (corner != NONE && previous != 0);
        if is_ranked && self.is_dominated(query, &arrival, number) {
            return;
        }
        self.arrivals.push(arrival);
        if is_ranked && is_checked {
            self.rank(number);
        }
        if corner == NONE {
            front.offer(number, cost, || 0.0);
        } else if goes_on {
            front.offer(number, cost, || (query.ends()[1] - place()).norm());
        }
    }
}

impl<T: EndQuery> Graph for Explorer<'_, T> {
    fn expand(&mut self, number: u32, front: &mut Front) {
        let Self { query, ways, scratch } = self;
        let Some(source) = ways.source(*query, number) else { return };
        let corner = (number != 0).then(|| ways.arrivals[number as usize].corner);
        if query.seeks_goal()
            && number != 0
            && let Some(tangent) = source.towards(query.ends()[1], query.inflated().radius)
        {
            ways.add(*query, number, Link { corner: NONE, side: Side::Left, tangent }, front);
        }
        query.links(corner, &source, scratch, |link| ways.add(*query, number, link, front));
    }

    fn is_goal(&mut self, number: u32) -> bool {
        number != 0
            && self.ways.arrivals[number as usize].corner == NONE
            && self.ways.check(self.query, number)
    }
}
