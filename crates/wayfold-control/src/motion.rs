//! How a robot moves from one control period to the next.

use wayfold_geom::{Footprint, Point, Pose, Vector, direction};

use crate::Car;

/// A speed and a turn rate: a command, or what the robot is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    /// Of the reference point; negative in reverse.
    pub speed: f64,
    /// In radians a second, positive to the left.
    pub turn_rate: f64,
    /// A car's steering angle, which sets its turn rate and can change at rest. It is 0 for any other robot.
    /// With rear steering the wheels take the [opposite angle](crate::Robot::wheel_angle).
    pub steer: f64,
}

impl Twist {
    /// At rest.
    pub const STOP: Self = Self::new(0.0, 0.0);

    /// A twist from its speed and turn rate.
    pub const fn new(speed: f64, turn_rate: f64) -> Self {
        Self { speed, turn_rate, steer: 0.0 }
    }

    /// A command for a car.
    pub const fn steered(speed: f64, steer: f64) -> Self {
        Self { speed, turn_rate: 0.0, steer }
    }

    /// The same arc, driven at a `share` of the pace.
    #[must_use]
    pub fn scaled(self, share: f64) -> Self {
        Self { speed: self.speed * share, turn_rate: self.turn_rate * share, ..self }
    }

    /// On the same arc, and no faster than this in either gear.
    #[must_use]
    pub fn at_most(self, speed: f64) -> Self {
        if self.speed.abs() > speed { self.scaled(speed / self.speed.abs()) } else { self }
    }

    /// The move along an arc that it makes in this time, in the body's frame. See [`Pose::then`].
    pub fn arc(self, duration: f64) -> Pose {
        let half_turn = self.turn_rate * duration / 2.0;
        let along = direction(half_turn);
        let chord = self.speed * duration * if half_turn == 0.0 { 1.0 } else { along.y / half_turn };
        Pose { position: Point::from(along * chord), heading: 2.0 * half_turn }
    }

    /// The speed of the fastest point of a body.
    pub fn fastest_point(self, body: &Footprint) -> f64 {
        let squared = |corner: &Point| {
            Vector::new(self.speed - self.turn_rate * corner.y, self.turn_rate * corner.x).norm_squared()
        };
        libm::sqrt(body.corners().iter().map(squared).fold(0.0, f64::max))
            + self.turn_rate.abs() * body.radius()
    }

    /// Whether no part is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.speed.is_finite() && self.turn_rate.is_finite() && self.steer.is_finite()
    }
}

/// What a robot does throughout one period.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// It holds for the whole period.
    pub twist: Twist,
    /// The change of speed since the period before, over the period.
    pub accel: f64,
}

impl Motion {
    /// Whether the robot stands, and may go on standing without a jerk.
    pub fn is_at_rest(&self) -> bool {
        const STILL: f64 = 1e-9;
        self.twist.speed.abs() < STILL && self.twist.turn_rate.abs() < STILL && self.accel.abs() < STILL
    }
}

/// The one motion model, which both drives a simulated robot and tells the guard how it would stop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dynamics {
    /// From one command to the next, in seconds.
    pub period: f64,
    /// The periods from a command to its effect: the robot's delay, rounded up.
    pub delay_periods: usize,
    /// The time constants with which the wheels follow a commanded speed, and a commanded turn rate.
    pub lags: [f64; 2],
    /// Forwards.
    pub max_speed: f64,
    /// 0 if it may not reverse.
    pub max_reverse_speed: f64,
    /// Along the way, for braking too.
    pub max_accel: f64,
    /// Along the way.
    pub max_jerk: Option<f64>,
    /// In radians a second.
    pub max_turn_rate: f64,
    /// In radians a second squared.
    pub max_turn_accel: f64,
    /// A car turns only by its steering.
    pub car: Option<Car>,
}

impl Dynamics {
    /// What the robot does in the period after `now`: the command itself if its limits allow, or else the
    /// nearest that they do.
    pub fn follow(&self, now: Motion, command: Twist) -> Motion {
        /// Rounding must not make a command that was worked out to be at a limit seem past it.
        const SLACK: f64 = 1e-9;
        let eased = self.towards(now, command);
        let accel = (command.speed - now.twist.speed) / self.period;
        let [least, most] = [self.least_speed(), self.max_speed].map(|speed| self.accel_towards(now, speed));
        if (least - SLACK..=most + SLACK).contains(&accel) {
            Motion { twist: self.rolling(Twist { speed: command.speed, ..eased.twist }), accel }
        } else {
            eased
        }
    }

