//! A way through joint space, as postures that are a tick's motion apart, and the arm's place on it.

use std::ops::Range;

use crate::full::steps::{THERE, periods};
use crate::{Arm, Joints, Posture};

/// How many waypoints behind the arm are kept, to back off along.
const TRAIL: usize = 100;
/// An arm that is this many ticks from its waypoint has left the way.
const ASTRAY: f64 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Way {
    pub waypoints: Vec<Waypoint>,
    here: usize,
    /// The periods from one to the next.
    pub tick: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Waypoint {
    pub angles: Joints,
    pub posture: Posture,
    /// The next waypoint at which the way bends, or ends.
    corner: usize,
}

impl Way {
    /// A way of no length. In a tick every joint can turn by 0.9°, so a slow arm has no more waypoints than a fast one.
    pub fn at(arm: &Arm, angles: &Joints) -> Self {
        let tick = periods(arm, &arm.each(|_, _| 0.9_f64.to_radians())).ceil() as usize;
        Self {
            waypoints: vec![Waypoint { angles: *angles, posture: arm.posture(angles), corner: 0 }],
            here: 0,
            tick,
        }
    }

    /// Finds the arm's waypoint, and says whether the arm is still on the way. Unless it `may_turn_back`, it cuts no
    /// corner, and is never taken to be on another stretch that runs close by.
    pub fn follow(&mut self, arm: &Arm, angles: &Joints, may_turn_back: bool) -> bool {
        let (corner, ahead) = (self.waypoints[self.here].corner, (self.here + 3).min(self.waypoints.len()));
        let distance = |&waypoint: &usize| periods(arm, &(self.waypoints[waypoint].angles - angles));
        let near = match may_turn_back {
            true => self.here.saturating_sub(2)..ahead,
            false if distance(&corner) <= THERE => corner..corner + 1,
            false => self.here..ahead.min(corner),
        };

        self.here = near.rev().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(self.here);
        distance(&self.here) <= ASTRAY * self.tick as f64
    }

    /// The arm's waypoint and its neighbours.
    pub fn around(&self) -> Range<usize> {
        self.here.saturating_sub(1)..(self.here + 2).min(self.waypoints.len())
    }

    /// Those ahead of the arm. The end is one, even if the arm is there.
    pub fn corners(&self) -> impl Iterator<Item = Joints> {
        let next =
            |&waypoint: &usize| Some(self.waypoints[waypoint].corner).filter(|&corner| corner > waypoint);
        std::iter::successors(Some(self.waypoints[self.here].corner), next)
            .map(|waypoint| self.waypoints[waypoint].angles)
    }

    /// Ends the way where the arm can stop.
    pub fn cut_off(&mut self, arm: &Arm, rest: &Joints) {
        let dropped = self.here.saturating_sub(TRAIL);
        self.waypoints.truncate(self.here + 1);
        self.waypoints.drain(..dropped);
        self.here -= dropped;
        self.waypoints
            .iter_mut()
            .for_each(|waypoint| waypoint.corner = (waypoint.corner - dropped).min(self.here));
        self.lengthen(arm, rest);
    }

    /// Adds a straight line.
    pub fn lengthen(&mut self, arm: &Arm, to: &Joints) {
        let last = self.waypoints.len() - 1;
        let from = self.waypoints[last].angles;
        let count = (periods(arm, &(to - from)) / self.tick as f64).ceil() as usize;
        self.waypoints[last].corner = last + count;
        self.waypoints.extend((1..=count).map(|at| {
            let angles = if at == count { *to } else { from.lerp(to, at as f64 / count as f64) };
            Waypoint { angles, posture: arm.posture(&angles), corner: last + count }
        }));
    }
}
