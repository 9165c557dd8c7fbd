//! From a scan and a guide to the angles to head for. It is the same for any number of links.

use crate::full::dodge::Dodge;
use crate::full::guide::{Guide, Outlook, WayStatus};
use crate::full::perception::{Memory, Tracker};
use crate::full::steps::{brake, periods, periods_to_change, turn_to_rest};
use crate::full::timing::Timing;
use crate::{Arm, Joints, Scan};

/// The guide is told that the arm is stuck at this much frustration. Each period in which the guard holds the arm adds
/// `HOLD`, and any other takes 1 away, so that to and fro counts too.
const STALL: usize = 24;
const HOLD: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pilot {
    pub memory: Memory,
    pub tracker: Tracker,
    pub has_arrived: bool,
    timing: Timing,
    frustration: usize,
    /// The nearest that the arm has been to the goal, in periods, and when.
    best: Option<(f64, f64)>,
}

impl Pilot {
    pub fn sense(&mut self, arm: &Arm, scan: &Scan) {
        self.tracker.update(arm, scan, &mut self.memory);
        self.memory.update(arm, scan, &self.tracker);
    }

    pub fn sees_movers(&self) -> bool {
        self.tracker.movers().next().is_some()
    }

    /// What the guide knows of the way, and where to head for. Without a way, the arm still dodges.
    pub fn aim(
        &mut self,
        guide: &mut impl Guide,
        arm: &Arm,
        angles: &Joints,
        last: &Joints,
    ) -> (WayStatus, Option<Joints>) {
        let rest = angles + turn_to_rest(arm, &brake(arm, last));
        let is_hopeless = self.frustration >= STALL && !guide.unstick();
        self.frustration %= STALL;
        let hurry = self.hurry(periods(arm, &(guide.angles(guide.goal()) - angles)), guide.tick());
        let outlook = Outlook { angles, rest, memory: &self.memory, tracker: &self.tracker, hurry };
        let way = guide.update(&outlook);
        if way != WayStatus::Known || !self.sees_movers() {
            self.timing.discard();
        }
        let lead = periods_to_change(arm, &arm.each(|_, link| link.max_step));
        let target = if self.sees_movers() {
            self.timing.update(guide, arm, &outlook, way == WayStatus::Known && !self.has_arrived);
            let plan = |later: f64| self.timing.target(self.tracker.now() + later + lead / 2.0);
            let is_exact = lead <= 1.0 && arm.links().len() == 2;
            let dodge =
                (!is_exact).then(|| Dodge { arm, outlook: &outlook, last, lead }.instead_of(plan)).flatten();
            let target = dodge.unwrap_or(plan(0.0));
            if way != WayStatus::Known || dodge.is_some() {
                self.timing.discard();
            }
            Some(target)
        } else {
            (way == WayStatus::Known).then(|| guide.target(angles, lead))
        };
        (if is_hopeless && way == WayStatus::Known { WayStatus::Doubted } else { way }, target)
    }

    /// A little hurry keeps progress from being put off. With more, the arm takes narrower chances among movers.
    fn hurry(&mut self, left: f64, tick: usize) -> f32 {
        const LEAST: f64 = 0.01;
        const MOST: f64 = 2.0;
        /// In ticks.
        const DOUBLING: f64 = 25.0;
        let now = self.tracker.now();
        let (_, since) =
            *self.best.insert(self.best.filter(|best| best.0 <= left + 1.0).unwrap_or((left, now)));
        (LEAST * libm::exp2((now - since) / (DOUBLING * tick as f64))).min(MOST) as f32
    }

    /// Takes note of what the guard made of a step.
    pub fn note(&mut self, wanted: &Joints, step: &Joints) {
        self.frustration = if step.dot(wanted) < wanted.norm_squared() / 3.0 {
            self.frustration + HOLD
        } else {
            self.frustration.saturating_sub(1)
        };
        if step != wanted {
            self.timing.discard();
        }
    }
}
