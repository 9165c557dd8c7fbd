//! A bounding volume hierarchy: a tree of boxes, each leaf of which stands for a range of numbers.
//!
//! Leaves that are added later form small trees of their own, which merge as they grow. So a change costs little
//! however large the index is.

use std::collections::TryReserveError;
use std::ops::Range;

use wayfold_geom::{Bounds, Point};

const BRANCH: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// Least x and y, then greatest. Single precision, rounded outwards, halves the memory.
    sides: [f32; 4],
    /// A leaf's first number, or [`BRANCH`]. A branch's first child is the next node.
    first: u32,
    /// Past a leaf's last number, or past a branch's last descendant.
    end: u32,
}

impl Node {
    pub fn leaf(bounds: Bounds, numbers: Range<u32>) -> Self {
        let down = |value: f64| {
            if f64::from(value as f32) > value { (value as f32).next_down() } else { value as f32 }
        };
        let sides = [down(bounds.min.x), down(bounds.min.y), -down(-bounds.max.x), -down(-bounds.max.y)];
        Self { sides, first: numbers.start, end: numbers.end }
    }

    #[inline]
    fn bounds(&self) -> Bounds {
        // An array's `map` is not always inlined, and this is every query's innermost loop.
        let [left, bottom, right, top] = self.sides;
        Bounds { min: Point::new(left.into(), bottom.into()), max: Point::new(right.into(), top.into()) }
    }

    #[inline]
    fn distance_squared(&self, point: Point) -> f64 {
        // Unlike `f64::max`, this compiles to one instruction.
        let (greater, Bounds { min, max }) = (|a: f64, b: f64| if a > b { a } else { b }, self.bounds());
        let beyond = |axis: usize| greater(greater(min[axis] - point[axis], point[axis] - max[axis]), 0.0);
        beyond(0) * beyond(0) + beyond(1) * beyond(1)
    }

    #[inline]
    fn numbers(&self) -> Option<Range<u32>> {
        (self.first != BRANCH).then_some(self.first..self.end)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    nodes: Vec<Node>,
    /// From the largest tree to the smallest.
    roots: Vec<usize>,
}

impl Index {
    pub fn new(leaves: Vec<Node>) -> Self {
        let mut index = Self::default();
        index.add(leaves);
        index
    }

    /// Adds the leaves if there is memory for their tree.
    pub fn try_add(&mut self, leaves: Vec<Node>) -> Result<(), TryReserveError> {
        self.nodes.try_reserve(2 * leaves.len()).map(|()| self.add(leaves))
    }

    pub fn add(&mut self, mut leaves: Vec<Node>) {
        while let Some(root) = self.roots.pop_if(|root| self.nodes.len() - *root < 4 * leaves.len()) {
            leaves.extend(self.nodes.drain(root..).filter(|node| node.first < node.end));
        }
        if !leaves.is_empty() {
            self.roots.push(self.nodes.len());
            self.nodes.reserve(2 * leaves.len());
            self.add_subtree(&mut leaves);
        }
    }

    fn add_subtree(&mut self, leaves: &mut [Node]) {
        if let [leaf] = leaves {
            return self.nodes.push(*leaf);
        }
        let (less, greater) =
            (|a: f32, b: f32| if a < b { a } else { b }, |a: f32, b: f32| if a > b { a } else { b });
        let sides = leaves.iter().fold(leaves[0].sides, |a, Node { sides: b, .. }| {
            [less(a[0], b[0]), less(a[1], b[1]), greater(a[2], b[2]), greater(a[3], b[3])]
        });
        let end = (self.nodes.len() + 2 * leaves.len() - 1) as u32;
        self.nodes.push(Node { sides, first: BRANCH, end });
        let (axis, half) = (usize::from(sides[3] - sides[1] > sides[2] - sides[0]), leaves.len() / 2);
        let middle = |leaf: &Node| leaf.sides[axis] + leaf.sides[axis + 2];
        leaves.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
        let (low, high) = leaves.split_at_mut(half);
        self.add_subtree(low);
        self.add_subtree(high);
    }

