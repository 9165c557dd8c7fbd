//! The default navigator: the fuzzy stage, steering for a pilot's sub-goals.

use std::sync::Arc;

use fuzzy_core::Engine;
use wayfold_control::{Controller, Decision, Observation, Rig};
use wayfold_geom::Point;
use wayfold_navigate::{Guidance, LiveField, Manner, Mover, OccupancyGrid, Pilot, Route};

use crate::speed::SPEED;
use crate::steering::{Choice, Steering};

/// The planner has chosen the path, so the fuzzy stage only trims the direction by up to this.
const LATITUDE: f64 = 0.35;

/// Reaches a goal through unknown clutter, traps and people, with an occupancy grid, recoveries and a guard.
#[derive(Clone, Debug)]
#[doc(alias = "local planner", alias = "progress checker", alias = "recovery")]
pub struct Navigator {
    pilot: Pilot,
    choice: Option<Choice>,
}

impl Navigator {
    /// A navigator that has seen nothing yet.
    pub fn new(rig: Rig) -> Self {
        Self::knowing(rig, None)
    }

    /// A navigator that plans on a map, and deals with what that lacks. Goals are in the map's coordinates.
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

    /// Calls `each` with the name, the engine and the inputs of every rule table that the last step used.
    /// [`Engine::explain`] then tells which rules fired.
    pub fn explain(&self, each: impl FnMut(&str, &Engine<'_>, &[f64])) {
        Choice::explain(self.choice, &SPEED, each);
    }
}

impl Controller for Navigator {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.choice = None;
        self.pilot.step(observation, |guidance| steer(guidance, &mut self.choice))
    }
}

fn steer(guidance: &Guidance<'_>, choice: &mut Option<Choice>) -> Decision {
    let (mut steering, soon) =
        (Steering::new(guidance.nearby.rig, guidance.subgoal), guidance.nearby.soon.axes());
    let ahead = guidance.nearby.surfaces.iter().map(|&point| soon.to_body(point));
    ahead
        .filter(|point| point.coords.dot(&guidance.subgoal.coords) > 0.0)
        .for_each(|point| steering.avoid(point));
    steering.drive(*choice.insert(steering.choose(LATITUDE).unwrap_or(steering.straight())), guidance.speed)
}
