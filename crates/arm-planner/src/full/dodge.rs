//! Checks a timed plan against the arm's true motion, and dodges if it would come too near a mover.
//!
//! The search through time takes every joint to change its speed at once, and for more than two links it keeps to
//! one way. Where either is not so, a fixed set of moves to one side is tried as well.

use crate::full::guide::Outlook;
use crate::full::lattice::nearness;
use crate::full::scales::Scales;
use crate::full::steps::{braking_distance, step_towards};
use crate::{Arm, Joints, Point};

/// Motion is foreseen at this many moments, over the time to stop and this many periods more.
const LOOKS: usize = 20;
const HORIZON: f64 = 30.0;
const LONGEST_STRIDE: f64 = 8.0;
/// A look counts for this much less than the one before.
const TRUST: f32 = 0.88;
/// A plan is left only for a risk above this, or more in a hurry, and for a move that has at most `GAIN` of it.
const BEARABLE: f32 = 0.1;
const GAIN: f32 = 0.6;
/// How many of the best moves are checked against still things.
const MOST_CHECKED: usize = 12;

pub(crate) struct Dodge<'a> {
    pub arm: &'a Arm,
    pub outlook: &'a Outlook<'a>,
    /// The last step.
    pub last: &'a Joints,
    /// The periods that it takes to stop from full speed.
    pub lead: f64,
}

/// The angles at each look.
type Trajectory = [Joints; LOOKS];

impl Dodge<'_> {
    /// Where to head for, if not where `plan` says, which gives the target for each period from now.
    pub fn instead_of(&self, plan: impl Fn(f64) -> Joints) -> Option<Joints> {
        let risk = self.risk(&self.foresee(plan));
        if risk <= BEARABLE * (1.0 + self.outlook.hurry) {
            return None;
        }
        let rate = |target: Joints| {
            let motion = self.foresee(|_| target);
            (self.risk(&motion), target, motion)
        };
        let mut moves: Vec<_> = self.targets().map(rate).filter(|it| it.0 < GAIN * risk).collect();
        moves.sort_by(|a, b| a.0.max(BEARABLE / 2.0).total_cmp(&b.0.max(BEARABLE / 2.0)));
        let here = self.arm.posture(self.outlook.angles);
        let is_near = |point: &&Point| here.gap(**point) < self.arm.sensor_range();
        let points: Vec<_> = self.outlook.memory.points().iter().filter(is_near).copied().collect();
        moves.iter().take(MOST_CHECKED).find(|it| self.is_clear(&it.2, &points)).map(|it| it.1)
    }

    /// A stop; then the first joint either way, with one or all of the others, for a short and a long time.
    fn targets(&self) -> impl Iterator<Item = Joints> {
        let (arm, count) = (self.arm, self.arm.links().len());
        let groups = (1..count).map(|joint| joint..joint + 1).chain((count > 2).then_some(1..count));
        let bends = std::iter::once((0..0, 0.0)).chain(groups.flat_map(|it| [(it.clone(), -1.0), (it, 1.0)]));
        let turns = bends.flat_map(move |(group, way)| {
            let sign =
                move |joint, first| if joint == 0 { first } else { way * f64::from(group.contains(&joint)) };
            [0.0, -1.0, 1.0].map(|first| arm.each(|joint, link| sign(joint, first) * link.max_step))
        });
        [8.0, 30.0].into_iter().flat_map(move |periods| {
            turns.clone().map(move |turn| arm.within_limits(&(self.outlook.rest + turn * periods)))
        })
    }

    /// The periods between two looks.
    fn stride(&self) -> usize {
        ((HORIZON + self.lead) / LOOKS as f64).ceil().min(LONGEST_STRIDE) as usize
    }

    fn foresee(&self, target: impl Fn(f64) -> Joints) -> Trajectory {
        let (mut angles, mut step, stride) = (*self.outlook.angles, *self.last, self.stride());
        std::array::from_fn(|look| {
            for period in look * stride..(look + 1) * stride {
                step = step_towards(self.arm, &(target(period as f64) - angles), &step);
                angles += step;
            }
            angles
        })
    }

    fn risk(&self, motion: &Trajectory) -> f32 {
        let (tracker, scales, stride) = (self.outlook.tracker, Scales::new(self.arm), self.stride() as f64);
        let berth = 5.0 * scales.unit + scales.doubt + braking_distance(self.arm) / 3.0;
        let (mut risk, mut trust) = (0.0, 1.0);
        for (look, angles) in (1..).zip(motion) {
            let (posture, time) = (self.arm.posture(angles), tracker.now() + f64::from(look) * stride);
            for mover in tracker.movers() {
                let near = berth + mover.speed() * stride / 2.0;
                let nearness = nearness((posture.gap(mover.at(time)) - mover.radius()) as f32, near as f32);
                risk += trust * nearness * nearness;
            }
            trust *= TRUST;
        }
        risk
    }

    fn is_clear(&self, motion: &Trajectory, points: &[Point]) -> bool {
        let gap = |angles: &Joints| {
            let posture = self.arm.posture(angles);
            points.iter().map(|&point| posture.gap(point)).fold(posture.self_gap(), f64::min)
        };
        let needed = Scales::new(self.arm).unit.min(gap(self.outlook.angles));
        motion.iter().all(|angles| gap(angles) >= needed)
    }
}
