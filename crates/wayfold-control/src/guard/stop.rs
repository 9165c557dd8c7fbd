//! Whether the body stays clear while it comes to rest.

use wayfold_geom::{Axes, Bounds, Edge, Point, Pose};

use super::{Surroundings, Tracked};
use crate::{Dynamics, Motion, Rig, Twist, View};

/// Poses are checked in groups, so that one box rules out most points for all of a group.
const GROUP: usize = 32;

/// Points within this of the margin may be passed as near as the nearest point already is.
const ALONGSIDE: f64 = 0.1;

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
}

/// All that the body must keep off in one period.
pub(super) struct Hazards<'a> {
    rig: &'a Rig,
    view: View<'a>,
    known: &'a Surroundings<'a>,
    /// Of any echo that can matter, from its sensor.
    range: f64,
    /// A bit for each sonar whose echo the memory has placed within its cone.
    placed: u32,
    /// The present clearance, up to the margin.
    nearest: f64,
}

impl<'a> Hazards<'a> {
    pub fn new(
        rig: &'a Rig,
        view: View<'a>,
        known: &'a Surroundings<'a>,
        has_memory: bool,
        horizon: f64,
    ) -> Self {
        const ON_THE_ARC: f64 = 0.06;
        let range = horizon + rig.sensor().farthest_mount();
        let mut hazards = Self { rig, view, known, range, placed: 0, nearest: rig.margin() };
        if has_memory && rig.sensor().is_sonar() {
            view.echoes(range, |sonar, point| {
                let is_near = |other: &Point| (other - point).norm_squared() < ON_THE_ARC * ON_THE_ARC;
                if hazards.placed >> sonar & 1 == 0 && known.remembered.iter().any(is_near) {
                    hazards.placed |= 1 << sonar;
                }
            });
        }
        let mut nearest = hazards.nearest;
        hazards.surfaces(|point| nearest = rig.robot().footprint.clearance(point, nearest));
        Self { nearest, ..hazards }
    }

    fn surfaces(&self, mut each: impl FnMut(Point)) {
        self.view.echoes(self.range, |beam, point| {
            if self.placed == 0 || self.placed >> beam & 1 == 0 {
                each(point);
            }
        });
        self.known.remembered.iter().copied().for_each(each);
    }

    /// How far the body falls short of the room that it needs, as a negative number, or else 0, while it makes
    /// the `pending` motions and the `next`, and then brakes.
    pub fn room(&self, pending: impl Iterator<Item = Motion>, next: Motion, braking: Braking) -> f64 {
        let (limits, body) = (self.rig.dynamics(), &self.rig.robot().footprint);
        let stop = core::iter::successors(Some(next), |&now| Some(braking.next(limits, now)));
        // A wild velocity must not make this loop long. No real stop is, as `Rig` checks.
        let motions = pending
            .chain(stop.take_while(|motion| !motion.is_at_rest()))
            .take((200.0 / limits.period) as usize);
        let (mut pose, mut time, mut room) = (Pose::default(), 0.0, 0.0_f64);
        let (mut group, mut count) = ([pose.axes(); GROUP], 0);
        for Motion { twist, .. } in
            motions.filter(|motion| (motion.twist.speed, motion.twist.turn_rate) != (0.0, 0.0))
        {
            // Between two poses a corner strays from both by at most half of its swing.
            let swing = (twist.turn_rate * body.reach()).abs() / self.rig.margin();
            let advance = twist.speed.abs() / (body.bounds().size().x / 4.0).max(self.rig.margin());
            let parts = (swing.max(advance) * limits.period).min(63.0) as u32 + 1;
            let step = twist.arc(limits.period / f64::from(parts));
            for _ in 0..parts {
                pose = Pose {
                    position: group[(count + GROUP - 1) % GROUP].to_world(step.position),
                    heading: pose.heading + step.heading,
                };
                group[count % GROUP] = pose.axes();
                count += 1;
                if count % GROUP == 0 {
                    room = room.min(self.room_at(&group));
                }
            }
            time += limits.period;
            let axes = &group[(count - 1) % GROUP];
            room =
                self.known.movers.iter().map(|mover| self.room_from(mover, axes, time)).fold(room, f64::min);
        }
        room.min(self.room_at(&group[..count % GROUP]))
    }

    fn room_at(&self, poses: &[Axes]) -> f64 {
        /// So that rounding does not forbid a move that leaves the clearance as it is.
        const SAME: f64 = 1e-9;
        let (body, margin) = (&self.rig.robot().footprint, self.rig.margin());
        let corners =
            poses.iter().flat_map(|pose| body.bounds().corners().map(|corner| pose.to_world(corner)));
        let (swept, mut room) = (Bounds::around(corners).grown(margin), 0.0_f64);
        let mut keep = |point: Point, needed: f64| {
            let least =
                poses.iter().fold(needed - SAME, |least, pose| body.clearance(pose.to_body(point), least));
            room = room.min(least - (needed - SAME));
        };
        self.surfaces(|point| {
            if swept.contains(point) {
                keep(point, self.needed_from(point));
            }
        });
        // Between sonars, the edge of the unseen is often a surface.
        let from_unseen = if self.rig.sensor().is_sonar() { margin } else { 0.001 };
        for &point in self.known.unseen.iter().filter(|&&point| swept.contains(point)) {
            keep(point, body.clearance(point, from_unseen));
        }
        room
    }

    fn needed_from(&self, point: Point) -> f64 {
        let (body, margin) = (&self.rig.robot().footprint, self.rig.margin());
        match (self.nearest < margin).then(|| body.clearance(point, margin + ALONGSIDE)) {
            // One echo that reads short must not let the body edge up to the others.
            Some(gap) if gap < margin + ALONGSIDE => self.nearest.max(gap.min(self.rig.blur())),
            _ => margin,
        }
    }

    /// From all the places where a mover may be after this time.
    fn room_from(&self, mover: &Tracked, pose: &Axes, time: f64) -> f64 {
        let (body, least) =
            (&self.rig.robot().footprint, mover.radius + self.rig.margin() + Tracked::ELBOW_ROOM);
        let room = |place: Point, needed: f64| body.clearance(place, needed) - needed;
        // One that is already nearer than its doubt asks must not come nearer still while the robot moves.
        let needed = body.clearance(mover.center, least + mover.doubt * time).max(least);
        let on_course = room(pose.to_body(mover.center + mover.velocity * time), needed);
        if !self.known.movers_keep_their_line {
            return on_course.min(room(pose.to_body(mover.center), least + mover.fastest.norm() * time));
        }
        let [from, to] = [-time, time].map(|time| pose.to_body(mover.center + mover.fastest * time));
        // The line grows a little each period, so it meets the body first with an end or at a corner.
        let places =
            body.corners().iter().map(|&corner| Edge::new(from, to).nearest(corner)).chain([from, to]);
        places.map(|place| room(place, least)).fold(on_course, f64::min)
    }
}
