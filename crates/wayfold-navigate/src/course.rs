//! Keeping a way to the goal: when to send a new wave, and when to believe that there is none.

use wayfold_control::{Goal, Reason, Rig};
use wayfold_geom::{Point, Pose};

use crate::memory::Memory;
use crate::wave::{Spread, Trip, Wave};
use crate::way::Way;

/// The cells that a wave may expand in a control period of one second.
const EXPANSIONS_A_SECOND: f64 = 80_000.0;

/// In seconds: between waves while the way stays open; that the goal must stay shut off for; and that a barred
/// place, or a time of believing only what is sure, lasts.
const BETWEEN_WAVES: f64 = 0.4;
const SHUT_OFF_FOR: f64 = 3.0;
const LASTING: f64 = 60.0;

/// How often doubtful surfaces are forgotten, so as to go and look again, before a goal is given up.
const SECOND_CHANCES: u32 = 2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Course {
    wave: Wave,
    pub way: Option<Way>,
    goal: Option<Goal>,
    /// The time of the last wave's start, and the memory's count of changes then.
    last_wave: Option<(f64, u64)>,
    /// How long every wave has died out for.
    shut_for: Option<f64>,
    doubts: (u32, f64),
    barred: Vec<Bar>,
}

/// A place that waves keep out of.
#[derive(Clone, Copy, Debug)]
struct Bar {
    at: Point,
    until: f64,
    /// Whether it is measured to be too narrow. If not, a search merely found no way through.
    is_proved: bool,
}

impl Course {
    /// Whether doubtful surfaces shut the goal off lately, so that no more should be recorded.
    pub fn wants_only_sure(&self, time: f64) -> bool {
        time < self.doubts.1
    }

    /// Has a new wave start as soon as the present one ends.
    pub fn replan(&mut self) {
        self.last_wave = None;
    }

    /// Keeps waves out of a place where the body does not fit.
    pub fn bar(&mut self, place: Point, time: f64) {
        self.barred.push(Bar { at: place, until: time + LASTING, is_proved: false });
        (self.way, self.last_wave) = (None, None);
        self.wave.cancel();
    }

    /// Whether this is another goal than before, and not the same one with a better fix.
    pub fn aim(&mut self, goal: Goal, jitter: f64) -> bool {
        let is_new = self.goal.replace(goal).is_none_or(|old| (old.at - goal.at).norm() > jitter);
        if is_new {
            self.wave.cancel();
            *self = Self { wave: std::mem::take(&mut self.wave), goal: Some(goal), ..Self::default() };
        }
        is_new
    }

    /// Brings the way up to date, and gives the distance along it that is open, or else why there is none.
    pub fn update(
        &mut self,
        rig: &Rig,
        memory: &mut Memory,
        pose: Pose,
        goal: Goal,
        time: f64,
    ) -> Result<f64, Reason> {
        let (limits, scale) = (rig.dynamics(), *memory.scale());
        self.barred.retain(|bar| time < bar.until);
        self.way.take_if(|way| way.keep_up(pose.position) > 2.5 * scale.turning);
        let is_sound =
            self.way.as_ref().is_some_and(|way| way.blocked_at(memory).is_none() && way.leads_to(goal));
        let pause = if is_sound || self.shut_for.is_some() { BETWEEN_WAVES } else { 0.0 };
        let is_due = |(at, changes): (f64, u64)| {
            time >= at + pause && (changes != memory.changes() || !is_sound || time >= at + 5.0 * pause)
        };
        if !self.wave.is_running() && self.last_wave.is_none_or(is_due) {
            let about_turn = (0.5 * limits.max_speed * std::f64::consts::PI / limits.max_turn_rate)
                .min(4.0 * scale.turning);
            let barred = self.barred.iter().map(|bar| bar.at).collect();
            self.wave.start(memory, Trip { from: pose, goal, about_turn, barred });
            self.last_wave = Some((time, memory.changes()));
        }
        match self.wave.run(memory, (EXPANSIONS_A_SECOND * limits.period) as usize) {
            Spread::Paused => {}
            Spread::Found(cells) => {
                let way = Way::new(memory, cells, goal);
                if let Some(at) = way
                    .first_pinch(memory)
                    .filter(|&at| self.barred.iter().all(|bar| (bar.at - at).norm() > scale.cell))
                {
                    self.barred.push(Bar { at, until: time + LASTING / 4.0, is_proved: true });
                    self.way.take_if(|old| old.first_pinch(memory).is_some());
                    self.replan();
                } else {
                    self.consider(way, memory, pose, goal, is_sound);
                }
            }
            Spread::ShutOff => self.shut_off(memory, time),
        }
        self.shut_for = self.shut_for.map(|lasted| lasted + limits.period);
        let open = self
            .way
            .as_ref()
            .map(|way| way.blocked_at(memory).map_or(way.remaining(), |at| at - scale.turning));
        match (open, self.shut_for) {
            (Some(open), None) => Ok(open),
            // What shuts it off may look different from nearer, or have gone by then.
            (Some(open), Some(_)) if open > 4.0 * scale.turning && !is_sound => Ok(open),
            (None, None) => Err(Reason::Planning),
            (_, Some(lasted)) if lasted >= SHUT_OFF_FOR && self.barred.iter().all(|bar| bar.is_proved) => {
                Err(Reason::Unreachable)
            }
            (_, Some(_)) => Err(Reason::Blocked),
        }
    }

    /// A way that is still open is kept unless the new one is better, so that the robot does not waver.
    fn consider(&mut self, mut new: Way, memory: &Memory, pose: Pose, goal: Goal, is_sound: bool) {
        const BETTER: f64 = 0.1;
        new.keep_up(pose.position);
        let cost = |way: &Way| way.cost(memory, goal.at) + (way.ahead()[0] - pose.position).norm();
        let is_worse = |old: &Way| cost(&new) < cost(old) - BETTER || old.first_pinch(memory).is_some();
        if !is_sound || self.way.as_ref().is_none_or(is_worse) {
            self.way = Some(new);
        }
        self.shut_for = None;
    }

    fn shut_off(&mut self, memory: &mut Memory, time: f64) {
        let lasted = *self.shut_for.get_or_insert(0.0);
        if self.doubts.0 < SECOND_CHANCES && lasted >= SHUT_OFF_FOR / 6.0 && memory.forget_doubtful() {
            self.barred.clear();
            (self.doubts, self.shut_for) = ((self.doubts.0 + 1, time + LASTING), Some(0.0));
        }
    }
}
