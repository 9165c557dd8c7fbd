//! A motion with its place in a route.

use wayfold_control::HitchAngles;
use wayfold_geom::Pose;
use wayfold_map::Movement;

use super::violation::{Rule, Violation};

/// A limit may be exceeded by this factor, to allow for rounding.
pub(super) const OVER: f64 = 1.001;

#[derive(Clone, Copy)]
pub(super) struct Section<M> {
    pub motion: M,
    /// Of the segment, or of the sample at its start.
    pub index: usize,
    /// From the start of the route to the start of the section.
    pub distance: f64,
    pub length: f64,
    /// Of any trailers, at its start.
    pub angles: HitchAngles,
}

impl<M: Movement> Section<M> {
    pub fn end(&self) -> f64 {
        self.distance + self.length
    }

    pub fn violation(&self, fraction: f64, rule: Rule) -> Violation {
        let (distance, pose) = (self.distance + self.length * fraction, self.motion.pose(fraction));
        Violation { rule, index: self.index, distance, pose, excess: None }
    }

    pub fn excess(&self, fraction: f64, rule: Rule, found: f64, limit: f64) -> Violation {
        Violation { excess: Some([found.abs(), limit]), ..self.violation(fraction, rule) }
    }

    pub fn at_most(&self, fraction: f64, rule: Rule, found: f64, limit: f64) -> Result<(), Violation> {
        if found.abs() > limit * OVER { Err(self.excess(fraction, rule, found, limit)) } else { Ok(()) }
    }

    /// Checks that a value which should be 0 is within `slack` of it.
    pub fn expect_zero(&self, fraction: f64, rule: Rule, found: f64, slack: f64) -> Result<(), Violation> {
        if found.abs() > slack { Err(self.excess(fraction, rule, found, 0.0)) } else { Ok(()) }
    }

    pub fn part(&self, from: f64, to: f64) -> Part<'_, M> {
        Part { motion: &self.motion, from, share: to - from }
    }
}

/// A motion between two fractions of its way.
pub(super) struct Part<'a, M> {
    motion: &'a M,
    from: f64,
    share: f64,
}

impl<M> Part<'_, M> {
    /// A fraction of the part as one of the whole.
    pub fn of_whole(&self, fraction: f64) -> f64 {
        self.from + self.share * fraction
    }
}

impl<M: Movement> Movement for Part<'_, M> {
    fn pose(&self, fraction: f64) -> Pose {
        self.motion.pose(self.of_whole(fraction))
    }

    fn rates(&self) -> [f64; 3] {
        let [speed, turn, change] = self.motion.rates();
        [speed * self.share, turn * self.share, change * self.share * self.share]
    }
}
