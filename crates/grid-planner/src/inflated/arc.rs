//! Ranges of directions round a corner.

use wayfold_geom::{Point, Side, Vector, cross, left_of};
use wayfold_map::Walls;

use super::tolerance::TOUCH;

/// The directions from `first` anticlockwise to `last`, which are unit vectors less than half a turn apart.
/// Round a corner they are normals: they point from the corner to the robot's center.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arc {
    pub first: Vector,
    pub last: Vector,
}

impl Arc {
    /// Contains no direction.
    pub const EMPTY: Self = Self { first: Vector::new(0.0, 0.0), last: Vector::new(0.0, 0.0) };

    /// The normals that a corner's own two walls allow.
    pub fn of_corner(walls: &Walls, corner: u32, radius: f64) -> Self {
        Self::between([walls.previous(corner), corner, walls.next(corner)].map(|i| walls.corner(i)), radius)
    }

    /// The normals at the middle one of three points along an outline, with [`slack`] at both ends.
    pub fn between([before, at, after]: [Point; 3], radius: f64) -> Self {
        // A corner that is only slightly concave counts as straight. Rounding can let it hide the next corner, and a
        // route must then be able to continue from it.
        if cross(at - before, after - at) > slack(0.0) * (at - before).dot(&(after - at)).max(0.0) {
            return Self::EMPTY;
        }
        let (first, last) = (left_of(after - at).normalize(), left_of(at - before).normalize());
        // At the tip of a spike the slack must not take the arc past half a turn.
        let room = if first.dot(&last) < 0.0 { cross(first, last) / 4.0 } else { 1.0 };
        let slack = slack(radius).min(room);
        Self { first: rotated(first, -slack), last: rotated(last, slack) }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first == Vector::zeros()
    }

    /// The direction halfway between the two.
    pub fn middle(&self) -> Vector {
        // The sum vanishes for a wide arc and the difference for a narrow one; both point to the middle.
        (self.first + self.last + left_of(self.first - self.last)).normalize()
    }

    #[inline]
    pub fn contains(&self, direction: Vector) -> bool {
        (cross(self.first, direction) > 0.0) & (cross(direction, self.last) > 0.0)
    }

    /// The directions that are in both. The two must lie within one half turn.
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let first = if cross(self.first, other.first) > 0.0 { other.first } else { self.first };
        let last = if cross(self.last, other.last) > 0.0 { self.last } else { other.last };
        (cross(first, last) > 0.0).then_some(Self { first, last })
    }

    /// What is still ahead of a robot that is at `normal` and has the corner on `side`.
    pub fn ahead(&self, normal: Vector, side: Side, radius: f64) -> Self {
        let behind = rotated(normal, -side.sign() * slack(radius));
        match side {
            _ if !self.contains(behind) => *self,
            Side::Left => Self { first: behind, ..*self },
            Side::Right => Self { last: behind, ..*self },
        }
    }

    /// The directions of travel at these normals, with the corner on `side`.
    pub fn tangents(&self, side: Side) -> Self {
        Self { first: left_of(self.first) * side.sign(), last: left_of(self.last) * side.sign() }
    }
}

/// The angle by which a robot may roll past the end of a cone. At this angle a disc overlaps the wall by half of
/// [`TOUCH`].
pub(crate) fn slack(radius: f64) -> f64 {
    if radius == 0.0 { 1e-7 } else { (TOUCH / radius).sqrt().min(0.01) }
}

/// For small angles only.
fn rotated(direction: Vector, angle: f64) -> Vector {
    (direction + left_of(direction) * angle).normalize()
}
