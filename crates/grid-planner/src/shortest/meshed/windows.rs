//! For each triangle, the corners that see it along a tangent. A *window* is the wedge of directions in which one does.
//!
//! This inverts the survey's results. An end finds its tangents by reading one short list, where a sweep of its own
//! would cross hundreds of triangles.

use wayfold_geom::{Edge, Point, Side, Vector, cross};

use super::view::{Eye, Wedge};
use super::visibility::Visibility;
use crate::inflated::{Arc, TOUCH};
use crate::shortest::table::Table;
use crate::shortest::tangents::Link;
use crate::taut::{Tangent, normal};

/// An arc of a corner that the survey looked out from.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Viewpoint {
    pub at: Point,
    pub arc: Arc,
    pub corner: u32,
    /// For a robot that leaves the corner.
    pub side: Side,
}

/// Single precision halves the memory. What it leaves in doubt is checked afterwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    at: [f32; 2],
    right: [f32; 2],
    left: [f32; 2],
    viewpoint: u32,
}

fn narrowed(vector: Vector) -> [f32; 2] {
    [vector.x as f32, vector.y as f32]
}

impl Window {
    /// The part of the view from `viewpoint`, which has this `number`, that crosses a triangle; unless no tangent does.
    #[inline]
    pub fn new(
        visibility: &Visibility,
        viewpoint: &Viewpoint,
        number: u32,
        triangle: u32,
        wedge: &Wedge,
    ) -> Option<Self> {
        let wedge = if visibility.inflated.is_point() {
            *wedge
        } else {
            viewpoint.trim(visibility, triangle, wedge)?
        };
        Some(Self {
            at: narrowed(viewpoint.at.coords),
            right: narrowed(wedge.right),
            left: narrowed(wedge.left),
            viewpoint: number,
        })
    }

    /// Whether `place` is further inside the window than `margin`.
    #[inline]
    fn holds(&self, place: [f32; 2], margin: f32) -> bool {
        let [x, y] = [place[0] - self.at[0], place[1] - self.at[1]];
        let size = |[x, y]: [f32; 2]| x.abs() + y.abs();
        (self.right[0] * y - self.right[1] * x > margin * size(self.right))
            & (x * self.left[1] - y * self.left[0] > margin * size(self.left))
    }
}

impl Viewpoint {
    /// Narrows a point's view to where a disc's center can be. Seen from the corner, that lies to the outside of
    /// the disc's tangent, by an angle that shrinks with distance.
    fn trim(&self, visibility: &Visibility, triangle: u32, wedge: &Wedge) -> Option<Wedge> {
        let (radius, edges) =
            (visibility.inflated.radius, visibility.mesh.sides(triangle).map(|side| side.edge));
        // Every place in so small a triangle is within the radius of one of its corners.
        if edges.iter().all(|edge| edge.step().norm_squared() < 2.9 * radius * radius) {
            return None;
        }
        let nearest = edges.iter().map(|edge| edge.distance_squared(self.at)).fold(f64::MAX, f64::min);
        let furthest = edges.iter().map(|edge| (edge.from - self.at).norm_squared()).fold(0.0, f64::max);
        let tangents = self.arc.tangents(self.side);
        let bearing = |normal: Vector, tangent: Vector, squared: f64| {
            (normal * radius + tangent * (squared - radius * radius).max(0.0).sqrt()).normalize()
        };
        let [at_first, at_last] =
            if self.side == Side::Left { [nearest, furthest] } else { [furthest, nearest] };
        let (first, last) = (
            bearing(self.arc.first, tangents.first, at_first),
            bearing(self.arc.last, tangents.last, at_last),
        );
        if cross(first, last) > 0.0 { wedge.clipped(&Arc { first, last }) } else { Some(*wedge) }
    }
}

pub(super) struct Windows {
    viewpoints: Vec<Viewpoint>,
    by_triangle: Table<Window>,
    /// The furthest that any corner lies from the origin along an axis.
    reach: f64,
}

impl Windows {
    pub fn new(visibility: &Visibility, viewpoints: Vec<Viewpoint>, windows: &[(u32, Window)]) -> Self {
        let bounds = visibility.inflated.walls.bounds();
        let reach = bounds.min.coords.amax().max(bounds.max.coords.amax());
        Self {
            viewpoints,
            by_triangle: Table::new(visibility.mesh.edges.len() / 3, windows.iter().copied()),
            reach,
        }
    }

    /// Visits the tangents from an end that is clear of all pockets, and says whether each is surely clear.
    #[inline]
    pub fn links(&self, end: Eye, radius: f64, mut visit: impl FnMut(Link, bool)) {
        let place = narrowed(end.at.coords);
        let error = 8.0 * f32::EPSILON * (self.reach + end.at.coords.amax()) as f32;
        let inner = (radius - TOUCH - f64::from(error)).max(0.0);
        for windows in self.by_triangle.row(end.triangle).chunks(64) {
            // Collecting the results as bits avoids an unpredictable branch for each window.
            let holds =
                windows.iter().enumerate().map(|(i, window)| u64::from(window.holds(place, -error)) << i);
            let mut bits = holds.fold(0, |bits, bit| bits | bit);
            while bits != 0 {
                let window = &windows[bits.trailing_zeros() as usize];
                bits &= bits - 1;
                let Viewpoint { at, arc, corner, side } = self.viewpoints[window.viewpoint as usize];
                let side = side.opposite();
                let link = Link { corner, side, tangent: Tangent::new(at - end.at, side.sign() * radius) };
                if radius == 0.0 {
                    visit(link, window.holds(place, error));
                    continue;
                }
                // The corners that bound the window are the likeliest to be in a disc's way.
                let normal = normal(link.tangent.direction, side);
                let line = Edge::new(end.at, at + normal * radius);
                let is_in_way = |[x, y]: [f32; 2]| line.is_near(at + Vector::new(x.into(), y.into()), inner);
                if arc.contains(normal) & !is_in_way(window.right) & !is_in_way(window.left) {
                    visit(link, false);
                }
            }
        }
    }
}
