//! A cheap sequence of clear connections from a start, through some of the waypoints, to a goal.
//!
//! It is found best first, and lazily: a connection is guessed at, then worked out, then checked against the field,
//! each only when nothing more promising remains. Where none leads on, a local search bridges the gap.
//!
//! The queue holds those tasks and not nodes, as a cost is known only at the last, so this is no [`Search`](crate::search::Search).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use wayfold_geom::Pose;

use super::connect::{Connection, Repertoire};
use super::driver::Driver;
use super::path::Path;
use super::station::Station;
use super::stops::Terminal;
use super::two_way::{FINENESSES, Meeting, meet};
use super::waypoints::Detail;

/// A way from one of the starts to one of the goals.
pub(super) struct Drive {
    pub start: Pose,
    pub path: Path,
    pub cost: f64,
}

/// The way by which a station was reached.
#[derive(Clone)]
struct Approach {
    cost: f64,
    /// The station that it comes from, unless this is a start.
    previous: Option<usize>,
    path: Path,
    was_searched: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    /// Check the connection with this number.
    Check {
        from: usize,
        to: usize,
        connection: usize,
    },
    WorkOut {
        from: usize,
        to: usize,
        may_reverse: bool,
    },
    Start(usize),
}

/// The expansions that a local search may take, at each fineness.
const LOCAL_BUDGET: usize = 1500;

/// A search that fails is repeated with only this many stations on each side of the break. More give a better way,
/// but round a hairpin the far ones lie just behind a wall, and draw the search against it.
const NEAREST: usize = 6;

pub(super) struct Sequence<'a> {
    driver: &'a Driver<'a>,
    /// The starts, the waypoints and the goals.
    stations: Vec<Station<'a>>,
    waypoints: Range<usize>,
    detail: Detail,
    approaches: Vec<Option<Approach>>,
    connections: Vec<Connection>,
    /// By the bits of the whole cost that each is thought to lead to.
    tasks: BinaryHeap<Reverse<(u64, Task)>>,
    goal: Option<usize>,
}

impl<'a> Sequence<'a> {
    /// Each waypoint's cost is the length of the guide that remains from it.
    pub fn new(
        driver: &'a Driver<'a>,
        starts: &[Terminal],
        waypoints: &[Terminal],
        goals: &[Terminal],
        detail: Detail,
    ) -> Self {
        let mut stations = Station::at_end(driver, starts, false);
        let range = stations.len()..stations.len() + waypoints.len();
        stations.extend(waypoints.iter().copied().map(Station::new));
        stations.extend(Station::at_end(driver, goals, true));
        let (approaches, connections, tasks) = (vec![None; stations.len()], Vec::new(), BinaryHeap::new());
        let mut sequence =
            Self { driver, stations, waypoints: range, detail, approaches, connections, tasks, goal: None };
        for start in 0..sequence.waypoints.start {
            let onward =
                sequence.after(start).map(|to| sequence.guess(start, to, false)).fold(f64::MAX, f64::min);
            // The plain start may also reverse, which its guess for going forwards does not allow for.
            let onward = if sequence.stations[start].lead.is_some() { onward } else { 0.0 };
            sequence.add(sequence.stations[start].terminal.cost + onward, Task::Start(start));
        }
        sequence
    }

    /// By connections alone.
    pub fn connect(&mut self) -> Option<Drive> {
        while self.goal.is_none() {
            match self.tasks.pop()?.0.1 {
                Task::Start(start) => self.start(start),
                Task::WorkOut { from, to, may_reverse } => self.work_out(from, to, may_reverse),
                Task::Check { from, to, connection } => self.check(from, to, self.connections[connection]),
            }
        }
        self.drive(self.goal?)
    }

    /// With a search across each place where the sequence breaks, until it reaches a goal or a search fails.
    pub fn mend(&mut self) -> Option<Drive> {
        loop {
            if let Some(drive) = self.connect() {
                return Some(drive);
            }
            let last = (0..self.waypoints.end).rfind(|&station| self.approaches[station].is_some())?;
            let is_plain = |station: &usize| self.stations[*station].lead.is_none();
            let reach = self.detail.reach();
            let first = if last < self.waypoints.start + reach { 0 } else { last - reach };
            let seeds: Vec<_> =
                (first..=last).filter(is_plain).filter(|&seed| self.approaches[seed].is_some()).collect();
            let targets: Vec<_> = self.after(last).filter(is_plain).collect();
            let Meeting { seed, target, path } = self.bridge(&seeds, &targets)?;
            let cost = self.cost_to(seed) + self.driver.vehicle.cost(path.pieces());
            self.reach(target, Approach { cost, previous: Some(seed), path, was_searched: true });
        }
    }