    /// The period after `now` on the quickest way to `target` that does not overshoot it. As a command, its twist
    /// keeps every limit.
    pub fn towards(&self, now: Motion, target: Twist) -> Motion {
        let target = if target.is_finite() { target } else { Twist::STOP };
        // Where reversing is slower, the arc that was asked for is still kept.
        let is_slower = self.max_reverse_speed > 0.0 && self.max_reverse_speed < self.max_speed;
        let target =
            if is_slower && target.speed < 0.0 { target.at_most(self.max_reverse_speed) } else { target };
        let accel = self.accel_towards(now, target.speed.clamp(self.least_speed(), self.max_speed));
        let change = self.max_turn_accel * self.period;
        let turn_rate = (target.turn_rate.clamp(-self.max_turn_rate, self.max_turn_rate))
            .clamp(now.twist.turn_rate - change, now.twist.turn_rate + change);
        let speed = now.twist.speed + accel * self.period;
        // A robot that has stopped must not creep by the last bits of the sum.
        let speed = if speed.abs() < 1e-12 { 0.0 } else { speed };
        let steer = self.car.map_or(0.0, |car| {
            // A controller that knows nothing of steering asks by its turn rate.
            let by_rate = target.steer == 0.0 && target.speed != 0.0;
            let wanted = if by_rate {
                libm::atan(target.turn_rate * car.wheelbase / target.speed)
            } else {
                target.steer
            };
            let change = car.steer_rate * self.period;
            wanted
                .clamp(-car.max_steer, car.max_steer)
                .clamp(now.twist.steer - change, now.twist.steer + change)
        });
        Motion { twist: self.rolling(Twist { speed, turn_rate, steer }), accel }
    }

    /// What the wheels do in the period after one in which they did `actual`, when this command has reached them.
    /// Over a whole stop they fall behind the commands by exactly their lag.
    pub fn respond(&self, actual: Twist, command: Twist) -> Twist {
        let part = |from: f64, to: f64, lag: f64, accel: f64| {
            if lag == 0.0 && (to - from).abs() <= accel * self.period * (1.0 + 1e-6) {
                return to;
            }
            let change = (to - from) * self.period / (lag + self.period);
            let next = from + change.clamp(-accel * self.period, accel * self.period);
            // An exponential never ends, but friction does end it.
            if to == 0.0 && next.abs() < 1e-3 { 0.0 } else { next }
        };
        self.rolling(Twist {
            speed: part(actual.speed, command.speed, self.lags[0], self.max_accel),
            turn_rate: part(actual.turn_rate, command.turn_rate, self.lags[1], self.max_turn_accel),
            steer: command.steer,
        })
    }

    /// The motion that is halfway between two of the same period, and so keeps the limits too.
    pub(crate) fn halfway(&self, a: Motion, b: Motion) -> Motion {
        let (speed, turn_rate) =
            (a.twist.speed.midpoint(b.twist.speed), a.twist.turn_rate.midpoint(b.twist.turn_rate));
        let twist = self.rolling(Twist { speed, turn_rate, steer: a.twist.steer.midpoint(b.twist.steer) });
        Motion { twist, accel: a.accel.midpoint(b.accel) }
    }

    /// With the turn rate that a car's steering gives.
    pub(crate) fn rolling(&self, twist: Twist) -> Twist {
        self.car.map_or(twist, |car| Twist {
            turn_rate: twist.speed * libm::tan(twist.steer) / car.wheelbase,
            ..twist
        })
    }

    fn least_speed(&self) -> f64 {
        0.0 - self.max_reverse_speed
    }

    /// The period after `now` on the quickest way to rest that keeps to the present arc.
    pub(crate) fn brake_on_arc(&self, now: Motion) -> Motion {
        let Twist { speed, turn_rate, steer } = now.twist;
        let next = self.towards(now, Twist::STOP).twist.speed;
        let share = if speed * next > 0.0 { (next / speed).min(1.0) } else { 0.0 };
        self.towards(now, Twist { speed: 0.0, turn_rate: turn_rate * share, steer })
    }

    /// The greatest speed from which the robot can stop within `distance`, its delay included.
    pub fn stopping_speed(&self, distance: f64) -> f64 {
        let lost = self.max_accel * self.reaction_time();
        (libm::sqrt(lost * lost + 2.0 * self.max_accel * distance.max(0.0)) - lost).clamp(0.0, self.max_speed)
    }

    /// The quickest turn rate that comes to rest after `angle`, with its sign.
    pub fn turn_rate_for(&self, angle: f64) -> f64 {
        let lost = self.max_turn_accel * self.period;
        let rate = libm::sqrt(lost * lost + 2.0 * self.max_turn_accel * angle.abs()) - lost;
        rate.min(self.max_turn_rate).copysign(angle)
    }

    /// From a command to its effect, in seconds.
    pub fn delay(&self) -> f64 {
        self.delay_periods as f64 * self.period
    }

    /// How long the acceleration takes to rise to its limit.
    pub fn ramp(&self) -> f64 {
        self.max_jerk.map_or(0.0, |jerk| self.max_accel / jerk)
    }

    /// By how much a stop ends later than one that began at once with full braking.
    pub fn reaction_time(&self) -> f64 {
        self.delay() + self.lags[0] + self.period / 2.0 + self.ramp() / 2.0
    }

    fn accel_towards(&self, now: Motion, speed: f64) -> f64 {
        let needed = (speed - now.twist.speed) / self.period;
        let Some(jerk) = self.max_jerk else { return needed.clamp(-self.max_accel, self.max_accel) };
        // The acceleration that reaches the speed exactly, if it then falls by `notch` in each period.
        let notch = jerk * self.period;
        let periods = libm::ceil((libm::sqrt(1.0 + 8.0 * needed.abs() / notch) - 1.0) / 2.0).max(1.0);
        let landing = (needed.abs() / periods + notch * (periods - 1.0) / 2.0).copysign(needed);
        landing.clamp(-self.max_accel, self.max_accel).clamp(now.accel - notch, now.accel + notch)
    }
}
