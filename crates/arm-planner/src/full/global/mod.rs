//! The global planners, which find a path round still obstacles: Dijkstra's search over a grid for two links, and
//! RRT-Connect for more.

mod grid;
mod planner;
mod rrt;

pub(crate) use grid::GridPlanner;
pub(crate) use planner::{GlobalPlanner, PathStatus, Snapshot};
use rrt::RrtPlanner;

use crate::full::steps::stops_at_once;
use crate::{Arm, Joints};

/// The global planner that suits an arm.
#[derive(Clone, Debug)]
pub(crate) enum AnyGlobal {
    Grid(Box<GridPlanner>),
    Rrt(Box<RrtPlanner>),
}

impl AnyGlobal {
    pub fn new(arm: &Arm, goal: &Joints) -> Self {
        match arm.links().len() {
            2 => Self::Grid(GridPlanner::new(arm, goal).into()),
            _ => Self::Rrt(RrtPlanner::new(arm, goal).into()),
        }
    }

    pub fn get(&self) -> &dyn GlobalPlanner {
        match self {
            Self::Grid(grid) => &**grid,
            Self::Rrt(rrt) => &**rrt,
        }
    }

    pub fn get_mut(&mut self) -> &mut dyn GlobalPlanner {
        match self {
            Self::Grid(grid) => &mut **grid,
            Self::Rrt(rrt) => &mut **rrt,
        }
    }

    /// The grid, if the arm can go from any of its nodes to any neighbour in one tick.
    pub fn lattice(&self) -> Option<&GridPlanner> {
        match self {
            Self::Grid(grid) if stops_at_once(&grid.cells.arm) => Some(grid),
            _ => None,
        }
    }
}
