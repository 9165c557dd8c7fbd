//! A short plan of three legs, and the random changes by which a better one is sought. Time is counted in periods.

use crate::full::random::Random;
use crate::full::steps::Pace;
use crate::{Arm, Joints};

/// In sensor ranges: about the most braking room that a leg may have. It is a sweep, which overstates how far a
/// folded arm moves, so it may be more than 1.
const FASTEST: f64 = 1.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Leg {
    /// Along the global planner's path.
    Follow,
    Brake,
    /// To these angles, and to rest there.
    Go(Joints, Pace),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Manoeuvre {
    pub legs: [Leg; 3],
    /// When the second and the third leg begin.
    pub switches: [f64; 2],
}

impl Manoeuvre {
    pub const fn only(leg: Leg) -> Self {
        Self { legs: [leg; 3], switches: [0.0; 2] }
    }

    pub fn leg_at(&self, time: f64) -> Leg {
        self.legs[self.index_at(time)]
    }

    /// When the leg at this time gives way to the next.
    pub fn next_switch(&self, time: f64) -> f64 {
        self.switches.get(self.index_at(time)).copied().unwrap_or(f64::INFINITY)
    }

    fn index_at(&self, time: f64) -> usize {
        self.switches.iter().take_while(|&&switch| switch <= time).count()
    }
}

/// Draws manoeuvres that begin at one state.
pub(super) struct Sampler<'a> {
    pub arm: &'a Arm,
    pub random: &'a mut Random,
    /// Where the arm would stop if it braked at the start.
    pub rest: Joints,
    pub start: f64,
    pub horizon: f64,
    /// Legs begin at multiples of this time.
    pub stride: f64,
    /// The corners of the path ahead. Without any, no leg follows it.
    pub path: &'a [Joints],
}

impl Sampler<'_> {
    pub fn fresh(&mut self) -> Manoeuvre {
        let (first, second, resume) = (self.leg(), self.leg(), self.resume());
        let legs = match self.pick(8) {
            0 | 1 => [first; 3],
            2 | 3 => [first, resume, resume],
            4 => [first, second, resume],
            5 => [first, second, second],
            6 => [resume, first, first],
            _ => [Leg::Brake, first, resume],
        };
        let first = self.start + 0.5 * self.horizon * self.random.share();
        let switches = [first, first + 0.5 * self.horizon * self.random.share()];
        self.aligned(Manoeuvre { legs, switches })
    }

    /// A manoeuvre that differs from this one in one leg or one time.
    pub fn varied(&mut self, manoeuvre: &Manoeuvre) -> Manoeuvre {
        let mut new = *manoeuvre;
        // Legs that are over make room for later ones.
        for _ in 0..manoeuvre.index_at(self.start) {
            let after = new.switches[1].max(self.start) + 0.5 * self.horizon * self.random.share();
            new = Manoeuvre {
                legs: [new.legs[1], new.legs[2], new.legs[2]],
                switches: [new.switches[1], after],
            };
        }
        let (which, size) = ([0, 0, 0, 1, 1, 2][self.pick(6)], self.random.share() * self.random.share());
        let old = new.legs[which];
        let leg = match (old, self.pick(10)) {
            (Leg::Go(target, pace), 0..5) => {
                let nudge = self.turn() * size;
                Leg::Go(self.arm.within_limits(&(target + nudge)), pace)
            }
            (Leg::Go(target, _), 5) => Leg::Go(target, self.pace()),
            (_, 0..3 | 6 | 7) => {
                new.switches[which.min(1)] += 0.4 * self.horizon * size * self.random.signed();
                old
            }
            (_, 8) => self.resume(),
            _ => self.leg(),
        };
        let repeats = new.legs[which..].iter().take_while(|&&it| it == old).count();
        let changed = if self.pick(3) == 0 { 1 } else { repeats };
        new.legs[which..which + changed].fill(leg);
        self.aligned(new)
    }

    fn aligned(&self, manoeuvre: Manoeuvre) -> Manoeuvre {
        let [first, second] = manoeuvre.switches.map(|time| (time / self.stride).round() * self.stride);
        Manoeuvre { switches: [first, second.max(first)], ..manoeuvre }
    }

    fn resume(&self) -> Leg {
        if self.path.is_empty() { Leg::Brake } else { Leg::Follow }
    }

    /// To a corner of the path, to near one, or to anywhere near the arm.
    fn leg(&mut self) -> Leg {
        let (turn, size) = (self.turn(), 0.15 + 1.85 * self.random.share());
        let target = match self.pick(8) {
            kind @ (0 | 1) if !self.path.is_empty() => {
                self.path[self.pick(self.path.len())] + turn * (size * kind as f64 / 2.0)
            }
            _ => self.rest + turn * size,
        };
        Leg::Go(self.arm.within_limits(&target), self.pace())
    }

    /// The joints after the first often bend the same way, which curls the arm up or stretches it.
    fn turn(&mut self) -> Joints {
        let (curl, spread) = (self.random.signed(), self.random.share());
        let bend = 1.5 / ((self.arm.links().len() - 1) as f64).sqrt();
        self.arm.each(|joint, _| match joint {
            0 => self.random.signed(),
            _ => bend * (curl * (1.0 - spread / 2.0) + spread * self.random.signed()),
        })
    }

    fn pace(&mut self) -> Pace {
        let share = 0.1 + FASTEST * self.random.share() * self.random.share().sqrt();
        Pace { braking_room: share * self.arm.sensor_range(), keeps_line: false }
    }

    fn pick(&mut self, count: usize) -> usize {
        (self.random.share() * count as f64) as usize
    }
}
