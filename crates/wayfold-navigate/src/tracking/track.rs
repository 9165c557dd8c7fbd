//! One thing of any shape, followed from sweep to sweep.
//!
//! Its outline is matched to the one before, point to line, so that a part which comes into view or is hidden does not
//! pass for motion. The shifts go into a Kalman filter of its velocity.

use nalgebra::Matrix2;
use wayfold_control::Tracked;
use wayfold_geom::{Edge, Point, Vector, left_of};

use crate::braking::WALKING_SPEED;

/// In seconds: a track is kept for this long while it is not found.
pub(super) const COASTING: f64 = 0.4;
/// The Kalman filter's process noise: the standard deviation that a mover's velocity gains in a second.
const AGILITY: f64 = 1.2;
/// In metres a second: a slower track counts as standing; and the highest speed that is expected of a new track.
const STANDING: f64 = 0.15;
const FASTEST: f64 = 4.0;
/// In seconds: a mover that has slowed is trusted to stay so over about this time.
const SETTLING: f64 = 4.0;
/// In seconds: shifts are summed over about this time.
const SHIFTS_KEPT: f64 = 2.0;
/// The filter lags, so a mover may be this much quicker than it has been measured to be.
const HEADROOM: f64 = 1.1;
/// In metres: how well the ends of an outline are placed.
const END_ERROR: f64 = 0.1;
/// In metres: how far the middle of what is new may jump by chance.
const TIP_ERROR: f64 = 0.12;
/// In metres: an outline is covered by discs that are no wider than this.
const WIDEST_DISC: f64 = 0.8;

/// The thresholds that confirm a track as a mover: the number of sweeps in which it `changes` place, its net `shift`, and
/// the `straightness` of its motion, which is the net shift over the sum of all shifts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proof {
    changes: u32,
    shift: f64,
    straightness: f64,
    /// The shift that shows a mover to be still moving.
    renewal: f64,
}

