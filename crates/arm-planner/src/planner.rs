//! The default planner: readings, memory and tracks, a way, its timing, a step, and the limiter.

use crate::chain::Chain;
use crate::follow::{brake, periods, periods_to_change, step_towards, turn_to_rest};
use crate::grid::Grid;
use crate::guide::{Guide, Outlook, Way};
use crate::limiter::limit;
use crate::proof::is_barred;
use crate::sight::{Memory, Tracker};
use crate::timing::Timing;
use crate::{Arm, Command, Controller, Goal, Joints, PaperPlanner, Reason, Scan, SetupError, postures};

/// The guide is told that the arm is stuck after this many periods on end in which the limiter held it.
const STALL: usize = 6;

/// Takes an arm of 2 to 6 links exactly to its goal, among obstacles that it knows only from its scans.
#[derive(Clone, Debug)]
pub struct Planner {
    arm: Arm,
    /// The postures that meet the goal and are not disproved. The first is the one in hand.
    goals: Vec<Joints>,
    all_goals: Vec<Joints>,
    guide: AnyGuide,
    pilot: Pilot,
    governor: Option<PaperPlanner>,
    /// The last command's angles, and the step to them.
    angles: Joints,
    step: Joints,
}

#[derive(Clone, Debug)]
enum AnyGuide {
    Grid(Grid),
    Chain(Chain),
}

/// All that is the same for either guide.
#[derive(Clone, Debug, Default)]
struct Pilot {
    memory: Memory,
    tracker: Tracker,
    timing: Timing,
    held_for: usize,
    has_arrived: bool,
    /// Whether something has been seen to move since memory was last emptied.
    may_be_haunted: bool,
    has_looked_again: bool,
}

impl Planner {
    /// A planner for an arm that is at rest at `start`.
    pub fn new(arm: &Arm, start: &Joints, goal: &Goal) -> Result<Self, SetupError> {
        let goals = postures(arm, start, goal)?;
        Ok(Self {
            arm: *arm,
            guide: AnyGuide::new(arm, &goals[0]),
            all_goals: goals.clone(),
            goals,
            pilot: Pilot::default(),
            governor: None,
            angles: *start,
            step: Joints::zeros(),
        })
    }

    /// Lets the paper's network and fuzzy blocks set the speed among still things, so that the arm slows down near
    /// them. That takes longer and is no safer. It is for two links.
    pub fn governed(mut self) -> Result<Self, SetupError> {
        self.governor = Some(PaperPlanner::new(&self.arm, &self.goals[0])?);
        Ok(self)
    }

    /// The still surface points that it remembers.
    pub fn memory(&self) -> &[crate::Point] {
        self.pilot.memory.points()
    }

    /// Where to head for and why, or why there is nowhere.
    fn aim(&mut self, scan: &Scan) -> Result<(Joints, Reason), Reason> {
        let known = self.pilot.memory.points().len();
        self.pilot.sense(&self.arm, scan);
        let goal = *self.goals.first().ok_or(Reason::Unreachable)?;
        let points = self.pilot.memory.points();
        let aim = if points.len() != known && is_barred(&self.arm, scan.angles(), &goal, points) {
            Err(Way::Disproved)
        } else {
            match &mut self.guide {
                AnyGuide::Grid(grid) => self.pilot.aim(grid, &self.arm, scan.angles(), &self.step),
                AnyGuide::Chain(chain) => self.pilot.aim(chain, &self.arm, scan.angles(), &self.step),
            }
        };
        aim.map_err(|way| self.change_goal(way, scan.angles()))
    }

    fn change_goal(&mut self, way: Way, angles: &Joints) -> Reason {
        match way {
            Way::Disproved => {
                self.goals.remove(0);
                self.goals.retain(|goal| !is_barred(&self.arm, angles, goal, self.pilot.memory.points()));
            }
            Way::Doubted if self.goals.len() > 1 => self.goals.rotate_left(1),
            _ => return Reason::Searching,
        }
        if self.goals.is_empty() && self.pilot.looks_again() {
            self.goals.clone_from(&self.all_goals);
        }
        let Some(goal) = self.goals.first() else { return Reason::Unreachable };
        self.guide = AnyGuide::new(&self.arm, goal);
        Reason::Searching
    }

