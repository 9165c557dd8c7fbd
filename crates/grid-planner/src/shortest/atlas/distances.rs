//! The distances between many places: one wave from each, in place of a search for each pair.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use wayfold_geom::Point;

use super::AtlasGraph;
use super::ends::{End, Spur};
use super::spread::{Aim, GOAL, Visits};
use crate::effort::{Effort, Stopped, Work};
use crate::search::{Front, Graph, Progress, Search};

/// For each post, the spurs that end there with the numbers of their places, from the last place to the first.
type Exits<'a> = FxHashMap<u32, Vec<(usize, &'a Spur)>>;

impl Aim for Exits<'_> {
    fn remaining(&self, _: u32) -> f64 {
        0.0
    }

    fn may_end_at(&self, post: u32) -> bool {
        self.contains_key(&post)
    }
}

thread_local! {
    static SCRATCH: RefCell<(Visits, Search)> = RefCell::default();
}

impl AtlasGraph<'_> {
    /// For each place, the distance to each of those after it, which is infinite if there is no route.
    pub fn table(&self, places: &[Point], effort: &Effort) -> Result<Vec<Vec<f64>>, Stopped> {
        let ends = effort.share(places.len(), |_| Work::Tabulating(0.0), |i| Ok(self.end(places[i])))?;
        let mut exits = Exits::default();
        for (i, end) in ends.iter().enumerate().rev() {
            end.spurs.iter().for_each(|spur| exits.entry(spur.post).or_default().push((i, spur)));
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
        visits.begin(self, &ends[from].spurs, search, exits);
        let mut row = RowSearch { graph: self, visits, exits, from, lengths: direct.collect(), reached: 0.0 };
        let (mut meter, mut next, mut batches) = (effort.meter(), 0, 0usize);
        let mut is_cut_off = vec![false; later.len()];
        loop {
            next +=
                (next..later.len()).take_while(|&i| row.lengths[i] <= row.reached || is_cut_off[i]).count();
            if next == later.len() || search.run(&mut row, meter.allow(BATCH)?) == Progress::Exhausted {
                return Ok(row.lengths);
            }
            // A place that is walled in would have the wave fill the whole field, and its own room may be small.
            batches += 1;
            if batches.is_power_of_two() && batches >= 8 {
                let mut spare = batches * BATCH / 8;
                for i in (next..later.len()).filter(|&i| row.lengths[i].is_infinite()) {
                    is_cut_off[i] = is_cut_off[i] || self.is_cut_off(&later[i], &ends[from], &mut spare);
                }
            }
        }
    }

    /// Whether the steps from one end run out, before the `spare` ones do, without coming to a spur of the other.
    fn is_cut_off(&self, end: &End, other: &End, spare: &mut usize) -> bool {
        let mut waiting: Vec<_> = end.spurs.iter().map(|spur| spur.post).collect();
        let (mut seen, allowed) = (FxHashSet::default(), *spare / 2);
        while let Some(post) = waiting.pop() {
            if seen.len() >= allowed {
                return false;
            }
            if seen.insert(post) {
                *spare -= 1;
                waiting.extend(self.steps(post).iter().map(|step| step.to));
            }
        }
        other.spurs.iter().all(|spur| !seen.contains(&spur.post))
    }
}

struct RowSearch<'a> {
    graph: &'a AtlasGraph<'a>,
    visits: &'a mut Visits,
    exits: &'a Exits<'a>,
    from: usize,
    lengths: Vec<f64>,
    /// Every length up to this one is final.
    reached: f64,
}

impl Graph for RowSearch<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let Some((number, visit)) = self.visits.standing(node) else { return };
        self.reached = visit.length;
        for &(place, spur) in
            self.exits.get(&visit.post).into_iter().flatten().take_while(|exit| exit.0 > self.from)
        {
            let known = &mut self.lengths[place - self.from - 1];
            *known = known.min(self.visits.leave(&visit, spur).unwrap_or(f64::INFINITY));
        }
        self.visits.go_on(self.graph, number, front, self.exits);
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node == GOAL
    }
}
