//! What a robot's limits mean along a route, whatever its chassis.

use core::f64::consts::FRAC_PI_2;

#[cfg(feature = "routes")]
use wayfold_geom::{Bend, Segment};

use crate::{Car, Chassis, Differential, Robot};

/// A stretch of a route, as far as speed depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stretch {
    /// Whether the reference point moves backwards.
    pub reverse: bool,
    /// The greatest on the stretch, without its sign.
    pub curvature: f64,
    /// How fast the steering angle changes with distance, without its sign.
    pub steering: f64,
    /// The greatest rate at which the curvature changes with distance.
    pub sharpness: f64,
}

#[cfg(feature = "routes")]
impl From<&Segment> for Stretch {
    fn from(segment: &Segment) -> Self {
        let [first, last] = segment.curvature();
        let (reverse, curvature) = (segment.goes_backwards(), first.abs().max(last.abs()));
        match segment.bend {
            Bend::Transition { steer, wheelbase } => {
                Self::transition(reverse, curvature, (steer[1] - steer[0]).abs() / segment.length, wheelbase)
            }
            _ => Self { reverse, curvature, ..Self::default() },
        }
    }
}

impl Stretch {
    /// One along which the steering angle changes evenly.
    #[inline]
    pub fn transition(reverse: bool, curvature: f64, steering: f64, wheelbase: f64) -> Self {
        let sharpness = steering * (1.0 / wheelbase + curvature * curvature * wheelbase);
        Self { reverse, curvature, steering, sharpness }
    }
}

/// The limits on turning while a robot moves. One that its chassis does not have is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TurnLimits {
    /// Sideways, at the reference point.
    pub lateral_accel: f64,
    /// Of the steered wheels, in radians a second.
    pub steer_rate: f64,
    /// Of the body, in radians a second.
    pub turn_rate: f64,
    /// Of the body, in radians a second squared.
    pub turn_accel: f64,
}

impl Robot {
    /// Its limits on turning while it moves.
    #[inline]
    pub fn turn_limits(&self) -> TurnLimits {
        const NONE: f64 = f64::INFINITY;
        let [lateral_accel, steer_rate, turn_rate, turn_accel] = match self.chassis {
            Chassis::Car(car) => [car.max_lateral_accel, car.steer_rate, NONE, NONE],
            Chassis::Differential(limits) => [NONE, NONE, limits.max_turn_rate, limits.max_turn_accel],
        };
        TurnLimits { lateral_accel, steer_rate, turn_rate, turn_accel }
    }

    /// The angle of its steered wheels on a curve; 0 if it steers no wheels.
    #[inline]
    pub fn steering_angle(&self, curvature: f64) -> f64 {
        self.car().map_or(0.0, |car| libm::atan(curvature * car.wheelbase))
    }

    /// How fast that angle changes with distance, where the curvature changes at the rate `sharpness`.
    #[inline]
    pub fn steering_gradient(&self, curvature: f64, sharpness: f64) -> f64 {
        let slope = |Car { wheelbase, .. }| wheelbase / (1.0 + wheelbase * curvature * wheelbase * curvature);
        sharpness * self.car().map_or(0.0, slope)
    }

    /// Its steering, if it turns its wheels.
    #[inline]
    pub fn car(&self) -> Option<Car> {
        if let Chassis::Car(car) = self.chassis { Some(car) } else { None }
    }

    /// The limits of a turn on the spot, if it can make one.
    #[inline]
    pub fn spin_limits(&self) -> Option<Differential> {
        match self.chassis {
            Chassis::Differential(limits) => Some(limits),
            // The steered wheel runs round a circle, within the limits that the vehicle has on a line.
            Chassis::Car(car) => {
                (car.max_steer > FRAC_PI_2 - 1e-9 && self.trailers().is_empty()).then(|| {
                    let speed = self.max_speed.min(libm::sqrt(car.max_lateral_accel * car.wheelbase));
                    let [max_turn_rate, max_turn_accel] =
                        [speed, self.max_accel].map(|it| it / car.wheelbase);
                    Differential { max_turn_rate, max_turn_accel, max_jerk: None }
                })
            }
        }
    }

