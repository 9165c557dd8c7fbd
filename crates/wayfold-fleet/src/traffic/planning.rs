//! Plans one vehicle round all the others, and improves its plan when they turn out to be early or late.

use super::coordinator::Coordinator;
use super::member::Locking;
use super::roadmap::{SOON, Time, millis};
use super::schedule::Entry;
use super::sipp::{Leg, NoWay, Sipp, cost, least_cost};
use super::work::Work;

/// A plan is looked at again when the vehicles have made this many moves each, on average.
const REVIEW_EVERY: u64 = 8;

/// In one update, so that none takes long.
const MOST_REVIEWS: usize = 8;

/// A new plan must save this much.
const WORTHWHILE: Time = 500;

impl Coordinator {
    pub(super) fn retime(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.schedule.retime();
        }
    }

    /// The work that a vehicle has been given and that is not released.
    pub(super) fn pending(&self, vehicle: usize) -> Vec<Work> {
        let plan = &self.schedule.plans()[vehicle];
        let released = plan.entries.range(..plan.released).filter_map(Entry::work).count();
        self.vehicles[vehicle].works.iter().skip(released).copied().collect()
    }

    /// Where its plans may end.
    pub(super) fn ends(&self, vehicle: usize) -> &[u32] {
        let state = &self.vehicles[vehicle];
        if state.is_sent { state.goal.as_slice() } else { &self.class(vehicle).parking }
    }

    /// To each piece of work, and then to a place to stay: the nearest that is free, or any other.
    pub(super) fn legs(&mut self, vehicle: usize, works: &[Work]) -> Vec<Leg> {
        let (class, dwell) = (self.vehicles[vehicle].class, millis(self.rules.dwell).max(1));
        let leg = |&work: &Work| {
            let class = &mut self.classes[class];
            Leg {
                spots: class.stations[work.station].clone(),
                times: class.times_to_station(work.station),
                work: Some((work, dwell)),
            }
        };
        let mut legs: Vec<_> = works.iter().map(leg).collect();
        let (roadmap, mut spots) = (&self.classes[class].roadmap, self.ends(vehicle).to_vec());
        let last = legs.last().map_or(self.schedule.plans()[vehicle].base_end().0.spot, |it| it.spots[0]);
        let distance = |&it: &u32| (roadmap.spot(it).pose.position - roadmap.spot(last).pose.position).norm();
        spots.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then((*a != last).cmp(&(*b != last))));
        let is_free =
            |&it: &u32| self.schedule.against(vehicle, roadmap.spot(it).area).all(|it| it.span[1] < SOON);
        let nearest = spots.iter().position(is_free).unwrap_or_default();
        spots.drain(..nearest);
        let times = self.classes[class].times_to(&spots[..spots.len().min(1)]);
        legs.push(Leg { spots, times, work: None });
        legs
    }

    /// The moves after its released ones, if there is a way.
    pub(super) fn search(&self, vehicle: usize, legs: &[Leg]) -> Result<Vec<Entry>, NoWay> {
        if legs.iter().any(|it| it.spots.is_empty()) {
            return Err(NoWay::default());
        }
        Sipp::new(
            &self.schedule,
            &self.class(vehicle).roadmap,
            vehicle,
            legs,
            self.rules.locking == Locking::WholeRoutes,
        )
        .run()
    }

    /// Replaces its horizon if there is a way. If not, the stations that are cut off are refused from now on.
    pub(super) fn plan(&mut self, vehicle: usize, works: &[Work]) -> bool {
        self.retime();
        let legs = self.legs(vehicle, works);
        let was_in_the_way = !self.ends(vehicle).contains(&self.schedule.plans()[vehicle].end().0.spot);
        match self.search(vehicle, &legs).map(|entries| self.schedule.set_horizon(vehicle, entries)) {
            Ok(()) => {
                (self.vehicles[vehicle].planned_at, self.has_opened) =
                    (Some(self.progress), self.has_opened || was_in_the_way);
                true
            }
            Err(NoWay { leg, reached }) => {
                let stations = self.classes[self.vehicles[vehicle].class].stations.iter().enumerate();
                let unreached =
                    stations.filter(|(_, spots)| !spots.iter().any(|it| reached.contains(it))).map(|it| it.0);
                self.vehicles[vehicle]
                    .refused
                    .extend(unreached.chain(works.get(leg).or(works.last()).map(|it| it.station)));
                false
            }
        }
    }

    /// Plans again those whose turn it is. A new plan delays no other vehicle.
    pub(super) fn improve(&mut self) {
        let moving =
            self.schedule.plans().iter().filter(|it| !it.entries.is_empty() && !it.is_put_off()).count()
                as u64;
        let is_due = |&vehicle: &usize| {
            let state = &self.vehicles[vehicle];
            state.replans > 0
                && state.planned_at.is_none_or(|then| self.progress > then + REVIEW_EVERY * moving)
        };
        let has_horizon = |&it: &usize| {
            let plan = &self.schedule.plans()[it];
            !plan.is_put_off() && plan.horizon().next().is_some()
        };
        let mut due: Vec<_> = (0..self.vehicles.len()).filter(is_due).filter(has_horizon).collect();
        due.sort_by_key(|&it| self.vehicles[it].planned_at);
        due.truncate(MOST_REVIEWS);
        // Estimating the times costs more than a search, so several vehicles share one estimate.
        let is_urgent = due.first().is_some_and(|&it| self.vehicles[it].planned_at.is_none());
        if self.is_stale && !is_urgent && due.len() < MOST_REVIEWS.min(moving as usize / 8) {
            return;
        }
        for vehicle in due {
            self.retime();
            self.vehicles[vehicle].planned_at = Some(self.progress);
            self.review(vehicle);
        }
    }

    fn review(&mut self, vehicle: usize) {
        let works: Vec<_> = self.schedule.plans()[vehicle].horizon().filter_map(Entry::work).collect();
        // The way to a parking place after work is seldom driven, so it does not count.
        let cost_of = |entries: &[Entry]| {
            let counted =
                entries.iter().rposition(|it| it.work().is_some()).map_or(entries.len(), |it| it + 1);
            cost(entries[..counted].iter())
        };
        let legs = self.legs(vehicle, &works);
        let plan = &self.schedule.plans()[vehicle];
        let now = cost_of(&Vec::from_iter(plan.horizon().copied()));
        if now > least_cost(plan.base_end(), &legs[..works.len().max(1)]) + WORTHWHILE
            && let Some(entries) =
                self.search(vehicle, &legs).ok().filter(|it| cost_of(it) + WORTHWHILE < now)
        {
            self.schedule.set_horizon(vehicle, entries);
            self.vehicles[vehicle].replans -= 1;
        }
    }
}
