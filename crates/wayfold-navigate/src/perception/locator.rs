//! Tying odometry, which is smooth but drifts, to position fixes, which are noisy but do not.
//!
//! The robot drives and remembers by odometry alone. An extended Kalman filter estimates its pose among the fixes,
//! and that only says where the goal and the map are.

use nalgebra::{Matrix2, Matrix3, Vector3};
use wayfold_control::Fix;
use wayfold_geom::{Point, Pose, is_finite};

/// The variance that odometry gains in a metre, of position and of heading.
const DRIFT: [f64; 2] = [2e-3, 3e-4];

/// A fix this many standard deviations off counts for less, as it may be an echo off a building.
const OUTLIER: f64 = 4.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Locator {
    odometry: Pose,
    /// None until there has been a fix.
    estimate: Option<(Pose, Matrix3<f64>)>,
}

impl Locator {
    pub fn update(&mut self, odometry: Pose, fix: Option<Fix>) {
        let step = std::mem::replace(&mut self.odometry, odometry).step_to(&odometry);
        if let Some((pose, covariance)) = &mut self.estimate {
            let moved = pose.then(&step).position - pose.position;
            let slopes = Matrix3::new(1.0, 0.0, -moved.y, 0.0, 1.0, moved.x, 0.0, 0.0, 1.0);
            let drift = Vector3::new(DRIFT[0], DRIFT[0], DRIFT[1]) * moved.norm();
            (*pose, *covariance) = (
                pose.then(&step),
                slopes * *covariance * slopes.transpose() + Matrix3::from_diagonal(&drift),
            );
        }
        let Some(fix) = fix.filter(|fix| is_finite(fix.position) && (0.0..1e6).contains(&fix.noise)) else {
            return;
        };
        let variance = fix.noise * fix.noise + 1e-6;
        let Some((pose, covariance)) = &mut self.estimate else {
            let pose = Pose { position: fix.position, ..odometry };
            self.estimate = Some((pose, Matrix3::from_diagonal(&Vector3::new(variance, variance, 0.1))));
            return;
        };
        let (surprise, spread) = (
            fix.position - pose.position,
            covariance.fixed_view::<2, 2>(0, 0) + Matrix2::identity() * variance,
        );
        let excess = (surprise.norm_squared() / spread.trace() * 2.0 / (OUTLIER * OUTLIER)).max(1.0);
        let Some(inverse) = (spread * excess).try_inverse() else { return };
        let gain = covariance.fixed_view::<3, 2>(0, 0) * inverse;
        let change = gain * surprise;
        *pose = Pose { position: pose.position + change.xy(), heading: pose.heading + change.z };
        *covariance -= gain * covariance.fixed_view::<2, 3>(0, 0).into_owned();
    }

    /// Where odometry would put a place that is given among the fixes.
    pub fn to_odometry(&self, place: Point) -> Point {
        self.estimate.map_or(place, |(pose, _)| self.odometry.to_world(pose.to_body(place)))
    }

    /// The reverse of [`to_odometry`](Self::to_odometry).
    pub fn to_fixes(&self, place: Point) -> Point {
        self.estimate.map_or(place, |(pose, _)| pose.to_world(self.odometry.to_body(place)))
    }

    /// Where odometry would put the origin of the fixes' coordinates.
    pub fn origin(&self) -> Pose {
        self.estimate.map_or(Pose::default(), |(pose, _)| self.odometry.then(&pose.step_to(&Pose::default())))
    }

    pub fn has_fixes(&self) -> bool {
        self.estimate.is_some()
    }

    /// The standard deviation of the position.
    pub fn doubt(&self) -> f64 {
        self.estimate.map_or(0.0, |(_, covariance)| covariance.m11.midpoint(covariance.m22).sqrt())
    }
}
