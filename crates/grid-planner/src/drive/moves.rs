//! The moves of a vehicle on a field, for the [search over poses](crate::poses), with a steering notch and a gear.
//!
//! It takes short steps, and from each pose with straight steering tries to connect exactly to a target.

use std::f64::consts::TAU;

use rustc_hash::FxHashMap;
use wayfold_geom::{Pose, wrap};

use super::connect::Repertoire;
use super::driver::Driver;
use super::path::{Path, Piece};
use super::stops::Terminal;
use crate::poses::{Bin, Moves, PoseSearch, Steps};
use crate::zones::cell_at;

/// The estimate counts for this much more than the cost so far, which finds a way much sooner.
const GREED: f64 = 1.8;

/// A step is this share of the robot's scale, and a short one, for where that does not fit, this share of a step.
const STEP: f64 = 0.4;
const SHORT_STEP: f64 = 0.35;

const HEADINGS: f64 = 48.0;

/// How many targets each pose tries to connect to.
const TARGETS_TRIED: usize = 2;

/// A lower bound on the length of the way between two poses, which knows of the obstacles.
pub(super) type Distance<'a> = &'a (dyn Fn(Pose, Pose) -> Option<f64> + Sync);

#[derive(Clone, Copy)]
pub(super) struct State {
    pose: Pose,
    notch: i32,
    /// Whether it is in reverse, unless it is at rest.
    gear: Option<bool>,
    /// The step that led here, before it is split into [`VehicleMoves::pieces`].
    last: Option<Piece>,
}

pub(super) struct VehicleMoves<'a> {
    driver: &'a Driver<'a>,
    targets: Vec<Terminal>,
    distance: Option<Distance<'a>>,
    /// Whether it runs back in time, so that its gears are the opposite of the route's.
    pub is_backwards: bool,
    step: f64,
    fineness: f64,
    estimates: FxHashMap<[i64; 2], f64>,
    /// The target that is connected to, and the connection as it is driven.
    pub ending: Option<(usize, Path)>,
}

impl<'a> VehicleMoves<'a> {
    /// A greater `fineness` takes smaller steps. Without `distance`, the search goes by straight lines.
    pub fn search(
        driver: &'a Driver<'a>,
        [seeds, targets]: [&[Terminal]; 2],
        is_backwards: bool,
        fineness: f64,
        distance: Option<Distance<'a>>,
    ) -> PoseSearch<Self> {
        let step = STEP * driver.turns.scale().min(3.0 * driver.vehicle.robot.footprint.reach()) / fineness;
        let (targets, estimates) = (targets.to_vec(), FxHashMap::default());
        let moves = Self { driver, targets, distance, is_backwards, step, fineness, estimates, ending: None };
        let mut search = PoseSearch::new(moves);
        for seed in seeds {
            let (gear, estimate) =
                ((!seed.is_at_rest).then_some(is_backwards), search.moves.estimate(seed.pose));
            search.seed(State { pose: seed.pose, notch: 0, gear, last: None }, seed.cost, estimate);
        }
        search
    }

    pub fn path_through(&self, states: &[State]) -> Path {
        states.iter().filter_map(|state| state.last).flat_map(|step| self.pieces(step)).collect()
    }

    fn estimate(&mut self, pose: Pose) -> f64 {
        let (vehicle, scale) = (&self.driver.vehicle, self.driver.turns.scale());
        let straight = |target: &Terminal| {
            let distance = (target.pose.position - pose.position).norm();
            // Near a target, the wrong heading is as far from it as the arc that would right it.
            let turning = vehicle.radius(vehicle.lock) * wrap(target.pose.heading - pose.heading).abs();
            distance + turning * (1.0 - distance / (6.0 * scale + 2.0 * turning)).max(0.0) + target.cost
        };
        let nearest = self.targets.iter().map(straight).fold(f64::MAX, f64::min);
        let round_obstacles = self.distance.zip(self.targets.first()).map_or(0.0, |(distance, target)| {
            *self
                .estimates
                .entry(cell_at(pose.position, self.step))
                .or_insert_with(|| distance(pose, target.pose).unwrap_or(0.0))
        });
        GREED * nearest.max(round_obstacles)
    }

