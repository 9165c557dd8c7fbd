//! Bidirectional Hybrid A*, for where connections alone find no path.
//!
//! It is the Hybrid A* of Dolgov, Thrun, Montemerlo and Diebel, "Practical search techniques in path planning for
//! autonomous driving", with three changes. Leaving a tight place is far easier than finding the way into it, so a
//! second tree grows back from the goal, and the steering function joins the two. Each [tree](super::tree) has several
//! resolutions. And a step that is blocked is driven as far as it is clear.

use std::f64::consts::{FRAC_PI_4, PI};

use wayfold_control::HitchAngles;
use wayfold_geom::{Bounds, Point, Pose, direction, wrap};
use wayfold_map::SteadyMove;

use super::checker::Checker;
use super::connect::{Node, PartialPath};
use super::heuristic::Heuristic;
use super::path::{Piece, Pieces};
use super::steering::{Gears, Word};
use super::tree::{LEVELS, State, Tree};
use super::vehicle::Vehicle;

/// The weight of the heuristic, as in weighted A*. It finds a path much sooner, and the shortening pass makes up for
/// it.
const HEURISTIC_WEIGHT: f64 = 1.7;

/// In radians: the most that a coarsest step turns.
const MOST_TURN: f64 = 0.45;

/// Each level's steps are this share of those above it.
const FINER: f64 = 0.68;

/// The search gives up if neither tree has come nearer to the other end in this many expansions. A train has more states.
const PATIENCE: usize = 16_000;
const TRAINS_PATIENCE: usize = 40_000;

/// After this share of the train's length, the trailers' angles hardly depend on how they began.
const SETTLING: f64 = 0.7;

/// How many words are checked in an attempt to join the trees.
const WORDS_TRIED: usize = 3;

#[derive(Clone, Copy)]
struct Step {
    piece: Piece,
    way: SteadyMove,
    swept: Bounds,
    end: Pose,
}

struct Meeting {
    states: [u32; 2],
    word: Word,
    cost: f64,
    /// The part of the word's cost that is due to speed zones.
    in_zones: f64,
}

struct Search<'c, 'a> {
    checker: &'c mut Checker<'a>,
    goals: &'c [Node],
    /// From the starts, and from the goals.
    trees: [Tree; 2],
    heuristic: Heuristic<'a>,
    /// Of the disc inside the body, on the body.
    center: Point,
    /// For each level, with a box round them all.
    steps: Vec<(Vec<Step>, Bounds)>,
    /// How far ahead of a state, or behind it, the other tree is searched for a state to join.
    reach: f64,
    words: Vec<Word>,
    best: Option<Meeting>,
    /// Whether a part of the goal's tree was dropped because trailers could not follow it.
    has_pruned: bool,
}

impl Checker<'_> {
    /// A way from one of the starts to one of the goals, with that goal's number. `disc` is the center and the radius of
    /// the disc inside the body.
    pub async fn search(
        &mut self,
        starts: &[PartialPath],
        goals: &[Node],
        disc: (Point, f64),
        most: usize,
    ) -> Option<(usize, PartialPath)> {
        let mut search = Search::new(self, starts, goals, disc);
        for tree in 0..2 {
            while search.heuristic.spread(tree) {
                search.checker.budget.step().await;
            }
        }
        search.add_roots(starts);
        let vehicle = &search.checker.context.vehicle;
        let [to_go, _] = search.heuristic.at(0, starts[0].end.to_world(disc.0));
        // A path through a slow zone is good only if it costs little more than the heuristic, which knows the zones.
        let acceptable =
            starts[0].cost + (to_go * vehicle.cost_per_metre(false)).midpoint(vehicle.acceptable_cost(to_go));
        let patience = if vehicle.has_trailers() { TRAINS_PATIENCE } else { PATIENCE };
        let (mut expansions, mut most) = (0, most);
        while expansions < most && search.trees.iter().any(|tree| tree.since_progress < patience) {
            search.checker.budget.step().await;
            // A confined tree gets most of the turns, since the search can succeed or fail only once that one does.
            let tree = match search.trees.each_ref().map(Tree::is_confined) {
                _ if search.trees[1].is_shut_in() && search.has_pruned => 0,
                [true, false] => usize::from(expansions % 4 == 0),
                [false, true] => usize::from(expansions % 4 != 0),
                _ => expansions % 2,
            };
            expansions += 1;
            search.trees.iter_mut().for_each(|tree| tree.since_progress += 1);
            if search.trees[tree].is_shut_in() {
                break;
            }
            let Some(state) = search.trees[tree].pop() else { continue };
            search.meet(tree, state, search.trees[tree].expansions - 1);
            search.expand(tree, state);
            // The first meeting is seldom the best, so the search goes on for a while. After one that crosses a slow
            // zone, it goes on in full.
            if search
                .best
                .as_ref()
                .is_some_and(|best| best.in_zones < 0.1 * best.cost || best.cost < acceptable)
            {
                most = most.min(expansions + 40 + expansions / 4);
            }
        }
        let meeting = search.best.take()?;
        let ((start, before), (goal, after)) =
            (search.trees[0].back_trace(meeting.states[0]), search.trees[1].back_trace(meeting.states[1]));
        let pieces = before
            .into_iter()
            .rev()
            .chain(meeting.word.iter().copied())
            .chain(after.into_iter().map(Piece::reversed));
        let (pieces, start): (Vec<_>, _) = (pieces.collect(), &starts[start]);
        let verdict = self.evaluate(start.end, start.angles, &pieces)?;
        Some((goal, start.extended(&self.context.vehicle, &pieces, goals[goal].pose, verdict)))
    }
}

