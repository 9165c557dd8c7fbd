//! The distances between many places: one run of Dijkstra's algorithm from each place, and not a search for each pair.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use wayfold_geom::Point;

use super::astar::{GOAL, Heuristic, Visits};
use super::ends::{Connector, End};
use super::graph::TangentGraph;
use crate::effort::{Effort, Stopped, Work};
use crate::search::{Front, Graph, Progress, Search};

/// For each vertex, the connectors that end there with the numbers of their places, from the last place to the first.
type Exits<'a> = FxHashMap<u32, Vec<(usize, &'a Connector)>>;

impl Heuristic for Exits<'_> {
    fn remaining(&self, _: u32) -> f64 {
        0.0
    }

    fn may_end_at(&self, vertex: u32) -> bool {
        self.contains_key(&vertex)
    }
}

thread_local! {
    static SCRATCH: RefCell<(Visits, Search)> = RefCell::default();
}

impl TangentGraph<'_> {
    /// For each place, the distance to each of those after it, which is infinite if there is no route.
    pub fn table(&self, places: &[Point], effort: &Effort) -> Result<Vec<Vec<f64>>, Stopped> {
        let ends = effort.share(places.len(), |_| Work::Tabulating(0.0), |i| Ok(self.end(places[i])))?;
        let mut exits = Exits::default();
        for (i, end) in ends.iter().enumerate().rev() {
            end.connectors
                .iter()
                .for_each(|connector| exits.entry(connector.vertex).or_default().push((i, connector)));
        }
        effort.share(ends.len(), Work::Tabulating, |i| {
            SCRATCH.with_borrow_mut(|(visits, search)| self.row(&ends, &exits, i, (visits, search), effort))
        })
    }

    fn row(
        &self,
        ends: &[End],
        exits: &Exits,
        from: usize,
        (visits, search): (&mut Visits, &mut Search),
        effort: &Effort,
    ) -> Result<Vec<f64>, Stopped> {
        const BATCH: usize = 256;
        let later = &ends[from + 1..];
        let direct =
            later.iter().map(|to| self.between(&ends[from], to).map_or(f64::INFINITY, |(length, _)| length));
        visits.begin(self, &ends[from].connectors, search, exits);
        let mut row = RowSearch { graph: self, visits, exits, from, lengths: direct.collect(), reached: 0.0 };
        let (mut meter, mut next, mut batches) = (effort.meter(), 0, 0usize);
        let mut is_cut_off = vec![false; later.len()];
        loop {
            next +=
                (next..later.len()).take_while(|&i| row.lengths[i] <= row.reached || is_cut_off[i]).count();
            if next == later.len() || search.run(&mut row, meter.allow(BATCH)?) == Progress::Exhausted {
                return Ok(row.lengths);
            }
            // An enclosed place would make the search cover the whole field. So now and then, try to prove from its
            // side that it is enclosed.
            batches += 1;
            if batches.is_power_of_two() && batches >= 8 {
                let mut spare = batches * BATCH / 8;
                for i in (next..later.len()).filter(|&i| row.lengths[i].is_infinite()) {
                    is_cut_off[i] = is_cut_off[i] || self.is_cut_off(&later[i], &ends[from], &mut spare);
                }
            }
        }
    }

    /// Whether a flood fill from `end` finishes without reaching a connector of `other`. It may use half of the `spare`
    /// expansions.
    fn is_cut_off(&self, end: &End, other: &End, spare: &mut usize) -> bool {
        let mut waiting: Vec<_> = end.connectors.iter().map(|connector| connector.vertex).collect();
        let (mut seen, allowed) = (FxHashSet::default(), *spare / 2);
        while let Some(vertex) = waiting.pop() {
            if seen.len() >= allowed {
                return false;
            }
            if seen.insert(vertex) {
                *spare -= 1;
                waiting.extend(self.steps(vertex).iter().map(|step| step.to));
            }
        }
        other.connectors.iter().all(|connector| !seen.contains(&connector.vertex))
    }
}

struct RowSearch<'a> {
    graph: &'a TangentGraph<'a>,
    visits: &'a mut Visits,
    exits: &'a Exits<'a>,
    from: usize,
    lengths: Vec<f64>,
    /// Every length up to this one is final.
    reached: f64,
}

impl Graph for RowSearch<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let Some((number, visit)) = self.visits.undominated(node) else { return };
        self.reached = visit.length;
        for &(place, connector) in
            self.exits.get(&visit.vertex).into_iter().flatten().take_while(|exit| exit.0 > self.from)
        {
            let known = &mut self.lengths[place - self.from - 1];
            *known = known.min(self.visits.leave(&visit, connector).unwrap_or(f64::INFINITY));
        }
        self.visits.expand(self.graph, number, front, self.exits);
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node == GOAL
    }
}
