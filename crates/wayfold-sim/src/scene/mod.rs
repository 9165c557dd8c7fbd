//! What the simulator plays: a robot, a world and a task. `wayfold-formats` reads scenes from files.

mod arm;
mod flaws;

use std::sync::Arc;

pub use arm::ArmScene;
pub use flaws::{Flaws, Localiser};
use wayfold_control::{Goal, Intent, Rig};
use wayfold_geom::{Point, Pose};
use wayfold_map::{Field, LiveField, Mover, Obstacle};

/// The control period of a scene's file that gives none, in seconds.
pub const PERIOD: f64 = 0.05;

/// A robot, a world and a task. A navigator may be given `rig` and `map`, and nothing else.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The robot and its sensor.
    pub rig: Rig,
    /// What the robot knows beforehand. It is part of the true world too.
    pub map: Option<Arc<LiveField>>,
    /// Those parts of the map that no sensor sees.
    pub keepouts: Option<Arc<Keepouts>>,
    /// Fixed things that the robot learns of only through its sensor.
    pub obstacles: Vec<Obstacle>,
    /// Things that move.
    pub movers: Vec<Mover>,
    /// Where the robot stands at time 0.
    pub start: Pose,
    /// Where the episode ends. Without one it runs to the time limit.
    pub goal: Option<Goal>,
    /// To be passed in order before the goal, each within its own tolerance.
    pub via: Vec<Goal>,
    /// A rider's script, in order of time. If there is one, the navigator is not told the goal.
    pub joystick: Vec<Push>,
    /// From this time on, the joystick asks to [creep](Intent::Creep).
    pub creep_from: Option<f64>,
    /// In seconds.
    pub time_limit: f64,
    /// Of all that is random.
    pub seed: u64,
    /// The share of the first sensor's echoes that are missed, and read as silence.
    pub miss_rate: f64,
    /// Those of the sensors after the first, in the rig's order. One that is left out misses none.
    pub other_miss_rates: Vec<f64>,
    /// What the hardware does that the navigator is not told of.
    pub flaws: Flaws,
    /// How the robot's own idea of its pose goes wrong.
    pub odometry: Odometry,
    /// Position fixes, if the robot gets any.
    pub fixes: Option<Fixes>,
    /// Spans of time in which something fails.
    pub outages: Vec<Outage>,
}

/// A map's keep-outs. To enter one is a collision, but sensors look over them.
#[derive(Clone, Debug)]
pub struct Keepouts {
    /// The keep-outs, as the obstacles of this field.
    pub area: Field,
    /// The map without them.
    pub rest: Field,
}

impl Scene {
    /// An empty world with perfect sensing, in which the robot has 100 s to come within 0.3 m of its goal.
    pub fn new(rig: Rig, start: Pose, goal: Option<Point>) -> Self {
        Self {
            rig,
            map: None,
            keepouts: None,
            obstacles: Vec::new(),
            movers: Vec::new(),
            start,
            goal: goal.map(|at| Goal::new(at, Self::GOAL_TOLERANCE)),
            via: Vec::new(),
            joystick: Vec::new(),
            creep_from: None,
            time_limit: 100.0,
            seed: 0,
            miss_rate: 0.0,
            other_miss_rates: Vec::new(),
            flaws: Flaws::default(),
            odometry: Odometry::default(),
            fixes: None,
            outages: Vec::new(),
        }
    }

    /// Unless another is given.
    pub const GOAL_TOLERANCE: f64 = 0.3;

    /// That of a sensor, by its number in the rig.
    pub fn miss_rate_of(&self, sensor: usize) -> f64 {
        sensor
            .checked_sub(1)
            .map_or(self.miss_rate, |other| self.other_miss_rates.get(other).copied().unwrap_or(0.0))
    }

    /// The via points, and then the goal.
    pub fn stops(&self) -> impl Iterator<Item = Goal> {
        self.via.iter().copied().chain(self.goal)
    }

    /// What the robot is asked to do at a `time` when it has `passed` this many of its stops.
    pub fn intent(&self, time: f64, passed: usize) -> Intent {
        let begun = self.joystick.partition_point(|push| push.time <= time + ROUNDING);
        match (self.joystick[..begun].last(), self.via.get(passed).copied().or(self.goal)) {
            (Some(push), _) if self.creep_from.is_some_and(|from| from <= time + ROUNDING) => {
                Intent::Creep { forward: push.forward, turn: push.turn }
            }
            (Some(push), _) => Intent::Joystick { forward: push.forward, turn: push.turn },
            (None, Some(goal)) if self.joystick.is_empty() => Intent::Goal(goal),
            (None, _) => Intent::Joystick { forward: 0.0, turn: 0.0 },
        }
    }

    /// Whether this has failed at that time.
    pub fn suffers(&self, kind: OutageKind, time: f64) -> bool {
        let covers = |outage: &Outage| (outage.from..outage.to).contains(&(time + ROUNDING));
        self.outages.iter().any(|outage| outage.kind == kind && covers(outage))
    }
}

/// A whole number of periods may come out just short of the time that was typed.
const ROUNDING: f64 = 1e-9;

/// Where the joystick is held from some time on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Push {
    /// When it is moved there.
    pub time: f64,
    /// From -1 to 1.
    pub forward: f64,
    /// From -1 to 1, positive to the left.
    pub turn: f64,
}

/// The errors of dead reckoning. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Odometry {
    /// The share by which distances are overstated.
    pub distance_error: f64,
    /// The share by which turns are overstated.
    pub turn_error: f64,
    /// A steady false turn to the left, in radians a metre.
    pub drift: f64,
    /// The standard deviation of a random false turn over one metre, in radians.
    pub noise: f64,
}

/// Positions from satellites or beacons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fixes {
    /// How many come each second.
    pub rate: f64,
    /// The standard deviation of each coordinate.
    pub noise: f64,
}

/// A failure over a span of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outage {
    /// What fails.
    pub kind: OutageKind,
    /// When it begins.
    pub from: f64,
    /// When it is over, which may be never: infinity.
    pub to: f64,
}

/// What can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutageKind {
    /// No new scan comes, and the last one ages.
    StaleScan,
    /// Every range is NaN.
    NanReadings,
    /// The scan has no ranges.
    MissingReadings,
    /// There is no pose, and no fix.
    LostPosition,
}