impl<'c, 'a> Search<'c, 'a> {
    fn new(
        checker: &'c mut Checker<'a>,
        starts: &[PartialPath],
        goals: &'c [Node],
        (center, radius): (Point, f64),
    ) -> Self {
        let vehicle = &checker.context.vehicle;
        let (body, tightest) = (&vehicle.robot.footprint, vehicle.radius(vehicle.steady_lock));
        let length = (0.45 * body.reach()).max(0.2 * tightest);
        let level = |level: usize| {
            let step = |piece: Piece| {
                let piece = piece.scaled(FINER.powi(level as i32));
                let way = vehicle.steady(piece);
                Step { piece, way, swept: way.bounds(body), end: way.end() }
            };
            let steps: Vec<_> = coarsest_steps(vehicle, length).into_iter().map(step).collect();
            let all = steps.iter().fold(Bounds::EMPTY, |all, step| all.union(&step.swept));
            (steps, all.grown(checker.margins[0]))
        };
        let ends = [
            starts.iter().map(|start| start.end.to_world(center)).collect(),
            goals.iter().map(|goal| goal.pose.to_world(center)).collect(),
        ];
        let reach = (1.5 * length).max(0.8 * tightest);
        Self {
            steps: (0..LEVELS).map(level).collect(),
            heuristic: Heuristic::new(checker.context, radius, ends),
            trees: [(); 2].map(|()| Tree::new(0.7 * length, 0.7 * reach, vehicle.stop_cost())),
            checker,
            goals,
            center,
            reach,
            words: Vec::new(),
            best: None,
            has_pruned: false,
        }
    }

    fn add_roots(&mut self, starts: &[PartialPath]) {
        let root = |pose, angles, cost, piece| State { pose, angles, cost, parent: 0, piece, level: 0 };
        let starts =
            starts.iter().map(|it| (0, root(it.end, it.angles, it.cost, it.path.pieces.last().copied())));
        let goals = self
            .goals
            .iter()
            .map(|it| (1, root(it.pose, HitchAngles::default(), it.to_go, it.onward.map(Piece::reversed))));
        starts.chain(goals).for_each(|(tree, root)| self.trees[tree].add_root(root, 0.0));
    }

