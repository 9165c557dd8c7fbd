//! The cheapest chain of connections from a start, through some of the nodes in their order, to a goal.
//!
//! It is a lazy A*: a connection is estimated, then worked out by the steering function, then checked against the site,
//! each only when nothing more promising remains. The queue holds those tasks and not nodes, so this is no
//! [`Search`](crate::search::Search).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wayfold_control::HitchAngles;
use wayfold_geom::{Pose, Vector, direction};

use super::checker::{Checker, Penalty};
use super::path::{Path, Piece, Pieces, push};
use super::steering::{Gears, Word};
use super::vehicle::Vehicle;

/// How many of the steering function's words are tried for a connection.
const WORDS: usize = 7;

/// A pose where the body fits, which a path may pass through or end at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub pose: Pose,
    /// The piece that is likely to follow. With it, arriving in the wrong gear or with the wheels turned gets its true
    /// cost.
    pub onward: Option<Piece>,
    /// The node that `onward` is known to lead to.
    pub leads_to: Option<usize>,
    /// Whether the robot stops here, or after `onward`.
    pub is_last: bool,
    /// The heuristic: an estimate of the cost from here to the goal.
    pub to_go: f64,
    /// What it costs to leave this node out.
    pub skipping: f64,
}

impl Node {
    pub fn new(pose: Pose, onward: Option<Piece>, to_go: f64) -> Self {
        Self { pose, onward, leads_to: None, is_last: false, to_go, skipping: 0.0 }
    }
}

/// A clear path from the start of the route.
#[derive(Clone, Debug, Default)]
pub(super) struct PartialPath {
    pub path: Path,
    pub end: Pose,
    pub angles: HitchAngles,
    pub cost: f64,
    /// The part of the cost that is due to speed zones.
    pub in_zones: f64,
    /// Of the [tail](Self::tail) by itself.
    pub cost_of_tail: f64,
}

impl PartialPath {
    pub fn new(start: Pose, angles: HitchAngles) -> Self {
        Self { path: Path::new(start), end: start, angles, ..Self::default() }
    }

    /// The pieces whose cost depends on what follows, and whether the route starts with them.
    fn tail(&self) -> (&[Piece], bool) {
        let pieces = &self.path.pieces;
        (&pieces[pieces.len().saturating_sub(2)..], pieces.len() <= 2)
    }

    fn tail_cost(&self, vehicle: &Vehicle, more: impl IntoIterator<Item = Piece>, stops: bool) -> f64 {
        let ((tail, is_first), mut pieces) = (self.tail(), Pieces::new());
        tail.iter().copied().chain(more).for_each(|piece| push(&mut pieces, 0, piece));
        vehicle.cost(&pieces, [is_first, stops])
    }

    /// With more pieces, which lead to `end`.
    pub fn extended(
        &self,
        vehicle: &Vehicle,
        pieces: &[Piece],
        end: Pose,
        verdict: (HitchAngles, Penalty),
    ) -> Self {
        let (angles, Penalty { obstacles, zones }) = verdict;
        let added = self.tail_cost(vehicle, pieces.iter().copied(), false) - self.cost_of_tail;
        let mut path = self.path.clone();
        pieces.iter().for_each(|&piece| path.push(piece));
        let mut extended = Self {
            path,
            end,
            angles,
            cost: self.cost + added + obstacles + zones,
            in_zones: self.in_zones + zones,
            cost_of_tail: 0.0,
        };
        extended.cost_of_tail = extended.tail_cost(vehicle, None, false);
        extended
    }

    /// Its cost, plus that of the rest of the route from `node`, where it ends.
    pub fn whole_cost(&self, vehicle: &Vehicle, node: &Node) -> f64 {
        self.cost - self.cost_of_tail + self.cost_beyond(vehicle, &[], node)
    }

