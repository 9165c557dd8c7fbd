//! Routes traffic round a vehicle that may never move again.
//!
//! Its plan is kept, but put off until a far future, and so are the plans that must wait for it. Those vehicles then
//! look for ways that end sooner. The order is never broken, so all can go on if it recovers.

use super::coordinator::{Coordinator, Queued};
use super::dispatch::REPLANS;
use super::roadmap::SOON;
use super::schedule::Entry;

/// In free space: how many routes round a breakdown a vehicle is given.
const DETOURS: u8 = 3;

impl Coordinator {
    /// Takes a vehicle out of service. It keeps its base, since it may be anywhere on that. A task whose pick is not in its
    /// base goes to another vehicle. Those that it cuts off take other ways, or stand until it [recovers](Self::recover).
    pub fn break_down(&mut self, vehicle: usize) {
        self.set_broken(vehicle, true);
        self.give_back(vehicle);
    }

    /// Puts a vehicle back into service. It goes on with its base. One that is [adrift](Self::is_adrift) stays out.
    pub fn recover(&mut self, vehicle: usize) {
        self.set_broken(vehicle, self.is_adrift(vehicle));
    }

    fn set_broken(&mut self, vehicle: usize, is_broken: bool) {
        if self.is_broken(vehicle) != is_broken {
            self.schedule.change(vehicle, |plan| plan.is_broken = is_broken);
            self.vehicles.iter_mut().for_each(|it| it.detours = DETOURS);
            (self.is_stale, self.has_opened, self.has_news) = (true, true, true);
        }
    }

    /// Whether a vehicle's [`pose`](super::Member::pose) was off its lanes. It is then an obstacle for the others.
    pub fn is_adrift(&self, vehicle: usize) -> bool {
        self.vehicles[vehicle].is_adrift
    }

    /// Whether a vehicle is out of service.
    pub fn is_broken(&self, vehicle: usize) -> bool {
        self.schedule.plans()[vehicle].is_broken
    }

    /// Whether a vehicle cannot do its work, or get to a place where it may stay, until another recovers.
    pub fn is_stranded(&self, vehicle: usize) -> bool {
        let plan = &self.schedule.plans()[vehicle];
        plan.is_held_back
            || !self.ends(vehicle).contains(&plan.end().0.spot)
            || plan.entries.iter().filter_map(Entry::work).count() < self.vehicles[vehicle].works.len()
    }

    /// Returns a task that is not begun to the queue. The plan keeps its way, without the work.
    fn give_back(&mut self, vehicle: usize) {
        if let [pick, _] = self.pending(vehicle)[..] {
            self.vehicles[vehicle].works.retain(|it| it.task != pick.task);
            self.schedule.change(vehicle, |plan| {
                plan.entries.retain(|it| it.work().is_none_or(|it| it.task != pick.task))
            });
            let since = self.queue.front().map_or(self.dispatched, |it| it.since);
            self.queue.push_front(Queued { task: pick.task, since });
            (self.is_dispatch_due, self.has_news) = (true, true);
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

    /// Tries again for as long as one vehicle's leaving opens the way for another.
    pub(super) fn repair(&mut self) {
        let count = self.vehicles.len();
        for _ in 0..=count {
            if !std::mem::take(&mut self.has_opened) {
                return;
            }
            self.is_dispatch_due = true;
            for vehicle in 0..count {
                self.vehicles[vehicle].refused.clear();
                self.hold_back(vehicle, false);
            }
            // One that has to stand cuts off others in turn.
            while let Some(vehicle) = self.cut_off() {
                let is_rerouted = self.reroute(vehicle);
                self.hold_back(vehicle, !is_rerouted);
                self.is_stale = true;
            }
            for vehicle in 0..count {
                if !self.is_broken(vehicle) && self.is_stranded(vehicle) {
                    let was_held_back = self.schedule.plans()[vehicle].is_held_back;
                    self.has_opened |= self.reroute(vehicle) && was_held_back;
                }
            }
        }
    }

    /// A vehicle whose plan would wait for one that has broken down.
    fn cut_off(&mut self) -> Option<usize> {
        self.retime();
        self.schedule.plans().iter().position(|it| !it.is_broken && !it.is_held_back && it.end().1 > SOON)
    }

    /// One that is held back stays at the end of its base. If it drove on up to the breakdown, it would block more.
    fn hold_back(&mut self, vehicle: usize, is_held_back: bool) {
        if self.schedule.plans()[vehicle].is_held_back != is_held_back {
            self.schedule.change(vehicle, |plan| plan.is_held_back = is_held_back);
            self.is_stale = true;
        }
    }
}
