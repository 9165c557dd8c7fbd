//! A navigator's moves for grid-planner's pose search, in places where a disc is no model of the body.
//!
//! They suit a robot under way: any heading will do at the end, clearance is worth a detour, and reversing needs space
//! that has been seen.

use std::f64::consts::TAU;

use grid_planner::poses::{Bin, Moves, PoseSearch, Steps};
use grid_planner::search::Progress;
use wayfold_control::{Goal, Rig, Twist};
use wayfold_geom::{Point, heading, wrap};

use super::{Gear, Knot};
use crate::perception::{Vicinity, clearance};
use crate::scale::Scale;
use crate::way::{onward, slide};

/// The estimate counts for this much more than the cost so far, which finds a way much sooner.
const GREED: f64 = 3.0;

/// What a metre in reverse costs.
const REVERSE: f64 = 2.2;

/// The turns of one step, and of one turn on the spot, in degrees.
const FORWARD_TURNS: [f64; 7] = [0.0, 3.0, -3.0, 8.0, -8.0, 16.0, -16.0];
const REVERSE_TURNS: [f64; 5] = [0.0, 3.0, -3.0, 10.0, -10.0];
const SPINS: [f64; 2] = [7.5, -7.5];

/// For a body that is wedged: short steps, in cells and degrees.
const NUDGES: [[f64; 2]; 8] =
    [[1.2, 0.0], [-1.2, 0.0], [1.2, 5.0], [1.2, -5.0], [-1.2, 5.0], [-1.2, -5.0], [0.0, 4.0], [0.0, -4.0]];

const HEADINGS: f64 = 96.0;

/// A search gives up after this many expansions.
const MOST_EXPANSIONS: usize = 15_000;

/// Where a search should end.
#[derive(Clone, Debug)]
pub(super) enum Target {
    /// At the end of a stretch of the way, or at the goal if that is there.
    Along(Vec<Point>, Option<Goal>),
    /// Anywhere a little way off with more clearance.
    MoreRoom,
}

#[derive(Clone, Copy, Debug)]
struct State {
    knot: Knot,
    /// The number of the nearest point of the way.
    along: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Searching {
    search: PoseSearch<TightMoves>,
    spent: usize,
}

pub(super) enum Searched {
    Paused,
    Found(Vec<Knot>),
    GaveUp,
}

impl Searching {
    pub fn new(rig: &Rig, scale: Scale, vicinity: Vicinity, from: Knot, target: Target) -> Self {
        let roomy = scale.comfort - scale.turning;
        let from = Knot {
            clearance: clearance(&rig.robot().footprint, from.pose, &vicinity.surfaces, roomy),
            ..from
        };
        let along = if let Target::Along(way, _) = &target { slide(way, 0, from.pose.position) } else { 0 };
        let mut search = PoseSearch::new(TightMoves {
            rig: rig.clone(),
            scale,
            roomy,
            vicinity,
            near: Vicinity::default(),
            target,
            start: from,
        });
        search.seed(State { knot: from, along }, 0.0, 0.0);
        Self { search, spent: 0 }
    }

    /// Goes on until about `budget` points have been compared with the body.
    pub fn run(&mut self, budget: usize) -> Searched {
        let mut work = 0;
        while work < budget {
            self.spent += 1;
            match self.search.run(1) {
                Progress::Paused if self.spent < MOST_EXPANSIONS => work += self.search.moves.work(),
                Progress::Paused | Progress::Exhausted => return Searched::GaveUp,
                Progress::Reached(end) => {
                    return Searched::Found(
                        self.search.way_to(end).1.iter().map(|state| state.knot).collect(),
                    );
                }
            }
        }
        Searched::Paused
    }
}

#[derive(Clone, Debug)]
struct TightMoves {
    rig: Rig,
    scale: Scale,
    /// More clearance of the body than this is no better.
    roomy: f64,
    vicinity: Vicinity,
    /// The part of the vicinity round the pose being expanded.
    near: Vicinity,
    target: Target,
    start: Knot,
}

impl TightMoves {
    fn work(&self) -> usize {
        800 + self.vicinity.surfaces.len()
            + self.vicinity.unseen.len()
            + 30 * (self.near.surfaces.len() + self.near.unseen.len() / 2)
    }

    fn step_length(&self) -> f64 {
        3.0 * self.scale.cell
    }

    fn estimate(&self, state: &State) -> f64 {
        let Target::Along(way, goal) = &self.target else {
            return 10.0 * (self.roomy - state.knot.clearance);
        };
        let (pose, count) = (state.knot.pose, (self.scale.turning / self.scale.cell) as usize);
        let ahead = onward(way, state.along, count);
        let to_ahead = way[state.along] + ahead - pose.position;
        let beyond = (way.len() - 1).saturating_sub(state.along + count) as f64 * self.scale.cell;
        // Near the goal the heading stops mattering.
        let fading = if goal.is_some() { (ahead.norm() / self.scale.turning).min(1.0) } else { 1.0 };
        let facing = wrap(heading(to_ahead) - pose.heading).abs() * self.scale.turning * 0.7 * fading;
        GREED * (to_ahead.norm() + beyond + facing)
    }

