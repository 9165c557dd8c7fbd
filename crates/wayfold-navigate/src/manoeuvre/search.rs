//! Hybrid A* for the true body, where a disc is a poor model of it. This module gives grid-planner's `PoseSearch` its
//! motion primitives, costs and heuristic.
//!
//! They suit a moving robot: the heuristic follows the local path, clearance is worth a detour, and reversing needs space
//! that has been seen. The search has a budget, and continues over several control steps.

use std::f64::consts::TAU;

use grid_planner::poses::{Bin, Moves, PoseSearch, Steps};
use grid_planner::search::Progress;
use wayfold_control::{Goal, Twist};
use wayfold_geom::{Point, heading, wrap};

use super::analytic::Shooter;
use super::collision::CollisionChecker;
use super::follower::{braking, steer_for};
use super::trajectory::{Gear, Knot};
use crate::context::Context;
use crate::plan::{onward, slide};
use crate::scale::Scale;

/// The weight of the heuristic, as in weighted A*. It finds a trajectory much sooner.
const HEURISTIC_WEIGHT: f64 = 3.0;

/// What a metre in reverse costs.
const REVERSE: f64 = 2.2;

/// For a robot that can turn on the spot: the turns of one step, and of one turn on the spot, in degrees.
const FORWARD_TURNS: [f64; 7] = [0.0, 3.0, -3.0, 8.0, -8.0, 16.0, -16.0];
const REVERSE_TURNS: [f64; 5] = [0.0, 3.0, -3.0, 10.0, -10.0];
const SPINS: [f64; 2] = [7.5, -7.5];
/// For its body when it is wedged: short steps, in cells and degrees.
const NUDGES: [[f64; 2]; 8] =
    [[1.2, 0.0], [-1.2, 0.0], [1.2, 5.0], [1.2, -5.0], [-1.2, 5.0], [-1.2, -5.0], [0.0, 4.0], [0.0, -4.0]];

/// For a car: the steering angles of one step, as shares of the sharpest that is planned with.
const STEERS: [f64; 7] = [0.0, 0.25, -0.25, 0.6, -0.6, 1.0, -1.0];

const HEADINGS: f64 = 96.0;
/// In radians: poses count as different if the first trailer's angle differs by this much.
const HITCH_BIN: f64 = 0.5;

/// A search gives up after this many expansions.
const MOST_EXPANSIONS: usize = 15_000;

/// Where a search should end.
#[derive(Clone, Debug)]
pub(super) enum Target {
    /// At the end of a stretch of the local path, or at the goal if that is there.
    Along(Vec<Point>, Option<Goal>),
    /// Anywhere a little way off with more clearance.
    MoreRoom,
    /// Out of the keep-out that the body is in, by a way that goes no deeper.
    OutOfKeepout,
}

