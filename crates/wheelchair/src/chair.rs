//! The default chair: the paper's behaviours and network, steering for a pilot's sub-goals.
//!
//! The pilot is the fourth behaviour: it manoeuvres where the body's shape matters, and its guard runs last.

use std::sync::Arc;

use fuzzy_core::Engine;
use wayfold_control::{Controller, Decision, Intent, Observation, Rig};
use wayfold_geom::{Point, heading};
use wayfold_navigate::{Guidance, LiveField, Manner, Mover, OccupancyGrid, Pilot, Route};

use crate::assist::{assist, creep};
use crate::behaviours::{Blend, Ranges, Rules, Situation, Weights};
use crate::coordinator::coordinate;
use crate::trap::Trap;

/// The blend may lead the chair this far off the sub-goal's bearing. Past it, seeking alone brings the chair back.
const MOST_STRAY: f64 = 25f64.to_radians();

/// In metres a second.
const WALKING_PACE: f64 = 0.9;

/// Takes a rider to a goal, or goes where the joystick says as far as that is safe.
///
/// It is not a certified medical device.
#[derive(Clone, Debug)]
#[doc(alias = "assisted teleop", alias = "shared control")]
pub struct Wheelchair {
    pilot: Pilot,
    trap: Trap,
    /// Of the last step, with whether the network was overruled.
    blend: Option<(Blend, bool)>,
}

impl Wheelchair {
    /// A chair that has seen nothing yet.
    pub fn new(rig: Rig) -> Self {
        Self::knowing(rig, None)
    }

    /// A chair that plans on a map, and deals with what that lacks. Goals are in the map's coordinates.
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

    /// Changes the map, with its keep-outs and zones, at any time. What has been sensed is kept.
    pub fn set_map(&mut self, map: Option<Arc<LiveField>>) {
        self.pilot.set_map(map);
    }

    /// Makes it drive this route before it heads for its goal, which should be the route's end. It drives to the route if it
    /// is not on it, and waits for what stands on it. None drops the route.
    pub fn set_route(&mut self, route: Option<&Route>) {
        self.pilot.set_route(route);
    }

    /// The obstacles that it tracks as moving, in the frame of the odometry.
    pub fn movers(&self) -> impl Iterator<Item = Mover> {
        self.pilot.movers()
    }

    /// The occupancy grid that it has made.
    #[doc(alias = "occupancy_grid", alias = "costmap")]
    pub fn memory(&self) -> &OccupancyGrid {
        self.pilot.occupancy()
    }

    /// The weights that the network gave the behaviours in the last step; none if they did not steer.
    pub fn weights(&self) -> Option<Weights> {
        self.blend.filter(|(_, is_overruled)| !is_overruled).map(|(blend, _)| blend.weights)
    }

    /// Calls `each` with the name, the engine and the inputs of every rule table that the last step used.
    /// [`Engine::explain`] then tells which rules fired.
    pub fn explain(&self, each: impl FnMut(&str, &Engine<'_>, &[f64])) {
        if let Some((blend, _)) = &self.blend {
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
        if let Intent::Creep { forward, turn } = observation.intent {
            return self.pilot.watch(observation, |nearby| creep(nearby, forward, turn));
        }
        let mut is_trapped = false;
        let decision = self.pilot.step(observation, |guidance| {
            let (blend, is_overruled) = blend(guidance);
            // The paper's trap flag only asks for a new plan here. The network never sees it, so avoiding stays on.
            is_trapped = self.trap.rises(guidance.distance);
            if blend.weights == Weights::SEEK && !is_trapped {
                self.trap.rearm();
            }
            let mut decision = self.blend.insert((blend, is_overruled)).0.decision();
            let (top, speed) = (guidance.nearby.rig.dynamics().max_speed, decision.command.speed);
            decision.command.speed =
                (speed / top * top.min(guidance.speed.max(WALKING_PACE))).min(guidance.speed);
            decision
        });
        if is_trapped {
            self.pilot.replan();
        }
        decision
    }
}

/// The blend for a sub-goal, and whether the network was overruled.
fn blend(guidance: &Guidance<'_>) -> (Blend, bool) {
    let (rig, soon, bearing) =
        (guidance.nearby.rig, guidance.nearby.soon.axes(), heading(guidance.subgoal.coords));
    // The rules are made for a walking pace, so a quicker chair uses the same distances. The pilot's speed limit makes
    // sure that it can stop.
    let mut ranges = Ranges::clear_at(rig, WALKING_PACE);
    // What lies beyond the sub-goal is not in the way.
    let within = guidance.subgoal.coords.norm() + rig.robot().footprint.reach();
    let surfaces = guidance.nearby.surfaces.iter().map(|&point| soon.to_body(point));
    surfaces.filter(|point| point.coords.norm() < within).for_each(|point| ranges.add(point));
    let situation = Situation { ranges, distance: guidance.distance, bearing };
    let blend = coordinate(Rules::PLAIN, rig.dynamics(), &situation, false);
    let strays = bearing.abs() > MOST_STRAY
        && blend.twist.turn_rate * bearing.signum() < rig.dynamics().max_turn_rate / 4.0;
    (if strays { Blend::new(rig.dynamics(), &situation, Weights::SEEK) } else { blend }, strays)
}
