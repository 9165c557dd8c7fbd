//! Plans all the vehicles at once, from rest to where they will stay. It plans them one by one, and then again and again
//! in small groups: Li et al., *Anytime Multi-Agent Path Finding via Large Neighborhood Search*. In free space, a vehicle
//! that is late or stuck also gets more routes to choose from.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::coordinator::Coordinator;
use super::dispatch::REPLANS;
use super::error::FleetError;
use super::roadmap::{FOREVER, Time};
use super::schedule::Plan;

/// The most vehicles that are planned again together.
const GROUP: usize = 5;

/// How many groups are tried for a better plan. Only the latest few vehicles matter, so a large fleet needs no more.
const ROUNDS: usize = 800;

/// For each vehicle, how many are tried for any plan at all.
const MOST_ROUNDS: usize = 300;

/// A new route is added once in so many rounds.
const ROUNDS_A_ROUTE: usize = 16;

/// A route round other vehicles needs a field of its own, which is slow. So for this many rounds, only detours are tried.
const DETOURS_FIRST: usize = 10;

/// A plan that is within this share of the slowest vehicle's time alone is good enough.
const GOOD_ENOUGH: f64 = 1.15;

/// While it has no plan, a vehicle holds its start only for a time.
fn is_planned(plan: &Plan) -> bool {
    plan.stays == FOREVER
}

impl Coordinator {
    /// Sends each vehicle that has a goal to it, after which it takes no tasks. All must be [at rest](Self::is_at_rest). If
    /// no plan is found, nothing moves.
    pub fn send_to_goals(&mut self) -> Result<(), FleetError> {
        if let Some(busy) =
            self.schedule.plans().iter().position(|it| !it.entries.is_empty() && !it.is_broken)
        {
            return Err(FleetError::Busy(self.vehicles[busy].name.clone()));
        }
        self.vehicles.iter_mut().for_each(|it| (it.is_sent, it.replans) = (it.goal.is_some(), REPLANS));
        self.plan_jointly().map_err(|vehicle| {
            self.vehicles.iter_mut().for_each(|it| it.is_sent = false);
            FleetError::NoJointPlan(self.vehicles[vehicle].name.clone())
        })
    }

    /// Whether a vehicle has a goal, and has not come to stay there.
    pub fn is_short_of_goal(&self, vehicle: usize) -> bool {
        let plan = &self.schedule.plans()[vehicle];
        self.vehicles[vehicle].goal.is_some_and(|goal| plan.at.spot != goal || !plan.entries.is_empty())
    }

    /// Fails with a vehicle that was left without a plan.
    pub(super) fn plan_jointly(&mut self) -> Result<(), usize> {
        self.retime();
        let mut random = Pcg64Mcg::seed_from_u64(0);
        let mut order: Vec<_> =
            (0..self.vehicles.len()).filter(|&it| !self.schedule.plans()[it].is_broken).collect();
        let mut alone: Vec<_> = (0..self.vehicles.len()).map(|it| self.time_alone(it)).collect();
        // Those that need not move come first, and then the longest trips.
        order.sort_by_key(|&it| (alone[it] > 0, -alone[it]));
        self.plan_group(&order, 1.0, 0);
        let mut improved = 0;
        for round in 0..ROUNDS + MOST_ROUNDS * order.len() {
            let (plans, finish) = (self.schedule.plans(), |it: &usize| self.schedule.plans()[*it].end().1);
            let stuck: Vec<_> = order.iter().copied().filter(|&it| !is_planned(&plans[it])).collect();
            let latest = order.iter().copied().max_by_key(finish).unwrap_or_default();
            let least = order.iter().map(|&it| alone[it]).max().unwrap_or_default();
            if stuck.is_empty()
                && (improved >= ROUNDS || finish(&latest) as f64 <= GOOD_ENOUGH * least as f64)
            {
                break;
            }
            improved += usize::from(stuck.is_empty());
            let late =
                order.sample(&mut random, 3).copied().max_by_key(finish).filter(|_| random.random_bool(0.4));
            let seed = stuck.choose(&mut random).copied().or(late).unwrap_or(latest);
            let mut group = self.neighbours(seed);
            group.shuffle(&mut random);
            if random.random_bool(0.5) {
                let ahead = self.waited_for(seed);
                group.sort_by_key(|it| !ahead.contains(it));
            }
            group.truncate(random.random_range(1..GROUP));
            group.insert(0, seed);
            if round % ROUNDS_A_ROUTE == 0 {
                let vehicle = if random.random_bool(0.6) { seed } else { group[group.len() - 1] };
                self.add_route(
                    vehicle,
                    (!stuck.is_empty()).then_some(round / order.len().min(20)),
                    &mut random,
                );
                alone[vehicle] = self.time_alone(vehicle);
            }
            if random.random_bool(0.5) {
                group.shuffle(&mut random);
            }
            // The first may have to wait at its start, so that another has time to get out of its way.
            let late_start =
                if stuck.is_empty() || random.random_bool(0.6) { 0 } else { random.random_range(0..=least) };
            self.try_group(&group, random.random_range(0.0..2.0_f64).powi(3), late_start);
        }
        self.has_news = true;
        self.vehicles.iter_mut().for_each(|it| it.planned_at = Some(self.progress));
        let stuck = order.iter().copied().find(|&it| !is_planned(&self.schedule.plans()[it]));
        stuck
            .inspect(|_| order.iter().for_each(|&it| self.schedule.set_horizon(it, Vec::new())))
            .map_or(Ok(()), Err)
    }