    /// The meeting's seed and target are stations.
    fn bridge(&self, seeds: &[usize], targets: &[usize]) -> Option<Meeting> {
        let nearest = (&seeds[seeds.len().saturating_sub(NEAREST)..], &targets[..targets.len().min(NEAREST)]);
        let mut choices = vec![(seeds, targets), nearest];
        choices.dedup();
        choices.into_iter().find_map(|(seeds, targets)| {
            FINENESSES.into_iter().find_map(|fineness| self.search(seeds, targets, fineness))
        })
    }

    fn search(&self, seeds: &[usize], targets: &[usize], fineness: f64) -> Option<Meeting> {
        let terminal = |&station: &usize| self.stations[station].terminal;
        let ends: [Vec<_>; 2] = [
            seeds.iter().map(|seed| Terminal { cost: self.cost_to(*seed), ..terminal(seed) }).collect(),
            targets.iter().map(terminal).collect(),
        ];
        let Meeting { seed, target, path } =
            meet(self.driver, [&ends[0], &ends[1]], fineness, None, LOCAL_BUDGET)?;
        Some(Meeting { seed: seeds[seed], target: targets[target], path })
    }

    fn add(&mut self, cost: f64, task: Task) {
        self.tasks.push(Reverse((cost.to_bits(), task)));
    }

    fn cost_to(&self, station: usize) -> f64 {
        self.approaches[station].as_ref().map_or(f64::INFINITY, |approach| approach.cost)
    }

    /// The stations that this one may connect to.
    fn after(&self, station: usize) -> Range<usize> {
        let next = (station + 1).max(self.waypoints.start);
        next..if next + self.detail.reach() < self.waypoints.end {
            next + self.detail.reach()
        } else {
            self.stations.len()
        }
    }

    /// Of a connection and of all that comes after it.
    fn guess(&self, from: usize, to: usize, may_reverse: bool) -> f64 {
        self.stations[from].guess(self.driver, &self.stations[to], may_reverse)
            + self.stations[to].terminal.cost
    }

    fn start(&mut self, start: usize) {
        let station = &self.stations[start];
        if station.is_clear(self.driver) {
            self.reach(
                start,
                Approach {
                    cost: station.terminal.cost,
                    previous: None,
                    path: station.path(),
                    was_searched: false,
                },
            );
        }
    }

    fn reach(&mut self, from: usize, approach: Approach) {
        let cost = approach.cost;
        self.approaches[from] = Some(approach);
        if from >= self.waypoints.end {
            self.goal = Some(from);
            return;
        }
        for to in self.after(from) {
            self.add(cost + self.guess(from, to, false), Task::WorkOut { from, to, may_reverse: false });
            // Where a manoeuvre at an end leaves the wheels turned, the rest must go on in the other gear.
            let is_plain = [from, to].iter().all(|&station| self.stations[station].lead.is_none());
            let ends = [from, to].iter().filter(|station| !self.waypoints.contains(station)).count();
            if is_plain
                && ends > usize::from(self.detail == Detail::Sparse)
                && self.driver.vehicle.robot.may_reverse()
            {
                self.add(cost + self.guess(from, to, true), Task::WorkOut { from, to, may_reverse: true });
            }
        }
    }

    fn work_out(&mut self, from: usize, to: usize, may_reverse: bool) {
        if self.approaches[to].is_some() || !self.stations[to].is_clear(self.driver) {
            return;
        }
        let ends = [from, to].map(|station| self.stations[station].terminal);
        let is_at_rest = ends.map(|end| end.is_at_rest && self.driver.vehicle.steers_at_rest());
        let repertoire = if may_reverse { Repertoire::Manoeuvre } else { Repertoire::Cruise };
        for connection in self.driver.connections(ends[0].pose, ends[1].pose, is_at_rest, repertoire) {
            let task = Task::Check { from, to, connection: self.connections.len() };
            self.add(self.cost_to(from) + connection.cost + self.stations[to].terminal.cost, task);
            self.connections.push(connection);
        }
    }

    fn check(&mut self, from: usize, to: usize, connection: Connection) {
        if self.approaches[to].is_none() {
            let path = self.driver.build(&connection);
            if self.driver.can_drive(self.stations[from].terminal.pose, path.pieces()) {
                self.reach(
                    to,
                    Approach {
                        cost: self.cost_to(from) + connection.cost,
                        previous: Some(from),
                        path,
                        was_searched: false,
                    },
                );
            }
        }
    }

    fn drive(&self, goal: usize) -> Option<Drive> {
        let passed: Vec<_> =
            std::iter::successors(Some(goal), |&station| self.approaches[station].as_ref()?.previous)
                .collect();
        let approaches = || passed.iter().rev().filter_map(|&station| self.approaches[station].as_ref());
        let (start, last) = (self.stations[*passed.last()?].end, &self.stations[goal]);
        let path =
            approaches().flat_map(|approach| approach.path.pieces()).copied().chain(last.path()).collect();
        let path = if approaches().any(|approach| approach.was_searched) {
            self.driver.straighten(start, &path)
        } else {
            path
        };
        Some(Drive { start, path, cost: self.cost_to(goal) + last.terminal.cost })
    }
}
