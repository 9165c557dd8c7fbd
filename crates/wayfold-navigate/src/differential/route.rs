//! A route over the whole map for a robot that can turn on the spot. It hands the wave a goal a few metres on, and
//! leaves the steering, and all that the map lacks, to that.

use grid_planner::{Obstruction, PlanError, Planner};
use wayfold_control::{Goal, Reason};
use wayfold_geom::Point;

use crate::chart::Chart;
use crate::memory::{Memory, Seen};
use crate::way::{SHUT_OFF_FOR, WayFinder, resampled};

/// In turning radii, or metres if that is more: how far along the route the wave's goal lies.
const AHEAD: f64 = 9.0;
const LEAST_AHEAD: f64 = 6.0;

/// The new expansions that a route's search may make in a control period of one second.
const EXPANSIONS_A_SECOND: f64 = 4000.0;

/// In seconds: between routes, when they are blocked.
const BETWEEN_ROUTES: f64 = 2.0;

/// A route that may be longer than the shortest by this share is found much sooner.
const TOLERANCE: f64 = 0.02;

#[derive(Clone, Debug, Default)]
pub(super) struct MapRoute {
    /// Points half a body's width apart, from the robot on.
    pub points: Vec<Point>,
    /// The number of the one that the wave is sent to.
    target: usize,
    /// Where a search that is under way began, and the budget of its next try.
    searching: Option<(Point, usize)>,
    /// When the last search ended, and since when they have all failed.
    searched_at: Option<f64>,
    shut_since: Option<f64>,
}

/// Where the robot and its goal are on the map, and how to get from the map's coordinates to the memory's.
pub(super) struct OnMap<'a> {
    pub robot: Point,
    pub goal: Goal,
    pub to_memory: &'a dyn Fn(Point) -> Point,
    /// Whether the two are the same, so that what is sensed can go onto the map.
    pub is_exact: bool,
    pub time: f64,
    pub period: f64,
}

impl MapRoute {
    /// The goal for the wave, on the map; none for the real goal.
    pub fn next_goal(
        &mut self,
        chart: &mut Chart,
        memory: &mut Memory,
        finder: &WayFinder,
        now: &OnMap<'_>,
    ) -> Result<Option<Goal>, Reason> {
        let scale = *memory.scale();
        let count = ((AHEAD * scale.turning).max(LEAST_AHEAD) / scale.passing) as usize;
        let has_strayed = self.keep_up(now.robot, count) > count as f64 * scale.passing / 2.0;
        let is_hindered = self.points.is_empty()
            || has_strayed
            || finder.is_longer_than(1.5 * self.target as f64 * scale.passing + 4.0 * scale.turning);
        if self.searching.is_none()
            && is_hindered
            && self.searched_at.is_none_or(|at| now.time >= at + BETWEEN_ROUTES)
        {
            // Before the goal is given up, whatever is not certain is left out.
            let is_shut = self.shut_since.is_some();
            if is_shut {
                memory.forget_doubtful();
            }
            if now.is_exact {
                chart.begin_update(
                    memory,
                    now.robot,
                    finder.barred().filter(|_| !is_shut),
                    self.searched_at.is_none(),
                );
            }
            self.searching = Some((now.robot, (EXPANSIONS_A_SECOND * now.period) as usize));
        }
        if let Some((from, budget)) = self.searching.filter(|_| chart.update(now.period)) {
            self.search(chart, memory, from, budget, now);
        }
        if let Some(since) = self.shut_since {
            return Err(if now.time >= since + SHUT_OFF_FOR { Reason::Unreachable } else { Reason::Blocked });
        }
        if self.points.is_empty() {
            return Err(Reason::Planning);
        }
        let is_open =
            |at: usize| memory.clearance((now.to_memory)(self.points[at])) >= scale.least() - scale.cell;
        if self.target < count * 3 / 4 || (self.target < self.points.len() && !is_open(self.target)) {
            // One that has been seen to be free cannot be inside something.
            let choices = (count..self.points.len().min(count * 3 / 2)).filter(|&at| is_open(at));
            let is_free = |&at: &usize| memory.seen((now.to_memory)(self.points[at])) == Seen::Free;
            self.target = choices.clone().find(is_free).or(choices.clone().next()).unwrap_or(count * 3 / 2);
        }
        Ok(self.points.get(self.target).map(|&at| Goal { at, tolerance: scale.passing }))
    }

    /// Drops the points that the robot has passed, and gives its distance from the route.
    fn keep_up(&mut self, robot: Point, count: usize) -> f64 {
        let distances = self.points.iter().take(count).map(|point| (point - robot).norm()).enumerate();
        let Some((passed, distance)) = distances.min_by(|a, b| a.1.total_cmp(&b.1)) else { return 0.0 };
        self.points.drain(..passed);
        self.target = self.target.saturating_sub(passed);
        distance
    }

    fn search(&mut self, chart: &Chart, memory: &Memory, from: Point, budget: usize, now: &OnMap<'_>) {
        let scale = memory.scale();

        let Ok(planner) = chart.workspace.planner(scale.passing) else { return };
        let route = route_near(
            &planner.with_tolerance(TOLERANCE).with_budget(budget),
            [from, now.goal.at],
            now.goal.tolerance,
        );
        if route == Err(PlanError::Stopped) {
            // The next try goes over the same ground quickly, as the planner keeps what it has worked out.
            self.searching = Some((from, budget + (EXPANSIONS_A_SECOND * now.period) as usize));
            return;
        }
        (self.searching, self.searched_at) = (None, Some(now.time));
        match route {
            Ok(points) => {
                (self.points, self.target, self.shut_since) = (resampled(&points, scale.passing), 0, None)
            }
            Err(_) => (self.points, self.shut_since) = (Vec::new(), self.shut_since.or(Some(now.time))),
        }
    }
}

/// A route between two places, either of which may be a little too near a wall for the disc.
fn route_near(planner: &Planner<'_>, mut ends: [Point; 2], tolerance: f64) -> Result<Vec<Point>, PlanError> {
    let [from, goal] = ends;
    let mut route = planner.route(from, goal);
    for _ in ends {
        if let Err(PlanError::Blocked {
            stop, obstruction: Obstruction { nearest_free: Some(free), .. }, ..
        }) = route
            && (stop == 0 || (free - goal).norm() <= tolerance)
        {
            ends[stop] = free;
            route = planner.route(ends[0], ends[1]);
        }
    }
    route.map(|route| [from].into_iter().chain(route.points(0.02)).collect())
}
