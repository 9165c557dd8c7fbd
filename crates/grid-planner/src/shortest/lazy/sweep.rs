//! The visibility sweep: the corners that are visible from a place, found without a mesh.
//!
//! For each sector, the depth buffer first gets the eye's own obstacle, and then the faces nearby. A corner is visible
//! if no face in the finished buffer hides it. For a point this is the only collision test of a tangent. A disc's
//! tangents are also checked against the walls.

use wayfold_geom::{Bounds, Edge, Point, Side, Vector, left_of};

use super::chain::Pocket;
use super::graph::TangentGraph;
use super::horizon::{Horizon, SOLID, Spot};
use super::sectors::{halved, sectors};
use crate::inflated::{Arc, TOUCH, orientation};

use crate::shortest::tangents::{Directions, Link, Source};

/// Working memory for a sweep.
pub(super) struct Scratch {
    horizon: Horizon,
    /// Tangents to the corners in the sector, each with its vertex. Some may turn out to be hidden.
    candidates: Vec<(Spot, Link, u32)>,
    /// The box round all that was visible since this was last emptied.
    pub seen: Bounds,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { horizon: Horizon::default(), candidates: Vec::new(), seen: Bounds::EMPTY }
    }
}

/// The simplified field with some pockets opened.
#[derive(Clone, Copy)]
pub(super) struct Visibility<'a> {
    pub graph: TangentGraph<'a>,
    pub opened: &'a [Pocket],
}

/// The origin of a sweep. If it is a corner, it has the corners before and after it.
#[derive(Clone, Copy)]
pub(super) struct Eye {
    pub at: Point,
    pub neighbours: Option<[u32; 2]>,
    /// Whether another part of the outlines passes through that corner.
    pub is_touched: bool,
}

impl Eye {
    pub fn in_the_open(at: Point) -> Self {
        Self { at, neighbours: None, is_touched: false }
    }
}

