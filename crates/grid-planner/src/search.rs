//! A* and Dijkstra's algorithm over any graph. A search can pause and resume.
//!
//! With a heuristic of 0 this is Dijkstra's algorithm, and with unit costs as well it is Lee's wave. The budget is
//! counted in expansions, so a paused search replays exactly.
//!
//! ```
//! use grid_planner::search::{Front, Graph, Progress, Search};
//!
//! /// From each number one can add 1, for a cost of 1, or double, for a cost of 2.
//! struct Reach(u32);
//!
//! impl Graph for Reach {
//!     fn expand(&mut self, node: u32, front: &mut Front) {
//!         front.offer(node + 1, 1.0, || 0.0);
//!         front.offer(node * 2, 2.0, || 0.0);
//!     }
//!
//!     fn is_goal(&mut self, node: u32) -> bool {
//!         node == self.0
//!     }
//! }
//!
//! let mut search = Search::default();
//! search.seed(3, 0.0, 0.0);
//! assert_eq!(search.run(&mut Reach(13), 2), Progress::Paused);
//! assert_eq!(search.run(&mut Reach(13), 100), Progress::Reached(13));
//! assert_eq!(search.value(13), Some(5.0));
//! assert_eq!(search.back_trace(13).collect::<Vec<_>>(), [13, 12, 6, 3]);
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What a [`Search`] runs over. Memory grows with the largest node number, so keep the numbers dense: a graph
/// that is too large to list can hand them out as it goes.
pub trait Graph {
    /// Offers the edges that leave `node`, whose cost is now final.
    fn expand(&mut self, node: u32, front: &mut Front);

    /// Whether the search should stop at `node`. It is asked once, before the node would be expanded.
    fn is_goal(&mut self, node: u32) -> bool;
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// This goal has its final value. Another run looks for the next goal.
    Reached(u32),
    /// The budget ran out. Another run goes on from here.
    Paused,
    /// Every node that can be reached has been expanded.
    Exhausted,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    value: f64,
    previous: u32,
    is_final: bool,
}

const NO_NODE: u32 = u32::MAX;
const UNMARKED: Mark = Mark { value: f64::INFINITY, previous: NO_NODE, is_final: false };

/// The state of one A* search: the *value* of each node reached, which is its cost from the start, and the open list.
#[doc(alias = "A*", alias = "astar", alias = "Dijkstra")]
#[derive(Clone, Debug, Default)]
pub struct Search {
    marks: Vec<Mark>,
    marked: Vec<u32>,
    /// The open list. A key is the bits of value plus heuristic, then the node. No value is negative, so the bits sort
    /// as the numbers do.
    front: BinaryHeap<Reverse<u128>>,
    /// The best of the latest offers. It is often the next node of all, and then never enters the heap.
    best_offer: Option<u128>,
}

impl Search {
    /// Resets the search but keeps its memory, in time proportional to the nodes that it had reached.
    pub fn clear(&mut self) {
        for node in self.marked.drain(..) {
            self.marks[node as usize] = UNMARKED;
        }
        self.front.clear();
        self.best_offer = None;
    }

    /// Starts the search at `node`. There may be several start nodes. See [`Front::offer`] for `heuristic`.
    pub fn seed(&mut self, node: u32, value: f64, heuristic: f64) {
        self.improve(node, value, NO_NODE, || heuristic);
    }

    /// Continues the search for at most `budget` expansions.
    pub fn run(&mut self, graph: &mut impl Graph, mut budget: usize) -> Progress {
        while budget > 0 {
            let Some(key) = self.pop() else { return Progress::Exhausted };
            let node = key as u32;
            let mark = &mut self.marks[node as usize];
            if std::mem::replace(&mut mark.is_final, true) {
                continue;
            }
            if graph.is_goal(node) {
                return Progress::Reached(node);
            }
            graph.expand(node, &mut Front { value: mark.value, node, search: self });
            budget -= 1;
        }
        Progress::Paused
    }