    /// The cost of the tail, of `pieces`, which lead to a node, and of the rest of the route from there.
    fn cost_beyond(&self, vehicle: &Vehicle, pieces: &[Piece], node: &Node) -> f64 {
        let onward = node.onward.map_or(0.0, |onward| vehicle.rough_cost(&[onward]));
        self.tail_cost(vehicle, pieces.iter().copied().chain(node.onward), node.is_last) - onward + node.to_go
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    /// The path with this number has reached the node.
    Arrive(usize),
    /// Check the word with this number.
    Check(usize),
    /// Work out the cost of the word with this number.
    Cost(usize),
    Steer(Gears),
}

/// The paths that a search for a chain has found.
pub(super) struct Reached {
    /// The cheapest first, each with the number of its goal.
    pub goals: Vec<(usize, PartialPath)>,
    /// For each node before the goals.
    pub nodes: Vec<Option<PartialPath>>,
}

struct Chain<'c, 'a> {
    checker: &'c mut Checker<'a>,
    /// The goals are last.
    nodes: Vec<(Node, Vector)>,
    first_goal: usize,
    /// For each node, what it costs to leave out all those before it.
    skipping: Vec<f64>,
    /// Each with the first node that it may connect to.
    partials: Vec<(PartialPath, usize)>,
    arrivals: Vec<Option<usize>>,
    words: Vec<Word>,
    steered: Vec<Word>,
    /// The open list: the bits of the estimated total cost, the task, the path that it extends, and the node.
    tasks: BinaryHeap<Reverse<(u64, Task, usize, usize)>>,
}

impl Checker<'_> {
    /// The cheapest chain to a goal, and the chains to other goals that cost at most `spread` more.
    pub async fn connect(
        &mut self,
        starts: &[PartialPath],
        nodes: &[Node],
        goals: &[Node],
        spread: f64,
    ) -> Reached {
        let all: Vec<_> =
            nodes.iter().chain(goals).map(|node| (*node, direction(node.pose.heading))).collect();
        let mut chain = Chain {
            checker: self,
            arrivals: vec![None; all.len()],
            skipping: all
                .iter()
                .scan(0.0, |sum, (node, _)| Some(std::mem::replace(sum, *sum + node.skipping)))
                .collect(),
            nodes: all,
            first_goal: nodes.len(),
            partials: starts.iter().map(|start| (start.clone(), 0)).collect(),
            words: Vec::new(),
            steered: Vec::new(),
            tasks: BinaryHeap::new(),
        };
        (0..starts.len()).for_each(|start| chain.expand(start));
        let (mut reached, mut limit) = (Vec::new(), f64::MAX);
        while let Some(Reverse((bits, task, from, to))) = chain.tasks.pop() {
            let cost = f64::from_bits(bits);
            match task {
                _ if cost > limit => break,
                _ if chain.arrivals[to].is_some() => {}
                Task::Arrive(partial) if to >= chain.first_goal => {
                    chain.arrivals[to] = Some(partial);
                    reached.push((to - chain.first_goal, chain.partials[partial].0.clone()));
                    limit = limit.min(if spread > 0.0 { cost + spread } else { -1.0 });
                }
                Task::Arrive(partial) => {
                    chain.arrivals[to] = Some(partial);
                    chain.expand(partial);
                }
                Task::Check(word) => chain.check(from, to, chain.words[word], cost),
                Task::Cost(word) => chain.cost(from, to, word),
                Task::Steer(gears) => {
                    chain.checker.budget.step().await;
                    chain.steer(from, to, gears);
                }
            }
        }
        let Chain { arrivals, mut partials, .. } = chain;
        let nodes =
            arrivals[..nodes.len()].iter().map(|&partial| Some(std::mem::take(&mut partials[partial?].0)));
        Reached { goals: reached, nodes: nodes.collect() }
    }
}

impl Chain<'_, '_> {
    fn add(&mut self, cost: f64, task: Task, from: usize, to: usize) {
        self.tasks.push(Reverse((cost.max(0.0).to_bits(), task, from, to)));
    }

    fn skipped(&self, from: usize, to: usize) -> f64 {
        self.skipping[to] - self.skipping[self.partials[from].1]
    }

