//! What a search from an end needs to know: the field with some lids lifted, and the pockets that it is to leave.

use wayfold_geom::{Edge, Point, Side, Vector};

use super::tangents::{Link, Source, arcs};
use crate::grown::{Arc, Grown, TOUCH};

/// The atlas and the mesh each answer these in their own way.
pub(super) trait EndQuery {
    /// Memory to look round in.
    type Scratch;

    fn grown(&self) -> &Grown;

    /// The end that the search begins at, and the one that it heads for.
    fn ends(&self) -> [Point; 2];

    /// Whether to look for ways to the second end, rather than just to head for it.
    fn seeks_goal(&self) -> bool;

    /// The normals at which a corner can be touched.
    fn cone(&self, corner: u32) -> Arc;

    /// The same with every lid on, if the corner is in one of the search's own pockets or at the end of its lid.
    fn cone_of_own(&self, corner: u32) -> Option<Arc>;

    fn own_lids(&self) -> impl ExactSizeIterator<Item = Edge>;

    /// Visits the tangents from a corner, or from the first end. A point's are clear, and most of a disc's.
    fn links(
        &self,
        corner: Option<u32>,
        source: &Source,
        scratch: &mut Self::Scratch,
        visit: impl FnMut(Link),
    );

    /// Whether the robot can go straight between an end and the place where it touches a corner.
    fn reaches(&self, end: usize, corner: u32, touching: Point) -> bool;

    fn arcs(&self, corner: u32) -> impl Iterator<Item = Arc> {
        arcs(self.grown(), corner, self.cone(corner))
    }

    /// Whether a robot that touches a corner at this normal is in one of the own pockets, or hangs over its lid.
    #[inline]
    fn is_within(&self, corner: u32, normal: Vector) -> bool {
        let Grown { radius, ref walls, .. } = *self.grown();
        let is_under = |lid: Edge| lid.is_near(walls.corner(corner) + normal * radius, radius - TOUCH / 2.0);
        self.cone_of_own(corner).is_some_and(|lidded| !lidded.contains(normal))
            || (radius > 0.0 && self.own_lids().any(is_under))
    }

    /// The part of `ahead` before the robot has rolled out of its one pocket, round the end of the lid.
    fn until_out(&self, corner: u32, ahead: Arc, side: Side) -> Arc {
        let lidded = self.cone_of_own(corner).filter(|_| self.own_lids().len() == 1);
        let way_out = lidded.map(|lidded| if side == Side::Left { lidded.first } else { lidded.last });
        (way_out.filter(|&normal| ahead.contains(normal)))
            .map_or(ahead, |normal| ahead.ahead(normal, side.opposite(), self.grown().radius))
    }
}