#[derive(Clone, Copy, Debug)]
struct State {
    knot: Knot,
    /// The number of the nearest point of the path.
    along: usize,
    /// As [`CollisionChecker::depth`].
    depth: f64,
    /// The number of the shot that ends here.
    shot: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Search {
    search: PoseSearch<BodyMoves>,
}

pub(super) enum Outcome {
    Paused,
    /// Without the knot that it began from.
    Found(Vec<Knot>),
    GaveUp,
}

impl Search {
    /// From a knot that the robot passes at `speed`. It goes straight on for `run_out` metres past a goal with a heading.
    pub fn new(
        context: &Context<'_>,
        scale: Scale,
        mut checker: CollisionChecker,
        from: Knot,
        speed: f64,
        target: Target,
        run_out: f64,
    ) -> Self {
        let car = context.limits.car;
        // Some of the lock is kept for corrections, and a forklift's last degrees would only spin it.
        let lock = car.map(|car| (0.92 * car.max_steer).min(60f64.to_radians()));
        let step_length = scale.cell * if car.is_some() { 5.0 } else { 3.0 };
        let shooter = Shooter {
            car,
            may_reverse: context.limits.max_reverse_speed > 0.0,
            max_curvature: car
                .zip(lock)
                .map_or(2.0 / scale.inscribed, |(car, lock)| libm::tan(lock) / car.wheelbase),
            step_length,
            run_in: car.map_or(0.5 * scale.circumscribed, |car| 1.5 * car.wheelbase),
            cruise_speed: context.cruise_speed,
            braking: braking(context),
        };
        let steps = match car.zip(lock) {
            Some((car, lock)) => {
                let gears = [1.0, -1.0].into_iter().take(1 + usize::from(car.reverse));
                let step = |gear: f64, share: f64| {
                    Twist::new(1.0, libm::tan(share * lock) / car.wheelbase).scaled(gear)
                };
                let all: Vec<_> = gears.flat_map(|gear| STEERS.map(|share| step(gear, share))).collect();
                [step_length, 1.5 * scale.cell]
                    .map(|length| all.iter().map(|step| step.scaled(length)).collect())
            }
            None => {
                let gears =
                    [(&FORWARD_TURNS[..], step_length), (&REVERSE_TURNS, -step_length), (&SPINS, 0.0)];
                let steps = gears
                    .into_iter()
                    .flat_map(|(turns, length)| turns.iter().map(move |turn| [length, *turn]));
                let step = |[length, turn]: [f64; 2]| Twist::new(length, turn.to_radians());
                let is_allowed = |step: &Twist| shooter.may_reverse || step.speed >= 0.0;
                let nudges = NUDGES.map(|[cells, turn]| step([cells * scale.cell, turn]));
                [
                    steps.map(step).filter(is_allowed).collect(),
                    nudges.into_iter().filter(is_allowed).collect(),
                ]
            }
        };
        let knot = Knot { clearance: checker.clearance_at(&from), ..from };
        let along = if let Target::Along(path, _) = &target { nearest(path, from.pose.position) } else { 0 };
        let start = State { knot, along, depth: checker.depth(from.pose), shot: None };
        let radius = scale.circumscribed.max(car.map_or(0.0, |_| 1.0 / shooter.max_curvature));
        let moves = BodyMoves {
            scale,
            radius,
            checker,
            shooter,
            steps,
            target,
            run_out,
            start,
            speed,
            shots: Vec::new(),
            expanded: 0,
        };
        let mut search = PoseSearch::new(moves);
        search.seed(start, 0.0, 0.0);
        Self { search }
    }

    /// Only a car's shot from the start, which is cheap.
    pub fn shoot(mut self) -> Option<Vec<Knot>> {
        let start = self.search.moves.start;
        self.search.moves.shot_from(&start)
    }

