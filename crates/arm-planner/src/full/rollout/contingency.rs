//! Contingency planning. The arm holds an escape for each thing that a mover might do, and follows its plan only while
//! all of those escapes are still open afterwards. Otherwise it takes whichever leg keeps the best of them.
//!
//! This is a sampled check for inevitable collision states, and not a proof: no state of a fixed arm is safe from
//! everything that a mover might do.

use super::batch::Start;
use super::escape::Cases;
use super::manoeuvre::{Leg, Manoeuvre, Sampler};
use super::still::StillObstacles;
use super::threats;
use crate::full::global::Snapshot;
use crate::full::random::Random;
use crate::full::steps::{brake, step_towards, turn_to_rest};

/// In strides: how long the arm keeps to a leg before it has seen a swerve, and the length of an escape.
const REACTION: f64 = 0.8;
const SAMPLES: u32 = 20;
/// The most batches of escapes that are tried from one state.
const BATCHES: usize = 3;
/// The weight of the case in which all movers go as predicted, against 1 for a swerve.
const PREDICTED: f32 = 3.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Contingencies {
    /// The best escape that is known for each case.
    escapes: Vec<Manoeuvre>,
    /// The leg that was taken in the last period in place of the plan's.
    evasion: Option<Leg>,
    random: Random,
}

/// For each case, the best escape and its danger.
struct Verdict(Vec<(Manoeuvre, f32)>);

impl Verdict {
    fn danger(&self) -> f32 {
        self.0[0].1 * PREDICTED + self.0[1..].iter().map(|it| it.1).sum::<f32>()
    }

    fn escapes(&self) -> Vec<Manoeuvre> {
        self.0.iter().map(|it| it.0).collect()
    }
}

impl Contingencies {
    /// The leg to take in place of `planned`, if that leaves more danger than the `tolerance` and another leaves less.
    pub fn overrule(
        &mut self,
        now: &Start<'_>,
        snapshot: &Snapshot<'_>,
        still: &StillObstacles,
        stride: f64,
        planned: Leg,
        tolerance: f32,
    ) -> Option<Leg> {
        let begin = now.time + (stride * REACTION).ceil();
        let times: Vec<_> = (0..=SAMPLES).map(|sample| begin + f64::from(sample) * stride).collect();
        let cases = Cases { times: &times, still, threats: &threats::all(now.arm, snapshot, &times) };
        let held = self.evasion.take().unwrap_or(Leg::Brake);
        let mut best = self.verify(&cases, now, planned, tolerance);
        if best.danger() <= tolerance {
            return None;
        }
        let mut bound = best.danger() - tolerance / 2.0;
        let from_worst = best.0.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0.leg_at(begin));
        for leg in std::iter::once(held).chain(from_worst) {
            let verdict = self.verify(&cases, now, leg, 0.0);
            if verdict.danger() < bound {
                (bound, self.evasion, best) = (verdict.danger(), Some(leg), verdict);
            }
        }
        self.escapes = best.escapes();
        self.evasion
    }

    /// Seeks escapes from the state that a leg leads to, until their danger is at most `enough`.
    fn verify(&mut self, cases: &Cases<'_>, now: &Start<'_>, leg: Leg, enough: f32) -> Verdict {
        let start = state_at(cases.times[0], now, leg);
        let (arm, horizon) = (start.arm, cases.times[cases.times.len() - 1] - start.time);
        let rest = start.angles + turn_to_rest(arm, &brake(arm, &start.step));
        let mut sampler = Sampler {
            arm,
            random: &mut self.random,
            rest,
            start: start.time,
            horizon,
            stride: 1.0,
            path: &[],
        };
        let mut verdict = Verdict(vec![(Manoeuvre::only(Leg::Brake), f32::INFINITY); cases.count()]);
        self.escapes.dedup();
        let plain = [Leg::Brake, leg].into_iter().filter(|&leg| leg != Leg::Follow).map(Manoeuvre::only);
        let mut known = plain.chain(self.escapes.iter().copied());
        for round in 0..BATCHES {
            let poor: Vec<_> = verdict.0.iter().filter(|it| round > 0 && it.1 > 0.0).map(|it| it.0).collect();
            let manoeuvres = std::array::from_fn(|lane| match known.next() {
                Some(manoeuvre) => manoeuvre,
                None if lane % 3 == 0 || poor.is_empty() => sampler.fresh(),
                None => sampler.varied(&poor[lane % poor.len()]),
            });
            for (best, dangers) in verdict.0.iter_mut().zip(cases.dangers(&start, &manoeuvres)) {
                for (&manoeuvre, danger) in manoeuvres.iter().zip(dangers) {
                    if danger < best.1 {
                        *best = (manoeuvre, danger);
                    }
                }
            }
            if verdict.danger() <= enough {
                break;
            }
        }
        self.escapes = verdict.escapes();
        verdict
    }
}

/// The state at a later time, if the arm keeps to a leg until then.
fn state_at<'a>(time: f64, now: &Start<'a>, leg: Leg) -> Start<'a> {
    let mut state = *now;
    let target = match leg {
        Leg::Follow => now.path.first().map(|&corner| (corner, now.cruise)),
        Leg::Brake => None,
        Leg::Go(target, pace) => Some((target, pace)),
    };
    while state.time < time {
        let Start { arm, angles, step, .. } = state;
        state.step = target
            .map_or_else(|| brake(arm, &step), |(to, pace)| step_towards(arm, &(to - angles), &step, pace));
        (state.angles, state.time) = (angles + state.step, state.time + 1.0);
    }
    state
}
