//! A layout as one vehicle can drive it: the lanes that it fits, and the turns that it can make between them.

use grid_planner::search::Search;
use grid_planner::{DrivePlanner, HitchAngles, Pose, Robot, Route, Segment, Site};
use wayfold_geom::wrap;
use wayfold_map::layout::{Access, Layout, Station};

use crate::driver::{Driver, SAME_HEADING};
use crate::error::HasTrailers;
use crate::fault::Fault;
use crate::shortest::{best_joined, tree};
use crate::smooth::smoothed;
use crate::towing::{self, Mishap};

/// A layout as one vehicle can drive it. Lanes and turns that fail the swept-body check are left out of its trips.
pub struct LaneGraph<'a> {
    pub(crate) driver: Driver<'a>,
    pub(crate) layout: &'a Layout,
    vehicle_type: usize,
    /// For each lane that can be driven, the speed that is safe all along it.
    pub(crate) speeds: Vec<Option<f64>>,
    /// For each lane, those that may follow it, each with the turn between the two.
    pub(crate) next: Vec<Vec<(usize, f64)>>,
    /// For each node, the lanes that start there and those that end there.
    pub(crate) lanes_at: Vec<[Vec<usize>; 2]>,
    faults: Vec<Fault>,
}

/// Where a trip starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Terminal {
    /// Any of these nodes will do.
    pub nodes: Vec<usize>,
    /// The body's heading there, if that matters.
    pub heading: Option<f64>,
}

impl From<&Station> for Terminal {
    fn from(station: &Station) -> Self {
        Self { nodes: station.nodes.clone(), heading: station.heading }
    }
}

/// The quickest way along the lanes.
#[derive(Clone, Debug, PartialEq)]
pub struct Trip {
    /// The node that it starts at.
    pub start: usize,
    /// In order, each with a limit on the fastest point that is safe all along it.
    pub lanes: Vec<(usize, f64)>,
    /// With its turns on the spot, its corridor and its speeds.
    pub route: Route,
}

impl<'a> LaneGraph<'a> {
    /// Sweeps the body along every lane that is open to a vehicle type, and through every turn between two of them.
    ///
    /// # Panics
    /// If the layout refers to a node that it lacks, or has a lane without segments.
    pub fn new(
        site: &'a Site,
        robot: &'a Robot,
        layout: &'a Layout,
        vehicle_type: usize,
    ) -> Result<Self, HasTrailers> {
        let mut graph = Self {
            driver: Driver::new(site, robot)?,
            layout,
            vehicle_type,
            speeds: vec![None; layout.lanes.len()],
            next: vec![Vec::new(); layout.lanes.len()],
            lanes_at: vec![Default::default(); layout.nodes.len()],
            faults: Vec::new(),
        };
        (0..layout.lanes.len()).for_each(|lane| graph.add_lane(lane));
        (0..layout.lanes.len()).for_each(|lane| graph.add_turns_after(lane));
        if graph.driver.tows() {
            graph.follow_trailers();
        }
        Ok(graph)
    }

    /// Closes the lanes on which the trailers are not clear after every way into them.
    fn follow_trailers(&mut self) {
        let Layout { lanes, stations, .. } = self.layout;
        let departures = stations.iter().flat_map(|it| self.lanes_of(&it.into(), 0)).map(|it| it.0);
        let open = (0..lanes.len()).filter(|&it| self.speeds[it].is_some());
        let mishaps = towing::mishaps(
            &self.driver.site.field,
            self.driver.robot,
            [departures.collect(), open.collect()],
            |lane| &lanes[lane].segments,
            |lane| self.next[lane].iter().map(|it| it.0).collect(),
            towing::ALLOWANCE,
        );
        for Mishap { lane, violation, .. } in mishaps {
            self.faults.push(
                violation.map_or(Fault::Unproved { lane }, |violation| Fault::Lane { lane, violation }),
            );
            (self.speeds[lane], self.next[lane]) = (None, Vec::new());
        }
        self.next.iter_mut().for_each(|next| next.retain(|it| self.speeds[it.0].is_some()));
    }