impl Proof {
    /// More `clutter` needs more proof. At the most, 1, the shift is about a person's stride.
    pub fn needed(pose_error: f64, clutter: f64) -> Self {
        Self {
            changes: 3 + (5.0 * clutter) as u32,
            shift: pose_error + 0.4 * clutter,
            straightness: 0.7 * clutter,
            renewal: 0.3 * clutter,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    /// The side that was seen, at `time`, and a circle round it.
    pub outline: Vec<Point>,
    pub center: Point,
    pub radius: f64,
    pub time: f64,
    pub velocity: Vector,
    covariance: Matrix2<f64>,
    /// The greatest speed that it has lately had.
    fastest: f64,
    /// How far its surfaces have been shown to shift, and in how many sweeps in a row it was somewhere new.
    shifted: Vector,
    changes: u32,
    /// The sum of the lengths of all its shifts.
    wandered: f64,
    /// Where its echoes last changed, and how far that place has advanced. That is the only sign of motion when a long
    /// side slides along itself.
    tip: Option<Point>,
    advanced: Vector,
    born: f64,
    /// When it was last shown to move; none if it never has been.
    pub moved_at: Option<f64>,
    /// The stretch that it has moved on.
    pub span: Edge,
    /// How far it has gone in all.
    travelled: f64,
}

impl Track {
    pub fn new(outline: Vec<Point>, time: f64) -> Self {
        let (center, radius) = circle_round(&outline);
        Self {
            outline,
            center,
            radius,
            time,
            velocity: Vector::zeros(),
            covariance: Matrix2::identity() * FASTEST,
            fastest: 0.0,
            shifted: Vector::zeros(),
            changes: 1,
            wandered: 0.0,
            tip: None,
            advanced: Vector::zeros(),
            born: time,
            moved_at: None,
            span: Edge::new(center, center),
            travelled: 0.0,
        }
    }

    /// A part that has split off, which moves as this does.
    pub fn split_off(&self, outline: Vec<Point>, time: f64) -> Self {
        let Self { velocity, fastest, moved_at, born, .. } = *self;
        Self {
            velocity,
            fastest,
            moved_at,
            born,
            covariance: self.covariance * 2.0,
            ..Self::new(outline, time)
        }
    }

    pub fn center_at(&self, time: f64) -> Point {
        self.center + self.velocity * (time - self.time)
    }

    /// How far from its predicted outline it may be found.
    pub fn gate(&self, time: f64) -> f64 {
        (0.15 + 1.5 * self.covariance.trace().sqrt() * (time - self.time).max(0.0)).min(1.0)
    }

    /// For how long it may go unseen: no longer than it was seen for, up to `longest`.
    pub fn patience(&self, longest: f64) -> f64 {
        if self.moved_at.is_some() { (self.time - self.born).min(longest) } else { 0.0 }
    }

    pub fn follow_tip(&mut self, tip: Option<Point>) {
        if let Some((before, now)) = self.tip.zip(tip) {
            self.advanced += (now - before).cap_magnitude(TIP_ERROR);
        }
        self.tip = tip.or(self.tip);
    }

    /// Takes in a new outline, whose ranges have this `noise`. It `has_changed` if part of it is somewhere new.
    pub fn correct(&mut self, outline: Vec<Point>, time: f64, noise: f64, has_changed: bool, proof: Proof) {
        let elapsed = time - self.time;
        // Time for which it was hidden does not count as time standing still.
        self.moved_at = self.moved_at.map(|moved| moved + (elapsed - COASTING).max(0.0));
        // Two sensors may see it at the same moment, from which no velocity follows.
        if elapsed > 0.01 {
            self.covariance += Matrix2::identity() * (AGILITY * AGILITY * elapsed);
            let kept = 1.0 - (elapsed / SHIFTS_KEPT).min(1.0);
            (self.shifted, self.wandered) = (self.shifted * kept, self.wandered * kept);
            self.advanced *= kept;
            self.measure(&outline, elapsed, noise);
            self.fastest *= 1.0 - (elapsed / SETTLING).min(1.0);
        }
        ((self.center, self.radius), self.outline, self.time) = (circle_round(&outline), outline, time);
        self.changes = if has_changed { self.changes + 1 } else { self.changes.saturating_sub(1) };
        let is_proved = match self.moved_at {
            Some(_) => self.shifted.norm() >= proof.renewal,
            None => {
                self.changes >= proof.changes
                    && self.shifted.norm() > proof.shift.max(proof.straightness * self.wandered)
            }
        };
        let is_advancing = proof.renewal == 0.0
            && self.changes > 2 * proof.changes
            && self.advanced.norm() > proof.shift + TIP_ERROR;
        if has_changed && (is_advancing || (is_proved && self.velocity.norm() > STANDING)) {
            (self.moved_at, self.fastest) = (Some(time), self.fastest.max(self.velocity.norm()));
            self.travelled += self.velocity.norm() * elapsed;
            let longer = [Edge::new(self.span.from, self.center), Edge::new(self.center, self.span.to)];
            self.span =
                longer.into_iter().fold(self.span, |a, b| if b.length() > a.length() { b } else { a });
        }
    }

    /// Whether it has turned back along its span.
    pub fn is_pacing(&self) -> bool {
        self.travelled > 1.2 * self.span.length() + 0.5
    }

    /// Whether its echoes stopped changing before it was confirmed as a mover.
    pub fn is_spent(&self) -> bool {
        self.moved_at.is_none() && self.changes == 0
    }

    fn measure(&mut self, outline: &[Point], elapsed: f64, noise: f64) {
        let Some(prior) = (self.covariance * (elapsed * elapsed)).try_inverse() else { return };
        let (expected, sigma) = (self.velocity * elapsed, 0.012 + noise);
        let (mut shift, mut information, mut count) = (expected, Matrix2::zeros(), 0.0_f64);
        for iteration in 0..3 {
            let (gate, mut pull) =
                (self.gate(self.time + elapsed) / f64::from(1 + iteration), Vector::zeros());
            (information, count) = (Matrix2::zeros(), 0.0);
            for (number, &point) in outline.iter().enumerate().step_by(outline.len() / 12 + 1) {
                let chord = outline[(number + 1).min(outline.len() - 1)] - outline[number.saturating_sub(1)];
                let offset = point - shift - nearest_on(&self.outline, point - shift);
                if let Some(normal) = left_of(chord).try_normalize(1e-6).filter(|_| offset.norm() < gate) {
                    information += normal * normal.transpose();
                    pull += normal * normal.dot(&offset);
                    count += 1.0;
                }
            }
            // Neighbouring echoes share their errors, so a large number counts for little more than a few.
            let weight = (4.0 / count.max(4.0)) / (sigma * sigma);
            let Some(spread) = (information * weight + prior).try_inverse() else { return };
            shift += spread * (pull * weight + prior * (expected - shift));
            if iteration == 2 {
                self.covariance = spread / (elapsed * elapsed);
            }
        }
        // A flat side tells nothing of a shift along itself, but its ends do if both have moved alike.
        let ends =
            [outline[0] - self.outline[0], outline[outline.len() - 1] - self.outline[self.outline.len() - 1]];
        if (ends[0] - ends[1]).norm() < END_ERROR
            && let Some(inverse) =
                (self.covariance + Matrix2::identity() * (END_ERROR / elapsed).powi(2)).try_inverse()
        {
            let gain = self.covariance * inverse;
            shift += gain * ((ends[0] + ends[1]) / 2.0 - shift);
            self.covariance -= gain * self.covariance;
        }
        self.velocity = (shift / elapsed).cap_magnitude(2.0 * FASTEST);
        // Only a shift across its surfaces counts. A piece of wall may seem to slide along itself.
        self.shifted += information * shift * (2.0 / count.max(2.0));
        self.wandered += shift.norm();
    }

    /// Discs that cover it at a time.
    pub fn discs(&self, time: f64) -> impl Iterator<Item = Tracked> {
        let pieces = (2.0 * self.radius / WIDEST_DISC) as usize + 1;
        let top_speed = (self.fastest * HEADROOM).max(WALKING_SPEED);
        self.outline.chunks(self.outline.len().div_ceil(pieces)).map(move |piece| {
            let (center, radius) = circle_round(piece);
            Tracked {
                center: center + self.velocity * (time - self.time),
                velocity: self.velocity,
                radius,
                top_speed,
            }
        })
    }
}

/// About the middle between the ends, which for a round thing is its centre.
pub(super) fn circle_round(outline: &[Point]) -> (Point, f64) {
    let center = Edge::new(outline[0], outline[outline.len() - 1]).at(0.5);
    (center, outline.iter().map(|point| (point - center).norm_squared()).fold(0.01, f64::max).sqrt())
}

pub(super) fn nearest_on(outline: &[Point], point: Point) -> Point {
    let distance = |number: &usize| (outline[*number] - point).norm_squared();
    let at = (0..outline.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let sides = [at.saturating_sub(1), (at + 1).min(outline.len() - 1)];
    let [a, b] = sides.map(|other| Edge::new(outline[at], outline[other]).nearest(point));
    if (a - point).norm_squared() < (b - point).norm_squared() { a } else { b }
}