    fn time_alone(&mut self, vehicle: usize) -> Time {
        let (class, ends) = (self.vehicles[vehicle].class, self.ends(vehicle).to_vec());
        Time::from(self.classes[class].times_to(&ends)[self.schedule.plans()[vehicle].at.spot as usize])
    }

    /// Those that a vehicle's plan makes it stand for.
    fn waited_for(&self, vehicle: usize) -> Vec<usize> {
        let entries = &self.schedule.plans()[vehicle].entries;
        let waits = (0..entries.len())
            .filter(|&i| entries[i].start > i.checked_sub(1).map_or(0, |it| entries[it].finish()));
        waits.filter_map(|it| self.schedule.ahead_of(vehicle, it)).collect()
    }

    /// Those whose plans cross the vehicle's own, or the way that it would take alone.
    fn neighbours(&mut self, vehicle: usize) -> Vec<usize> {
        let (class, ends) = (self.vehicles[vehicle].class, self.ends(vehicle).to_vec());
        let (times, plan) = (self.classes[class].times_to(&ends), &self.schedule.plans()[vehicle]);
        let onward = |&(_, spot): &(u32, u32)| {
            let nearer = self.classes[class]
                .roadmap
                .around(spot, 0)
                .filter(|it| times[it.1 as usize] < times[spot as usize]);
            nearer.min_by_key(|it| it.0.time + Time::from(times[it.1 as usize])).map(|it| (it.0.area, it.1))
        };
        let alone = std::iter::successors(Some((plan.at.area, plan.at.spot)), onward).map(|it| it.0);
        let areas = alone.chain(plan.entries.iter().map(|it| it.area));
        let mut others: Vec<_> =
            areas.flat_map(|it| self.schedule.against(vehicle, it)).map(|it| it.vehicle).collect();
        others.sort_unstable();
        others.dedup();
        others.retain(|&it| !self.schedule.plans()[it].is_broken);
        others
    }

    /// `stuck_for` is a measure of how long some have no plan. The longer, the wider it looks.
    fn add_route(&mut self, vehicle: usize, stuck_for: Option<usize>, random: &mut Pcg64Mcg) {
        let Some(ends) = self.open_ends(vehicle).filter(|_| self.vehicles[vehicle].is_sent) else { return };
        if stuck_for.is_some_and(|it| it >= DETOURS_FIRST) && ends[0] != ends[1] && random.random_bool(0.5) {
            // If every vehicle has a route round all the others' starts and goals, any order works.
            let (share, room) = (random.random_range(0.5..2.0_f64).min(1.0), random.random_range(0.02..0.3));
            let ends_of =
                |it: usize| [self.schedule.plans()[it].at.area, self.class(it).place(self.ends(it)[0]).area];
            let mut others: Vec<_> =
                (0..self.vehicles.len()).filter(|&it| it != vehicle).flat_map(ends_of).collect();
            others.retain(|_| random.random_bool(share));
            self.add_route_round(vehicle, &others, room);
        } else if let Some(floor) = &mut self.floor {
            let spread = 2.0
                + stuck_for.map_or(0.0, |it| it as f64 / 20.0 * random.random_range(0.0..1.0_f64).powi(3));
            floor.add_detour(
                &mut self.classes[vehicle].roadmap,
                &mut self.schedule.areas,
                ends,
                spread,
                random,
            );
        }
    }

    /// Those later in the group hold their starts for about `patience` times as long as it takes to leave.
    fn plan_group(&mut self, group: &[usize], patience: f64, mut late_start: Time) {
        for &vehicle in group {
            let (class, robot) = (self.class(vehicle), self.robot(vehicle));
            let leaving = class.braking() as f64 + 1500.0 * robot.footprint.bounds().span() / robot.max_speed;
            self.schedule.change(vehicle, |plan| {
                (plan.entries, plan.stays) = (Default::default(), (patience * leaving) as Time)
            });
        }
        for &vehicle in group {
            let legs = self.legs(vehicle, &[]);
            let delay = self.schedule.plans()[vehicle].delay;
            self.schedule.change(vehicle, |plan| plan.delay += std::mem::take(&mut late_start));
            if let Ok(entries) = self.search(vehicle, &legs) {
                self.schedule.set_horizon(vehicle, entries);
            }
            self.schedule.change(vehicle, |plan| plan.delay = delay);
        }
    }

    /// Keeps the group's new plans unless they are worse. The latest vehicles count for the most.
    fn try_group(&mut self, group: &[usize], patience: f64, late_start: Time) {
        let plans = |this: &Self| Vec::from_iter(group.iter().map(|&it| this.schedule.plans()[it].clone()));
        let cost = |plans: &[Plan]| {
            let lateness = plans.iter().map(|it| libm::pow(it.end().1 as f64, 6.0));
            (plans.iter().filter(|it| !is_planned(it)).count(), lateness.sum::<f64>())
        };
        let old = plans(self);
        self.plan_group(group, patience, late_start);
        let (before, after) = (cost(&old), cost(&plans(self)));
        // While some are stuck, any change that strands no more of them is a step in the search.
        if after.0 > before.0 || (before.0 == 0 && after.1 > before.1) {
            group
                .iter()
                .zip(old)
                .for_each(|(&vehicle, old)| self.schedule.change(vehicle, |plan| *plan = old));
        }
    }
}