    pub(crate) fn access(&self, lane: usize) -> Option<&'a Access> {
        self.layout.lanes[lane].access_of(self.vehicle_type)
    }

    fn add_lane(&mut self, lane: usize) {
        let (Some(access), drawn, driver) = (self.access(lane), &self.layout.lanes[lane], self.driver) else {
            return;
        };
        [0, 1].into_iter().for_each(|end| self.lanes_at[drawn.ends[end]][end].push(lane));
        let check = if drawn.is_sampled { Driver::check_sampled } else { Driver::check };
        if let Err(violation) = check(&driver, &drawn.segments) {
            return self.faults.push(Fault::Lane { lane, violation });
        }
        let top = driver.robot.max_speed;
        let allowed = access.max_speed.map_or(top, |limit| limit.speed(top)).min(top);
        // Files may round speeds to a millimetre a second.
        let broken = driver.zone_limit(&drawn.segments).filter(|limit| limit + 1e-3 < allowed);
        self.faults.extend(broken.map(|limit| Fault::TooFast { lane, limit }));
        self.speeds[lane] =
            Some(driver.safe_speed(&drawn.segments).min(allowed)).filter(|&speed| speed > 0.0);
    }

    fn add_turns_after(&mut self, lane: usize) {
        let (lanes, Some(access), Some(_)) = (&self.layout.lanes, self.access(lane), self.speeds[lane])
        else {
            return;
        };
        let (arrival, mut has_way_on) = (lanes[lane].end_pose(), false);
        let onward = &self.lanes_at[lanes[lane].ends[1]][0];
        for &next in onward {
            let rotation =
                self.access(next).map_or(access.rotation[1], |it| it.rotation[0].and(access.rotation[1]));
            let turn = self.driver.turn(arrival, lanes[next].start_pose().heading, rotation);
            has_way_on |= turn.is_some();
            match turn.filter(|_| self.speeds[next].is_some()) {
                Some(Ok(turn)) => self.next[lane].push((next, turn)),
                Some(Err(violation)) => self.faults.push(Fault::Turn { lanes: [lane, next], violation }),
                None => {}
            }
        }
        if !has_way_on && !onward.is_empty() {
            self.faults.push(Fault::DeadEnd { lane });
        }
    }

    /// All that is wrong for this vehicle. Where there are several types, a station that no lane of this one touches is
    /// taken to be for the others.
    pub fn faults(&self) -> Vec<Fault> {
        let is_touched = |&node: &usize| self.lanes_at[node].iter().any(|lanes| !lanes.is_empty());
        let stations = &self.layout.stations;
        let is_served =
            |&i: &usize| self.layout.vehicle_types.len() < 2 || stations[i].nodes.iter().any(is_touched);
        let mut faults = self.faults.clone();
        faults.extend(self.unjoined(&(0..stations.len()).filter(is_served).collect::<Vec<_>>()));
        faults
    }

    /// Those of the stations that are cut off from the largest group among them.
    pub(crate) fn unjoined(&self, stations: &[usize]) -> Vec<Fault> {
        let terminals: Vec<_> =
            stations.iter().map(|&it| Terminal::from(&self.layout.stations[it])).collect();
        let arrivals: Vec<_> = terminals.iter().map(|to| self.lanes_of(to, 1)).collect();
        let row = |from: &Terminal| {
            let search = self.search(&self.lanes_of(from, 0));
            let is_reached = |(to, lanes): (&Terminal, &Vec<(usize, f64)>)| {
                shared_node(from, to).is_some() || lanes.iter().any(|it| search.value(it.0 as u32).is_some())
            };
            terminals.iter().zip(&arrivals).map(is_reached).collect()
        };
        let reaches: Vec<Vec<bool>> = terminals.iter().map(row).collect();
        let Some(hub) = best_joined(&reaches) else { return Vec::new() };
        let cut_off = (0..stations.len()).filter(|&i| !(reaches[hub][i] && reaches[i][hub]));
        cut_off
            .map(|i| Fault::Unjoined {
                station: stations[i],
                other: stations[hub],
                is_reached: reaches[hub][i],
            })
            .collect()
    }

    /// The lanes by which a terminal is left (`end` 0) or reached (`end` 1), each with the turn that is made there.
    pub(crate) fn lanes_of(&self, terminal: &Terminal, end: usize) -> Vec<(usize, f64)> {
        let with_turn = |&lane: &usize| {
            self.speeds[lane]?;
            let Some(heading) = terminal.heading else { return Some((lane, 0.0)) };
            let (drawn, rotation) = (&self.layout.lanes[lane], self.access(lane)?.rotation[end]);
            let (from, to) = match end {
                0 => (Pose { heading, ..drawn.start_pose() }, drawn.start_pose().heading),
                _ => (drawn.end_pose(), heading),
            };
            Some((lane, self.driver.turn(from, to, rotation)?.ok()?))
        };
        terminal.nodes.iter().flat_map(|&node| &self.lanes_at[node][end]).filter_map(with_turn).collect()
    }

    /// The time to the end of each lane.
    fn search(&self, first: &[(usize, f64)]) -> Search {
        let step = |&(lane, turn): &(usize, f64)| {
            (
                lane,
                self.turn_time(turn)
                    + self.layout.lanes[lane].length() / self.speeds[lane].unwrap_or_default(),
            )
        };
        tree(first.iter().map(step), |lane| self.next[lane].iter().map(step))
    }

    /// With the time that is lost by stopping for it.
    fn turn_time(&self, turn: f64) -> f64 {
        let robot = self.driver.robot;
        let limits = robot.spin_limits().filter(|_| turn != 0.0);
        limits.map_or(0.0, |limits| limits.spin_duration(turn) + robot.max_speed / robot.max_accel)
    }

    /// The quickest trip, if the lanes lead there.
    pub fn trip(&self, from: &Terminal, to: &Terminal) -> Option<Trip> {
        let planner = DrivePlanner::on(self.driver.site.clone(), self.driver.robot);
        if let Some(start) = shared_node(from, to) {
            let heading = from.heading.or(to.heading).unwrap_or_default();
            let pose = Pose { position: self.layout.nodes[start].position, heading };
            return self.driver.fits(pose).then(|| Trip {
                start,
                lanes: Vec::new(),
                route: planner.timed(pose, &[]),
            });
        }
        let first = self.lanes_of(from, 0);
        let search = self.search(&first);
        let arrive = |(lane, turn)| Some((search.value(lane as u32)? + self.turn_time(turn), lane, turn));
        let arrivals = self.lanes_of(to, 1).into_iter().filter_map(arrive);
        let (_, last, last_turn) = arrivals.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut path: Vec<_> = search.back_trace(last as u32).map(|lane| lane as usize).collect();
        path.reverse();

        let (mut segments, mut lanes, mut choices) = (Vec::new(), Vec::new(), &first);
        let spin = |from, turn: f64| (turn != 0.0).then(|| (self.driver.spin(from, turn), f64::INFINITY));
        for &lane in &path {
            let (start, turn) =
                (self.layout.lanes[lane].start_pose(), choices.iter().find(|it| it.0 == lane)?.1);
            segments.extend(spin(Pose { heading: wrap(start.heading - turn), ..start }, turn));
            segments.extend(self.limited_segments(lane));
            lanes.push((lane, self.speeds[lane]?));
            choices = &self.next[lane];
        }
        segments.extend(spin(self.layout.lanes[last].end_pose(), last_turn));
        let route = planner.timed(segments[0].0.start_pose(), &segments);
        // Trailers were followed from the stations, but a trip may start at any node.
        let Driver { site, robot } = self.driver;
        let is_clear = !self.driver.tows()
            || towing::tow(&site.field, robot, &route.segments, HitchAngles::default(), 0.0).is_ok();
        is_clear.then(|| Trip { start: self.layout.lanes[path[0]].ends[0], lanes, route })
    }

    /// Each with the speed of the reference point at which the fastest point keeps the lane's own limit.
    pub(crate) fn limited_segments(&self, lane: usize) -> Vec<(Segment, f64)> {
        let (robot, drawn) = (self.driver.robot, &self.layout.lanes[lane]);
        let limit = self
            .access(lane)
            .and_then(|it| it.max_speed)
            .map_or(f64::INFINITY, |it| it.speed(robot.max_speed));
        let segments =
            if drawn.is_sampled { smoothed(&drawn.segments, robot) } else { drawn.segments.clone() };
        let swing = |segment: &Segment, at| robot.swing(segment, at, HitchAngles::default());
        segments.into_iter().map(|it| (it, limit / swing(&it, 0.0).max(swing(&it, 1.0)))).collect()
    }
}

/// A node at which the vehicle is at both terminals at once.
fn shared_node(from: &Terminal, to: &Terminal) -> Option<usize> {
    let is_facing = from.heading.zip(to.heading).is_none_or(|(a, b)| wrap(a - b).abs() <= SAME_HEADING);
    from.nodes.iter().copied().find(|node| is_facing && to.nodes.contains(node))
}
