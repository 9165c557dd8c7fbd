//! The coordinator's state, the reports that come in, and the moves that go out.

use std::collections::VecDeque;
use std::sync::Arc;

use grid_planner::{Point, Pose, Robot};
use rustc_hash::FxHashSet;

use super::areas::Areas;
use super::class::Class;
use super::convex::Convex;
use super::error::FleetError;
use super::member::{Locking, Rules};
use super::open_floor::OpenFloor;
use super::roadmap::{LanePiece, Time, millis};
use super::schedule::{Act, Entry, Place, Schedule};
use super::stint::Stint;
use super::work::{Task, Work};

/// How long a vehicle that is held up is expected to stand.
const HELD: Time = 10_000;

/// When whole routes are locked: how many moves are made in all before those who found no route try again.
const RETRY_EVERY: u64 = 16;

/// Where a move begins or ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// Of the vehicle.
    pub pose: Pose,
    /// The layout's node, if it is on one.
    pub node: Option<usize>,
}

/// The least that a vehicle is given at a time: a short drive, or work at a station.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// A vehicle's moves are numbered from 0. Only one that is not released can still be replaced.
    pub number: u64,
    /// What is driven. On lanes, only the first and the last can be turns on the spot. Work has none.
    pub stints: Arc<[Stint]>,
    /// Which lane that is.
    pub lane: Option<LanePiece>,
    /// What is done at rest.
    pub work: Option<Work>,
    /// Where it ends.
    pub end: Waypoint,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Queued {
    pub task: usize,
    /// How many tasks had been given out when it came.
    pub since: i64,
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub name: String,
    pub class: usize,
    pub goal: Option<u32>,
    /// Whether its plans end at its goal, and not at a parking place.
    pub is_sent: bool,
    /// How many moves it has reported.
    pub done: u64,
    /// What it has been given to do and has not reported, in order.
    pub works: VecDeque<Work>,
    /// The stations that it has found no way to since the floor last changed.
    pub refused: FxHashSet<usize>,
    /// The fleet's progress when it was last planned. With none, it is to be planned again at once.
    pub planned_at: Option<u64>,
    /// How many more times its plan for this task may be improved. The limit rules out going round for ever.
    pub replans: u32,
    /// In free space: how many more routes round a breakdown it may be given.
    pub detours: u8,
    /// Whether it stands off the lanes, so that it can never be given a move.
    pub is_adrift: bool,
}

impl State {
    pub fn new(name: &str, class: usize, goal: Option<u32>) -> Self {
        let (works, refused) = Default::default();
        Self {
            name: name.to_owned(),
            class,
            goal,
            is_sent: false,
            done: 0,
            works,
            refused,
            planned_at: None,
            replans: 0,
            detours: 0,
            is_adrift: false,
        }
    }
}

/// Gives tasks to vehicles, plans them round each other, and releases each move when it is safe.
///
/// Vehicles are numbered as they were given, and methods panic for any other number. The same calls always give the same
/// answers. A vehicle must be able to stop by the end of its [base](Self::base).
#[derive(Clone, Debug)]
#[doc(alias = "fleet manager", alias = "master control", alias = "traffic manager", alias = "MAPF")]
pub struct Coordinator {
    pub(super) rules: Rules,
    pub(super) classes: Vec<Class>,
    pub(super) vehicles: Vec<State>,
    pub(super) stations: Vec<String>,
    pub(super) schedule: Schedule,
    pub(super) floor: Option<OpenFloor>,
    pub(super) tasks: Vec<Task>,
    pub(super) queue: VecDeque<Queued>,
    /// How many tasks have been given out.
    pub(super) dispatched: i64,
    /// How many moves all the vehicles have reported.
    pub(super) progress: u64,
    /// Whether the schedule's times are from before the latest report.
    pub(super) is_stale: bool,
    /// Whether a way that was closed may have opened.
    pub(super) has_opened: bool,
    pub(super) is_dispatch_due: bool,
    /// Whether anything has happened since the last update.
    pub(super) has_news: bool,
}

