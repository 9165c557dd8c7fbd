//! Builds a coordinator, and checks what its invariant needs of the site.

use grid_planner::Site;
use wayfold_map::layout::Layout;

use super::areas::Areas;
use super::class::Class;
use super::coordinator::{Coordinator, State};
use super::error::{End, FleetError};
use super::lanes::LaneRoadmap;
use super::member::{self, Member, Rules};
use super::open_floor::OpenFloor;
use super::parking::{self, Unfit};
use super::roadmap::Roadmap;
use super::stint::piece_length;
use crate::graph::LaneGraph;
use crate::shortest::tree;

/// A member's spots.
#[derive(Clone, Copy, Default)]
struct Spots {
    class: usize,
    start: u32,
    now: u32,
    goal: Option<u32>,
    is_adrift: bool,
}

impl Coordinator {
    /// A coordinator for vehicles that keep to a layout's lanes. Each must start on a node. Those that start in the way are
    /// planned to waiting places.
    ///
    /// # Panics
    /// As [`LaneGraph::new`].
    pub fn on_lanes(
        site: &Site,
        layout: &Layout,
        members: &[Member],
        rules: Rules,
    ) -> Result<Self, FleetError> {
        check(site, members, rules)?;
        let (mut areas, mut classes, mut spots) = (Areas::default(), Vec::new(), vec![None; members.len()]);
        let mut waiting_places = Vec::new();
        while let Some(first) = spots.iter().position(Option::is_none) {
            let (Member { robot, vehicle_type, name, .. }, class) = (&members[first], classes.len());
            let graph = LaneGraph::new(site, robot, layout, *vehicle_type)
                .map_err(|_| FleetError::Trailers(name.clone()))?;
            let mut lanes = LaneRoadmap::new(
                &graph,
                &mut areas,
                if rules.whole_lanes { f64::MAX } else { piece_length(robot) },
            );
            let stands = |it: &crate::Station| {
                it.nodes.iter().flat_map(|&node| lanes.stands(node, it.heading)).collect()
            };
            let mut stations: Vec<Vec<_>> = layout.stations.iter().map(stands).collect();
            for &barred in &members[first].barred {
                stations.get_mut(barred).into_iter().for_each(Vec::clear);
            }
            for node in (0..layout.nodes.len()).filter(|&it| layout.nodes[it].is_waiting_place) {
                waiting_places.extend(lanes.stands(node, None).into_iter().map(|spot| (class, spot)));
            }
            for (member, spots) in members.iter().zip(&mut spots).filter(|it| it.0.is_like(&members[first])) {
                let mut find = |pose, end| {
                    lanes.spot_at(pose).ok_or_else(|| FleetError::OffLanes(member.name.clone(), end))
                };
                let (start, goal) =
                    (find(member.start, End::Start)?, member.goal.map(|it| find(it, End::Goal)).transpose()?);
                let (now, is_adrift) = member.pose.map_or((start, false), |it| lanes.found_at(it));
                *spots = Some(Spots { class, start, now, goal, is_adrift });
            }
            classes.push(Class::new(lanes.finish(), stations, Vec::new()));
        }
        let spots: Vec<Spots> = spots.into_iter().flatten().collect();
        let hub = |(number, class): (usize, &Class)| {
            let start = spots.iter().find(|it| it.class == number).map_or(0, |it| it.start);
            hub(class, start).unwrap_or(start)
        };
        let hubs: Vec<_> = classes.iter().enumerate().map(hub).collect();
        let candidates: Vec<_> = spots.iter().map(|it| (it.class, it.start)).chain(waiting_places).collect();
        let unfit = parking::choose(&mut classes, &hubs, &areas, &candidates);
        for (member, &Spots { class, now, goal, .. }) in
            members.iter().zip(&spots).filter(|it| !it.1.is_adrift)
        {
            let mut is_cut_off = |to: u32| classes[class].times_to(&[to])[now as usize] == u32::MAX;
            if !layout.stations.is_empty() && is_cut_off(hubs[class]) {
                return Err(FleetError::Unjoined(member.name.clone()));
            } else if goal.is_some_and(is_cut_off) {
                return Err(FleetError::NoWay(member.name.clone()));
            }
        }
        if layout.stations.is_empty() {
            // With no work to do, each can stay where it is.
            spots.iter().for_each(|it| classes[it.class].parking.push(it.now));
        }
        let stations = layout.stations.iter().map(|it| it.name.clone()).collect();
        let mut this = Self::assemble(members, &spots, classes, areas, stations, rules)?;
        this.classes.iter_mut().for_each(Class::prepare);
        for vehicle in (0..spots.len()).filter(|&it| spots[it].is_adrift) {
            this.vehicles[vehicle].is_adrift = true;
            this.break_down(vehicle);
        }
        // One that is adrift may cut others off. Those stand, and the rest are planned one by one.
        let planned =
            this.plan_jointly().or_else(|it| spots.iter().any(|it| it.is_adrift).then_some(()).ok_or(it));
        planned.map_err(|vehicle| {
            // One that is in the way may have taken this vehicle's place.
            let vehicle = (0..members.len()).find(|&it| unfit[it].is_some()).unwrap_or(vehicle);
            let cause = match unfit[vehicle] {
                Some(Unfit::Blocks(station)) => {
                    format!("blocks the way to the station {:?}", layout.stations[station].name)
                }
                Some(Unfit::Cramped) => "blocks another place to park, or is blocked by one".to_owned(),
                None => "cannot be reached past the other vehicles".to_owned(),
            };
            FleetError::NoParking(members[vehicle].name.clone(), cause)
        })?;
        Ok(this)
    }

