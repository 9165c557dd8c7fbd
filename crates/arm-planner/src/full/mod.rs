//! The full planner. In each period [`perception`] takes in the scan, and a [`global`] planner finds a path round still
//! obstacles. The [`local`] planner avoids movers, by model-predictive control ([`rollout`]) or by a search in
//! [`space_time`]. Then [`steps`] turns its target into a step, the [`guard`] checks the step, and [`smoothing`] limits jerk.
//!
//! | Word | Meaning |
//! |---|---|
//! | Mover | A moving obstacle |
//! | Period | One control cycle, and the unit of time |
//! | Step | The change of the joint angles in one period: the joint velocity |
//! | Posture | A configuration of the arm |
//! | Gap | Clearance: a distance from the arm's surface |
//! | Sweep | An upper bound on how far any point of the arm travels in a motion ([`Arm::sweep`]) |
//! | Unit | A length that scales with the arm ([`scales`]) |
//! | Tick | The periods that it takes to go from a node of the [`lattice`] to a neighbour |

mod disc;
mod global;
mod goals;
mod guard;
mod lattice;
mod local;
mod perception;
mod progress;
mod random;
mod rollout;
mod scales;
mod smoothing;
mod space_time;
mod steps;
mod tip;
mod traffic;

use std::collections::VecDeque;

use global::{AnyGlobal, PathStatus};
use goals::Goals;
use guard::limit;
use local::{Aim, LocalPlanner};
use smoothing::{Smoother, as_planned};
use steps::{Pace, brake, periods, periods_to_change, step_towards};
pub use tip::postures;

use crate::{
    Arm, Command, Controller, Goal, Joints, PaperPlanner, Reason, Scan, SetupError, TrajectoryPoint,
};

/// Takes an arm of 2 to 6 links exactly to its goal, among obstacles that it knows only from its scans.
#[derive(Clone, Debug)]
pub struct Planner {
    arm: Arm,
    goals: Goals,
    /// The postures for each of the waypoints after the current one.
    later: VecDeque<Vec<Joints>>,
    global: AnyGlobal,
    local: LocalPlanner,
    governor: Option<PaperPlanner>,
    mover_speed: f64,
    /// The last planned angles, and the step to them. With a limit of jerk, the command lags behind these.
    angles: Joints,
    step: Joints,
    smoother: Smoother,
    setpoint: TrajectoryPoint,
}

impl Planner {
    /// In metres a second. See [`with_mover_speed`](Self::with_mover_speed).
    pub const DEFAULT_MOVER_SPEED: f64 = 2.0;

    /// A planner for an arm that is at rest at `start`.
    pub fn new(arm: &Arm, start: &Joints, goal: &Goal) -> Result<Self, SetupError> {
        let (planned, goals) = (as_planned(arm), Goals::new(postures(arm, start, goal)?));
        Ok(Self {
            arm: planned,
            global: AnyGlobal::new(&planned, &goals.current()),
            goals,
            later: VecDeque::new(),
            local: LocalPlanner::default(),
            governor: None,
            mover_speed: Self::DEFAULT_MOVER_SPEED,
            angles: *start,
            step: Joints::zeros(),
            smoother: Smoother::new(arm, &planned),
            setpoint: TrajectoryPoint::at_rest(*start),
        })
    }

    /// Sets the top speed that is assumed of movers, from 0 to 100 m/s. The arm keeps an escape from any mover that
    /// speeds up to it, so a higher value makes the arm slower and keeps it farther away. A mover that is seen to be
    /// faster is still predicted at its measured speed.
    pub fn with_mover_speed(self, mover_speed: f64) -> Result<Self, SetupError> {
        match (0.0..=100.0).contains(&mover_speed) {
            true => Ok(Self { mover_speed, ..self }),
            false => Err(SetupError::MoverSpeed(mover_speed)),
        }
    }

    /// Heads for another goal from the next step on. The arm may be moving, and what it has sensed is kept.
    pub fn set_goal(&mut self, goal: &Goal) -> Result<(), SetupError> {
        self.set_waypoints(std::slice::from_ref(goal))
    }

    /// Like [`set_goal`](Self::set_goal), for several goals. The arm stops exactly at each in turn, and says [`Reason::Arrived`] at the last.
    /// After an error the old goals stay in force.
    pub fn set_waypoints(&mut self, waypoints: &[Goal]) -> Result<(), SetupError> {
        let mut all = VecDeque::<Vec<Joints>>::new();
        for waypoint in waypoints {
            let before = all.back().map_or(self.angles, |postures| postures[0]);
            all.push_back(tip::postures_near(&self.arm, &before, waypoint)?);
        }
        self.head_for(all.pop_front().ok_or(SetupError::NoWaypoints)?);
        self.later = all;
        Ok(())
    }

