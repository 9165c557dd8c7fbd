//! Lists of free cells that join the ends, from the shortest on.

use rustc_hash::FxHashSet;
use wayfold_geom::Point;

use super::tree::{CellIndex, Square, Tree};
use crate::effort::{Meter, Stopped};
use crate::search::{Front, Graph, Progress, Search};

/// A cell of an earlier list costs this many times its length, so that the next goes another way if one is near.
const PENALTY: f64 = 1.2;

pub(super) struct Lists {
    /// The node and the smallest cell at each end.
    ends: [(u32, CellIndex); 2],
    used: FxHashSet<u32>,
}

impl Lists {
    pub fn new(ends: [(u32, CellIndex); 2]) -> Self {
        Self { ends, used: FxHashSet::default() }
    }

    pub fn next(&mut self, tree: &mut Tree, meter: &mut Meter) -> Result<Option<Vec<u32>>, Stopped> {
        const BATCH: usize = 256;
        let [(first, from), (last, to)] = self.ends;
        let place = |cell: CellIndex| Point::from(cell.map(f64::from));
        let mut graph = FreeNodes {
            tree,
            used: &self.used,
            last,
            goal: place(to),
            entries: vec![place(from); first as usize + 1],
        };
        let mut search = Search::default();
        search.seed(first, 0.0, 0.0);
        while search.run(&mut graph, meter.allow(BATCH)?) == Progress::Paused {}
        let list: Vec<_> = search.back_trace(last).collect();
        let known = self.used.len();
        self.used.extend(&list);
        Ok((self.used.len() > known).then_some(list))
    }
}

struct FreeNodes<'a, 't> {
    tree: &'a mut Tree<'t>,
    used: &'a FxHashSet<u32>,
    last: u32,
    goal: Point,
    /// For each node reached, the smallest cell by which it was entered.
    entries: Vec<Point>,
}

impl Graph for FreeNodes<'_, '_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let (from, weight) =
            (self.entries[node as usize], if self.used.contains(&node) { PENALTY } else { 1.0 });
        self.tree.neighbours(node, |next, Square { first, side }| {
            let entry = Point::from(
                [0, 1].map(|axis| from[axis].clamp(first[axis].into(), (first[axis] + side - 1).into())),
            );
            front.offer(next, weight * (entry - from).norm(), || {
                self.entries.resize(self.entries.len().max(next as usize + 1), entry);
                self.entries[next as usize] = entry;
                (self.goal - entry).norm()
            });
        });
    }

    fn is_goal(&mut self, node: u32) -> bool {
        node == self.last
    }
}