impl Coordinator {
    pub(super) fn new(
        vehicles: Vec<State>,
        places: &[Place],
        classes: Vec<Class>,
        areas: Areas,
        stations: Vec<String>,
        rules: Rules,
    ) -> Self {
        // At top speed, a vehicle covers its braking distance in half its braking time.
        let headway =
            classes.iter().map(Class::braking).max().unwrap_or_default() / 2 + millis(rules.latency) + 1;
        Self {
            rules,
            classes,
            vehicles,
            stations,
            schedule: Schedule::new(areas, headway, places.iter().copied()),
            floor: None,
            tasks: Vec::new(),
            queue: VecDeque::new(),
            dispatched: 0,
            progress: 0,
            is_stale: false,
            has_opened: false,
            is_dispatch_due: false,
            has_news: true,
        }
    }

    /// Tells it how many moves a vehicle has finished in all. Reports may be lost, late or repeated. Returns the work that
    /// is news.
    pub fn report(&mut self, vehicle: usize, done: u64) -> Result<Vec<Work>, FleetError> {
        let (state, mut finished) = (&mut self.vehicles[vehicle], Vec::new());
        let count = done.saturating_sub(state.done);
        if count > self.schedule.plans()[vehicle].released as u64 {
            return Err(FleetError::Overrun(state.name.clone()));
        } else if count > 0 {
            self.schedule.change(vehicle, |plan| {
                for entry in plan.entries.drain(..count as usize) {
                    (plan.at, plan.released) = (entry.end, plan.released - 1);
                    finished.extend(entry.work());
                }
                // A locked route opens little by little, and looking again after every move would take too long.
                let is_due = plan.entries.is_empty() || self.progress % RETRY_EVERY + count >= RETRY_EVERY;
                self.has_opened |= plan.is_broken || (is_due && self.rules.locking == Locking::WholeRoutes);
            });
            state.works.drain(..finished.len());
            (state.done, self.progress, self.is_stale, self.has_news) =
                (done, self.progress + count, true, true);
        }
        Ok(finished)
    }

    /// Tells it whether a vehicle is held up, as by a person in its way. Others may then go first.
    pub fn set_held(&mut self, vehicle: usize, is_held: bool) {
        let delay = if is_held { HELD } else { 0 };
        if self.schedule.plans()[vehicle].delay != delay {
            self.schedule.change(vehicle, |plan| plan.delay = delay);
            (self.is_stale, self.has_news) = (true, true);
            // Those who wait have the most to gain from a new plan.
            for other in 0..self.vehicles.len() {
                if self.waits_for(other).is_some() {
                    self.vehicles[other].planned_at = None;
                }
            }
        }
    }

    /// Gives out tasks, plans, and releases what is safe. Returns the vehicles whose base has grown.
    pub fn update(&mut self) -> Vec<usize> {
        if !std::mem::take(&mut self.has_news) {
            return Vec::new();
        }
        self.repair();
        let dispatched = self.dispatched;
        self.dispatch();
        // A new task is not kept waiting for the other plans to be improved.
        if self.dispatched == dispatched {
            self.improve();
        }
        (0..self.vehicles.len()).filter(|&it| self.release(it)).collect()
    }

    /// Enough to keep up speed, and no more, so that the rest can still be changed.
    fn release(&mut self, vehicle: usize) -> bool {
        let (plan, class) = (&self.schedule.plans()[vehicle], self.class(vehicle));
        if plan.is_put_off() {
            return false;
        }
        let (wanted, mut count) = (class.braking() + millis(self.rules.latency), plan.released);
        // Work is released with the move that leads to it, and nothing after it until it is done.
        while let Some(next) =
            plan.entries.get(count).filter(|_| count == 0 || plan.entries[count - 1].work().is_none())
        {
            let ahead: Time = plan.entries.range(..count).skip(1).map(|it| it.time).sum();
            if (ahead >= wanted && next.work().is_none()) || self.schedule.ahead_of(vehicle, count).is_some()
            {
                break;
            }
            count += 1;
        }
        let has_grown = count > plan.released;
        if has_grown {
            if plan.entries[count - 1].work().is_some_and(|it| it.is_drop) {
                (self.is_dispatch_due, self.has_news) = (true, true);
            }
            self.schedule.change(vehicle, |plan| plan.released = count);
        }
        has_grown
    }

