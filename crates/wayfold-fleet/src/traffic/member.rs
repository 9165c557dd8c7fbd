//! A fleet's vehicles and rules, and the lanes that they need.

use grid_planner::{Pose, Robot, Site};
use wayfold_geom::wrap;
use wayfold_map::layout::Layout;

use super::areas::Body;
use super::error::{End, FleetError, MOST_VEHICLES};
use crate::driver::Driver;
use crate::{Brief, LayoutError, Vehicle, Workplace, lay_out};

/// One vehicle of a fleet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// For messages.
    pub name: String,
    /// Its limits, and its outline with any load.
    pub robot: Robot,
    /// Where it begins. It is a parking place, unless it is in the way.
    pub start: Pose,
    /// Where it stands now, if it has left its start, as after a restart.
    pub pose: Option<Pose>,
    /// Where [`send_to_goals`](super::Coordinator::send_to_goals) takes it.
    pub goal: Option<Pose>,
    /// Its place among the layout's types.
    pub vehicle_type: usize,
    /// The stations that it may not serve, even if its lanes lead there.
    pub barred: Vec<usize>,
}

/// How the floor is shared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locking {
    /// Vehicles pass each piece of floor in a planned order.
    #[default]
    InOrder,
    /// The baseline: a vehicle sets off only when no other has any part of its route, and frees the route as it drives.
    WholeRoutes,
}

/// What a coordinator expects of its vehicles. Wrong times make traffic slower, but never unsafe.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// How many seconds it takes to pick up or drop a load. By default 0.
    pub dwell: f64,
    /// The seconds from a vehicle's report to its getting the answer. By default 0.3.
    pub latency: f64,
    /// Whether moves are whole lanes, for vehicles that know only the layout's nodes. By default lanes are cut into pieces.
    pub whole_lanes: bool,
    /// How the floor is shared.
    pub locking: Locking,
}

impl Default for Rules {
    fn default() -> Self {
        Self { dwell: 0.0, latency: 0.3, whole_lanes: false, locking: Locking::default() }
    }
}

impl Member {
    /// The most that a fleet may have.
    pub const MOST: usize = MOST_VEHICLES;

    /// One of the layout's first type, with no goal.
    pub fn new(name: &str, robot: Robot, start: Pose) -> Self {
        Self {
            name: name.to_owned(),
            robot,
            start,
            pose: None,
            goal: None,
            vehicle_type: 0,
            barred: Vec::new(),
        }
    }

    /// Whether the two can share a roadmap.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (&self.robot, self.vehicle_type, &self.barred) == (&other.robot, other.vehicle_type, &other.barred)
    }

    pub(super) fn now(&self) -> Pose {
        self.pose.unwrap_or(self.start)
    }

    fn at(&self, end: End) -> Option<Pose> {
        if end == End::Start { Some(self.now()) } else { self.goal }
    }
}

/// Refuses vehicles that touch an obstacle or each other, at their starts or at their goals.
pub(super) fn check(site: &Site, members: &[Member]) -> Result<(), FleetError> {
    if !(1..=Member::MOST).contains(&members.len()) {
        return Err(FleetError::VehicleCount(members.len()));
    } else if let Some(member) = members.iter().find(|it| !it.robot.trailers().is_empty()) {
        return Err(FleetError::Trailers(member.name.clone()));
    }
    for end in [End::Start, End::Goal] {
        let mut placed: Vec<(&Member, _)> = Vec::new();
        for (member, pose) in members.iter().filter_map(|it| Some((it, it.at(end)?))) {
            let is_on_map = site.field.covers(pose.position) && pose.heading.is_finite();
            // One that has left its start is where it is.
            let is_reported = end == End::Start && member.pose.is_some();
            if !(is_on_map && (is_reported || Driver { site, robot: &member.robot }.fits(pose))) {
                return Err(FleetError::Blocked(member.name.clone(), end));
            }
            let area = Body::of(&member.robot).at(pose);
            if let Some((other, _)) = placed.iter().find(|it| area.excludes(&it.1)) {
                return Err(FleetError::Overlap(other.name.clone(), member.name.clone(), end));
            }
            placed.push((member, area));
        }
    }
    Ok(())
}

/// Makes the lanes for a fleet: between the brief's stations, and to each vehicle's start and goal.
///
/// The brief's vehicles are replaced by one type for each different robot, and each member is given its type. A station's
/// `served_by` names members.
pub fn lay_out_for(site: &Site, members: &mut [Member], mut brief: Brief) -> Result<Layout, FleetError> {
    check(site, &Vec::from_iter(members.iter().map(|it| Member { pose: None, ..it.clone() })))?;
    let count = brief.stations.len();
    brief.vehicles.clear();
    for member in &mut *members {
        let known = brief.vehicles.iter().position(|it| it.robot == member.robot);
        let is_barred = |it: &Workplace| !it.served_by.is_empty() && !it.served_by.contains(&member.name);
        member.barred = (0..count).filter(|&it| is_barred(&brief.stations[it])).collect();
        member.vehicle_type = known.unwrap_or(brief.vehicles.len());
        brief.vehicles.extend(
            known
                .is_none()
                .then(|| Vehicle::new(&format!("robots like {:?}", member.name), member.robot.clone())),
        );
    }
    let type_of = |member: &Member| brief.vehicles[member.vehicle_type].kind.name.clone();
    for name in brief.stations.iter_mut().flat_map(|it| &mut it.served_by) {
        *name = members.iter().find(|it| it.name == *name).map_or(name.clone(), type_of);
    }
    for (member, end) in members.iter().flat_map(|it| [(it, End::Start), (it, End::Goal)]) {
        let Some(pose) = (if end == End::Start { Some(member.start) } else { member.goal }) else { continue };
        let is_here = |it: &&mut Workplace| {
            (it.pose.position - pose.position).norm().max(wrap(it.pose.heading - pose.heading).abs()) < 1e-6
        };
        match brief.stations.iter_mut().find(is_here) {
            Some(station) => {
                station.served_by.extend((!station.served_by.is_empty()).then(|| type_of(member)));
                // One that starts at a station must park elsewhere.
                brief.waiting_places += usize::from(end == End::Start);
            }
            None => brief.stations.push(Workplace {
                served_by: vec![type_of(member)],
                ..Workplace::new(&format!("{end} of {}", member.name), pose)
            }),
        }
    }
    loop {
        match lay_out(site, &brief) {
            Ok(mut layout) => {
                layout.stations.truncate(count);
                return Ok(layout);
            }
            Err(error) if !leave_to_others(&mut brief, &error, count) => {
                return Err(FleetError::Layout { error, brief: brief.into() });
            }
            Err(_) => {}
        }
    }
}

/// In a mixed fleet, a station that one type cannot get to is left to the rest. Only the first `count` are for work.
fn leave_to_others(brief: &mut Brief, error: &LayoutError, count: usize) -> bool {
    let LayoutError::Unjoined(unjoined) = error else { return false };
    let mut stations = brief.stations.clone();
    for (number, station) in
        stations.iter_mut().enumerate().filter(|it| unjoined.iter().any(|own| own.station == it.0))
    {
        let is_joined = |it: &(usize, &Vehicle)| {
            station.is_served_by(it.1)
                && !unjoined.iter().any(|own| (own.station, own.vehicle) == (number, it.0))
        };
        station.served_by =
            brief.vehicles.iter().enumerate().filter(is_joined).map(|it| it.1.kind.name.clone()).collect();
        if number >= count || station.served_by.is_empty() {
            return false;
        }
    }
    std::mem::replace(&mut brief.stations, stations) != brief.stations
}
