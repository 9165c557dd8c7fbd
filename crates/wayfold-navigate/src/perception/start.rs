//! What is assumed to be free round the body at the start, where no sensor can see.

use std::f64::consts::FRAC_1_SQRT_2;

use wayfold_control::{HitchAngles, Rig, Robot};
use wayfold_geom::{Axes, Bounds, Point, Pose, direction, left_of};

use crate::costmap::Costmap;

/// Sonars leave gaps between their cones, and a robot that took all of those as walls could never begin to turn.
/// So this much beyond the guard's margin is presumed to be free.
const PRESUMED_FOR_SONARS: f64 = 0.075;

/// In radians: a blind sector no wider than twice this, such as a mast's, hides nothing right beside the body.
pub(super) const NARROW: f64 = 0.1;

/// Assumes that the space under the body is free. Returns the points just outside the body that no beam `covers`. They are
/// kept as points, since cells are too coarse to keep the robot's tail off a wall that it was parked against.
pub(super) fn begin(
    costmap: &mut Costmap,
    rig: &Rig,
    pose: Pose,
    covers: impl Fn(Point) -> bool,
) -> Vec<Point> {
    let (body, cell) = (&rig.robot().footprint, costmap.scale.cell);
    let least = if rig.is_coarse() { rig.margin() + PRESUMED_FOR_SONARS } else { 1.5 * cell };
    // A cell is tested by its centre, but all of it must lie within `clear_at_start`.
    let vouched = rig.clear_at_start() - FRAC_1_SQRT_2 * cell;
    let beyond = least.max(vouched);
    let area = Bounds::around([pose.position]).grown(body.reach() + beyond);
    costmap.sensed.presume(area, |point| body.depth(pose.to_body(point)) > -beyond);
    if rig.is_coarse() || vouched >= least {
        return Vec::new();
    }
    let sides = body.edges().flat_map(|edge| (0..40).map(move |part| edge.at(f64::from(part) / 40.0)));
    let rim = (0..120).map(|part| Point::from(direction(f64::from(part * 3).to_radians()) * body.radius()));
    let outline = sides.chain(rim).map(|point| point * (1.0 + 0.005 / body.reach()));
    let lidar = rig.sensor().mount().position;
    // A lidar that sticks out ahead of the bumper can never see what is right behind itself.
    let is_behind_lidar = |point: Point| point.x > body.bounds().max.x && lidar.x > point.x;
    let is_seen = |point: Point| {
        [0.0, -NARROW, NARROW]
            .into_iter()
            .any(|off| covers(pose.to_world(point + left_of(point - lidar) * off)))
    };
    let is_blind = |&point: &Point| body.depth(point) < 0.0 && !is_seen(point) && !is_behind_lidar(point);
    outline.filter(is_blind).map(|point| pose.to_world(point)).collect()
}

/// The strip that a train stood in at the start. Its trailers hide what is beside them from the vehicle's sensors, so they
/// keep to this strip until they have come out of its front.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StartLane {
    start: Axes,
    /// As seen from the start.
    strip: Bounds,
}

impl StartLane {
    /// None without trailers.
    pub(super) fn new(rig: &Rig, start: Pose) -> Option<Self> {
        /// In metres: the least that is taken to be free beside a trailer.
        const PRESUMED: f64 = 0.05;
        let strip = Bounds::around(trailer_corners(rig.robot(), Pose::default(), HitchAngles::default()));
        let free = rig.clear_at_start().max(rig.margin()).max(PRESUMED);
        (!strip.is_empty()).then(|| Self { start: start.axes(), strip: strip.grown(free) })
    }

    /// How far the trailers stand out of its sides.
    pub fn overhang(&self, robot: &Robot, pose: Pose, hitch: HitchAngles) -> f64 {
        let Bounds { min, max } = self.strip;
        let corners = trailer_corners(robot, pose, hitch).map(|corner| self.start.to_body(corner));
        corners.filter(|at| at.x < max.x).map(|at| (at.y - max.y).max(min.y - at.y)).fold(0.0, f64::max)
    }
}

fn trailer_corners(robot: &Robot, pose: Pose, hitch: HitchAngles) -> impl Iterator<Item = Point> {
    robot
        .bodies(pose, hitch)
        .skip(1)
        .flat_map(|(body, pose)| body.bounds().corners().map(|corner| pose.to_world(corner)))
}
