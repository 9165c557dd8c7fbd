//! What is predicted of something that moves. Time is counted in periods.

use wayfold_geom::{Edge, Vector, direction, left_of};

use super::lane::Lane;
use crate::Point;
use crate::full::disc::Disc;

/// In radians: a mover that turns is predicted to go straight on after this much.
const LONGEST_TURN: f64 = 1.0;

/// A moving disc, or one of the discs that cover a mover of another shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover<'a> {
    pub radius: f64,
    /// Where it was last seen, and when.
    pub center: Point,
    pub(super) seen_at: f64,
    /// In metres a period.
    pub velocity: Vector,
    /// How fast the velocity turns, in radians a period.
    pub(super) turn_rate: f64,
    /// The unit vector along which it last moved, or zero if that is not known.
    pub heading: Vector,
    pub(super) turns: Option<Turns>,
    pub(super) lane: Option<&'a Lane>,
    /// Whether the lane accounts for the latest sighting.
    pub(super) keeps_lane: bool,
}

/// In sensor ranges: how far a mover is still predicted after it has gone out of sight.
pub(super) const COASTING_RANGE: f64 = 2.0;

/// When a shuttle turns back, in periods after it was last seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turns {
    pub first: f64,
    /// From each turn to the next. It is infinite if the other end is not known.
    pub trip: f64,
}

impl Turns {
    /// The time in which it would get to where it is at this one, if it did not turn.
    fn net_time(self, time: f64) -> f64 {
        let since = (time - self.first) % (2.0 * self.trip);
        if time <= self.first { time } else { self.first - since.min(2.0 * self.trip - since) }
    }
}

/// The displacement after a time, at a velocity that turns.
pub(crate) fn travel(velocity: Vector, turn_rate: f64, time: f64) -> Vector {
    let turn = (turn_rate * time).clamp(-LONGEST_TURN, LONGEST_TURN);
    if turn.abs() < 1e-6 {
        return velocity * time;
    }
    let (turned, left) = (direction(turn), left_of(velocity));
    let on_arc = (velocity * turned.y + left * (1.0 - turned.x)) / turn_rate;
    on_arc + (velocity * turned.x + left * turned.y) * (time - turn / turn_rate)
}

impl Mover<'_> {
    /// One that goes straight on.
    pub(super) fn straight(&Disc { center, radius }: &Disc, seen_at: f64, velocity: Vector) -> Self {
        let heading = velocity.try_normalize(0.0).unwrap_or_default();
        Self {
            radius,
            center,
            seen_at,
            velocity,
            turn_rate: 0.0,
            heading,
            turns: None,
            lane: None,
            keeps_lane: false,
        }
    }

    /// Whether it is known where it turns back next.
    pub fn is_shuttle(&self) -> bool {
        self.turns.is_some() || self.is_periodic()
    }

    /// In metres a period.
    pub fn speed(&self) -> f64 {
        self.lane.filter(|_| self.keeps_lane).map_or(self.velocity.norm(), Lane::speed)
    }

    /// Where its centre is predicted.
    pub fn at(&self, time: f64) -> Point {
        match (self.lane, self.turns) {
            (Some(lane), _) if self.keeps_lane => lane.at(time),
            (_, Some(turns)) => self.center + self.velocity * turns.net_time(time - self.seen_at),
            _ => self.center + travel(self.velocity, self.turn_rate, time - self.seen_at),
        }
    }

    /// For a fast mover: the line that it may be anywhere on, and whether the arm should still stay off it and
    /// watch, to learn its timing.
    pub fn lane(&self) -> Option<(Edge, bool)> {
        self.lane.map(|lane| (lane.extent(), lane.is_worth_watching()))
    }

    /// Whether a whole round trip went as predicted.
    pub fn is_periodic(&self) -> bool {
        self.keeps_lane && self.lane.is_some_and(Lane::is_learnt)
    }
}
