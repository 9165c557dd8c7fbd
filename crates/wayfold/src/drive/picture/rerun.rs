//! Simulates a drive a second time. An episode does not keep its scans, but the same scene and decisions give the same
//! scans again.

use wayfold_control::Observation;
use wayfold_sim::{Simulation, Step};

use crate::drive::Drive;

pub struct Rerun<'a> {
    simulation: Simulation<'a>,
    steps: &'a [Step],
    played: usize,
}

impl<'a> Rerun<'a> {
    pub fn of(drive: &'a Drive<'_>) -> Self {
        Self { simulation: Simulation::new(&drive.source.scene), steps: &drive.episode.steps, played: 0 }
    }

    /// What there was to observe at a step, unless the navigator was late for it. Steps must be asked for in order.
    pub fn observation(&mut self, index: usize) -> Option<Observation<'_>> {
        let since = &self.steps[std::mem::replace(&mut self.played, index)..index];
        since.iter().filter_map(|step| step.decision).for_each(|decision| self.simulation.advance(&decision));
        (!self.simulation.is_late()).then(|| self.simulation.observation())
    }
}
