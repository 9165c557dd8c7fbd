//! What can be seen from a place, straight from the index of the chains. Nothing is meshed, and only the chains that
//! may be in view get their lids.

use wayfold_geom::{Bounds, Edge, Point, Side, Vector, cross, left_of};

use super::Chart;
use super::horizon::{Horizon, SOLID, Spot};
use super::shore::{Pocket, Shore};
use crate::grown::{Arc, TOUCH, orientation};
use crate::shortest::NONE;
use crate::shortest::tangents::{Link, Source};

/// Memory to look round in.
pub(super) struct Room {
    horizon: Horizon,
    /// Tangents to the corners in the sector, each with its post. Some may turn out to be hidden.
    candidates: Vec<(Spot, Link, u32)>,
    /// The box round all that was in view since this was last emptied.
    pub seen: Bounds,
}

impl Default for Room {
    fn default() -> Self {
        Self { horizon: Horizon::default(), candidates: Vec::new(), seen: Bounds::EMPTY }
    }
}

/// Which corners a look is for. Of any two places, just one is in the other's upper half.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Half {
    Both,
    Upper,
}

impl Half {
    #[inline]
    fn holds(self, step: Vector) -> bool {
        self == Self::Both || (step.y, step.x) > (0.0, 0.0)
    }

    /// The part of a sector that is in this half.
    fn cut(self, (right, left): (Vector, Vector)) -> Option<(Vector, Vector)> {
        match (self, right.y >= 0.0, left.y >= 0.0) {
            (Self::Both, ..) | (_, true, true) => Some((right, left)),
            (_, true, false) => Some((right, -Vector::x())),
            (_, false, true) => Some((Vector::x(), left)),
            (_, false, false) => None,
        }
    }
}

/// The field with the lids of some pockets lifted.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub chart: Chart<'a>,
    pub lifted: &'a [Pocket],
}

/// A place to look from. At a corner, it has the corners before and after.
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

impl<'a> Sight<'a> {
    /// Whether a corner is in a lifted pocket, or at an end of its lid.
    #[inline]
    pub fn has(&self, corner: u32) -> bool {
        self.lifted.iter().any(|pocket| pocket.walls.contains(&corner) || pocket.end == corner)
    }

    pub fn cone(&self, corner: u32) -> Arc {
        let grown = self.chart.grown;
        if self.has(corner) {
            Arc::of_corner(grown.walls, corner, grown.radius)
        } else {
            self.chart.turn(corner).cone
        }
    }

    pub fn eye_at(&self, corner: u32) -> Eye {
        let (grown, at) = (self.chart.grown, self.chart.grown.walls.corner(corner));
        // A disc's tangents are checked anyway, and where cells touch neither corner is convex.
        let is_touched =
            grown.is_point() && !grown.walls.is_on_lattice() && self.touching(at).nth(1).is_some();
        Eye { at, neighbours: Some(self.neighbours(corner)), is_touched }
    }

    fn neighbours(&self, corner: u32) -> [u32; 2] {
        let walls = self.chart.grown.walls;
        let is_bare = |wall: u32| self.lifted.iter().any(|pocket| pocket.walls.contains(&wall));
        let before = Some(walls.previous(corner))
            .filter(|&wall| is_bare(wall))
            .unwrap_or_else(|| self.chart.before(corner));
        let after = if is_bare(corner) { walls.next(corner) } else { self.chart.pocket(corner).end };
        [before, after]
    }