    fn expand(&mut self, tree: usize, parent: u32) {
        let (context, from) = (self.checker.context, self.trees[tree].states[parent as usize]);
        let (vehicle, axes, (steps, area)) = (&context.vehicle, from.pose.axes(), &self.steps[from.level]);
        self.checker.walls.gather(&context.site.field, axes, *area);
        for step in steps {
            // The tree from the goal grows backwards in time.
            let driven = |piece: Piece| if tree == 0 { piece } else { piece.reversed() };
            let retraces = from.piece.is_some_and(|last| {
                last.notch() == step.piece.notch() && last.reversed().flows_into(&step.piece)
            });
            // The goal's tree is grown without trailers. So where it has room, it keeps to turns that they can follow.
            let may_fold = tree == 1 && from.level == 0 && step.piece.notch().abs() > vehicle.steady_lock;
            if may_fold
                || (driven(step.piece).is_reverse() && !vehicle.robot.may_reverse())
                || (retraces && parent as usize >= self.trees[tree].roots)
            {
                continue;
            }
            let free =
                self.checker.walls.free_share(&vehicle.body, step.way, step.swept, self.checker.margins[0]);
            let (piece, end) = match free {
                1.0 => (step.piece, step.end),
                ..0.03 => continue,
                // The step ends short of the obstacle. From right against it, the robot could only back away.
                _ => {
                    let piece =
                        step.piece.scaled(free * if vehicle.robot.may_reverse() { 0.96 } else { 0.5 });
                    (piece, vehicle.steady(piece).end())
                }
            };
            let pose =
                Pose { position: axes.to_world(end.position), heading: from.pose.heading + end.heading };
            let angles = match tree {
                0 => self.checker.keeps_rules(from.pose, from.angles, &[piece]),
                _ => (context.site.one_way.is_empty()
                    || context.goes_the_right_way(&vehicle.segment(pose, piece.reversed()), 0.0))
                .then_some(from.angles),
            };
            let Some(angles) = angles else { continue };
            let [to_go, slowness] = self.heuristic.at(tree, pose.to_world(self.center));
            let cost = from.cost
                + slowness * step_cost(vehicle, driven(piece))
                + from.piece.map_or(0.0, |last| joint_cost(vehicle, last, piece));
            let state = State { pose, angles, cost, parent, piece: Some(piece), level: 0 };
            if let Some(level) = self.trees[tree].admit(&state) {
                self.trees[tree].note_distance(to_go);
                let aim = self.trees[1 - tree].states[0].pose;
                // Near the other end, a wrong heading adds the length of the arc that would correct it.
                let turning = if self.trees[1 - tree].roots == 1 {
                    vehicle.scale * wrap(aim.heading - pose.heading).abs()
                } else {
                    0.0
                };
                let turning = turning * (1.0 - to_go / (4.0 * vehicle.scale + 2.0 * turning)).max(0.0) / 2.0;
                self.trees[tree].add(
                    State { level, ..state },
                    HEURISTIC_WEIGHT * (to_go + turning) * vehicle.cost_per_metre(false),
                );
            }
        }
    }

    /// Tries to join a state to one nearby in the other tree, and now and then to a root of that.
    fn meet(&mut self, tree: usize, number: u32, turn: usize) {
        let (vehicle, state) = (&self.checker.context.vehicle, self.trees[tree].states[number as usize]);
        let (others, ahead, axes) = (&self.trees[1 - tree], direction(state.pose.heading), state.pose.axes());
        let forwards = if tree == 0 { 1.0 } else { -1.0 };
        let gears =
            [Some(forwards), vehicle.robot.may_reverse().then_some(-forwards), vehicle.spin.map(|_| 0.0)];
        let places =
            gears.into_iter().flatten().map(|gear| state.pose.position + ahead * (gear * self.reach));
        let rated = places.flat_map(|place| others.near(place, state.pose.heading)).filter_map(|other| {
            let State { pose, cost, .. } = others.states[other as usize];
            let (at, angle) = (axes.to_body(pose.position), wrap(pose.heading - state.pose.heading));
            // The curvature at the ends of the cubic that joins them.
            let bending =
                (6.0 * at.y / at.x - 2.0 * angle).abs().max((6.0 * at.y / at.x - 4.0 * angle).abs())
                    / at.x.abs();
            let share = bending / vehicle.curvature(vehicle.lock);
            (share < 1.3 || vehicle.spin.is_some())
                .then(|| (cost + share.min(3.0) * vehicle.stop_cost(), other))
        });
        let nearby = rated.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other);
        let root = (turn / 2 % others.roots) as u32;
        let distance = (others.states[root as usize].pose.position - state.pose.position).norm();
        let tries_root =
            turn.is_multiple_of(2) && (distance < 4.0 * vehicle.scale || turn.is_multiple_of(16));
        for other in nearby.into_iter().chain(tries_root.then_some(root)) {
            self.join(if tree == 0 { [number, other] } else { [other, number] });
        }
    }

    fn join(&mut self, states: [u32; 2]) {
        let vehicle = &self.checker.context.vehicle;
        let [from, to] = [0, 1].map(|tree| self.trees[tree].states[states[tree] as usize]);
        let (limit, distance) = (
            self.best.as_ref().map_or(f64::MAX, |best| best.cost),
            (to.pose.position - from.pose.position).norm(),
        );
        if from.cost + to.cost + distance * vehicle.cost_per_metre(false) >= limit
            || self.trees[1].is_pruned(states[1])
        {
            return;
        }
        vehicle.steer_to(from.pose, to.pose, Gears::Any, WORDS_TRIED, &mut self.words);
        for i in 0..self.words.len() {
            let word = self.words[i];
            let pieces: Pieces = from
                .piece
                .into_iter()
                .chain(word.iter().copied())
                .chain(to.piece.map(Piece::reversed))
                .collect();
            let joints: f64 = pieces.array_windows().map(|&[a, b]| joint_cost(vehicle, a, b)).sum();
            let cost = from.cost
                + to.cost
                + joints
                + word.iter().map(|&piece| step_cost(vehicle, piece)).sum::<f64>();
            if cost >= limit || self.checker.drive(from.pose, from.angles, &word).is_none() {
                continue;
            }
            let Some((angles, penalty)) = self.checker.evaluate(from.pose, from.angles, &word) else {
                continue;
            };
            let cost = cost + penalty.zones + penalty.obstacles / 2.0;
            if cost < limit && (!vehicle.has_trailers() || self.tows_to_goal(states[1], angles)) {
                self.best = Some(Meeting { states, word, cost, in_zones: penalty.zones });
                return;
            }
        }
    }

    /// Whether trailers at these angles get from a state of the goal's tree to the goal. That tree is grown without them.
    ///
    /// After a few metres their angles no longer depend on how they began. So a collision that late would
    /// happen on every path through the states before it, and those are pruned.
    fn tows_to_goal(&mut self, mut number: u32, mut angles: HitchAngles) -> bool {
        let (tree, mut driven) = (&mut self.trees[1], Vec::new());
        while let State { pose, parent, piece: Some(piece), .. } = tree.states[number as usize]
            && number as usize >= tree.roots
        {
            driven.push((number, piece.length()));
            let Some(after) = self.checker.keeps_rules(pose, angles, &[piece.reversed()]) else {
                let mut settling = SETTLING * self.checker.context.vehicle.robot.train_reach();
                let is_far_enough = |&&(_, length): &&(u32, f64)| {
                    settling -= length;
                    settling < 0.0
                };
                if let Some(&(state, _)) = driven.iter().rev().find(is_far_enough) {
                    tree.prune(state);
                    self.has_pruned = true;
                }
                return false;
            };
            (number, angles) = (parent, after);
        }
        self.checker.can_finish(&self.goals[number as usize], angles)
    }
}

