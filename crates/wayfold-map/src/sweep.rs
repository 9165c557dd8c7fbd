//! Collision checking: whether a body keeps clear of the walls, at rest or as it moves.
//!
//! A body that is clear can lose its clearance in only two ways: one of its corners nears a wall, or a wall's corner
//! nears one of its edges. Each such corner follows a curve that strays from its chord by a bounded amount. Where the
//! bound leaves doubt the movement is halved, so nothing is sampled, and no obstacle is too small to be seen.

use wayfold_geom::{Axes, Bend, Bounds, Edge, Footprint, Point, Pose, Segment, Vector, cross, left_of, wrap};

use crate::Field;

/// A body may come this much nearer than its margin, in metres, and still count as clear.
pub const SWEEP_TOLERANCE: f64 = 2e-5;

/// Of [`Field::body_depth`], in metres.
pub const DEPTH_TOLERANCE: f64 = 0.004;

/// The way of a body from one pose to another.
pub trait Movement {
    /// The pose a `fraction` of the way along.
    fn pose(&self, fraction: f64) -> Pose;

    /// Bounds on three rates, each by the fraction: the reference point's speed, the rate of turn, and its change.
    fn rates(&self) -> [f64; 3];
}

impl Movement for Segment {
    fn pose(&self, fraction: f64) -> Pose {
        self.pose_at(fraction)
    }

    fn rates(&self) -> [f64; 3] {
        let [first, last] = self.curvature();
        let tightest = first.abs().max(last.abs());
        match self.bend {
            Bend::Constant(_) | Bend::Slide(_) => [self.length, tightest * self.length, 0.0],
            Bend::Transition { steer, wheelbase } => {
                let steepest =
                    (1.0 / wheelbase + tightest * tightest * wheelbase) * (steer[1] - steer[0]).abs();
                [self.length, tightest * self.length, steepest * self.length]
            }
            Bend::Spin { turn, .. } => [0.0, turn.abs(), 0.0],
        }
    }
}

/// Position and heading both change evenly from one pose to the other, the heading by the shorter way.
impl Movement for [Pose; 2] {
    fn pose(&self, fraction: f64) -> Pose {
        let [from, to] = self;
        let heading = from.heading + wrap(to.heading - from.heading) * fraction;
        Pose { position: Edge::new(from.position, to.position).at(fraction), heading }
    }

    fn rates(&self) -> [f64; 3] {
        [(self[1].position - self[0].position).norm(), wrap(self[1].heading - self[0].heading).abs(), 0.0]
    }
}

impl Field {
    /// The distance from a body to the nearest obstacle, up to `limit`; 0 if they touch or overlap.
    pub fn body_clearance(&self, body: &Footprint, pose: Pose, limit: f64) -> f64 {
        let gap = self.body_gap(body, pose, limit.max(SWEEP_TOLERANCE));
        // With no wall across it, the body is all free or all inside an obstacle.
        if gap > 0.0 && self.clearance(pose.to_world(body.corners()[0])) > 0.0 { gap.min(limit) } else { 0.0 }
    }

    /// As [`body_clearance`](Self::body_clearance), but quicker, for a body that cannot be wholly inside an obstacle.
    pub fn body_gap(&self, body: &Footprint, pose: Pose, limit: f64) -> f64 {
        let (axes, mut least) = (pose.axes(), limit + body.radius());
        self.any_wall_beside(axes, Bounds::around(body.corners().iter().copied()).grown(least), |wall| {
            least = least.min(body.radius() - body.depth(wall.from));
            for edge in body.edges() {
                least = least.min(if edge.crosses(&wall) {
                    0.0
                } else {
                    wall.distance_squared(edge.from).sqrt()
                });
            }
            least <= body.radius()
        });
        (least - body.radius()).max(0.0).min(limit)
    }

    /// How far a body's outline reaches into the obstacles, to within [`DEPTH_TOLERANCE`]; 0 if it is clear of them.
    pub fn body_depth(&self, body: &Footprint, pose: Pose) -> f64 {
        let (axes, mut deepest) = (pose.axes(), 0.0_f64);
        let mut edges: Vec<_> = body.edges().collect();
        while let Some(edge) = edges.pop() {
            let (middle, half) = (edge.at(0.5), edge.length() / 2.0);
            let depth = body.radius() - self.clearance(axes.to_world(middle));
            deepest = deepest.max(depth);
            if depth + half > deepest + DEPTH_TOLERANCE {
                edges.extend([Edge::new(edge.from, middle), Edge::new(middle, edge.to)]);
            }
        }
        deepest
    }

    /// Whether a body at rest keeps `margin` from every obstacle.
    #[doc(alias = "state validity")]
    pub fn fits(&self, body: &Footprint, pose: Pose, margin: f64) -> bool {
        let least = least_clearance(margin);
        self.body_clearance(body, pose, least + SWEEP_TOLERANCE) >= least
    }

    /// Whether a body that [fits](Self::fits) at the start of a movement keeps `margin` all the way.
    #[doc(alias = "collision check", alias = "motion validator")]
    pub fn sweeps_clear(&self, body: &Footprint, movement: &impl Movement, margin: f64) -> bool {
        Sweep::new(self, body, movement, margin).is_clear(0.0, 1.0)
    }

    /// The fraction of a movement at which a body first fails to keep `margin`, if it does.
    pub fn first_contact(&self, body: &Footprint, movement: &impl Movement, margin: f64) -> Option<f64> {
        if !self.fits(body, movement.pose(0.0), margin) {
            return Some(0.0);
        }
        let (sweep, mut clear, mut blocked) = (Sweep::new(self, body, movement, margin), 0.0, 1.0);
        if sweep.is_clear(clear, blocked) {
            return None;
        }
        while blocked - clear > 1e-9 {
            let middle = (clear + blocked) / 2.0;
            *(if sweep.is_clear(clear, middle) { &mut clear } else { &mut blocked }) = middle;
        }
        Some(blocked)
    }