    /// A coordinator for vehicles that drive anywhere, each to a goal of its own. One without a goal stays where it is.
    pub fn in_free_space(site: &Site, members: &[Member], rules: Rules) -> Result<Self, FleetError> {
        check(site, members, rules)?;
        let (mut areas, mut classes, mut spots) = (Areas::default(), Vec::new(), Vec::new());
        let mut floor = OpenFloor::new(site);
        for (class, member) in members.iter().enumerate() {
            let mut roadmap = Roadmap::new(&member.robot, Some(class));
            let mut stand = |pose| {
                let area = roadmap.standing(&mut areas, pose);
                roadmap.add_spot(pose, area, None, None)
            };
            let now = stand(member.now());
            let goal = member.goal.map(|it| if it == member.now() { now } else { stand(it) });
            if goal.is_some_and(|goal| {
                goal != now && !floor.add_best_route(&mut roadmap, &mut areas, [now, goal])
            }) {
                return Err(FleetError::NoWay(member.name.clone()));
            }
            classes.push(Class::new(roadmap, Vec::new(), vec![now]));
            spots.push(Spots { class, start: now, now, goal, is_adrift: false });
        }
        let mut this = Self::assemble(members, &spots, classes, areas, Vec::new(), rules)?;
        this.floor = Some(floor);
        Ok(this)
    }

    fn assemble(
        members: &[Member],
        spots: &[Spots],
        classes: Vec<Class>,
        areas: Areas,
        stations: Vec<String>,
        rules: Rules,
    ) -> Result<Self, FleetError> {
        // Poses are moved onto their spots, which may bring two vehicles closer.
        let places: Vec<_> = spots.iter().map(|it| classes[it.class].place(it.now)).collect();
        if let Some((a, b)) = (0..places.len())
            .flat_map(|b| (0..b).map(move |a| (a, b)))
            .find(|&(a, b)| areas.conflict(places[a].area, places[b].area))
        {
            return Err(FleetError::Overlap(members[a].name.clone(), members[b].name.clone(), End::Start));
        }
        let vehicles = members
            .iter()
            .zip(spots)
            .map(|(member, it)| State::new(&member.name, it.class, it.goal))
            .collect();
        Ok(Self::new(vehicles, &places, classes, areas, stations, rules))
    }
}

fn check(site: &Site, members: &[Member], rules: Rules) -> Result<(), FleetError> {
    let times = [("dwell", rules.dwell), ("latency", rules.latency)];
    let wrong = times.into_iter().find(|it| !(0.0..=86400.0).contains(&it.1));
    wrong.map_or_else(|| member::check(site, members), |it| Err(FleetError::Rule(it.0)))
}

/// A station's spot from which the most stations can be reached and left again, among those that `start` leads to.
fn hub(class: &Class, start: u32) -> Option<u32> {
    let flood = |from: u32, end| {
        tree([(from as usize, 0.0)], |it| class.roadmap.around(it as u32, end).map(|it| (it.1 as usize, 1.0)))
    };
    let reached = flood(start, 0);
    let mut left: Vec<u32> =
        class.stations.iter().flatten().copied().filter(|&it| reached.value(it).is_some()).collect();
    let mut best = None;
    while let Some(&hub) = left.first().filter(|_| best.is_none_or(|(count, _)| count < left.len())) {
        let (floods, before) = ([0, 1].map(|end| flood(hub, end)), left.len());
        left.retain(|&spot| floods.iter().any(|it| it.value(spot).is_none()));
        best = best.max(Some((before - left.len(), hub)));
    }
    best.map(|it| it.1)
}
