//! How hard a pilot drives.

use wayfold_control::{Decision, Dynamics, Reason, Twist};

/// How hard a pilot drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// Up to the robot's limits.
    Brisk,
    /// At about half of its acceleration, for a rider. The guard still brakes with all of it.
    Gentle,
}

impl Manner {
    /// The share of the robot's acceleration that is planned with.
    pub(crate) fn ease(self) -> f64 {
        match self {
            Self::Brisk => 0.8,
            Self::Gentle => 0.48,
        }
    }

    /// The acceleration that is planned with, for braking too.
    pub(crate) fn accel(self, limits: &Dynamics) -> f64 {
        self.ease() * limits.max_accel
    }

    /// Limits the change of speed and the lateral acceleration to what suits this manner.
    pub(crate) fn smooth(self, limits: &Dynamics, now: Twist, mut wanted: Decision) -> Decision {
        /// Braking may be this much harder than was planned, so as to make up for a late start.
        const CATCHING_UP: f64 = 1.4;
        if self == Self::Brisk || limits.car.is_some() {
            return wanted;
        }
        let (accel, Twist { speed, turn_rate, .. }) = (self.accel(limits), wanted.command);
        // Under a jerk limit, the target speed must differ this much from the present one for the robot to reach `accel`.
        let change = |accel: f64| {
            let periods = limits.max_jerk.map_or(1.0, |jerk| (accel / (jerk * limits.period)).midpoint(1.0));
            accel * limits.period * periods.max(1.0)
        };
        let most = (now.speed.abs() + change(accel)).min(accel / turn_rate.abs());
        let is_urgent = matches!(wanted.reason, Reason::Released | Reason::Fault(_));
        let slowing = if is_urgent { f64::MAX } else { change(CATCHING_UP * accel) };
        wanted.command.speed = speed.clamp(-most, most).clamp(now.speed - slowing, now.speed + slowing);
        wanted
    }
}
