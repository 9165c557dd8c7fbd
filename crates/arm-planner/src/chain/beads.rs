//! A way through joint space, as postures that are a tick's motion apart, and the arm's place on it.

use std::ops::Range;

use crate::follow::{THERE, periods};
use crate::{Arm, Joints, Posture};

/// How many beads behind the arm are kept, to back off along.
const TRAIL: usize = 100;
/// An arm that is this many ticks from its bead has left the way.
const ASTRAY: f64 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Beads {
    pub all: Vec<Bead>,
    here: usize,
    /// The periods from one to the next.
    pub tick: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Bead {
    pub angles: Joints,
    pub posture: Posture,
    /// The next bead at which the way bends, or ends.
    corner: usize,
}

impl Beads {
    /// A way of no length. In a tick every joint can turn by 0.9°, so a slow arm has no more beads than a fast one.
    pub fn at(arm: &Arm, angles: &Joints) -> Self {
        let tick = periods(arm, &arm.each(|_, _| 0.9_f64.to_radians())).ceil() as usize;
        Self { all: vec![Bead { angles: *angles, posture: arm.posture(angles), corner: 0 }], here: 0, tick }
    }

    /// Finds the arm's bead, and says whether the arm is still on the way. Unless it `may_turn_back`, it cuts no
    /// corner, and is never taken to be on another stretch that runs close by.
    pub fn follow(&mut self, arm: &Arm, angles: &Joints, may_turn_back: bool) -> bool {
        let (corner, ahead) = (self.all[self.here].corner, (self.here + 3).min(self.all.len()));
        let distance = |&bead: &usize| periods(arm, &(self.all[bead].angles - angles));
        let near = match may_turn_back {
            true => self.here.saturating_sub(2)..ahead,
            false if distance(&corner) <= THERE => corner..corner + 1,
            false => self.here..ahead.min(corner),
        };

        self.here = near.rev().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(self.here);
        distance(&self.here) <= ASTRAY * self.tick as f64
    }

    /// The arm's bead and its neighbours.
    pub fn around(&self) -> Range<usize> {
        self.here.saturating_sub(1)..(self.here + 2).min(self.all.len())
    }

    /// Those ahead of the arm. The end is one, even if the arm is there.
    pub fn corners(&self) -> impl Iterator<Item = Joints> {
        let next = |&bead: &usize| Some(self.all[bead].corner).filter(|&corner| corner > bead);
        std::iter::successors(Some(self.all[self.here].corner), next).map(|bead| self.all[bead].angles)
    }

    /// Ends the way where the arm can stop.
    pub fn cut_off(&mut self, arm: &Arm, rest: &Joints) {
        let dropped = self.here.saturating_sub(TRAIL);
        self.all.truncate(self.here + 1);
        self.all.drain(..dropped);
        self.here -= dropped;
        self.all.iter_mut().for_each(|bead| bead.corner = (bead.corner - dropped).min(self.here));
        self.lengthen(arm, rest);
    }

    /// Adds a straight line.
    pub fn lengthen(&mut self, arm: &Arm, to: &Joints) {
        let last = self.all.len() - 1;
        let from = self.all[last].angles;
        let count = (periods(arm, &(to - from)) / self.tick as f64).ceil() as usize;
        self.all[last].corner = last + count;
        self.all.extend((1..=count).map(|at| {
            let angles = if at == count { *to } else { from.lerp(to, at as f64 / count as f64) };
            Bead { angles, posture: arm.posture(&angles), corner: last + count }
        }));
    }
}
