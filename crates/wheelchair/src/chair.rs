//! The default chair: the paper's behaviours and network, steering for a pilot's sub-goals.
//!
//! The pilot is the fourth behaviour: it manoeuvres where the body's shape matters, and its guard runs last.

use std::sync::Arc;

use fuzzy_core::Engine;
use wayfold_control::{Controller, Decision, Intent, Observation, Rig};
use wayfold_geom::{Point, heading};
use wayfold_navigate::{Lead, LiveField, Manner, Memory, Pilot};

use crate::assist::assist;
use crate::behaviours::{Blend, Ranges, Situation, Weights};
use crate::coordinator::coordinate;
use crate::trap::Trap;

/// The blend may lead the chair this far off the sub-goal's bearing. Past it, seeking alone brings the chair back.
const LEASH: f64 = 25f64.to_radians();

/// Takes a rider to a goal, or goes where the joystick says as far as that is safe.
///
/// It is not a certified medical device.
#[derive(Clone, Debug)]
pub struct Wheelchair {
    pilot: Pilot,
    trap: Trap,
    blend: Option<Blend>,
}

impl Wheelchair {
    /// A chair that has seen nothing yet.
    pub fn new(rig: Rig) -> Self {
        Self::knowing(rig, None)
    }

    /// A chair that plans on a map, and deals with what that lacks. Poses and goals are in the map's coordinates.
    pub fn on_map(rig: Rig, map: impl Into<Arc<LiveField>>) -> Self {
        Self::knowing(rig, Some(map.into()))
    }

    fn knowing(rig: Rig, map: Option<Arc<LiveField>>) -> Self {
        Self { pilot: Pilot::new(rig, Manner::Gentle, map), trap: Trap::default(), blend: None }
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
        if let Some(blend) = &self.blend {
            blend.explain(each);
        }
    }
}

impl Controller for Wheelchair {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.blend = None;
        if let Intent::Joystick { forward, turn } = observation.intent {
            return self.pilot.watch(observation, |nearby| assist(nearby, forward, turn));
        }
        let mut is_trapped = false;
        let decision = self.pilot.step(observation, |lead| {
            let (blend, is_leashed) = blend(lead);
            // The flag asks for a new plan, and is lowered at once. The network never sees it, so avoiding stays on.
            is_trapped = self.trap.rises(lead.distance);
            if blend.weights == Weights::SEEK && !is_trapped {
                self.trap.rearm();
            }
            let mut decision = self.blend.insert(blend).decision();
            decision.command.speed = decision.command.speed.min(lead.speed);
            decision.weights.take_if(|_| is_leashed);
            decision
        });
        if is_trapped {
            self.pilot.replan();
        }
        decision
    }
}

/// Also whether the network was overruled.
fn blend(lead: &Lead<'_>) -> (Blend, bool) {
    let (rig, soon, bearing) = (lead.nearby.rig, lead.nearby.soon.axes(), heading(lead.subgoal.coords));
    let mut ranges = Ranges::clear(rig);
    // What lies beyond the sub-goal is not in the way.
    let within = lead.subgoal.coords.norm() + rig.robot().footprint.reach();
    let surfaces = lead.nearby.surfaces.iter().map(|&point| soon.to_body(point));
    surfaces.filter(|point| point.coords.norm() < within).for_each(|point| ranges.add(point));
    let situation = Situation { ranges, distance: lead.distance, bearing };
    let blend = coordinate(rig.dynamics(), &situation, false);
    let strays = bearing.abs() > LEASH
        && blend.twist.turn_rate * bearing.signum() < rig.dynamics().max_turn_rate / 4.0;
    (if strays { Blend::new(rig.dynamics(), &situation, Weights::SEEK) } else { blend }, strays)
}
