//! The global and local planners, for a disc of the body's width. On a map, the global route gives the local planner a goal
//! some metres ahead. Both searches have a budget, and continue over several control steps. Only `behaviour` decides to
//! give up.

mod astar;
mod global;
mod local;
mod map_search;
mod path;

use wayfold_geom::Point;

use crate::context::Context;
use crate::costmap::Costmap;
use global::{GlobalPlanner, Stretch};
pub(crate) use local::{LocalPlanner, Plan};
pub(crate) use path::{LocalPath, onward, slide, straightened};

#[derive(Clone, Debug, Default)]
pub(crate) struct Planner {
    pub local: LocalPlanner,
    global: GlobalPlanner,
}

impl Planner {
    /// The map has changed.
    pub fn replan(&mut self) {
        self.global = GlobalPlanner::default();
        self.local.replan();
    }

    /// Drops all that was worked out for the goal before.
    pub fn forget(&mut self) {
        self.local.forget();
        self.global = GlobalPlanner::default();
    }

    /// What is left of the global route, on the map.
    pub fn route(&self) -> &[Point] {
        &self.global.points
    }

    pub fn update(&mut self, context: &Context<'_>, costmap: &Costmap) -> Plan {
        match self.global.update(context, costmap, &self.local) {
            Stretch::NoRoute => Plan::NoPath,
            Stretch::Pending => Plan::Pending,
            Stretch::Last => self.local.update(context, costmap, context.goal, true),
            Stretch::To(goal) => self.local.update(context, costmap, goal, false),
        }
    }
}
