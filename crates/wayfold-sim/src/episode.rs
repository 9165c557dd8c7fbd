//! Whole episodes: one, or many on every core.

use std::time::Instant;

use crate::scene::Scene;
use rayon::prelude::*;
use wayfold_control::{Controller, Observation};
use wayfold_map::Mover;

use crate::{Metrics, Simulation, Status, Step, StepTimes, Touch};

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
