//! The motion of the joints in a batch of manoeuvres. It is the law of [`step_towards`](crate::full::steps::step_towards),
//! integrated over several periods at a time.

#![allow(
    clippy::needless_range_loop,
    reason = "a joint indexes several arrays, and closures would not be vectorised"
)]

use fearless_simd::prelude::*;
use wayfold_control::arm::MAX_LINKS;

use super::manoeuvre::{Leg, Manoeuvre};
use super::postures::{BATCH, Postures, Wide};
use crate::full::steps::Pace;
use crate::{Arm, Joints};

/// The share of its motion between two samples by which a link is widened. With its thickness, that closes the gap.
const BLUR: f32 = 0.4;

type WideJoints<S> = [Wide<S>; MAX_LINKS];

/// The state from which manoeuvres are rolled out.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub arm: &'a Arm,
    pub time: f64,
    pub angles: Joints,
    /// The velocity, as the turn in a period.
    pub step: Joints,
    /// The corners of the path ahead, and the pace along it.
    pub path: &'a [Joints],
    pub cruise: Pace,
}

pub(super) struct Batch<'a, S: Simd> {
    start: &'a Start<'a>,
    manoeuvres: &'a [Manoeuvre; BATCH],
    limits: [Limits; MAX_LINKS],
    count: usize,
    time: f64,
    angles: WideJoints<S>,
    step: WideJoints<S>,
    /// The current leg of each manoeuvre, and when it ends, in periods after the start. Flags are 0 or 1.
    target: WideJoints<S>,
    braking_room: Wide<S>,
    keeps_line: Wide<S>,
    is_moving: Wide<S>,
    leg_end: Wide<S>,
    pub is_following: Wide<S>,
    /// Whether it has left the path, which the global planner has checked.
    pub has_strayed: Wide<S>,
    /// The path's next corner, its index, and the sweep from it to the last.
    corner: WideJoints<S>,
    corner_index: [usize; BATCH],
    after_corner: Wide<S>,
    /// The sweep that is left along the path.
    pub left: Wide<S>,
    pub postures: Postures<S>,
    /// Where the arm would stop if it braked, the distance to there, and how far that is past a joint's limit.
    pub at_rest: Postures<S>,
    pub braking_distance: Wide<S>,
    pub overrun: Wide<S>,
}

/// Of one joint. `change` is the largest change of its step in a period, and each `per_` is an inverse.
#[derive(Clone, Copy, Default)]
struct Limits {
    length: f32,
    angles: [f32; 2],
    per_step: f32,
    change: f32,
    per_change: f32,
}

