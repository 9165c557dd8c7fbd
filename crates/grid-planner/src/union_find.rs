//! Union-find with parity: it can also tell whether two members lie on the same side of a line.

/// Items `0..n`, joined into groups.
pub struct UnionFind {
    /// Each item's parent, and whether the way to it is odd.
    links: Vec<(u32, bool)>,
}

impl UnionFind {
    pub fn new(items: usize) -> Self {
        Self { links: (0..items as u32).map(|item| (item, false)).collect() }
    }

    /// The item that stands for this one's group.
    pub fn leader(&mut self, item: usize) -> usize {
        self.climb(item).0
    }

    pub fn join(&mut self, a: usize, b: usize) {
        self.closes_odd_loop(a, b, false);
    }

    /// Joins two items by a link that is odd or even. True if that closes a loop with an odd number of odd links.
    pub fn closes_odd_loop(&mut self, a: usize, b: usize, is_odd: bool) -> bool {
        let ((a, a_is_odd), (b, b_is_odd)) = (self.climb(a), self.climb(b));
        let is_odd = is_odd ^ a_is_odd ^ b_is_odd;
        if a != b {
            self.links[a.max(b)] = (a.min(b) as u32, is_odd);
        }
        a == b && is_odd
    }

    fn climb(&mut self, mut item: usize) -> (usize, bool) {
        let mut is_odd = false;
        while self.links[item].0 as usize != item {
            let (parent, first) = self.links[item];
            let (grandparent, second) = self.links[parent as usize];
            self.links[item] = (grandparent, first ^ second);
            is_odd ^= first ^ second;
            item = grandparent as usize;
        }
        (item, is_odd)
    }
}
