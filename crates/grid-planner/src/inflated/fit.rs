//! Whether the robot fits at a place, and the nearest place where it does.

use wayfold_geom::{Bounds, Edge, Point, left_of};

use super::spans::{blocked_span, subtract};
use super::{Inflated, POINT_RADIUS, Rim, TOUCH};
use crate::Obstruction;

/// A point on an outline is moved at most this far into the free space. A longer move might lead through a wall.
const LONGEST_NUDGE: f64 = 1e-4;

impl Inflated {
    /// Where to plan from for a robot at `place`. That is the place itself, except that a point on an outline is moved
    /// very slightly to its free side.
    pub fn free_place(&self, place: Point) -> Result<Point, Obstruction> {
        let without_walls = if self.field.is_bounded() { f64::NEG_INFINITY } else { f64::INFINITY };
        let clearance = self.walls.nearest(place).map_or(without_walls, |nearest| nearest.clearance);
        if clearance >= self.zone_radius() + TOUCH / 4.0 {
            return Ok(place);
        }
        let (frame, nearest) = (self.field.frame(), self.nearest_free(place, clearance));
        let is_on_outline = self.is_point() && clearance >= -TOUCH / 4.0;
        match nearest {
            Some(nearest) if is_on_outline && (nearest - place).norm() < LONGEST_NUDGE => Ok(nearest),
            _ => Err(Obstruction {
                overlap: (self.radius - clearance).max(0.0) * frame.scale(),
                nearest_free: nearest.map(|nearest| frame.to_world(nearest)),
            }),
        }
    }

    /// The nearest point of the inflated outlines. Corners are inflated slightly more, to allow for rounding.
    fn nearest_free(&self, place: Point, clearance: f64) -> Option<Point> {
        let radius = self.radius.max(POINT_RADIUS) + 2.0 * TOUCH;
        let size = self.walls.bounds().size();
        if self.field.is_bounded() && size.x.min(size.y) < 2.0 * self.radius - TOUCH {
            return None;
        }
        let mut reach = clearance.abs() + radius;
        loop {
            let area = Bounds::around([place]).grown(reach + radius);
            let found = self.nearest_beside(self.walls.in_box(area), place, radius);
            let has_seen_all = area.union(&self.walls.bounds()) == area;
            if has_seen_all || found.is_some_and(|found| (found - place).norm() <= reach) {
                return found;
            }
            reach *= 2.0;
        }
    }

    fn nearest_beside(
        &self,
        walls: impl Iterator<Item = (u32, Edge)>,
        place: Point,
        radius: f64,
    ) -> Option<Point> {
        let mut walls: Vec<_> =
            walls.map(|(wall, edge)| (edge.distance_squared(place).sqrt(), wall)).collect();
        walls.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f64::INFINITY, None);
        for (distance, wall) in walls {
            if distance - radius >= best.0 {
                break;
            }
            // Beside walls a disc has its exact size, so that an exact fit is found.
            let offset = if self.is_point() { radius } else { self.radius };
            let beside_wall = self
                .free_stretches(self.walls.wall(wall), offset, TOUCH / 8.0)
                .map(|stretch| stretch.nearest(place));
            for candidate in beside_wall.chain(self.round_corner(wall, place, radius)) {
                // At the tip of a sharp notch, the line beside one wall begins beyond the other.
                let is_free = || self.walls.nearest(candidate).is_some_and(|nearest| nearest.clearance > 0.0);
                if (candidate - place).norm() < best.0 && is_free() {
                    best = ((candidate - place).norm(), Some(candidate));
                }
            }
        }
        best.1
    }

    /// Where the center of a disc can be as it slides along the left of an edge, reaching at most `slack`
    /// into the walls.
    pub fn free_stretches(&self, edge: Edge, radius: f64, slack: f64) -> impl Iterator<Item = Edge> {
        let direction = edge.step().normalize();
        let offset = left_of(direction) * radius;
        let line = Edge::new(edge.from + offset, edge.to + offset);
        let mut free = vec![[0.0, edge.length()]];
        for (_, other) in self.walls.along(line, radius) {
            if let Some(span) = blocked_span(line.from, direction, other, radius - slack) {
                subtract(&mut free, span);
            }
            if free.is_empty() {
                break;
            }
        }
        free.into_iter()
            .map(move |[low, high]| Edge::new(line.from + direction * low, line.from + direction * high))
    }

    /// The places that could be nearest to `place` among those where a disc touches a corner.
    fn round_corner(&self, corner: u32, place: Point, radius: f64) -> impl Iterator<Item = Point> {
        let center = self.walls.corner(corner);
        let arcs = Rim::new(&self.walls, corner, radius, self.grain).arcs.into_iter();
        let normals = arcs.flat_map(move |arc| {
            let towards = arc.contains(place - center).then(|| (place - center).normalize());
            [arc.first, arc.last].into_iter().chain(towards)
        });
        normals.map(move |normal| center + normal * radius)
    }
}