    /// Puts the open list in the order of another heuristic.
    pub(crate) fn reorder(&mut self, heuristic: impl Fn(u32) -> f64) {
        let mut keys = std::mem::take(&mut self.front).into_vec();
        keys.extend(self.best_offer.take().map(Reverse));
        for Reverse(old) in &mut keys {
            let node = *old as u32;
            *old = key(self.marks[node as usize].value + heuristic(node), node);
        }
        self.front = keys.into();
    }

    /// The cost of the best path to `node` so far, if the search has reached it.
    #[doc(alias = "cost")]
    pub fn value(&self, node: u32) -> Option<f64> {
        self.marks.get(node as usize).map(|mark| mark.value).filter(|value| value.is_finite())
    }

    /// Every node that the search has reached.
    pub fn reached(&self) -> &[u32] {
        &self.marked
    }

    /// The nodes from `node` back to its seed; none if the search has not reached it.
    pub fn back_trace(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(self.value(node).map(|_| node), |&node| self.previous(node))
    }

    #[inline]
    fn previous(&self, node: u32) -> Option<u32> {
        Some(self.marks[node as usize].previous).filter(|&previous| previous != NO_NODE)
    }

    #[inline]
    fn improve(&mut self, node: u32, value: f64, previous: u32, heuristic: impl FnOnce() -> f64) {
        if node as usize >= self.marks.len() {
            self.marks.resize(node as usize + 1, UNMARKED);
        }
        let mark = &mut self.marks[node as usize];
        if value < mark.value && !mark.is_final {
            if mark.value == f64::INFINITY {
                self.marked.push(node);
            }
            (mark.value, mark.previous) = (value, previous);
            self.push(key(value + heuristic(), node));
        }
    }

    #[inline]
    fn push(&mut self, key: u128) {
        let other = self.best_offer.map(|best_offer| best_offer.max(key));
        self.best_offer = Some(self.best_offer.map_or(key, |best_offer| best_offer.min(key)));
        if let Some(other) = other {
            self.front.push(Reverse(other));
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<u128> {
        let Some(best_offer) = self.best_offer.take() else {
            return self.front.pop().map(|Reverse(key)| key);
        };
        match self.front.peek_mut() {
            Some(mut top) if top.0 < best_offer => Some(std::mem::replace(&mut top.0, best_offer)),
            _ => Some(best_offer),
        }
    }
}

#[inline]
fn key(priority: f64, node: u32) -> u128 {
    u128::from(priority.abs().to_bits()) << 32 | u128::from(node)
}

/// The open list, as a [`Graph`] sees it: it takes the edges that leave the node being expanded.
#[derive(Debug)]
#[doc(alias = "open list", alias = "frontier")]
pub struct Front<'a> {
    search: &'a mut Search,
    node: u32,
    value: f64,
}

impl Front<'_> {
    /// The value of the node being expanded.
    #[inline]
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The node that the search came from, unless this one is a seed.
    #[inline]
    pub fn previous(&self) -> Option<u32> {
        self.search.previous(self.node)
    }

    /// Whether a node's value is final, so that a step to it need not be worked out.
    #[inline]
    pub fn is_final(&self, node: u32) -> bool {
        self.search.marks.get(node as usize).is_some_and(|mark| mark.is_final)
    }

    /// Whether a step of this cost would be the best path to `next` so far, and so is worth a costly check.
    #[inline]
    pub fn improves(&self, next: u32, cost: f64) -> bool {
        self.search
            .marks
            .get(next as usize)
            .is_none_or(|mark| self.value + cost < mark.value && !mark.is_final)
    }

    /// Offers a step to `next`. Neither `cost` nor the heuristic may be negative.
    ///
    /// `heuristic` estimates the cost from `next` to the goal. It is called only if this is the best path to `next` so
    /// far. Values are optimal if the heuristic is consistent: no step lowers it by more than the step's cost.
    #[inline]
    pub fn offer(&mut self, next: u32, cost: f64, heuristic: impl FnOnce() -> f64) {
        self.search.improve(next, self.value + cost, self.node, heuristic);
    }
}
