//! The zones of one size of cell, as a graph that is numbered as a wave reaches it.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use wayfold_geom::{Bounds, Edge, Point};

use super::cell::{Gate, Zones};
use super::grid::{CellIndex, Grid, cell_at, cell_bounds};
use crate::inflated::Inflated;

/// The cells that a wave may enter.
pub(crate) enum Band<'a> {
    Whole(&'a Grid),
    /// The sixteenths of these larger cells.
    Within(FxHashSet<CellIndex>),
}

/// A cell, or a part of one that was cut through an end of the route.
///
/// The thesis ties each end to the outline of its zone with a line. The cut does that job: it puts the end on a
/// gate, even in a courtyard that reaches no border.
struct CellPart<'a> {
    cell: CellIndex,
    bounds: Bounds,
    zones: Cow<'a, Zones>,
    first_node: u32,
}

pub(crate) struct Level<'a> {
    inflated: &'a Inflated,
    size: f64,
    band: Band<'a>,
    pub ends: [Point; 2],
    parts_of_cell: FxHashMap<(i64, i64), Range<usize>>,
    parts: Vec<CellPart<'a>>,
    part_of_node: Vec<u32>,
}

impl<'a> Level<'a> {
    /// How many cells lie along the side of one of the next larger size.
    pub const SPLIT: i64 = 4;

    pub fn new(inflated: &'a Inflated, size: f64, band: Band<'a>, ends: [Point; 2]) -> Self {
        Self {
            inflated,
            size,
            band,
            ends,
            parts_of_cell: FxHashMap::default(),
            parts: Vec::new(),
            part_of_node: Vec::new(),
        }
    }

    pub fn size(&self) -> f64 {
        self.size
    }

    pub fn cell_of(&self, node: u32) -> CellIndex {
        self.part(node).cell
    }

    pub fn gates_of(&self, node: u32) -> impl Iterator<Item = &Gate> {
        let part = self.part(node);
        part.zones.gates.iter().filter(move |gate| part.first_node + gate.zone == node)
    }

    /// The zones that have one of the [`Self::ends`] on a gate.
    pub fn nodes_at(&mut self, end: Point) -> Vec<u32> {
        let [column, row] = cell_at(end, self.size);
        let mut nodes = Vec::new();
        for cell in [[column, row], [column - 1, row], [column, row - 1], [column - 1, row - 1]] {
            if cell_bounds(cell, self.size).contains(end) {
                let parts = self.parts_of(cell);
                for part in &self.parts[parts] {
                    let gates = part.zones.gates.iter().filter(|gate| gate.edge.bounds().contains(end));
                    nodes.extend(gates.map(|gate| part.first_node + gate.zone));
                }
            }
        }
        nodes
    }

    /// Visits each neighbouring zone, with the stretch of border that the two share.
    pub fn neighbours(&mut self, node: u32, mut visit: impl FnMut(u32, Edge)) {
        let own = self.part_of_node[node as usize] as usize;
        let CellPart { cell, first_node, ref zones, .. } = self.parts[own];
        for i in 0..zones.gates.len() {
            let gate = self.parts[own].zones.gates[i];
            if first_node + gate.zone != node {
                continue;
            }
            let (along, across) = (gate.axis, 1 - gate.axis);
            let (line, mut beyond) = (gate.edge.from[across], cell);
            let is_on_border = line == (cell[across] + i64::from(gate.is_far)) as f64 * self.size;
            beyond[across] += i64::from(is_on_border) * if gate.is_far { 1 } else { -1 };
            let parts = self.parts_of(beyond);
            for part in &self.parts[parts] {
                if line != if gate.is_far { part.bounds.min[across] } else { part.bounds.max[across] } {
                    continue;
                }
                for other in part.zones.gates.iter().filter(|g| g.axis == along && g.is_far != gate.is_far) {
                    let mut shared = gate.edge;
                    shared.from[along] = shared.from[along].max(other.edge.from[along]);
                    shared.to[along] = shared.to[along].min(other.edge.to[along]);
                    if shared.from[along] < shared.to[along] {
                        visit(part.first_node + other.zone, shared);
                    }
                }
            }
        }
    }

    fn part(&self, node: u32) -> &CellPart<'a> {
        &self.parts[self.part_of_node[node as usize] as usize]
    }

    #[inline]
    fn parts_of(&mut self, cell: CellIndex) -> Range<usize> {
        self.parts_of_cell.get(&(cell[0], cell[1])).cloned().unwrap_or_else(|| {
            let first = self.parts.len();
            self.survey(cell);
            self.parts_of_cell.insert((cell[0], cell[1]), first..self.parts.len());
            first..self.parts.len()
        })
    }

    fn survey(&mut self, cell: CellIndex) {
        let known = match &self.band {
            Band::Whole(grid) => match grid.zones(self.inflated, cell) {
                None => return,
                zones => zones,
            },
            Band::Within(larger) if larger.contains(&cell.map(|index| index.div_euclid(Self::SPLIT))) => None,
            Band::Within(_) => return,
        };
        let (mut boxes, mut count) = ([cell_bounds(cell, self.size); 3], 1);
        for end in self.ends {
            let is_inside =
                |part: &Bounds| (0..2).all(|axis| part.min[axis] < end[axis] && end[axis] < part.max[axis]);
            if let Some(cut) = boxes[..count].iter().position(is_inside) {
                boxes[count] = boxes[cut];
                (boxes[cut].max.x, boxes[count].min.x) = (end.x, end.x);
                count += 1;
            }
        }
        for &bounds in &boxes[..count] {
            let zones = known
                .filter(|_| count == 1)
                .map_or_else(|| Cow::Owned(Zones::new(self.inflated, bounds)), Cow::Borrowed);
            let first_node = self.part_of_node.len() as u32;
            self.part_of_node.extend((0..zones.count).map(|_| self.parts.len() as u32));
            self.parts.push(CellPart { cell, bounds, zones, first_node });
        }
    }
}
