//! What a manoeuvre costs if movers go on as predicted. A cost of 1 is a reach of sweep that is left to the goal for
//! the whole horizon. The weights were chosen on simulated scenes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::batch::{Batch, Start};
use super::forecast::{self, Forecast};
use super::manoeuvre::Manoeuvre;
use super::postures::{BATCH, Postures, Wide, nearness};
use super::still::StillObstacles;
use crate::full::disc::Disc;
use crate::full::global::Snapshot;
use crate::full::scales::Scales;

/// The weight of contact with a mover, and of a state that the guard would not allow.
const CONTACT: f32 = 2500.0;
/// The weights of intrusion and of its square. Only the first is lowered when the arm is held up.
const INTRUSION: [f32; 2] = [250.0, 150.0];
/// How much intrusion counts near a known shuttle, and near a surface that may be a mover at rest.
const NEAR_SHUTTLE: f32 = 0.6;
const NEAR_UNSETTLED: f32 = 0.5;
/// The weight of being on a fast mover's lane.
const EXPOSURE: f32 = 4.0;
/// The weight of each sensor range of braking distance beyond that of cruising. Unseen movers make speed a risk.
const HASTE: f32 = 60.0;
/// The weight of being stretched out near a mover that may swerve. A folded arm is harder to trap.
const EXTENSION: f32 = 10.0;
/// In sensor ranges beyond the arm's reach: a mover is near as far out as any is predicted without a lane.
const NEARBY: f64 = 3.0;
/// Risks fade by a factor of e this many times over the horizon, since there is time to plan again.
const FADING: f32 = 5.2;
/// In horizons: for how long the goal must stay clear after arrival, with no caution and with all of it.
const DWELL: [f32; 2] = [0.1, 0.4];
/// In units: the gap at which the cost of contact begins, now and at the horizon.
const CONTACT_GAP: [f32; 2] = [2.0, 6.0];
/// In units: the separation that is needed when nothing closes in.
const LEAST_SEPARATION: f64 = 4.0;
/// The periods from when a mover changes its course to when the arm does.
const REACTION: f64 = 3.0;
/// An arm that runs ahead of a mover may meet something else. So its retreat lowers the closing speed by at most this share.
const RETREAT: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    pub total: f32,
    /// The part of it that is for obstacles.
    pub risk: f32,
}

pub(super) struct Objective<'a> {
    start: &'a Start<'a>,
    /// The start, and then the samples.
    times: &'a [f64],
    still: &'a StillObstacles,
    /// The movers whose turns are not known, and the shuttles.
    movers: [Forecast; 2],
    unsettled: Vec<(Disc, f32)>,
    lanes: Vec<(Disc, f32)>,
    scales: Scales,
    /// In metres a period.
    mover_speed: f32,
    /// In periods.
    reaction: f32,
    /// Whether the path ends at a goal that the arm has still to get to.
    pub ends_at_goal: bool,
    /// From 0 to 1: the share of their weights that the costs of precaution have.
    pub caution: f32,
}

/// How near the arm is to movers at one sample. Each is 0 for not at all, and about 1 for the most.
struct Proximity<S: Simd> {
    contact: Wide<S>,
    /// How deep a mover is inside the arm.
    depth: Wide<S>,
    /// How far it is inside the separation that the arm needs to back off.
    intrusion: Wide<S>,
    exposure: Wide<S>,
}

impl<'a> Objective<'a> {
    pub fn new(
        start: &'a Start<'a>,
        snapshot: &Snapshot<'_>,
        still: &'a StillObstacles,
        times: &'a [f64],
    ) -> Self {
        let (arm, movers) = (start.arm, snapshot.tracker.movers().collect::<Vec<_>>());
        let predict = |is_shuttle: bool| {
            let kind: Vec<_> = movers.iter().copied().filter(|it| it.is_shuttle() == is_shuttle).collect();
            forecast::predict(arm, &kind, times, snapshot.delay)
        };
        Self {
            start,
            times,
            still,
            movers: [false, true].map(predict),
            unsettled: forecast::unsettled(arm, snapshot),
            lanes: forecast::lanes(arm, &movers),
            scales: Scales::new(arm),
            mover_speed: (snapshot.mover_speed * arm.period()) as f32,
            reaction: (REACTION + snapshot.delay) as f32,
            ends_at_goal: false,
            caution: 1.0,
        }
    }

