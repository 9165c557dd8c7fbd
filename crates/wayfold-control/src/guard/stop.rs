//! Whether the body stays clear while it comes to rest.

use wayfold_geom::{Axes, Bounds, Edge, Footprint, Point, Pose};

use super::{Surroundings, Tracked};
use crate::{Dynamics, HitchAngles, Motion, Rig, Twist};

/// Poses are checked in groups, so that one box rules out most points for all of a group.
const GROUP: usize = 16;

/// In metres. A body that is already inside the margin may pass points that are within this of the margin, as long as it
/// comes no nearer to them than its present clearance.
const ALONGSIDE: f64 = 0.1;

/// When a corner only just swings past something, slip or a late step is enough to make it hit. So a turning body keeps more
/// room, by this share of the distance that its farthest corner has swung during the stop.
const SWING_DOUBT: f64 = 0.1;

/// In metres a second: a body that is slower than this harms nobody. Lagging wheels take long over the last of a stop.
const AT_REST: f64 = 0.025;

/// The two ways to a full stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Braking {
    /// The turn slows with the speed.
    OnArc,
    /// The turn ends as soon as it can.
    Straight,
}

impl Braking {
    pub fn next(self, limits: &Dynamics, now: Motion) -> Motion {
        match self {
            Self::OnArc => limits.brake_on_arc(now),
            Self::Straight => limits.towards(now, Twist::STOP),
        }
    }

    pub fn other(self) -> Self {
        if self == Self::OnArc { Self::Straight } else { Self::OnArc }
    }

    /// The wheels' velocity in each period, from `actual` now, through the `commands` and then this braking, until they
    /// stop.
    pub fn then_stop(
        self,
        limits: &Dynamics,
        mut actual: Twist,
        mut commands: impl Iterator<Item = Motion>,
    ) -> impl Iterator<Item = Twist> {
        /// Slower than this, in metres or radians a second, lagging wheels have only a millimetre or so to go.
        const STILL: f64 = 0.004;
        let mut last = Motion::default();
        let next = move || {
            let sent = commands.next();
            last = sent.unwrap_or_else(|| self.next(limits, last));
            actual = limits.respond(actual, last.twist);
            let is_still = last.is_at_rest() && actual.speed.abs().max(actual.turn_rate.abs()) < STILL;
            (sent.is_some() || !is_still).then_some(actual)
        };
        // A wild velocity must not make this loop long. No real stop is, as `Rig` checks.
        core::iter::from_fn(next).take((200.0 / limits.period) as usize)
    }
}

/// All that one body must keep off in one period: the vehicle's own, or a trailer.
pub(super) struct Hazards<'a> {
    rig: &'a Rig,
    around: &'a Surroundings<'a>,
    /// The body, its number in the train, and where it is now.
    body: &'a Footprint,
    number: usize,
    start: Axes,
    hitch: HitchAngles,
    margin: f64,
    /// The present clearance, up to the margin.
    nearest: f64,
}

impl<'a> Hazards<'a> {
    /// For each body of the rig.
    pub fn all(rig: &'a Rig, around: &'a Surroundings<'a>, hitch: HitchAngles) -> impl Iterator<Item = Self> {
        rig.robot().bodies(Pose::default(), hitch).enumerate().map(move |(number, (body, pose))| {
            let (start, margin) =
                (pose.axes(), rig.margin() + if number > 0 { Rig::TRAILER_MARGIN } else { 0.0 });
            let nearest = around
                .surfaces
                .iter()
                .fold(margin, |least, &point| body.clearance(start.to_body(point), least));
            Self { rig, around, body, number, start, hitch, margin, nearest }
        })
    }

