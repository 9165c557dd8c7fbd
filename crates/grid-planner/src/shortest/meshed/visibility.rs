//! The meshed field as a query sees it.

use wayfold_geom::{Edge, Point};

use super::mesh::{Exit, Mesh};
use super::view::{Eye, Opening};
use crate::inflated::{Arc, Inflated, TOUCH};
use crate::shortest::chords::Chords;
use crate::shortest::query::EndQuery;
use crate::shortest::table::NONE;
use crate::shortest::tangents::{Directions, Link, Source, arcs};

/// For each corner, and then for the mesh's frame: the normals at which it can be touched.
pub(super) struct Cones {
    pub simplified: Vec<Arc>,
    bare: Vec<Arc>,
}

impl Cones {
    pub fn new(inflated: &Inflated, chords: &Chords) -> Self {
        let corners = 0..inflated.walls.len() as u32;
        let bare: Vec<_> =
            corners.map(|corner| Arc::of_corner(&inflated.walls, corner, inflated.radius)).collect();
        let mut simplified = vec![Arc::EMPTY; bare.len() + 1];
        for faces in &chords.outlines {
            for (before, after) in faces.iter().zip(faces.iter().cycle().skip(1)) {
                let places = [before.from, after.from, after.to].map(|corner| inflated.walls.corner(corner));
                simplified[after.from as usize] = match before.ear.or(after.ear) {
                    Some(_) => Arc::between(places, inflated.radius),
                    None => bare[after.from as usize],
                };
            }
        }
        Self { simplified, bare }
    }
}

/// The pockets that one end of a route is in or over.
#[derive(Clone, Debug, Default)]
pub(super) struct Opened {
    pub pockets: Vec<u32>,
    pub chords: Vec<Exit>,
}

impl Opened {
    pub fn set_to_both(&mut self, first: &Self, second: &Self) {
        self.pockets.clone_from(&first.pockets);
        self.pockets.extend(&second.pockets);
        self.chords.clone_from(&first.chords);
        self.chords.extend(&second.chords);
    }

    /// Whether a corner is in one of the pockets, or at the end of its chord.
    #[inline]
    pub fn has(&self, mesh: &Mesh, corner: u32) -> bool {
        self.pockets.iter().any(|pocket| mesh.pockets_at[corner as usize].contains(pocket))
    }
}

/// The field as one query sees it: with some pockets opened.
#[derive(Clone, Copy)]
pub(super) struct Visibility<'a> {
    pub inflated: &'a Inflated,
    pub mesh: &'a Mesh,
    pub cones: &'a Cones,
    pub opened: &'a Opened,
}

impl Visibility<'_> {
    pub fn eye_at(&self, corner: u32) -> Eye {
        debug_assert_ne!(self.mesh.home[corner as usize], NONE);
        Eye { at: self.inflated.walls.corner(corner), triangle: self.mesh.home[corner as usize] }
    }

    #[inline]
    pub fn cone(&self, corner: u32) -> Arc {
        let cones =
            if self.opened.has(self.mesh, corner) { &self.cones.bare } else { &self.cones.simplified };
        cones[corner as usize]
    }

    /// The corners that routes can bend round.
    pub fn convex_corners(&self) -> impl Iterator<Item = u32> {
        (0..self.inflated.walls.len() as u32).filter(|&corner| !self.cone(corner).is_empty())
    }

    /// The normals at which the robot can touch a corner, as separate arcs.
    pub fn arcs(&self, corner: u32) -> impl Iterator<Item = Arc> {
        arcs(self.inflated, corner, self.cone(corner))
    }

    /// Whether the robot can go straight from one end to the other.
    pub fn joins(&self, from: Eye, to: Eye) -> bool {
        if self.inflated.is_point() {
            self.mesh.sees(from, to, &self.opened.chords)
        } else {
            self.is_clear_from(from, to.at)
        }
    }

    /// Whether a disc can go straight from an end to a place.
    pub fn is_clear_from(&self, end: Eye, to: Point) -> bool {
        self.mesh.disc_is_clear(end, to, self.inflated.radius - TOUCH, Exit::through_chord)
    }

    /// Whether a disc can follow a line between two corners.
    pub fn is_clear(&self, line: Edge) -> bool {
        self.inflated.walls.is_clear(line, self.inflated.radius - TOUCH)
    }
}

/// The search from one end of a route.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub visibility: Visibility<'a>,
    pub eyes: [Eye; 2],
    pub seeks_goal: bool,
    pub own: &'a Opened,
}

impl EndQuery for Query<'_> {
    type Scratch = Vec<Opening>;

    fn inflated(&self) -> &Inflated {
        self.visibility.inflated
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
        self.own.has(self.visibility.mesh, corner).then(|| self.visibility.cones.simplified[corner as usize])
    }

    fn own_chords(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.own.pockets.iter().map(|&pocket| self.visibility.mesh.chord(pocket))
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
        self.visibility.links(eye, source, Directions::All, openings, visit, |_, _| {});
    }

    fn reaches(&self, end: usize, corner: u32, touching: Point) -> bool {
        let visibility = &self.visibility;
        if visibility.inflated.is_point() {
            visibility.mesh.sees(
                visibility.eye_at(corner),
                self.eyes[end],
                if end == 0 { &[] } else { &visibility.opened.chords },
            )
        } else {
            visibility.is_clear_from(self.eyes[end], touching)
        }
    }
}
