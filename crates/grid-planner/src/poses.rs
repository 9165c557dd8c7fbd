//! Hybrid A*: [A*](crate::search) on continuous states, which keeps the best state in each bin of a grid.
//!
//! It follows Dolgov, Thrun, Montemerlo and Diebel, "Practical search techniques in path planning for autonomous
//! driving". The motion primitives and the collision checks are left to the caller's [`Moves`]. It can pause and
//! resume.
//!
//! ```
//! use grid_planner::poses::{Bin, Moves, PoseSearch, Steps};
//! use grid_planner::search::Progress;
//! use grid_planner::Pose;
//!
//! /// It can go 1 m on, or turn a quarter to the left.
//! struct Turtle;
//!
//! impl Moves for Turtle {
//!     type State = Pose;
//!
//!     fn expand(&mut self, from: &Pose, steps: &mut Steps<Pose>) {
//!         for step in [Pose::new(1.0, 0.0, 0.0), Pose::new(0.0, 0.0, 90f64.to_radians())] {
//!             let pose = from.then(&step);
//!             let place = [pose.position.x, pose.position.y, pose.heading].map(|at| at.round() as i64);
//!             steps.offer(Bin { place, mode: 0 }, pose, 1.0, || 0.0);
//!         }
//!     }
//!
//!     fn is_goal(&mut self, pose: &Pose, _: u32) -> bool {
//!         pose.position.y > 1.5
//!     }
//! }
//!
//! let mut search = PoseSearch::new(Turtle);
//! search.seed(Pose::default(), 0.0, 0.0);
//! assert_eq!(search.run(2), Progress::Paused);
//! let Progress::Reached(end) = search.run(100) else { unreachable!() };
//! assert_eq!(search.way_to(end).1.len(), 4);
//! ```

use rustc_hash::FxHashMap;

use crate::search::{Front, Graph, Progress, Search};

/// A cell of the state grid. Of the states in one bin, only the cheapest is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bin {
    /// The cell of x, of y and of the heading.
    pub place: [i64; 3],
    /// Whatever else must not be confused, such as the gear.
    pub mode: i32,
}

/// A robot's motion primitives, and its goal test.
#[doc(alias = "motion primitives")]
pub trait Moves {
    /// A pose, with whatever else the moves from it depend on.
    type State: Copy;

    /// Offers the states that one move leads to.
    fn expand(&mut self, from: &Self::State, steps: &mut Steps<Self::State>);

    /// Whether the search should stop at a state. Nodes are numbered in the order in which they are found.
    fn is_goal(&mut self, state: &Self::State, node: u32) -> bool;
}

/// One Hybrid A* search.
#[derive(Clone, Debug)]
#[doc(alias = "Hybrid A*", alias = "state lattice")]
pub struct PoseSearch<M: Moves> {
    search: Search,
    found: Found<M::State>,
    /// The caller may read or update them between runs.
    pub moves: M,
}

#[derive(Clone, Debug)]
struct Found<S> {
    states: Vec<S>,
    nodes: FxHashMap<Bin, u32>,
}

impl<M: Moves> PoseSearch<M> {
    /// An empty search. Call [`seed`](Self::seed) before running it.
    pub fn new(moves: M) -> Self {
        Self {
            search: Search::default(),
            found: Found { states: Vec::new(), nodes: FxHashMap::default() },
            moves,
        }
    }

    /// Starts it at a state, as [`Search::seed`] does. Give every seed before the first run.
    pub fn seed(&mut self, state: M::State, cost: f64, heuristic: f64) {
        self.search.seed(self.found.states.len() as u32, cost, heuristic);
        self.found.states.push(state);
    }

    /// Goes on for at most `budget` expansions.
    pub fn run(&mut self, budget: usize) -> Progress {
        self.search.run(&mut Running(&mut self.moves, &mut self.found), budget)
    }

    /// The number of the seed that a node was reached from, and the states from that seed to the node.
    pub fn way_to(&self, node: u32) -> (usize, Vec<M::State>) {
        let nodes: Vec<_> = self.search.back_trace(node).map(|node| node as usize).collect();
        (
            nodes.last().copied().unwrap_or(0),
            nodes.iter().rev().map(|&node| self.found.states[node]).collect(),
        )
    }
}

struct Running<'a, M: Moves>(&'a mut M, &'a mut Found<M::State>);

impl<M: Moves> Graph for Running<'_, M> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let from = self.1.states[node as usize];
        self.0.expand(&from, &mut Steps { found: self.1, front });
    }

    fn is_goal(&mut self, node: u32) -> bool {
        self.0.is_goal(&self.1.states[node as usize], node)
    }
}

/// Takes the moves from the state being expanded.
#[derive(Debug)]
pub struct Steps<'a, 'b, S> {
    found: &'a mut Found<S>,
    front: &'a mut Front<'b>,
}

impl<S> Steps<'_, '_, S> {
    /// Whether a move of this cost would be the best path into a bin so far, and so is worth a costly check.
    pub fn improves(&self, bin: Bin, cost: f64) -> bool {
        self.found.nodes.get(&bin).is_none_or(|&node| self.front.improves(node, cost))
    }

    /// Offers a move, as [`Front::offer`] does. If it is the best path into its bin, its state takes the bin over.
    pub fn offer(&mut self, bin: Bin, state: S, cost: f64, heuristic: impl FnOnce() -> f64) {
        let Found { states, nodes } = self.found;
        let node = *nodes.entry(bin).or_insert(states.len() as u32);
        match states.get_mut(node as usize) {
            None => states.push(state),
            Some(held) if self.front.improves(node, cost) => *held = state,
            Some(_) => return,
        }
        self.front.offer(node, cost, heuristic);
    }
}
