//! The shape of a turn: the notch that it holds, and the ramp by which the steering gets there.

use wayfold_geom::Pose;

use super::path::Piece;
use super::thesis;
use super::vehicle::Vehicle;
use crate::Smoothing;

/// A ramp turns the body by no more than this, however slow the steering.
const MOST_RAMP_ANGLE: f64 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub notch: i32,
    /// Of the smooth curve that the ramp follows.
    pub ramp_length: f64,
    pub ramp: Vec<Piece>,
    pub ramp_angle: f64,
    pub radius: f64,
    /// The hold's center is this far ahead of the turn's start, and this far to the side.
    pub ahead: f64,
    pub aside: f64,
    /// For the whole turn.
    pub speed: f64,
}

impl Shape {
    pub fn new(vehicle: &Vehicle, notch: i32, ramp_length: f64) -> Self {
        let ramp = match vehicle.smoothing {
            Smoothing::Swept => vehicle.steer([0, notch], ramp_length),
            Smoothing::Thesis => thesis::ramp(vehicle, notch, ramp_length),
        };
        let (end, radius) = (vehicle.end_of(Pose::default(), &ramp), vehicle.radius(notch));
        let center = end.to_world([0.0, radius].into());
        let speed = ramp.iter().map(|&piece| vehicle.speed_on(piece)).fold(f64::MAX, f64::min);
        Self {
            notch,
            ramp_length,
            ramp,
            ramp_angle: end.heading,
            radius,
            ahead: center.x,
            aside: center.y,
            speed,
        }
    }

    /// The shortest ramp that does not slow the turn down.
    pub fn at_full_speed(vehicle: &Vehicle, notch: i32) -> Self {
        let hold = vehicle.speed_on(Piece::Roll { notches: [notch; 2], length: 1.0, reverse: false });
        let (mut short, mut long) = (0.0, 2.0 * MOST_RAMP_ANGLE * vehicle.radius(notch));
        let share = if vehicle.smoothing == Smoothing::Thesis { thesis::STEERING_SHARE } else { 1.0 };
        for _ in 0..30 {
            let length = (short + long) / 2.0;
            let speed =
                vehicle.speed_on(Piece::Roll { notches: [0, notch], length: share * length, reverse: false });
            *(if speed < hold { &mut short } else { &mut long }) = length;
        }
        Self::new(vehicle, notch, long)
    }

    /// From the corner to either end of the turn. `slope` is the tangent of half the turn's angle.
    #[inline]
    pub fn room(&self, slope: f64) -> f64 {
        self.ahead + self.aside * slope
    }

    /// A turn too small for the whole ramps has shorter ones, and must be taken more slowly.
    #[inline]
    pub fn length_and_speed(&self, angle: f64) -> (f64, f64) {
        let share = (angle / (2.0 * self.ramp_angle)).min(1.0);
        (
            2.0 * share * self.ramp_length + (angle - 2.0 * self.ramp_angle).max(0.0) * self.radius,
            share * self.speed,
        )
    }

    /// With ramps that turn the body by no more than `angle` together.
    pub fn shortened(&self, vehicle: &Vehicle, angle: f64) -> Self {
        // A swept ramp's angle is in proportion to its length. The thesis' is only nearly so, and leaves a hold.
        let safety = if vehicle.smoothing == Smoothing::Thesis { 0.98 } else { 1.0 };
        Self::new(vehicle, self.notch, safety * self.ramp_length * angle / (2.0 * self.ramp_angle))
    }
}
