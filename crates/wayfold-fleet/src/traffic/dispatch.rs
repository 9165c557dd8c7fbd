//! Which vehicle gets which task.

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

impl Coordinator {
    /// Refuses a task that no vehicle could ever do.
    pub fn check(&self, task: Task) -> Result<(), FleetError> {
        let name = |it: usize| self.stations.get(it).cloned().ok_or(FleetError::UnknownStation(it));
        let names = (name(task.from)?, name(task.to)?);
        let is_served = self
            .classes
            .iter()
            .any(|it| !it.stations[task.from].is_empty() && !it.stations[task.to].is_empty());
        is_served.then_some(()).ok_or(FleetError::Unreachable(names.0, names.1))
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
            return Err(FleetError::Unreachable(
                self.stations[task.from].clone(),
                self.stations[task.to].clone(),
            ));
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
        let mut free: Vec<_> = (0..self.vehicles.len()).filter(is_free).collect();
        if !free.is_empty() {
            self.retime();
        }
        let mut offers: Vec<_> = free.drain(..).filter_map(|it| self.offer(it)).collect();
        // An offer only gets worse as others are taken, so just the best needs to be made again.
        while let Some(best) = (0..offers.len()).min_by_key(|&it| offers[it]) {
            let (old, vehicle, _) = offers.swap_remove(best);
            let Some(offer @ (cost, _, place)) = self.offer(vehicle) else { continue };
            let task = self.queue[place].task;
            let works = self.tasks[task].work(task);
            if cost > old {
                offers.push(offer);
            } else if self.plan(vehicle, &works) {
                self.queue.remove(place);
                self.vehicles[vehicle].works.extend(works);
                (self.vehicles[vehicle].replans, self.dispatched) = (REPLANS, self.dispatched + 1);
            } else {
                offers.push(offer);
            }
        }
    }

    /// The cost of the best task for a vehicle, the vehicle, and the task's place in the queue.
    fn offer(&mut self, vehicle: usize) -> Option<(Time, usize, usize)> {
        let mut waits = vec![0; self.stations.len()];
        for other in (0..self.vehicles.len()).filter(|&it| it != vehicle) {
            self.vehicles[other]
                .works
                .iter()
                .for_each(|it| waits[it.station] += millis(self.rules.dwell) + TURNOVER);
        }
        let ((place, time), state) = (self.schedule.plans()[vehicle].base_end(), &self.vehicles[vehicle]);
        let class = &mut self.classes[state.class];
        let is_open: Vec<_> = (0..waits.len())
            .map(|it| !class.stations[it].is_empty() && !state.refused.contains(&it))
            .collect();
        let mut travel = vec![None; waits.len()];
        let possible = self.queue.iter().enumerate().map(|(i, it)| (i, it.since, self.tasks[it.task]));
        let priced = possible.filter(|it| is_open[it.2.from] && is_open[it.2.to]).take(WINDOW).map(
            |(i, since, Task { from, to })| {
                let travel = *travel[from]
                    .get_or_insert_with(|| Time::from(class.times_to_station(from)[place.spot as usize]));
                (
                    time + travel + waits[from] + waits[to] + since * AGEING / self.vehicles.len() as Time,
                    vehicle,
                    i,
                )
            },
        );
        priced.min()
    }
}
