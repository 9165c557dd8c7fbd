//! One disc, followed from scan to scan. Time is counted in periods.

use wayfold_geom::{Edge, Vector};

use super::course::Course;
use super::discs::Arc;
use super::fit::LineFit;
use super::lane::Lane;
use super::mover::{COASTING_RANGE, Mover};
use crate::full::scales::Scales;
use crate::{Arm, Point, Scan};

/// A mover is fast above this share of the speed that the first joint gives the tip: the arm cannot outrun it.
const FAST: f64 = 0.25;
/// In radians: a lane turns by less than this in a reach, which leaves room for noise.
const STRAIGHT: f64 = 1.0;
/// Any three points lie on a circle, and four of a corner often do.
const ROUND: usize = 5;
/// A disc that has been missed for this many periods is out of sight.
const COAST: f64 = 3.0;
/// For each sighting on its last leg, a slow mover is predicted for this many periods after it is out of sight.
const PREDICTION: f64 = 10.0;

#[derive(Clone, Debug)]
pub(super) struct Track {
    radius: f64,
    sightings: u32,
    /// Whether it was ever seen with so many points that it cannot be a corner.
    is_round: bool,
    /// Where it was last seen.
    center: Point,
    velocity: Vector,
    leg: LineFit,
    course: Course,
    /// The first sighting, until there is proof that it has moved.
    first: Option<Box<(Scan, Arc)>>,
    lane: Option<Lane>,
    /// Whether the lane accounts for the latest sighting.
    keeps_lane: bool,
}

impl Track {
    pub fn new(arc: Arc, scan: &Scan, now: f64) -> Self {
        Self {
            radius: arc.radius,
            sightings: 1,
            is_round: false,
            center: arc.center,
            velocity: Vector::zeros(),
            leg: LineFit::new(now, arc.center),
            course: Course::new(arc.center),
            first: Some(Box::new((scan.clone(), arc))),
            lane: None,
            keeps_lane: false,
        }
    }

    pub fn mover(&self) -> Mover<'_> {
        let &Self { radius, center, velocity, keeps_lane, .. } = self;
        let (turn_rate, heading) = (self.course.curvature * velocity.norm(), self.course.heading());
        Mover {
            radius,
            center,
            seen_at: self.leg.last_time,
            velocity,
            turn_rate,
            heading,
            turns: None,
            lane: self.lane.as_ref(),
            keeps_lane,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.first.is_none()
    }

    /// Whether it is seen now, has kept one velocity for a while, and is not predicted by a lane.
    pub fn is_steady(&self, now: f64) -> bool {
        const SIGHTINGS: u32 = 8;
        self.is_seen_at(now)
            && self.is_round
            && self.leg.count >= SIGHTINGS
            && !self.mover().is_periodic()
            && self.velocity != Vector::zeros()
    }

    pub fn is_round(&self) -> bool {
        self.is_round
    }

    pub fn is_seen_at(&self, time: f64) -> bool {
        self.leg.last_time == time
    }

    /// The cost of matching an arc with this track, or none if the arc is outside the gate.
    pub fn mismatch(&self, arc: &Arc, arm: &Arm, now: f64) -> Option<f64> {
        let tolerance = Scales::new(arm).tolerance;
        let (apart, unequal) = ((arc.center - self.mover().at(now)).norm(), (arc.radius - self.radius).abs());
        let swerve = if self.sightings == 1 { arm.sensor_range() / 3.0 } else { 2.2 * self.mover().speed() };
        (unequal <= 2.0 * tolerance && apart <= self.radius.max(swerve) + tolerance)
            .then_some(apart + unequal)
    }

    /// Takes in a sighting. If it first proves that the disc moves, this returns the path since the first one.
    pub fn see(&mut self, arc: &Arc, arm: &Arm, scan: &Scan, now: f64) -> Option<Edge> {
        let tolerance = Scales::new(arm).tolerance;
        self.sightings += 1;
        self.is_round |= arc.points.len() >= ROUND;
        self.radius += (arc.radius - self.radius) / f64::from(self.sightings);
        let (center, absence) = (arc.center_with(self.radius), now - self.leg.last_time);
        if absence <= COAST && (self.leg.count == 1 || (center - self.leg.at(now)).norm() <= tolerance) {
            self.leg.add(now, center);
            self.velocity = if self.leg.length() > tolerance { self.leg.velocity() } else { Vector::zeros() };
            self.center = self.leg.at(now);
        } else {
            self.velocity = if absence <= COAST { (center - self.center) / absence } else { Vector::zeros() };
            (self.leg, self.center) = (LineFit::new(now, center), center);
        }
        if absence > COAST {
            self.course = Course::new(center);
        }
        self.course.add(center, Scales::new(arm).unit + 20.0 * tolerance);
        // A circle that is fitted to a still corner can drift. So motion is proved only by a surface in space that
        // was clear, or by clear space where there was a surface.
        let first = self.first.take_if(|first| {
            let has_left =
                |arc: &Arc, scan: &Scan| arc.points.iter().any(|&point| scan.is_clear(point, tolerance));
            (center - first.1.center).norm() > tolerance
                && (has_left(arc, &first.0) || has_left(&first.1, scan))
        });
        first.map(|first| Edge::new(first.1.center, center))
    }