    /// The moves that a vehicle has been given and has not reported. They are never taken back.
    pub fn base(&self, vehicle: usize) -> impl Iterator<Item = Move> {
        self.moves(vehicle).take(self.schedule.plans()[vehicle].released)
    }

    /// The moves that are planned after those.
    pub fn horizon(&self, vehicle: usize) -> impl Iterator<Item = Move> {
        self.moves(vehicle).skip(self.schedule.plans()[vehicle].released)
    }

    fn moves(&self, vehicle: usize) -> impl Iterator<Item = Move> {
        let as_move = move |(entry, number): (&Entry, u64)| {
            let step =
                if let Act::Step(id) = entry.act { Some(self.class(vehicle).roadmap.step(id)) } else { None };
            let (stints, lane) = step.map_or_else(Default::default, |it| (it.stints.clone(), it.lane));
            Move { number, stints, lane, work: entry.work(), end: self.waypoint(vehicle, entry.end) }
        };
        self.schedule.plans()[vehicle].entries.iter().zip(self.vehicles[vehicle].done..).map(as_move)
    }

    /// Where a vehicle was last reported.
    pub fn position(&self, vehicle: usize) -> Waypoint {
        self.waypoint(vehicle, self.schedule.plans()[vehicle].at)
    }

    fn waypoint(&self, vehicle: usize, place: Place) -> Waypoint {
        let spot = self.class(vehicle).roadmap.spot(place.spot);
        Waypoint { pose: spot.pose, node: spot.node }
    }

    /// Whether a vehicle that says it is at this place is on the floor that it holds, to within its margin. Without a
    /// heading, only the largest disc about its reference point is judged.
    pub fn holds(&self, vehicle: usize, position: Point, heading: Option<f64>) -> bool {
        let (plan, roadmap) = (&self.schedule.plans()[vehicle], &self.class(vehicle).roadmap);
        let areas = plan.entries.range(..plan.released).map(|it| it.area).chain([plan.at.area]);
        let areas: Vec<_> = areas.map(|it| self.schedule.areas.get(it)).collect();
        match heading {
            Some(heading) => roadmap.is_within(&areas, roadmap.body.outline(Pose { position, heading })),
            None => {
                let radius = roadmap.robot.footprint.depth(Point::origin());
                radius <= 0.0 || roadmap.is_within(&areas, Convex::around([position], radius).outline(radius))
            }
        }
    }

    /// The vehicle that must pass before this one's base can grow.
    pub fn waits_for(&self, vehicle: usize) -> Option<usize> {
        let plan = &self.schedule.plans()[vehicle];
        let end = if plan.is_held_back { plan.entries.len() } else { plan.released + 1 };
        (plan.released..end).find_map(|it| self.schedule.ahead_of(vehicle, it))
    }

    /// Whether every vehicle has reported all that is planned for it, or has broken down, or is cut off by one that has.
    pub fn is_at_rest(&self) -> bool {
        !self.has_news
            && self
                .schedule
                .plans()
                .iter()
                .all(|it| it.entries.is_empty() || it.is_broken || (it.is_held_back && it.released == 0))
    }

    /// Checks the invariant from scratch, for tests: no two vehicles are planned onto the same floor at once.
    pub fn is_sound(&self) -> bool {
        self.schedule.is_sound()
    }

    /// How many vehicles it has.
    pub fn vehicle_count(&self) -> usize {
        self.vehicles.len()
    }

    /// A vehicle's body and limits.
    pub fn robot(&self, vehicle: usize) -> &Robot {
        &self.class(vehicle).roadmap.robot
    }

    /// What it was made with.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub(super) fn class(&self, vehicle: usize) -> &Class {
        &self.classes[self.vehicles[vehicle].class]
    }
}
