//! A navigator for small processors: the fuzzy stage and the guard, with wall following in place of a memory.
//!
//! The way out of traps is that of Kamon and Rivlin, "Sensory-based motion planning with global proofs": follow the
//! wall until the robot could get nearer to the goal than it has ever been.

use core::f64::consts::{FRAC_PI_2, TAU};

use fuzzy_core::Engine;
use wayfold_control::{Controller, Decision, Fault, Goal, Guard, Observation, Reason, Rig, Twist};
use wayfold_geom::{Axes, Point, Pose, Vector, direction, heading, wrap};

use crate::rules::Rules;
use crate::steering::{Choice, Steering};
use crate::style::{FARTHEST, Style};

/// In seconds: it has stalled if it stands for this long.
const STALLED_AFTER: f64 = 0.6;

/// The share of the top speed on sonars. With no occupancy grid, only a slow robot finds what lies between their cones.
const SONAR_PACE: f64 = 0.15;

/// Seeks a goal with no memory. It needs neither std nor an allocator.
///
/// It gets out of most traps but not all, and never knows that a goal is shut off.
#[derive(Clone, Debug)]
pub struct Reactive {
    guard: Guard,
    goal: Option<Point>,
    /// The least distance to the goal so far, and the time since that fell.
    best: (f64, f64),
    /// 1 while a wall is followed on the left, and -1 on the right.
    wall: Option<f64>,
    standing_for: f64,
    choice: Option<Choice>,
    /// The input of the style's rules in the last step.
    nearest: Option<f64>,
}

/// The guard's echoes, as the body will see them when the command takes effect.
struct Echoes<'a> {
    rig: &'a Rig,
    guard: &'a Guard,
    soon: Axes,
    speed_rules: &'a Engine<'a>,
    style: Style,
}

impl Reactive {
    /// A navigator that has seen nothing yet.
    pub fn new(rig: Rig) -> Self {
        Self {
            guard: Guard::new(rig),
            goal: None,
            best: (f64::MAX, 0.0),
            wall: None,
            standing_for: 0.0,
            choice: None,
            nearest: None,
        }
    }

    /// Calls `each` with the name, the engine and the inputs of every rule table that the last step used.
    /// [`Engine::explain`] then tells which rules fired.
    pub fn explain(&self, mut each: impl FnMut(&str, &Engine<'_>, &[f64])) {
        let rules = Rules::PLAIN;
        Choice::explain(self.choice, rules.speed, &mut each);
        self.nearest.into_iter().for_each(|nearest| each("style", rules.style, &[nearest]));
    }

    /// As [`step`](Controller::step), by other rules: for tuning them, or for driving by your own. The guard still runs
    /// last. [`explain`](Self::explain) knows only the navigator's own rules.
    pub fn step_by(&mut self, rules: Rules<'_>, observation: &Observation<'_>) -> Decision {
        (self.choice, self.nearest) = (None, None);
        let wanted =
            self.decide(rules, observation).unwrap_or_else(|fault| Decision::stop(Reason::Fault(fault)));
        self.guard.check(wanted)
    }

    fn decide(&mut self, rules: Rules<'_>, observation: &Observation<'_>) -> Result<Decision, Fault> {
        self.guard.observe(observation)?;
        let (guard, pose) = (&self.guard, observation.raw_pose().ok_or(Fault::Lost)?);
        let (rig, (soon, motion)) = (guard.rig(), guard.foresee());
        let Goal { at, tolerance, heading: facing } = observation.intent.goal()?;
        if self.goal.replace(at) != Some(at) {
            (self.best, self.wall) = ((f64::MAX, 0.0), None);
        }
        if (at - pose.position).norm() <= tolerance {
            let turn =
                facing.map(|facing| (wrap(facing.angle - pose.heading - soon.heading), facing.tolerance));
            return Ok(match turn.filter(|(turn, tolerance)| turn.abs() > tolerance / 2.0) {
                Some((turn, _)) => {
                    Decision::new(Twist::new(0.0, rig.steady_turn_rate(turn)), Reason::Turning)
                }
                None => Decision::stop(if motion.is_at_rest() { Reason::Arrived } else { Reason::Arriving }),
            });
        }
        let mut echoes =
            Echoes { rig, guard, soon: soon.axes(), speed_rules: rules.speed, style: Style::PLAIN };
        echoes.style = Style::by(rules.style, *self.nearest.insert(echoes.nearest()));
        let goal = pose.then(&soon).to_body(at);
        let (distance, reach, period) =
            (goal.coords.norm(), rig.robot().footprint.reach(), guard.monitor().elapsed());
        self.best =
            if distance < self.best.0 - 0.05 { (distance, 0.0) } else { (self.best.0, self.best.1 + period) };
        let free = if rig.looks_towards(heading(goal.coords)) {
            echoes.free_along(heading(goal.coords))
        } else {
            0.0
        };
        if self.wall.is_some() && (free > distance - tolerance || distance - free < self.best.0 - 3.0 * reach)
        {
            (self.wall, self.best.1) = (None, 0.0);
        }
        let seeking = if self.wall.is_none() {
            echoes.steer(goal, rig.dynamics().stopping_speed(distance))
        } else {
            None
        };
        let is_cornered = seeking.is_none()
            || self.best.1 > echoes.style.patience + (distance - self.best.0) / rig.dynamics().max_speed;
        if self.wall.is_none() && is_cornered {
            self.wall = Some(if goal.y > 0.0 { 1.0 } else { -1.0 });
        }
        let is_standing = motion.twist.speed.abs() + (motion.twist.turn_rate * reach).abs() < 0.02;
        self.standing_for =
            if is_standing || self.standing_for > STALLED_AFTER { self.standing_for + period } else { 0.0 };
        if self.standing_for > STALLED_AFTER {
            self.standing_for = if self.standing_for < 2.0 * STALLED_AFTER { self.standing_for } else { 0.0 };
            return Ok(echoes.edge_away());
        }
        let decision;
        (decision, self.choice) = self.wall.map_or(seeking, |side| echoes.follow_wall(side)).unzip();
        Ok(decision.unwrap_or(Decision::new(
            Twist::new(0.0, rig.dynamics().turn_rate_for(-self.wall.unwrap_or(1.0))),
            Reason::Blocked,
        )))
    }
}

impl Controller for Reactive {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.step_by(Rules::PLAIN, observation)
    }
}

