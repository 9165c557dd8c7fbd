//! Swinging the heading, to sweep sonars over the gaps between their cones.

use std::f64::consts::TAU;

use wayfold_control::{Dynamics, Twist};

/// To each side, in radians. It closes a gap of 25°.
const SWING: f64 = 0.22;

/// A steady swing that the robot can follow with half of its turning power, in radians of the cycle a second.
fn rate(limits: &Dynamics) -> f64 {
    (0.5 * limits.max_turn_accel / SWING).sqrt().min(0.8 * limits.max_turn_rate / SWING)
}

/// What to add to the heading while driving.
pub(super) fn offset(limits: &Dynamics, time: f64) -> f64 {
    SWING * libm::sin(rate(limits) * time)
}

/// How long one whole swing takes.
pub(super) fn cycle(limits: &Dynamics) -> f64 {
    TAU / rate(limits)
}

/// The command `since` seconds after it began to swing on the spot.
pub(super) fn swing(limits: &Dynamics, since: f64) -> Twist {
    Twist::new(0.0, 1.5 * SWING * rate(limits) * libm::cos(rate(limits) * since))
}
