//! What a controller is given each period, and what it answers.

use wayfold_geom::{Point, Pose, is_finite};

use crate::{Fault, Guarded, Reason, Scan, Twist};

/// A deterministic state machine that drives one robot. It reads no clock, file or random source, so the same
/// observations give the same decisions.
pub trait Controller {
    /// Call it once each period, and send the decision's command to the wheels.
    fn step(&mut self, observation: &Observation<'_>) -> Decision;
}

/// All that a controller learns in one period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation<'a> {
    /// Where odometry puts the robot; none if the position is lost. It may drift, but should not jump.
    pub pose: Option<Pose>,
    /// What the wheels did in the period just ended.
    pub velocity: Twist,
    /// The sensor's ranges.
    pub scan: Scan<'a>,
    /// A position fix, if one came in this period. Once there has been one, the goal is in its coordinates.
    pub fix: Option<Fix>,
    /// What the robot is asked to do.
    pub intent: Intent,
}

/// A position from satellites or beacons: noisy, but without drift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    /// Where it puts the reference point.
    pub position: Point,
    /// The standard deviation of each coordinate.
    pub noise: f64,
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
}

impl Intent {
    /// The goal, for a controller that takes no joystick.
    pub fn goal(self) -> Result<Goal, Fault> {
        match self {
            Self::Goal(goal) if is_finite(goal.at) && (0.0..f64::INFINITY).contains(&goal.tolerance) => {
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
}

/// A command, and why it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// For the wheels.
    pub command: Twist,
    /// What the controller meant to do.
    pub reason: Reason,
    /// What the guard made of that.
    pub guarded: Guarded,
    /// The place that it steers for, in the coordinates of the observation's pose.
    pub subgoal: Option<Point>,
    /// The name and weight of each behaviour, if behaviours were blended.
    pub weights: Option<[(&'static str, f64); 3]>,
}

impl Decision {
    /// A decision that no guard has seen, with no sub-goal or weights.
    pub fn new(command: Twist, reason: Reason) -> Self {
        Self { command, reason, guarded: Guarded::Unguarded, subgoal: None, weights: None }
    }

    /// A decision to come to rest.
    pub fn stop(reason: Reason) -> Self {
        Self::new(Twist::STOP, reason)
    }
}
