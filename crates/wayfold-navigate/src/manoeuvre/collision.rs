//! The collision checker of the Hybrid A*: where the true bodies fit.

use std::sync::Arc;

use grid_planner::LiveField;
use wayfold_control::{HitchAngles, Rig, Robot, Twist};
use wayfold_geom::{Bounds, Edge, Point, Pose};

use super::points::{Points, clearance};
use super::trajectory::{Gear, Knot};
use crate::context::Context;
use crate::costmap::OneWay;
use crate::perception::{Perception, StartLane};

/// In metres: what a trajectory keeps beyond the guard's margin, for a robot that can turn on the spot and for a car,
/// which cannot correct its place so easily.
const SPARE: [f64; 2] = [0.004, 0.03];

/// Plans use at most this share of a trailer's greatest hitch angle. The rest is for corrections.
const FOLDED: f64 = 0.85;

#[derive(Clone, Debug)]
pub(super) struct CollisionChecker {
    robot: Robot,
    is_coarse: bool,
    /// The least clearance that the body needs, and the clearance above which more earns nothing.
    pub needed: f64,
    pub roomy: f64,
    surfaces: Points,
    /// The frontier of unseen space: all of it, and the part that is right beside the body at the start.
    unseen: [Points; 2],
    /// The points near the pose that was last [focused](Self::focus) on, in the body's frame there.
    near: [Vec<Point>; 3],
    /// While the body is in a keep-out: the map, and where its origin is. Its walls are then not among the surfaces.
    keepouts: Option<(Arc<LiveField>, Pose)>,
    one_way: OneWay,
    start_lane: Option<StartLane>,
    /// Roughly how many points have been compared with the body. The search's budget is counted in these.
    pub work: usize,
}

impl CollisionChecker {
    /// A snapshot of all that is known in an area. With `only_seen`, the edge of the unseen counts as a surface.
    pub fn new(
        context: &Context<'_>,
        perception: &Perception,
        area: Bounds,
        only_seen: bool,
        is_escape: bool,
    ) -> Self {
        let (rig, costmap) = (context.rig, &perception.costmap);
        let (body, scale) = (&rig.robot().footprint, &costmap.scale);
        let (mut surfaces, mut unseen) = (perception.sharp_surfaces(area), Vec::new());
        surfaces.extend(costmap.walls_in(area).filter(|_| !is_escape));
        let is_exposed = |point: Point| !rig.is_coarse() || costmap.clearance(point) > 1.5 * scale.cell;
        perception.for_each_unseen(rig, area, |point| unseen.extend(is_exposed(point).then_some(point)));
        if only_seen {
            surfaces.append(&mut unseen);
        }
        let (axes, room) = (context.pose.axes(), scale.inscribed);
        let is_beside = |point: &Point| !rig.is_coarse() && body.clearance(axes.to_body(*point), room) < room;
        let beside = unseen.iter().copied().filter(is_beside).collect();
        Self {
            robot: rig.robot().clone(),
            is_coarse: rig.is_coarse(),
            needed: rig.margin() + SPARE[usize::from(context.limits.car.is_some())],
            roomy: (scale.inflation - scale.circumscribed).max(rig.margin() + 2.0 * scale.cell),
            work: 10 * (surfaces.len() + unseen.len()),
            surfaces: Points::new(surfaces, scale.inscribed),
            unseen: [unseen, beside].map(|points| Points::new(points, scale.inscribed)),
            near: Default::default(),
            one_way: costmap.one_way.clone(),
            start_lane: perception.start_lane,
            keepouts: costmap
                .mapped
                .as_ref()
                .filter(|_| is_escape)
                .map(|layer| (layer.map.clone(), layer.origin)),
        }
    }

    /// Gets ready for steps from a pose, in which no point of the body moves farther than `stride`.
    pub fn focus(&mut self, pose: Pose, stride: f64) {
        let (limit, all) = (self.roomy + stride, [&self.surfaces, &self.unseen[0], &self.unseen[1]]);
        let read = all
            .into_iter()
            .zip(&mut self.near)
            .map(|(all, near)| all.gather(&self.robot.footprint, pose, limit, near));
        self.work += 100 + read.sum::<usize>();
    }

    /// The least clearance of the vehicle and its trailers at a knot.
    pub fn clearance_at(&mut self, knot: &Knot) -> f64 {
        self.focus(knot.pose, 0.0);
        clearance(&self.robot.footprint, Pose::default(), &self.near[0], self.roomy)
            .min(self.trailer_clearance(knot.pose, knot.hitch))
    }

