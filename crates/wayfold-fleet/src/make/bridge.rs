//! Closes a gap in the network with a route of the planner's: through a door at an angle, say, or a turn that needs
//! reversing.

use grid_planner::{Bounds, Docking, DrivePlanner, Pose, Robot, Segment};
use rustc_hash::FxHashMap;
use wayfold_geom::wrap;

use super::fleet::turning_room;
use super::gate::{Gate, STUB};
use super::network::{Network, cost_off_track};
use super::tracks::Kind;
use crate::driver::Driver;

/// What a metre of bridge costs when its ends are chosen. It is high, so that a bridge closes only the gap.
const BRIDGE_COST: f64 = 4.0;

/// How many poses of a guide share a bounding box.
const STRETCH: usize = 64;

/// The planner's routes between two poses, one for each choice of the short straights at their ends.
pub(super) fn pinned_routes(
    planner: &DrivePlanner,
    ends: [Pose; 2],
    stubs: [&[f64]; 2],
) -> impl Iterator<Item = Vec<Segment>> {
    let choices =
        stubs[0].iter().flat_map(move |&depart| stubs[1].iter().map(move |&approach| (depart, approach)));
    choices.filter_map(move |(depart, approach)| {
        let docking = Docking { depart, approach, ..Docking::default() };
        planner.docking_route(&ends.map(Into::into), docking).ok().map(|route| route.segments)
    })
}

pub(super) struct Bridges<'a> {
    planner: DrivePlanner,
    /// For a train; it is tried first.
    roomier: Option<DrivePlanner>,
    pub gates: &'a [Gate],
    pub vehicle: usize,
    /// How often each two stations were to be bridged.
    tries: FxHashMap<[usize; 2], usize>,
}

/// Where a bridge may begin or end, and what the trip costs on that side of it.
#[derive(Clone, Copy)]
struct Abutment {
    cost: f64,
    /// None at the station itself.
    vertex: Option<usize>,
}

impl<'a> Bridges<'a> {
    pub fn new(driver: &Driver<'_>, gates: &'a [Gate], vehicle: usize) -> Self {
        let planner = |robot: &Robot| DrivePlanner::on(driver.site.clone(), robot);
        let (planner, roomier) = (planner(driver.robot), driver.widened_train().as_ref().map(planner));
        Self { planner, roomier, gates, vehicle, tries: FxHashMap::default() }
    }

    /// Adds a way from one station to another, which uses the tracks as far as it can. Tells whether there is one.
    ///
    /// If that one has proved unfit, a second goes all the way by itself. There is no third.
    pub fn add(&mut self, network: &mut Network<'_>, stations: [usize; 2]) -> bool {
        let tries = *self.tries.entry(stations).and_modify(|it| *it += 1).or_insert(1);
        let Some(guide) = (tries <= 2).then(|| self.guide(stations)).flatten() else { return false };
        let between = if tries == 1 { self.abutments(network, stations, &guide, true) } else { [None; 2] };
        let direct =
            || between.iter().any(Option::is_some).then(|| self.plan(network, stations, [None; 2]))?;
        // Only a car must have its steering straight where lanes meet.
        let is_car = network.fleet.drivers[self.vehicle].robot.car().is_some();
        let segments = self.plan(network, stations, between).or_else(direct).or((!is_car).then_some(guide));
        segments.inspect(|segments| network.add_way(segments, Kind::Planned, None)).is_some()
    }

    /// Adds a way from track to track, which other trips can share, where it shortens the trip between two stations.
    pub fn add_short_cut(&self, network: &mut Network<'_>, stations: [usize; 2]) {
        let between = self.guide(stations).map(|guide| self.abutments(network, stations, &guide, false));
        let segments = between
            .filter(|it| it.iter().all(Option::is_some))
            .and_then(|it| self.plan(network, stations, it));
        // One that reverses would back along a lane, against its traffic.
        if let Some(segments) = segments.filter(|segments| segments.iter().all(|it| !it.reverse)) {
            network.add_way(&segments, Kind::Planned, None);
        }
    }

    fn guide(&self, [from, to]: [usize; 2]) -> Option<Vec<Segment>> {
        self.planner.route(self.gates[from].exit(), self.gates[to].entry()).ok().map(|route| route.segments)
    }

