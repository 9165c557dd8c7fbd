//! Keeping a way to the goal: when to send a new wave, and when to believe that there is none.

use std::f64::consts::FRAC_PI_2;

use wayfold_control::Reason;
use wayfold_geom::Point;

use super::Way;
use super::wave::{Query, Spread, Wave};
use crate::memory::Memory;
use crate::now::Now;

/// The cells that a wave may expand in a control period of one second.
const EXPANSIONS_A_SECOND: f64 = 80_000.0;

/// In seconds: between waves while the way stays open; that the goal must stay shut off for; and that a barred
/// place, or a time of believing only what is sure, lasts.
const BETWEEN_WAVES: f64 = 0.4;
pub(crate) const SHUT_OFF_FOR: f64 = 3.0;
const LASTING: f64 = 60.0;

/// How often doubtful surfaces are forgotten, so as to go and look again, before a goal is given up.
const SECOND_CHANCES: u32 = 2;

#[derive(Clone, Debug, Default)]
pub(crate) struct WayFinder {
    wave: Wave,
    way: Option<Way>,
    /// The time of the last wave's start, and the memory's count of changes then.
    last_wave: Option<(f64, u64)>,
    /// How long every wave has died out for.
    shut_for: Option<f64>,
    has_been_shut: bool,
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

impl WayFinder {
    /// Whether doubtful surfaces shut the goal off lately, so that no more should be recorded.
    pub fn wants_only_sure(&self, time: f64) -> bool {
        time < self.doubts.1
    }

    /// Gives back the second chances, since what shuts the goal off may be people.
    pub fn keep_hoping(&mut self) {
        self.doubts.0 = 0;
    }

    /// Whether the way is longer than this, or there is none.
    pub fn is_longer_than(&self, length: f64) -> bool {
        self.shut_for.is_some() || self.way.as_ref().is_some_and(|way| way.remaining() > length)
    }

    /// The places where the body was found not to fit.
    pub fn barred(&self) -> impl Iterator<Item = Point> {
        self.barred.iter().map(|bar| bar.at)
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

    /// Drops all that was worked out for the goal before.
    pub fn forget(&mut self) {
        self.wave.cancel();
        *self = Self { wave: std::mem::take(&mut self.wave), ..Self::default() };
    }

    /// Brings the way up to date, and gives it with the distance along it that is open, or else why there is none.
    pub fn update(&mut self, now: &Now<'_>, memory: &mut Memory) -> Result<(Way, f64), Reason> {
        let (period, turning) = (now.rig.dynamics().period, memory.scale().turning);
        memory.set_hopeful(self.doubts.0 > 0);
        self.barred.retain(|bar| now.time < bar.until);
        self.way.take_if(|way| way.keep_up(now.soon.position) > 2.5 * turning);
        let mut blocked_at = self.way.as_ref().and_then(|way| way.blocked_at(memory));
        let is_sound = blocked_at.is_none() && self.way.as_ref().is_some_and(|way| way.leads_to(now.goal));
        if !self.wave.is_running() && self.is_wave_due(memory, is_sound, now.time) {
            self.send_wave(now, memory);
        }
        match self.wave.run(memory, (EXPANSIONS_A_SECOND * period) as usize) {
            Spread::Paused => {}
            Spread::Found(cells) => {
                self.consider(Way::new(memory, cells, now.goal), now, memory, is_sound);
                blocked_at = self.way.as_ref().and_then(|way| way.blocked_at(memory));
            }
            Spread::ShutOff => self.shut_off(memory, now.time),
        }
        self.shut_for = self.shut_for.map(|lasted| lasted + period);
        let open = |way: &Way| (way.clone(), blocked_at.map_or(way.remaining(), |at| at - turning));
        match (self.way.as_ref().map(open), self.shut_for) {
            (Some(way), None) => Ok(way),
            // What shuts it off may look different from nearer, or have gone by then.
            (Some((way, open)), Some(_)) if open > 4.0 * turning && blocked_at.is_some() => Ok((way, open)),
            (None, None) => Err(Reason::Planning),
            (_, Some(lasted)) if lasted >= SHUT_OFF_FOR && self.barred.iter().all(|bar| bar.is_proved) => {
                Err(Reason::Unreachable)
            }
            (_, Some(_)) => Err(Reason::Blocked),
        }
    }

    fn is_wave_due(&self, memory: &Memory, is_sound: bool, time: f64) -> bool {
        self.last_wave.is_none_or(|(at, changes)| match is_sound {
            false => self.shut_for.is_none() || time >= at + BETWEEN_WAVES,
            true => time >= at + BETWEEN_WAVES * if changes == memory.changes() { 5.0 } else { 1.0 },
        })
    }

    fn send_wave(&mut self, now: &Now<'_>, memory: &Memory) {
        let limits = now.rig.dynamics();
        let about_turn =
            (FRAC_PI_2 * limits.max_speed / limits.max_turn_rate).min(4.0 * memory.scale().turning);
        let barred = self.barred().collect();
        // Some of the tolerance is kept for drift, unless that shuts the goal off.
        let spare =
            (0.2 * now.goal.tolerance).min(if self.has_been_shut { memory.scale().cell } else { f64::MAX });
        let within = now.goal.tolerance - spare;
        self.wave.start(memory, Query { from: now.soon, goal: now.goal, within, about_turn, barred });
        self.last_wave = Some((now.time, memory.changes()));
    }

    /// A way that is still open is kept unless the new one is better, so that the robot does not waver.
    fn consider(&mut self, mut new: Way, now: &Now<'_>, memory: &Memory, is_sound: bool) {
        const BETTER: f64 = 0.1;
        let (here, is_pinched) = (now.soon.position, |way: &Way| way.first_pinch(memory).is_some());
        let is_news = |&at: &Point| self.barred.iter().all(|bar| (bar.at - at).norm() > memory.scale().cell);
        if let Some(at) = new.first_pinch(memory).filter(is_news) {
            self.barred.push(Bar { at, until: now.time + LASTING / 4.0, is_proved: true });
            self.way.take_if(|old| is_pinched(old));
            return self.replan();
        }
        new.keep_up(here);
        let cost = |way: &Way| way.cost(memory, now.goal.at) + (way.ahead()[0] - here).norm();
        if !is_sound || self.way.as_ref().is_none_or(|old| cost(&new) < cost(old) - BETTER || is_pinched(old))
        {
            self.way = Some(new);
        }
        self.shut_for = None;
    }

    /// Before the goal is given up, whatever is not certain is dropped, so that the robot goes and looks again.
    fn shut_off(&mut self, memory: &mut Memory, time: f64) {
        self.has_been_shut = true;
        if *self.shut_for.get_or_insert(0.0) < BETWEEN_WAVES {
            return;
        }
        if self.doubts.0 < SECOND_CHANCES && (memory.forget_doubtful() || memory.scale().blur > 0.0) {
            self.barred.clear();
            (self.doubts, self.shut_for) = ((self.doubts.0 + 1, time + LASTING), Some(0.0));
        } else if self.barred.iter().any(|bar| !bar.is_proved) {
            self.barred.retain(|bar| bar.is_proved);
            self.shut_for = Some(0.0);
        }
    }
}
