//! Sampling-based model-predictive control (MPC) among movers.
//!
//! Manoeuvres are rolled out from the joints' angles and velocities, within their limits, in a [`batch`] at a time.
//! The [`search`] holds the one of least [`cost`] among the movers as they are predicted. [`contingency`] planning then
//! checks that its first step leaves an escape from each of the [`threats`] that they pose if they do something else.

mod batch;
mod contingency;
mod cost;
mod escape;
mod forecast;
mod manoeuvre;
mod postures;
mod search;
mod still;
mod threats;

use batch::Start;
use contingency::Contingencies;
use cost::Objective;
use forecast::SETTLING;
pub(crate) use manoeuvre::Leg;
use manoeuvre::Sampler;
use search::Search;
use still::StillObstacles;

use crate::full::global::Snapshot;
use crate::full::random::Random;
use crate::full::steps::{Pace, turn_time};
use crate::{Arm, Joints};

/// A *stride* is the time between two samples of a rollout. A [`turn_time`] has this many, and a rollout this many.
const STRIDES: f64 = 22.0;
const SAMPLES: u32 = 36;
/// Caution halves for each `turn_time` that the arm is held up, down to this.
const LEAST_CAUTION: f64 = 0.05;
/// The danger that the escapes may have, with all caution and with none.
const TOLERANCE: [f32; 2] = [0.05, 0.55];
/// A plan with this risk is an escape already, and is not overruled.
const EMERGENCY: f32 = 100.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct RolloutPlanner {
    search: Search,
    contingencies: Contingencies,
    random: Random,
    /// For how many periods the arm has been held up. It runs down while the arm gets nearer to its goal than ever.
    held_up: f64,
    /// The least sweep that has been left to the goal.
    least_left: Option<f64>,
}

impl RolloutPlanner {
    /// What to do in this period. `path` gives the corners ahead. There is a `goal` while the arm has a path to it and
    /// has not arrived.
    pub fn plan(
        &mut self,
        arm: &Arm,
        snapshot: &Snapshot<'_>,
        path: impl FnOnce() -> Vec<Joints>,
        goal: Option<Joints>,
    ) -> Leg {
        let has_threats = snapshot.tracker.has_movers() || snapshot.tracker.absent(arm).next().is_some();
        let leg = if has_threats || snapshot.map.has_newer_than(SETTLING / arm.period()) {
            self.plan_along(&path(), arm, snapshot, goal, has_threats)
        } else {
            self.search = Search::default();
            Leg::Follow
        };
        self.note_progress(goal.map(|goal| arm.sweep(&(goal - snapshot.angles))), turn_time(arm));
        leg
    }

    fn plan_along(
        &mut self,
        path: &[Joints],
        arm: &Arm,
        snapshot: &Snapshot<'_>,
        goal: Option<Joints>,
        has_threats: bool,
    ) -> Leg {
        let (now, cruise) = (snapshot.tracker.now(), Pace::cruise(arm, snapshot.mover_speed));
        let start = Start { arm, time: now, angles: *snapshot.angles, step: *snapshot.step, path, cruise };
        let (stride, still) =
            ((turn_time(arm) / STRIDES).round().max(1.0), StillObstacles::new(arm, snapshot));
        // Samples are at fixed times, so that a manoeuvre costs the same from one period to the next.
        let samples = (1..=SAMPLES).map(|sample| ((now / stride).floor() + f64::from(sample)) * stride);
        let times: Vec<_> = std::iter::once(now).chain(samples).collect();
        let caution = libm::exp2(-self.held_up / turn_time(arm)).max(LEAST_CAUTION) as f32;

        let mut objective = Objective::new(&start, snapshot, &still, &times);
        (objective.ends_at_goal, objective.caution) =
            (goal.is_some() && path.last() == goal.as_ref(), caution);
        let (random, horizon) = (&mut self.random, times[times.len() - 1] - now);
        let mut sampler = Sampler { arm, random, rest: snapshot.rest, start: now, horizon, stride, path };
        let risk = self.search.improve(&objective, &mut sampler);

        let planned = self.search.best.leg_at(now);
        if !has_threats || risk >= EMERGENCY {
            return planned;
        }
        let tolerance = TOLERANCE[1] + (TOLERANCE[0] - TOLERANCE[1]) * caution;
        self.contingencies.overrule(&start, snapshot, &still, stride, planned, tolerance).unwrap_or(planned)
    }

    /// Takes in the sweep that is `left` to the goal, if there is one.
    fn note_progress(&mut self, left: Option<f64>, turn_time: f64) {
        let change = if left.is_none_or(|left| self.least_left.is_none_or(|least| left < least)) {
            self.least_left = left.or(self.least_left);
            -0.5
        } else {
            // A path round still obstacles may lead away from the goal.
            f64::from(!self.search.is_following() || self.held_up >= turn_time / 2.0)
        };
        self.held_up = (self.held_up + change).clamp(0.0, 10.0 * turn_time);
    }
}