    /// Each end is at its vertex, or else at its station.
    fn plan(
        &self,
        network: &Network<'_>,
        [from, to]: [usize; 2],
        vertices: [Option<usize>; 2],
    ) -> Option<Vec<Segment>> {
        let at_stations = [
            (self.gates[from].exit(), self.gates[from].stubs(1)),
            (self.gates[to].entry(), self.gates[to].stubs(0)),
        ];
        let ends = [0, 1]
            .map(|end| vertices[end].map_or(at_stations[end], |it| (network.vertices[it].pose, &[STUB])));
        let cost = |segments: &Vec<Segment>| cost_off_track(segments, network.fleet.size);
        self.roomier.iter().chain([&self.planner]).find_map(|planner| {
            let routes = pinned_routes(planner, ends.map(|it| it.0), ends.map(|it| it.1));
            routes
                .filter(|it| network.fleet.drivers[self.vehicle].drives(it))
                .min_by(|a, b| cost(a).total_cmp(&cost(b)))
        })
    }

    /// The vertices near the guide at which it is cheapest to leave the tracks and to join them again.
    fn abutments(
        &self,
        network: &Network<'_>,
        stations: [usize; 2],
        guide: &[Segment],
        may_be_stations: bool,
    ) -> [Option<usize>; 2] {
        let driver = &network.fleet.drivers[self.vehicle];
        let (room, step) = (turning_room(driver), driver.size() / 2.0);
        let poses = sampled(guide, step);
        let around = |poses: &[Pose]| Bounds::around(poses.iter().map(|it| it.position)).grown(2.0 * room);
        let areas: Vec<_> = poses.chunks(STRETCH).map(around).collect();
        let nearest = [0, 1].map(|end| {
            let tree = network.tree(network.stations[stations[end]], end, self.vehicle);
            let mut best = vec![Abutment { cost: f64::INFINITY, vertex: None }; poses.len()];
            if may_be_stations {
                best[end * (poses.len() - 1)].cost = 0.0;
            }
            for vertex in
                tree.reached().iter().map(|&it| it as usize).filter(|&it| network.vertices[it].is_on_track)
            {
                let (own, before) =
                    (network.vertices[vertex].pose, tree.value(vertex as u32).unwrap_or_default());
                let stretches = poses.chunks(STRETCH).zip(best.chunks_mut(STRETCH)).zip(&areas);
                let near = stretches.filter(|it| it.1.contains(own.position));
                for (pose, best) in near.flat_map(|((poses, best), _)| poses.iter().zip(best)) {
                    let distance = (pose.position - own.position).norm();
                    let cost =
                        before + BRIDGE_COST * (distance + room * wrap(pose.heading - own.heading).abs());
                    let is_near = distance < 2.0 * room && cost < best.cost;
                    if is_near
                        && driver.site.field.misses_outlines(own.position, pose.position, driver.half_width())
                    {
                        *best = Abutment { cost, vertex: Some(vertex) };
                    }
                }
            }
            best
        });
        // The bridge needs some length to turn in.
        let (last, least) = (poses.len() - 1, (2.0 * room / step) as usize);
        let pairs = (0..=last).flat_map(|i| (i + least..=last).map(move |j| (i, j))).chain([(0, last)]);
        let cost = |&(i, j): &(usize, usize)| {
            nearest[0][i].cost + BRIDGE_COST * step * (j - i) as f64 + nearest[1][j].cost
        };
        let best = pairs.min_by(|a, b| cost(a).total_cmp(&cost(b)));
        best.map_or([None; 2], |(i, j)| [nearest[0][i].vertex, nearest[1][j].vertex])
    }
}

/// Poses `step` apart along some segments, with both ends; at least one.
pub(super) fn sampled(segments: &[Segment], step: f64) -> Vec<Pose> {
    let (mut poses, mut next) = (Vec::new(), 0.0);
    for segment in segments {
        while next < segment.length {
            poses.push(segment.pose_at(next / segment.length));
            next += step;
        }
        next -= segment.length;
    }
    poses.push(segments.last().map(Segment::end_pose).unwrap_or_default());
    poses
}
