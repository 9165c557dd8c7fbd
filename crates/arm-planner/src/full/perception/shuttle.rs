//! Remembers where a slow mover of any shape turns back, if it goes to and fro on a line at one speed. The mover can
//! then be predicted round its turns and while it is out of sight. Time is counted in periods.
//!
//! A [`Lane`](super::lane::Lane) does this for a disc that is too fast to dodge, and so must be timed to a millimetre.
//! Here the places are those of an outline's centroid, which may be wrong by several centimetres.

use wayfold_geom::{Vector, cross};

use super::mover::{Mover, Turns};
use crate::full::disc::Disc;
use crate::full::scales::Scales;
use crate::{Arm, Point, Scan};

/// Two velocities are of one shuttle if they differ by less than this share, or are opposite to within it.
const SAME_VELOCITY: f64 = 0.06;
/// In radians: a straight path turns by less than this in a reach.
const STRAIGHT: f64 = 0.2;
/// In reaches: a mover that has travelled this far without coming back is not a shuttle.
const LONGEST_ROUND_TRIP: f64 = 3.0;
/// In units: how far the centroid of an outline can shift as it is seen from other sides.
const SLACK: f64 = 15.0;
/// In units: a mover is predicted to go this much farther than it did the last time.
const OVERSHOOT: f64 = 2.0;
/// In seconds: a shuttle that has not been seen for this long is forgotten.
const MEMORY: f64 = 6.0;
/// Bounds the work of a step.
const MOST: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Shuttles(Vec<Shuttle>);

#[derive(Clone, Debug)]
struct Shuttle {
    /// The latest sighting.
    parts: Vec<Disc>,
    center: Point,
    velocity: Vector,
    seen_at: f64,
    /// Where it turns back: ahead of that sighting, and behind it.
    ends: [Option<Point>; 2],
    /// Whether it is out of sight, and nothing contradicts its prediction.
    is_hidden: bool,
    unit: f64,
}

impl Shuttles {
    /// Takes in the parts of each thing that is seen to move at a steady velocity.
    pub fn update<'a>(
        &mut self,
        steady: impl Iterator<Item = Vec<Mover<'a>>>,
        arm: &Arm,
        scan: &Scan,
        now: f64,
    ) {
        let unit = Scales::new(arm).unit;
        let is_straight = |it: &Mover<'_>| it.turn_rate.abs() * arm.reach() < STRAIGHT * it.velocity.norm();
        // A mover that is faster than the arm's tip must be timed more exactly than this can do.
        let is_slow = |it: &Mover<'_>| it.velocity.norm() < arm.reach() * arm.links()[0].max_step;
        for parts in steady.filter(|parts| is_straight(&parts[0]) && is_slow(&parts[0])) {
            let center =
                (parts.iter().map(|part| part.center.coords).sum::<Vector>() / parts.len() as f64).into();
            let (velocity, known) = (parts[0].velocity, self.0.iter().position(|it| it.holds(&parts[0])));
            let ends =
                known.map_or([None; 2], |index| self.0.remove(index).ends_after(center, velocity, now));
            let parts = parts.iter().map(|part| Disc { center: part.center, radius: part.radius }).collect();
            self.0.insert(0, Shuttle { parts, center, velocity, seen_at: now, ends, is_hidden: true, unit });
        }
        self.0.retain(|shuttle| (now - shuttle.seen_at) * arm.period() < MEMORY);
        // Stretches of a wandering path are many, and have no ends.
        self.0.sort_by_key(|shuttle| shuttle.ends == [None; 2]);
        self.0.truncate(MOST);
        for shuttle in &mut self.0 {
            let is_absent = shuttle.predicted().all(|part| scan.is_clear(part.at(now), 3.0 * unit));
            shuttle.is_hidden &= !is_absent;
        }
    }

    /// The mover with its turns, if it is a known shuttle.
    pub fn recognise<'a>(&self, mover: Mover<'a>) -> Mover<'a> {
        let known = self.0.iter().find(|it| it.holds(&mover) && it.velocity.dot(&mover.velocity) > 0.0);
        Mover { turns: known.and_then(|shuttle| shuttle.turns(&mover)), ..mover }
    }

    /// The parts of each shuttle that is out of sight, and whose return can be predicted.
    pub fn hidden(&self, now: f64) -> impl Iterator<Item = Vec<Mover<'_>>> {
        let is_predicted = move |it: &&Shuttle| it.is_hidden && it.seen_at < now && it.ends[0].is_some();
        self.0.iter().filter(is_predicted).map(|shuttle| shuttle.predicted().collect())
    }

    /// The parts of each mover that left on a straight line and may come back at any time, where it was last seen.
    pub fn absent(&self, arm: &Arm, now: f64) -> impl Iterator<Item = Vec<Mover<'_>>> {
        let longest = LONGEST_ROUND_TRIP * arm.reach();
        let may_return = move |it: &&Shuttle| {
            let travel = (now - it.seen_at) * it.velocity.norm();
            it.unit < travel && travel < longest && it.ends[0].is_none()
        };
        self.0.iter().filter(may_return).map(|shuttle| shuttle.predicted().collect())
    }
}

impl Shuttle {
    fn holds(&self, mover: &Mover<'_>) -> bool {
        let differs = (mover.velocity - self.velocity).norm().min((mover.velocity + self.velocity).norm());
        differs < SAME_VELOCITY * self.velocity.norm()
            && cross(self.velocity.normalize(), mover.center - self.center).abs() < SLACK * self.unit
    }

    /// The periods from the latest sighting until it is abreast of a point.
    fn time_to(&self, point: Point) -> f64 {
        (point - self.center).dot(&self.velocity) / self.velocity.norm_squared()
    }

    /// The ends, ahead and behind, after a new sighting.
    fn ends_after(&self, center: Point, velocity: Vector, now: f64) -> [Option<Point>; 2] {
        let (slack, place) = (SLACK * self.unit / self.velocity.norm(), self.time_to(center));
        let ahead = self.ends[0].filter(|&end| place < self.time_to(end) + slack);
        let behind = self.ends[1].filter(|&end| place > self.time_to(end) - slack);
        if velocity.dot(&self.velocity) > 0.0 {
            return [ahead, behind];
        }
        // If whole trips were missed, this is too far.
        let turn = (place + now - self.seen_at) / 2.0;
        let nearer = ahead.filter(|&end| self.time_to(end) + slack < turn);
        [behind, nearer.or(Some(self.center + self.velocity * turn))]
    }

    fn turns(&self, mover: &Mover<'_>) -> Option<Turns> {
        let overshoot = OVERSHOOT * self.unit / self.velocity.norm();
        let ahead = self.time_to(self.ends[0]?);
        let trip = self.ends[1].map_or(f64::INFINITY, |behind| (ahead - self.time_to(behind)).max(overshoot));
        // After a gap in the sightings, it is not known which trip the mover is on.
        let is_same_trip = mover.seen_at < self.seen_at + ahead.max(0.0) + overshoot;
        let first = if is_same_trip {
            self.seen_at + ahead - mover.seen_at
        } else {
            ahead - self.time_to(mover.center) + overshoot
        };
        Some(Turns { first: first.max(0.0) + overshoot, trip: trip + overshoot })
    }

    fn predicted(&self) -> impl Iterator<Item = Mover<'_>> {
        self.parts.iter().map(|part| {
            let mover = Mover::straight(part, self.seen_at, self.velocity);
            Mover { turns: self.turns(&mover), ..mover }
        })
    }
}
