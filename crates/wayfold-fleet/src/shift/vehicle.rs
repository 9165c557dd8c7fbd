//! A simulated vehicle. It drives its base as fast as its limits allow, and can always stop by the end.

use std::collections::VecDeque;

use grid_planner::{Pose, Robot, Segment};

use crate::traffic::{Move, Stint, Work};

/// A stint, or a time at rest.
#[derive(Clone, Copy)]
enum Part {
    /// With the greatest speed at its end from which the vehicle can keep all later limits.
    Drive(Stint, f64),
    /// While its wheels turn, or for work.
    Stand(f64, Option<Work>),
}

pub(super) struct Vehicle {
    robot: Robot,
    dwell: f64,
    /// Each with whether it ends a move.
    parts: VecDeque<(Part, bool)>,
    /// How far it is along the first part.
    gone: f64,
    speed: f64,
    last_given: Option<Segment>,
    /// How many moves it has been given.
    pub given: u64,
    /// How many it has finished.
    pub done: u64,
    pub pose: Pose,
    /// In metres.
    pub distance: f64,
}

impl Vehicle {
    pub fn new(robot: &Robot, pose: Pose, dwell: f64) -> Self {
        let (robot, parts) = (robot.clone(), VecDeque::new());
        Self {
            robot,
            dwell,
            parts,
            gone: 0.0,
            speed: 0.0,
            last_given: None,
            given: 0,
            done: 0,
            pose,
            distance: 0.0,
        }
    }

    /// Takes those moves that follow on from what it has.
    pub fn take(&mut self, base: &[Move]) {
        for next in base {
            if next.number != self.given {
                continue;
            }
            for stint in &*next.stints {
                let pause = self
                    .last_given
                    .replace(stint.segment)
                    .map_or(0.0, |it| self.robot.pause_between(&it, &stint.segment));
                self.parts.extend((pause > 0.0).then_some((Part::Stand(pause, None), false)));
                self.parts.push_back((Part::Drive(*stint, 0.0), false));
            }
            self.parts.extend(next.work.map(|work| (Part::Stand(self.dwell, Some(work)), false)));
            self.parts.back_mut().into_iter().for_each(|it| it.1 = true);
            self.given += 1;
        }
        let mut after: Option<(Stint, f64)> = None;
        for (part, _) in self.parts.iter_mut().rev() {
            let Part::Drive(stint, exit) = part else {
                after = None;
                continue;
            };
            *exit = after.map_or(0.0, |(next, exit)| {
                stint.speed_into(&next).min((exit * exit + 2.0 * next.max_accel * next.extent()).sqrt())
            });
            after = Some((*stint, *exit));
        }
    }

    pub fn is_moving(&self) -> bool {
        self.speed > 0.0
    }

    pub fn is_working(&self) -> bool {
        matches!(self.parts.front(), Some((Part::Stand(_, Some(_)), _)))
    }

    /// Goes on for `time`, or brakes and stands. Returns the work that it finishes, each with the time that was left.
    pub fn advance(&mut self, mut time: f64, is_stalled: bool) -> Vec<(Work, f64)> {
        let mut finished = Vec::new();
        while let Some(&(part, ends_move)) = self.parts.front().filter(|_| !is_stalled || self.speed > 0.0) {
            let left = match part {
                Part::Drive(stint, exit) => {
                    self.drive(&stint, if is_stalled { 0.0 } else { stint.max_speed }, exit, time)
                }
                Part::Stand(duration, _) => {
                    self.gone += time;
                    (self.gone >= duration).then_some(self.gone - duration)
                }
            };
            let Some(left) = left else { break };
            if let Part::Stand(_, Some(work)) = part {
                finished.push((work, left));
            }
            self.parts.pop_front();
            (self.gone, self.done, time) = (0.0, self.done + u64::from(ends_move), left);
        }
        finished
    }

    /// Speeds up, cruises and brakes along a stint. Returns the time that is left, if it gets to the end.
    fn drive(&mut self, stint: &Stint, top: f64, exit: f64, mut time: f64) -> Option<f64> {
        let (accel, rest, entry) = (stint.max_accel, stint.extent() - self.gone, self.speed);
        let [slowest, fastest] =
            [-1.0, 1.0].map(|sign| (entry * entry + sign * 2.0 * accel * rest).max(0.0).sqrt());
        let (peak, exit) = match top > 0.0 {
            true => {
                let exit = exit.min(fastest);
                (
                    ((entry * entry + exit * exit) / 2.0 + accel * rest).sqrt().min(top).max(entry).max(exit),
                    exit,
                )
            }
            false => (entry, slowest.min(exit)),
        };
        let changing = (2.0 * peak * peak - entry * entry - exit * exit) / (2.0 * accel);
        let cruise = if top > 0.0 && peak > 0.0 { (rest - changing).max(0.0) / peak } else { 0.0 };
        let before = self.gone;
        let mut is_through = top > 0.0 || slowest > 0.0;
        for (duration, rate) in
            [((peak - entry) / accel, accel), (cruise, 0.0), ((peak - exit) / accel, -accel)]
        {
            let spent = duration.min(time);
            self.gone += (self.speed + rate * spent / 2.0) * spent;
            (self.speed, time) = (
                if spent < duration {
                    self.speed + rate * spent
                } else if rate < 0.0 {
                    exit
                } else {
                    peak
                },
                time - spent,
            );
            if spent < duration {
                is_through = false;
                break;
            }
        }
        self.gone = if is_through { stint.extent() } else { self.gone.min(stint.extent()) };
        self.distance += if stint.segment.is_spin() { 0.0 } else { self.gone - before };
        self.pose = stint.segment.pose_at(if is_through { 1.0 } else { self.gone / stint.extent() });
        is_through.then_some(time)
    }
}
