//! Lee's wave over the memory, a few thousand cells each step, which finds the way to the goal.
//!
//! Unseen space counts as free. Cells cost more the nearer they are to a surface, and in the open the wave strides
//! over several at once.

use grid_planner::search::{Front, Graph, Progress, Search};
use rustc_hash::FxHashMap;
use wayfold_control::Goal;
use wayfold_geom::{Bounds, Point, Pose, Vector, direction};

use crate::memory::{Index, Memory, TILE, TILE_CELLS, TileKey, corner, split};
use crate::scale::Scale;

/// The cells that one step crosses in the open.
const STRIDE: i64 = 3;

/// The estimate counts for a little more than the cost so far, which keeps the wave narrow.
const GREED: f64 = 1.1;

/// After this many expansions a second wave starts from the goal, which soon dies if the goal is walled in.
const PATIENCE: usize = 20_000;

/// What a metre costs with this clearance.
pub(crate) fn toll(scale: &Scale, clearance: f64) -> f64 {
    let pinch = ((scale.comfort - clearance) / (scale.comfort - scale.passing)).max(0.0);
    let squeeze = ((scale.passing + scale.cell / 2.0 - clearance) / scale.cell).clamp(0.0, 1.0);
    1.0 + 2.5 * pinch * pinch + 20.0 * squeeze
}

/// What a wave is asked.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub from: Pose,
    pub goal: Goal,
    /// How near to the goal the way must come.
    pub within: f64,
    /// What setting off straight backwards costs, in metres.
    pub about_turn: f64,
    /// Places where the body was found not to fit.
    pub barred: Vec<Point>,
}

pub(crate) enum Spread {
    Paused,
    /// From the robot to the goal, or to where nothing known lies between them.
    Found(Vec<Point>),
    ShutOff,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Wave {
    waves: [(Search, Numbers); 2],
    query: Option<(Query, Bounds)>,
    spent: usize,
    has_met: bool,
}

impl Wave {
    pub fn is_running(&self) -> bool {
        self.query.is_some()
    }

    pub fn cancel(&mut self) {
        self.query = None;
    }

    pub fn start(&mut self, memory: &Memory, query: Query) {
        let ends = [query.from.position, query.goal.at];
        for ((search, numbers), end) in self.waves.iter_mut().zip(ends) {
            search.clear();
            numbers.clear();
            search.seed(numbers.of(memory.cell_at(end)), 0.0, 0.0);
        }
        let window = memory.bounds().union(&Bounds::around([ends[0]])).grown(2.0 * memory.scale().farthest);
        (self.query, self.spent, self.has_met) = (Some((query, window)), 0, false);
    }

    pub fn run(&mut self, memory: &Memory, budget: usize) -> Spread {
        let Some((query, window)) = &self.query else { return Spread::Paused };
        let [(search, numbers), (back, back_numbers)] = &mut self.waves;
        let looks_back = self.spent >= PATIENCE && !self.has_met && window.contains(query.goal.at);
        let share = if looks_back { budget / 2 } else { budget };
        self.spent += share;
        let mut cells = Cells { memory, query, window: *window, numbers: back_numbers, is_backwards: true };
        let behind = if looks_back { back.run(&mut cells, share) } else { Progress::Paused };
        self.has_met |= matches!(behind, Progress::Reached(_));
        cells = Cells { numbers, is_backwards: false, ..cells };
        let spread = match (search.run(&mut cells, share), behind) {
            (Progress::Reached(end), _) => {
                let mut points: Vec<_> =
                    search.back_trace(end).map(|node| memory.center(numbers.cell(node))).collect();
                points.reverse();
                Spread::Found(points)
            }
            (Progress::Exhausted, _) | (_, Progress::Exhausted) => Spread::ShutOff,
            _ => return Spread::Paused,
        };
        self.query = None;
        spread
    }
}

/// Numbers cells densely, a tile at a time, as a wave comes to them.
#[derive(Clone, Debug, Default)]
struct Numbers {
    firsts: FxHashMap<TileKey, u32>,
    tiles: Vec<TileKey>,
}

impl Numbers {
    fn clear(&mut self) {
        self.firsts.clear();
        self.tiles.clear();
    }

    #[inline]
    fn of(&mut self, cell: Index) -> u32 {
        let (tile, cell) = split(cell);
        let first = self.firsts.entry(tile).or_insert_with(|| {
            self.tiles.push(tile);
            ((self.tiles.len() - 1) * TILE_CELLS) as u32
        });
        *first + cell as u32
    }

    #[inline]
    fn cell(&self, node: u32) -> Index {
        let ([x, y], cell) =
            (corner(self.tiles[node as usize / TILE_CELLS]), i64::from(node) % (TILE * TILE));
        [x + cell % TILE, y + cell / TILE]
    }
}

struct Cells<'a> {
    memory: &'a Memory,
    query: &'a Query,
    window: Bounds,
    numbers: &'a mut Numbers,
    is_backwards: bool,
}

impl Cells<'_> {
    fn target(&self) -> Point {
        if self.is_backwards { self.query.from.position } else { self.query.goal.at }
    }

    /// The cost of setting off in this direction, spread over the first stretch.
    fn turn_toll(&self, offset: Vector, ahead: Vector) -> f64 {
        let (distance, stretch) = (offset.norm(), self.memory.scale().comfort);
        if distance < stretch && distance > 0.0 {
            self.query.about_turn / stretch * (1.0 - ahead.dot(&offset) / distance) / 2.0
        } else {
            0.0
        }
    }
}

impl Graph for Cells<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let (memory, scale, [x, y]) = (self.memory, self.memory.scale(), self.numbers.cell(node));
        let (here, clearance, target) = (memory.center([x, y]), memory.clearance_in([x, y]), self.target());
        let is_barred = || self.query.barred.iter().any(|place| (place - here).norm() < scale.passing / 2.0);
        if !self.window.contains(here) || (front.value() > 0.0 && clearance < scale.farthest && is_barred()) {
            return;
        }
        let offset = here - self.query.from.position;
        let turning = if offset.norm() < scale.comfort {
            self.turn_toll(offset, direction(self.query.from.heading))
        } else {
            0.0
        };
        let is_open =
            clearance >= scale.farthest && (target - here).norm() > 2.0 * STRIDE as f64 * scale.cell;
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
            let room = memory.clearance_in(next);
            if room >= scale.least() || (room > clearance && !self.is_backwards) || is_at_goal {
                let there = memory.center(next);
                front.offer(number, (there - here).norm() * (toll(scale, room) + turning), || {
                    GREED * (target - there).norm()
                });
            }
        }
    }

    fn is_goal(&mut self, node: u32) -> bool {
        let (here, scale, target) =
            (self.memory.center(self.numbers.cell(node)), self.memory.scale(), self.target());
        let near = if self.is_backwards { scale.comfort } else { self.query.within.max(0.75 * scale.cell) };
        let Bounds { min, max } = self.window;
        let is_past = |axis: usize| {
            here[axis].max(target[axis]) < min[axis] || here[axis].min(target[axis]) > max[axis]
        };
        (target - here).norm() <= near || is_past(0) || is_past(1)
    }
}
