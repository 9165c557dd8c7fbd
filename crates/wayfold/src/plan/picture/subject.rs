//! What a picture shows.

use grid_planner::{Robot, Route, WaveCell};
use wayfold_formats::Map;

use crate::draw::SpeedZones;
use crate::plan::outcome::Outcome;
use crate::plan::router::Router;

/// More outcomes than this are drawn finer.
pub(super) const CROWD: usize = 30;

/// A map with outcomes on it. One is shown in full; of several, only the routes and their ends.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    pub(super) title: &'a str,
    pub(super) map: &'a Map,
    /// Of a robot that is a plain disc.
    pub(super) radius: f64,
    pub(super) robot: Option<&'a Robot>,
    pub(super) outcomes: &'a [Outcome],
    pub(super) cells: Vec<WaveCell>,
}

impl<'a> Picture<'a> {
    /// How many outcomes it shows. More would hide the map and one another.
    pub const MOST_DRAWN: usize = 500;

    /// A picture of what this router answered, under a title such as the map's file name.
    pub fn new(title: &'a str, router: &'a Router, outcomes: &'a [Outcome]) -> Self {
        let outcomes = &outcomes[..outcomes.len().min(Self::MOST_DRAWN)];
        Self {
            title,
            map: &router.map,
            radius: router.planner.radius(),
            robot: router.robot(),
            outcomes,
            cells: Vec::new(),
        }
    }

    /// A picture of one outcome with the wave's cells, zones and values: on the leg that is closed, or else the first.
    pub fn with_cells(title: &'a str, router: &'a Router, outcome: &'a Outcome) -> Self {
        Self { cells: router.wave_cells(outcome), ..Self::new(title, router, std::slice::from_ref(outcome)) }
    }

    pub(super) fn speed_zones(&self) -> SpeedZones<'_> {
        SpeedZones { zones: &self.map.speed_zones, robot: self.robot }
    }

    pub(super) fn only_outcome(&self) -> Option<&Outcome> {
        if let [outcome] = self.outcomes { Some(outcome) } else { None }
    }

    pub(super) fn only_route(&self) -> Option<&Route> {
        self.only_outcome()?.route()
    }

    /// The robot and its route, if that is what the picture shows.
    pub(super) fn drive(&self) -> Option<(&Robot, &Route)> {
        self.robot.zip(self.only_route())
    }

    /// How far the robot reaches from its reference point.
    pub(super) fn reach(&self) -> f64 {
        self.robot.map_or(self.radius, Robot::train_reach)
    }
}
