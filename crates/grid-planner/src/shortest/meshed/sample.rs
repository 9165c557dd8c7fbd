//! Which nodes the most paths run through, judged from a sample of shortest-path trees.
//!
//! This is a greedy set cover, not a path search: its heap ranks nodes by a score that only falls.

use std::collections::BinaryHeap;

use crate::shortest::table::NONE;

/// A node in a tree of shortest paths.
#[derive(Clone, Copy, Debug)]
pub(super) struct TreeNode {
    pub node: u32,
    /// The place, in the same list, of the next node towards the root.
    pub parent: u32,
}

/// A visit in a forest, with links down as well as up.
#[derive(Clone, Copy)]
struct Branch {
    node: u32,
    parent: u32,
    first_child: u32,
    sibling: u32,
    /// The same node in an earlier tree.
    twin: u32,
    /// The paths from the root that run through here and through no chosen node.
    paths: u32,
}

#[derive(Default)]
pub(super) struct Forest {
    branches: Vec<Branch>,
}

impl Forest {
    pub fn len(&self) -> usize {
        self.branches.len()
    }

    /// Parents must come before their children.
    pub fn add_tree(&mut self, visits: impl Iterator<Item = TreeNode>) {
        let first = self.branches.len() as u32;
        self.branches.extend(visits.map(|TreeNode { node, parent }| Branch {
            node,
            parent: parent.saturating_add(first),
            first_child: NONE,
            sibling: NONE,
            twin: NONE,
            paths: 1,
        }));
    }

    /// Takes nodes out of `waiting`, each on the most paths that pass none before it, until only a `share` of
    /// the paths is left. With a share of 0 it takes them all.
    pub fn most_travelled(mut self, waiting: &mut Vec<u32>, nodes: usize, share: f64) -> Vec<u32> {
        let mut places = vec![NONE; nodes];
        let all_paths = self.link(&mut places);
        let mut scores: BinaryHeap<_> = waiting
            .iter()
            .map(|&node| (self.score(places[node as usize]), node.wrapping_mul(0x9E37_79B9), node))
            .collect();
        let (mut paths_left, mut chosen, mut is_chosen) = (all_paths, Vec::new(), vec![false; nodes]);
        while paths_left as f64 >= share * all_paths as f64
            && let Some((old, tie, node)) = scores.pop()
        {
            let score = self.score(places[node as usize]);
            if score < old {
                scores.push((score, tie, node));
                continue;
            }
            paths_left -= self.cover(places[node as usize]);
            chosen.push(node);
            is_chosen[node as usize] = true;
        }
        waiting.retain(|&node| !is_chosen[node as usize]);
        chosen
    }

    /// Fills in the links and counts, and the place of each node's first branch. Returns the number of paths.
    fn link(&mut self, places: &mut [u32]) -> u32 {
        for place in (0..self.branches.len()).rev() {
            let Branch { node, parent, paths, .. } = self.branches[place];
            self.branches[place].twin = std::mem::replace(&mut places[node as usize], place as u32);
            if let Some(parent) = self.branches.get_mut(parent as usize) {
                parent.paths += paths;
                self.branches[place].sibling = std::mem::replace(&mut parent.first_child, place as u32);
            }
        }
        self.branches.len() as u32
    }

    fn chain(&self, first: u32, next: impl Fn(&Branch) -> u32) -> impl Iterator<Item = &Branch> {
        std::iter::successors(self.branches.get(first as usize), move |branch| {
            self.branches.get(next(branch) as usize)
        })
    }

    fn score(&self, place: u32) -> u32 {
        let paths = self.chain(place, |branch| branch.twin).map(|branch| branch.paths);
        // A node near a root is on many paths of that one tree, which says little.
        let (sum, most) = paths.fold((0, 0), |(sum, most), paths| (sum + paths, paths.max(most)));
        sum - most
    }

    /// Strikes out the paths through a node, and returns how many they were.
    fn cover(&mut self, mut place: u32) -> u32 {
        let (mut covered, mut below) = (0, Vec::new());
        while let Some(&Branch { paths, parent, twin, .. }) = self.branches.get(place as usize) {
            let mut above = if paths > 0 { parent } else { NONE };
            while let Some(branch) = self.branches.get_mut(above as usize) {
                branch.paths -= paths;
                above = branch.parent;
            }
            below.push(place);
            while let Some(place) = below.pop() {
                if std::mem::take(&mut self.branches[place as usize].paths) > 0 {
                    let mut child = self.branches[place as usize].first_child;
                    while child != NONE {
                        below.push(child);
                        child = self.branches[child as usize].sibling;
                    }
                }
            }
            (covered, place) = (covered + paths, twin);
        }
        covered
    }
}