    /// Visits the walls whose boxes meet `area`, until `is_enough` says so; returns whether it did. The walls and the area
    /// are in the given `axes`.
    #[inline]
    pub(crate) fn any_wall_beside(
        &self,
        axes: Axes,
        area: Bounds,
        mut is_enough: impl FnMut(Edge) -> bool,
    ) -> bool {
        let (frame, walls) = (self.frame(), self.walls());
        let (origin, ahead) =
            (frame.to_field(axes.to_world(Point::origin())), frame.turn_to_field(axes.ahead()));
        let (middle, half) = (area.center() / frame.scale(), area.size() / (2.0 * frame.scale()));
        let center = origin + ahead * middle.x + left_of(ahead) * middle.y;
        let (cos, sin) = (ahead.x.abs(), ahead.y.abs());
        let reach = Vector::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y);
        let upright = Bounds { min: center - reach, max: center + reach };
        // By separating axes: first the field's, which refuse most boxes, and then the area's.
        let overlaps = move |bounds: &Bounds| {
            bounds.overlaps(&upright) && {
                let (own, offset) = (bounds.size() / 2.0, bounds.center() - center);
                (ahead.dot(&offset).abs() <= half.x + cos * own.x + sin * own.y)
                    & (cross(ahead, offset).abs() <= half.y + sin * own.x + cos * own.y)
            }
        };
        let unit = ahead * frame.scale();
        // With each corner go the sides of the area that it is beyond, as in Cohen and Sutherland's clipping.
        let convert = |corner: Point| {
            let seen = Point::new(unit.dot(&(corner - origin)), cross(unit, corner - origin));
            let beyond = u8::from(seen.x < area.min.x)
                | u8::from(seen.x > area.max.x) << 1
                | u8::from(seen.y < area.min.y) << 2
                | u8::from(seen.y > area.max.y) << 3;
            (seen, beyond)
        };
        walls.index.leaves(overlaps).any(|run| {
            let mut is_done = false;
            walls.for_each_in_run(run, convert, |_, from, to| {
                is_done = is_done || (from.1 & to.1 == 0 && is_enough(Edge::new(from.0, to.0)));
            });
            is_done
        })
    }
}

/// Even with no margin a body must not touch, or it could slip through a wall unseen.
fn least_clearance(margin: f64) -> f64 {
    (margin - SWEEP_TOLERANCE).max(SWEEP_TOLERANCE)
}

struct Sweep<'a, M> {
    field: &'a Field,
    body: &'a Footprint,
    movement: &'a M,
    /// The distance to keep from the body's corners and edges. It is a little under the margin, by the sweep's tolerance.
    clearance: f64,
    /// How far a corner may stray from its chord over the whole movement. For a fraction of the movement, multiply it by
    /// the square of that fraction.
    stray: f64,
    turn: f64,
}

impl<'a, M: Movement> Sweep<'a, M> {
    fn new(field: &'a Field, body: &'a Footprint, movement: &'a M, margin: f64) -> Self {
        let [speed, turn, change] = movement.rates();
        let lever = body.reach() + margin + if turn > 0.0 { speed } else { 0.0 };
        let stray = (2.0 * speed * turn + lever * (turn * turn + change)) / 8.0;
        let clearance = least_clearance(margin) + body.radius();
        Self { field, body, movement, clearance, stray, turn }
    }

    fn is_clear(&self, from: f64, to: f64) -> bool {
        /// In radians. Over more, a part's box would hold many walls that the body never nears.
        const MOST_TURN: f64 = 0.5;
        let parts = (self.turn * (to - from) / MOST_TURN).ceil().clamp(1.0, 1e6);
        let mut start = (from, self.movement.pose(from).axes());
        (1..=parts as u32).all(|part| {
            let fraction = from + (to - from) * f64::from(part) / parts;
            let end = (fraction, self.movement.pose(fraction).axes());
            self.is_part_clear(std::mem::replace(&mut start, end), end)
        })
    }

    fn is_part_clear(&self, (from, start): (f64, Axes), (to, end): (f64, Axes)) -> bool {
        let stray = self.stray * (to - from) * (to - from);
        let end_seen = start.step_to(&end);
        let chords =
            || self.body.corners().iter().map(|&corner| Edge::new(corner, end_seen.to_world(corner)));
        let area = Bounds::around(chords().flat_map(|chord| [chord.from, chord.to]));
        let comes_within = |wall: &Edge, distance: f64| {
            let corner_chord = Edge::new(wall.from, end_seen.to_body(wall.from));
            // Most pairs are told apart by their boxes.
            let is_near = |a: &Edge, b: &Edge| {
                a.bounds().grown(distance).overlaps(&b.bounds()) && a.is_within(b, distance)
            };
            chords().any(|chord| is_near(wall, &chord))
                || self.body.edges().any(|edge| is_near(&corner_chord, &edge))
        };
        let mut is_in_doubt = false;
        let is_blocked = self.field.any_wall_beside(start, area.grown(self.clearance + stray), |wall| {
            is_in_doubt = is_in_doubt || comes_within(&wall, self.clearance + stray);
            is_in_doubt
                && (stray < SWEEP_TOLERANCE / 8.0
                    || (self.clearance > stray && comes_within(&wall, self.clearance - stray)))
        });
        if is_blocked {
            return false;
        }
        !is_in_doubt || {
            let middle = ((from + to) / 2.0, self.movement.pose((from + to) / 2.0).axes());
            self.is_part_clear((from, start), middle) && self.is_part_clear(middle, (to, end))
        }
    }
}
