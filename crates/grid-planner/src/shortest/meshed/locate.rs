//! Finds the triangle that a place is in, and the pockets that a robot there reaches into.

use wayfold_geom::{Bounds, Point, cross};

use super::mesh::{Boundary, Mesh};
use crate::inflated::{Inflated, TOUCH};
use crate::shortest::table::NONE;

/// A coarse grid of triangles to start walking from.
pub(super) struct Locator {
    origin: Point,
    cells_per_unit: f64,
    shape: [usize; 2],
    triangles: Vec<u32>,
}

impl Locator {
    /// With about this many cells, and none thinner than a line of them.
    pub fn new(mesh: &Mesh, bounds: Bounds, cells: usize) -> Self {
        let (size, cells) = (bounds.size(), cells as f64);
        let side = (size.x * size.y / cells).sqrt().max(bounds.span() / cells);
        let shape = [size.x, size.y].map(|length| (length / side).ceil().max(1.0) as usize);
        let mut triangles = vec![0; shape[0] * shape[1]];
        for cell in 0..triangles.len() {
            let [column, row] = [cell % shape[0], cell / shape[0]];
            let neighbour = if column > 0 { cell - 1 } else { cell.saturating_sub(shape[0]) };
            let middle = bounds.min + Point::new(column as f64 + 0.5, row as f64 + 0.5).coords * side;
            triangles[cell] = mesh.walk(triangles[neighbour], bounds.nearest(middle));
        }
        Self { origin: bounds.min, cells_per_unit: 1.0 / side, shape, triangles }
    }

    /// The triangle that holds `place` with the pockets closed, free or not.
    #[inline]
    pub fn triangle(&self, mesh: &Mesh, place: Point) -> u32 {
        let offset = (place - self.origin) * self.cells_per_unit;
        let [column, row] = [0, 1].map(|axis| (offset[axis] as usize).min(self.shape[axis] - 1));
        mesh.walk(self.triangles[row * self.shape[0] + column], place)
    }
}

/// Negative if `place` is outside this side. Neighbouring triangles get exactly opposite values.
#[inline]
fn inwardness(side: &Boundary, place: Point) -> f64 {
    cross(side.edge.from - place, side.edge.to - place)
}

impl Mesh {
    /// Steps towards `place` until it is in the triangle, or beyond the frame.
    fn walk(&self, mut triangle: u32, place: Point) -> u32 {
        // Always trying the sides in one order can go round in circles in a constrained triangulation.
        let mut shuffle = 0u32;
        loop {
            let sides = self.sides(triangle);
            let is_beyond = sides.each_ref().map(|side| inwardness(side, place) < 0.0);
            let way_out = match is_beyond {
                [false, false, false] => return triangle,
                _ if shuffle >> 31 == 0 => is_beyond.iter().position(|&is| is),
                _ => is_beyond.iter().rposition(|&is| is),
            };
            match self.edges[3 * triangle as usize + way_out.unwrap_or(0)].twin {
                NONE => return triangle,
                twin => triangle = twin / 3,
            }
            shuffle = shuffle.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        }
    }

    /// The free triangle of a place where the robot fits. `covering` is its triangle with all pockets closed. The
    /// pockets that the place is in, or that the disc reaches into, are added to `pockets`.
    pub fn settle(&self, inflated: &Inflated, place: Point, covering: u32, pockets: &mut Vec<u32>) -> u32 {
        let area = Bounds::around([place]).grown(inflated.radius + self.pocket_depth + TOUCH);
        pockets.extend(inflated.walls.in_box(area).map(|(wall, _)| self.pockets_at[wall as usize][1]));
        pockets.sort_unstable();
        pockets.dedup();
        pockets.pop_if(|pocket| *pocket == NONE);
        let triangles = |pocket: u32| self.pockets[pocket as usize].triangles.clone();
        let mut home = covering;
        if !self.is_free(covering) {
            let candidates = pockets.iter().flat_map(|&pocket| triangles(pocket));
            let scored = candidates.filter_map(|triangle| Some((self.depth_in(triangle, place)?, triangle)));
            home = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(covering, |(_, triangle)| triangle);
        }
        pockets.retain(|&pocket| {
            triangles(pocket).contains(&home) || self.chord(pocket).is_near(place, inflated.radius)
        });
        home
    }

    /// How far inside a triangle `place` is, unless it is clearly outside or the triangle has no area.
    fn depth_in(&self, triangle: u32, place: Point) -> Option<f64> {
        let sides = self.sides(triangle);
        let edges = sides.map(|side| side.edge);
        let is_near = Bounds::around(edges.map(|edge| edge.from)).grown(TOUCH).contains(place);
        (is_near && edges[0].side(edges[1].to) > 0.0).then(|| {
            sides.iter().map(|side| inwardness(side, place) / side.edge.length()).fold(f64::MAX, f64::min)
        })
    }
}
