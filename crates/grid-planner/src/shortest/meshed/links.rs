//! Finds the tangents among the corners that a visibility sweep sees.

use wayfold_geom::{Side, Vector, cross};

use super::view::{Eye, Opening, Viewer, Wedge};
use super::visibility::Visibility;
use crate::inflated::TOUCH;
use crate::shortest::tangents::{Directions, Link, Source};

impl Visibility<'_> {
    /// Visits the tangents from `source`, and the triangles that they could cross. For a point the tangents are
    /// clear; for a disc most are. Some may lie outside the `directions`.
    #[inline]
    pub fn links(
        &self,
        eye: Eye,
        source: &Source,
        directions: Directions,
        openings: &mut Vec<Opening>,
        on_link: impl FnMut(Link),
        on_triangle: impl FnMut(u32, &Wedge),
    ) {
        let search = LinkSearch { visibility: self, source, directions, on_link, on_triangle };
        if self.inflated.is_point() {
            let directions = source.leaving.map(|(side, arc)| arc.tangents(side));
            self.mesh.view(eye, directions.as_ref(), &self.opened.chords, openings, &mut ForPoint(search));
        } else {
            self.mesh.view(eye, None, &self.opened.chords, openings, &mut ForDisc(search));
        }
    }
}

struct LinkSearch<'a, L, T> {
    visibility: &'a Visibility<'a>,
    source: &'a Source,
    directions: Directions,
    on_link: L,
    on_triangle: T,
}

impl<L, T> LinkSearch<'_, L, T> {
    #[inline(always)]
    fn wants(&self, wedge: &Wedge) -> bool {
        self.directions == Directions::All || wedge.right.y >= 0.0 || wedge.left.y >= 0.0
    }
}

struct ForPoint<'a, L, T>(LinkSearch<'a, L, T>);

impl<L: FnMut(Link), T: FnMut(u32, &Wedge)> Viewer for ForPoint<'_, L, T> {
    #[inline(always)]
    fn looks_through(&self, _: u32, wedge: &Wedge) -> bool {
        self.0.wants(wedge)
    }

    #[inline(always)]
    fn cross(&mut self, triangle: u32, wedge: &Wedge) {
        (self.0.on_triangle)(triangle, wedge);
    }

    #[inline(always)]
    fn see(&mut self, corner: u32, step: Vector, _: &Wedge) {
        if let Some(link) = self.0.source.point_link(corner, &self.0.visibility.cone(corner), step) {
            (self.0.on_link)(link);
        }
    }
}

struct ForDisc<'a, L, T>(LinkSearch<'a, L, T>);

impl<L: FnMut(Link), T: FnMut(u32, &Wedge)> Viewer for ForDisc<'_, L, T> {
    /// The disc stays between the first and the last tangent by which it may leave, give or take its radius.
    #[inline]
    fn looks_through(&self, half_edge: u32, wedge: &Wedge) -> bool {
        let LinkSearch { visibility, source, .. } = self.0;
        if !self.0.wants(wedge) {
            return false;
        }
        let Some((side, arc)) = source.leaving else { return true };
        let edge = visibility.mesh.sides(half_edge / 3)[half_edge as usize % 3].edge;
        let (offset, along) = (cross(edge.from - source.at, edge.step()), edge.step());
        // Whether some of the view beyond the edge is less far along `axis` than the disc's width.
        let reaches = |axis: Vector| {
            let limit = 2.0 * visibility.inflated.radius + TOUCH;
            [wedge.right, wedge.left].iter().any(|ray| {
                (axis.dot(ray) * offset).abs() <= limit * cross(*ray, along).abs() || axis.dot(ray) <= 0.0
            })
        };
        let (first, last) = if side == Side::Left { (arc.first, arc.last) } else { (arc.last, arc.first) };
        reaches(first) && reaches(-last)
    }

    #[inline]
    fn cross(&mut self, triangle: u32, wedge: &Wedge) {
        (self.0.on_triangle)(triangle, wedge);
    }

    #[inline]
    fn see(&mut self, corner: u32, step: Vector, seen_in: &Wedge) {
        let LinkSearch { visibility, source, .. } = self.0;
        let radius = visibility.inflated.radius;
        source.disc_links(visibility.inflated, corner, &visibility.cone(corner), step, |link| {
            // The corners that bound the view are the likeliest to be in the way.
            let is_in_way =
                |step| source.line(link.tangent, radius).is_near(source.at + step, radius - TOUCH);
            if !is_in_way(seen_in.right) && !is_in_way(seen_in.left) {
                (self.0.on_link)(link);
            }
        });
    }
}
