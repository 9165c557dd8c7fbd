//! The heuristic of Hybrid A*: the cost to go on a 2D grid, which knows the obstacles and the zones but not the
//! steering.
//!
//! Each tree has an A* search from the end that the tree is heading for. That search runs only as far as it is asked
//! (D. Silver's reverse resumable A*).

use rustc_hash::FxHashMap;
use wayfold_geom::{Point, Vector, direction};

use super::context::Context;
use crate::search::{Front, Graph, Progress, Search};
use crate::zones::cell_at;

/// The most cells along a trip, which sets the cells' size; and the most cells that the grid holds.
const MOST_ACROSS: f64 = 400.0;
const MOST_CELLS: usize = 300_000;

/// A step against a one-way zone costs this many times as much as usual. A cell is too coarse to forbid such a step.
const WRONG_WAY: f64 = 50.0;

/// The weight of the time that is lost by slowing beside obstacles.
const CLEARANCE_WEIGHT: f64 = 0.3;

const STEPS: [[i64; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

#[derive(Clone, Copy)]
struct Cell {
    at: [i64; 2],
    /// The cost of a metre as a multiple of the least; infinite if the cell is blocked.
    slowness: f64,
    /// A bit for each of the steps that a one-way zone forbids.
    forbidden: u8,
    is_final: [bool; 2],
}

struct Grid<'a> {
    context: &'a Context,
    /// Of the disc inside the body, with the margin.
    radius: f64,
    side: f64,
    numbers: FxHashMap<[i64; 2], u32>,
    cells: Vec<Cell>,
}

/// The cost to go, in metres, for the center of the disc inside the body.
pub(super) struct Heuristic<'a> {
    grid: Grid<'a>,
    /// The first starts at the goal, and guides the tree from the start.
    searches: [Search; 2],
    ends: [Point; 2],
}

impl<'a> Heuristic<'a> {
    pub fn new(context: &'a Context, radius: f64, ends: [Vec<Point>; 2]) -> Self {
        let distance = (ends[0][0] - ends[1][0]).norm();
        let side = (0.7 * radius).max(context.vehicle.scale / 12.0).max(distance / MOST_ACROSS);
        let mut grid = Grid { context, radius, side, numbers: FxHashMap::default(), cells: Vec::new() };
        let searches = [1, 0].map(|from| {
            let mut search = Search::default();
            for &seed in &ends[from] {
                search.seed(grid.number(cell_at(seed, side)), 0.0, (seed - ends[1 - from][0]).norm());
            }
            search
        });
        Self { grid, searches, ends: ends.map(|ends| ends[0]) }
    }

    /// Runs a tree's grid search a little further. Returns false once that has reached the tree's own end, or is
    /// exhausted.
    pub fn spread(&mut self, tree: usize) -> bool {
        let cell = self.grid.number(cell_at(self.ends[tree], self.grid.side));
        !self.grid.cells[cell as usize].is_final[tree] && self.run(tree)
    }

    fn run(&mut self, tree: usize) -> bool {
        self.grid.cells.len() < MOST_CELLS
            && self.searches[tree]
                .run(&mut GridSearch { grid: &mut self.grid, tree, aim: self.ends[tree] }, 16)
                == Progress::Paused
    }

    /// The cost to go from a point, and the slowness there.
    pub fn at(&mut self, tree: usize, point: Point) -> [f64; 2] {
        let number = self.grid.number(cell_at(point, self.grid.side));
        let (slowness, straight) =
            (self.grid.cells[number as usize].slowness, (point - self.ends[1 - tree]).norm());
        while slowness.is_finite() && !self.grid.cells[number as usize].is_final[tree] && self.run(tree) {}
        let slowness = if slowness.is_finite() { slowness } else { 1.0 };
        [self.searches[tree].value(number).map_or(2.0 * straight, |value| value.max(straight)), slowness]
    }
}

impl Grid<'_> {
    fn center(&self, at: [i64; 2]) -> Point {
        Point::from(at.map(|it| (it as f64 + 0.5) * self.side))
    }

    #[inline]
    fn number(&mut self, at: [i64; 2]) -> u32 {
        self.numbers.get(&at).copied().unwrap_or_else(|| {
            self.numbers.insert(at, self.cells.len() as u32);
            self.cells.push(self.evaluate(at));
            self.cells.len() as u32 - 1
        })
    }

    fn evaluate(&self, at: [i64; 2]) -> Cell {
        let (context, vehicle, center) = (self.context, &self.context.vehicle, self.center(at));
        // The disc may be anywhere in the cell.
        let room = context.site.field.clearance(center) - self.radius;
        let mut cell = Cell { at, slowness: f64::INFINITY, forbidden: 0, is_final: [false; 2] };
        if room >= -0.71 * self.side {
            let beside = CLEARANCE_WEIGHT * (1.0 / vehicle.share_of_speed(room + self.side / 2.0) - 1.0);
            let in_zone =
                (1.0 / context.speed_limit(center, self.radius) - 1.0 / vehicle.robot.max_speed).max(0.0);
            cell.slowness = 1.0 + beside + in_zone / vehicle.cost_per_metre(false);
            // A cell that only touches a zone counts as in it. Otherwise the search would slip between a zone and a
            // wall.
            for zone in
                context.site.one_way.iter().filter(|zone| zone.area.clearance(center) < 0.71 * self.side)
            {
                let allowed = direction(zone.direction);
                let is_against = |i: &usize| allowed.dot(&Vector::from(STEPS[*i].map(|it| it as f64))) < -0.1;
                cell.forbidden |= (0..STEPS.len()).filter(is_against).fold(0, |bits, i| bits | 1 << i);
            }
        }
        cell
    }
}

struct GridSearch<'g, 'a> {
    grid: &'g mut Grid<'a>,
    tree: usize,
    aim: Point,
}

impl Graph for GridSearch<'_, '_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let here = &mut self.grid.cells[node as usize];
        here.is_final[self.tree] = true;
        let [x, y] = here.at;
        for (i, [dx, dy]) in STEPS.into_iter().enumerate() {
            let number = self.grid.number([x + dx, y + dy]);
            let cell = self.grid.cells[number as usize];
            // The search from the goal runs against the robot's direction of travel.
            let is_forbidden = cell.forbidden >> ((i + if self.tree == 0 { 4 } else { 0 }) % 8) & 1 == 1;
            let length = self.grid.side * if i % 2 == 1 { std::f64::consts::SQRT_2 } else { 1.0 };
            let cost = length * cell.slowness * if is_forbidden { WRONG_WAY } else { 1.0 };
            front.offer(number, cost, || (self.grid.center(cell.at) - self.aim).norm());
        }
    }

    fn is_goal(&mut self, _: u32) -> bool {
        false
    }
}