    /// Takes over the lane of a mover that went out of sight, if this track is the same mover again.
    pub fn inherit(&mut self, lost: &mut Self, tolerance: f64) -> bool {
        let is_same = self.lane.is_none()
            && self.velocity != Vector::zeros()
            && lost.leg.last_time < self.leg.first_time
            && (self.radius - lost.radius).abs() <= 2.0 * tolerance
            && lost.lane.as_ref().is_some_and(|lane| lane.holds(&self.leg, tolerance));
        if is_same {
            self.lane = lost.lane.take();
        }
        is_same
    }

    /// Brings the lane up to date after a sighting.
    pub fn learn(&mut self, arm: &Arm) {
        let tolerance = Scales::new(arm).tolerance;
        let is_fast = self.velocity.norm() > FAST * arm.reach() * arm.links()[0].max_step;
        let is_straight = self.course.curvature.abs() * arm.reach() < STRAIGHT;
        match &mut self.lane {
            // A lane would predict it along the tangent.
            _ if !is_straight => self.lane = None,
            _ if self.leg.count == 1 => {}
            Some(lane) if is_fast && lane.fits(&self.leg, tolerance) => {
                lane.learn(&self.leg, 2.0 * tolerance)
            }
            // Two sightings may have a turn between them.
            Some(_) if self.leg.count == 2 => {}
            _ => self.lane = (is_fast && self.is_round).then(|| Lane::new(&self.leg, arm.reach())),
        }
        let error = |lane: &Lane| (lane.at(self.leg.last_time) - self.center).norm();
        self.keeps_lane = self.lane.as_ref().is_some_and(|lane| error(lane) <= 2.0 * tolerance);
    }

    /// Call this once a period. It says whether the track is still of use.
    pub fn age(&mut self, arm: &Arm, scan: &Scan, now: f64) -> bool {
        let (absence, expected) = (now - self.leg.last_time, self.mover().at(now));
        let is_missing = absence > 0.0 && scan.is_clear(expected, Scales::new(arm).tolerance);
        let Some(lane) = &mut self.lane else {
            // A few sightings give too poor a velocity for a long prediction.
            let is_near = self.is_moving()
                && self.is_round
                && self.mover().speed() * absence < COASTING_RANGE * arm.sensor_range()
                && absence < PREDICTION * f64::from(self.leg.count.min(40));
            return !is_missing && (absence <= COAST || is_near);
        };
        let sight = arm.sensor_range() + arm.link_radius() + self.radius / 2.0;
        lane.watch(|line| scan.posture().axes().any(|axis| axis.is_within(line, sight)));
        if is_missing && self.keeps_lane {
            lane.drop_ends();
        }
        !lane.is_unused(now)
    }
}

#[cfg(test)]
mod tests {
    use wayfold_geom::direction;

    use super::*;
    use crate::{ArmSpec, Joints};

    #[test]
    fn a_fast_disc_that_curves_is_predicted_on_its_curve() {
        let arm = &Arm::new(ArmSpec::PAPER).unwrap();
        // 2 m/s round a circle of 25 cm.
        let center = |time: f64| Point::new(0.5, 0.5) + direction(4.0 + 0.02 * time) * 0.25;
        let arc = |time| {
            let points = (0..6).map(|at| center(time) + direction(4.0 + 0.3 * f64::from(at)) * 0.05);
            Arc { center: center(time), radius: 0.05, points: points.collect() }
        };
        let scan = Scan::new(arm, Joints::zeros());
        let mut track = Track::new(arc(0.0), &scan, 0.0);
        for now in (1..40).map(f64::from) {
            track.see(&arc(now), arm, &scan, now);
            track.learn(arm);
            let error = (track.mover().at(now + 36.0) - center(now + 36.0)).norm();
            assert!(now < 12.0 || error < 0.02, "{error} m at {now}");
        }
    }
}