    /// Visits the tangents from `source`, some perhaps twice, each with its corner's post. A point's are clear.
    pub fn links(
        &self,
        eye: Eye,
        source: &Source,
        half: Half,
        room: &mut Room,
        mut visit: impl FnMut(Link, u32),
    ) {
        let grown = self.chart.grown;
        for corner in eye.neighbours.into_iter().flatten() {
            let step = grown.walls.corner(corner) - eye.at;
            if half.holds(step) {
                self.tangents(source, corner, &self.cone(corner), step, |link| {
                    visit(link, self.chart.turn(corner).post)
                });
            }
        }
        for (right, left) in sectors(source, grown.is_point()).filter_map(|sector| half.cut(sector)) {
            self.open(eye, right, left, &mut room.horizon);
            if let Some((side, arc)) = source.leaving.filter(|_| !grown.is_point()) {
                // No corner that a tangent touches lies further out than the disc's width from the first tangent.
                let normal = if side == Side::Left { arc.first } else { arc.last };
                let (beside, along) = (eye.at + normal * (2.0 * grown.radius + 1e3 * TOUCH), left_of(normal));
                let ends = [-1.0, 1.0]
                    .map(|way| beside + along * way * if way == side.sign() { 1e7 } else { grown.radius });
                let [from, to] = ends.map(|end| room.horizon.spot(end));
                room.horizon.cover(&from, &to, 0.0);
            }
            self.survey(eye.at, f64::INFINITY, &mut room.horizon, |spot, corner, place, cone, post| {
                if half.holds(place - eye.at) {
                    self.tangents(source, corner, cone, place - eye.at, |link| {
                        room.candidates.push((*spot, link, post))
                    });
                }
            });
            for (_, link, post) in room.candidates.drain(..).filter(|(spot, ..)| room.horizon.shows(spot)) {
                visit(link, post);
            }
            room.seen = room.seen.union(&room.horizon.extent());
        }
    }

    /// Whether `target` is in view.
    pub fn sees(&self, eye: Eye, target: Point) -> bool {
        let Some(way) = (target - eye.at).try_normalize(0.0) else { return true };
        let mut horizon = Horizon::default();
        self.open(eye, way, way, &mut horizon);
        self.survey(eye.at, (target - eye.at).norm_squared(), &mut horizon, |_, _, _, _, _| {});
        horizon.shows(&horizon.spot(target))
    }