    /// Whether a mover that may swerve is near, so that the arm prefers to be folded. A fast one is still tracked when
    /// it is far away, in case it has a lane.
    pub fn prefers_folding(&self) -> bool {
        let near = self.start.arm.reach() + NEARBY * self.start.arm.sensor_range();
        self.movers[0][0].iter().any(|disc| disc.center.coords.norm() - disc.radius < near)
    }

    /// It stops early once every total is above `bound`.
    pub fn costs(&self, manoeuvres: &[Manoeuvre; BATCH], bound: f32) -> [Cost; BATCH] {
        let [total, risk] = dispatch!(Level::new(), simd => self.roll_out(simd, manoeuvres, bound));
        std::array::from_fn(|lane| Cost { total: total[lane], risk: risk[lane] })
    }

    #[inline(always)]
    fn roll_out<S: Simd>(&self, simd: S, manoeuvres: &[Manoeuvre; BATCH], bound: f32) -> [[f32; BATCH]; 2] {
        let (&Start { arm, cruise, .. }, caution) = (self.start, self.caution);
        let (mut batch, zero) = (Batch::new(simd, self.start, manoeuvres), Wide::splat(simd, 0.0));
        let horizon = (self.times[self.times.len() - 1] - self.start.time) as f32;
        let per_extent = f32::from(self.prefers_folding()) * EXTENSION * caution / arm.reach() as f32;
        let per_haste = HASTE * caution / arm.sensor_range() as f32;
        let (mut total, mut risk, mut failure, mut is_underway, mut discount) =
            (zero, zero, zero, zero + 1.0, 1.0);
        let mut dwell = zero + (DWELL[0] + (DWELL[1] - DWELL[0]) * caution);
        for (sample, &[since, time]) in self.times.array_windows().enumerate() {
            let (before, stride) = (batch.postures, (time - since) as f32);
            batch.advance_to(time);
            let (near, share) = (self.proximity(sample, &before, &batch.postures), stride / horizon);
            // A failure lasts, or the cheapest escape would be to rush through a mover or a still obstacle.
            let obstruction = self.still.obstruction(&batch) * batch.has_strayed;
            failure = failure.max(severity(near.depth)).max(obstruction * obstruction);
            let contact = near.contact * 0.5 + failure + obstruction;
            let intrusion = near.intrusion * (near.intrusion * INTRUSION[1] + caution * INTRUSION[0]);
            let danger = contact * CONTACT + intrusion + near.exposure * (caution * EXPOSURE);
            let danger = dwell.simd_gt(0.0).select(danger * (discount * share), zero);
            let haste =
                (batch.braking_distance - cruise.braking_room as f32).max(0.0) * (per_haste * discount);
            // The 1 is the cost of not having arrived, however near the arm is.
            let travel =
                batch.left * (1.0 / arm.reach() as f32) + 1.0 + haste + batch.postures.extent() * per_extent;
            (total, risk) = (total + danger + travel * is_underway * share, risk + danger);
            if total.simd_gt(bound).all_true() {
                break;
            }
            dwell -= (1.0 - is_underway) * share;
            if self.ends_at_goal {
                let is_there = (batch.left + batch.speed() * stride).simd_lt(self.scales.unit as f32 / 2.0);
                is_underway = is_there.select(is_underway * (1.0 - batch.is_following), is_underway);
            }
            discount *= 1.0 - share * FADING;
        }
        [total.to_array(), risk.to_array()]
    }

    #[inline(always)]
    fn proximity<S: Simd>(
        &self,
        sample: usize,
        before: &Postures<S>,
        postures: &Postures<S>,
    ) -> Proximity<S> {
        let (Scales { unit, margin, .. }, zero) = (self.scales, postures.far() * 0.0);
        let stride = (self.times[sample + 1] - self.times[sample]) as f32;
        let (mut least, mut depth, mut intrusion, mut exposure) = (postures.far(), zero, zero, zero);
        for (movers, weight) in self.movers.iter().zip([1.0, NEAR_SHUTTLE * self.caution.sqrt()]) {
            for disc in &movers[sample] {
                let (gap, thickness) =
                    (postures.gap(disc), disc.radius + self.start.arm.link_radius() + margin);
                least = least.min(gap);
                depth = depth.max((margin as f32 - gap) * (1.0 / thickness as f32));
                intrusion = intrusion.max(self.intrusion(disc, gap, before, stride) * weight);
            }
        }
        for (disc, weight) in &self.unsettled {
            intrusion = intrusion
                .max(self.intrusion(disc, postures.gap(disc), before, stride) * (weight * NEAR_UNSETTLED));
        }
        for (disc, weight) in &self.lanes {
            exposure = exposure.max(postures.gap(disc).simd_lt(0.0).select(zero + *weight, zero));
        }
        let units =
            CONTACT_GAP[0] + (CONTACT_GAP[1] - CONTACT_GAP[0]) * sample as f32 / self.times.len() as f32;
        let contact = nearness(least.max(0.0), margin as f32 + unit as f32 * units);
        Proximity { contact, depth, intrusion, exposure }
    }

