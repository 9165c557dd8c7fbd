//! Noticing that a car is held up.

use wayfold_control::Car;
use wayfold_geom::Point;

use crate::now::Now;

/// A car must gain this many metres in this many seconds, and the time that it takes to steer from lock to lock.
const GAIN: f64 = 0.05;
const PATIENCE: f64 = 1.0;

/// Where and when the car last got on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Headway(Point, f64);

impl Headway {
    pub fn new(now: &Now<'_>) -> Self {
        Self(now.pose.position, now.time)
    }

    /// Speed and steering do not tell, as a car that the guard holds back twitches both.
    pub fn is_held(&mut self, now: &Now<'_>, car: &Car) -> bool {
        if (now.pose.position - self.0).norm() > GAIN {
            *self = Self::new(now);
        }
        let limits = now.rig.dynamics();
        let setting_off = GAIN / now.top_speed + (2.0 * GAIN / limits.max_accel).sqrt();
        now.time > self.1 + PATIENCE + setting_off + 2.0 * car.max_steer / car.steer_rate
    }
}