impl<'a, S: Simd> Batch<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, start: &'a Start<'a>, manoeuvres: &'a [Manoeuvre; BATCH]) -> Self {
        let (arm, zero) = (start.arm, Wide::splat(simd, 0.0));
        let mut limits = [Limits::default(); MAX_LINKS];
        for (joint, link) in arm.links().iter().enumerate() {
            let change = arm.max_step_change(joint).min(2.0 * link.max_step) as f32;
            let (length, angles) = (link.length as f32, link.limits.map(|limit| limit as f32));
            limits[joint] = Limits {
                length,
                angles,
                per_step: 1.0 / link.max_step as f32,
                change,
                per_change: 1.0 / change,
            };
        }
        let angles = splat(simd, &start.angles);
        let postures = Postures::new(arm, &angles);
        Self {
            start,
            manoeuvres,
            limits,
            count: arm.links().len(),
            time: start.time,
            angles,
            step: splat(simd, &start.step),
            target: angles,
            braking_room: zero,
            keeps_line: zero,
            is_moving: zero,
            leg_end: zero,
            is_following: zero,
            has_strayed: zero,
            corner: splat(simd, start.path.first().unwrap_or(&start.angles)),
            corner_index: [0; BATCH],
            after_corner: zero + sweep_along(arm, start.path),
            left: zero,
            postures,
            at_rest: postures,
            braking_distance: zero,
            overrun: zero,
        }
    }

    #[inline(always)]
    pub fn advance_to(&mut self, time: f64) {
        let stride = (time - self.time) as f32;
        for lane in lanes(self.leg_end.simd_le((self.time - self.start.time) as f32).to_bitmask()) {
            self.begin_leg(lane);
        }
        self.accelerate(stride);
        self.time = time;
        self.postures.move_to(&self.angles, BLUR);
        self.find_rest();
        if !self.start.path.is_empty() {
            self.follow_path();
        }
    }

    fn begin_leg(&mut self, lane: usize) {
        let (leg, cruise) = (self.manoeuvres[lane].leg_at(self.time), self.start.cruise);
        let (target, pace) = match leg {
            Leg::Follow => (self.start.path.get(self.corner_index[lane]).copied(), cruise),
            Leg::Brake => (None, cruise),
            Leg::Go(target, pace) => {
                self.has_strayed[lane] = 1.0;
                (Some(target), pace)
            }
        };
        set(&mut self.target, lane, &target.unwrap_or_default());
        self.braking_room[lane] = pace.braking_room as f32;
        self.keeps_line[lane] = f32::from(pace.keeps_line);
        self.is_moving[lane] = f32::from(target.is_some());
        self.is_following[lane] = f32::from(leg == Leg::Follow);
        self.leg_end[lane] = (self.manoeuvres[lane].next_switch(self.time) - self.start.time) as f32;
    }

    /// Each of the three bounds on speed is the periods that the rest of the way would take at that speed.
    #[inline(always)]
    fn accelerate(&mut self, stride: f32) {
        let (zero, half) = (Wide::splat(self.left.simd, 0.0), stride / 2.0);
        let (mut away, mut periods, mut inertia) = ([zero; MAX_LINKS], zero + stride, zero + 1e-9);
        for joint in 0..self.count {
            away[joint] = self.target[joint] - self.angles[joint] - self.step[joint] * half;
            periods = periods.max(away[joint].abs() * self.limits[joint].per_step);
            inertia = inertia.max(away[joint].abs() * self.limits[joint].per_change);
        }
        let to_stay_in_sight = (self.sweep(&away) * inertia / (self.braking_room * 2.0)).sqrt();
        let to_stop = ((inertia * 2.0 + half * half).sqrt() + half) * 0.5;
        let rate = self.is_moving / periods.max(to_stay_in_sight).max(to_stop);
        let (mut change, mut strides) = (away, zero);
        for joint in 0..self.count {
            change[joint] = away[joint] * rate - self.step[joint];
            strides = strides.max(change[joint].abs() * (self.limits[joint].per_change / stride));
        }
        let share = 1.0 / (strides * self.keeps_line).max(1.0);
        for joint in 0..self.count {
            let most = self.limits[joint].change * stride;
            let change = (change[joint] * share).max(-most).min(most);
            self.angles[joint] += self.step[joint] * stride + change * half;
            self.step[joint] += change;
        }
    }

    #[inline(always)]
    fn find_rest(&mut self) {
        let zero = Wide::splat(self.left.simd, 0.0);
        let mut periods = zero + 1.0;
        for joint in 0..self.count {
            periods = periods.max(self.step[joint].abs() * self.limits[joint].per_change);
        }
        let (periods, mut rest) = ((periods - 1.0) * 0.5, self.angles);
        self.overrun = zero;
        for joint in 0..self.count {
            let [low, high] = self.limits[joint].angles;
            rest[joint] += self.step[joint] * periods;
            self.overrun = self.overrun.max(rest[joint] - high).max(low - rest[joint]);
        }
        self.at_rest.move_to(&rest, 0.0);
        self.braking_distance = self.at_rest.distance_to(&self.postures);
    }

    #[inline(always)]
    fn follow_path(&mut self) {
        let (Start { arm, path, .. }, mut away) = (self.start, self.corner);
        for joint in 0..self.count {
            away[joint] -= self.angles[joint];
        }
        let to_corner = self.sweep(&away);
        self.left = to_corner + self.after_corner;
        let is_at_corner = to_corner.simd_lt(arm.reach() as f32 / 30.0) & self.after_corner.simd_gt(0.0);
        for lane in lanes(is_at_corner.to_bitmask()) {
            self.corner_index[lane] += 1;
            let ahead = &path[self.corner_index[lane]..];
            set(&mut self.corner, lane, &ahead[0]);
            self.after_corner[lane] = sweep_along(arm, ahead);
            self.leg_end[lane] = 0.0;
        }
    }

    /// As [`Arm::sweep`].
    #[inline(always)]
    fn sweep(&self, turn: &WideJoints<S>) -> Wide<S> {
        let (mut heading, mut sweep) = (turn[0], turn[0].abs() * self.limits[0].length);
        for joint in 1..self.count {
            heading += turn[joint];
            sweep += heading.abs() * self.limits[joint].length;
        }
        sweep
    }

    /// The sweep in a period.
    #[inline(always)]
    pub fn speed(&self) -> Wide<S> {
        self.sweep(&self.step)
    }
}

