//! The cheapest chain of connections from a start, through some of the nodes in their order, to a goal.
//!
//! It is a lazy A*: a connection is estimated, then worked out by the steering function, then checked against the site,
//! each only when nothing more promising remains. The queue holds those tasks and not nodes, so this is no
//! [`Search`](crate::search::Search).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wayfold_control::HitchAngles;
use wayfold_geom::{Pose, Vector, direction};

use super::checker::{Checker, Surcharge};
use super::path::{Path, Piece, Pieces, push};
use super::steering::{Gears, Word};
use super::vehicle::Vehicle;

/// How many of the steering function's words are tried for a connection.
const WORDS: usize = 8;

/// A pose where the body fits, which a path may pass through or end at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub pose: Pose,
    /// How the path is likely to go on, so that arriving in the wrong gear or with the wheels turned has its cost.
    pub onward: Option<Piece>,
    /// The node that `onward` is known to lead to.
    pub leads_to: Option<usize>,
    /// Whether the robot stops here, or after `onward`.
    pub is_last: bool,
    /// About what the rest of the path costs.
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
pub(super) struct Drive {
    pub path: Path,
    pub end: Pose,
    pub angles: HitchAngles,
    pub cost: f64,
    /// The part of the cost that is due to speed zones.
    pub in_zones: f64,
    /// Of the [tail](Self::tail) by itself.
    pub cost_of_tail: f64,
}

impl Drive {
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
        survey: (HitchAngles, Surcharge),
    ) -> Self {
        let (angles, Surcharge { obstacles, zones }) = survey;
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

    /// With what it costs to go on from `node`, where it ends.
    pub fn whole_cost(&self, vehicle: &Vehicle, node: &Node) -> f64 {
        self.cost - self.cost_of_tail + self.cost_beyond(vehicle, &[], node)
    }

    /// Of the tail, the pieces to a node, and all that follows it.
    fn cost_beyond(&self, vehicle: &Vehicle, pieces: &[Piece], node: &Node) -> f64 {
        let onward = node.onward.map_or(0.0, |onward| vehicle.rough_cost(&[onward]));
        self.tail_cost(vehicle, pieces.iter().copied().chain(node.onward), node.is_last) - onward + node.to_go
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    /// The drive with this number has got to the node.
    Arrive(usize),
    /// Check the word with this number.
    Check(usize),
    /// Work out the cost of the word with this number.
    Cost(usize),
    Steer(Gears),
}

/// What a chain has got to.
pub(super) struct Reached {
    /// The cheapest first, each with the number of its goal.
    pub goals: Vec<(usize, Drive)>,
    /// For each node before the goals.
    pub nodes: Vec<Option<Drive>>,
}

struct Chain<'c, 'a> {
    checker: &'c mut Checker<'a>,
    /// The goals are last.
    nodes: Vec<(Node, Vector)>,
    first_goal: usize,
    /// For each node, what it costs to leave out all those before it.
    skipping: Vec<f64>,
    /// Each with the first node that it may connect to.
    drives: Vec<(Drive, usize)>,
    arrivals: Vec<Option<usize>>,
    words: Vec<Word>,
    steered: Vec<Word>,
    /// The bits of the whole cost that it is thought to lead to, the task, the drive that it is from, and the node.
    tasks: BinaryHeap<Reverse<(u64, Task, usize, usize)>>,
}

impl Checker<'_> {
    /// After the first goal it goes on to those that cost at most `spread` more.
    pub async fn connect(
        &mut self,
        starts: &[Drive],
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
            drives: starts.iter().map(|start| (start.clone(), 0)).collect(),
            words: Vec::new(),
            steered: Vec::new(),
            tasks: BinaryHeap::new(),
        };
        (0..starts.len()).for_each(|start| chain.set_off(start));
        let (mut reached, mut limit) = (Vec::new(), f64::MAX);
        while let Some(Reverse((bits, task, from, to))) = chain.tasks.pop() {
            let cost = f64::from_bits(bits);
            match task {
                _ if cost > limit => break,
                _ if chain.arrivals[to].is_some() => {}
                Task::Arrive(drive) if to >= chain.first_goal => {
                    chain.arrivals[to] = Some(drive);
                    reached.push((to - chain.first_goal, chain.drives[drive].0.clone()));
                    limit = limit.min(if spread > 0.0 { cost + spread } else { -1.0 });
                }
                Task::Arrive(drive) => {
                    chain.arrivals[to] = Some(drive);
                    chain.set_off(drive);
                }
                Task::Check(word) => chain.check(from, to, chain.words[word], cost),
                Task::Cost(word) => chain.cost(from, to, word),
                Task::Steer(gears) => {
                    chain.checker.budget.step().await;
                    chain.steer(from, to, gears);
                }
            }
        }
        let Chain { arrivals, mut drives, .. } = chain;
        let nodes = arrivals[..nodes.len()].iter().map(|&drive| Some(std::mem::take(&mut drives[drive?].0)));
        Reached { goals: reached, nodes: nodes.collect() }
    }
}