    /// The separation that the arm needs is the distance in which it can match the speed of a disc that turns on it.
    #[inline(always)]
    fn intrusion<S: Simd>(&self, disc: &Disc, gap: Wide<S>, before: &Postures<S>, stride: f32) -> Wide<S> {
        let (arm, Scales { unit, margin, .. }) = (self.start.arm, self.scales);
        let range = arm.sensor_range() as f32;
        if gap.simd_ge(range).all_true() {
            return Wide::splat(gap.simd, 0.0);
        }
        let accel = arm.max_step_change(0) * disc.center.coords.norm().clamp(arm.reach() / 3.0, arm.reach());
        let approach = ((before.gap(disc) - gap) * (1.0 / stride)).max(-RETREAT * self.mover_speed);
        let closing = approach + self.mover_speed;
        let needed = closing * (closing * (0.5 / accel) as f32 + self.reaction)
            + (LEAST_SEPARATION * unit + margin) as f32;
        nearness(gap.max(0.0) / needed.min(range), 1.0)
    }
}

/// How bad a contact of this depth is, from 0 to 1. A graze is a collision too, so it counts nearly in full. An arm that
/// has no escape then puts contact off for as long as it can, in which time the mover may stop or turn.
#[inline(always)]
fn severity<S: Simd>(depth: Wide<S>) -> Wide<S> {
    (depth * 6.0).min(depth * 0.2 + 0.8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::full::perception::{ObstacleMap, Tracker};
    use crate::full::rollout::manoeuvre::Leg;
    use crate::full::steps::Pace;
    use crate::{Arm, ArmSpec, Joints, Link, Point, Scan};

    /// The risk of a leg for an arm that rests along x, with a thin post on its left. A mover may come from the right:
    /// it is there at one sample, with this gap.
    fn risk(leg: Leg, mover: Option<(usize, f64)>) -> f32 {
        let links = ArmSpec::PAPER.links.iter().map(|&link| Link { max_accel: Some(35.0), ..link });
        let arm = &Arm::new(ArmSpec { links: &links.collect::<Vec<_>>(), ..ArmSpec::PAPER }).unwrap();
        let (zero, mut map, tracker) = (Joints::zeros(), ObstacleMap::default(), Tracker::default());
        let mut scan = Scan::new(arm, zero);
        scan.record(1, Point::new(0.8, 0.2));
        for now in [1.0, 2.0, 1000.0] {
            map.update(arm, &scan, now, |_| false);
        }
        let (angles, step, map, tracker) = (&zero, &zero, &map, &tracker);
        let snapshot =
            Snapshot { angles, step, delay: 0.0, rest: zero, mover_speed: 2.0, map, tracker, urgency: 0.0 };
        let start =
            Start { arm, time: 0.0, angles: zero, step: zero, path: &[], cruise: Pace::cruise(arm, 2.0) };
        let still = StillObstacles::new(arm, &snapshot);
        let times: Vec<_> = (0..=36).map(|sample| f64::from(sample) * 10.0).collect();
        let mut objective = Objective::new(&start, &snapshot, &still, &times);
        if let Some((sample, gap)) = mover {
            let center = Point::new(0.7, -0.06 - arm.link_radius() - gap);
            objective.movers[0][sample].push(Disc { center, radius: 0.06 });
        }
        objective.costs(&[Manoeuvre::only(leg); BATCH], f32::INFINITY)[0].risk
    }

    #[test]
    fn an_early_graze_is_worse_than_a_late_hit() {
        assert!(risk(Leg::Brake, Some((4, -0.01))) > risk(Leg::Brake, Some((10, -0.08))));
    }

    #[test]
    fn a_way_through_a_still_obstacle_is_no_escape() {
        let through = Leg::Go(Joints::x() * 1.5, Pace { braking_room: 0.2, keeps_line: false });
        assert!(risk(through, None) > risk(Leg::Brake, Some((7, -0.08))));
    }
}
