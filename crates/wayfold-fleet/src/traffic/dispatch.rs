//! Which vehicle gets which task.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::coordinator::{Coordinator, Queued};
use super::error::FleetError;
use super::roadmap::{Time, millis};
use super::work::Task;

/// Only this many of the oldest tasks that a vehicle can do are compared.
const WINDOW: usize = 512;

/// Each time that every vehicle has had a task, one that still waits counts as this much nearer. So none waits for ever.
const AGEING: Time = 20_000;

/// How long another vehicle keeps a station, beyond its dwell.
const TURNOVER: Time = 5_000;

/// How often the plan for one task may be improved.
pub(super) const REPLANS: u32 = 64;

/// The best task for a vehicle. The cheapest sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    cost: Time,
    vehicle: usize,
    /// The task's place in the queue.
    place: usize,
}

impl Coordinator {
    /// Refuses a task that no vehicle could ever do.
    pub fn check(&self, task: Task) -> Result<(), FleetError> {
        if let Some(unknown) = [task.from, task.to].into_iter().find(|&it| it >= self.stations.len()) {
            return Err(FleetError::UnknownStation(unknown));
        }
        let is_served = self
            .classes
            .iter()
            .any(|it| !it.stations[task.from].is_empty() && !it.stations[task.to].is_empty());
        if is_served { Ok(()) } else { Err(self.unreachable(task)) }
    }

    fn unreachable(&self, task: Task) -> FleetError {
        FleetError::Unreachable(self.stations[task.from].clone(), self.stations[task.to].clone())
    }

    /// Adds a task for any vehicle, and returns its number.
    pub fn submit(&mut self, task: Task) -> Result<usize, FleetError> {
        self.check(task)?;
        self.queue.push_back(Queued { task: self.tasks.len(), since: self.dispatched });
        self.tasks.push(task);
        (self.is_dispatch_due, self.has_news) = (true, true);
        Ok(self.tasks.len() - 1)
    }

    /// Adds a task whose load an idle vehicle already carries, as after a restart, and returns its number.
    pub fn submit_loaded(&mut self, task: Task, vehicle: usize) -> Result<usize, FleetError> {
        self.check(task)?;
        if !self.vehicles[vehicle].works.is_empty() {
            return Err(FleetError::Busy(self.vehicles[vehicle].name.clone()));
        } else if self.class(vehicle).stations[task.to].is_empty() {
            return Err(self.unreachable(task));
        }
        self.vehicles[vehicle].works.push_back(task.work(self.tasks.len())[1]);
        self.tasks.push(task);
        (self.vehicles[vehicle].replans, self.has_opened, self.has_news) = (REPLANS, true, true);
        Ok(self.tasks.len() - 1)
    }

    /// How many tasks no vehicle has been given.
    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    /// Whether a vehicle has a task that it has not reported as done.
    pub fn has_work(&self, vehicle: usize) -> bool {
        !self.vehicles[vehicle].works.is_empty()
    }

    /// Pairs vehicles and tasks, the quickest to begin first. A vehicle is free once its last drop is released.
    pub(super) fn dispatch(&mut self) {
        if !std::mem::take(&mut self.is_dispatch_due) || self.queue.is_empty() {
            return;
        }
        let is_free = |&it: &usize| {
            !self.schedule.plans()[it].is_put_off()
                && !self.vehicles[it].is_sent
                && self.pending(it).is_empty()
        };
        let free: Vec<_> = (0..self.vehicles.len()).filter(is_free).collect();
        if free.is_empty() {
            return;
        }
        self.retime();
        let mut visits = vec![0; self.stations.len()];
        self.vehicles.iter().flat_map(|it| &it.works).for_each(|it| visits[it.station] += 1);
        let mut offers: BinaryHeap<_> =
            free.into_iter().filter_map(|it| self.offer(it, &visits)).map(Reverse).collect();
        while let Some(Reverse(old)) = offers.pop() {
            // An offer only gets worse as others are taken, so just the best needs to be made again.
            let Some(offer) = self.offer(old.vehicle, &visits) else {
                continue;
            };
            let task = self.queue[offer.place].task;
            let works = self.tasks[task].work(task);
            if offer.cost <= old.cost && self.plan(offer.vehicle, &works) {
                self.queue.remove(offer.place);
                works.iter().for_each(|it| visits[it.station] += 1);
                self.vehicles[offer.vehicle].works.extend(works);
                (self.vehicles[offer.vehicle].replans, self.dispatched) = (REPLANS, self.dispatched + 1);
            } else {
                offers.push(Reverse(offer));
            }
        }
    }

    /// `visits` counts the work that the fleet has yet to do at each station.
    fn offer(&mut self, vehicle: usize, visits: &[Time]) -> Option<Offer> {
        let ((start, time), state) = (self.schedule.plans()[vehicle].base_end(), &self.vehicles[vehicle]);
        let (class, stay) = (&mut self.classes[state.class], millis(self.rules.dwell) + TURNOVER);
        let wait = |station: usize| {
            stay * (visits[station] - state.works.iter().filter(|it| it.station == station).count() as Time)
        };
        let is_open: Vec<_> = (0..visits.len())
            .map(|it| !class.stations[it].is_empty() && !state.refused.contains(&it))
            .collect();
        let mut travel = vec![None; visits.len()];
        let queued = self.queue.iter().enumerate().map(|(place, it)| (place, it.since, self.tasks[it.task]));
        let priced = |(place, since, Task { from, to }): (usize, Time, Task)| {
            let travel = *travel[from]
                .get_or_insert_with(|| Time::from(class.times_to_station(from)[start.spot as usize]));
            let newness = since * AGEING / self.vehicles.len() as Time;
            Offer { cost: time + travel + wait(from) + wait(to) + newness, vehicle, place }
        };
        queued.filter(|it| is_open[it.2.from] && is_open[it.2.to]).take(WINDOW).map(priced).min()
    }
}