impl Chain<'_, '_> {
    fn add(&mut self, cost: f64, task: Task, from: usize, to: usize) {
        self.tasks.push(Reverse((cost.max(0.0).to_bits(), task, from, to)));
    }

    fn skipped(&self, from: usize, to: usize) -> f64 {
        self.skipping[to] - self.skipping[self.drives[from].1]
    }

    /// Queues the connections from a drive: to the next few nodes, and to ever fewer of those further on.
    fn set_off(&mut self, from: usize) {
        let vehicle = &self.checker.context.vehicle;
        let (Drive { end, cost, ref path, .. }, next) = self.drives[from];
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
            let forwards = (distance + turning(1.0)) * vehicle.pace(false) + stops(false);
            self.add(cost + forwards + node.to_go, Task::Steer(Gears::Forwards), from, to);
            if vehicle.robot.may_reverse() {
                let backwards = (distance + turning(-1.0)) * vehicle.pace(true) + stops(true);
                let pause = vehicle.stop_cost()
                    + vehicle
                        .steering_time([Piece::line(1.0), Piece::Roll { notch: vehicle.lock, travel: 1.0 }]);
                let both = distance * vehicle.pace(false)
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
        let (context, (drive, next), pose) =
            (self.checker.context, &self.drives[from], self.nodes[to].0.pose);
        // A long connection is mostly one line, which needs a clear view.
        let is_far = (pose.position - drive.end.position).norm() > 4.0 * context.vehicle.scale;
        if is_far
            && to.min(self.first_goal) > *next
            && !context.site.field.is_clear(drive.end.position, pose.position, 0.0)
        {
            return;
        }
        let mut words = std::mem::take(&mut self.steered);
        context.vehicle.steer_to(drive.end, pose, gears, WORDS, &mut words);
        self.offer(from, to, &words);
        self.steered = words;
    }

    /// Queues words by a lower bound of their cost.
    fn offer(&mut self, from: usize, to: usize, words: &[Word]) {
        let (vehicle, drive, node) = (&self.checker.context.vehicle, &self.drives[from].0, &self.nodes[to].0);
        let rest = drive.cost + self.skipped(from, to) + node.to_go - vehicle.slowing(0.0, false);
        for word in words {
            self.add(rest + word.rough_cost, Task::Cost(self.words.len()), from, to);
            self.words.push(*word);
        }
    }

    fn cost(&mut self, from: usize, to: usize, word: usize) {
        let (vehicle, drive, node) = (&self.checker.context.vehicle, &self.drives[from].0, &self.nodes[to].0);
        let before = drive.cost - drive.cost_of_tail + self.skipped(from, to);
        self.add(before + drive.cost_beyond(vehicle, &self.words[word], node), Task::Check(word), from, to);
    }

    fn check(&mut self, from: usize, to: usize, word: Word, cost: f64) {
        let (vehicle, drive, node) = (&self.checker.context.vehicle, &self.drives[from].0, self.nodes[to].0);
        let Some(survey @ (angles, surcharge)) = self.checker.survey(drive.end, drive.angles, &word) else {
            return;
        };
        if self.checker.can_finish(&node, angles) {
            let mut drive = drive.extended(vehicle, &word, node.pose, survey);
            drive.cost += self.skipped(from, to);
            self.drives.push((drive, to + 1));
            self.add(
                cost + surcharge.obstacles + surcharge.zones,
                Task::Arrive(self.drives.len() - 1),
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
