//! A wheeled robot's body and limits.

use core::ops::{Deref, RangeInclusive};

use wayfold_geom::Footprint;

use crate::Trailer;
use crate::error::{Problem, RobotError, check, check_degrees, degrees};

/// A robot as it is described. [`Robot::new`] checks it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RobotSpec {
    /// The body, about the reference point: the middle of a car's rear axle, or of a differential robot's axle.
    pub footprint: Footprint,
    /// How far the body keeps from obstacles.
    pub margin: f64,
    /// Of the reference point, in either gear.
    pub max_speed: f64,
    /// Along the way, for braking too.
    pub max_accel: f64,
    /// From a command to its effect, in seconds. It is for controllers; a route does not depend on it.
    pub delay: f64,
    /// How it steers.
    pub chassis: Chassis,
}

/// How a robot steers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Chassis {
    /// By turning its front wheels.
    Car(Car),
    /// By driving its two sides at different speeds. It may turn on the spot.
    Differential(Differential),
}

/// A car-like (Ackermann) robot. Its steering may hold only *notches*, which are whole multiples of a step. The turning
/// radii that these give are its *series*.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Car {
    /// The distance between the axles.
    pub wheelbase: f64,
    /// The greatest steering angle, or lock: a whole number of notches. At 90° it turns on the spot, as a tricycle forklift
    /// does.
    pub max_steer: f64,
    /// One notch, or 0 if any angle may be held.
    pub steer_step: f64,
    /// How fast the wheels can be turned, in radians a second.
    pub steer_rate: f64,
    /// Sideways, at the reference point.
    pub max_lateral_accel: f64,
    /// Whether it may drive backwards.
    pub reverse: bool,
}

impl Car {
    /// The number of notches from straight ahead to the lock; 0 if it has none.
    pub fn notches(&self) -> u32 {
        if self.steer_step > 0.0 { libm::round(self.max_steer / self.steer_step) as u32 } else { 0 }
    }
}

/// A robot that steers by the speeds of its two sides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Differential {
    /// In radians a second.
    pub max_turn_rate: f64,
    /// In radians a second squared.
    pub max_turn_accel: f64,
    /// How fast the acceleration along the way may change.
    pub max_jerk: Option<f64>,
}

impl Differential {
    /// The least time for a turn on the spot, from rest to rest.
    pub fn spin_duration(&self, turn: f64) -> f64 {
        let peak = libm::sqrt(turn.abs() * self.max_turn_accel).min(self.max_turn_rate);
        if peak > 0.0 { turn.abs() / peak + peak / self.max_turn_accel } else { 0.0 }
    }
}

/// A robot whose numbers have been checked. It dereferences to its [`RobotSpec`].
#[derive(Clone, Debug, PartialEq)]
pub struct Robot {
    spec: RobotSpec,
    lag: f64,
    /// 0 if it may not reverse.
    max_reverse_speed: f64,
    is_omni: bool,
    steers_at_rear: bool,
    #[cfg(feature = "alloc")]
    trailers: alloc::vec::Vec<Trailer>,
}

impl Deref for Robot {
    type Target = RobotSpec;

    #[inline]
    fn deref(&self) -> &RobotSpec {
        &self.spec
    }
}

const POSITIVE: RangeInclusive<f64> = 0.001..=1000.0;
const TURN_DEGREES: RangeInclusive<f64> = 0.1..=100_000.0;

impl Robot {
    /// Checks every number.
    pub fn new(spec: RobotSpec) -> Result<Self, RobotError> {
        check("margin", spec.margin, 0.0..=1000.0)?;
        check("max_speed", spec.max_speed, POSITIVE)?;
        check("max_accel", spec.max_accel, POSITIVE)?;
        check("delay", spec.delay, 0.0..=10.0)?;
        match spec.chassis {
            Chassis::Car(car) => {
                check("wheelbase", car.wheelbase, 0.01..=100.0)?;
                check_degrees("max_steer", car.max_steer, 1.0..=90.0)?;
                check_degrees("steer_rate", car.steer_rate, TURN_DEGREES)?;
                check("max_lateral_accel", car.max_lateral_accel, POSITIVE)?;
                if car.steer_step != 0.0 {
                    check_degrees("steer_step", car.steer_step, 0.1..=85.0)?;
                    if (car.max_steer - f64::from(car.notches()) * car.steer_step).abs() > 1e-9 {
                        let problem = Problem::NotAMultiple(degrees(car.steer_step));
                        return Err(RobotError { field: "max_steer", problem });
                    }
                }
            }
            Chassis::Differential(limits) => {
                check_degrees("max_turn_rate", limits.max_turn_rate, TURN_DEGREES)?;
                check_degrees("max_turn_accel", limits.max_turn_accel, TURN_DEGREES)?;
                limits.max_jerk.map_or(Ok(()), |jerk| check("max_jerk", jerk, POSITIVE))?;
            }
        }
        let is_forward_only = matches!(spec.chassis, Chassis::Car(Car { reverse: false, .. }));
        Ok(Self {
            max_reverse_speed: if is_forward_only { 0.0 } else { spec.max_speed },
            spec,
            lag: 0.0,
            is_omni: false,
            steers_at_rear: false,
            #[cfg(feature = "alloc")]
            trailers: alloc::vec::Vec::new(),
        })
    }

