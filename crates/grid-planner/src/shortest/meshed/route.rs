//! Prepares a small field, and finds routes on it.

use std::cell::RefCell;

use wayfold_geom::Point;
use wayfold_map::{MAX_SPAN, SEAM};

use super::join::{Join, Prepared, Speedup};
use super::labelling::Labels;
use super::locate::Locator;
use super::mesh::Mesh;
use super::roadmap::Roadmap;
use super::stored::Stored;
use super::survey::Survey;
use super::triangulate::triangulate;
use super::view::Eye;
use super::visibility::{Cones, Opened, Query, Visibility};
use crate::effort::{Effort, Stopped};
use crate::inflated::Inflated;
use crate::shortest::chords::Chords;
use crate::taut::Contact;

pub(crate) struct Meshed {
    pub(super) mesh: Mesh,
    locator: Locator,
    cones: Cones,
    pub(super) prepared: Prepared,
}

/// An end of a route, where the robot is known to fit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub at: Point,
    /// Its triangle, if it is known to be clear of every pocket.
    in_the_open: Option<u32>,
}

impl End {
    pub fn at(at: Point) -> Self {
        Self { at, in_the_open: None }
    }
}

/// Kept by each thread, so that a query allocates only its route.
#[derive(Default)]
struct Scratch {
    join: Join,
    /// At the start, at the goal, and at either.
    opened: [Opened; 3],
    contacts: Vec<Contact>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Meshed {
    /// `None` if there are too many tangents. A roadmap of more than `most_labelled` nodes gets no hub labels.
    pub fn new(inflated: &Inflated, most_labelled: usize, effort: &Effort) -> Result<Option<Self>, Stopped> {
        let (chords, bounds) = (Chords::new(inflated), inflated.walls.bounds());
        let (mesh, cones) = (triangulate(inflated, &chords), Cones::new(inflated, &chords));
        drop(chords);
        let visibility = Visibility { inflated, mesh: &mesh, cones: &cones, opened: &Opened::default() };
        let Some(Survey { lines, windows }) = Survey::new(&visibility, effort)? else { return Ok(None) };
        let nodes = if inflated.is_point() { visibility.convex_corners().count() } else { 2 * lines.len() };
        let roadmap = (nodes <= most_labelled).then(|| Roadmap::new(&visibility, &lines));
        let labels =
            roadmap.as_ref().and_then(|roadmap| Labels::new(roadmap, bounds.span() + 2.0 * inflated.radius));
        let speedup = match roadmap.zip(labels) {
            Some((roadmap, labels)) => Speedup::Hubs(roadmap, labels),
            None => Speedup::Landmarks(Stored::new(&visibility, lines, effort)?),
        };
        let outside_pockets =
            mesh.pockets.first().map_or(mesh.edges.len() / 3, |p| p.triangles.start as usize);
        let locator = Locator::new(&mesh, bounds, outside_pockets);
        Ok(Some(Self { mesh, locator, cones, prepared: Prepared { speedup, windows } }))
    }

    /// The end at `place`, if the robot is clear of all walls and chords there. That is most places, and quick to tell.
    #[inline]
    pub fn in_the_open(&self, inflated: &Inflated, place: Point) -> Option<End> {
        let is_in_range = place.coords.norm_squared() < MAX_SPAN * MAX_SPAN;
        let triangle = is_in_range.then(|| self.locator.triangle(&self.mesh, place))?;
        let eye = Eye { at: place, triangle };
        let is_open = self.mesh.is_free(triangle)
            && self.mesh.disc_is_clear(eye, place, inflated.radius.max(SEAM), |exit| exit.through(&[]));
        is_open.then_some(End { at: place, in_the_open: Some(triangle) })
    }

    /// Calls `draw` with the corners and the length of the shortest route, if there is one.
    pub fn with_contacts<T>(
        &self,
        inflated: &Inflated,
        from: End,
        to: End,
        draw: impl FnOnce(&[Contact], f64) -> T,
    ) -> Option<T> {
        SCRATCH.with_borrow_mut(|Scratch { join, opened: [at_start, at_goal, at_either], contacts }| {
            let (from, to) = (self.eye(inflated, from, at_start), self.eye(inflated, to, at_goal));
            at_either.set_to_both(at_start, at_goal);
            let visibility = self.visibility(inflated, at_either);
            contacts.clear();
            if visibility.joins(from, to) {
                return Some(draw(contacts, (to.at - from.at).norm()));
            }
            // Only the first end's search looks for the other end. So let that be the end in a pocket, which must
            // search anyway.
            let is_swapped = at_start.pockets.is_empty() && !at_goal.pockets.is_empty();
            let mut ends = [(from, &*at_start), (to, &*at_goal)];
            ends.rotate_left(usize::from(is_swapped));
            let [(from, at_start), (to, at_goal)] = ends;
            let forth = Query { visibility, eyes: [from, to], seeks_goal: true, own: at_start };
            let back = Query {
                visibility: self.visibility(inflated, at_goal),
                eyes: [to, from],
                seeks_goal: false,
                own: at_goal,
            };
            let length = join.run(&self.prepared, &[forth, back], contacts)?;
            if is_swapped {
                contacts.reverse();
                contacts.iter_mut().for_each(|contact| *contact = contact.reversed());
            }
            Some(draw(contacts, length))
        })
    }

    pub(super) fn eye(&self, inflated: &Inflated, end: End, opened: &mut Opened) -> Eye {
        opened.pockets.clear();
        let triangle = end.in_the_open.unwrap_or_else(|| {
            self.mesh.settle(inflated, end.at, self.locator.triangle(&self.mesh, end.at), &mut opened.pockets)
        });
        opened.chords.clear();
        opened.chords.extend(opened.pockets.iter().map(|&pocket| self.mesh.pockets[pocket as usize].chord));
        Eye { at: end.at, triangle }
    }

    pub(super) fn visibility<'a>(&'a self, inflated: &'a Inflated, opened: &'a Opened) -> Visibility<'a> {
        Visibility { inflated, mesh: &self.mesh, cones: &self.cones, opened }
    }
}
