//! A table of distances on a prepared small field. Each place is connected once, for all of its pairs.

use super::join::{Join, Speedup, meeting};
use super::route::{End, Meshed};
use super::stored::check;
use super::view::Eye;
use super::visibility::{Opened, Query};
use crate::effort::{Effort, Stopped, Work};
use crate::inflated::Inflated;
use crate::shortest::explore::{Arrival, Ways};
use crate::shortest::graph::{Connector, Terminal};
use crate::shortest::query::EndQuery;
use crate::shortest::rows::Rows;
use crate::shortest::table::Table;

struct Place {
    end: End,
    eye: Eye,
    opened: Opened,
    ways: Ways,
    /// For each of its arrivals.
    is_clear: Vec<bool>,
    /// The corners at which its paths are still in or over its pockets.
    inner: Vec<u32>,
}

impl Place {
    /// The clear paths to corners.
    fn arrivals(&self) -> impl Iterator<Item = &Arrival> + Clone {
        self.ways
            .arrivals
            .iter()
            .zip(&self.is_clear)
            .skip(1)
            .filter_map(|(arrival, is_clear)| is_clear.then_some(arrival))
    }
}

impl Meshed {
    /// For each end, the distance to each of those after it, which is infinite if there is no route.
    pub fn table(
        &self,
        inflated: &Inflated,
        ends: &[End],
        effort: &Effort,
    ) -> Result<Vec<Vec<f64>>, Stopped> {
        let mut join = Join::default();
        let place =
            |&end| effort.report(Work::Tabulating(0.0)).map(|()| self.place(inflated, end, &mut join));
        let places: Vec<_> = ends.iter().map(place).collect::<Result<_, _>>()?;
        match &self.prepared.speedup {
            Speedup::Hubs(roadmap, labels) => {
                let label = |place: &Place| {
                    let visibility = self.visibility(inflated, &place.opened);
                    let connectors = roadmap.connectors(&visibility, &place.ways);
                    labels.of_end(connectors.filter(|connector| place.is_clear[connector.arrival as usize]))
                };
                let own: Vec<_> = places.iter().map(label).collect();
                let listed = own
                    .iter()
                    .enumerate()
                    .rev()
                    .flat_map(|(i, label)| label.iter().map(move |&(hub, length)| (hub, (i, length))));
                let by_hub = Table::new(roadmap.len(), listed);
                self.rows(inflated, &places, effort, |from, lengths| {
                    for &(hub, near) in &own[from] {
                        for (to, far) in by_hub.row(hub).iter().take_while(|entry| entry.0 > from) {
                            lengths[to - from - 1] = lengths[to - from - 1].min(near + far);
                        }
                    }
                    Ok(())
                })
            }
            Speedup::Landmarks(stored) => {
                let connect = |place| {
                    let place: &Place = place;
                    let query = self.leaving(inflated, place.eye, &place.opened);
                    let clear = stored
                        .graph
                        .connectors(&place.ways)
                        .filter(|connector| place.is_clear[connector.arrival as usize]);
                    (place.eye.at, Vec::from_iter(clear), move |connector: &Connector| {
                        check(&query, &place.ways, connector)
                    })
                };
                let connected: Vec<_> = places.iter().map(connect).collect();
                let terminals: Vec<_> = connected
                    .iter()
                    .map(|(at, connectors, check)| Terminal { at: *at, connectors, check })
                    .collect();
                let (graph, unlimited) = ((&stored.graph, inflated), Effort::default());
                let rows = Rows::new(&graph, Some(&stored.landmarks), &terminals);
                self.rows(inflated, &places, effort, |from, lengths| match rows.is_short(lengths.len()) {
                    true => rows.lower_each(from, lengths, &unlimited),
                    false => rows.lower(from, lengths, &unlimited),
                })
            }
        }
    }

    fn place(&self, inflated: &Inflated, end: End, join: &mut Join) -> Place {
        let mut opened = Opened::default();
        let eye = self.eye(inflated, end, &mut opened);
        let query = self.leaving(inflated, eye, &opened);
        join.explore(&self.prepared, 0, &query);
        let mut ways = join.ways[0].paths();
        let is_clear = (0..ways.arrivals.len() as u32).map(|arrival| ways.check(&query, arrival)).collect();
        let inner =
            ways.arrivals[1..].iter().filter(|arrival| query.is_within(arrival.corner, arrival.normal()));
        let inner = inner.map(|arrival| arrival.corner).collect();
        Place { end, eye, opened, ways, is_clear, inner }
    }

    fn leaving<'a>(&'a self, inflated: &'a Inflated, eye: Eye, own: &'a Opened) -> Query<'a> {
        Query { visibility: self.visibility(inflated, own), eyes: [eye; 2], seeks_goal: false, own }
    }

    /// The length of a straight route, or of the shortest one if that may bend only in the places' pockets.
    fn direct(&self, inflated: &Inflated, [a, b]: [&Place; 2]) -> Option<f64> {
        let [from, to] = if a.opened.pockets.is_empty() { [b, a] } else { [a, b] };
        let visibility = self.visibility(inflated, &from.opened);
        let sees_goal =
            |&corner: &u32| self.mesh.sees(visibility.eye_at(corner), to.eye, &from.opened.chords);
        if !to.opened.pockets.is_empty() || from.inner.iter().any(sees_goal) {
            return self.with_contacts(inflated, from.end, to.end, |_, length| length);
        }
        visibility.joins(from.eye, to.eye).then(|| (to.eye.at - from.eye.at).norm())
    }

    /// Finds the routes that use no tangent between corners, and lets `lower` find the rest.
    fn rows(
        &self,
        inflated: &Inflated,
        places: &[Place],
        effort: &Effort,
        lower: impl Fn(usize, &mut [f64]) -> Result<(), Stopped> + Sync,
    ) -> Result<Vec<Vec<f64>>, Stopped> {
        let listed = places
            .iter()
            .enumerate()
            .rev()
            .flat_map(|(i, place)| place.arrivals().map(move |arrival| (arrival.corner, (i, arrival))));
        let (by_corner, closed) = (Table::new(inflated.walls.len(), listed), Opened::default());
        let visibility = self.visibility(inflated, &closed);
        effort.share(places.len(), Work::Tabulating, |number| {
            let from = &places[number];
            let direct = |to| self.direct(inflated, [from, to]).unwrap_or(f64::INFINITY);
            let mut lengths: Vec<_> = places[number + 1..].iter().map(direct).collect();
            for near in from.arrivals() {
                for (to, far) in by_corner.row(near.corner).iter().take_while(|entry| entry.0 > number) {
                    let known = &mut lengths[to - number - 1];
                    *known = known.min(meeting(&visibility, near, far).unwrap_or(f64::INFINITY));
                }
            }
            lower(number, &mut lengths).map(|()| lengths)
        })
    }
}
