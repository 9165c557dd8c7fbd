//! Quick, exact collision checks of short moves. The walls near a body are gathered once, for many checks.
//!
//! In a move at a steady velocity every point follows a circle or a line. With u = (2 / ω) tan(ωt / 2) in place of the
//! time t, the moment at which a corner reaches a line or a circle is the root of a quadratic.

use wayfold_geom::{Axes, Bounds, Edge, Footprint, Point, Pose, Vector, cross, left_of};

use crate::Field;

/// A move at a steady velocity, in the body's own axes: a line, an arc, a slide or a turn on the spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SteadyMove {
    /// The reference point's velocity, times the move's duration.
    pub travel: Vector,
    /// The change of heading.
    pub turn: f64,
}

impl SteadyMove {
    /// The pose at its end, as the body sees it at the start.
    #[inline]
    pub fn end(&self) -> Pose {
        if self.turn == 0.0 {
            return Pose { position: self.travel.into(), heading: 0.0 };
        }
        let (sin, cos) = libm::sincos(self.turn / 2.0);
        let chord = (self.travel * cos + left_of(self.travel) * sin) * (2.0 * sin / self.turn);
        Pose { position: chord.into(), heading: self.turn }
    }

    /// A box round all that a body sweeps. The move must turn by well under half a circle.
    pub fn bounds(&self, body: &Footprint) -> Bounds {
        let u = self.parameter();
        let orbits = body.corners().iter().map(|&corner| self.orbit(corner).bounds(u, body.radius()));
        orbits.fold(Bounds::EMPTY, |all, orbit| all.union(&orbit))
    }

    /// The value of u at the end.
    #[inline]
    fn parameter(&self) -> f64 {
        if self.turn == 0.0 { 1.0 } else { 2.0 * libm::tan(self.turn / 2.0) / self.turn }
    }

    #[inline]
    fn orbit(&self, from: Point) -> Orbit {
        Orbit { from, velocity: self.travel + left_of(from.coords) * self.turn, turn: self.turn }
    }
}

/// The path of one point in a steady move: a circle or a line.
#[derive(Clone, Copy)]
struct Orbit {
    from: Point,
    velocity: Vector,
    turn: f64,
}

impl Orbit {
    #[inline]
    fn at(&self, u: f64) -> Point {
        let half = self.turn * u / 2.0;
        self.from + (self.velocity + left_of(self.velocity) * half) * (u / (1.0 + half * half))
    }

    /// A box round its way up to `u`, with this `margin`.
    #[inline]
    fn bounds(&self, u: f64, margin: f64) -> Bounds {
        // An arc strays from its chord by at most an eighth of its length times its angle.
        let stray = self.velocity.abs().sum() * self.turn.abs() * u * u / 8.0;
        Bounds::around([self.from, self.at(u)]).grown(margin + stray)
    }

    /// When it comes within `margin` of a side from the left, if that is before `limit`.
    #[inline]
    fn reaches_side(&self, side: &Side, margin: f64, limit: f64) -> Option<f64> {
        let gap = cross(side.along, self.from - side.from) - margin;
        let bending = self.turn * (gap * self.turn / 4.0 + side.along.dot(&self.velocity) / 2.0);
        let u = falling_root([bending, cross(side.along, self.velocity), gap], limit)?;
        (0.0..=side.length).contains(&side.along.dot(&(self.at(u) - side.from))).then_some(u)
    }

    /// The same for a corner.
    #[inline]
    fn reaches_corner(&self, corner: Point, margin: f64, limit: f64) -> Option<f64> {
        let (offset, speed) = (self.from - corner, self.velocity.norm_squared());
        let gap = offset.norm_squared() - margin * margin;
        let bending = speed + self.turn * (gap * self.turn / 4.0 + cross(self.velocity, offset));
        falling_root([bending, 2.0 * offset.dot(&self.velocity), gap], limit)
    }
}

/// Where a u² + b u + c falls through 0, if that is from 0 to `limit`.
#[inline]
fn falling_root([a, b, c]: [f64; 3], limit: f64) -> Option<f64> {
    let root = (b * b - 4.0 * a * c).sqrt();
    let u = if b < 0.0 { 2.0 * c / (root - b) } else { -(b + root) / (2.0 * a) };
    (0.0..limit).contains(&u).then_some(u)
}

/// An edge with the free space on its left.
#[derive(Clone, Copy, Debug)]
struct Side {
    from: Point,
    along: Vector,
    length: f64,
    bounds: Bounds,
}

impl Side {
    #[inline]
    fn new(edge: Edge) -> Self {
        let length = edge.length();
        Self { from: edge.from, along: edge.step() / length, length, bounds: edge.bounds() }
    }

    #[inline]
    fn edge(&self) -> Edge {
        Edge::new(self.from, self.from + self.along * self.length)
    }
}

/// A footprint, made ready for [`NearWalls`].
#[derive(Clone, Debug)]
pub struct Body {
    footprint: Footprint,
    sides: Vec<Side>,
}

