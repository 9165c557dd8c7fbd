//! Routes traffic round a vehicle that may never move again.

use super::coordinator::Coordinator;
use super::dispatch::{Queued, REPLANS};
use super::schedule::Entry;

impl Coordinator {
    /// Takes a vehicle out of service. It keeps its base, since it may be anywhere on that. A task whose pick is not in its
    /// base goes to another vehicle. Those that it cuts off take other ways, or stand until it [recovers](Self::recover).
    pub fn break_down(&mut self, vehicle: usize) {
        if self.schedule.plans()[vehicle].is_broken {
            return;
        }
        self.retime();
        self.give_back(vehicle);
        self.schedule.set_horizon(vehicle, Vec::new());
        self.schedule.change(vehicle, |plan| plan.is_broken = true);
        // One that has to stand cuts off others in turn.
        while let Some(other) = (0..self.vehicles.len()).find(|&it| self.schedule.is_cut_off(it)) {
            if !self.reroute(other) {
                self.schedule.set_horizon(other, Vec::new());
            }
        }
        (self.has_opened, self.has_news) = (true, true);
    }

    /// Puts a vehicle back into service. It goes on with its base.
    pub fn recover(&mut self, vehicle: usize) {
        if self.schedule.plans()[vehicle].is_broken {
            self.schedule.change(vehicle, |plan| plan.is_broken = false);
            (self.is_stale, self.has_opened, self.has_news) = (true, true, true);
        }
    }

    /// Whether a vehicle is out of service.
    pub fn is_broken(&self, vehicle: usize) -> bool {
        self.schedule.plans()[vehicle].is_broken
    }

    /// Whether a vehicle has no plan for its work, or to a place where it may stay.
    pub fn is_stranded(&self, vehicle: usize) -> bool {
        let plan = &self.schedule.plans()[vehicle];
        !self.ends(vehicle).contains(&plan.end().0.spot)
            || plan.entries.iter().filter_map(Entry::work).count() < self.vehicles[vehicle].works.len()
    }

    /// Returns a task that is not begun to the queue.
    fn give_back(&mut self, vehicle: usize) {
        if let [pick, _] = self.pending(vehicle)[..] {
            self.vehicles[vehicle].works.retain(|it| it.task != pick.task);
            let since = self.queue.front().map_or(self.dispatched, |it| it.since);
            self.queue.push_front(Queued { task: pick.task, since });
        }
    }

    /// A new plan for its work or, failing that, to a place to stay.
    fn reroute(&mut self, vehicle: usize) -> bool {
        let works = self.pending(vehicle);
        self.vehicles[vehicle].replans = REPLANS;
        if self.plan(vehicle, &works) {
            return true;
        }
        self.give_back(vehicle);
        (!works.is_empty() || self.add_way_round(vehicle)) && self.plan(vehicle, &[])
    }

    /// Tries again, for as long as one vehicle's leaving opens the way for another.
    pub(super) fn free_stranded(&mut self) {
        while std::mem::take(&mut self.has_opened) {
            self.is_dispatch_due = true;
            self.vehicles.iter_mut().for_each(|it| it.refused.clear());
            for vehicle in 0..self.vehicles.len() {
                if !self.schedule.plans()[vehicle].is_broken && self.is_stranded(vehicle) {
                    self.reroute(vehicle);
                }
            }
        }
    }
}