impl Echoes<'_> {
    fn each(&self, mut each: impl FnMut(Point)) {
        self.guard.echoes().for_each(|point| each(self.soon.to_body(point)));
    }

    /// How far the nearest is, in turning radii, and no more than the style's rules tell apart.
    fn nearest(&self) -> f64 {
        let mut squared = f64::MAX;
        self.each(|point| squared = squared.min(point.coords.norm_squared()));
        (libm::sqrt(squared) / self.turning_radius()).min(FARTHEST)
    }

    /// How far the reference point could go straight along a bearing.
    fn free_along(&self, bearing: f64) -> f64 {
        let (lane, width) = (Pose::new(0.0, 0.0, bearing).axes(), self.turning_radius());
        let mut free = self.rig.sensor().range();
        self.each(|point| {
            let point = lane.to_body(point);
            free = if point.x > 0.0 && point.y.abs() < width { free.min(point.x - width) } else { free };
        });
        free.max(0.0)
    }

    fn turning_radius(&self) -> f64 {
        self.rig.robot().footprint.reach() + self.rig.margin()
    }

    fn steer(&self, target: Point, speed: f64) -> Option<(Decision, Choice)> {
        let (mut steering, limits) =
            (Steering::styled(self.rig, target, self.speed_rules, self.style), self.rig.dynamics());
        self.each(|point| steering.avoid(point));
        let pace = if self.rig.is_coarse() { SONAR_PACE } else { 1.0 };
        // It slows for what is ahead, so as to come to it with room to turn.
        let ahead = limits.stopping_speed(self.free_along(0.0) / 2.0).max(0.1 * limits.max_speed);
        let choice = steering.choose(FRAC_PI_2)?;
        Some((steering.drive(choice, speed.min(ahead).min(pace * limits.max_speed)), choice))
    }

    /// Along the edge of what is in the way on that side: the first open direction, turning away from the wall.
    fn follow_wall(&self, side: f64) -> Option<(Decision, Choice)> {
        const DIRECTIONS: i32 = 72;
        let (standoff, notch) = (self.style.standoff * self.turning_radius(), TAU / f64::from(DIRECTIONS));
        let (sight, mut is_shut) = (2.2 * standoff, [false; DIRECTIONS as usize]);
        self.each(|point| {
            let distance = point.coords.norm();
            if distance < sight {
                // A surface that is nearer than the standoff blocks more than half of all directions, which leads the robot
                // away from it.
                let half = libm::asin((standoff / distance).min(1.0)) + (1.0 - distance / standoff).max(0.0);
                let [first, last] =
                    [-half, half].map(|off| libm::rint((heading(point.coords) * side + off) / notch) as i32);
                (first..=last).for_each(|at| is_shut[at.rem_euclid(DIRECTIONS) as usize] = true);
            }
        });
        let is_shut = |at: i32| is_shut[at.rem_euclid(DIRECTIONS) as usize];
        // With no wall there it has come to a corner, and curves round.
        let wall = (0..DIRECTIONS * 3 / 8).find(|&at| is_shut(at)).unwrap_or(DIRECTIONS / 8);
        let open = (wall - DIRECTIONS * 3 / 4..wall).rev().find(|&at| !is_shut(at))?;
        let target = Point::from(direction(f64::from(open) * notch * side) * sight);
        let (mut decision, choice) = self.steer(target, self.style.pace * self.rig.dynamics().max_speed)?;
        decision.reason = Reason::FollowingWall;
        Some((decision, choice))
    }

    /// For a robot that the guard has stopped: moves straight away from the nearest surface, which gives its corners
    /// room.
    fn edge_away(&self) -> Decision {
        let (body, mut nearest) = (&self.rig.robot().footprint, (f64::MAX, Vector::zeros()));
        self.each(|point| {
            let clearance = body.clearance(point, 1.0);
            nearest =
                if clearance < nearest.0 { (clearance, point - body.bounds().center()) } else { nearest };
        });
        // Where it may not reverse, turning that corner away is the next best.
        let twist = match nearest.1 {
            at if at.x > 0.0 && !self.guard.looks(-1.0) => {
                Twist::new(0.0, self.rig.dynamics().turn_rate_for(-0.3 * at.y.signum()))
            }
            at => Twist::new(-0.1 * self.rig.dynamics().max_speed * at.x.signum(), 0.0),
        };
        Decision::new(twist, Reason::Retreating)
    }
}
