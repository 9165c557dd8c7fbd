//! How trailers follow the body that tows them.

use wayfold_geom::{Footprint, Point, Pose, Vector, direction, heading, wrap};

use crate::{MAX_TRAILERS, Robot};

/// Each trailer's heading, less that of the body ahead of it. By default they are in line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitchAngles(pub [f64; MAX_TRAILERS]);

/// A vehicle with its trailers, part of the way through a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Towed {
    /// Of the move.
    pub fraction: f64,
    /// The vehicle's own.
    pub pose: Pose,
    /// Of its trailers.
    pub angles: HitchAngles,
}

/// In metres or radians. In steps of this size a trailer is followed to well within a millimetre.
pub const TOWING_STEP: f64 = 0.03;

impl Robot {
    /// Each body with its pose: the vehicle's own, and then its trailers'.
    pub fn bodies(&self, pose: Pose, angles: HitchAngles) -> impl Iterator<Item = (&Footprint, Pose)> {
        let towed = self.trailers().iter().zip(angles.0).scan(pose, |ahead, (trailer, angle)| {
            *ahead = trailer.pose_behind(*ahead, angle);
            Some((&trailer.footprint, *ahead))
        });
        [(&self.footprint, pose)].into_iter().chain(towed)
    }

    /// No body reaches further than this from the reference point.
    pub fn train_reach(&self) -> f64 {
        let reaches = self.trailers().iter().scan(0.0, |axle, trailer| {
            *axle += trailer.hitch.abs() + trailer.length;
            Some(*axle + trailer.footprint.reach())
        });
        reaches.fold(self.footprint.reach(), f64::max)
    }

    /// The angles after a short move of the vehicle. Each coupling is taken to move straight, so that its trailer
    /// follows a tractrix.
    pub fn tow(&self, [mut from, mut to]: [Pose; 2], mut angles: HitchAngles) -> HitchAngles {
        for (trailer, angle) in self.trailers().iter().zip(&mut angles.0) {
            let step = trailer.coupling(to) - trailer.coupling(from);
            from = trailer.pose_behind(from, *angle);
            let (course, decay) = (heading(step), libm::exp(-step.norm() / trailer.length));
            let half = direction(wrap(from.heading - course) / 2.0);
            *angle = wrap(course + 2.0 * libm::atan2(half.y * decay, half.x) - to.heading);
            to = trailer.pose_behind(to, *angle);
        }
        angles
    }

    /// The steps of a move, each at most `step` metres or radians of its `extent`. `pose_at` takes a fraction of the move.
    pub fn towing(
        &self,
        angles: HitchAngles,
        extent: f64,
        step: f64,
        pose_at: impl Fn(f64) -> Pose,
    ) -> impl Iterator<Item = [Towed; 2]> {
        let (steps, first) =
            (libm::ceil(extent / step).clamp(1.0, 1e8), Towed { fraction: 0.0, pose: pose_at(0.0), angles });
        (1..=steps as u32).scan(first, move |last, i| {
            let fraction = f64::from(i) / steps;
            let pose = pose_at(fraction);
            let next = Towed { fraction, pose, angles: self.tow([last.pose, pose], last.angles) };
            Some([core::mem::replace(last, next), next])
        })
    }

    /// Each trailer, with its poses before and after a step.
    pub fn trailer_moves(&self, [from, to]: [Towed; 2]) -> impl Iterator<Item = (&Footprint, [Pose; 2])> {
        let pairs = self.bodies(from.pose, from.angles).zip(self.bodies(to.pose, to.angles));
        pairs.skip(1).map(|((body, from), (_, to))| (body, [from, to]))
    }

    /// The first trailer that is turned too far: its angle, and its limit.
    pub fn jackknife(&self, angles: HitchAngles) -> Option<[f64; 2]> {
        let pairs = self.trailers().iter().zip(angles.0);
        pairs.map(|(trailer, angle)| [angle.abs(), trailer.max_angle]).find(|[angle, most]| angle > most)
    }

    /// The speed of the fastest point of any body. `velocity` is the reference point's, in the vehicle's own axes.
    pub fn fastest_point(&self, mut velocity: Vector, mut turn_rate: f64, angles: HitchAngles) -> f64 {
        let of_body = |body: &Footprint, velocity: Vector, turn_rate: f64| {
            let corners = body.corners().iter().map(|at| velocity + Vector::new(-at.y, at.x) * turn_rate);
            libm::sqrt(corners.map(|velocity| velocity.norm_squared()).fold(0.0, f64::max))
                + body.radius() * turn_rate.abs()
        };
        let mut fastest = of_body(&self.footprint, velocity, turn_rate);
        for (trailer, angle) in self.trailers().iter().zip(angles.0) {
            let coupling = Point::new(velocity.x, velocity.y + trailer.hitch * turn_rate);
            let seen = Pose::new(0.0, 0.0, angle).to_body(coupling);
            (velocity, turn_rate) = (Vector::new(seen.x, 0.0), seen.y / trailer.length);
            fastest = fastest.max(of_body(&trailer.footprint, velocity, turn_rate));
        }
        fastest
    }
}
