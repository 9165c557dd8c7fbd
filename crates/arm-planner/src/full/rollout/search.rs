//! A random search for the cheapest manoeuvre, which goes on from one period to the next.

use super::cost::{Cost, Objective};
use super::manoeuvre::{Leg, Manoeuvre, Sampler};
use super::postures::BATCH;

/// Below this risk the arm follows its path.
const NEGLIGIBLE: f32 = 0.02;
/// The batches of a period: each is tried if the best risk so far is at least this. A way out of a trap is hard to find.
const BATCHES: [f32; 8] = [0.0, 0.0, 0.7, 0.7, 20.0, 20.0, 20.0, 20.0];
/// The lanes of a batch from this one on are for the rival.
const RIVAL_LANES: usize = 10;
/// The rival is drawn anew after this many periods.
const RIVAL_LIFE: f64 = 8.0;

const FOLLOW: Manoeuvre = Manoeuvre::only(Leg::Follow);

#[derive(Clone, Debug)]
pub(super) struct Search {
    pub best: Manoeuvre,
    /// A manoeuvre that is improved apart from the best, so that the search can leave a local minimum.
    rival: Manoeuvre,
}

impl Default for Search {
    fn default() -> Self {
        Self { best: FOLLOW, rival: FOLLOW }
    }
}

impl Search {
    /// Whether the best manoeuvre is simply to follow the path.
    pub fn is_following(&self) -> bool {
        self.best == FOLLOW
    }

    /// Does one period's search, and gives the risk of the best manoeuvre.
    pub fn improve(&mut self, objective: &Objective<'_>, sampler: &mut Sampler<'_>) -> f32 {
        let is_new_rival = sampler.start % RIVAL_LIFE == 0.0;
        let [mut best, mut rival] = [Cost { total: f32::INFINITY, risk: 0.0 }; 2];
        for (round, least_risk) in BATCHES.into_iter().enumerate() {
            if best.risk < least_risk {
                break;
            }
            let manoeuvres: [_; BATCH] = std::array::from_fn(|lane| match (round, lane) {
                (0, 0) => FOLLOW,
                (0, 1) => self.best,
                (0, 2) => Manoeuvre::only(Leg::Brake),
                (_, ..RIVAL_LANES) => sampler.varied(&self.best),
                (0, RIVAL_LANES) if !is_new_rival => self.rival,
                _ if is_new_rival || lane % 3 == 0 => sampler.fresh(),
                _ => sampler.varied(&self.rival),
            });
            // A total above this bound may be incomplete.
            let bound = rival.total;
            let costs = objective.costs(&manoeuvres, bound);
            if round == 0 && costs[0].risk <= NEGLIGIBLE && !objective.prefers_folding() {
                self.best = FOLLOW;
                return costs[0].risk;
            }
            for (lane, (manoeuvre, cost)) in manoeuvres.into_iter().zip(costs).enumerate() {
                if cost.total <= bound && cost.total < best.total - NEGLIGIBLE / 4.0 {
                    (self.best, best) = (manoeuvre, cost);
                }
                if lane >= RIVAL_LANES && cost.total < rival.total {
                    (self.rival, rival) = (manoeuvre, cost);
                }
            }
        }
        best.risk
    }
}
