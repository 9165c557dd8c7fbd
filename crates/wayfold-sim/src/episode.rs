//! Whole episodes: one, or many on every core.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::time::Duration;

use crate::scene::Scene;
use rayon::prelude::*;
use wayfold_control::{Controller, Decision, Observation};
use wayfold_map::Mover;

use crate::stopwatch::timed;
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
    /// How long the controller alone took by the wall clock, with the feature `timing`.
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
    let ControlFlow::Continue(episode) = run_until(scene, controller, |step, observation, controller| {
        watch(step, observation, controller);
        ControlFlow::<Infallible>::Continue(())
    });
    episode
}

/// Plays a scene to its end, or until `watch` returns `Break`. `watch` gets each step, its observation and the controller.
pub fn run_until<C: Controller + ?Sized, B>(
    scene: &Scene,
    controller: &mut C,
    mut watch: impl FnMut(&Step, &Observation<'_>, &C) -> ControlFlow<B>,
) -> ControlFlow<B, Episode> {
    let mut recording = Recording::new(scene);
    while recording.simulation.status().is_none() {
        let observation = recording.simulation.observation();
        let decision = recording.held().unwrap_or_else(|| {
            let (decision, took) = timed(|| controller.step(&observation));
            recording.times.push(took);
            decision
        });
        watch(&Step { decision: Some(decision), ..recording.simulation.state() }, &observation, controller)?;
        recording.record(decision);
    }
    ControlFlow::Continue(recording.finish().expect("it has a status"))
}

/// A [`Simulation`] that records its steps, for callers who run the loop themselves and want the [`Episode`].
#[derive(Clone)]
pub struct Recording<'a> {
    scene: &'a Scene,
    simulation: Simulation<'a>,
    steps: Vec<Step>,
    times: Vec<Duration>,
}

impl<'a> Recording<'a> {
    /// The scene at time 0.
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, simulation: Simulation::new(scene), steps: Vec::new(), times: Vec::new() }
    }

    /// To observe, and to ask for the status.
    pub fn simulation(&self) -> &Simulation<'a> {
        &self.simulation
    }

    /// Sends a decision that `took` so long to make. One period passes, and any more for which the controller is late.
    pub fn advance(&mut self, decision: Decision, took: Duration) {
        self.times.push(took);
        self.record(decision);
        while let Some(held) = self.held().filter(|_| self.simulation.status().is_none()) {
            self.record(held);
        }
    }

    /// The last decision, if the controller is late.
    fn held(&self) -> Option<Decision> {
        self.steps.last()?.decision.filter(|_| self.simulation.is_late())
    }

    fn record(&mut self, decision: Decision) {
        self.steps.push(Step { decision: Some(decision), ..self.simulation.state() });
        self.simulation.advance(&decision);
    }

    /// The episode, if it is over.
    pub fn finish(self) -> Option<Episode> {
        let Self { scene, simulation, mut steps, times } = self;
        let status = simulation.status()?;
        steps.push(simulation.state());
        let metrics = Metrics::of(&steps, scene.rig.dynamics().period, simulation.judge.excused_contacts);
        let (has_hit_fixed, movers) = (simulation.judge.has_hit_fixed, simulation.crowd.as_walked(scene));
        let touches = simulation.judge.touches;
        Some(Episode {
            status,
            steps,
            has_hit_fixed,
            movers,
            touches,
            metrics,
            step_us: StepTimes::of(times),
        })
    }
}

/// Plays scenes on every core, each with a controller of its own. The episodes are in the scenes' order.
pub fn run_all<C: Controller + ?Sized>(
    scenes: &[Scene],
    make: impl Fn(&Scene) -> Box<C> + Sync,
) -> Vec<Episode> {
    scenes.par_iter().with_max_len(1).map(|scene| run(scene, &mut *make(scene))).collect()
}
