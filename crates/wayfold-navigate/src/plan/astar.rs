//! A* over the costmap, a few thousand cells each step, which finds the local path.
//!
//! Unseen space counts as free. Cells cost more the nearer they are to a surface or to a person, and in the open the
//! search strides over several at once.

use grid_planner::search::{Front, Graph, Progress, Search};
use rustc_hash::FxHashMap;
use wayfold_control::Goal;
use wayfold_geom::{Bounds, Edge, Point, Vector};

use crate::costmap::{Cell, Costmap, TILE, TILE_CELLS, TileKey, corner, split};

/// The cells that one step crosses in the open.
const STRIDE: i64 = 3;

/// The weight of the heuristic, as in weighted A*. It keeps the search narrow.
const HEURISTIC_WEIGHT: f64 = 1.1;

/// After this many expansions a second search starts from the goal, which soon ends if the goal is walled in.
const PATIENCE: usize = 20_000;

/// What a search is asked.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub from: Point,
    /// The direction in which setting off costs nothing.
    pub ahead: Vector,
    pub goal: Goal,
    /// How near to the goal the path must come.
    pub within: f64,
    /// The cost, in metres, of a path that starts straight backwards.
    pub about_turn: f64,
    /// Places where the body was found not to fit.
    pub avoided: Vec<Point>,
}

pub(crate) enum Outcome {
    Paused,
    /// From the robot to the goal, or to where nothing known lies between them.
    Found(Vec<Point>),
    NoPath,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AStar {
    searches: [(Search, Numbers); 2],
    query: Option<(Query, Bounds)>,
    spent: usize,
    has_met: bool,
}

impl AStar {
    pub fn is_running(&self) -> bool {
        self.query.is_some()
    }

    /// The expansions of the latest search.
    pub fn spent(&self) -> usize {
        self.searches.iter().map(|(_, numbers)| numbers.expanded).sum()
    }

    pub fn cancel(&mut self) {
        self.query = None;
    }

    pub fn start(&mut self, costmap: &Costmap, query: Query) {
        let ends = [query.from, query.goal.at];
        for ((search, numbers), end) in self.searches.iter_mut().zip(ends) {
            search.clear();
            numbers.clear();
            search.seed(numbers.of(costmap.cell_grid.cell_at(end)), 0.0, 0.0);
        }
        let window =
            costmap.bounds(ends[0]).union(&Bounds::around([ends[0]])).grown(2.0 * costmap.scale.farthest);
        (self.query, self.spent, self.has_met) = (Some((query, window)), 0, false);
    }

    pub fn run(&mut self, costmap: &Costmap, budget: usize) -> Outcome {
        let Some((query, window)) = &self.query else { return Outcome::Paused };
        let [(search, numbers), (back, back_numbers)] = &mut self.searches;
        let looks_back = self.spent >= PATIENCE && !self.has_met && window.contains(query.goal.at);
        let share = if looks_back { budget / 2 } else { budget };
        self.spent += share;
        let mut cells = Cells { costmap, query, window: *window, numbers: back_numbers, is_backwards: true };
        let behind = if looks_back { back.run(&mut cells, share) } else { Progress::Paused };
        self.has_met |= matches!(behind, Progress::Reached(_));
        cells = Cells { numbers, is_backwards: false, ..cells };
        let outcome = match (search.run(&mut cells, share), behind) {
            (Progress::Reached(end), _) => {
                let mut points: Vec<_> =
                    search.back_trace(end).map(|node| costmap.cell_grid.center(numbers.cell(node))).collect();
                points.reverse();
                Outcome::Found(points)
            }
            (Progress::Exhausted, _) | (_, Progress::Exhausted) => Outcome::NoPath,
            _ => return Outcome::Paused,
        };
        self.query = None;
        outcome
    }
}

/// Numbers cells densely, a tile at a time, as a search comes to them.
#[derive(Clone, Debug, Default)]
struct Numbers {
    firsts: FxHashMap<TileKey, u32>,
    tiles: Vec<TileKey>,
    /// The tile that was last asked for, and its first number.
    last: Option<(TileKey, u32)>,
    expanded: usize,
}

impl Numbers {
    fn clear(&mut self) {
        self.firsts.clear();
        self.tiles.clear();
        (self.last, self.expanded) = (None, 0);
    }

