//! Contact and clearance, from the true world's geometry. It shares no logic with any guard.

use crate::scene::Scene;
use wayfold_control::HitchAngles;
use wayfold_geom::{Edge, Footprint, Point, Pose, direction, left_of};

use crate::crowd::{Crowd, Shape};
use crate::nearby::{self, Disc, NearbyWorld};
use crate::plant::Stride;

/// Clearances are measured up to this distance.
pub const FARTHEST_CLEARANCE: f64 = 5.0;

/// In metres a second. If no point of the robot averages more in a period, a mover's touch is not the robot's collision.
const AT_REST: f64 = 0.05;
/// In seconds. Nor is the touch of a mover whose track began less than this long ago.
const NOTICE: f64 = 2.0;
const FEWEST_LOOKS: f64 = 4.0;
/// In metres: contact is checked often enough that no point of the body moves farther than this between two checks.
const LONGEST_STRIDE: f64 = 0.025;
const MOST_LOOKS: f64 = 4096.0;
/// A body that starts in a keep-out may go this much deeper on its way out.
const DEEPER: f64 = 0.05;

/// One contact of a mover with the body, whoever is to blame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// Its place in the scene's list.
    pub mover: usize,
    /// When contact was first found, which may be between two steps.
    pub from: f64,
    /// When it was last found.
    pub to: f64,
    /// At first: the mover's middle if it is round, or else its nearest point to the reference point.
    pub at: Point,
}

#[derive(Clone, Debug, Default)]
pub struct Judge {
    /// From the body to the fixed world, when the last period ended.
    fixed_gap: f64,
    /// How deep the body may be in the keep-outs, until it has left the one that it started in.
    allowed_depth: Option<f64>,
    /// The movers in contact when it ended.
    touching: Vec<usize>,
    /// From the body to anything, when it ended.
    pub clearance: f64,
    pub has_hit_mover: bool,
    pub has_hit_fixed: bool,
    pub excused_contacts: usize,
    pub touches: Vec<Touch>,
}

impl Judge {
    pub fn at_start(scene: &Scene, world: &NearbyWorld, crowd: &Crowd) -> Self {
        let bodies = Body::all(scene.rig.robot().bodies(scene.start, HitchAngles::default()));
        let is_buried =
            bodies.iter().flat_map(|body| &body.corners).any(|&corner| is_in_solid(scene, corner));
        let allowed_depth = depth_in_keepouts(&bodies, scene, world).map(|depth| depth + DEEPER);
        let mut judge = Self { allowed_depth, ..Self::default() };
        judge.look_at_fixed(scene, world, &bodies);
        if is_buried {
            (judge.fixed_gap, judge.has_hit_fixed) = (0.0, true);
        }
        judge.look_at_movers(scene, crowd, &bodies, 0.0, false);
        judge
    }

    /// Judges the period from `time`, in which the robot makes this stride.
    pub fn period(&mut self, scene: &Scene, world: &NearbyWorld, crowd: &Crowd, time: f64, stride: Stride) {
        let (robot, period) = (scene.rig.robot(), scene.rig.dynamics().period);
        let moves = stride.bodies_after(robot, 0.0).zip(stride.bodies_after(robot, period));
        let longest =
            moves.map(|((body, from), (_, to))| longest_move(body, from.step_to(&to))).fold(0.0, f64::max);
        let travel = (stride.top_speed(robot.footprint.reach()) * period).max(longest);
        let looks = FEWEST_LOOKS * (travel / LONGEST_STRIDE / FEWEST_LOOKS - 1e-9).ceil().max(1.0);
        let looks = looks.min(MOST_LOOKS) as u32;
        let could_touch = self.fixed_gap <= travel || self.allowed_depth.is_some();
        for look in (0..=looks).filter(|&look| look == looks || could_touch || !scene.movers.is_empty()) {
            let elapsed = period * (f64::from(look) / f64::from(looks));
            let bodies = Body::all(stride.bodies_after(robot, elapsed));
            if look == looks || could_touch {
                self.look_at_fixed(scene, world, &bodies);
            }
            self.look_at_movers(scene, crowd, &bodies, time + elapsed, longest > AT_REST * period);
        }
    }

    fn look_at_fixed(&mut self, scene: &Scene, world: &NearbyWorld, bodies: &[Body<'_>]) {
        if let Some(allowed) = self.allowed_depth {
            let depth = depth_in_keepouts(bodies, scene, world);
            self.has_hit_fixed |= depth.is_some_and(|depth| depth > allowed);
            self.allowed_depth = depth.and(self.allowed_depth);
        }
        let painted = if self.allowed_depth.is_some() { &[][..] } else { &world.painted };
        let gap = |body: &Body<'_>| {
            let gap = body.gap_to_edges(world.edges.iter().chain(painted));
            world.discs.iter().fold(gap, |gap, &disc| body.gap_to_disc(disc, gap))
        };
        self.fixed_gap = bodies.iter().map(gap).fold(f64::MAX, f64::min).max(0.0);
        self.has_hit_fixed |= self.fixed_gap <= 0.0;
    }

