//! The default navigator: the fuzzy stage, steering for a pilot's sub-goals.

use wayfold_control::{Controller, Decision, Observation, Rig};
use wayfold_navigate::{Lead, Manner, Memory, Pilot};

use crate::Steering;

/// The wave has chosen the way, so the fuzzy stage only trims the direction by up to this.
const LATITUDE: f64 = 0.35;

/// Reaches a goal through unknown clutter, traps and people, with a memory and a guard.
#[derive(Clone, Debug)]
pub struct Navigator {
    pilot: Pilot,
}

impl Navigator {
    /// A navigator that has seen nothing yet.
    pub fn new(rig: Rig) -> Self {
        Self { pilot: Pilot::new(rig, Manner::Brisk) }
    }

    /// The map that it has made.
    pub fn memory(&self) -> &Memory {
        self.pilot.memory()
    }
}

impl Controller for Navigator {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.pilot.step(observation, steer)
    }
}

fn steer(lead: &Lead<'_>) -> Decision {
    let (mut steering, soon) = (Steering::new(lead.nearby.rig, lead.subgoal), lead.nearby.soon.axes());
    let ahead = lead.nearby.surfaces.iter().map(|&point| soon.to_body(point));
    ahead
        .filter(|point| point.coords.dot(&lead.subgoal.coords) > 0.0)
        .for_each(|point| steering.avoid(point));
    steering.decide(LATITUDE, lead.speed).unwrap_or_else(|| steering.squeeze(lead.speed))
}
