//! The corridor: how far the nearest obstacle is on each side of a pose.

use wayfold_geom::{Edge, Point, Pose, Vector, cross, direction, left_of};

use crate::Field;

/// Measures the corridor at many poses in succession. The walls that were nearest to one pose bound the search at the
/// next, which makes it several times quicker along a route.
#[derive(Clone, Debug)]
pub struct Corridor<'a> {
    field: &'a Field,
    /// On the left and on the right.
    nearest: [Option<u32>; 2],
}

impl Field {
    /// How far [`corridor`](Self::corridor) looks.
    pub const WIDEST_CORRIDOR: f64 = 10.0;

    /// From a pose to the nearest obstacle anywhere on the left of its axis, and the same on the right.
    pub fn corridor(&self, pose: Pose) -> [f64; 2] {
        Corridor::new(self).at(pose)
    }
}

impl<'a> Corridor<'a> {
    /// It has measured nothing yet.
    pub fn new(field: &'a Field) -> Self {
        Self { field, nearest: [None; 2] }
    }

    /// As [`Field::corridor`].
    pub fn at(&mut self, pose: Pose) -> [f64; 2] {
        let (walls, frame) = (self.field.walls(), self.field.frame());
        let (point, ahead) = (frame.to_field(pose.position), frame.turn_to_field(direction(pose.heading)));
        let seen = |corner: Point| Vector::new(ahead.dot(&(corner - point)), cross(ahead, corner - point));
        let widest = Field::WIDEST_CORRIDOR / frame.scale();
        let mut best = Best { squares: [widest * widest; 2], walls: [None; 2] };
        for wall in self.nearest.into_iter().flatten() {
            let Edge { from, to } = walls.wall(wall);
            best.offer(wall, seen(from), seen(to));
        }
        let left = left_of(ahead);
        walls.index.outwards(
            point,
            #[inline(always)]
            |bounds, square, run| {
                let (middle, half) =
                    (left.dot(&(bounds.center() - point)), left.abs().dot(&bounds.size()) / 2.0);
                let may_be_nearer = (square < best.squares[0]) & (middle >= -half)
                    | (square < best.squares[1]) & (middle <= half);
                if let Some(run) = run.filter(|_| may_be_nearer) {
                    walls.for_each_in_run(run, seen, |wall, from, to| best.offer(wall, from, to));
                }
                may_be_nearer
            },
        );
        self.nearest = best.walls;
        let distance = |side: usize| (best.squares[side].sqrt() * frame.scale()).min(Field::WIDEST_CORRIDOR);
        [0, 1].map(|side| if best.walls[side].is_some() { distance(side) } else { Field::WIDEST_CORRIDOR })
    }
}

/// The nearest walls so far, with the squares of their distances.
struct Best {
    squares: [f64; 2],
    walls: [Option<u32>; 2],
}

impl Best {
    /// The wall's ends are in the body's axes.
    #[inline(always)]
    fn offer(&mut self, wall: u32, from: Vector, to: Vector) {
        if from.y * to.y > 0.0 {
            return self.offer_on(usize::from(from.y < 0.0), wall, from, to);
        }
        // A point on the axis counts for both sides.
        let [left, right] = if from.y > to.y { [from, to] } else { [to, from] };
        if left.y == right.y {
            return (0..2).for_each(|side| self.offer_on(side, wall, from, to));
        }
        let crossing = left + (right - left) * (left.y / (left.y - right.y));
        self.offer_on(0, wall, left, crossing);
        self.offer_on(1, wall, right, crossing);
    }

    #[inline]
    fn offer_on(&mut self, side: usize, wall: u32, from: Vector, to: Vector) {
        // Most walls are refused by the distance of their line, which needs no division.
        if cross(from, to).powi(2) > self.squares[side] * (to - from).norm_squared() {
            return;
        }
        // Unlike `f64::clamp`, these compile to no branch, and make 0 of a wall with no length.
        let share = from.dot(&(from - to)) / (to - from).norm_squared();
        let share = if share > 0.0 { share } else { 0.0 };
        let square = (from + (to - from) * if share < 1.0 { share } else { 1.0 }).norm_squared();
        if square < self.squares[side] {
            (self.squares[side], self.walls[side]) = (square, Some(wall));
        }
    }
}
