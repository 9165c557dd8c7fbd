//! Keeping a local path to a goal: when to search again, and which path to keep.

use std::f64::consts::FRAC_PI_2;

use wayfold_control::Goal;
use wayfold_geom::{Point, direction};

use super::LocalPath;
use super::astar::{AStar, Outcome, Query};
use crate::context::Context;
use crate::costmap::Costmap;

/// The search's budget of expansions, for each second of control period.
const EXPANSIONS_A_SECOND: f64 = 80_000.0;

/// The share of that budget which goes into looking for a better path while the robot has one.
const DUTY: f64 = 0.06;
/// In seconds: the time between searches while the path stays open, and the time for which a place is avoided.
const BETWEEN_SEARCHES: f64 = 0.4;
const AVOIDED_FOR: f64 = 60.0;

pub(crate) enum Plan {
    /// With the distance along it that is open, and whether it leads to the trip's own goal.
    Path { path: LocalPath, open: f64, is_final: bool },
    /// A search is under way.
    Pending,
    /// The latest search found no path.
    NoPath,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LocalPlanner {
    search: AStar,
    path: Option<LocalPath>,
    /// The time of the last search's start, and the costmap's count of changes then.
    last_search: Option<(f64, u64)>,
    /// Whether the latest search found no path, and whether any has for this goal.
    has_no_path: bool,
    has_failed: bool,
    avoided: Vec<Avoided>,
    /// The recent times at which the path was replaced by one in the opposite direction. Each doubles the cost of the
    /// next.
    reversals: Vec<f64>,
}

/// A place that paths keep out of.
#[derive(Clone, Copy, Debug)]
struct Avoided {
    at: Point,
    until: f64,
    /// Whether it is measured to be too narrow. If not, the robot merely found no way through.
    is_proved: bool,
}

impl LocalPlanner {
    /// Whether the path is longer than this, or there is none.
    pub fn is_longer_than(&self, length: f64) -> bool {
        self.has_no_path || self.path.as_ref().is_some_and(|path| path.remaining() > length)
    }

    /// The places where the body was found not to fit.
    pub fn avoided(&self) -> impl Iterator<Item = Point> {
        self.avoided.iter().map(|place| place.at)
    }

    /// Starts a new search as soon as the present one ends.
    pub fn replan(&mut self) {
        self.last_search = None;
    }

    /// Keeps paths out of a place where the body does not get through.
    pub fn avoid(&mut self, place: Point, time: f64) {
        self.avoided.push(Avoided { at: place, until: time + AVOIDED_FOR, is_proved: false });
        (self.path, self.last_search) = (None, None);
        self.search.cancel();
    }

    /// Lets paths through the avoided places again: all, or only those that were not measured. True if there was one.
    pub fn allow(&mut self, all: bool) -> bool {
        self.avoided.extract_if(.., |place| all || !place.is_proved).count() > 0
    }

    /// Drops all that was worked out for the goal before.
    pub fn forget(&mut self) {
        self.search.cancel();
        *self = Self { search: std::mem::take(&mut self.search), ..Self::default() };
    }

    pub fn update(&mut self, context: &Context<'_>, costmap: &Costmap, goal: Goal, is_final: bool) -> Plan {
        let circumscribed = costmap.scale.circumscribed;
        self.avoided.retain(|place| context.time < place.until);
        self.reversals.retain(|time| context.time < time + AVOIDED_FOR);
        self.path.take_if(|path| path.keep_up(context.soon.position) > 2.5 * circumscribed);
        let mut blocked_at = self.path.as_ref().and_then(|path| path.blocked_at(costmap));
        let is_sound = blocked_at.is_none() && self.path.as_ref().is_some_and(|path| path.leads_to(goal));
        if !self.search.is_running() && self.is_search_due(costmap, is_sound, context.time) {
            self.start_search(context, costmap, goal);
        }
        match self.search.run(costmap, (EXPANSIONS_A_SECOND * context.limits.period) as usize) {
            Outcome::Paused => {}
            Outcome::Found(cells) => {
                self.consider(LocalPath::new(costmap, cells, goal), context, costmap, goal, is_sound);
                blocked_at = self.path.as_ref().and_then(|path| path.blocked_at(costmap));
            }
            Outcome::NoPath => (self.has_no_path, self.has_failed) = (true, true),
        }
        match (self.path.clone(), blocked_at.map(|at| at - circumscribed)) {
            // The robot drives on while the blockage is far off: from nearer it may look different, or have gone.
            (_, open) if self.has_no_path && open.is_none_or(|open| open < 4.0 * circumscribed) => {
                Plan::NoPath
            }
            (Some(path), open) => Plan::Path { open: open.unwrap_or(path.remaining()), path, is_final },
            (None, _) => Plan::Pending,
        }
    }

