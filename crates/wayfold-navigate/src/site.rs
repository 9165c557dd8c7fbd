//! What a map asks of the robot however it is driven: to keep off its walls, and to its speed zones.

use std::sync::Arc;

use grid_planner::{LiveField, SpeedZone};
use wayfold_control::{Rig, Twist};
use wayfold_geom::Point;

use crate::Memory;
use crate::perception::Locator;

/// In seconds: how often walls are laid again among fixes.
const BETWEEN_LAYINGS: f64 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Site {
    map: Option<Arc<LiveField>>,
    next_laying: f64,
    /// Whether the memory holds the walls nearby.
    pub knows_walls: bool,
    /// The robot's own, or less in and near a zone.
    pub top_speed: f64,
}

impl Site {
    pub fn new(rig: &Rig, map: Option<Arc<LiveField>>) -> Self {
        Self { map, next_laying: 0.0, knows_walls: true, top_speed: rig.dynamics().max_speed }
    }

    /// Copies the walls round a place into the memory.
    pub fn lay_walls(&mut self, rig: &Rig, memory: &mut Memory, locator: &Locator, place: Point, time: f64) {
        let Some(map) = &self.map else { return };
        // A car plans by its odometry alone.
        if !locator.has_fixes() || rig.dynamics().car.is_some() {
            self.knows_walls = memory.add_walls(map, place);
        } else if time >= self.next_laying {
            memory.replace_walls(map, locator.origin(), 3.0 * locator.doubt(), place);
            (self.next_laying, self.knows_walls) = (time + BETWEEN_LAYINGS, true);
        }
    }

    /// The command, on the same arc, within the top speed.
    pub fn slow(&self, rig: &Rig, command: Twist) -> Twist {
        if self.top_speed < rig.dynamics().max_speed { command.at_most(self.top_speed) } else { command }
    }

    /// Finds the speed from which `braking` brings the robot down to each zone's limit before any of its body is there.
    /// That goes by the distance alone, as the robot may turn towards a zone at any time.
    pub fn heed_zones(&mut self, rig: &Rig, locator: &Locator, place: Point, braking: f64) {
        let (limits, place) = (rig.dynamics(), locator.to_fixes(place));
        let late = 2.0 * limits.max_speed * (limits.lag() + limits.period);
        let lead = rig.robot().footprint.reach() + 2.0 * locator.doubt() + late;
        let allowed = |zone: &SpeedZone| {
            let run = (zone.area.clearance(place) - lead).max(0.0);
            (zone.limit.speed(limits.max_speed).powi(2) + 2.0 * braking * run).sqrt()
        };
        let zones = self.map.iter().flat_map(|map| map.speed_zones());
        self.top_speed = zones.map(allowed).fold(limits.max_speed, f64::min);
    }
}