impl Visibility<'_> {
    /// Whether a corner is in an opened pocket, or at an end of its chord.
    #[inline]
    pub fn has(&self, corner: u32) -> bool {
        self.opened.iter().any(|pocket| pocket.walls.contains(&corner) || pocket.end == corner)
    }

    pub fn cone(&self, corner: u32) -> Arc {
        let inflated = self.graph.inflated;
        if self.has(corner) {
            Arc::of_corner(&inflated.walls, corner, inflated.radius)
        } else {
            self.graph.face_corner(corner).cone
        }
    }

    pub fn eye_at(&self, corner: u32) -> Eye {
        let (inflated, at) = (self.graph.inflated, self.graph.inflated.walls.corner(corner));
        // A disc's tangents are checked anyway, and where cells touch neither corner is convex.
        let is_touched =
            inflated.is_point() && !inflated.walls.is_on_lattice() && self.touching(at).nth(1).is_some();
        Eye { at, neighbours: Some(self.neighbours(corner)), is_touched }
    }

    fn neighbours(&self, corner: u32) -> [u32; 2] {
        let walls = &*self.graph.inflated.walls;
        let is_bare = |wall: u32| self.opened.iter().any(|pocket| pocket.walls.contains(&wall));
        let before = Some(walls.previous(corner))
            .filter(|&wall| is_bare(wall))
            .unwrap_or_else(|| self.graph.before(corner));
        let after = if is_bare(corner) { walls.next(corner) } else { self.graph.pocket(corner).end };
        [before, after]
    }

    /// Visits the tangents from `source`, some perhaps twice, each with its corner's vertex. A point's are clear.
    pub fn links(
        &self,
        eye: Eye,
        source: &Source,
        directions: Directions,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Link, u32),
    ) {
        let inflated = self.graph.inflated;
        for corner in eye.neighbours.into_iter().flatten() {
            let step = inflated.walls.corner(corner) - eye.at;
            if directions.holds(step) {
                self.tangents(source, corner, &self.cone(corner), step, |link| {
                    visit(link, self.graph.face_corner(corner).vertex)
                });
            }
        }
        for (right, left) in sectors(source, inflated.is_point()).filter_map(|sector| directions.cut(sector))
        {
            self.open(eye, right, left, &mut scratch.horizon);
            if let Some((side, arc)) = source.leaving.filter(|_| !inflated.is_point()) {
                // No corner that a tangent touches lies further out than the disc's width from the first tangent.
                let normal = if side == Side::Left { arc.first } else { arc.last };
                let (beside, along) =
                    (eye.at + normal * (2.0 * inflated.radius + 1e3 * TOUCH), left_of(normal));
                let ends = [-1.0, 1.0]
                    .map(|way| beside + along * way * if way == side.sign() { 1e7 } else { inflated.radius });
                let [from, to] = ends.map(|end| scratch.horizon.spot(end));
                scratch.horizon.cover(&from, &to, 0.0);
            }
            self.scan(eye.at, f64::INFINITY, &mut scratch.horizon, |spot, corner, place, cone, vertex| {
                if directions.holds(place - eye.at) {
                    self.tangents(source, corner, cone, place - eye.at, |link| {
                        scratch.candidates.push((*spot, link, vertex))
                    });
                }
            });
            for (_, link, vertex) in
                scratch.candidates.drain(..).filter(|(spot, ..)| scratch.horizon.shows(spot))
            {
                visit(link, vertex);
            }
            scratch.seen = scratch.seen.union(&scratch.horizon.extent());
        }
    }

    /// Whether `target` is visible.
    pub fn sees(&self, eye: Eye, target: Point) -> bool {
        let Some(way) = (target - eye.at).try_normalize(0.0) else { return true };
        let mut horizon = Horizon::default();
        self.open(eye, way, way, &mut horizon);
        self.scan(eye.at, (target - eye.at).norm_squared(), &mut horizon, |_, _, _, _, _| {});
        horizon.shows(&horizon.spot(target))
    }

    #[inline]
    fn tangents(&self, source: &Source, corner: u32, cone: &Arc, step: Vector, visit: impl FnMut(Link)) {
        if self.graph.inflated.is_point() {
            source.point_link(corner, cone, step).into_iter().for_each(visit);
        } else {
            source.disc_links(self.graph.inflated, corner, cone, step, visit);
        }
    }

    /// Begins a sector, with the directions that lead into the eye's own obstacle closed.
    fn open(&self, eye: Eye, right: Vector, left: Vector, horizon: &mut Horizon) {
        horizon.open(eye.at, right, left);
        self.close_wedge(eye, horizon);
        if eye.is_touched {
            self.touching(eye.at).for_each(|neighbours| {
                self.close_wedge(Eye { neighbours: Some(neighbours), ..eye }, horizon)
            });
        }
    }

    fn close_wedge(&self, eye: Eye, horizon: &mut Horizon) {
        let Some([before, after]) =
            eye.neighbours.map(|pair| pair.map(|corner| self.graph.inflated.walls.corner(corner)))
        else {
            return;
        };
        let inwards = eye.at + halved((before - eye.at).normalize(), (after - eye.at).normalize());
        let spots = [before, inwards, after].map(|place| horizon.spot(place));
        spots.array_windows().for_each(|[from, to]| horizon.cover(from, to, SOLID));
    }

    /// The corners before and after, for each time that the outlines pass through a place. Rounding can make them pass
    /// twice where thin lines meet. Each such wedge must be closed, since a face that is in line with the eye hides
    /// nothing.
    fn touching(&self, at: Point) -> impl Iterator<Item = [u32; 2]> {
        let walls = &*self.graph.inflated.walls;
        walls.in_box(Bounds::around([at])).filter_map(move |(wall, Edge { from, to })| {
            let is_between = || (from - at).dot(&(to - at)) < 0.0 && orientation(from, to, at) == 0.0;
            if from == at {
                Some(self.neighbours(wall))
            } else {
                is_between().then(|| [wall, walls.next(wall)])
            }
        })
    }
}
