//! A thing of any shape, followed from scan to scan by its outline. Time is counted in periods.

use std::sync::Arc;

use wayfold_geom::{Vector, left_of};

use super::mover::{COASTING_RANGE, Mover};
use super::outline::Outline;
use crate::full::disc::Disc;
use crate::full::scales::Scales;
use crate::{Arm, Point, Scan};

/// Velocity is measured against an outline that is up to this many periods old, and older with noise.
const BASELINE: f64 = 4.0;
/// The weight of a measurement over a whole baseline, against the velocity before it.
const GAIN: f64 = 0.7;
/// A velocity is steady while its measurements differ by less than this share.
const STEADY: f64 = 0.02;
/// In seconds: a body counts as still again after a rest of this long.
const LONGEST_REST: f64 = 1.0;
/// For each sighting, up to `MOST_SIGHTINGS`, it is predicted for this many periods after it is out of sight.
const COAST: f64 = 5.0;
const MOST_SIGHTINGS: u32 = 40;
/// In units: the largest of the discs that cover it.
const PART: f64 = 4.0;

#[derive(Clone, Debug)]
pub(super) struct Body {
    outline: Outline,
    parts: Vec<Disc>,
    seen_at: f64,
    sightings: u32,
    /// Of the outline's centroid.
    velocity: Vector,
    /// In radians a period.
    turn_rate: f64,
    /// The unit vector along which it last moved, or zero.
    heading: Vector,
    /// For how many periods the velocity has been measured.
    measured_for: f64,
    /// For how many of those in a row it has stayed the same.
    steady_for: u32,
    /// When there was last proof that it moves.
    moved_at: Option<f64>,
    keyframe: Arc<Keyframe>,
}

#[derive(Debug)]
struct Keyframe {
    outline: Outline,
    scan: Scan,
    time: f64,
}

impl Body {
    pub fn new(outline: Outline, scan: &Scan, now: f64) -> Self {
        let keyframe = Arc::new(Keyframe { outline: outline.clone(), scan: scan.clone(), time: now });
        let (velocity, parts) = (Vector::zeros(), Vec::new());
        Self {
            outline,
            parts,
            seen_at: now,
            sightings: 1,
            velocity,
            turn_rate: 0.0,
            heading: Vector::zeros(),
            measured_for: 0.0,
            steady_for: 0,
            moved_at: None,
            keyframe,
        }
    }

    /// The distance from its predicted outline to another.
    pub fn distance(&self, outline: &Outline, now: f64) -> f64 {
        self.outline.distance(outline, self.velocity * (now - self.seen_at))
    }

    /// The same body after a sighting.
    pub fn seen_as(&self, outline: Outline, arm: &Arm, scan: &Scan, now: f64) -> Self {
        let (Scales { unit, tolerance, .. }, key) = (Scales::new(arm), &self.keyframe);
        let (age, baseline) = (now - key.time, BASELINE * (1.0 + 4.0 * tolerance / unit).floor());
        // Echoes slide over a still thing as the arm moves. Only a surface where there was none, or none where there
        // was one, is proof of motion.
        let has_moved = outline.samples().any(|point| key.scan.is_clear(point, tolerance))
            || key.outline.samples().any(|point| scan.is_clear(point, tolerance));
        let is_recent = |time: &f64| (now - time) * arm.period() < LONGEST_REST;
        let moved_at = has_moved.then_some(now).or(self.moved_at.filter(is_recent));
        let (mut velocity, mut parts, mut measured_for) = (Vector::zeros(), Vec::new(), 0.0);
        let (mut turn_rate, mut heading, mut steady_for) = (0.0, self.heading, 0);
        if moved_at.is_some() {
            // Registration keeps the guess along a straight side. Without new proof of motion the guess is rest, or a
            // still thing would keep the velocity of a mover that brushed past it.
            let guess = if has_moved || age < baseline { self.velocity * age } else { Vector::zeros() };
            let (shift, turn) = outline.motion_from(&key.outline, guess, tolerance);
            measured_for = self.measured_for + 1.0;
            let gain = (age / baseline * GAIN).max(1.0 / measured_for).min(1.0);
            velocity = self.velocity.lerp(&(shift / age), gain).cap_magnitude(arm.sensor_range() / 4.0);
            turn_rate = self.turn_rate + (turn / age - self.turn_rate) * gain * GAIN;
            if (shift / age - self.velocity).norm() < STEADY * velocity.norm() {
                steady_for = self.steady_for + 1;
            }
            if shift.norm() > 2.0 * tolerance {
                heading = velocity.try_normalize(0.0).unwrap_or(heading);
            }
            parts = outline.cover(PART * unit);
        }
        // Very slow motion shows only against an old keyframe.
        let keyframe =
            match age >= baseline * if has_moved { 1.0 } else { 2.0 + 6.0 * f64::from(moved_at.is_none()) } {
                true => Arc::new(Keyframe { outline: outline.clone(), scan: scan.clone(), time: now }),
                false => key.clone(),
            };
        let sightings = (self.sightings + 1).min(MOST_SIGHTINGS);
        Self {
            outline,
            parts,
            seen_at: now,
            sightings,
            velocity,
            turn_rate,
            heading,
            measured_for,
            steady_for,
            moved_at,
            keyframe,
        }
    }

    /// It takes three sightings. Before that, only the tracker of discs can follow it.
    pub fn is_moving(&self) -> bool {
        self.moved_at.is_some() && self.sightings >= 3
    }

    /// Whether it is seen now, and has kept one velocity for a while.
    pub fn is_steady(&self, now: f64) -> bool {
        self.seen_at == now && self.is_moving() && f64::from(self.steady_for) >= BASELINE
    }

    pub fn parts(&self) -> impl Iterator<Item = Mover<'_>> {
        let &Self { seen_at, velocity, turn_rate, heading, .. } = self;
        let centroid = self.outline.centroid();
        let part = move |&Disc { center, radius }| Mover {
            radius,
            center,
            seen_at,
            velocity: velocity + left_of(center - centroid) * turn_rate,
            turn_rate,
            heading,
            turns: None,
            lane: None,
            keeps_lane: false,
        };
        self.parts.iter().filter(|_| self.is_moving()).map(part)
    }

    /// Whether a body that was not seen now may still be where it is expected. `is_disproved` tells the places where it cannot be.
    pub fn may_be_hidden(&self, arm: &Arm, now: f64, is_disproved: impl Fn(Point) -> bool) -> bool {
        let absence = now - self.seen_at;
        self.is_moving()
            && absence < COAST * f64::from(self.sightings)
            && self.velocity.norm() * absence < COASTING_RANGE * arm.sensor_range()
            && !self.outline.samples().all(|point| is_disproved(point + self.velocity * absence))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ArmSpec, Joints};

    #[test]
    fn a_still_side_does_not_keep_the_velocity_of_a_mover() {
        let arm = &Arm::new(ArmSpec::PAPER).unwrap();
        let mut scan = Scan::new(arm, Joints::zeros());
        for border in 0..=20 {
            let (root, outwards) = scan.border(0, border);
            scan.record(0, root + outwards * 0.2);
        }
        let outline = Outline::all(arm, &scan, |_| true).remove(0);
        let velocity = Vector::new(0.004, 0.0);
        let mut body = Body {
            velocity,
            moved_at: Some(0.0),
            measured_for: 20.0,
            ..Body::new(outline.clone(), &scan, 0.0)
        };
        for now in 1..=20 {
            body = body.seen_as(outline.clone(), arm, &scan, f64::from(now));
        }
        assert!(body.velocity.norm() < velocity.norm() / 20.0, "{}", body.velocity);
    }
}
