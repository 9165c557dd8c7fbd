//! The global planner for two links: Dijkstra's search over all of joint space. Where a path is tight, the cells are made finer.

mod cells;
mod costmap;
mod dijkstra;

use cells::Cells;
use costmap::Costmap;
use dijkstra::{Dijkstra, Ended, move_cost};

use crate::full::global::{GlobalPlanner, PathStatus, Snapshot};
use crate::full::lattice::{Node, TIGHT};
use crate::full::perception::ObstacleMap;
use crate::full::steps::stops_at_once;
use crate::{Arm, Joints};

const FINEST: u8 = 4;
/// When movers have moved on, or points are forgotten, the search is run again after this many periods.
const REFRESH: f64 = 40.0;
/// It is run again at once when new points have made its path cost this much more.
const TOLERANCE: f32 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct GridPlanner {
    pub cells: Cells,
    fineness: u8,
    costmap: Costmap,
    dijkstra: Dijkstra,
    begun_at: f64,
    /// The map's revision then, if the costmap held nothing else.
    begun_with: Option<u64>,
    /// Whether the last search did not get to the arm.
    is_disconnected: bool,
    /// Whether the costmap has changed since the search's path was last checked.
    is_unchecked: bool,
}

impl GridPlanner {
    pub fn new(arm: &Arm, goal: &Joints) -> Self {
        Self::with_fineness(arm, goal, 1)
    }

    fn with_fineness(arm: &Arm, goal: &Joints, fineness: u8) -> Self {
        let cells = Cells::new(arm, goal, fineness);
        let (costmap, dijkstra) = (Costmap::new(&cells), Dijkstra::default());
        Self {
            cells,
            fineness,
            costmap,
            dijkstra,
            begun_at: 0.0,
            begun_with: None,
            is_disconnected: false,
            is_unchecked: false,
        }
    }

    /// Halves the cells. It returns false if they are already the finest.
    fn refine(&mut self) -> bool {
        let can = self.fineness < FINEST;
        if can {
            *self = Self::with_fineness(&self.cells.arm, &self.goal(), 2 * self.fineness);
        }
        can
    }

