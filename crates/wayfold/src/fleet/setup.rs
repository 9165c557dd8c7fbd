//! From a scene to a coordinator.

use std::collections::HashSet;

use grid_planner::Site;
use wayfold_fleet::shift::{Radio, Shift, Stall};
use wayfold_fleet::traffic::{Coordinator, FleetError, Locking, Member, ON_NODE, Rules, Task, lay_out_for};
use wayfold_fleet::{Brief, Layout, LayoutError, Node, Station, Workplace};
use wayfold_formats::{FleetScene, SceneVehicle};

use crate::layout::{Commission, brief, type_named};

/// How a scene's fleet is run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The lanes to drive on. By default they are made for the scene's stations, and with none of those there are no lanes.
    pub layout: Option<Layout>,
    /// Whether lanes are made even if there are no stations, as a master control needs.
    pub needs_lanes: bool,
    /// Whether vehicles are given whole lanes, and not pieces of them.
    pub whole_lanes: bool,
    /// How the floor is shared.
    pub locking: Locking,
    /// The names of vehicles that are off the floor. Lanes are still made for them, so that those stay the same.
    pub without: Vec<String>,
}

/// Why a scene's fleet cannot be run.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The vehicles or the site lack something.
    #[error(transparent)]
    Fleet(#[from] FleetError),
    /// The lanes cannot join the stations. It holds the reasons.
    #[error("{0}")]
    Lanes(String),
    /// The type of the vehicle of this name is not one of the layout's. It holds the choices.
    #[error("for the `vehicle_type` of {0:?}, {1}")]
    VehicleType(String, String),
    /// The scene has no vehicle of this name.
    #[error("there is no vehicle {0:?}")]
    UnknownVehicle(String),
    /// No vehicle can do a task, which is counted from 1.
    #[error("task {0}: {1}")]
    Task(usize, FleetError),
}

/// A scene's fleet, with its lanes, and with all that traffic control needs checked.
#[derive(Clone, Debug)]
pub struct Fleet {
    pub(super) scene: FleetScene,
    pub(super) layout: Option<Layout>,
    pub(super) members: Vec<Member>,
    coordinator: Coordinator,
}

impl Fleet {
    /// With a layout, the scene must have been read with it.
    pub fn new(mut scene: FleetScene, options: Options) -> Result<Self, SetupError> {
        match Self::as_asked(scene.clone(), options.clone()) {
            Err(SetupError::Fleet(FleetError::NoParking(..)))
                if options.layout.is_none() && scene.lanes.waiting_places.is_none() =>
            {
                // Some of them will be in the way too.
                scene.lanes.waiting_places = Some(2 * scene.vehicles.len());
                Self::as_asked(scene, options)
            }
            other => other,
        }
    }

    fn as_asked(mut scene: FleetScene, options: Options) -> Result<Self, SetupError> {
        let member = |it: &SceneVehicle| {
            let mut member = Member::new(&it.name, it.robot.clone(), it.start);
            member.goal = it.goal;
            member
        };
        let (site, mut members) = (Site::from(&scene.map), Vec::from_iter(scene.vehicles.iter().map(member)));
        let layout = match options.layout {
            Some(mut layout) => {
                match_types(&scene, &mut members, &layout)?;
                add_stations(&scene, &mut layout)?;
                Some(layout)
            }
            None if scene.lanes.stations.is_empty() && !options.needs_lanes => None,
            None => Some(lay_out(&scene, &site, &mut members)?),
        };
        let for_parking = layout.as_ref().map(|it| parking_stations(&scene, it)).unwrap_or_default();
        members.iter_mut().for_each(|it| it.barred.extend(&for_parking));
        for name in &options.without {
            let gone = members
                .iter()
                .position(|it| it.name == *name)
                .ok_or_else(|| SetupError::UnknownVehicle(name.clone()))?;
            members.remove(gone);
            scene.vehicles.remove(gone);
            scene.stalls.retain(|it| it.0 != gone);
            scene.stalls.iter_mut().for_each(|it| it.0 -= usize::from(it.0 > gone));
        }
        let mut rules = Rules::default();
        (rules.dwell, rules.whole_lanes, rules.locking) = (scene.dwell, options.whole_lanes, options.locking);
        // A message goes each way, and takes half the longest delay on average.
        rules.latency += scene.radio[2];
        let coordinator = coordinator(&site, layout.as_ref(), &members, rules)?;
        let fleet = Self { scene, layout, members, coordinator };
        for (number, (task, _)) in (1..).zip(fleet.tasks()) {
            fleet.coordinator.check(task).map_err(|error| SetupError::Task(number, error))?;
        }
        Ok(fleet)
    }

    /// What it was made from.
    pub fn scene(&self) -> &FleetScene {
        &self.scene
    }

    /// Its lanes, unless it is in free space.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// A coordinator whose vehicles are at their starts, and that has had no tasks.
    pub fn coordinator(&self) -> Coordinator {
        self.coordinator.clone()
    }

    /// The number of the station of this name.
    pub fn station(&self, name: &str) -> Option<usize> {
        self.layout.as_ref()?.stations.iter().position(|it| it.name == name)
    }