    /// Goes on until about `budget` points have been compared with the body.
    pub fn run(&mut self, budget: usize) -> Outcome {
        while self.search.moves.checker.work < budget {
            match self.search.run(1) {
                Progress::Paused if self.search.moves.expanded < MOST_EXPANSIONS => {}
                Progress::Paused | Progress::Exhausted => return Outcome::GaveUp,
                Progress::Reached(end) => {
                    let (states, shots) = (self.search.way_to(end).1, &self.search.moves.shots);
                    let knots =
                        |state: &State| state.shot.map_or(vec![state.knot], |shot| shots[shot].clone());
                    return Outcome::Found(states[1..].iter().flat_map(knots).collect());
                }
            }
        }
        self.search.moves.checker.work = 0;
        Outcome::Paused
    }
}

fn nearest(path: &[Point], place: Point) -> usize {
    let distance = |number: &usize| (path[*number] - place).norm_squared();
    (0..path.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

#[derive(Clone, Debug)]
struct BodyMoves {
    scale: Scale,
    /// About what the robot needs to turn round in.
    radius: f64,
    checker: CollisionChecker,
    shooter: Shooter,
    /// The usual ones, and the short ones for when the body is wedged.
    steps: [Vec<Twist>; 2],
    target: Target,
    run_out: f64,
    start: State,
    /// At the start.
    speed: f64,
    shots: Vec<Vec<Knot>>,
    expanded: usize,
}

impl BodyMoves {
    fn heuristic(&self, state: &State) -> f64 {
        let (path, goal) = match &self.target {
            Target::Along(path, goal) => (path, goal),
            Target::MoreRoom => return 10.0 * (self.checker.roomy - state.knot.clearance),
            Target::OutOfKeepout => return 10.0 * state.depth.max(0.0),
        };
        let (pose, count) = (state.knot.pose, (self.radius / self.scale.cell) as usize);
        let ahead = onward(path, state.along, count);
        let to_ahead = path[state.along] + ahead - pose.position;
        let beyond = (path.len() - 1).saturating_sub(state.along + count) as f64 * self.scale.cell;
        // Near the goal the path's heading stops mattering, and the goal's own begins to.
        let fading = if goal.is_some() { (ahead.norm() / self.radius).min(1.0) } else { 1.0 };
        let mut turn = wrap(heading(to_ahead) - pose.heading).abs() * fading;
        let mut distance = to_ahead.norm() + beyond;
        if let Some((at, facing)) = goal.and_then(|goal| Some((goal.at, goal.heading?.angle))) {
            let near = (1.0 - distance / (3.0 * self.radius)).max(0.0);
            let aside = wayfold_geom::Pose { position: at, heading: facing }.to_body(pose.position).y.abs();
            turn += near * (wrap(facing - pose.heading).abs() - turn);
            distance += near * (aside + self.shooter.run_in - distance).max(0.0);
        }
        HEURISTIC_WEIGHT * (distance + 0.7 * self.radius * turn)
    }

    /// A step's length and its penalty for steering and changing gear, both in metres of plain driving. Low clearance is
    /// not counted here.
    fn cost(&self, from: &Knot, step: Twist) -> (f64, f64) {
        let (gear, reach) = (Gear::of(step), self.scale.circumscribed);
        let length = (step.speed.abs() * if gear == Gear::Reverse { REVERSE } else { 1.0 })
            .hypot(step.turn_rate * reach);
        let steering = match self.shooter.car {
            Some(car) => {
                let turned = steer_for(&car, step.turn_rate / step.speed) - steer_for(&car, from.curvature());
                0.4 * self.shooter.cruise_speed * turned.abs() / car.steer_rate
            }
            None if from.gear().is_some_and(|before| before != gear) => 0.0,
            None => 0.5 * reach * (step.turn_rate - from.step.turn_rate).abs(),
        };
        (length, steering + if from.gear().is_some_and(|before| before != gear) { reach } else { 0.0 })
    }

    fn full_cost(&self, from: &Knot, to: &Knot) -> f64 {
        let ((length, change), roomy) = (self.cost(from, to.step), self.checker.roomy);
        let pinch = (roomy - to.clearance) / (roomy - self.checker.needed).max(roomy / 2.0);
        length * (1.0 + 3.0 * (pinch * pinch) * (pinch * pinch)) + change
    }

    fn offer(&mut self, from: &State, step: Twist, steps: &mut Steps<State>) {
        let (pose, is_start) = (from.knot.pose.then(&step.arc(1.0)), from.knot.pose == self.start.knot.pose);
        // In the open the bins are coarser, since poses that are a little apart are equally good there.
        let coarseness = if from.knot.clearance > self.checker.roomy / 2.0 && !is_start { 2.0 } else { 1.0 };
        let cell = self.shooter.step_length / 3.0;
        let place = [pose.position.x / cell, pose.position.y / cell, wrap(pose.heading) / TAU * HEADINGS]
            .map(|at| (libm::floor(at / coarseness) * coarseness) as i64);
        let folded = libm::rint(from.knot.hitch.0[0] / HITCH_BIN) as i32;
        let (bin, (length, change)) =
            (Bin { place, mode: Gear::of(step) as i32 + 4 * folded }, self.cost(&from.knot, step));
        let (along, tether) = match &self.target {
            Target::Along(path, _) => {
                Some(slide(path, from.along, pose.position)).map(|at| (at, path[at])).unwrap_or_default()
            }
            _ => (0, self.start.knot.pose.position),
        };
        self.checker.work += 60;
        let is_too_far =
            (tether - pose.position).norm() > 2.5 * self.radius + 2.0 * self.start.depth.max(0.0);
        if is_too_far || !steps.improves(bin, length + change) {
            return;
        }
        let Some(knot) = self.checker.step(&from.knot, step) else { return };
        let state = State { knot, along, depth: self.checker.depth(pose), shot: None };
        /// In metres: a corner must swing a little for the body to turn at all.
        const SWING: f64 = 0.01;
        if state.depth <= self.start.depth + SWING {
            steps.offer(bin, state, self.full_cost(&from.knot, &knot), || self.heuristic(&state));
        }
    }

    /// An analytic expansion: a whole trajectory to the target, if a simple one is clear.
    fn shot_from(&mut self, state: &State) -> Option<Vec<Knot>> {
        let Target::Along(path, goal) = &self.target else { return None };
        let (shooter, from, checker) = (self.shooter, &state.knot, &mut self.checker);
        if let Some(goal) = goal.filter(|goal| goal.heading.is_some()) {
            let gears =
                [1.0, -1.0].into_iter().take(1 + usize::from(shooter.may_reverse && self.run_out == 0.0));
            let is_cramped = self.expanded > MOST_EXPANSIONS / 10;
            let run_out = Twist::new(self.run_out, 0.0);
            let mut ways = gears.flat_map(|gear| shooter.ways_to(from.pose, goal, gear, is_cramped));
            return ways
                .find_map(|arcs| checker.walk(from, shooter.steps(&[&arcs[..], &[run_out]].concat())));
        }
        let speed = if from.pose == self.start.knot.pose { self.speed } else { 0.0 };
        let is_there = |knots: &Vec<Knot>| {
            knots.last().is_some_and(|end| {
                goal.is_none_or(|goal| (goal.at - end.pose.position).norm() <= goal.tolerance)
            })
        };
        // A far look-ahead is smooth, and a near one cuts no corners.
        [2.0, 1.0].into_iter().find_map(|radii| {
            let ahead = (radii * self.radius / self.scale.cell) as usize;
            checker.work += 3000;
            checker.walk(from, shooter.pursue(from, speed, path, state.along, ahead)?).filter(is_there)
        })
    }
}

impl Moves for BodyMoves {
    type State = State;

    fn expand(&mut self, state: &State, steps: &mut Steps<State>) {
        const SHOT_EVERY: usize = 4;
        if self.expanded.is_multiple_of(SHOT_EVERY)
            && let Some(knots) = self.shot_from(state)
            && let Some(&knot) = knots.last()
        {
            let before = [&state.knot].into_iter().chain(&knots);
            let cost = before.zip(&knots).map(|(from, to)| self.full_cost(from, to)).sum();
            let bin = Bin { place: [0; 3], mode: -1 };
            steps.offer(bin, State { knot, shot: Some(self.shots.len()), ..*state }, cost, || 0.0);
            self.shots.push(knots);
        }
        self.expanded += 1;
        let is_wedged = state.knot.pose == self.start.knot.pose
            || state.knot.clearance < self.checker.needed + self.scale.cell / 2.0;
        let all = std::mem::take(&mut self.steps);
        let stride = |step: &Twist| step.speed.abs().max(step.turn_rate.abs() * self.scale.circumscribed);
        self.checker.focus(state.knot.pose, all[0].iter().map(stride).fold(0.0, f64::max));
        for &step in all[..1 + usize::from(is_wedged)].iter().flatten() {
            self.offer(state, step, steps);
        }
        self.steps = all;
    }

    fn is_goal(&mut self, &State { knot, along, depth, shot }: &State, _: u32) -> bool {
        let start = self.start.knot;
        match &self.target {
            _ if shot.is_some() => true,
            Target::Along(_, Some(Goal { heading: Some(_), .. })) => false,
            Target::Along(path, Some(goal)) => {
                let near =
                    (goal.at - path[path.len() - 1]).norm().clamp(0.8 * goal.tolerance, goal.tolerance);
                (goal.at - knot.pose.position).norm() <= near.max(self.scale.cell / 2.0)
            }
            Target::Along(path, None) => {
                along + 3 >= path.len() && (path[along] - knot.pose.position).norm() < self.scale.inscribed
            }
            Target::MoreRoom => {
                (knot.pose.position - start.pose.position).norm() > 1.5 * self.shooter.step_length
                    && knot.clearance >= (start.clearance + self.scale.cell / 2.0).min(self.checker.roomy)
            }
            Target::OutOfKeepout => depth <= 0.0,
        }
    }
}
