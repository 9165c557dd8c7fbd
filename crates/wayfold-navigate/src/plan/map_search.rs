//! A* over a whole map, a few hundred places each step. It strides the farther the more room there is, so its work goes
//! with the length of the walls that it passes and not with the area.
//!
//! grid-planner's exact planner is quicker overall, but one of its expansions can take longer than a control step allows.

use grid_planner::search::{Front, Graph, Progress, Search};
use rustc_hash::FxHashMap;
use wayfold_control::Goal;
use wayfold_geom::{Bounds, Edge, Point};

use crate::costmap::{Cell, Costmap, OneWay, StaticLayer};

/// The weight of the heuristic, as in weighted A*. It keeps the search narrow.
const HEURISTIC_WEIGHT: f64 = 1.2;
/// In cells: the longest stride; and the radius round a place where the robot was blocked, within which sensed obstacles
/// count.
const LONGEST_STRIDE: f64 = 128.0;
const SENSED_WITHIN: f64 = 250.0;

/// Places are on the map.
#[derive(Clone, Debug)]
pub(super) struct Trip {
    pub from: Point,
    pub goal: Goal,
    /// The route stays in this, since a map may have no edge.
    pub area: Bounds,
    /// Where the robot found its way blocked. Sensed obstacles count only near these places, since others may have gone.
    pub hindered_at: Vec<Point>,
    /// Where the body was found not to fit.
    pub avoided: Vec<Point>,
    pub one_way: OneWay,
}

#[derive(Clone, Debug)]
pub(super) struct MapSearch {
    trip: Trip,
    forth: (Search, Places),
    /// A second search, from the goal, which soon ends if the goal is walled in. It is dropped once it reaches the robot.
    back: Option<(Search, Places)>,
}

/// The cells that a search has come to, each with its clearance.
#[derive(Clone, Debug, Default)]
struct Places {
    numbers: FxHashMap<(i32, i32), u32>,
    all: Vec<(Cell, f64)>,
}

impl MapSearch {
    pub fn new(costmap: &Costmap, layer: &StaticLayer, trip: Trip) -> Self {
        let [forth, back] = [trip.from, trip.goal.at].map(|end| {
            let (mut search, mut places) = (Search::default(), Places::default());
            let mut graph = Strides { costmap, layer, trip: &trip, places: &mut places, is_backwards: false };
            search.seed(graph.number(costmap.cell_grid.cell_at(end)), 0.0, 0.0);
            (search, places)
        });
        Self { trip, forth, back: Some(back) }
    }

    /// None while it goes on; then the route, which is empty if there is none.
    pub fn run(&mut self, costmap: &Costmap, layer: &StaticLayer, budget: usize) -> Option<Vec<Point>> {
        let (trip, (search, places)) = (&self.trip, &mut self.forth);
        if let Some((search, places)) = &mut self.back {
            match search.run(&mut Strides { costmap, layer, trip, places, is_backwards: true }, budget / 4) {
                Progress::Exhausted => return Some(Vec::new()),
                Progress::Reached(_) => self.back = None,
                Progress::Paused => {}
            }
        }
        match search.run(&mut Strides { costmap, layer, trip, places, is_backwards: false }, budget) {
            Progress::Paused => None,
            Progress::Exhausted => Some(Vec::new()),
            Progress::Reached(end) => {
                let center = |node: u32| costmap.cell_grid.center(places.all[node as usize].0);
                let mut points: Vec<_> = search.back_trace(end).map(center).collect();
                points.reverse();
                points.push(trip.goal.at);
                Some(points)
            }
        }
    }
}

struct Strides<'a> {
    costmap: &'a Costmap,
    layer: &'a StaticLayer,
    trip: &'a Trip,
    places: &'a mut Places,
    is_backwards: bool,
}

impl Strides<'_> {
    fn number(&mut self, cell: Cell) -> u32 {
        let next = self.places.all.len() as u32;
        let number = *self.places.numbers.entry((cell[0] as i32, cell[1] as i32)).or_insert(next);
        if number == next {
            let clearance = self.clearance(self.costmap.cell_grid.center(cell));
            self.places.all.push((cell, clearance));
        }
        number
    }

    fn clearance(&self, point: Point) -> f64 {
        let (scale, mapped) = (&self.costmap.scale, self.layer.map.clearance(point));
        let nearest =
            |places: &[Point]| places.iter().map(|place| (place - point).norm()).fold(f64::MAX, f64::min);
        let outside = nearest(&self.trip.hindered_at) - SENSED_WITHIN * scale.cell;
        let known = if outside > 0.0 {
            mapped.min(outside + scale.farthest)
        } else {
            self.costmap.merged(self.costmap.sensed.clearance(self.layer.origin.to_world(point)), mapped)
        };
        known.min(nearest(&self.trip.avoided) + scale.inscribed / 2.0)
    }

    fn target(&self) -> Point {
        if self.is_backwards { self.trip.from } else { self.trip.goal.at }
    }
}

impl Graph for Strides<'_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let (costmap, scale, (cell, clearance)) =
            (self.costmap, &self.costmap.scale, self.places.all[node as usize]);
        let (here, target) = (costmap.cell_grid.center(cell), self.target());
        if !self.trip.area.contains(here) {
            return;
        }
        // A move spans up to 1.5 strides along each axis, and must not jump over an obstacle or a zone's edge.
        let room = (clearance - scale.least()).min((target - here).norm()) / (1.5 * scale.cell);
        let room =
            room.min(self.trip.one_way.to_edge(here, LONGEST_STRIDE * 3.0 * scale.cell) / (3.0 * scale.cell));
        let stride = 1 << (room.clamp(1.0, LONGEST_STRIDE) as u32).ilog2();
        let [x, y] = cell.map(|at| (at + stride / 2).div_euclid(stride) * stride);
        let is_at_goal = self.is_backwards && (here - self.trip.goal.at).norm() < self.trip.goal.tolerance;
        for next in (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| [x + dx * stride, y + dy * stride])) {
            let (number, there) = (self.number(next), costmap.cell_grid.center(next));
            let (room, length) = (self.places.all[number as usize].1, (there - here).norm());
            let is_open =
                room >= scale.least() && room + clearance - 2.0 * scale.least() >= length - 1.5 * scale.cell;
            // A start that is too near something may be left by any way that gains clearance.
            let is_leaving = !self.is_backwards && clearance < scale.least() && room > clearance;
            if !front.is_final(number) && (is_open || is_leaving || is_at_goal) {
                let step = if self.is_backwards { Edge::new(there, here) } else { Edge::new(here, there) };
                let Some(one_way) = self.trip.one_way.cost(step, scale.circumscribed) else { continue };
                front.offer(number, length * (costmap.cost(room) + one_way), || {
                    HEURISTIC_WEIGHT * (target - there).norm()
                });
            }
        }
    }

    fn is_goal(&mut self, node: u32) -> bool {
        let (scale, here) =
            (&self.costmap.scale, self.costmap.cell_grid.center(self.places.all[node as usize].0));
        let near = if self.is_backwards { scale.inflation } else { self.trip.goal.tolerance.max(scale.cell) };
        (self.target() - here).norm() <= near
    }
}