    /// The target, brought nearer if the paper's stages would go to it at less than full speed.
    fn govern(&mut self, scan: &Scan, target: Joints) -> Joints {
        const CRAWL: f64 = 0.2;
        let away = target - scan.angles();
        let Some(paper) = self.governor.as_mut().filter(|_| periods(&self.arm, &away) > 0.0) else {
            return target;
        };
        let full = away / periods(&self.arm, &away);
        // The first block slows down within ten steps of its goal.
        let step = paper.towards(&(scan.angles() + full * 20.0), scan) - scan.angles();
        let share = (step.dot(&full) / full.norm_squared()).clamp(CRAWL, 1.0);
        if share >= periods(&self.arm, &away) { target } else { scan.angles() + full * share }
    }
}

impl Controller for Planner {
    fn step(&mut self, scan: &Scan) -> Command {
        let from = if scan.is_valid() { *scan.angles() } else { self.angles };
        let aim = if scan.is_valid() { self.aim(scan) } else { Err(Reason::BadReading) };
        let (step, mut reason, target) = match aim {
            Ok((target, reason)) => {
                let target = if reason == Reason::Moving { self.govern(scan, target) } else { target };
                let wanted = step_towards(&self.arm, &(target - from), &self.step);
                let step = limit(&self.arm, scan, &wanted, &self.step);
                self.pilot.note_hold(step != wanted, step.amax() < wanted.amax() / 3.0);
                (step, if step == wanted { reason } else { Reason::Limited }, Some(target))
            }
            Err(reason) => (brake(&self.arm, &self.step), reason, None),
        };
        // Adding the step could miss the target by a rounding.
        self.angles =
            target.filter(|target| step == target - from).unwrap_or(self.arm.within_limits(&(from + step)));
        self.step = step;
        if target.is_some()
            && self.goals[0] == self.angles
            && periods_to_change(&self.arm, &step) <= 1.0 + 1e-9
        {
            (reason, self.pilot.has_arrived) = (Reason::Arrived, true);
        }
        Command { angles: self.angles, reason }
    }
}

impl AnyGuide {
    fn new(arm: &Arm, goal: &Joints) -> Self {
        if arm.links().len() == 2 {
            Self::Grid(Grid::new(arm, goal))
        } else {
            Self::Chain(Chain::new(arm, goal))
        }
    }
}

impl Pilot {
    fn sense(&mut self, arm: &Arm, scan: &Scan) {
        self.tracker.update(arm, scan, &mut self.memory);
        self.memory.update(arm, scan, &self.tracker);
        self.may_be_haunted |= self.tracker.movers().next().is_some();
    }

    fn aim(
        &mut self,
        guide: &mut impl Guide,
        arm: &Arm,
        angles: &Joints,
        last: &Joints,
    ) -> Result<(Joints, Reason), Way> {
        let is_stuck = self.held_for >= STALL;
        if is_stuck {
            self.held_for = 0;
        }
        let (memory, tracker) = (&self.memory, &self.tracker);
        let rest = angles + turn_to_rest(arm, &brake(arm, last));
        let way = if is_stuck && !guide.unstick() {
            Way::Doubted
        } else {
            guide.update(&Outlook { angles, rest, memory, tracker })
        };
        let lead = periods_to_change(arm, &arm.each(|_, link| link.max_step));
        if way != Way::Known || tracker.movers().next().is_none() {
            self.timing.discard();
            return if way == Way::Known {
                Ok((guide.target(angles, lead), Reason::Moving))
            } else {
                Err(way)
            };
        }
        Ok((self.timing.target(guide, arm, tracker, angles, lead / 2.0, !self.has_arrived), Reason::Yielding))
    }

    fn note_hold(&mut self, is_limited: bool, is_held: bool) {
        self.held_for = if is_held { self.held_for + 1 } else { 0 };
        if is_limited {
            self.timing.discard();
        }
    }

    /// A mover can leave points behind in memory. If one was seen, a proof counts only when it is made twice.
    fn looks_again(&mut self) -> bool {
        let does = self.may_be_haunted && !self.has_looked_again;
        if does {
            self.memory.forget(|_| true);
            self.has_looked_again = true;
        }
        does
    }
}
