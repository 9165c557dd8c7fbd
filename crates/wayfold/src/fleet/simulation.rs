//! Plays a fleet's shift, with all its vehicles or with fewer.

use std::ops::ControlFlow;

use rayon::prelude::*;
use wayfold_fleet::shift::{Outcome, Shift, Status};

use super::setup::Fleet;

/// How many sizes of fleet are compared, at most.
const SIZES: usize = 8;

/// A shift that has been played.
#[derive(Clone, Debug)]
pub struct Simulation<'a> {
    /// Who played it.
    pub fleet: &'a Fleet,
    /// What came of it.
    pub outcome: Outcome,
    /// The same shift with fewer vehicles, if that was [asked for](Self::with_sizes). The last has them all.
    pub sizes: Vec<Size>,
}

/// What the first few vehicles of a fleet would do by themselves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Size {
    /// How many.
    pub vehicles: usize,
    /// As [`Outcome::tasks_an_hour`].
    pub tasks_an_hour: f64,
    /// As [`Outcome::waiting_share`].
    pub waiting_share: f64,
    /// Whether they did all the tasks.
    pub is_done: bool,
}

impl Fleet {
    /// Plays the scene's shift.
    pub fn simulate(&self) -> Simulation<'_> {
        self.simulate_until(|| ControlFlow::Continue(()))
    }

    /// The same without the traces, which a long shift has no room for. Its pictures show no vehicles.
    pub fn simulate_briefly(&self) -> Simulation<'_> {
        let mut shift = self.shift();
        shift.keeps_traces = false;
        self.simulate_shift(&shift, || ControlFlow::Continue(()))
    }

    /// Plays the scene's shift, but ends it as at its time limit once `poll` breaks.
    pub fn simulate_until(&self, poll: impl FnMut() -> ControlFlow<()>) -> Simulation<'_> {
        self.simulate_shift(&self.shift(), poll)
    }

    fn simulate_shift(&self, shift: &Shift, mut poll: impl FnMut() -> ControlFlow<()>) -> Simulation<'_> {
        let outcome = shift
            .play_with(self.coordinator(), |it| poll().is_continue().then(|| it.update()))
            .expect("the tasks were checked, and simulated vehicles report truly");
        Simulation { fleet: self, outcome, sizes: Vec::new() }
    }
}

impl Simulation<'_> {
    /// Plays the shift again with fewer vehicles, on every thread. A fleet that lacks a type that some task needs is left out.
    #[must_use]
    pub fn with_sizes(self) -> Self {
        let (members, mut shift) = (&self.fleet.members, self.fleet.shift());
        shift.keeps_traces = false;
        let mut counts: Vec<_> = (1..SIZES)
            .map(|it| (members.len() * it).div_ceil(SIZES))
            .filter(|&it| it < members.len())
            .collect();
        counts.dedup();
        let play = |&count: &usize| {
            Some(Size::of(&shift.play(self.fleet.coordinator_of(&members[..count]).ok()?).ok()?))
        };
        let sizes = counts.par_iter().filter_map(play).chain([Size::of(&self.outcome)]).collect();
        Self { sizes, ..self }
    }

    /// The largest of the sizes up to which each further vehicle adds at least half of what one of the first does.
    pub fn worthwhile(&self) -> Option<Size> {
        let first = self.sizes.first()?;
        // The size with the greatest gain, if a vehicle costs that half.
        let gain = |it: &Size| {
            it.tasks_an_hour - 0.5 * first.tasks_an_hour * it.vehicles as f64 / first.vehicles as f64
        };
        self.sizes.iter().copied().max_by(|a, b| a.is_done.cmp(&b.is_done).then(gain(a).total_cmp(&gain(b))))
    }
}

impl Size {
    fn of(outcome: &Outcome) -> Self {
        Self {
            vehicles: outcome.vehicles.len(),
            tasks_an_hour: outcome.tasks_an_hour(),
            waiting_share: outcome.waiting_share(),
            is_done: outcome.status == Status::Done,
        }
    }
}