    /// How many waypoints come after the one that the arm is heading for.
    pub fn waypoints_left(&self) -> usize {
        self.later.len()
    }

    /// The last command with its time, velocities and accelerations, for a joint controller.
    pub fn setpoint(&self) -> &TrajectoryPoint {
        &self.setpoint
    }

    fn head_for(&mut self, postures: Vec<Joints>) {
        if postures[0] != self.goals.current() {
            self.global = AnyGlobal::new(&self.arm, &postures[0]);
            self.local.restart();
            self.goals.replace(postures);
        }
    }

    /// Lets the paper's network and fuzzy blocks set the speed among still things, so that the arm slows down near
    /// them. That takes longer and is no safer. It is for two links.
    pub fn governed(mut self) -> Result<Self, SetupError> {
        self.governor = Some(PaperPlanner::new(&self.arm, &self.goals.current())?);
        Ok(self)
    }

    /// The obstacle map: the points of still surfaces that the planner remembers.
    #[doc(alias = "obstacle_map")]
    pub fn surfaces(&self) -> &[crate::Point] {
        self.local.map.points()
    }

    /// The postures ahead on its path round still things, joined by straight lines in joint space. There are none while
    /// it has no path.
    pub fn path(&self) -> Vec<Joints> {
        self.global.get().path(&self.angles)
    }

    /// The target for this period, if there is one, and the reason to report.
    fn aim(&mut self, scan: &Scan, angles: &Joints) -> (Option<(Joints, Pace)>, Reason) {
        let Self { arm, goals, local, step, .. } = self;
        let (goal, delay) = (goals.current(), self.smoother.delay());
        local.sense(arm, scan);
        let sees_movers = local.sees_movers();
        goals.review(arm, &mut local.map, sees_movers);
        let (path, Aim { target, is_yielding }) =
            local.aim(&mut self.global, arm, angles, step, delay, self.mover_speed);
        match path {
            PathStatus::Infeasible => goals.rule_out(),
            PathStatus::TimedOut => goals.postpone(),
            PathStatus::Known | PathStatus::Searching => {}
        }
        goals.rule_out_obstructed(arm, angles, local.map.points());
        if goals.current() != goal {
            self.global = AnyGlobal::new(arm, &goals.current());
        }
        if goals.is_unreachable() {
            (target.filter(|_| is_yielding), Reason::Unreachable)
        } else if path != PathStatus::Known || !goals.is_any_open() {
            (target.filter(|_| is_yielding), Reason::Searching)
        } else if is_yielding {
            (target, Reason::Yielding)
        } else {
            (target.map(|(target, pace)| (self.govern(scan, target), pace)), Reason::Moving)
        }
    }

    /// The angles to plan from. With a limit of jerk the plan is ahead of the arm, and small errors of the encoders
    /// are left out of it, since the average would amplify them.
    fn origin(&self, scan: &Scan) -> Joints {
        let error = scan.angles() - self.setpoint.positions;
        match scan.is_valid() {
            true if self.smoother.delay() == 0.0 => *scan.angles(),
            true if periods(&self.arm, &error) > 1.0 => self.angles + error,
            _ => self.angles,
        }
    }

    /// Moves the target nearer, so that the arm goes no faster than the paper's planner would.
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
        let from = self.origin(scan);
        let (target, mut reason) =
            if scan.is_valid() { self.aim(scan, &from) } else { (None, Reason::BadReading) };
        let step = target.map_or(brake(&self.arm, &self.step), |(target, pace)| {
            let wanted = step_towards(&self.arm, &(target - from), &self.step, pace);
            let step = limit(&self.arm, scan, &self.smoother, &wanted, &self.step);
            self.local.note(&wanted, &step);
            if step != wanted {
                reason = Reason::Limited;
            }
            step
        });
        // Adding the step could miss the target by a rounding.
        self.angles = target
            .map(|it| it.0)
            .filter(|target| step == target - from)
            .unwrap_or(self.arm.within_limits(&(from + step)));
        self.step = step;
        let angles = self.arm.within_limits(&(self.angles - self.smoother.push(&step)));
        self.setpoint = self.setpoint.then(angles, self.arm.period());
        let can_stop = periods_to_change(&self.arm, &step) <= 1.0 + 1e-9;
        if scan.is_valid() && can_stop && [angles, self.angles] == [self.goals.current(); 2] {
            match self.later.pop_front() {
                Some(postures) => self.head_for(postures),
                None => (reason, self.local.has_arrived) = (Reason::Arrived, true),
            }
        }
        Command { angles, reason: self.local.progress.report(&self.arm, reason) }
    }
}
