//! One thing, followed from scan to scan by a Kalman filter of steady velocity.

use wayfold_control::Tracked;
use wayfold_geom::{Axes, Edge, Point, Vector};

use super::beats::Habit;

/// How hard people speed up and turn, as a standard deviation in m/s².
const AGILITY: f64 = 2.5;
/// In seconds: a mover that has slowed or stopped is trusted to stay so over about this time.
const SETTLING: f64 = 15.0;
/// The filter lags, so a mover may be this much quicker than it has been measured to be.
const HEADROOM: f64 = 1.15;

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub center: Point,
    pub velocity: Vector,
    pub radius: f64,
    /// Both axes have the same covariance: of position, of position with velocity, and of velocity.
    covariance: [f64; 3],
    /// In seconds.
    pub unseen_for: f64,
    /// How much longer it counts as a mover, unless it is shown to move again.
    pub moving_for: f64,

    /// A point of its surface from each of the two scans that are kept, the older first.
    pub was_at: [Option<Point>; 2],
    pub is_at: Point,
    /// The greatest velocity that it has had as a mover, fading with time, and turned to its latest course.
    pub fastest: Vector,
    pub habit: Habit,
}

impl Track {
    pub fn new(center: Point, radius: f64, surface: Point) -> Self {
        let (velocity, covariance) = (Vector::zeros(), [0.01, 0.0, 2.0]);
        Self {
            center,
            velocity,
            radius,
            covariance,
            unseen_for: 0.0,
            moving_for: 0.0,

            was_at: [None; 2],
            is_at: surface,
            fastest: Vector::zeros(),
            habit: Habit::Straight(Edge::new(center, center)),
        }
    }

    pub fn predict(&mut self, period: f64) {
        let ([place, both, speed], kick) = (self.covariance, AGILITY * period);
        self.center += self.velocity * period;
        self.covariance =
            [place + period * (2.0 * both + period * speed), both + period * speed, speed + kick * kick];
        self.unseen_for += period;
        self.moving_for -= period;
        self.fastest *= 1.0 - period / SETTLING;
    }

    /// Takes in a centre that was measured with this standard deviation.
    pub fn correct(&mut self, center: Point, noise: f64) {
        let ([place, both, speed], surprise) = (self.covariance, center - self.center);
        let [to_place, to_speed] = [place, both].map(|part| part / (place + noise * noise));
        self.center += surprise * to_place;
        self.velocity += surprise * to_speed;
        self.covariance = [place * (1.0 - to_place), both * (1.0 - to_place), speed - to_speed * both];
        self.unseen_for = 0.0;
    }

    /// It has been shown to move, and counts as a mover for this long.
    pub fn confirm(&mut self, lasting: f64) {
        self.moving_for = lasting;
        let (speed, top) = (self.velocity.norm(), self.fastest.norm());
        // While it slows or turns round, its course is not to be believed.
        let is_clear = speed > 0.7 * top;
        let has_turned_back = is_clear && self.velocity.dot(&self.fastest) < -0.8 * speed * top;
        if is_clear {
            self.fastest = self.velocity * (top / speed).max(1.0);
        }
        self.habit = self.habit.after(self.center, has_turned_back);
    }

    /// How far from its predicted place it may be found.
    pub fn gate(&self) -> f64 {
        0.2 + 2.0 * self.covariance[0].sqrt()
    }

    /// As a body with these axes sees it.
    pub fn as_seen(&self, axes: &Axes) -> Tracked {
        /// How fast someone who stands may set off, on average over a robot's stop.
        const SETTING_OFF: f64 = 0.5;
        let (center, speed) = (axes.to_body(self.center), self.velocity.norm());
        let doubt = (0.15 + 0.1 * speed + 0.5 * self.covariance[2].sqrt().min(0.8)).max(SETTING_OFF - speed);
        Tracked {
            center,
            velocity: axes.to_body(self.center + self.velocity) - center,
            radius: self.radius,
            doubt,
            fastest: (axes.to_body(self.center + self.fastest) - center) * HEADROOM,
        }
    }
}
