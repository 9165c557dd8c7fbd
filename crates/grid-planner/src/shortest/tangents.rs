//! The tangents that lead from an end or a corner to a corner that is visible.
//!
//! A disc that moves along a tangent from one corner to another covers the line between the two corners. So the corners
//! that are visible to a point include every candidate for a disc, and each then needs only a collision check.

use wayfold_geom::{Edge, Point, Side, Vector};

use crate::inflated::{Arc, Inflated};
use crate::taut::{Tangent, normal};

/// Which corners a sweep is for. Of any two places, exactly one is upwards of the other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Directions {
    All,
    Upwards,
}

impl Directions {
    #[inline]
    pub fn holds(self, step: Vector) -> bool {
        self == Self::All || (step.y, step.x) > (0.0, 0.0)
    }
}

/// Where tangents begin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub at: Point,
    /// For a corner: the side that it is on, and the normals at which the robot may leave it.
    pub leaving: Option<(Side, Arc)>,
}

/// A tangent to a corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub corner: u32,
    pub side: Side,
    pub tangent: Tangent,
}

impl Source {
    /// How far to the left of its tangents the source's center lies.
    #[inline]
    fn offset(&self, radius: f64) -> f64 {
        self.leaving.map_or(0.0, |(side, _)| side.sign() * radius)
    }

    #[inline]
    fn allows(&self, direction: Vector) -> bool {
        self.leaving.is_none_or(|(side, arc)| arc.contains(normal(direction, side)))
    }

    /// The tangent to a place, if the robot may leave that way.
    pub fn towards(&self, place: Point, radius: f64) -> Option<Tangent> {
        Some(Tangent::new(place - self.at, -self.offset(radius))).filter(|to| self.allows(to.direction))
    }

    /// The line that the robot's center follows along a tangent.
    #[inline]
    pub fn line(&self, tangent: Tangent, radius: f64) -> Edge {
        let from = self.at + normal(tangent.direction, Side::Left) * self.offset(radius);
        Edge::new(from, from + tangent.direction * tangent.length)
    }

    /// A point's tangent, if it has one, to a corner that is one `step` away and can be touched within `cone`.
    #[inline(always)]
    pub fn point_link(&self, corner: u32, cone: &Arc, step: Vector) -> Option<Link> {
        let (first, last) = (cone.first.dot(&step), cone.last.dot(&step));
        let side = if first < 0.0 { Side::Left } else { Side::Right };
        (first * last < 0.0 && self.allows(step)).then(|| Link {
            corner,
            side,
            tangent: Tangent::new(step, 0.0),
        })
    }

    /// Visits a disc's tangents to such a corner. Something may still be in their way.
    #[inline]
    pub fn disc_links(
        &self,
        inflated: &Inflated,
        corner: u32,
        cone: &Arc,
        step: Vector,
        mut visit: impl FnMut(Link),
    ) {
        // Along a tangent's normal, the corner is level with the source or behind it by at most the disc's width. Most
        // cones hold no such normal, which is quicker to tell than the tangents are to compute.
        let (first, last, width) = (cone.first.dot(&step), cone.last.dot(&step), 2.0 * inflated.radius);
        let faces_away = (first > 0.0) & (last > 0.0) | (first < -width) & (last < -width);
        if faces_away || cone.is_empty() || step == Vector::zeros() {
            return;
        }
        for side in [Side::Left, Side::Right] {
            let tangent = Tangent::new(step, side.sign() * inflated.radius - self.offset(inflated.radius));
            let normal = normal(tangent.direction, side);
            if self.allows(tangent.direction)
                && cone.contains(normal)
                && inflated.rim(corner).arcs.iter().any(|arc| arc.contains(normal))
            {
                visit(Link { corner, side, tangent });
            }
        }
    }
}

/// The normals within `cone` at which the robot can touch a corner, as separate arcs.
#[inline]
pub(super) fn arcs<'a>(
    inflated: &'a Inflated,
    corner: u32,
    cone: Arc,
) -> impl Iterator<Item = Arc> + use<'a> {
    let cone = Some(cone).filter(|cone| !cone.is_empty());
    let free = if cone.is_none() || inflated.is_point() { &[][..] } else { &inflated.rim(corner).arcs };
    let within_cone = free.iter().filter_map(move |arc| arc.overlap(&cone?));
    cone.filter(|_| inflated.is_point()).into_iter().chain(within_cone)
}
