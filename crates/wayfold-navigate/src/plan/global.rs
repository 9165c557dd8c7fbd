//! The route over the whole map. It leaves the steering, and most of what the map lacks, to the local planner.

use wayfold_control::Goal;
use wayfold_geom::{Bounds, Point, Pose};

use super::local::LocalPlanner;
use super::map_search::{MapSearch, Trip};
use super::path::resampled;
use crate::context::Context;
use crate::costmap::{Costmap, Seen, StaticLayer};

/// In circumscribed radii, or metres if that is more: how far along the route the local planner's goal lies.
const AHEAD: f64 = 9.0;
const LEAST_AHEAD: f64 = 6.0;

/// The search's budget of expansions, for each second of control period.
const EXPANSIONS_A_SECOND: f64 = 16_000.0;
/// In seconds: the least time between searches, while the route is blocked.
const BETWEEN_ROUTES: f64 = 1.5;

/// In metres: with more error than this in the robot's place on the map, what it senses does not change the route.
const TOO_ROUGH: f64 = 0.3;

/// Where the local planner is to go.
pub(super) enum Stretch {
    To(Goal),
    /// To the trip's own goal.
    Last,
    Pending,
    NoRoute,
}

#[derive(Clone, Debug, Default)]
pub(super) struct GlobalPlanner {
    /// On the map, half a body's width apart, from the robot on.
    pub points: Vec<Point>,
    /// The number of the one that the local planner is sent to.
    target: usize,
    searching: Option<Box<MapSearch>>,
    hindered_at: Vec<Point>,
    /// When the last search ended, and whether it found a route.
    searched: Option<(f64, bool)>,
}

impl GlobalPlanner {
    pub fn update(&mut self, context: &Context<'_>, costmap: &Costmap, local: &LocalPlanner) -> Stretch {
        let (scale, Some(layer)) = (&costmap.scale, &costmap.mapped) else { return Stretch::Last };
        let (robot, period) = (layer.to_map(context.pose.position), context.limits.period);
        // The robot must be able to stop, gently, long before the stretch ends.
        let ahead = (AHEAD * scale.circumscribed)
            .max(LEAST_AHEAD)
            .max(2.0 * context.cruise_speed.powi(2) / context.limits.max_accel);
        let count = (ahead.min(0.6 * layer.reach()) / scale.inscribed) as usize;
        let has_strayed = self.keep_up(robot, count) > count as f64 * scale.inscribed / 2.0;
        let is_hindered = self.points.is_empty()
            || has_strayed
            || local.is_longer_than(1.5 * self.target as f64 * scale.inscribed + 4.0 * scale.circumscribed);
        let is_due = self.searched.is_none_or(|(at, _)| context.time >= at + BETWEEN_ROUTES);
        if self.searching.is_none() && is_hindered && is_due {
            let is_elsewhere = self.hindered_at.iter().all(|place| (place - robot).norm() > LEAST_AHEAD);
            self.hindered_at.extend((is_elsewhere && layer.error < TOO_ROUGH).then_some(robot));
            let goal = Goal::new(layer.to_map(context.goal.at), context.goal.tolerance + layer.error);
            let area = layer.bounds.union(&Bounds::around([robot, goal.at])).grown(2.0 * layer.reach());
            let avoided = local.avoided().map(|place| layer.to_map(place)).collect();
            let one_way = costmap.one_way.placed(Pose::default());
            let trip =
                Trip { one_way, from: robot, goal, area, hindered_at: self.hindered_at.clone(), avoided };
            self.searching = Some(Box::new(MapSearch::new(costmap, layer, trip)));
        }
        let budget = (EXPANSIONS_A_SECOND * period) as usize;
        if let Some(route) = self.searching.as_mut().and_then(|search| search.run(costmap, layer, budget)) {
            (self.searching, self.searched) = (None, Some((context.time, !route.is_empty())));
            (self.points, self.target) =
                (if route.is_empty() { route } else { resampled(&route, scale.inscribed) }, 0);
        }
        match self.searched {
            Some((_, false)) if self.searching.is_none() => Stretch::NoRoute,
            _ if self.points.is_empty() || !layer.is_ready() => Stretch::Pending,
            _ => self.next_stretch(costmap, layer, count),
        }
    }

    fn next_stretch(&mut self, costmap: &Costmap, layer: &StaticLayer, count: usize) -> Stretch {
        let (scale, place) = (&costmap.scale, |at: usize| layer.origin.to_world(self.points[at]));
        let is_open = |at: usize| costmap.clearance(place(at)) >= scale.least() - scale.cell;
        if self.target < count * 3 / 4 || (self.target < self.points.len() && !is_open(self.target)) {
            // A point that has been seen to be free is preferred, since it cannot be inside an obstacle.
            let choices = (count..self.points.len().min(count * 3 / 2)).filter(|&at| is_open(at));
            let is_free = |&at: &usize| costmap.sensed.seen_at(place(at)) == Seen::Free;
            self.target = choices.clone().find(is_free).or(choices.clone().next()).unwrap_or(count * 3 / 2);
        }
        match self.target < self.points.len() {
            true => Stretch::To(Goal::new(place(self.target), scale.inscribed)),
            false => Stretch::Last,
        }
    }

    /// Drops the points that the robot has passed, and gives its distance from the route.
    fn keep_up(&mut self, robot: Point, count: usize) -> f64 {
        let distances = self.points.iter().take(count).map(|point| (point - robot).norm()).enumerate();
        let Some((passed, distance)) = distances.min_by(|a, b| a.1.total_cmp(&b.1)) else { return 0.0 };
        self.points.drain(..passed);
        self.target = self.target.saturating_sub(passed);
        distance
    }
}
