//! Whole episodes: one, or many on every core.

use std::time::Instant;

use crate::scene::Scene;
use rayon::prelude::*;
use wayfold_control::{Controller, Decision, HitchAngles, Observation, Twist};
use wayfold_geom::{Point, Pose};
use wayfold_map::Mover;

use crate::{FARTHEST_CLEARANCE, Metrics, Simulation, StepTimes, Touch};

/// How an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The robot passed every via point and came to the goal.
    Reached,
    /// It touched something, and was to blame.
    Collided,
    /// The time ran out first, or the controller takes no joystick and was given one.
    Stuck,
    /// The controller said that the goal is shut off, and stopped.
    Unreachable,
    /// A scene without a goal ran to its time limit.
    Finished,
}

impl Status {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reached => "reached",
            Self::Collided => "collided",
            Self::Stuck => "stuck",
            Self::Unreachable => "unreachable",
            Self::Finished => "finished",
        }
    }

    /// Whether the robot did all that the scene asked.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Reached | Self::Finished)
    }
}

/// The state between two periods, and what the controller then decided.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// From the start.
    pub time: f64,
    /// The true pose. Its heading does not wrap.
    pub pose: Pose,
    /// Those of its trailers.
    pub hitch_angles: HitchAngles,
    /// Where odometry puts the robot.
    pub estimate: Pose,
    /// What the robot did in the period just ended.
    pub twist: Twist,
    /// From the body to the nearest thing, up to [`FARTHEST_CLEARANCE`].
    pub clearance: f64,
    /// There is none once the episode is over.
    pub decision: Option<Decision>,
}

impl Step {
    /// A step of a robot outside the simulator, with nothing known to be near it.
    pub fn new(time: f64, pose: Pose, estimate: Pose, twist: Twist, decision: Decision) -> Self {
        Self {
            time,
            pose,
            hitch_angles: HitchAngles::default(),
            estimate,
            twist,
            clearance: FARTHEST_CLEARANCE,
            decision: Some(decision),
        }
    }

    /// Where the decision's sub-goal is in the true world.
    pub fn subgoal(&self) -> Option<Point> {
        Some(self.pose.to_world(self.estimate.to_body(self.decision?.subgoal?)))
    }
}

/// All that happened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Episode {
    /// How it ended.
    pub status: Status,
    /// One for time 0, and one for the end of each period.
    pub steps: Vec<Step>,
    /// Whether it ended by touching something that does not move.
    pub has_hit_fixed: bool,
    /// The scene's. Those that give way have the tracks that they really took.
    pub movers: Vec<Mover>,
    /// In the order in which they began.
    pub touches: Vec<Touch>,
    /// What the ride was like.
    pub metrics: Metrics,
    /// How long the controller alone took, by the wall clock.
    pub step_us: StepTimes,
}

/// Plays a scene to its end.
pub fn run(scene: &Scene, controller: &mut (impl Controller + ?Sized)) -> Episode {
    run_watched(scene, controller, |_, _| {})
}

/// Plays a scene, and shows `watch` each step with the observation that its decision came from.
pub fn run_watched(
    scene: &Scene,
    controller: &mut (impl Controller + ?Sized),
    mut watch: impl FnMut(&Step, &Observation<'_>),
) -> Episode {
    play(scene, controller, |step, observation, _| watch(step, observation))
}

/// Plays a scene, and notes something of the controller after each of its decisions.
pub fn run_noting<C: Controller + ?Sized, T>(
    scene: &Scene,
    controller: &mut C,
    note: impl Fn(&C) -> T,
) -> (Episode, Vec<T>) {
    let mut notes = Vec::new();
    (play(scene, controller, |_, _, controller| notes.push(note(controller))), notes)
}

fn play<C: Controller + ?Sized>(
    scene: &Scene,
    controller: &mut C,
    mut watch: impl FnMut(&Step, &Observation<'_>, &C),
) -> Episode {
    let (mut simulation, mut steps, mut times) = (Simulation::new(scene), Vec::new(), Vec::new());
    let status = loop {
        if let Some(status) = simulation.status() {
            break status;
        }
        let (observation, began) = (simulation.observation(), Instant::now());
        let held = steps.last().and_then(|step: &Step| step.decision).filter(|_| simulation.is_late());
        let decision = held.unwrap_or_else(|| controller.step(&observation));
        times.extend(held.is_none().then(|| began.elapsed()));
        let step = Step { decision: Some(decision), ..simulation.state() };
        watch(&step, &observation, controller);
        steps.push(step);
        simulation.advance(&decision);
    };
    steps.push(simulation.state());
    let metrics = Metrics::of(&steps, scene.rig.dynamics().period, simulation.judge.excused_contacts);
    let (has_hit_fixed, movers) = (simulation.judge.has_hit_fixed, simulation.crowd.as_walked(scene));
    let touches = simulation.judge.touches;
    Episode { status, steps, has_hit_fixed, movers, touches, metrics, step_us: StepTimes::of(times) }
}

/// Plays scenes on every core, each with a controller of its own. The episodes are in the scenes' order.
pub fn run_all<C: Controller + ?Sized>(
    scenes: &[Scene],
    make: impl Fn(&Scene) -> Box<C> + Sync,
) -> Vec<Episode> {
    scenes.par_iter().with_max_len(1).map(|scene| run(scene, &mut *make(scene))).collect()
}