    fn look_at_movers(
        &mut self,
        scene: &Scene,
        crowd: &Crowd,
        bodies: &[Body<'_>],
        time: f64,
        is_moving: bool,
    ) {
        let touched = std::mem::take(&mut self.touching);
        self.clearance = self.fixed_gap;
        for (index, shape) in crowd.at(scene, time) {
            let gap = |body: &Body<'_>| match &shape {
                Shape::Disc(disc) => body.gap_to_disc(*disc, self.clearance + 1e-9),
                Shape::Polygon(sides) if encloses(sides.iter().copied(), body.position) => 0.0,
                Shape::Polygon(sides) => body.gap_to_edges(sides),
            };
            let gap = bodies.iter().map(gap).fold(f64::MAX, f64::min);
            self.clearance = self.clearance.min(gap).max(0.0);
            if gap <= 0.0 {
                let is_new = scene.movers[index].appears().is_some_and(|first| time < first + NOTICE);
                let is_excused = is_new || !is_moving;
                self.has_hit_mover |= !is_excused;
                let latest = self.touches.iter_mut().rfind(|touch| touch.mover == index);
                if let Some(touch) = latest.filter(|_| touched.contains(&index)) {
                    touch.to = time;
                } else {
                    let at = shape.place_for(bodies[0].position);
                    self.touches.push(Touch { mover: index, from: time, to: time, at });
                    self.excused_contacts += usize::from(is_excused);
                }
                self.touching.push(index);
            }
        }
    }
}

fn depth_in_keepouts(bodies: &[Body<'_>], scene: &Scene, world: &NearbyWorld) -> Option<f64> {
    bodies.iter().filter_map(|body| body.depth_in_keepouts(scene, world)).reduce(f64::max)
}

/// How far the point of the body that moves most is displaced by a `step`.
fn longest_move(footprint: &Footprint, step: Pose) -> f64 {
    let of_corners = footprint.corners().iter().map(|&corner| (step.to_world(corner) - corner).norm());
    of_corners.fold(0.0, f64::max) + 2.0 * footprint.radius() * libm::sin(step.heading / 2.0).abs()
}

/// A body that starts deep in an obstacle touches none of its edges.
fn is_in_solid(scene: &Scene, point: Point) -> bool {
    let mut polygons =
        scene.obstacles.iter().filter(|solid| matches!(solid, wayfold_map::Obstacle::Polygon(_)));
    polygons.any(|polygon| encloses(nearby::edges(polygon), point))
        || nearby::solid_map(scene).is_some_and(|map| map.clearance(point) < 0.0)
}

pub fn encloses(edges: impl Iterator<Item = Edge>, point: Point) -> bool {
    let is_crossed = |Edge { from, to }: &Edge| {
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
    };
    edges.filter(is_crossed).count() % 2 == 1
}

/// A footprint where it stands in the world.
struct Body<'a> {
    footprint: &'a Footprint,
    position: Point,
    corners: Vec<Point>,
}

impl<'a> Body<'a> {
    fn all(bodies: impl Iterator<Item = (&'a Footprint, Pose)>) -> Vec<Self> {
        bodies.map(|(footprint, pose)| Self::new(footprint, pose)).collect()
    }

    fn new(footprint: &'a Footprint, pose: Pose) -> Self {
        let ahead = direction(pose.heading);
        let placed = |corner: &Point| pose.position + ahead * corner.x + left_of(ahead) * corner.y;
        Self { footprint, position: pose.position, corners: footprint.corners().iter().map(placed).collect() }
    }

    fn sides(&self) -> impl Iterator<Item = Edge> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(&from, &to)| Edge::new(from, to))
    }

    fn gap_to_edges<'e>(&self, edges: impl IntoIterator<Item = &'e Edge>) -> f64 {
        edges.into_iter().fold(FARTHEST_CLEARANCE, |gap, edge| self.gap_to_edge(edge, gap))
    }

    /// How far the deepest point of the outline is inside a keep-out, if the body overlaps one.
    fn depth_in_keepouts(&self, scene: &Scene, world: &NearbyWorld) -> Option<f64> {
        let area = &scene.keepouts.as_ref()?.area;
        let outline = self.sides().flat_map(|side| {
            let parts = (side.length() / LONGEST_STRIDE).ceil().clamp(1.0, 256.0);
            (0..parts as u32).map(move |part| side.at(f64::from(part) / parts))
        });
        let depth =
            self.footprint.radius() - outline.map(|point| area.clearance(point)).fold(f64::MAX, f64::min);
        (depth > 0.0 || self.gap_to_edges(&world.painted) <= 0.0).then_some(depth.max(0.0))
    }

    /// The gap, or `limit` if that is less.
    fn gap_to_disc(&self, Disc { center, radius }: Disc, limit: f64) -> f64 {
        let farthest = limit.max(0.0) + radius + self.footprint.reach();
        if (center - self.position).norm_squared() > farthest * farthest {
            return limit;
        }
        limit.min(self.distance_to(center) - radius - self.footprint.radius())
    }

    fn gap_to_edge(&self, edge: &Edge, limit: f64) -> f64 {
        if !edge.is_near(self.position, limit.max(1e-9) + self.footprint.reach()) {
            return limit;
        }
        if self.sides().any(|side| side.crosses(edge)) {
            return limit.min(0.0);
        }
        let of_corners = self.corners.iter().map(|&corner| edge.distance_squared(corner));
        let distance = of_corners.fold(f64::MAX, f64::min).sqrt();
        let distance = distance.min(self.distance_to(edge.from)).min(self.distance_to(edge.to));
        limit.min(distance - self.footprint.radius())
    }

    fn distance_to(&self, point: Point) -> f64 {
        if encloses(self.sides(), point) {
            return 0.0;
        }
        self.sides().map(|side| side.distance_squared(point)).fold(f64::MAX, f64::min).sqrt()
    }
}
