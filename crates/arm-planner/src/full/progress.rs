//! The progress check: whether the arm gets nearer to its goal, and what holds it up. Time is counted in periods.

use crate::full::steps::turn_time;
use crate::{Arm, Joints, Reason};

/// The arm is stuck at this count. Each period in which the guard holds it adds `HOLD`, and any other subtracts 1,
/// so an arm that oscillates at an obstacle also gets there.
const STUCK: usize = 24;
const HOLD: usize = 4;
/// It says that it is held up after this many seconds, or a slow arm after this many times `turn_time`.
const PATIENCE: [f64; 2] = [3.0, 5.0];

#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    holds: usize,
    /// The least distance to the goal so far, and its time.
    best: Option<(f64, f64)>,
    /// Since then: for how long still things have held the arm up, and for how long movers have.
    held_up: [f64; 2],
}

impl Progress {
    /// Takes in the periods that are `left` to the goal at full speed, and gives the urgency. A little urgency stops
    /// the arm from waiting without need. With more, it passes nearer to movers.
    pub fn urgency(&mut self, left: f64, now: f64, tick: usize) -> f32 {
        const LEAST: f64 = 0.01;
        const MOST: f64 = 2.0;
        /// In ticks.
        const DOUBLING: f64 = 25.0;
        let (_, since) =
            *self.best.insert(self.best.filter(|best| best.0 <= left + 1.0).unwrap_or((left, now)));
        if since == now {
            self.held_up = [0.0; 2];
        }
        (LEAST * libm::exp2((now - since) / (DOUBLING * tick as f64))).min(MOST) as f32
    }

    /// Records the step that the guard allowed in place of the wanted one.
    pub fn note(&mut self, wanted: &Joints, step: &Joints) {
        let is_held = step != wanted && step.dot(wanted) < wanted.norm_squared() / 3.0;
        self.holds = if is_held { self.holds + HOLD } else { self.holds.saturating_sub(1) };
    }

    /// Whether the guard has held the arm so long that a recovery is due. The count then begins again.
    pub fn take_stuck(&mut self) -> bool {
        let is_stuck = self.holds >= STUCK;
        self.holds %= STUCK;
        is_stuck
    }

    /// The reason to report: `reason`, or `Waiting` or `Blocked` if the arm has been held up for long.
    pub fn report(&mut self, arm: &Arm, reason: Reason) -> Reason {
        match reason {
            Reason::Searching | Reason::Limited => self.held_up[0] += 1.0,
            Reason::Yielding => self.held_up[1] += 1.0,
            Reason::Moving => {}
            Reason::Arrived => {
                self.held_up = [0.0; 2];
                return reason;
            }
            _ => return reason,
        }
        match self.held_up {
            [still, movers]
                if still + movers < (PATIENCE[0] / arm.period()).max(PATIENCE[1] * turn_time(arm)) =>
            {
                reason
            }
            [still, movers] if still > movers => Reason::Blocked,
            _ => Reason::Waiting,
        }
    }
}