    /// The steering turns in the first part of a step, and holds for the rest.
    fn pieces(&self, step: Piece) -> Vec<Piece> {
        match step {
            Piece::Spin(_) => vec![step],
            Piece::Roll { notches: [from, to], length, reverse } => {
                let steering = if from == to { 1.0 } else { 0.6 };
                let mut pieces = self.driver.vehicle.steer([from, to], steering * length);
                pieces.extend((from != to).then_some(Piece::Roll {
                    notches: [to, to],
                    length: (1.0 - steering) * length,
                    reverse,
                }));
                let in_gear = |piece| {
                    if let Piece::Roll { notches, length, .. } = piece {
                        Piece::Roll { notches, length, reverse }
                    } else {
                        piece
                    }
                };
                pieces.into_iter().map(in_gear).collect()
            }
        }
    }

    /// Offers a step. False if it is not clear.
    fn try_step(&mut self, state: &State, step: Piece, cost: f64, steps: &mut Steps<State>) -> bool {
        let (driver, pieces) = (self.driver, self.pieces(step));
        let pose = driver.vehicle.end_of(state.pose, &pieces);
        let (notch, gear) = match step {
            Piece::Roll { notches: [_, notch], reverse, .. } => (notch, Some(reverse)),
            Piece::Spin(_) => (0, None),
        };
        let [x, y] = cell_at(pose.position, self.step * SHORT_STEP);
        let heading = (pose.heading.rem_euclid(TAU) / TAU * HEADINGS * self.fineness).round() as i64;
        let bin = Bin { place: [x, y, heading], mode: 3 * notch.signum() + gear.map_or(2, i32::from) };
        if !steps.improves(bin, cost) {
            return true;
        }
        if !driver.keeps(driver.vehicle.robot.margin, state.pose, &pieces) {
            return false;
        }
        steps.offer(bin, State { pose, notch, gear, last: Some(step) }, cost, || self.estimate(pose));
        true
    }
}

impl Moves for VehicleMoves<'_> {
    type State = State;

    fn expand(&mut self, state: &State, steps: &mut Steps<State>) {
        let vehicle = &self.driver.vehicle;
        let mut notches = vec![-vehicle.lock, -vehicle.lock / 2, 0, vehicle.lock / 2, vehicle.lock];
        notches.dedup();
        // Finer steps are for places so tight that there is no way without many stops.
        let stop_cost = vehicle.stop_cost().min(4.0 * self.step * self.fineness) / self.fineness.powi(2);
        for reverse in [false, true] {
            let is_driven_in_reverse = reverse != self.is_backwards;
            let changes_gear = state.gear == Some(!reverse);
            // The wheels can be turned at rest, except that the thesis turns them only while rolling.
            let is_free =
                state.gear.is_none() || (changes_gear && vehicle.steers_at_rest() && state.last.is_some());
            for &notch in notches.iter().filter(|_| vehicle.robot.may_reverse() || !is_driven_in_reverse) {
                let from = if is_free { notch } else { state.notch };
                let swing = f64::from((notch - state.notch).abs()) / f64::from(vehicle.lock);
                if from != notch && swing > 1.01 {
                    continue;
                }
                let extra = 0.3 * self.step * swing + if changes_gear { stop_cost } else { 0.0 };
                for length in [self.step, SHORT_STEP * self.step] {
                    let cost = vehicle.length_cost(length, is_driven_in_reverse) + extra;
                    if self.try_step(
                        state,
                        Piece::Roll { notches: [from, notch], length, reverse },
                        cost,
                        steps,
                    ) {
                        break;
                    }
                }
            }
        }
        if vehicle.can_spin() {
            let turn = 2.0 * TAU / (HEADINGS * self.fineness);
            let cost = turn * vehicle.robot.footprint.reach() + state.gear.map_or(0.0, |_| stop_cost);
            for turn in [turn, -turn] {
                self.try_step(state, Piece::Spin(turn), cost, steps);
            }
        }
    }

    fn is_goal(&mut self, &State { pose, notch, .. }: &State, node: u32) -> bool {
        let driver = self.driver;
        if notch != 0 {
            return false;
        }
        // A target that is right beside the pose is seldom the one that can be reached, so take them in turn.
        let first = node as usize * TARGETS_TRIED;
        self.ending = (first..first + TARGETS_TRIED.min(self.targets.len())).find_map(|i| {
            let target = self.targets[i % self.targets.len()].pose;
            let (from, to) = if self.is_backwards { (target, pose) } else { (pose, target) };
            let limit = (to.position - from.position).norm()
                + 6.0 * driver.turns.scale()
                + 2.0 * driver.vehicle.stop_cost();
            Some((i % self.targets.len(), driver.join(from, to, Repertoire::Squeeze, limit)?.1))
        });
        self.ending.is_some()
    }
}