    /// How far the body falls short of the room that it needs, as a negative number, or else 0, while the vehicle drives
    /// these twists for a period each.
    pub fn room(&self, limits: &Dynamics, twists: impl Iterator<Item = Twist>) -> f64 {
        let (robot, body) = (self.rig.robot(), self.body);
        let (mut pose, mut hitch, mut time, mut room) = (Pose::default(), self.hitch, 0.0, 0.0_f64);
        let (mut axes, mut group, mut count) = (pose.axes(), [(self.start, 0.0); GROUP], 0);
        let (mut fastest, mut doubt) = (0.0, 0.0);
        for twist in twists {
            time += limits.period;
            if (twist.speed, twist.turn_rate) == (0.0, 0.0) {
                continue;
            }
            // Between two poses a corner strays from both by at most half of its swing.
            let swing = (twist.turn_rate * body.reach()).abs() / self.margin;
            let advance = twist.speed.abs() / (body.bounds().size().x / 4.0).max(self.margin);
            let parts = (swing.max(advance) * limits.period).min(63.0) as u32 + 1;
            let step = twist.arc(limits.period / f64::from(parts));
            for _ in 0..parts {
                let before = pose;
                pose = Pose { position: axes.to_world(step.position), heading: pose.heading + step.heading };
                axes = pose.axes();
                doubt += SWING_DOUBT * step.heading.abs() * body.reach();
                group[count % GROUP] = (axes, doubt);
                if self.number > 0 {
                    hitch = robot.tow([before, pose], hitch);
                    group[count % GROUP].0 =
                        robot.bodies(pose, hitch).nth(self.number).map_or(axes, |(_, pose)| pose.axes());
                    room = room.min(self.room_to_fold(hitch));
                }
                count += 1;
                if count % GROUP == 0 {
                    room = room.min(self.room_at(&group));
                }
            }
            let (before, now) = (fastest, twist.fastest_point(&robot.footprint));
            fastest = now;
            if now < AT_REST.min(0.9 * before) {
                continue;
            }
            let (axes, _) = &group[(count - 1) % GROUP];
            room =
                self.around.movers.iter().map(|mover| self.room_from(mover, axes, time)).fold(room, f64::min);
        }
        room.min(self.room_at(&group[..count % GROUP]))
    }

    /// A trailer must not jackknife. One that is past its limit may still straighten.
    fn room_to_fold(&self, hitch: HitchAngles) -> f64 {
        let at = self.number - 1;
        let trailer = &self.rig.robot().trailers()[at];
        (trailer.max_angle.max(self.hitch.0[at].abs()) - hitch.0[at].abs()) * trailer.length
    }

    /// Each pose has the doubt about where the body is then, in metres. That never falls from one to the next.
    fn room_at(&self, poses: &[(Axes, f64)]) -> f64 {
        /// So that rounding does not forbid a move that leaves the clearance as it is.
        const SAME: f64 = 1e-6;
        let (body, most_doubt) = (self.body, poses.last().map_or(0.0, |&(_, doubt)| doubt));
        let corners =
            poses.iter().flat_map(|(pose, _)| body.bounds().corners().map(|corner| pose.to_world(corner)));
        let (swept, mut room) = (Bounds::around(corners).grown(self.margin + most_doubt), 0.0_f64);
        // Doubt adds no more than `spare` to what is needed.
        let mut keep = |point: Point, needed: f64, spare: f64| {
            for (pose, doubt) in poses {
                let needed = needed + doubt.min(spare) - SAME;
                room = room.min(body.clearance(pose.to_body(point), needed) - needed);
            }
        };
        for &point in self.around.surfaces.iter().filter(|&&point| swept.contains(point)) {
            // Doubt never asks for more room than there is now, or the body could not turn away from what is near.
            let needed = self.needed_from(point);
            keep(
                point,
                needed,
                (body.clearance(self.start.to_body(point), needed + most_doubt) - needed).max(0.0),
            );
        }
        // A trailer stands in its own shadow, and goes where the vehicle's sensors have looked.
        let unseen = if self.number == 0 { self.around.unseen } else { &[] };
        // Between sonars, the edge of the unseen is often a surface.
        let from_unseen = if self.rig.is_coarse() { self.margin } else { 0.001 };
        for &point in unseen.iter().filter(|&&point| swept.contains(point)) {
            keep(point, body.clearance(point, from_unseen), 0.0);
        }
        room
    }

    fn needed_from(&self, point: Point) -> f64 {
        let (body, margin) = (self.body, self.margin);
        match (self.nearest < margin).then(|| body.clearance(self.start.to_body(point), margin + ALONGSIDE)) {
            // One echo that noise has shortened must not let the body creep nearer to the others.
            Some(gap) if gap < margin + ALONGSIDE => self.nearest.max(gap.min(self.rig.blur())),
            _ => margin,
        }
    }

    /// The room from every place that a mover can have reached after this time.
    fn room_from(&self, mover: &Tracked, pose: &Axes, time: f64) -> f64 {
        let (body, least) = (self.body, mover.radius + self.margin + Tracked::ELBOW_ROOM);
        let room = |place: Point, needed: f64| body.clearance(place, needed) - needed;
        if !self.around.movers_keep_their_line {
            return room(pose.to_body(mover.center), least + mover.top_speed * time);
        }
        let run = mover.velocity.try_normalize(1e-9).unwrap_or_default() * mover.top_speed * time;
        let [from, to] = [-run, run].map(|run| pose.to_body(mover.center + run));
        // The line of those places grows a little each period, so it first touches the body with an end or at a corner.
        let places =
            body.corners().iter().map(|&corner| Edge::new(from, to).nearest(corner)).chain([from, to]);
        places.map(|place| room(place, least)).fold(0.0, f64::min)
    }
}
