//! What the search from an end needs to know: the field with some pockets opened, and the end's own pockets.

use wayfold_geom::{Edge, Point, Side, Vector};

use super::tangents::{Link, Source, arcs};
use crate::inflated::{Arc, Inflated, TOUCH};

/// The lazy graph and the mesh each answer these in their own way.
pub(super) trait EndQuery {
    /// Working memory for visibility queries.
    type Scratch;

    fn inflated(&self) -> &Inflated;

    /// The end that the search begins at, and the one that it heads for.
    fn ends(&self) -> [Point; 2];

    /// Whether to look for paths to the second end, rather than just to head for it.
    fn seeks_goal(&self) -> bool;

    /// The normals at which a corner can be touched.
    fn cone(&self, corner: u32) -> Arc;

    /// The corner's cone with all pockets closed, if the corner belongs to one of the end's own pockets.
    fn cone_of_own(&self, corner: u32) -> Option<Arc>;

    fn own_chords(&self) -> impl ExactSizeIterator<Item = Edge>;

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
        arcs(self.inflated(), corner, self.cone(corner))
    }

    /// Whether a robot that touches a corner at this normal is in one of the own pockets, or hangs over its chord.
    #[inline]
    fn is_within(&self, corner: u32, normal: Vector) -> bool {
        let Inflated { radius, ref walls, .. } = *self.inflated();
        let is_under =
            |chord: Edge| chord.is_near(walls.corner(corner) + normal * radius, radius - TOUCH / 2.0);
        self.cone_of_own(corner).is_some_and(|simplified| !simplified.contains(normal))
            || (radius > 0.0 && self.own_chords().any(is_under))
    }

    /// Cuts `ahead` short where the robot, rolling round an end of the chord, has left its only pocket.
    fn until_out(&self, corner: u32, ahead: Arc, side: Side) -> Arc {
        let simplified = self.cone_of_own(corner).filter(|_| self.own_chords().len() == 1);
        let way_out =
            simplified.map(|simplified| if side == Side::Left { simplified.first } else { simplified.last });
        (way_out.filter(|&normal| ahead.contains(normal)))
            .map_or(ahead, |normal| ahead.ahead(normal, side.opposite(), self.inflated().radius))
    }
}