    /// The trailers' least clearance, minus twice `Rig::TRAILER_MARGIN`, since trailers also stray from their planned path.
    fn trailer_clearance(&mut self, pose: Pose, hitch: HitchAngles) -> f64 {
        let (spare, mut near) = (2.0 * Rig::TRAILER_MARGIN, Vec::new());
        self.robot.bodies(pose, hitch).skip(1).fold(self.roomy, |least, (body, pose)| {
            self.work += 150 + self.surfaces.gather(body, pose, least + spare, &mut near);
            least.min(clearance(body, Pose::default(), &near, least + 2.0 * spare) - spare)
        })
    }

    /// The end of a step from the pose in focus, if that keeps the margin or comes no nearer than it began.
    pub fn step(&mut self, from: &Knot, step: Twist) -> Option<Knot> {
        let needed = self.needed.min(from.clearance - 1e-9);
        let swing = step.turn_rate.abs() * self.robot.footprint.reach() + 0.1 * step.speed.abs();
        let (mut done, mut room) = (0.0_f64, from.clearance);
        while done < 1.0 {
            done = (done + (1.5 * (room - needed)).max(0.012) / swing).min(1.0);
            room = clearance(&self.robot.footprint, step.arc(done), &self.near[0], self.roomy);
            self.work += 20 + self.near[0].len();
            if room < needed {
                return None;
            }
        }
        let pose = from.pose.then(&step.arc(1.0));
        let hitch = self.robot.tow([from.pose, pose], from.hitch);
        room = room.min(self.trailer_clearance(pose, hitch));
        let is_wrong_way = self.one_way.forbids(Edge::new(from.pose.position, pose.position));
        if room < needed || is_wrong_way || !self.may_tow(from, pose, hitch) {
            return None;
        }
        // Going forwards, or turning on sonars, the robot sees more as it goes. So only the unseen space beside its start
        // counts then.
        let minds_all = Gear::of(step) == Gear::Reverse || (Gear::of(step) == Gear::Spin && !self.is_coarse);
        let unseen = &self.near[if minds_all { 1 } else { 2 }];
        // This is the distance that the guard keeps from unseen space.
        let from_unseen = if self.is_coarse { needed } else { 0.001 };
        let unseen_at = |done| clearance(&self.robot.footprint, step.arc(done), unseen, from_unseen);
        self.work += 3 * unseen.len();
        (unseen.is_empty() || unseen_at(0.5).min(unseen_at(1.0)) >= unseen_at(0.0).max(1e-6))
            .then_some(Knot { pose, step, hitch, clearance: room })
    }

    /// Whether a step keeps the trailers within their angles and their start lane, or at least makes neither worse.
    fn may_tow(&self, from: &Knot, pose: Pose, hitch: HitchAngles) -> bool {
        let folding = |hitch: HitchAngles| {
            let trailers = self.robot.trailers().iter().zip(hitch.0);
            trailers.map(|(trailer, angle)| angle.abs() / trailer.max_angle).fold(FOLDED, f64::max)
        };
        let overhang =
            |pose, hitch| self.start_lane.map_or(0.0, |lane| lane.overhang(&self.robot, pose, hitch));
        folding(hitch) <= folding(from.hitch) && overhang(pose, hitch) <= overhang(from.pose, from.hitch)
    }

    /// The knots of steps in a row, if all are clear.
    pub fn walk(&mut self, from: &Knot, steps: impl IntoIterator<Item = Twist>) -> Option<Vec<Knot>> {
        let mut last = *from;
        let take = |step: Twist| {
            self.focus(last.pose, step.fastest_point(&self.robot.footprint));
            last = self.step(&last, step)?;
            Some(last)
        };
        steps.into_iter().map(take).collect()
    }

    /// How far the body at a pose reaches into the margin of a keep-out; 0 or less if it does not.
    pub fn depth(&mut self, pose: Pose) -> f64 {
        let Some((map, origin)) = &self.keepouts else { return 0.0 };
        let (on_map, body) = (origin.step_to(&pose), &self.robot.footprint);
        self.work += 2000;
        let gap = map.body_clearance(body, on_map, self.needed);
        if gap > 0.0 {
            return self.needed - gap;
        }
        let outline = body.edges().flat_map(|edge| [0.0, 0.25, 0.5, 0.75].map(|share| edge.at(share)));
        let deepest =
            outline.map(|point| body.radius() - map.clearance(on_map.to_world(point))).fold(0.0, f64::max);
        self.needed + deepest
    }
}