    /// The search's path from these angles to the goal. It is empty outside the searched region.
    fn descent(&self, angles: &Joints) -> impl Iterator<Item = Node> {
        let value = |node| self.dijkstra.value(self.cells.index(node));
        let [columns, rows] = self.cells.around(angles);
        let here = self.cells.nearest(angles);
        let best = move |from: Node, nodes: &mut dyn Iterator<Item = Node>| {
            let costs = nodes.map(|node| (node, value(node) + move_cost(from, node)));
            costs.filter(|it| it.1.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
        };
        let first = best(here, &mut columns.flat_map(|column| rows.clone().map(move |row| [column, row])));
        std::iter::successors(first, move |&node| {
            best(node, &mut self.cells.neighbours(node).filter(|&next| value(next) < value(node)))
        })
    }

    /// Whether the path is gone, or costs more than when the search found it.
    fn is_outdated(&self, angles: &Joints) -> bool {
        let path: Vec<_> = self.descent(angles).collect();
        let cost = |pair: &[Node]| {
            Some(move_cost(pair[0], pair[1]) + self.costmap.whole(self.cells.index(pair[0]))?)
        };
        let expected = path.first().map(|&node| self.dijkstra.value(self.cells.index(node)));
        let cost = path.windows(2).map(cost).sum::<Option<f32>>();
        expected.zip(cost).is_none_or(|(expected, cost)| cost > expected + TOLERANCE)
    }

    /// Whether even the best path goes through a tight cell.
    fn is_tight(&self, angles: &Joints) -> bool {
        self.descent(angles).any(|node| self.penalty(node) >= TIGHT) && !self.is_outdated(angles)
    }

    fn needs_search(&mut self, snapshot: &Snapshot<'_>) -> bool {
        let Snapshot { angles, map, tracker, .. } = snapshot;
        if self.is_disconnected {
            return !self.is_map_current(map);
        }
        let is_due = tracker.now() >= self.begun_at + REFRESH || !self.costmap.has_traffic();
        !self.dijkstra.is_ready()
            || is_due && self.costmap.is_traffic_dated(tracker)
            || tracker.now() >= self.begun_at + REFRESH && !self.is_map_current(map)
            || self.descent(angles).next().is_none()
            || std::mem::take(&mut self.is_unchecked) && self.is_outdated(angles)
    }

    fn begin_search(&mut self, Snapshot { map, tracker, .. }: &Snapshot<'_>) {
        self.costmap.mark_traffic(&self.cells, tracker);
        self.dijkstra.begin(&self.cells);
        self.begun_at = tracker.now();
        self.begun_with = self.costmap.has_only(map).then_some(map.revision());
    }

    /// Whether the map still has every point that the search used. If so, a search that failed proves there is no path.
    fn is_map_current(&self, map: &ObstacleMap) -> bool {
        self.begun_with == Some(map.revision())
    }

    /// Whether no cell on the line between two angles has a higher penalty than this.
    fn is_open(&self, from: &Joints, to: &Joints, penalty: f32) -> bool {
        self.cells.between(from, to).all(|node| self.penalty(node) <= penalty)
    }
}

impl GlobalPlanner for GridPlanner {
    fn update(&mut self, snapshot: &Snapshot<'_>) -> PathStatus {
        self.is_unchecked |= self.costmap.remember(&self.cells, snapshot.map, snapshot.tracker.now());
        if !self.costmap.has_all(snapshot.map) {
            return PathStatus::Searching;
        }
        if !self.dijkstra.is_running() && self.needs_search(snapshot) {
            self.begin_search(snapshot);
        }
        if self.dijkstra.is_running() {
            let ended = self.dijkstra.run(&self.cells, &self.costmap, self.cells.around(snapshot.angles));
            self.is_disconnected = ended == Some(Ended::Disconnected);
            if ended == Some(Ended::AtArm)
                && self.is_map_current(snapshot.map)
                && self.is_tight(snapshot.angles)
            {
                self.refine();
            }
        }
        if self.is_disconnected && self.is_map_current(snapshot.map) {
            return PathStatus::Infeasible;
        }
        if self.dijkstra.is_ready() { PathStatus::Known } else { PathStatus::Searching }
    }

    fn goal(&self) -> Joints {
        self.cells.angles(self.cells.goal)
    }

    fn tick(&self) -> usize {
        self.cells.tick()
    }

    fn corners(&self, angles: &Joints) -> Vec<Joints> {
        const MOST: usize = 4;
        let next = |from: &Joints| Some(self.target(from)).filter(|to| to != from);
        std::iter::successors(Some(self.target(angles)), next).take(MOST).collect()
    }

    fn target(&self, angles: &Joints) -> Joints {
        const FARTHEST: usize = 32;
        let ticks = if stops_at_once(&self.cells.arm) { 1 } else { FARTHEST };
        let (mut target, mut penalty) = (*angles, 0.05_f32);
        for (index, node) in self.descent(angles).take(ticks).enumerate() {
            penalty = penalty.max(self.penalty(node));
            if index > 0 && (penalty >= TIGHT || !self.is_open(angles, &self.cells.angles(node), penalty)) {
                break;
            }
            target = self.cells.angles(node);
        }
        target
    }

    fn path(&self, angles: &Joints) -> Vec<Joints> {
        if !self.dijkstra.is_ready() {
            return Vec::new();
        }
        self.descent(angles).map(|node| self.cells.angles(node)).collect()
    }

    fn recover(&mut self) -> bool {
        self.refine()
    }
}

/// The costs that the space-time search reads.
impl GridPlanner {
    /// What a tick at a node costs for its nearness to still things.
    pub fn penalty(&self, node: Node) -> f32 {
        self.costmap.still(self.cells.index(node))
    }

    /// The cost from a node to the goal.
    pub fn remaining(&self, node: Node) -> f32 {
        if self.dijkstra.is_ready() {
            self.dijkstra.value(self.cells.index(node)).min(self.dijkstra.farthest())
        } else {
            0.0
        }
    }
}
