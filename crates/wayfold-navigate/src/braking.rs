//! How long the robot takes to stop, and the speed that this allows near a person.

use crate::context::Context;

/// In metres a second: a brisk walk.
pub(crate) const WALKING_SPEED: f64 = 1.4;

/// The scans that are allowed for noticing that someone has set off. The tracker needs about twice as many, but a person
/// also needs a stride to get up to speed. More are allowed in clutter.
const NOTICING: f64 = 2.0;

/// The braking that the speed limit assumes: a little gentler than the guard's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Braking {
    pub accel: f64,
    /// In seconds: the delay before braking takes effect; and the same from the moment when someone sets off.
    pub reaction: f64,
    alarm: f64,
}

impl Braking {
    /// `clutter` is the tracker's, from 0 to 1.
    pub fn of(&Context { rig, limits, longest_period, .. }: &Context<'_>, clutter: f64) -> Self {
        // Lagging wheels come to rest well after the time that their lag alone accounts for.
        let tail = 1.3 * limits.lags[0];
        Self {
            accel: 0.95 * limits.max_accel,
            reaction: limits.reaction_time() + longest_period + limits.ramp() / 2.0 + tail,
            alarm: limits.reaction_time() + tail + (NOTICING + 4.0 * clutter) * rig.scan_interval(),
        }
    }

    pub fn distance(&self, speed: f64) -> f64 {
        speed * (self.reaction + speed / (2.0 * self.accel))
    }

    /// The speed from which the robot stops before someone who is standing can walk across this gap.
    pub fn speed_at(&self, gap: f64) -> f64 {
        self.accel * (gap / WALKING_SPEED - self.alarm)
    }

    pub fn gap_for(&self, speed: f64) -> f64 {
        (speed / self.accel + self.alarm) * WALKING_SPEED
    }
}