/// Lines, and arcs at the lock and at one or two gentler notches, in both gears; and any turns on the spot and slides.
fn coarsest_steps(vehicle: &Vehicle, length: f64) -> Vec<Piece> {
    let (tightest, reach) = (vehicle.curvature(vehicle.lock), vehicle.robot.footprint.reach());
    let shares: &[f64] = if tightest * reach > 2.0 { &[1.0, 0.3, 0.1] } else { &[1.0, 0.45] };
    let mut notches: Vec<_> = shares.iter().map(|share| vehicle.notch_near(share * tightest)).collect();
    notches.push(vehicle.steady_lock);
    notches.sort_unstable_by(|a, b| b.cmp(a));
    notches.dedup();
    let arc = |notch: i32| Piece::Roll { notch, travel: length.min(MOST_TURN * vehicle.radius(notch).abs()) };
    let mut steps: Vec<_> = notches.into_iter().flat_map(|notch| [arc(notch), arc(-notch)]).collect();
    steps.push(Piece::line(length));
    steps.extend(vehicle.spin.map(|_| Piece::Spin(MOST_TURN)));
    let slides = [FRAC_PI_4, PI / 2.0, -FRAC_PI_4].map(|angle| Piece::Slide { angle, length });
    steps.extend(slides.into_iter().filter(|_| vehicle.robot.is_omni()));
    steps.into_iter().flat_map(|step| [step, step.reversed()]).collect()
}

fn step_cost(vehicle: &Vehicle, piece: Piece) -> f64 {
    if let (Piece::Spin(turn), Some(limits)) = (piece, vehicle.spin) {
        return turn.abs() / limits.max_turn_rate;
    }
    let [turning, straight] = [piece.notch(), 0].map(|notch| vehicle.limits(notch, piece.is_reverse())[0]);
    piece.length() * (vehicle.cost_per_metre(piece.is_reverse()) + (1.0 / turning - 1.0 / straight) / 2.0)
}

fn joint_cost(vehicle: &Vehicle, before: Piece, after: Piece) -> f64 {
    /// While it rolls, most of the steering takes no time of its own.
    const ROLLING: f64 = 0.1;
    match before.flows_into(&after) {
        true => {
            ROLLING
                * vehicle.ramp_length([before.notch(), after.notch()], false)
                * vehicle.cost_per_metre(false)
        }
        false => vehicle.stop_cost() + vehicle.steering_time([before, after]) / 2.0,
    }
}
