//! The quadtree. A cell is looked into when a search first comes to it.

use wayfold_geom::{Bounds, Edge, Point, Vector};

use crate::inflated::Inflated;
use crate::zones::Grid;

/// An obstacle that only touches a cell is not in it, so this share of a smallest cell along each border is looked at
/// only when the border is to be crossed.
const RIM: f64 = 1e-3;

/// The column and row of a smallest cell.
pub(super) type CellIndex = [i32; 2];

/// A node's extent, in smallest cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Square {
    pub first: CellIndex,
    pub side: i32,
}

impl Square {
    fn overlaps(&self, [low, high]: [CellIndex; 2]) -> bool {
        (0..2).all(|axis| self.first[axis] <= high[axis] && low[axis] < self.first[axis] + self.side)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Occupancy {
    Unknown,
    Free,
    Blocked,
    /// With the first of its four parts.
    Split(u32),
}

pub(super) struct Tree<'a> {
    inflated: &'a Inflated,
    origin: Point,
    /// The side of a smallest cell.
    unit: f64,
    nodes: Vec<(Square, Occupancy)>,
}

impl<'a> Tree<'a> {
    /// The smallest cells are up to half a disc's radius, or for a point a raster's own or the field's detail.
    pub fn new(inflated: &'a Inflated, grid: &Grid) -> Self {
        /// No smaller than the cells of the largest raster.
        const MOST_ACROSS: f64 = wayfold_map::MAX_RASTER_SIDE as f64;
        let bounds = grid.bounds();
        let detail = if inflated.is_point() { inflated.grain.min(1.0) } else { inflated.radius / 2.0 };
        let detail = detail.min(grid.size).max(bounds.span() / MOST_ACROSS);
        let unit = libm::exp2(libm::log2(detail).floor());
        let side = ((bounds.span() / unit) as u32).next_power_of_two() as i32;
        Self {
            inflated,
            origin: bounds.min,
            unit,
            nodes: vec![(Square { first: [0; 2], side }, Occupancy::Unknown)],
        }
    }

    pub fn square(&self, node: u32) -> Square {
        self.nodes[node as usize].0
    }

    pub fn center(&self, [column, row]: CellIndex) -> Point {
        self.origin + Vector::new(f64::from(column) + 0.5, f64::from(row) + 0.5) * self.unit
    }

    /// The nearest smallest cell that is free and that the robot can go straight to from `end`, with its node.
    pub fn free_beside(&mut self, end: Point) -> Option<(u32, CellIndex)> {
        const REACH: i32 = 2;
        let [column, row] = [0, 1].map(|axis| ((end[axis] - self.origin[axis]) / self.unit) as i32);
        let mut found = Vec::new();
        for cell in (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| [column + x, row + y])) {
            self.free_in(0, [cell; 2], &mut |node, _| found.push((node, cell)));
        }
        found.retain(|&(_, cell)| self.inflated.is_clear(end, self.center(cell)));
        found.into_iter().min_by_key(|&(_, cell)| (self.center(cell) - end).norm().to_bits())
    }

    /// Visits the free nodes that share a clear stretch of border with this one.
    pub fn neighbours(&mut self, node: u32, mut visit: impl FnMut(u32, Square)) {
        let Square { first, side } = self.square(node);
        for (axis, line) in (0..2).flat_map(|axis| [(axis, first[axis] - 1), (axis, first[axis] + side)]) {
            let mut strip = [first, first.map(|low| low + side - 1)];
            (strip[0][axis], strip[1][axis]) = (line, line);
            let mut found = Vec::new();
            self.free_in(0, strip, &mut |next, square| found.push((next, square)));
            for (next, square) in found {
                let low = [0, 1].map(|i| strip[0][i].max(square.first[i]));
                let Bounds { mut min, mut max } =
                    self.middles([low, [0, 1].map(|i| strip[1][i].min(square.first[i] + square.side - 1))]);
                min[axis] += self.unit * if line < first[axis] { 0.5 } else { -0.5 };
                max[axis] = min[axis];
                if self
                    .inflated
                    .walls
                    .is_clear(Edge::new(min, max), self.inflated.zone_radius() + self.unit * RIM)
                {
                    visit(next, square);
                }
            }
        }
    }

    /// The box round the middles of the cells from the first to the second.
    fn middles(&self, cells: [CellIndex; 2]) -> Bounds {
        Bounds::around(cells.map(|cell| self.center(cell)))
    }

    /// Visits the free nodes at or under `node` that hold a cell from the first to the second.
    fn free_in(&mut self, node: u32, cells: [CellIndex; 2], visit: &mut impl FnMut(u32, Square)) {
        let square = self.square(node);
        if !square.overlaps(cells) {
            return;
        }
        if self.nodes[node as usize].1 == Occupancy::Unknown {
            self.nodes[node as usize].1 = self.examine(square);
        }
        match self.nodes[node as usize].1 {
            Occupancy::Free => visit(node, square),
            Occupancy::Split(first) => (first..first + 4).for_each(|part| self.free_in(part, cells, visit)),
            _ => {}
        }
    }

    fn examine(&mut self, Square { first, side }: Square) -> Occupancy {
        let (walls, radius) = (&*self.inflated.walls, self.inflated.zone_radius());
        let inner = self.middles([first, first.map(|low| low + side - 1)]).grown(self.unit * (0.5 - RIM));
        let corners = inner.corners();
        let is_inside = |wall: Edge| {
            inner.contains(wall.from)
                || (0..4).any(|i| Edge::new(corners[i], corners[(i + 1) % 4]).is_within(&wall, radius))
        };
        if !walls.in_box(inner.grown(radius)).any(|(_, wall)| is_inside(wall)) {
            let is_free = walls
                .nearest(inner.center())
                .map_or(!self.inflated.field.is_bounded(), |near| near.clearance > 0.0);
            return if is_free { Occupancy::Free } else { Occupancy::Blocked };
        }
        if side == 1 {
            return Occupancy::Blocked;
        }
        let (half, parts) = (side / 2, self.nodes.len() as u32);
        let part = |i: i32| {
            (
                Square { first: [first[0] + i % 2 * half, first[1] + i / 2 * half], side: half },
                Occupancy::Unknown,
            )
        };
        self.nodes.extend((0..4).map(part));
        Occupancy::Split(parts)
    }
}
