//! Ray casting: whether a point is free, for the cases where the nearest wall cannot tell.

use wayfold_geom::{Edge, Point, cross};

use crate::Walls;

impl Walls {
    /// Whether a wall is tiny, or is next to a tiny wall or a very sharp corner. From `distance` away, rounding may
    /// then make it seem nearer than a neighbour that faces the other way.
    pub(crate) fn is_degenerate(&self, wall: u32, distance: f64) -> bool {
        let least = (1e-6 * distance).max(1e-4);
        let steps = [self.previous(wall), wall, self.next(wall)].map(|wall| self.wall(wall).step());
        steps.iter().any(|step| step.norm_squared() < least * least)
            || steps.array_windows().any(|&[a, b]| cross(a, b).abs() < -0.01 * a.dot(&b))
    }

    /// Whether `point` is free, from the walls that a ray crosses on its way out of the field.
    pub(crate) fn is_free_by_ray(&self, point: Point) -> bool {
        let on_ray = self.matching(|b| (b.max.x >= point.x) & (b.min.y <= point.y) & (point.y < b.max.y));
        let is_ahead = |(_, wall): &(u32, Edge)| (wall.side(point) > 0.0) == (wall.to.y > wall.from.y);
        on_ray.filter(is_ahead).count().is_multiple_of(2) != self.encloses_free_space
    }
}
