//! One disc, followed from scan to scan. Time is counted in periods.

use wayfold_geom::{Edge, Vector};

use super::discs::Arc;
use super::fit::LineFit;
use super::lane::Lane;
use crate::full::scales::Scales;
use crate::{Arm, Point, Scan};

/// A mover is fast above this share of the speed that the first joint gives the tip: the arm cannot outrun it.
const FAST: f64 = 0.25;
/// A disc that has been missed for this many periods is out of sight.
const COAST: f64 = 3.0;
/// For each sighting on its last leg, a slow mover is guessed at for this many periods after it is out of sight.
const GUESS: f64 = 10.0;

#[derive(Clone, Debug)]
pub(crate) struct Track {
    radius: f64,
    sightings: u32,
    /// Where it was last seen.
    center: Point,
    velocity: Vector,
    leg: LineFit,
    /// The first sighting, until there is proof that it has moved.
    birth: Option<Box<(Scan, Arc)>>,
    lane: Option<Lane>,
    /// Whether the lane accounts for the latest sighting.
    keeps_lane: bool,
}

impl Track {
    pub(super) fn new(arc: Arc, scan: &Scan, now: f64) -> Self {
        Self {
            radius: arc.radius,
            sightings: 1,
            center: arc.center,
            velocity: Vector::zeros(),
            leg: LineFit::new(now, arc.center),
            birth: Some(Box::new((scan.clone(), arc))),
            lane: None,
            keeps_lane: false,
        }
    }

    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// In metres a period.
    pub fn speed(&self) -> f64 {
        self.lane.as_ref().filter(|_| self.keeps_lane).map_or(self.velocity.norm(), Lane::speed)
    }

    /// Where its middle is expected.
    pub fn at(&self, time: f64) -> Point {
        match &self.lane {
            Some(lane) if self.keeps_lane => lane.at(time),
            _ => self.center + self.velocity * (time - self.leg.last_time),
        }
    }

    /// For a fast mover: the line that it may be anywhere on, and whether the arm should still stay off it and
    /// watch, to learn its timing.
    pub fn lane(&self) -> Option<(Edge, bool)> {
        self.lane.as_ref().map(|lane| (lane.extent(), lane.is_worth_watching()))
    }

    /// Whether its forecast has been borne out by a whole round trip.
    pub fn is_punctual(&self) -> bool {
        self.keeps_lane && self.lane.as_ref().is_some_and(Lane::is_learnt)
    }

    pub(super) fn is_moving(&self) -> bool {
        self.birth.is_none()
    }

    pub(super) fn is_seen_at(&self, time: f64) -> bool {
        self.leg.last_time == time
    }

    /// How unlike this disc an arc is, unless it cannot be of it.
    pub(super) fn mismatch(&self, arc: &Arc, arm: &Arm, now: f64) -> Option<f64> {
        let slack = Scales::new(arm).slack;
        let (apart, unequal) = ((arc.center - self.at(now)).norm(), (arc.radius - self.radius).abs());
        let swerve = if self.sightings == 1 { arm.sensor_range() / 3.0 } else { 2.2 * self.speed() };
        (unequal <= 2.0 * slack && apart <= self.radius.max(swerve) + slack).then_some(apart + unequal)
    }

    /// Takes in a sighting. If that is the proof that it moves, this gives the way that it has come.
    pub(super) fn see(&mut self, arc: &Arc, arm: &Arm, scan: &Scan, now: f64) -> Option<Edge> {
        let slack = Scales::new(arm).slack;
        self.sightings += 1;
        self.radius += (arc.radius - self.radius) / f64::from(self.sightings);
        let (center, absence) = (arc.center_with(self.radius), now - self.leg.last_time);
        if absence <= COAST && (self.leg.count == 1 || (center - self.leg.at(now)).norm() <= slack) {
            self.leg.add(now, center);
            self.velocity = if self.leg.length() > slack { self.leg.velocity() } else { Vector::zeros() };
            self.center = self.leg.at(now);
        } else {
            self.velocity = if absence <= COAST { (center - self.center) / absence } else { Vector::zeros() };
            (self.leg, self.center) = (LineFit::new(now, center), center);
        }
        // A fit can wander over a still corner. Only a surface where there was none, or none where there was
        // one, is proof.
        let birth = self.birth.take_if(|birth| {
            let has_left =
                |arc: &Arc, scan: &Scan| arc.points.iter().any(|&point| scan.is_clear(point, slack));
            (center - birth.1.center).norm() > slack && (has_left(arc, &birth.0) || has_left(&birth.1, scan))
        });
        birth.map(|birth| Edge::new(birth.1.center, center))
    }

    /// Takes over the lane of a mover that went out of sight, if this one is that mover come back.
    pub(super) fn inherit(&mut self, lost: &mut Self, slack: f64) -> bool {
        let is_same = self.lane.is_none()
            && self.velocity != Vector::zeros()
            && lost.leg.last_time < self.leg.first_time
            && (self.radius - lost.radius).abs() <= 2.0 * slack
            && lost.lane.as_ref().is_some_and(|lane| lane.holds(&self.leg, slack));
        if is_same {
            self.lane = lost.lane.take();
        }
        is_same
    }

    /// Brings the lane up to date after a sighting.
    pub(super) fn learn(&mut self, arm: &Arm) {
        let slack = Scales::new(arm).slack;
        let is_fast = self.velocity.norm() > FAST * arm.reach() * arm.links()[0].max_step;
        match &mut self.lane {
            _ if self.leg.count == 1 => {}
            Some(lane) if is_fast && lane.fits(&self.leg, slack) => lane.learn(&self.leg, 2.0 * slack),
            // Two sightings may have a turn between them.
            Some(_) if self.leg.count == 2 => {}
            _ => self.lane = is_fast.then(|| Lane::new(&self.leg, arm.reach())),
        }
        let error = |lane: &Lane| (lane.at(self.leg.last_time) - self.center).norm();
        self.keeps_lane = self.lane.as_ref().is_some_and(|lane| error(lane) <= 2.0 * slack);
    }

    /// Call this once a period. It says whether the track is still of use.
    pub(super) fn age(&mut self, arm: &Arm, scan: &Scan, now: f64) -> bool {
        let (absence, expected) = (now - self.leg.last_time, self.at(now));
        let is_missing = absence > 0.0 && scan.is_clear(expected, Scales::new(arm).slack);
        let Some(lane) = &mut self.lane else {
            // A glimpse tells too little of where it has gone.
            let is_near = self.is_moving()
                && self.speed() * absence < arm.sensor_range()
                && absence < GUESS * f64::from(self.leg.count.min(40));
            return !is_missing && (absence <= COAST || is_near);
        };
        let sight = arm.sensor_range() + arm.link_radius() + self.radius / 2.0;
        lane.watch(|line| scan.posture().axes().any(|axis| axis.is_within(line, sight)));
        if is_missing && self.keeps_lane {
            lane.unlearn();
        }
        !lane.is_deserted(now)
    }
}