    /// The same robot, whose wheels' speed loop has this time constant in seconds, on top of its `delay`. It is for
    /// controllers; a route does not depend on it.
    pub fn with_lag(self, lag: f64) -> Result<Self, RobotError> {
        check("lag", lag, 0.0..=3.0).map(|()| Self { lag, ..self })
    }

    /// The same robot with another `delay`.
    pub fn with_delay(mut self, delay: f64) -> Result<Self, RobotError> {
        self.spec = Self::new(RobotSpec { delay, ..self.spec })?.spec;
        Ok(self)
    }

    /// See [`with_lag`](Self::with_lag).
    pub fn lag(&self) -> f64 {
        self.lag
    }

    /// The same robot, which may not drive backwards.
    #[must_use]
    pub fn without_reverse(mut self) -> Self {
        if let Chassis::Car(car) = &mut self.spec.chassis {
            car.reverse = false;
        }
        Self { max_reverse_speed: 0.0, ..self }
    }

    /// The same robot with no limit on jerk.
    #[must_use]
    pub fn without_jerk_limit(mut self) -> Self {
        if let Chassis::Differential(limits) = &mut self.spec.chassis {
            limits.max_jerk = None;
        }
        self
    }

    /// The same robot, which is slower backwards.
    pub fn with_max_reverse_speed(self, max_reverse_speed: f64) -> Result<Self, RobotError> {
        const FIELD: &str = "max_reverse_speed";
        unless(!self.may_reverse(), FIELD, "is for a robot that may reverse")?;
        check(FIELD, max_reverse_speed, *POSITIVE.start()..=self.max_speed)?;
        Ok(Self { max_reverse_speed, ..self })
    }

    /// The same differential robot on omnidirectional wheels, so that it may also slide.
    pub fn into_omni(self) -> Result<Self, RobotError> {
        let is_unsuitable = self.car().is_some() || !self.trailers().is_empty();
        unless(is_unsuitable, "chassis", "must be differential, with no trailers, for the robot to slide")?;
        Ok(Self { is_omni: true, ..self })
    }

    /// The same car with its steered wheels a wheelbase behind the reference point, as on a counterbalance forklift. It
    /// drives the same routes, with its wheels turned the other way.
    pub fn with_rear_steering(self) -> Result<Self, RobotError> {
        unless(self.car().is_none(), "steered_axle", "is for a car")?;
        Ok(Self { steers_at_rear: true, ..self })
    }

    /// The angle of its steered wheels, where a car that steers at the front has this one.
    pub fn wheel_angle(&self, steer: f64) -> f64 {
        if self.steers_at_rear { 0.0 - steer } else { steer }
    }

    /// The same robot with one more trailer, behind any that it has.
    #[cfg(feature = "alloc")]
    pub fn with_trailer(mut self, trailer: Trailer) -> Result<Self, RobotError> {
        unless(self.is_omni, "trailers", "cannot be towed by a robot that slides")?;
        unless(self.trailers.len() == crate::MAX_TRAILERS, "trailers", "may list at most 8")?;
        trailer.check(self.trailers.last().map_or(&self.footprint, |ahead| &ahead.footprint))?;
        self.trailers.push(trailer);
        Ok(self)
    }

    /// Whether it may drive backwards.
    #[inline]
    pub fn may_reverse(&self) -> bool {
        self.max_reverse_speed > 0.0
    }

    /// The top speed backwards; 0 if it may not reverse.
    #[inline]
    pub fn max_reverse_speed(&self) -> f64 {
        self.max_reverse_speed
    }

    /// Whether it may slide in any direction.
    #[inline]
    pub fn is_omni(&self) -> bool {
        self.is_omni
    }

    /// From the first to the last. Without the feature `alloc` there are none.
    #[inline]
    pub fn trailers(&self) -> &[Trailer] {
        #[cfg(feature = "alloc")]
        return &self.trailers;
        #[cfg(not(feature = "alloc"))]
        &[]
    }
}

fn unless(is_unsuitable: bool, field: &'static str, reason: &'static str) -> Result<(), RobotError> {
    if is_unsuitable { Err(RobotError { field, problem: Problem::Unsuitable(reason) }) } else { Ok(()) }
}
