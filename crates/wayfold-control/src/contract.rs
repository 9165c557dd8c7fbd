//! What a controller is given each period, and what it answers.

use wayfold_geom::{Point, Pose, is_finite, wrap};

use crate::{Fault, Guarded, Notice, Reason, Scan, Slice, State, Twist};

/// Beyond this, coordinates have too few digits left for centimetres.
const FARTHEST: f64 = 1e9;

/// A deterministic state machine that drives one robot. It reads no clock, file or random source, so the same
/// observations give the same decisions.
pub trait Controller {
    /// Call it about once each period, and send the decision's command to the wheels.
    fn step(&mut self, observation: &Observation<'_>) -> Decision;
}

/// All that a controller has learnt since its last step.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation<'a> {
    /// In seconds, on the clock that stamps the scans. Steps need not be evenly spaced.
    pub time: f64,
    /// The pose by dead reckoning, in a frame of its own; none if it is lost. It may drift, but must not jump.
    pub odometry: Option<Pose>,
    /// The measured speed and turn rate. They may be noisy.
    pub velocity: Twist,
    /// The pose on the map, if a localiser has given one. It may jump. Once there has been one, goals are in its frame.
    pub localised: Option<Pose>,
    /// A position with no heading, for a robot with no localiser. Once there has been one, goals are in its frame.
    pub fix: Option<Fix>,
    /// Those that came since the last step, the oldest first. There may be none.
    pub scans: Slice<'a, Scan<'a>>,
    /// What the robot is asked to do.
    pub intent: Intent,
}

impl<'a> Observation<'a> {
    /// An observation with no localised pose and no fix.
    pub fn new(
        time: f64,
        odometry: Pose,
        velocity: Twist,
        scans: impl Into<Slice<'a, Scan<'a>>>,
        intent: Intent,
    ) -> Self {
        Self {
            time,
            odometry: Some(odometry),
            velocity,
            localised: None,
            fix: None,
            scans: scans.into(),
            intent,
        }
    }

    /// The odometry, if its numbers are usable.
    pub fn usable_odometry(&self) -> Option<Pose> {
        self.odometry.filter(is_usable)
    }

    /// The pose in the frame of the goals, with no filtering, as the baselines take it.
    pub fn raw_pose(&self) -> Option<Pose> {
        self.usable_localised().or(self.usable_odometry())
    }

    /// The localised pose, if there is one and its numbers are usable.
    pub fn usable_localised(&self) -> Option<Pose> {
        self.localised.filter(is_usable)
    }
}

fn is_usable(pose: &Pose) -> bool {
    [pose.position.x, pose.position.y, pose.heading].iter().all(|value| value.abs() < FARTHEST)
}

/// A position from satellites or beacons: noisy, but without drift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    /// Where it puts the reference point.
    pub position: Point,
    /// The standard deviation of each coordinate.
    pub noise: f64,
}

impl Fix {
    /// Whether its numbers are usable.
    pub fn is_usable(&self) -> bool {
        is_finite(self.position) && self.position.coords.amax() < FARTHEST && (0.0..1e6).contains(&self.noise)
    }
}

/// What the robot is asked to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    /// To go to a place.
    Goal(Goal),
    /// To do as a rider's joystick says. Each part is from -1 to 1, and both are 0 once it is let go.
    Joystick {
        /// The share of the top speed.
        forward: f64,
        /// The share of the top turn rate, positive to the left.
        turn: f64,
    },
    /// As the joystick, but at no more than [`CREEP_SPEED`](crate::CREEP_SPEED), and even if a sensor or the odometry has
    /// failed. The rider is then responsible for what that sensor would have seen. Send it only on the rider's request.
    Creep {
        /// From -1 to 1.
        forward: f64,
        /// From -1 to 1, positive to the left.
        turn: f64,
    },
}

impl Intent {
    /// The goal, for a controller that takes no joystick.
    pub fn goal(self) -> Result<Goal, Fault> {
        let is_size = |size: f64| (0.0..FARTHEST).contains(&size);
        match self {
            Self::Goal(goal)
                if [goal.at.x.abs(), goal.at.y.abs(), goal.tolerance].into_iter().all(is_size)
                    && goal.heading.is_none_or(|it| is_size(it.angle.abs()) && is_size(it.tolerance)) =>
            {
                Ok(goal)
            }
            _ => Err(Fault::Intent),
        }
    }
}

/// A place to bring the reference point to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// Where it is.
    pub at: Point,
    /// How near is near enough.
    pub tolerance: f64,
    /// Which way the body must face there, if that matters.
    pub heading: Option<GoalHeading>,
}

/// Which way a body must face at its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GoalHeading {
    /// In radians.
    pub angle: f64,
    /// How many radians it may be off.
    pub tolerance: f64,
}

impl Goal {
    /// A goal at which any heading will do.
    pub const fn new(at: Point, tolerance: f64) -> Self {
        Self { at, tolerance, heading: None }
    }

    /// The same goal, with a heading.
    #[must_use]
    pub const fn facing(self, angle: f64, tolerance: f64) -> Self {
        Self { heading: Some(GoalHeading { angle, tolerance }), ..self }
    }

    /// Whether a pose is within the tolerances.
    pub fn is_met_by(&self, pose: Pose) -> bool {
        (self.at - pose.position).norm() <= self.tolerance
            && self
                .heading
                .is_none_or(|heading| wrap(pose.heading - heading.angle).abs() <= heading.tolerance)
    }
}

/// A command, and why it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// For the wheels.
    pub command: Twist,
    /// What the controller meant to do.
    pub reason: Reason,
    /// Whether the guard passed, slowed or stopped the command.
    pub guarded: Guarded,
    /// The place that it steers for, in the frame of the odometry.
    pub subgoal: Option<Point>,
    /// Something that it has just found out about the robot, and that its user should hear of. Each comes once.
    pub notice: Option<Notice>,
}

impl Decision {
    /// A decision that no guard has seen, with no sub-goal.
    pub fn new(command: Twist, reason: Reason) -> Self {
        Self { command, reason, guarded: Guarded::Unguarded, subgoal: None, notice: None }
    }

    /// A decision to come to rest.
    pub fn stop(reason: Reason) -> Self {
        Self::new(Twist::STOP, reason)
    }

    /// The reason and the guard's verdict in one word.
    pub fn state(&self) -> State {
        match self.reason {
            Reason::Arrived => State::Arrived,
            Reason::Unreachable => State::Unreachable,
            Reason::Planning
            | Reason::Waiting
            | Reason::Released
            | Reason::Blocked
            | Reason::Blind
            | Reason::Fault(_) => State::Waiting,
            _ if self.guarded == Guarded::Stopped => State::Waiting,
            _ => State::Driving,
        }
    }
}
