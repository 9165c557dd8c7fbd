//! Dijkstra's algorithm from some nodes to all, on the planners' own search.

use grid_planner::search::{Front, Graph, Search};

/// `steps` gives the nodes that a node leads to, each with its cost.
pub(crate) fn tree<Steps: Iterator<Item = (usize, f64)>>(
    seeds: impl IntoIterator<Item = (usize, f64)>,
    steps: impl Fn(usize) -> Steps,
) -> Search {
    let mut search = Search::default();
    seeds.into_iter().for_each(|(node, cost)| search.seed(node as u32, cost, 0.0));
    search.run(&mut Everywhere(steps), usize::MAX);
    search
}

struct Everywhere<F>(F);

impl<Steps: Iterator<Item = (usize, f64)>, F: Fn(usize) -> Steps> Graph for Everywhere<F> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        self.0(node as usize).for_each(|(next, cost)| front.offer(next as u32, cost, || 0.0));
    }

    fn is_goal(&mut self, _: u32) -> bool {
        false
    }
}

/// The item that can reach, and be reached from, the most others. `reaches[a][b]` tells whether `a` leads to `b`.
pub(crate) fn best_joined(reaches: &[Vec<bool>]) -> Option<usize> {
    let joined = |&a: &usize| (0..reaches.len()).filter(|&b| reaches[a][b] && reaches[b][a]).count();
    (0..reaches.len()).rev().max_by_key(joined)
}