    /// How fast the acceleration along the way may change, if there is a limit.
    pub fn max_jerk(&self) -> Option<f64> {
        if let Chassis::Differential(limits) = self.chassis { limits.max_jerk } else { None }
    }

    /// The top speed in a gear.
    #[inline]
    pub fn top_speed(&self, reverse: bool) -> f64 {
        if reverse { self.max_reverse_speed() } else { self.max_speed }
    }

    /// A segment as this robot drives it. A transition may have been made for another wheelbase, as on a shared lane.
    #[cfg(feature = "routes")]
    pub fn stretch_of(&self, segment: &Segment) -> Stretch {
        let stretch = Stretch::from(segment);
        let (Some(car), Bend::Transition { wheelbase, .. }) = (self.car(), segment.bend) else {
            return stretch;
        };
        let gain = |curvature: f64| {
            let [own, made] =
                [car.wheelbase, wheelbase].map(|it| it / (1.0 + it * curvature * it * curvature));
            own / made
        };
        Stretch { steering: stretch.steering * gain(0.0).max(gain(stretch.curvature)), ..stretch }
    }

    /// The greatest speed and acceleration that together keep every limit all along a stretch.
    #[inline]
    pub fn limits_on(&self, Stretch { reverse, curvature, steering, sharpness }: Stretch) -> [f64; 2] {
        let (speed, accel) = match self.chassis {
            Chassis::Car(car) => {
                (libm::sqrt(car.max_lateral_accel / curvature).min(car.steer_rate / steering), f64::MAX)
            }
            // The turn's acceleration is accel · curvature + speed² · sharpness. In a transition each gets half.
            Chassis::Differential(limits) => {
                let share = limits.max_turn_accel / if sharpness > 0.0 { 2.0 } else { 1.0 };
                ((limits.max_turn_rate / curvature).min(libm::sqrt(share / sharpness)), share / curvature)
            }
        };
        // For a robot that slides, sideways is a direction like any other.
        let speed = if self.is_omni() { speed.min(libm::sqrt(self.max_accel / curvature)) } else { speed };
        [speed.min(self.top_speed(reverse)), accel.min(self.max_accel)]
    }

    /// The length of the shortest transition that can be driven at `speed`. `stretch` is that transition, scaled to a
    /// length of 1 m.
    #[inline]
    pub fn transition_length(&self, stretch: Stretch, speed: f64) -> f64 {
        match self.chassis {
            Chassis::Car(car) => speed * stretch.steering / car.steer_rate,
            Chassis::Differential(limits) => 2.0 * speed * speed * stretch.sharpness / limits.max_turn_accel,
        }
    }

    /// How long it takes to turn the wheels at rest from one steering angle to another.
    #[inline]
    pub fn steering_time(&self, from: f64, to: f64) -> f64 {
        self.car().map_or(0.0, |car| (to - from).abs() / car.steer_rate)
    }

    /// A car's steering angle at the start and the end of a segment. In a turn on the spot it is a right angle.
    #[cfg(feature = "routes")]
    pub fn steering_on(&self, segment: &Segment) -> [f64; 2] {
        match segment.bend {
            Bend::Spin { turn, .. } => [self.steering_angle(f64::INFINITY.copysign(turn)); 2],
            _ => segment.curvature().map(|curvature| self.steering_angle(curvature)),
        }
    }

    /// How long it stands between two segments while its wheels turn.
    #[cfg(feature = "routes")]
    pub fn pause_between(&self, before: &Segment, after: &Segment) -> f64 {
        if !before.stops_before(after) {
            return 0.0;
        }
        self.steering_time(self.steering_on(before)[1], self.steering_on(after)[0])
    }

    /// How many times faster than the reference point the fastest point moves, a `fraction` of the way along a segment
    /// that is no turn on the spot.
    #[cfg(feature = "routes")]
    pub fn swing(&self, segment: &Segment, fraction: f64, angles: crate::HitchAngles) -> f64 {
        let curvature = match segment.bend {
            Bend::Transition { steer: [first, last], wheelbase } => {
                libm::tan(first + (last - first) * fraction) / wheelbase
            }
            _ => segment.curvature()[0],
        };
        self.fastest_point(wayfold_geom::Vector::x(), curvature, angles)
    }
}