impl From<&Footprint> for Body {
    fn from(footprint: &Footprint) -> Self {
        let area: f64 = footprint.edges().map(|edge| cross(edge.from.coords, edge.to.coords)).sum();
        let clockwise = |edge: Edge| if area > 0.0 { Edge::new(edge.to, edge.from) } else { edge };
        let sides = footprint.edges().filter(|edge| edge.from != edge.to).map(clockwise).map(Side::new);
        Self { footprint: footprint.clone(), sides: sides.collect() }
    }
}

/// The walls in a box, as seen from one pose.
#[derive(Clone, Debug, Default)]
pub struct NearWalls(Vec<Side>);

impl NearWalls {
    /// Takes the walls that meet `area`, which is in the axes of `pose`, in place of any that it had.
    pub fn gather(&mut self, field: &Field, pose: Axes, area: Bounds) {
        self.0.clear();
        field.any_wall_beside(pose, area, |wall| {
            self.0.push(Side::new(wall));
            false
        });
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The fraction of a move for which the body keeps `margin`. The move starts at the pose that was given to `gather`,
    /// where the body must have the margin. `swept` is the move's [bounds](SteadyMove::bounds).
    pub fn free_share(&self, body: &Body, way: SteadyMove, swept: Bounds, margin: f64) -> f64 {
        let whole = way.parameter();
        let mut free = whole;
        self.find_contacts(body, way, swept, margin, |u| {
            free = free.min(u);
            false
        });
        match (free < whole, way.turn) {
            (false, _) => 1.0,
            (true, 0.0) => free,
            (true, turn) => 2.0 * libm::atan(turn * free / 2.0) / turn,
        }
    }

    /// Whether the body keeps `margin` for the whole move.
    pub fn is_clear(&self, body: &Body, way: SteadyMove, swept: Bounds, margin: f64) -> bool {
        !self.find_contacts(body, way, swept, margin, |_| true)
    }

    /// Calls `is_enough` with the value of u at each contact, until it returns true.
    #[inline]
    fn find_contacts(
        &self,
        body: &Body,
        way: SteadyMove,
        swept: Bounds,
        margin: f64,
        mut is_enough: impl FnMut(f64) -> bool,
    ) -> bool {
        let (area, margin) = (swept.grown(margin), margin + body.footprint.radius());
        let Some(first) = self.0.iter().position(|wall| wall.bounds.overlaps(&area)) else { return false };
        let (walls, corners, whole) = (&self.0[first..], body.footprint.corners(), way.parameter());
        let by_corner = corners.iter().any(|&corner| {
            let orbit = way.orbit(corner);
            let path = orbit.bounds(whole, margin);
            let near = walls.iter().filter(|wall| wall.bounds.overlaps(&path));
            near.filter_map(|wall| orbit.reaches_side(wall, margin, whole)).any(&mut is_enough)
        });
        let back = SteadyMove { travel: -way.travel, turn: -way.turn };
        by_corner
            || walls.iter().filter(|wall| area.contains(wall.from)).any(|wall| {
                let orbit = back.orbit(wall.from);
                let path = orbit.bounds(whole, margin);
                let sides = body.sides.iter().filter(|side| side.bounds.overlaps(&path));
                let near = corners.iter().filter(|&&corner| path.contains(corner));
                path.overlaps(&body.footprint.bounds())
                    && (sides.filter_map(|side| orbit.reaches_side(side, margin, whole)).any(&mut is_enough)
                        || near
                            .filter_map(|&corner| orbit.reaches_corner(corner, margin, whole))
                            .any(&mut is_enough))
            })
    }

    /// The distance from a body that touches nothing to the nearest of the walls, up to `limit`. `pose` is relative to the
    /// pose that was given to `gather`.
    pub fn clearance(&self, body: &Footprint, pose: Axes, limit: f64) -> f64 {
        let own = body.bounds();
        let area = Bounds::around(own.corners().map(|corner| pose.to_world(corner))).grown(limit);
        let mut least = limit;
        for wall in self.0.iter().filter(|wall| wall.bounds.overlaps(&area)).map(Side::edge) {
            let wall = Edge::new(pose.to_body(wall.from), pose.to_body(wall.to));
            if wall.bounds().overlaps(&own.grown(least)) {
                let corners = body.corners().iter().map(|&corner| wall.distance_squared(corner));
                let from_corners = corners.fold(f64::MAX, f64::min).sqrt() - body.radius();
                least = body.clearance(wall.from, least).min(from_corners);
            }
        }
        least
    }

    /// From the x axis to the nearest wall on its left and on its right, between two values of x, and up to `limit`.
    pub fn sides(&self, [rear, front]: [f64; 2], limit: f64) -> [f64; 2] {
        let mut nearest = [limit; 2];
        for wall in self.0.iter().filter(|wall| wall.bounds.min.x <= front && wall.bounds.max.x >= rear) {
            let edge = wall.edge();
            let height = |end: Point| match end.x.clamp(rear, front) - end.x {
                0.0 => end.y,
                beyond => end.y + beyond * wall.along.y / wall.along.x,
            };
            let [a, b] = [edge.from, edge.to].map(height);
            let side = &mut nearest[usize::from(a + b < 0.0)];
            *side = side.min(if a * b < 0.0 { 0.0 } else { a.abs().min(b.abs()) });
        }
        nearest
    }
}
