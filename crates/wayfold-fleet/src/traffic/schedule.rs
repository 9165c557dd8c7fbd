//! Each vehicle's plan, and the order in which vehicles hold the floor.
//!
//! A plan claims each of its areas for an interval, and claims that exclude each other never overlap. The times are only
//! estimates. What is executed is their order, as in Hönig et al., *Persistent and Robust Execution of MAPF Schedules in
//! Warehouses*. That order has no cycle, because it is an order of times.

use std::collections::VecDeque;

use super::areas::Areas;
use super::member::Member;
use super::roadmap::{FOREVER, LATER, Time};
use super::work::Work;

/// When the claims of released moves begin: nothing can be put before them.
const ALWAYS: Time = -FOREVER;

/// A spot, with its area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub spot: u32,
    pub area: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Act {
    Step(u32),
    Work(Work),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub act: Act,
    pub area: u32,
    pub end: Place,
    pub start: Time,
    pub time: Time,
}

impl Entry {
    pub fn finish(&self) -> Time {
        self.start + self.time
    }

    pub fn work(&self) -> Option<Work> {
        if let Act::Work(work) = self.act { Some(work) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// Where the latest move that was reported ended.
    pub at: Place,
    /// The moves that have not been reported.
    pub entries: VecDeque<Entry>,
    /// How many of them are released.
    pub released: usize,
    /// How long the vehicle is expected to stand first.
    pub delay: Time,
    /// Until when it holds its last place: for ever, except while plans are made jointly.
    pub stays: Time,
    /// Whether all its moves are put off until [`LATER`].
    pub is_broken: bool,
    /// Whether those that are not released are.
    pub is_held_back: bool,
}

impl Plan {
    /// Where and when the released moves end.
    pub fn base_end(&self) -> (Place, Time) {
        let last = self.released.checked_sub(1).map(|it| &self.entries[it]);
        last.map_or((self.at, self.delay), |it| (it.end, it.finish()))
    }

    pub fn end(&self) -> (Place, Time) {
        self.entries.back().map_or((self.at, 0), |it| (it.end, it.finish()))
    }

    /// Whether it gets no more moves for now.
    pub fn is_put_off(&self) -> bool {
        self.is_broken || self.is_held_back
    }

    pub fn horizon(&self) -> impl Iterator<Item = &Entry> {
        self.entries.range(self.released..)
    }

    /// Each area, with the interval for which it is held. A step's area holds both its ends, so a place needs a claim of
    /// its own only for a wait.
    fn claims(&self) -> impl Iterator<Item = (u32, [Time; 2])> {
        let leaves = |i: usize| self.entries.get(i).map_or(self.stays, |it| it.start);
        let moves = self.entries.iter().enumerate().flat_map(move |(i, entry)| {
            let from = if i < self.released { ALWAYS } else { entry.start };
            let wait =
                (leaves(i + 1) > entry.finish()).then(|| (entry.end.area, [entry.finish(), leaves(i + 1)]));
            [(entry.area, [from, entry.finish()])].into_iter().chain(wait)
        });
        (self.released == 0).then(|| (self.at.area, [ALWAYS, leaves(0)])).into_iter().chain(moves)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub vehicle: usize,
    pub span: [Time; 2],
}

/// A time and a vehicle in one word, since estimates for a large fleet are bound by memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stamp(i64);

impl Stamp {
    const VEHICLES: i64 = Member::MOST.next_power_of_two() as i64;

    fn new(time: Time, vehicle: usize) -> Self {
        Self(time * Self::VEHICLES + vehicle as i64)
    }

    fn time(self) -> Time {
        self.0 >> Self::VEHICLES.ilog2()
    }

    fn vehicle(self) -> usize {
        (self.0 & (Self::VEHICLES - 1)) as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub areas: Areas,
    /// The time that is planned between one vehicle and the next, so that the second need not brake.
    pub headway: Time,
    plans: Vec<Plan>,
    /// For each area.
    claims: Vec<Vec<Claim>>,
}

impl Schedule {
    pub fn new(areas: Areas, headway: Time, places: impl Iterator<Item = Place>) -> Self {
        let plan = |at| Plan {
            at,
            entries: VecDeque::new(),
            released: 0,
            delay: 0,
            stays: FOREVER,
            is_broken: false,
            is_held_back: false,
        };
        let mut schedule = Self { areas, headway, plans: places.map(plan).collect(), claims: Vec::new() };
        (0..schedule.plans.len()).for_each(|it| schedule.claim(it));
        schedule
    }

    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    pub fn change(&mut self, vehicle: usize, change: impl FnOnce(&mut Plan)) {
        for (area, _) in self.plans[vehicle].claims() {
            self.claims[area as usize].retain(|it| it.vehicle != vehicle);
        }
        change(&mut self.plans[vehicle]);
        self.claim(vehicle);
    }

    /// Replaces the moves that are not released.
    pub fn set_horizon(&mut self, vehicle: usize, entries: Vec<Entry>) {
        self.change(vehicle, |plan| {
            plan.entries.truncate(plan.released);
            plan.entries.extend(entries);
            (plan.stays, plan.is_held_back) = (FOREVER, false);
        });
    }

    fn claim(&mut self, vehicle: usize) {
        self.claims.resize(self.areas.len(), Vec::new());
        for (area, span) in self.plans[vehicle].claims() {
            self.claims[area as usize].push(Claim { vehicle, span });
        }
    }

    /// The claims of all but one vehicle that exclude it from an area.
    pub fn against(&self, vehicle: usize, area: u32) -> impl Iterator<Item = &Claim> {
        let claims = self.areas.conflicts(area).iter().filter_map(|&it| self.claims.get(it as usize));
        claims.flatten().filter(move |it| it.vehicle != vehicle)
    }

    /// Of those who must pass before a vehicle's move of this number in its plan, the last.
    pub fn ahead_of(&self, vehicle: usize, entry: usize) -> Option<usize> {
        let entry = self.plans[vehicle].entries.get(entry)?;
        let earlier = self.against(vehicle, entry.area).filter(|it| it.span[0] <= entry.start);
        earlier.max_by_key(|it| it.span[1]).map(|it| it.vehicle)
    }

    /// Estimates the times again from where the vehicles are, each as early as the order allows. The order stays.
    pub fn retime(&mut self) {
        // For each area, who left it last, and when.
        let (mut left, mut waiting) = (vec![Stamp::new(-self.headway, 0); self.areas.len()], Vec::new());
        for (vehicle, plan) in self.plans.iter_mut().enumerate() {
            plan.claims().for_each(|(area, _)| self.claims[area as usize].clear());
            let mut time = if plan.is_broken { LATER } else { plan.delay };
            for entry in plan.entries.range_mut(..plan.released) {
                (entry.start, time) = (time, time + entry.time);
                left[entry.area as usize] = Stamp::new(time, vehicle);
            }
            waiting.extend(plan.horizon().map(|it| Stamp::new(it.start, vehicle)));
        }
        // Each plan is in order already, and this sort only merges them.
        waiting.sort();
        let mut next: Vec<_> = self.plans.iter().map(|it| it.released).collect();
        for vehicle in waiting.into_iter().map(Stamp::vehicle) {
            let (plan, i) = (&mut self.plans[vehicle], next[vehicle]);
            let ready = i.checked_sub(1).map_or(plan.delay, |before| plan.entries[before].finish());
            let ready = if plan.is_put_off() { ready.max(LATER) } else { ready };
            let entry = &mut plan.entries[i];
            let others = self.areas.conflicts(entry.area).iter().map(|&it| left[it as usize]);
            let free = others.map(|it| if it.vehicle() == vehicle { ALWAYS } else { it.time() });
            entry.start = ready.max(free.fold(ALWAYS, Time::max) + self.headway);
            (left[entry.area as usize], next[vehicle]) = (Stamp::new(entry.finish(), vehicle), i + 1);
        }
        (0..self.plans.len()).for_each(|it| self.claim(it));
    }

    /// Whether the invariant holds: no two claims that exclude each other overlap, and each plan's times rise.
    pub fn is_sound(&self) -> bool {
        self.plans.iter().enumerate().all(|(vehicle, plan)| {
            let is_alone = |(area, [from, to]): (u32, [Time; 2])| {
                self.against(vehicle, area).all(|it| it.span[1] < from || to < it.span[0])
            };
            plan.claims().all(is_alone)
                && plan.entries.iter().zip(plan.entries.iter().skip(1)).all(|(a, b)| a.finish() <= b.start)
        })
    }
}