    /// The name of a station, which must be one of the layout's.
    pub fn station_name(&self, station: usize) -> &str {
        self.layout.as_ref().map_or("", |it| &it.stations[station].name)
    }

    /// The scene's tasks, stalls and radio.
    pub fn shift(&self) -> Shift {
        let (scene, mut shift) = (&self.scene, Shift::new(self.tasks().collect()));
        let [lost, repeated, delay] = scene.radio;
        shift.stalls =
            scene.stalls.iter().map(|&(vehicle, [from, to])| Stall { vehicle, from, to }).collect();
        (shift.time_limit, shift.radio) =
            (scene.time_limit, Radio { lost, repeated, delay, seed: scene.seed });
        shift
    }

    pub(super) fn tasks(&self) -> impl Iterator<Item = (Task, f64)> {
        self.scene.tasks.iter().map(|&([from, to], release)| (Task { from, to }, release))
    }

    pub(super) fn check(&self, task: Task) -> Result<(), FleetError> {
        self.coordinator.check(task)
    }

    /// A coordinator on the same lanes for other members.
    pub(super) fn coordinator_of(&self, members: &[Member]) -> Result<Coordinator, FleetError> {
        coordinator(&Site::from(&self.scene.map), self.layout(), members, self.coordinator.rules())
    }
}

fn coordinator(
    site: &Site,
    layout: Option<&Layout>,
    members: &[Member],
    rules: Rules,
) -> Result<Coordinator, FleetError> {
    match layout {
        Some(layout) => Coordinator::on_lanes(site, layout, members, rules),
        None => Coordinator::in_free_space(site, members, rules),
    }
}

/// A vehicle keeps to the lanes that it may use when it is loaded.
fn match_types(scene: &FleetScene, members: &mut [Member], layout: &Layout) -> Result<(), SetupError> {
    for (vehicle, member) in scene.vehicles.iter().zip(members) {
        let (types, name) = (&layout.vehicle_types, vehicle.vehicle_type.as_deref());
        let loaded = name.and_then(|name| type_named(types, Some(&format!("{name} (loaded)"))).ok());
        let found = loaded.map_or_else(|| type_named(types, name), Ok);
        member.vehicle_type =
            found.map_err(|error| SetupError::VehicleType(vehicle.name.clone(), error.to_string()))?;
    }
    Ok(())
}

/// Puts the scene's own stations on the nodes of a given layout. A route graph of Nav2 has no stations.
fn add_stations(scene: &FleetScene, layout: &mut Layout) -> Result<(), SetupError> {
    for Workplace { name, pose, .. } in brief_of(scene)?.stations {
        if layout.stations.iter().all(|it| it.name != name) {
            let nodes: Vec<_> = (0..layout.nodes.len())
                .filter(|&it| (layout.nodes[it].position - pose.position).norm() <= ON_NODE)
                .collect();
            if nodes.is_empty() {
                return Err(SetupError::Lanes(format!(
                    "the station {name:?} is not within {ON_NODE} m of a node of the layout"
                )));
            }
            layout.stations.push(Station { name, nodes, heading: Some(pose.heading) });
        }
    }
    Ok(())
}

/// Those on a start or a waiting place that no task names, such as chargers. They are for parking, and not for work.
fn parking_stations(scene: &FleetScene, layout: &Layout) -> Vec<usize> {
    let named: HashSet<_> = scene.tasks.iter().flat_map(|it| it.0).collect();
    let is_for_parking = |node: &Node| {
        node.is_waiting_place
            || scene.vehicles.iter().any(|it| (it.start.position - node.position).norm() <= ON_NODE)
    };
    let unnamed = (0..layout.stations.len()).filter(|it| !named.contains(it));
    unnamed
        .filter(|&it| layout.stations[it].nodes.iter().any(|&node| is_for_parking(&layout.nodes[node])))
        .collect()
}

fn brief_of(scene: &FleetScene) -> Result<Brief, SetupError> {
    brief(&scene.map, &scene.lanes, Vec::new(), &[]).map_err(|error| SetupError::Lanes(error.to_string()))
}

fn lay_out(scene: &FleetScene, site: &Site, members: &mut [Member]) -> Result<Layout, SetupError> {
    let mut brief = brief_of(scene)?;
    for station in brief.stations.iter_mut().filter(|it| !it.served_by.is_empty()) {
        let serves =
            |it: &&SceneVehicle| it.vehicle_type.as_ref().is_none_or(|it| station.served_by.contains(it));
        station.served_by = scene.vehicles.iter().filter(serves).map(|it| it.name.clone()).collect();
        if station.served_by.is_empty() {
            return Err(SetupError::Lanes(format!(
                "no vehicle is of a type that serves the station {:?}",
                station.name
            )));
        }
    }
    lay_out_for(site, members, brief).map_err(|error| match error {
        FleetError::Layout { error: LayoutError::Unjoined(unjoined), brief } => {
            SetupError::Lanes(Commission::failed(&scene.map, &brief, unjoined).summary())
        }
        other => other.into(),
    })
}
