//! A lane: the line along which a fast disc goes to and fro, and the places where it turns back.
//!
//! Those may be out of sight: a mover that leaves and comes back at the same speed turned half-way through its
//! absence. The learnt ends are dropped when the mover does not keep to them.

use wayfold_geom::{Edge, Vector, cross};

use super::fit::LineFit;
use crate::Point;

/// In reaches: how far a lane is at first taken to go past what was seen of it.
const BEYOND: f64 = 0.45;
/// In reaches: the arm stops waiting to learn a lane once the mover has travelled this far.
const PATIENCE: f64 = 6.0;

#[derive(Clone, Debug)]
pub(super) struct Lane {
    /// Places along the lane are measured from here.
    origin: Point,
    /// A unit vector.
    forward: Vector,
    speed: f64,
    /// The length of the leg that these were measured on.
    baseline: f64,
    /// The least and the greatest place at which the mover was seen.
    seen: [f64; 2],
    ends: [Option<f64>; 2],
    latest: Sighting,
    /// Whether the lane has been in sight ever since the latest sighting, so that none was missed.
    is_watched: bool,
    /// How far the mover has travelled while the lane was in sight.
    watched: f64,
    /// How far past what was seen the lane may go, where its end is not known.
    beyond: f64,
    /// The arm's reach, which is the measure of how long a lane is likely to be.
    reach: f64,
}

#[derive(Clone, Copy, Debug)]
struct Sighting {
    time: f64,
    place: f64,
    /// 1 or -1.
    way: f64,
}

impl Lane {
    pub fn new(leg: &LineFit, reach: f64) -> Self {
        Self {
            origin: leg.at(leg.last_time),
            forward: leg.velocity().normalize(),
            speed: leg.velocity().norm(),
            baseline: leg.length(),
            seen: [-leg.length(), 0.0],
            ends: [None; 2],
            latest: Sighting { time: leg.last_time, place: 0.0, way: 1.0 },
            is_watched: true,
            watched: 0.0,
            beyond: BEYOND * reach,
            reach,
        }
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn is_learnt(&self) -> bool {
        self.ends.iter().all(Option::is_some)
    }

    /// Whether more watching could still tell its timing.
    pub fn is_worth_watching(&self) -> bool {
        !self.is_learnt() && self.watched < PATIENCE * self.reach
    }

    /// Whether it has been watched, and nothing has used it for far longer than a round trip takes.
    pub fn is_unused(&self, now: f64) -> bool {
        self.watched >= PATIENCE * self.reach
            && (now - self.latest.time) * self.speed > 3.0 * PATIENCE * self.reach
    }

    /// Whether a leg runs along the lane, if places may be wrong by `tolerance`.
    pub fn holds(&self, leg: &LineFit, tolerance: f64) -> bool {
        [leg.first_time, leg.last_time].into_iter().all(|time| {
            let offset = leg.at(time) - self.origin;
            cross(self.forward, offset).abs() <= tolerance + offset.norm() * tolerance / self.baseline
        })
    }

    /// Whether it does so at the lane's speed.
    pub fn fits(&self, leg: &LineFit, tolerance: f64) -> bool {
        let error = tolerance / leg.length().min(self.baseline);
        self.holds(leg, tolerance) && (leg.velocity().norm() - self.speed).abs() <= self.speed * error
    }

    /// Takes in a leg that fits.
    pub fn learn(&mut self, leg: &LineFit, tolerance: f64) {
        let (time, way) = (leg.last_time, leg.velocity().dot(&self.forward).signum());
        let sighting = Sighting { time, place: (leg.at(time) - self.origin).dot(&self.forward), way };
        if (self.place_at(time) - sighting.place).abs() > tolerance {
            let before = self.latest;
            if way != before.way && self.is_watched {
                let end =
                    (before.place + sighting.place + before.way * self.speed * (time - before.time)) / 2.0;
                self.ends[usize::from(before.way > 0.0)] = Some(end);
            } else {
                self.drop_ends();
            }
        }
        if leg.length() > self.baseline {
            (self.forward, self.speed) = (leg.velocity().normalize() * way, leg.velocity().norm());
            (self.origin, self.baseline) = (leg.at(time) - self.forward * sighting.place, leg.length());
        }
        self.seen = [self.seen[0].min(sighting.place), self.seen[1].max(sighting.place)];
        (self.latest, self.is_watched) = (sighting, true);
    }

    pub fn drop_ends(&mut self) {
        self.ends = [None; 2];
    }

    /// Call this once a period.
    pub fn watch(&mut self, is_in_sight: impl Fn(&Edge) -> bool) {
        self.is_watched &= is_in_sight(&self.between(self.seen));
        if is_in_sight(&self.between(self.seen)) {
            self.watched += self.speed;
        }
        // The assumed extension shrinks, so that an arm which waits beside it moves on to where it can see the mover.
        if is_in_sight(&self.extent()) {
            self.beyond = (self.beyond - self.speed * BEYOND / PATIENCE).max(0.0);
        }
    }

    /// From end to end, as far as is known or assumed.
    pub fn extent(&self) -> Edge {
        let assumed = [self.seen[0] - self.beyond, self.seen[1] + self.beyond];
        self.between([0, 1].map(|end| self.ends[end].unwrap_or(assumed[end])))
    }

    pub fn at(&self, time: f64) -> Point {
        self.origin + self.forward * self.place_at(time)
    }

    fn between(&self, places: [f64; 2]) -> Edge {
        Edge::new(self.origin + self.forward * places[0], self.origin + self.forward * places[1])
    }

    fn place_at(&self, time: f64) -> f64 {
        let Sighting { place, way, .. } = self.latest;
        let straight = place + way * self.speed * (time - self.latest.time);
        match self.ends {
            [Some(low), Some(high)] if low < high => {
                high - ((straight - low).rem_euclid(2.0 * (high - low)) - (high - low)).abs()
            }
            [Some(low), None] if straight < low => 2.0 * low - straight,
            [None, Some(high)] if straight > high => 2.0 * high - straight,
            _ => straight,
        }
    }
}
