//! Where the robot is on the map. The robot drives and remembers by its own smooth pose, and this only says where the
//! goal and the map are.
//!
//! A localiser's pose is low-pass filtered, so its jumps do not shake the route. Position fixes, which have no heading,
//! go through an extended Kalman filter.

use nalgebra::{Matrix2, Matrix3, Vector3};
use wayfold_control::{Fix, Observation};
use wayfold_geom::{Pose, wrap};

/// In seconds: the time constant with which a localiser is followed.
const SMOOTHING: f64 = 0.7;
/// In metres and radians: a greater jump is a relocalisation, and is taken at once.
const RELOCALISED: [f64; 2] = [0.5, 0.25];
/// In metres: how far from its true place a localiser may put a wall near the robot.
const LOCALISER_ERROR: f64 = 0.18;

/// The variance that odometry gains in a metre, of position and of heading.
const DRIFT: [f64; 2] = [2e-3, 3e-4];
/// A fix this many standard deviations off counts for less, as it may be an echo off a building.
const OUTLIER: f64 = 4.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Localisation {
    /// In the pilot's frame.
    pose: Pose,
    source: Source,
}

#[derive(Clone, Debug, Default)]
enum Source {
    /// The odometry's frame is the map's.
    #[default]
    Odometry,
    /// The filtered pose on the map, and the localiser's latest pose, advanced by odometry since it came.
    Localiser(Pose, Pose),
    /// The pose on the map, and its covariance.
    Fixes(Pose, Matrix3<f64>),
}

impl Localisation {
    pub fn update(&mut self, pose: Pose, odometry: Pose, observation: &Observation<'_>, elapsed: f64) {
        let step = std::mem::replace(&mut self.pose, pose).step_to(&pose);
        match &mut self.source {
            Source::Odometry => {}
            Source::Localiser(on_map, latest) => {
                (*on_map, *latest) = (on_map.then(&step), latest.then(&step))
            }
            Source::Fixes(on_map, covariance) => {
                let moved = on_map.then(&step).position - on_map.position;
                let slopes = Matrix3::new(1.0, 0.0, -moved.y, 0.0, 1.0, moved.x, 0.0, 0.0, 1.0);
                let drift = Vector3::new(DRIFT[0], DRIFT[0], DRIFT[1]) * moved.norm();
                *covariance = slopes * *covariance * slopes.transpose() + Matrix3::from_diagonal(&drift);
                *on_map = on_map.then(&step);
            }
        }
        let latest = if let Source::Localiser(_, latest) = self.source { Some(latest) } else { None };
        if let Some(localised) = observation.usable_localised().or(latest) {
            self.follow(localised, elapsed);
        } else if let Some(fix) = observation.fix.filter(Fix::is_usable) {
            self.correct(fix, odometry.heading);
        }
    }

    fn follow(&mut self, localised: Pose, elapsed: f64) {
        let mut filtered = localised;
        if let Source::Localiser(on_map, _) = self.source {
            let (shift, turn) =
                (localised.position - on_map.position, wrap(localised.heading - on_map.heading));
            if shift.norm() < RELOCALISED[0] && turn.abs() < RELOCALISED[1] {
                let gain = elapsed / (SMOOTHING + elapsed);
                filtered =
                    Pose { position: on_map.position + shift * gain, heading: on_map.heading + turn * gain };
            }
        }
        self.source = Source::Localiser(filtered, localised);
    }

    fn correct(&mut self, fix: Fix, heading: f64) {
        let variance = fix.noise * fix.noise + 1e-6;
        let (pose, covariance) = match &mut self.source {
            Source::Fixes(pose, covariance) => (pose, covariance),
            Source::Localiser(..) => return,
            Source::Odometry => {
                let covariance = Matrix3::from_diagonal(&Vector3::new(variance, variance, 0.1));
                return self.source = Source::Fixes(Pose { position: fix.position, heading }, covariance);
            }
        };
        let innovation = fix.position - pose.position;
        let spread = covariance.fixed_view::<2, 2>(0, 0) + Matrix2::identity() * variance;
        let excess = (innovation.norm_squared() / spread.trace() * 2.0 / (OUTLIER * OUTLIER)).max(1.0);
        let Some(inverse) = (spread * excess).try_inverse() else { return };
        let gain = covariance.fixed_view::<3, 2>(0, 0) * inverse;
        let change = gain * innovation;
        *pose = Pose { position: pose.position + change.xy(), heading: pose.heading + change.z };
        *covariance -= gain * covariance.fixed_view::<2, 3>(0, 0).into_owned();
    }

    /// Where the map's origin is in the pilot's frame, given where the odometry's is.
    pub fn map_origin(&self, odometry_origin: Pose) -> Pose {
        match self.source {
            Source::Odometry => odometry_origin,
            Source::Localiser(on_map, _) | Source::Fixes(on_map, _) => {
                self.pose.then(&on_map.step_to(&Pose::default()))
            }
        }
    }

    /// The standard deviation of the position, if it comes from fixes. Other sources are taken as exact.
    pub fn deviation(&self) -> f64 {
        if let Source::Fixes(_, covariance) = &self.source {
            covariance.m11.midpoint(covariance.m22).sqrt()
        } else {
            0.0
        }
    }

    /// How far the map's walls may be from where it puts them.
    pub fn wall_error(&self) -> f64 {
        if let Source::Localiser(..) = self.source { LOCALISER_ERROR } else { 3.0 * self.deviation() }
    }
}