    /// Empties the leaves that overlap `area` and begin with one of these numbers.
    pub fn remove(&mut self, area: Bounds, numbers: Range<u32>) {
        let found: Vec<_> = self.places(|bounds| bounds.overlaps(&area)).collect();
        for place in found {
            let leaf = &mut self.nodes[place];
            if numbers.contains(&leaf.first) {
                leaf.end = leaf.first;
            }
        }
    }

    /// The leaves whose boxes, and all the boxes above them, pass `test`.
    #[inline]
    pub fn leaves(&self, test: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = Range<u32>> {
        self.places(test).map(|place| self.nodes[place].first..self.nodes[place].end)
    }

    #[inline]
    fn places(&self, test: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = usize> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let (place, node) = (next, self.nodes.get(next)?);
                let passes = test(&node.bounds());
                next = if passes { place + 1 } else { self.after(place) };
                if passes && node.first != BRANCH {
                    return Some(place);
                }
            }
        })
    }

    #[inline]
    fn after(&self, place: usize) -> usize {
        let node = &self.nodes[place];
        if node.first == BRANCH { node.end as usize } else { place + 1 }
    }

    /// Shows `visit` the boxes, roughly from `point` outwards, each with the square of its distance and a leaf
    /// with its numbers. It answers whether to look inside.
    #[inline]
    pub fn outwards(&self, point: Point, mut visit: impl FnMut(&Bounds, f64, Option<Range<u32>>) -> bool) {
        /// The levels of a tree with as many nodes as can be numbered.
        const DEEPEST: usize = 32;
        let measured = |place: usize| (self.nodes[place].distance_squared(point), place);
        let mut waiting = [(0.0, 0); DEEPEST];
        for &root in &self.roots {
            let (mut next, mut count) = (measured(root), 0);
            loop {
                let (distance, place) = next;
                let node = &self.nodes[place];
                if visit(&node.bounds(), distance, node.numbers()) && node.first == BRANCH {
                    let (first, second) = (measured(place + 1), measured(self.after(place + 1)));
                    (next, waiting[count]) =
                        if second.0 < first.0 { (second, first) } else { (first, second) };
                    count += 1;
                } else if count > 0 {
                    count -= 1;
                    next = waiting[count];
                } else {
                    break;
                }
            }
        }
    }

    /// The same strictly from the nearest box on, which costs more for each but lets `visit` refuse more of them.
    #[inline]
    pub fn nearest_first(
        &self,
        point: Point,
        mut visit: impl FnMut(&Bounds, f64, Option<Range<u32>>) -> bool,
    ) {
        // Sorted, with the nearest last. Most new boxes are near, so an insertion moves few entries.
        let mut waiting: Vec<(f64, usize)> = Vec::with_capacity(64);
        let wait = |waiting: &mut Vec<(f64, usize)>, place: usize| {
            let (entry, mut i) = ((self.nodes[place].distance_squared(point), place), waiting.len());
            waiting.push(entry);
            while i > 0 && waiting[i - 1].0 < entry.0 {
                waiting[i] = waiting[i - 1];
                i -= 1;
            }
            waiting[i] = entry;
        };
        self.roots.iter().for_each(|&root| wait(&mut waiting, root));
        while let Some((distance, place)) = waiting.pop() {
            let node = &self.nodes[place];
            if visit(&node.bounds(), distance, node.numbers()) && node.first == BRANCH {
                wait(&mut waiting, place + 1);
                wait(&mut waiting, self.after(place + 1));
            }
        }
    }

    /// The number with the least `distance_squared`, and that value; or `limit` squared and `None`. Only boxes that
    /// pass `test` are searched.
    pub fn nearest(
        &self,
        point: Point,
        limit: f64,
        test: impl Fn(&Bounds) -> bool,
        distance_squared: impl Fn(u32) -> f64,
    ) -> (f64, Option<u32>) {
        let mut best = (limit * limit, None);
        self.outwards(point, |bounds, least, numbers| {
            let may_be_nearer = least < best.0 && test(bounds);
            for number in numbers.filter(|_| may_be_nearer).unwrap_or_default() {
                let distance = distance_squared(number);
                if distance < best.0 {
                    best = (distance, Some(number));
                }
            }
            may_be_nearer
        });
        best
    }
}
