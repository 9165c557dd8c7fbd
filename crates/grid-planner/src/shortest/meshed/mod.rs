//! A small field, prepared whole.
//!
//! A mesh of triangles shows what is in view. A survey looks round from every corner through it, and stores each
//! tangent in a roadmap, and each view as windows. A query reads its ends' spurs from the windows, and joins them over
//! the roadmap by hub labels, or where those would be too large by A* with landmarks.

mod hubs;
mod join;
mod labelling;
mod landmarks;
mod links;
mod locate;
mod mesh;
mod roadmap;
mod sample;
mod survey;
mod sweep;
mod triangulate;
mod view;
mod visibility;
mod windows;

use std::cell::RefCell;

use wayfold_geom::Point;
use wayfold_map::{MAX_SPAN, SEAM};

use super::lids::Lids;
use crate::effort::{Effort, Stopped};
use crate::grown::Grown;
use crate::taut::Contact;
use join::{Join, Prepared, Speedup};
use labelling::Labels;
use landmarks::Landmarks;
use locate::Locator;
use mesh::Mesh;
use roadmap::Roadmap;
use survey::Survey;
use view::Eye;
use visibility::{Cones, Lifted, Query, Visibility};

pub(crate) struct Meshed {
    mesh: Mesh,
    locator: Locator,
    cones: Cones,
    prepared: Prepared,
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
    lifted: [Lifted; 3],
    contacts: Vec<Contact>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Meshed {
    /// `None` if the roadmap would be too large.
    pub fn new(grown: &Grown, effort: &Effort) -> Result<Option<Self>, Stopped> {
        let (lids, bounds) = (Lids::new(grown), grown.walls.bounds());
        let (mesh, cones) = (triangulate::triangulate(grown, &lids), Cones::new(grown, &lids));
        drop(lids);
        let visibility = Visibility { grown, mesh: &mesh, cones: &cones, lifted: &Lifted::default() };
        let Some(Survey { lines, windows }) = Survey::new(&visibility, effort)? else { return Ok(None) };
        let roadmap = Roadmap::new(&visibility, &lines);
        let speedup = match Labels::new(&roadmap, bounds.span() + 2.0 * grown.radius) {
            Some(hubs) => Speedup::Hubs(hubs),
            None => Speedup::Landmarks(Landmarks::new(grown, &roadmap)),
        };
        let outside_pockets =
            mesh.pockets.first().map_or(mesh.edges.len() / 3, |p| p.triangles.start as usize);
        let locator = Locator::new(&mesh, bounds, outside_pockets);
        Ok(Some(Self { mesh, locator, cones, prepared: Prepared { roadmap, speedup, windows } }))
    }

    /// The end at `place`, if the robot is clear of all walls and lids there. That is most places, and quick to tell.
    #[inline]
    pub fn in_the_open(&self, grown: &Grown, place: Point) -> Option<End> {
        let is_in_range = place.coords.norm_squared() < MAX_SPAN * MAX_SPAN;
        let triangle = is_in_range.then(|| self.locator.triangle(&self.mesh, place))?;
        let eye = Eye { at: place, triangle };
        let is_open = self.mesh.is_free(triangle)
            && self.mesh.sweep(eye, place, grown.radius.max(SEAM), |exit| exit.through(&[]));
        is_open.then_some(End { at: place, in_the_open: Some(triangle) })
    }

    /// Calls `draw` with the corners of the shortest route, if there is one.
    pub fn with_contacts<T>(
        &self,
        grown: &Grown,
        from: End,
        to: End,
        draw: impl FnOnce(&[Contact]) -> T,
    ) -> Option<T> {
        SCRATCH.with_borrow_mut(|Scratch { join, lifted: [at_start, at_goal, at_either], contacts }| {
            let (from, to) = (self.eye(grown, from, at_start), self.eye(grown, to, at_goal));
            at_either.set_to_both(at_start, at_goal);
            let visibility = self.visibility(grown, at_either);
            contacts.clear();
            if visibility.joins(from, to) {
                return Some(draw(contacts));
            }
            // Only the first end's search looks for the other end and its pockets, so it should be one that has
            // to search anyway.
            let is_swapped = at_start.pockets.is_empty() && !at_goal.pockets.is_empty();
            let mut ends = [(from, &*at_start), (to, &*at_goal)];
            ends.rotate_left(usize::from(is_swapped));
            let [(from, at_start), (to, at_goal)] = ends;
            let forth = Query { visibility, eyes: [from, to], seeks_goal: true, own: at_start };
            let back = Query {
                visibility: self.visibility(grown, at_goal),
                eyes: [to, from],
                seeks_goal: false,
                own: at_goal,
            };
            join.run(&self.prepared, &[forth, back], contacts)?;
            if is_swapped {
                contacts.reverse();
                contacts.iter_mut().for_each(|contact| *contact = contact.reversed());
            }
            Some(draw(contacts))
        })
    }

    fn eye(&self, grown: &Grown, end: End, lifted: &mut Lifted) -> Eye {
        lifted.pockets.clear();
        let triangle = end.in_the_open.unwrap_or_else(|| {
            self.mesh.settle(grown, end.at, self.locator.triangle(&self.mesh, end.at), &mut lifted.pockets)
        });
        lifted.lids.clear();
        lifted.lids.extend(lifted.pockets.iter().map(|&pocket| self.mesh.pockets[pocket as usize].lid));
        Eye { at: end.at, triangle }
    }

    fn visibility<'a>(&'a self, grown: &'a Grown, lifted: &'a Lifted) -> Visibility<'a> {
        Visibility { grown, mesh: &self.mesh, cones: &self.cones, lifted }
    }
}
