//! Dijkstra's search from the goal over joint space, run a part in each period. Unknown space counts as free.

use std::ops::Range;

use grid_planner::search::{Front, Graph, Progress, Search};

use super::cells::Cells;
use super::costmap::Costmap;
use crate::full::lattice::{Node, TURN_COST};

/// Expansions in a period.
const BUDGET: usize = 4000;
/// The search goes on past the arm by this cost, so that the arm stays in the searched region when it dodges.
const OVERRUN: f64 = 80.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Dijkstra {
    search: Search,
    is_running: bool,
    /// The value at which to stop, once the search has got to the arm.
    limit: Option<f64>,
    /// The costs to the goal from the last finished search. They are used while the next one runs.
    values: Vec<f32>,
    farthest: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ended {
    AtArm,
    /// Occupied cells separate the arm from the goal.
    Disconnected,
}

impl Dijkstra {
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn is_ready(&self) -> bool {
        !self.values.is_empty()
    }

    pub fn begin(&mut self, cells: &Cells) {
        self.search.clear();
        self.search.seed(cells.index(cells.goal) as u32, 0.0, 0.0);
        (self.is_running, self.limit) = (true, None);
    }

    pub fn run(&mut self, cells: &Cells, costmap: &Costmap, arm: [Range<usize>; 2]) -> Option<Ended> {
        let mut graph = Expansion { cells, costmap, arm, limit: self.limit, latest: 0.0 };
        let progress = self.search.run(&mut graph, BUDGET);
        self.limit = graph.limit;
        if progress == Progress::Paused {
            return None;
        }
        self.is_running = false;
        self.values.clear();
        let Some(limit) = self.limit else { return Some(Ended::Disconnected) };
        self.values.extend(
            (0..cells.count() as u32).map(|it| self.search.value(it).unwrap_or(f64::INFINITY) as f32),
        );
        self.farthest = limit as f32;
        Some(Ended::AtArm)
    }

    /// The cost from a cell to the goal, its own penalty included. It is infinite beyond the search.
    #[inline]
    pub fn value(&self, cell: usize) -> f32 {
        self.values[cell]
    }

    /// No cell beyond the search costs less.
    pub fn farthest(&self) -> f32 {
        self.farthest
    }
}

#[inline]
pub(super) fn move_cost(from: Node, to: Node) -> f32 {
    1.0 + TURN_COST * f32::from(u8::from(from[0] != to[0]) + u8::from(from[1] != to[1]))
}

struct Expansion<'a> {
    cells: &'a Cells,
    costmap: &'a Costmap,
    /// The columns and the rows round the arm.
    arm: [Range<usize>; 2],
    limit: Option<f64>,
    latest: f64,
}

impl Graph for Expansion<'_> {
    fn expand(&mut self, index: u32, front: &mut Front) {
        let [columns, rows] = self.cells.size;
        let (column, row) = (index as usize / rows, index as usize % rows);
        self.latest = front.value();
        if self.arm[0].contains(&column) && self.arm[1].contains(&row) {
            self.limit.get_or_insert(self.latest + OVERRUN);
        }
        for next_column in column.saturating_sub(1)..columns.min(column + 2) {
            for next_row in row.saturating_sub(1)..rows.min(row + 2) {
                let cell = next_column * rows + next_row;
                if !front.is_final(cell as u32)
                    && let Some(penalty) = self.costmap.whole(cell)
                {
                    front.offer(
                        cell as u32,
                        f64::from(move_cost([column, row], [next_column, next_row]) + penalty),
                        || 0.0,
                    );
                }
            }
        }
    }

    fn is_goal(&mut self, _: u32) -> bool {
        self.limit.is_some_and(|limit| self.latest > limit)
    }
}
