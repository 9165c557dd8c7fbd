//! The distances between many ends: one search from each, unless one for each pair is cheaper.
//!
//! A search is aimed at one end after another, and keeps what it has found. So it expands no more than a query for each
//! pair would. With many ends to reach, it is Dijkstra's algorithm.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::astar::{GOAL, Heuristic, Visit, Visits};
use super::crossing::{ToGoal, Trip};
use super::graph::{Connector, StepGraph, Terminal};
use super::landmarks::Landmarks;
use crate::effort::{Effort, Stopped};
use crate::search::{Front, Graph, Progress, Search};

/// The expansions between two looks at whether an end's distance is final.
const BATCH: usize = 16;

thread_local! {
    static SCRATCH: RefCell<(Visits, Search)> = RefCell::default();
}

pub(super) struct Rows<'a, G> {
    graph: &'a G,
    landmarks: Option<&'a Landmarks>,
    ends: &'a [Terminal<'a>],
    /// For each vertex, the clear connectors there with their ends and bearings, from the last end to the first.
    exits: FxHashMap<u32, Vec<(usize, Connector, f32)>>,
}

impl<'a, G: StepGraph> Rows<'a, G> {
    pub fn new(graph: &'a G, landmarks: Option<&'a Landmarks>, ends: &'a [Terminal<'a>]) -> Self {
        let mut exits = FxHashMap::<_, Vec<_>>::default();
        for (number, end) in ends.iter().enumerate().rev() {
            for connector in end.connectors {
                let exit = (end.check)(connector).map(|bearing| (number, *connector, bearing));
                exits.entry(connector.vertex).or_default().extend(exit);
            }
        }
        Self { graph, landmarks, ends, exits }
    }

    /// Whether a row of this length is worth aiming at each of its ends. Aiming anew costs a pass over the open list, which
    /// grows with the root of the vertices.
    pub fn is_short(&self, length: usize) -> bool {
        (2 * length).pow(2) <= self.landmarks.map_or(self.graph.most_vertices(), Landmarks::vertices)
    }

    /// Like [`lower`](Self::lower), with a search for each end. For a short row on a stored graph with landmarks, beginning
    /// again costs less than aiming anew.
    pub fn lower_each(&self, from: usize, lengths: &mut [f64], effort: &Effort) -> Result<(), Stopped> {
        let mut meter = effort.meter();
        for (to, length) in self.ends[from + 1..].iter().zip(lengths) {
            let known = length.is_finite().then_some(*length);
            let trip = Trip { ends: [&self.ends[from], to], known, weight: 1.0 };
            if let Some(crossing) = trip.cross(self.graph, self.landmarks, &mut meter, &mut Vec::new())? {
                *length = crossing.length;
            }
        }
        Ok(())
    }

    /// Lowers the known `lengths` from one end to each of those after it, wherever a path over the graph is shorter.
    pub fn lower(&self, from: usize, lengths: &mut [f64], effort: &Effort) -> Result<(), Stopped> {
        let is_aimed = self.is_short(lengths.len());
        SCRATCH.with_borrow_mut(|(visits, search)| {
            let aim = Aim { rows: self, goal: None };
            visits.begin(self.graph, self.ends[from].connectors, search, &aim);
            let (mut row, mut meter) =
                (RowSearch { aim, visits, from, lengths, reached: 0.0 }, effort.meter());
            for (i, to) in self.ends[from + 1..].iter().enumerate() {
                if is_aimed {
                    row.aim.goal = Some(ToGoal::new(self.graph, self.landmarks, [&self.ends[from], to], 1.0));
                    row.reached = 0.0;
                    search.reorder(|node| row.aim.remaining(&row.visits.all[node as usize - 1]));
                }
                // An enclosed end would make the search cover the whole field, so a flood from its side takes turns.
                let mut flood = None;
                while row.lengths[i] > row.reached {
                    if search.run(&mut row, meter.allow(BATCH)?) == Progress::Exhausted {
                        return Ok(());
                    }
                    if row.lengths[i].is_infinite()
                        && flood
                            .get_or_insert_with(|| Flood::new(to))
                            .is_cut_off(self.graph, &self.ends[from])
                    {
                        break;
                    }
                }
            }
            Ok(())
        })
    }
}

/// A flood fill of the graph from an end.
struct Flood {
    waiting: Vec<u32>,
    seen: FxHashSet<u32>,
}

impl Flood {
    fn new(end: &Terminal) -> Self {
        let clear = end.connectors.iter().filter(|connector| (end.check)(connector).is_some());
        let seen: FxHashSet<_> = clear.map(|connector| connector.vertex).collect();
        Self { waiting: seen.iter().copied().collect(), seen }
    }

    /// Expands one vertex, and tells whether the flood has ended without reaching `other`.
    fn is_cut_off(&mut self, graph: &impl StepGraph, other: &Terminal) -> bool {
        match self.waiting.pop() {
            Some(vertex) => {
                let next = graph.steps(vertex).iter().map(|step| step.to);
                self.waiting.extend(next.filter(|&next| self.seen.insert(next)));
                false
            }
            None => other.connectors.iter().all(|connector| !self.seen.contains(&connector.vertex)),
        }
    }
}

struct Aim<'a, G> {
    rows: &'a Rows<'a, G>,
    goal: Option<ToGoal<'a, G>>,
}

impl<G: StepGraph> Heuristic for Aim<'_, G> {
    fn remaining(&self, visit: &Visit) -> f64 {
        self.goal.as_ref().map_or(0.0, |goal| goal.remaining(visit))
    }

    fn may_end_at(&self, vertex: u32) -> bool {
        self.rows.exits.contains_key(&vertex)
    }
}

struct RowSearch<'a, G> {
    aim: Aim<'a, G>,
    visits: &'a mut Visits,
    from: usize,
    lengths: &'a mut [f64],
    /// The distance to the end that is aimed at is final if it is no more than this.
    reached: f64,
}

impl<G: StepGraph> Graph for RowSearch<'_, G> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let Rows { graph, ends, exits, .. } = self.aim.rows;
        let Some((number, visit)) = self.visits.admit(node, &ends[self.from]) else { return };
        self.reached = self.reached.max(visit.length + self.aim.remaining(&visit));
        for (end, connector, bearing) in
            exits.get(&visit.vertex).into_iter().flatten().take_while(|exit| exit.0 > self.from)
        {
            let known = &mut self.lengths[end - self.from - 1];
            *known = known
                .min(visit.length + self.visits.leave(&visit, connector, *bearing).unwrap_or(f64::INFINITY));
        }
        self.visits.expand(*graph, number, front, &self.aim);
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node == GOAL
    }
}
