//! What a layout is asked to do.

use grid_planner::{Pose, Robot, Side};
use wayfold_map::layout::VehicleType;

/// The vehicles, the stations and the rules for a layout.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Brief {
    /// From 1 to [`MOST_VEHICLES`](Self::MOST_VEHICLES).
    pub vehicles: Vec<Vehicle>,
    /// From 2 to [`MOST_STATIONS`](Self::MOST_STATIONS).
    pub stations: Vec<Workplace>,
    /// The side that traffic keeps to. By default it is the right.
    pub keep: Side,
    /// How many places to wait are wanted. There are fewer if there is no room. By default, one for every four stations.
    pub waiting_places: usize,
}

/// A vehicle type in one load state.
#[derive(Clone, Debug)]
pub struct Vehicle {
    /// Its name and load state.
    pub kind: VehicleType,
    /// Its body and limits in that state.
    pub robot: Robot,
}

/// A station that is to be joined.
#[derive(Clone, Debug, PartialEq)]
pub struct Workplace {
    /// No other station may have it.
    pub name: String,
    /// Of the vehicle while it is served.
    pub pose: Pose,
    /// How many metres are straight on the way in: negative in reverse, and 0 for none.
    pub approach: f64,
    /// The same on the way out. By default a vehicle goes back along its approach, if it can.
    pub depart: Option<f64>,
    /// The names of the vehicle types that serve it. If there are none, all do.
    pub served_by: Vec<String>,
}

impl Brief {
    /// Each load state counts as one.
    pub const MOST_VEHICLES: usize = 16;
    /// The work grows with the square of their number.
    pub const MOST_STATIONS: usize = 2000;
    pub(crate) const STATIONS_A_WAITING_PLACE: usize = 4;

    /// A brief with the default rules.
    pub fn new(vehicles: Vec<Vehicle>, stations: Vec<Workplace>) -> Self {
        Self {
            waiting_places: stations.len().div_ceil(Self::STATIONS_A_WAITING_PLACE),
            vehicles,
            stations,
            keep: Side::Right,
        }
    }
}

impl Vehicle {
    /// One whose load does not matter.
    pub fn new(name: &str, robot: Robot) -> Self {
        Self { kind: VehicleType { name: name.to_owned(), is_loaded: None }, robot }
    }
}

impl Workplace {
    /// One for all vehicles, with no straight approach.
    pub fn new(name: &str, pose: Pose) -> Self {
        Self { name: name.to_owned(), pose, approach: 0.0, depart: None, served_by: Vec::new() }
    }

    pub(crate) fn is_served_by(&self, vehicle: &Vehicle) -> bool {
        self.served_by.is_empty() || self.served_by.contains(&vehicle.kind.name)
    }
}