    /// Queues the connections from the end of a path: to the next few nodes, and to ever fewer of those further on.
    fn expand(&mut self, from: usize) {
        let vehicle = &self.checker.context.vehicle;
        let (PartialPath { end, cost, ref path, .. }, next) = self.partials[from];
        let (ahead, is_rolling) = (direction(end.heading), !path.pieces.is_empty());
        let is_reversing = path.pieces.last().is_some_and(Piece::is_reverse);
        let known = next.checked_sub(1).and_then(|at| self.nodes[at].0.leads_to.zip(self.nodes[at].0.onward));
        if let Some((to, piece)) = known {
            let mut word = Word::new([piece]);
            word.rough_cost = vehicle.rough_cost(&word);
            self.offer(from, to, &[word]);
        }
        for to in next..self.nodes.len() {
            let (node, arriving) = self.nodes[to];
            let stride = ((to - next) / 3).max(1).ilog2();
            if to < self.first_goal && to.trailing_zeros() < stride || self.arrivals[to].is_some() {
                continue;
            }
            let (step, cost) = (node.pose.position - end.position, cost + self.skipped(from, to));
            let distance = step.norm();
            // Turning by α on a radius R adds R (α - sin α), which this follows without the trigonometry.
            let turning = |gear: f64| {
                let off = |ahead: Vector| 0.57 * (1.0 - gear * ahead.dot(&step) / distance.max(1e-9)).powi(2);
                let radius = if vehicle.spin.is_some() || distance < 1e-6 { 0.0 } else { vehicle.scale };
                radius * (off(ahead) + off(arriving))
            };
            let goes_on_in_reverse = node.onward.is_some_and(|onward| onward.is_reverse());
            let stops = |reverse: bool| {
                let changes = [
                    is_rolling && is_reversing != reverse,
                    node.onward.is_some() && goes_on_in_reverse != reverse,
                ];
                changes.into_iter().map(f64::from).sum::<f64>() * vehicle.stop_cost()
            };
            let forwards = (distance + turning(1.0)) * vehicle.cost_per_metre(false) + stops(false);
            self.add(cost + forwards + node.to_go, Task::Steer(Gears::Forwards), from, to);
            if vehicle.robot.may_reverse() {
                let backwards = (distance + turning(-1.0)) * vehicle.cost_per_metre(true) + stops(true);
                let pause = vehicle.stop_cost()
                    + vehicle
                        .steering_time([Piece::line(1.0), Piece::Roll { notch: vehicle.lock, travel: 1.0 }]);
                let both = distance * vehicle.cost_per_metre(false)
                    + pause
                        * if is_rolling && !is_reversing && !node.is_last && !goes_on_in_reverse {
                            2.0
                        } else {
                            1.0
                        };
                self.add(cost + backwards.min(both) + node.to_go, Task::Steer(Gears::Reversing), from, to);
            }
        }
    }

    fn steer(&mut self, from: usize, to: usize, gears: Gears) {
        let (context, (partial, next), pose) =
            (self.checker.context, &self.partials[from], self.nodes[to].0.pose);
        // A long connection is mostly one line, which needs a clear view.
        let is_far = (pose.position - partial.end.position).norm() > 4.0 * context.vehicle.scale;
        if is_far
            && to.min(self.first_goal) > *next
            && !context.site.field.misses_outlines(partial.end.position, pose.position, 0.0)
        {
            return;
        }
        let mut words = std::mem::take(&mut self.steered);
        context.vehicle.steer_to(partial.end, pose, gears, WORDS, &mut words);
        self.offer(from, to, &words);
        self.steered = words;
    }

    /// Queues words by a lower bound of their cost.
    fn offer(&mut self, from: usize, to: usize, words: &[Word]) {
        let (vehicle, partial, node) =
            (&self.checker.context.vehicle, &self.partials[from].0, &self.nodes[to].0);
        let rest = partial.cost + self.skipped(from, to) + node.to_go - vehicle.slowing(0.0, false);
        for word in words {
            self.add(rest + word.rough_cost, Task::Cost(self.words.len()), from, to);
            self.words.push(*word);
        }
    }

    fn cost(&mut self, from: usize, to: usize, word: usize) {
        let (vehicle, partial, node) =
            (&self.checker.context.vehicle, &self.partials[from].0, &self.nodes[to].0);
        let before = partial.cost - partial.cost_of_tail + self.skipped(from, to);
        self.add(before + partial.cost_beyond(vehicle, &self.words[word], node), Task::Check(word), from, to);
    }

    fn check(&mut self, from: usize, to: usize, word: Word, cost: f64) {
        let (vehicle, partial, node) =
            (&self.checker.context.vehicle, &self.partials[from].0, self.nodes[to].0);
        let Some(verdict @ (angles, penalty)) = self.checker.evaluate(partial.end, partial.angles, &word)
        else {
            return;
        };
        if self.checker.can_finish(&node, angles) {
            let mut partial = partial.extended(vehicle, &word, node.pose, verdict);
            partial.cost += self.skipped(from, to);
            self.partials.push((partial, to + 1));
            self.add(
                cost + penalty.obstacles + penalty.zones,
                Task::Arrive(self.partials.len() - 1),
                from,
                to,
            );
        }
    }
}

impl Checker<'_> {
    /// Whether trailers that arrive at a node at these angles get through its straight approach, if it has one.
    pub fn can_finish(&self, node: &Node, angles: HitchAngles) -> bool {
        !node.is_last || self.keeps_rules(node.pose, angles, node.onward.as_slice()).is_some()
    }
}