fn sweep_along(arm: &Arm, path: &[Joints]) -> f32 {
    path.array_windows().map(|[from, to]| arm.sweep(&(to - from))).sum::<f64>() as f32
}

#[inline(always)]
fn splat<S: Simd>(simd: S, joints: &Joints) -> WideJoints<S> {
    let mut wide = [Wide::splat(simd, 0.0); MAX_LINKS];
    for (wide, &value) in wide.iter_mut().zip(joints.iter()) {
        *wide = Wide::splat(simd, value as f32);
    }
    wide
}

fn set<S: Simd>(wide: &mut WideJoints<S>, lane: usize, joints: &Joints) {
    wide.iter_mut().zip(joints.iter()).for_each(|(wide, &value)| wide[lane] = value as f32);
}

/// The indices of the bits that are set.
fn lanes(bits: u64) -> impl Iterator<Item = usize> {
    let rest = |bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
    std::iter::successors(Some(bits).filter(|&bits| bits != 0), rest)
        .map(|bits| bits.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::full::disc::Disc;
    use crate::full::steps::step_towards;
    use crate::{ArmSpec, Link};

    #[test]
    fn a_rollout_goes_where_the_joints_do() {
        let links = [Link { length: 0.3, max_accel: Some(35.0), ..ArmSpec::PAPER.links[1] }; 3];
        let arm = &Arm::new(ArmSpec { links: &links, ..ArmSpec::PAPER }).unwrap();
        let joints = |values: [f64; 3]| arm.each(|joint, _| values[joint]);
        let (target, cruise) = (joints([2.5, -1.0, 1.5]), Pace::cruise(arm, 2.0));
        let start = Start {
            arm,
            time: 0.0,
            angles: joints([-1.0, 0.5, 0.0]),
            step: joints([-0.004, 0.0, 0.01]),
            path: &[],
            cruise,
        };
        for pace in [cruise, Pace { braking_room: 0.2, keeps_line: false }] {
            let (manoeuvres, mut angles, mut step) =
                ([Manoeuvre::only(Leg::Go(target, pace)); BATCH], start.angles, start.step);
            dispatch!(Level::new(), simd => {
                let mut batch = Batch::new(simd, &start, &manoeuvres);
                for period in 1..=1200 {
                    step = step_towards(arm, &(target - angles), &step, pace);
                    angles += step;
                    if period % 10 == 0 {
                        batch.advance_to(f64::from(period));
                        let rolled = arm.each(|joint, _| f64::from(batch.angles[joint][BATCH - 1]));
                        assert!(arm.sweep(&(rolled - angles)) < 0.03, "period {period}");
                    }
                }
                let post = Disc { center: [0.2, 0.4].into(), radius: 0.05 };
                assert!((f64::from(batch.postures.gap(&post)[0]) - post.gap(&arm.posture(&target))).abs() < 1e-3);
            });
        }
    }
}
