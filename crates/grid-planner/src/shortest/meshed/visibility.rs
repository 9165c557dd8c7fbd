//! The meshed field as a query sees it.

use wayfold_geom::{Edge, Point};

use super::links::{ForDisc, ForPoint, LinkSearch};
use super::mesh::{Exit, Mesh};
use super::view::{Eye, Opening, Wedge};
use crate::grown::{Arc, Grown, TOUCH};
use crate::shortest::NONE;
use crate::shortest::lids::Lids;
use crate::shortest::query::EndQuery;
use crate::shortest::tangents::{Link, Source, arcs};

/// For each corner, and then for the mesh's frame: the normals at which it can be touched.
pub(super) struct Cones {
    lidded: Vec<Arc>,
    bare: Vec<Arc>,
}

impl Cones {
    pub fn new(grown: &Grown, lids: &Lids) -> Self {
        let corners = 0..grown.walls.len() as u32;
        let bare: Vec<_> =
            corners.map(|corner| Arc::of_corner(&*grown.walls, corner, grown.radius)).collect();
        let mut lidded = vec![Arc::EMPTY; bare.len() + 1];
        for faces in &lids.outlines {
            for (before, after) in faces.iter().zip(faces.iter().cycle().skip(1)) {
                let places = [before.from, after.from, after.to].map(|corner| grown.walls.corner(corner));
                lidded[after.from as usize] = match before.ear.or(after.ear) {
                    Some(_) => Arc::between(places, grown.radius),
                    None => bare[after.from as usize],
                };
            }
        }
        Self { lidded, bare }
    }
}

/// The pockets that one end of a route is in or over.
#[derive(Clone, Debug, Default)]
pub(super) struct Lifted {
    pub pockets: Vec<u32>,
    pub lids: Vec<Exit>,
}

impl Lifted {
    pub fn set_to_both(&mut self, first: &Self, second: &Self) {
        self.pockets.clone_from(&first.pockets);
        self.pockets.extend(&second.pockets);
        self.lids.clone_from(&first.lids);
        self.lids.extend(&second.lids);
    }

    /// Whether a corner is in one of the pockets, or at the end of its lid.
    #[inline]
    pub fn has(&self, mesh: &Mesh, corner: u32) -> bool {
        self.pockets.iter().any(|pocket| mesh.pockets_at[corner as usize].contains(pocket))
    }
}

/// The field as one query sees it: with some lids lifted.
#[derive(Clone, Copy)]
pub(super) struct Visibility<'a> {
    pub grown: &'a Grown,
    pub mesh: &'a Mesh,
    pub cones: &'a Cones,
    pub lifted: &'a Lifted,
}

impl Visibility<'_> {
    pub fn eye_at(&self, corner: u32) -> Eye {
        debug_assert_ne!(self.mesh.home[corner as usize], NONE);
        Eye { at: self.grown.walls.corner(corner), triangle: self.mesh.home[corner as usize] }
    }

    #[inline]
    pub fn cone(&self, corner: u32) -> Arc {
        let cones = if self.lifted.has(self.mesh, corner) { &self.cones.bare } else { &self.cones.lidded };
        cones[corner as usize]
    }

    /// The normals at which the robot can touch a corner, as separate arcs.
    pub fn arcs(&self, corner: u32) -> impl Iterator<Item = Arc> {
        arcs(self.grown, corner, self.cone(corner))
    }

    /// Visits the tangents from `source`, and the triangles that they could cross. For a point the tangents are
    /// clear; for a disc most are.
    #[inline]
    pub fn links(
        &self,
        eye: Eye,
        source: &Source,
        openings: &mut Vec<Opening>,
        on_link: impl FnMut(Link),
        on_triangle: impl FnMut(u32, &Wedge),
    ) {
        let search = LinkSearch { visibility: self, source, on_link, on_triangle };
        if self.grown.is_point() {
            let directions = source.leaving.map(|(side, arc)| arc.tangents(side));
            self.mesh.view(eye, directions.as_ref(), &self.lifted.lids, openings, &mut ForPoint(search));
        } else {
            self.mesh.view(eye, None, &self.lifted.lids, openings, &mut ForDisc(search));
        }
    }

    /// Whether the robot can go straight from one end to the other.
    pub fn joins(&self, from: Eye, to: Eye) -> bool {
        if self.grown.is_point() {
            self.mesh.sees(from, to, &self.lifted.lids)
        } else {
            self.is_clear_from(from, to.at)
        }
    }

    /// Whether a disc can go straight from an end to a place.
    pub fn is_clear_from(&self, end: Eye, to: Point) -> bool {
        self.mesh.sweep(end, to, self.grown.radius - TOUCH, Exit::through_lid)
    }

    /// Whether a disc can follow a line between two corners.
    pub fn is_clear(&self, line: Edge) -> bool {
        self.grown.walls.is_clear(line, self.grown.radius - TOUCH)
    }
}

/// The search from one end of a route.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub visibility: Visibility<'a>,
    pub eyes: [Eye; 2],
    pub seeks_goal: bool,
    pub own: &'a Lifted,
}

impl EndQuery for Query<'_> {
    type Scratch = Vec<Opening>;

    fn grown(&self) -> &Grown {
        self.visibility.grown
    }

    fn ends(&self) -> [Point; 2] {
        self.eyes.map(|eye| eye.at)
    }

    fn seeks_goal(&self) -> bool {
        self.seeks_goal
    }

    #[inline]
    fn cone(&self, corner: u32) -> Arc {
        self.visibility.cone(corner)
    }

    #[inline]
    fn cone_of_own(&self, corner: u32) -> Option<Arc> {
        self.own.has(self.visibility.mesh, corner).then(|| self.visibility.cones.lidded[corner as usize])
    }

    fn own_lids(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.own.pockets.iter().map(|&pocket| self.visibility.mesh.lid(pocket))
    }

    #[inline]
    fn links(
        &self,
        corner: Option<u32>,
        source: &Source,
        openings: &mut Self::Scratch,
        visit: impl FnMut(Link),
    ) {
        let eye = corner.map_or(self.eyes[0], |corner| self.visibility.eye_at(corner));
        self.visibility.links(eye, source, openings, visit, |_, _| {});
    }

    fn reaches(&self, end: usize, corner: u32, touching: Point) -> bool {
        let visibility = &self.visibility;
        if visibility.grown.is_point() {
            visibility.mesh.sees(
                visibility.eye_at(corner),
                self.eyes[end],
                if end == 0 { &[] } else { &visibility.lifted.lids },
            )
        } else {
            visibility.is_clear_from(self.eyes[end], touching)
        }
    }
}
