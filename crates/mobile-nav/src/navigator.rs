//! The default navigator: the fuzzy stage, steering for a pilot's sub-goals.

use std::sync::Arc;

use fuzzy_core::Engine;
use wayfold_control::{Controller, Decision, Observation, Rig};
use wayfold_geom::Point;
use wayfold_navigate::{Lead, LiveField, Manner, Memory, Pilot};

use crate::steering::{Choice, Steering};

/// The wave has chosen the way, so the fuzzy stage only trims the direction by up to this.
const LATITUDE: f64 = 0.35;

/// Reaches a goal through unknown clutter, traps and people, with a memory and a guard.
#[derive(Clone, Debug)]
pub struct Navigator {
    pilot: Pilot,
    choice: Option<Choice>,
}

impl Navigator {
    /// A navigator that has seen nothing yet.
    pub fn new(rig: Rig) -> Self {
        Self::knowing(rig, None)
    }

    /// A navigator that plans on a map, and deals with what that lacks. Poses and goals are in the map's coordinates.
    pub fn on_map(rig: Rig, map: impl Into<Arc<LiveField>>) -> Self {
        Self::knowing(rig, Some(map.into()))
    }

    fn knowing(rig: Rig, map: Option<Arc<LiveField>>) -> Self {
        Self { pilot: Pilot::new(rig, Manner::Brisk, map), choice: None }
    }

    /// What is left of its route on the map that it was given, as points.
    pub fn route(&self) -> Vec<Point> {
        self.pilot.route()
    }

    /// The map that it has made.
    pub fn memory(&self) -> &Memory {
        self.pilot.memory()
    }

    /// Calls `each` with the name, the engine and the inputs of every rule table that the last step used.
    /// [`Engine::explain`] then tells which rules fired.
    pub fn explain(&self, each: impl FnMut(&str, &Engine<'_>, &[f64])) {
        Choice::explain(self.choice, each);
    }
}

impl Controller for Navigator {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.choice = None;
        self.pilot.step(observation, |lead| steer(lead, &mut self.choice))
    }
}

fn steer(lead: &Lead<'_>, choice: &mut Option<Choice>) -> Decision {
    let (mut steering, soon) = (Steering::new(lead.nearby.rig, lead.subgoal), lead.nearby.soon.axes());
    let ahead = lead.nearby.surfaces.iter().map(|&point| soon.to_body(point));
    ahead
        .filter(|point| point.coords.dot(&lead.subgoal.coords) > 0.0)
        .for_each(|point| steering.avoid(point));
    steering.drive(*choice.insert(steering.choose(LATITUDE).unwrap_or(steering.straight())), lead.speed)
}