    fn is_search_due(&self, costmap: &Costmap, is_sound: bool, time: f64) -> bool {
        self.last_search.is_none_or(|(at, changes)| {
            let is_unchanged = is_sound && changes == costmap.changes() && costmap.berths.is_empty();
            // A long search is repeated less often.
            let rest =
                (self.search.spent() as f64 / (EXPANSIONS_A_SECOND * DUTY)).clamp(BETWEEN_SEARCHES, 3.0);
            (!is_sound && !self.has_no_path) || time >= at + if is_unchanged { rest.max(2.0) } else { rest }
        })
    }

    fn start_search(&mut self, context: &Context<'_>, costmap: &Costmap, goal: Goal) {
        let scale = &costmap.scale;
        let kept = self.path.as_ref().filter(|_| !self.reversals.is_empty());
        let ahead = kept.map_or(direction(context.soon.heading), |path| path.setting_off(costmap));
        // Some of the tolerance is kept for drift, unless that shuts the goal off.
        let spare = (0.2 * goal.tolerance).min(if self.has_failed { scale.cell } else { f64::MAX });
        let (within, avoided) = (goal.tolerance - spare, self.avoided().collect());
        let query = Query {
            from: context.soon.position,
            ahead,
            goal,
            within,
            about_turn: self.about_turn(context, costmap),
            avoided,
        };
        self.search.start(costmap, query);
        self.last_search = Some((context.time, costmap.changes()));
    }

    /// A path that is still open is kept unless the new one is better, so that the robot does not waver.
    fn consider(
        &mut self,
        mut new: LocalPath,
        context: &Context<'_>,
        costmap: &Costmap,
        goal: Goal,
        is_sound: bool,
    ) {
        /// By how much a new path must be cheaper: in metres, plus a share of the old cost if it starts in another
        /// direction.
        const BETTER: [f64; 2] = [0.1, 0.15];
        let (here, is_pinched) =
            (context.soon.position, |path: &LocalPath| path.first_pinch(costmap).is_some());
        let is_news = |&at: &Point| self.avoided().all(|known| (known - at).norm() > costmap.scale.cell);
        if let Some(at) = new.first_pinch(costmap).filter(is_news) {
            self.avoided.push(Avoided { at, until: context.time + AVOIDED_FOR / 4.0, is_proved: true });
            self.path.take_if(|old| is_pinched(old));
            return self.replan();
        }
        new.keep_up(here);
        let cost = |path: &LocalPath| path.cost(costmap, goal.at) + (path.ahead()[0] - here).norm();
        let parting = self
            .path
            .as_ref()
            .map_or(0.0, |old| (1.0 - old.setting_off(costmap).dot(&new.setting_off(costmap))) / 2.0);
        let is_worse = |old: &LocalPath| {
            cost(&new) + BETTER[0] + parting * (BETTER[1] * cost(old) + self.about_turn(context, costmap))
                < cost(old)
        };
        if !is_sound || self.path.as_ref().is_none_or(|old| is_worse(old) || is_pinched(old)) {
            self.reversals.extend((parting > 0.5).then_some(context.time));
            self.path = Some(new);
        }
        self.has_no_path = false;
    }

    /// The cost, in metres, of a path that starts straight backwards.
    fn about_turn(&self, context: &Context<'_>, costmap: &Costmap) -> f64 {
        let (limits, radius) = (context.limits, costmap.scale.circumscribed);
        let spinning = (FRAC_PI_2 * context.cruise_speed / limits.max_turn_rate).min(4.0 * radius);
        limits.car.map_or(spinning, |_| 10.0 * radius) * f64::from(1 << self.reversals.len().min(4))
    }
}