    #[inline]
    fn of(&mut self, cell: Cell) -> u32 {
        let (tile, cell) = split(cell);
        if let Some((_, first)) = self.last.filter(|(last, _)| *last == tile) {
            return first + cell as u32;
        }
        let first = self.firsts.entry(tile).or_insert_with(|| {
            self.tiles.push(tile);
            ((self.tiles.len() - 1) * TILE_CELLS) as u32
        });
        self.last = Some((tile, *first));
        *first + cell as u32
    }

    #[inline]
    fn cell(&self, node: u32) -> Cell {
        let ([x, y], cell) =
            (corner(self.tiles[node as usize / TILE_CELLS]), i64::from(node) % (TILE * TILE));
        [x + cell % TILE, y + cell / TILE]
    }
}

struct Cells<'a> {
    costmap: &'a Costmap,
    query: &'a Query,
    window: Bounds,
    numbers: &'a mut Numbers,
    is_backwards: bool,
}

impl Cells<'_> {
    fn target(&self) -> Point {
        if self.is_backwards { self.query.from } else { self.query.goal.at }
    }

    /// The cost of setting off in this direction, spread over the first stretch.
    fn turn_cost(&self, offset: Vector) -> f64 {
        let (distance, stretch) =
            (offset.norm(), (self.query.about_turn / 2.0).max(self.costmap.scale.inflation));
        if distance < stretch && distance > 0.0 {
            self.query.about_turn / stretch * (1.0 - self.query.ahead.dot(&offset) / distance) / 2.0
        } else {
            0.0
        }
    }
}

impl Graph for Cells<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let (costmap, scale, [x, y]) = (self.costmap, &self.costmap.scale, self.numbers.cell(node));
        let (here, clearance, target) =
            (costmap.cell_grid.center([x, y]), costmap.clearance_in([x, y]), self.target());
        self.numbers.expanded += 1;
        let is_avoided =
            || self.query.avoided.iter().any(|place| (place - here).norm() < scale.inscribed / 2.0);
        if !self.window.contains(here) || (front.value() > 0.0 && clearance < scale.farthest && is_avoided())
        {
            return;
        }
        let extra = self.turn_cost(here - self.query.from) + costmap.berths.cost(here);
        let is_open = clearance >= scale.inscribed + 2.0 * STRIDE as f64 * scale.cell
            && (target - here).norm() > 2.0 * STRIDE as f64 * scale.cell;
        let (stride, [base_x, base_y]) = if is_open {
            (STRIDE, [x, y].map(|at| at - (at + 1).rem_euclid(STRIDE) + 1))
        } else {
            (1, [x, y])
        };
        let is_at_goal = self.is_backwards && (here - self.query.goal.at).norm() < self.query.goal.tolerance;
        for next in
            (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| [base_x + dx * stride, base_y + dy * stride]))
        {
            let number = self.numbers.of(next);
            if front.is_final(number) {
                continue;
            }
            // A start that is too near something may be left by any way that gains clearance.
            let room = costmap.clearance_in(next);
            if room >= scale.least() || (room > clearance && !self.is_backwards) || is_at_goal {
                let there = costmap.cell_grid.center(next);
                let step = if self.is_backwards { Edge::new(there, here) } else { Edge::new(here, there) };
                let Some(one_way) = costmap.one_way.cost(step, scale.circumscribed) else { continue };
                front.offer(number, step.length() * (costmap.cost(room) + extra + one_way), || {
                    HEURISTIC_WEIGHT * (target - there).norm()
                });
            }
        }
    }

    fn is_goal(&mut self, node: u32) -> bool {
        let (here, scale, target) =
            (self.costmap.cell_grid.center(self.numbers.cell(node)), &self.costmap.scale, self.target());
        let near = if self.is_backwards { scale.inflation } else { self.query.within.max(0.75 * scale.cell) };
        let Bounds { min, max } = self.window;
        let is_past = |axis: usize| {
            here[axis].max(target[axis]) < min[axis] || here[axis].min(target[axis]) > max[axis]
        };
        (target - here).norm() <= near || is_past(0) || is_past(1)
    }
}