    /// The least clearance of a step that keeps the margin, or comes no nearer than it began.
    fn sweep(&self, step: Twist, start: f64, minds_unseen: bool) -> Option<f64> {
        let body = &self.rig.robot().footprint;
        let needed = (self.rig.margin() + 0.004).min(start - 1e-9);
        let swing = step.turn_rate.abs() * body.reach() + 0.1 * step.speed.abs();
        let (mut done, mut room) = (0.0_f64, start);
        while done < 1.0 {
            done = (done + (1.5 * (room - needed)).max(0.012) / swing).min(1.0);
            room = clearance(body, step.arc(done), &self.near.surfaces, self.roomy);
            if room < needed {
                return None;
            }
        }
        // The guard keeps the same from what has not been seen.
        let from_unseen = if self.rig.sensor().is_sonar() { needed } else { 0.001 };
        let unseen_at = |done| clearance(body, step.arc(done), &self.near.unseen, from_unseen);
        (!minds_unseen || unseen_at(0.5).min(unseen_at(1.0)) >= unseen_at(0.0).max(1e-6)).then_some(room)
    }

    fn offer(&self, from: &State, step: Twist, steps: &mut Steps<State>) {
        let (pose, gear, reach) = (from.knot.pose.then(&step.arc(1.0)), Gear::of(step), self.scale.turning);
        let length = (step.speed.abs() * if gear == Gear::Reverse { REVERSE } else { 1.0 })
            .hypot(step.turn_rate * reach);
        let change = match from.knot.gear() {
            Some(before) if before != gear => reach,
            _ => 0.5 * reach * (step.turn_rate - from.knot.step.turn_rate).abs(),
        };
        // In the open, poses that are a little apart are as good as one.
        let coarseness = if from.knot.clearance > self.roomy / 2.0 && from.knot.pose != self.start.pose {
            2.0
        } else {
            1.0
        };
        let [x, y, heading] = [
            pose.position.x / self.scale.cell,
            pose.position.y / self.scale.cell,
            wrap(pose.heading) / TAU * HEADINGS,
        ]
        .map(|at| (libm::floor(at / coarseness) * coarseness) as i64);
        let bin = Bin { place: [x, y, heading], mode: gear as i32 };
        let along =
            if let Target::Along(way, _) = &self.target { slide(way, from.along, pose.position) } else { 0 };
        let tether =
            if let Target::Along(way, _) = &self.target { way[along] } else { self.start.pose.position };
        if !steps.improves(bin, length + change) || (tether - pose.position).norm() > 2.5 * reach {
            return;
        }
        // Sonars see more as they turn, so only a lidar's blind side hinders a turn on the spot.
        let minds_unseen = gear == Gear::Reverse || (gear == Gear::Spin && !self.rig.sensor().is_sonar());
        let Some(clearance) = self.sweep(step, from.knot.clearance, minds_unseen) else { return };
        let pinch = (self.roomy - clearance) / (self.roomy - self.rig.margin()).max(self.roomy / 2.0);
        let cost = length * (1.0 + 3.0 * (pinch * pinch) * (pinch * pinch)) + change;
        let state = State { knot: Knot { pose, step, clearance }, along };
        steps.offer(bin, state, cost, || self.estimate(&state));
    }
}

impl Moves for TightMoves {
    type State = State;

    fn expand(&mut self, state: &State, steps: &mut Steps<State>) {
        let (length, body) = (self.step_length(), &self.rig.robot().footprint);
        let limit = self.roomy + length.max(FORWARD_TURNS[5].to_radians() * body.reach());
        self.near.gather(&self.vicinity, body, state.knot.pose, limit);
        for (turns, length) in [(&FORWARD_TURNS[..], length), (&REVERSE_TURNS, -length), (&SPINS, 0.0)] {
            for turn in turns {
                self.offer(state, Twist::new(length, turn.to_radians()), steps);
            }
        }
        if state.knot.pose == self.start.pose
            || state.knot.clearance < self.rig.margin() + self.scale.cell / 2.0
        {
            for [cells, turn] in NUDGES {
                self.offer(state, Twist::new(cells * self.scale.cell, turn.to_radians()), steps);
            }
        }
    }

    fn is_goal(&mut self, &State { knot, along }: &State, _: u32) -> bool {
        let start = self.start;
        match &self.target {
            Target::Along(way, Some(goal)) => {
                let near = (goal.at - way[way.len() - 1]).norm().clamp(0.8 * goal.tolerance, goal.tolerance);
                (goal.at - knot.pose.position).norm() <= near.max(self.scale.cell / 2.0)
            }
            Target::Along(way, None) => {
                along + 3 >= way.len() && (way[along] - knot.pose.position).norm() < self.scale.passing
            }
            Target::MoreRoom => {
                (knot.pose.position - start.pose.position).norm() > 1.5 * self.step_length()
                    && knot.clearance >= (start.clearance + self.scale.cell / 2.0).min(self.roomy)
            }
        }
    }
}
