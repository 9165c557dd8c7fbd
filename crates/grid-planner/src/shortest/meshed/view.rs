//! The visibility sweep on the mesh, by triangular expansion.
//!
//! A corner that lies exactly behind another is not seen: a route to it passes the nearer one, and is found from there.

use wayfold_geom::{Point, Vector, cross};

use super::mesh::{Exit, Mesh};
use crate::inflated::{Arc, ROUNDING, orientation};

/// A place to look from. It may be on an edge or a corner of its triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Eye {
    pub at: Point,
    pub triangle: u32,
}

/// The directions between two vectors from the eye. Each vector leads to the corner that bounds the view on its side, or
/// far beyond the field.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wedge {
    pub right: Vector,
    pub left: Vector,
}

/// Longer than any step within a field.
const FAR: f64 = 1e9;

impl Wedge {
    /// For a corner that is seen with nothing in between.
    const UNBOUNDED: Self = Self { right: Vector::new(FAR, 0.0), left: Vector::new(FAR, 0.0) };

    /// False for an edge that is in line with the eye, to within rounding.
    #[inline]
    fn faces_eye(&self) -> bool {
        cross(self.right, self.left) > ROUNDING * self.right.dot(&self.left).abs()
    }

    #[inline]
    fn holds(&self, direction: Vector) -> bool {
        (cross(self.right, direction) >= 0.0) & (cross(direction, self.left) >= 0.0)
    }

    #[inline]
    pub fn clipped(&self, arc: &Arc) -> Option<Self> {
        let limit = Self { right: arc.first * FAR, left: arc.last * FAR };
        let inner = |own, limiting| {
            if limit.holds(own) { Some(own) } else { self.holds(limiting).then_some(limiting) }
        };
        let wedge = Self { right: inner(self.right, limit.right)?, left: inner(self.left, limit.left)? };
        (cross(wedge.right, wedge.left) > 0.0).then_some(wedge)
    }
}

/// This must be exact. Otherwise, seen from far away, one corner of a thin wall's end could hide the other.
#[inline]
fn turns_left(from: Vector, to: Vector) -> bool {
    // Rounding keeps the order of the two products, but may make them equal.
    let turn = cross(from, to);
    turn > 0.0 || (turn == 0.0 && is_left_of_tie(from, to))
}

#[cold]
fn is_left_of_tie(from: Vector, to: Vector) -> bool {
    orientation(from.into(), to.into(), Point::origin()) > 0.0
}

/// A half-edge to look in through, and the directions that get there.
pub(super) type Opening = (u32, Wedge);

pub(super) trait Viewer {
    /// Whether anything of interest can lie beyond an edge.
    fn looks_through(&self, half_edge: u32, wedge: &Wedge) -> bool;

    /// The view crosses a triangle.
    fn cross(&mut self, triangle: u32, wedge: &Wedge);

    /// A corner is visible, one `step` from the eye and within `wedge`.
    fn see(&mut self, corner: u32, step: Vector, wedge: &Wedge);
}

impl Mesh {
    /// Tells `viewer` what is visible. With `directions`, only corners next to the eye may lie outside them.
    /// `openings` is room to work in.
    #[inline]
    pub fn view(
        &self,
        eye: Eye,
        directions: Option<&Arc>,
        opened: &[Exit],
        openings: &mut Vec<Opening>,
        viewer: &mut impl Viewer,
    ) {
        self.surroundings(eye, opened, |triangle, corner, wedge, way_out| {
            viewer.see(corner, wedge.right, &Wedge::UNBOUNDED);
            if let Some(wedge) =
                directions.map_or(Some(wedge), |arc| wedge.clipped(arc)).filter(|_| wedge.faces_eye())
            {
                viewer.cross(triangle, &wedge);
                openings.extend(way_out.map(|half_edge| (half_edge, wedge)));
            }
        });
        while let Some((mut half_edge, mut wedge)) = openings.pop() {
            while viewer.looks_through(half_edge, &wedge) {
                viewer.cross(half_edge / 3, &wedge);
                let edge = &self.edges[half_edge as usize];
                let step = edge.apex - eye.at;
                let (sees_right, sees_left) = (turns_left(wedge.right, step), turns_left(step, wedge.left));
                if sees_right & sees_left {
                    viewer.see(edge.corner, step, &wedge);
                    openings
                        .extend(edge.left.through(opened).map(|next| (next, Wedge { right: step, ..wedge })));
                    wedge.left = step;
                }
                match if sees_right { edge.right } else { edge.left }.through(opened) {
                    Some(next) => half_edge = next,
                    None => break,
                }
            }
        }
    }

    /// Whether `target` is visible.
    pub fn sees(&self, eye: Eye, target: Eye, opened: &[Exit]) -> bool {
        let ray = target.at - eye.at;
        let (mut is_beside, mut next) = (false, None);
        self.surroundings(eye, opened, |triangle, _, wedge, way_out| {
            is_beside |= triangle == target.triangle;
            if cross(wedge.right, ray) > 0.0 && cross(ray, wedge.left) > 0.0 {
                next = next.or(way_out);
            }
        });
        while let (false, Some(half_edge)) = (is_beside, next) {
            is_beside = half_edge / 3 == target.triangle;
            let edge = &self.edges[half_edge as usize];
            let side = cross(ray, edge.apex - eye.at);
            next = if side > 0.0 { edge.right } else { edge.left }.through(opened).filter(|_| side != 0.0);
        }
        is_beside
    }

    /// Visits each side of each triangle that the eye is in or on: with the triangle, the corner that the side
    /// begins at, the steps to its ends, and the half-edge beyond if the eye can look out through it.
    #[inline]
    fn surroundings(&self, eye: Eye, opened: &[Exit], mut visit: impl FnMut(u32, u32, Wedge, Option<u32>)) {
        let (mut next, mut waiting) = (Some((eye.triangle, None)), Vec::new());
        while let Some((triangle, entered_by)) = next.take().or_else(|| waiting.pop()) {
            for side in self.sides(triangle) {
                let wedge = Wedge { right: side.edge.from - eye.at, left: side.edge.to - eye.at };
                let faces_eye = wedge.faces_eye();
                let beyond = side.exit.through(opened).filter(|_| Some(side.half_edge) != entered_by);
                visit(triangle, side.corner, wedge, beyond.filter(|_| faces_eye));
                if let Some(half_edge) = beyond.filter(|_| !faces_eye && wedge.right.dot(&wedge.left) <= 0.0)
                {
                    waiting.extend(next.replace((half_edge / 3, Some(half_edge))));
                }
            }
        }
    }
}
