//! Swinging the heading, to sweep sonars over the gaps between their cones.

use std::f64::consts::TAU;

use wayfold_control::{Decision, Dynamics, Reason, Twist};
use wayfold_geom::Point;

/// To each side, in radians. It closes a gap of 25°.
const SWING: f64 = 0.22;

/// A steady swing that the robot can follow with half of its turning power.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weave {
    /// In radians of the cycle a second.
    rate: f64,
    /// When the last look on the spot began, and where.
    last_look: Option<(f64, Point)>,
}

impl Weave {
    pub fn new(limits: &Dynamics) -> Self {
        let rate = (0.5 * limits.max_turn_accel / SWING).sqrt().min(0.8 * limits.max_turn_rate / SWING);
        Self { rate, last_look: None }
    }

    /// What to add to the heading while driving.
    pub fn offset(&self, time: f64) -> f64 {
        SWING * libm::sin(self.rate * time)
    }

    /// Begins one whole swing on the spot.
    pub fn begin_look(&mut self, time: f64, place: Point) {
        self.last_look = Some((time, place));
    }

    pub fn is_looking(&self, time: f64) -> bool {
        self.last_look.is_some_and(|(began, _)| time < began + TAU / self.rate)
    }

    pub fn has_looked_near(&self, place: Point, distance: f64) -> bool {
        self.last_look.is_some_and(|(_, from)| (from - place).norm() < distance)
    }

    pub fn look(&self, time: f64) -> Decision {
        let since = time - self.last_look.map_or(0.0, |(began, _)| began);
        Decision::new(
            Twist::new(0.0, 1.5 * SWING * self.rate * libm::cos(self.rate * since)),
            Reason::Looking,
        )
    }
}