    #[inline]
    fn tangents(&self, source: &Source, corner: u32, cone: &Arc, step: Vector, visit: impl FnMut(Link)) {
        if self.chart.grown.is_point() {
            source.point_link(corner, cone, step).into_iter().for_each(visit);
        } else {
            source.disc_links(self.chart.grown, corner, cone, step, visit);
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
            eye.neighbours.map(|pair| pair.map(|corner| self.chart.grown.walls.corner(corner)))
        else {
            return;
        };
        let inwards = eye.at + halved((before - eye.at).normalize(), (after - eye.at).normalize());
        let spots = [before, inwards, after].map(|place| horizon.spot(place));
        spots.array_windows().for_each(|[from, to]| horizon.cover(from, to, SOLID));
    }

    /// For each time that the outlines pass through a place, the corners before and after. Rounding can make them
    /// pass twice where thin lines meet, and a face that is seen edge on from there hides nothing by itself.
    fn touching(&self, at: Point) -> impl Iterator<Item = [u32; 2]> {
        let walls = self.chart.grown.walls;
        walls.in_box(Bounds::around([at])).filter_map(move |(wall, Edge { from, to })| {
            let is_between = || (from - at).dot(&(to - at)) < 0.0 && orientation(from, to, at) == 0.0;
            if from == at {
                Some(self.neighbours(wall))
            } else {
                is_between().then(|| [wall, walls.next(wall)])
            }
        })
    }

    /// Adds the faces that may be in view, no further off than the root of `limit`, and visits their convex corners.
    #[inline]
    fn survey(
        &self,
        eye: Point,
        limit: f64,
        horizon: &mut Horizon,
        mut visit: impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let (chart, walls) = (self.chart, self.chart.grown.walls);
        walls.chains_outwards(eye, |bounds, distance, chain| {
            // A branch that is large for its distance is seldom hidden, and not worth the closer look.
            let is_near = distance <= if chain.is_some() { 0.0 } else { bounds.size().norm_squared() / 4.0 };
            let may_show = distance <= limit
                && horizon.reaches(bounds, distance)
                && (is_near || horizon.may_show(bounds, distance));
            if let Some(chain) = chain.filter(|_| may_show) {
                let shore = chart.shore(chain);
                if self.lifted.iter().any(|pocket| {
                    [pocket.walls.start, pocket.end].iter().any(|&corner| walls.chain_of(corner) == chain)
                }) {
                    self.survey_lifted(shore, eye, horizon, &mut visit);
                } else {
                    self.survey_shore(shore, eye, horizon, &mut visit);
                }
                horizon.settle(distance);
            }
            may_show
        });
    }

    #[inline]
    fn survey_shore(
        &self,
        shore: &'a Shore,
        eye: Point,
        horizon: &mut Horizon,
        visit: &mut impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let (places, turns) = (&shore.places, self.chart.turns(shore));
        for first in (0..turns.len()).step_by(64) {
            let faces = |bits: u64| {
                let left = std::iter::successors(Some(bits), |&bits| Some(bits & bits.wrapping_sub(1)));
                left.take_while(|&bits| bits != 0).map(move |bits| first + bits.trailing_zeros() as usize)
            };
            let [covering, inside, on_skyline] = horizon.sift(&places[first..places.len().min(first + 65)]);
            for face in faces(covering).filter(|&face| places[face] != eye && places[face + 1] != eye) {
                horizon.cover(&horizon.spot(places[face]), &horizon.spot(places[face + 1]), 0.0);
            }
            for face in faces(if self.chart.grown.is_point() { on_skyline } else { inside }) {
                let (spot, turn) = (horizon.spot(places[face]), &turns[face]);
                if turn.post != NONE && spot.is_inside() {
                    visit(&spot, shore.corners[face], places[face], &turn.cone, turn.post);
                }
            }
        }
    }

    /// The same for a shore that has a lifted lid, or begins at the end of one.
    #[cold]
    fn survey_lifted(
        &self,
        shore: &'a Shore,
        eye: Point,
        horizon: &mut Horizon,
        visit: &mut impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let walls = self.chart.grown.walls;
        for ((&first, &end), turn) in
            shore.corners.iter().zip(&shore.places[1..]).zip(self.chart.turns(shore))
        {
            let pocket = self.lifted.iter().find(|pocket| pocket.walls.start == first);
            for corner in pocket.map_or(first..first + 1, |pocket| pocket.walls.clone()) {
                let places =
                    [walls.corner(corner), if pocket.is_some() { walls.wall(corner).to } else { end }];
                let (from, to) = (horizon.spot(places[0]), horizon.spot(places[1]));
                if from.is_inside() {
                    let cone = if self.has(corner) { self.cone(corner) } else { turn.cone };
                    visit(&from, corner, places[0], &cone, if corner == first { turn.post } else { NONE });
                }
                if !places.contains(&eye) {
                    horizon.cover(&from, &to, 0.0);
                }
            }
        }
    }
}

/// The direction halfway from one unit vector leftwards to another, which may be up to a whole turn on.
fn halved(right: Vector, left: Vector) -> Vector {
    match (right.dot(&left) > 0.0, cross(right, left) > 0.0) {
        (true, true) => (right + left).normalize(),
        (true, false) => -(right + left).normalize(),
        (false, _) => left_of(right - left).normalize(),
    }
}

/// Sectors, each of a third of a turn at most, that hold every corner which a tangent could touch.
fn sectors(source: &Source, is_point: bool) -> impl Iterator<Item = (Vector, Vector)> {
    let third = |ray: Vector| (left_of(ray) * 3f64.sqrt() - ray) / 2.0;
    let east = Vector::x();
    let (rays, count) =
        source.leaving.map_or(([east, third(east), third(third(east)), east, east], 3), |(side, arc)| {
            let (right, left) = match (arc.tangents(side), side) {
                (tangents, _) if is_point => (tangents.first, tangents.last),
                (tangents, Side::Left) => (arc.first, tangents.last),
                (tangents, Side::Right) => (tangents.first, arc.last),
            };
            if right.dot(&left) > -0.5 && cross(right, left) > -1e-9 {
                return ([right, left, left, left, left], 1);
            }
            let middle = halved(right, left);
            match right.dot(&middle) > -0.5 {
                true => ([right, middle, left, left, left], 2),
                false => ([right, halved(right, middle), middle, halved(middle, left), left], 4),
            }
        });
    (0..count).map(move |i| (rays[i], rays[i + 1]))
}
