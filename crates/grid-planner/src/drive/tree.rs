//! One tree of the Hybrid A* search, at several resolutions at once.
//!
//! A state whose bin is taken is not dropped, but goes to the next finer level, where bins and steps are smaller. Each
//! level has its own queue and a share of the expansions. So the coarse level crosses open ground, and where it is stuck
//! the finer ones go on until they reach a new coarse bin.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use rustc_hash::{FxHashMap, FxHashSet};
use wayfold_control::HitchAngles;
use wayfold_geom::{Point, Pose};

use super::path::Piece;
use crate::zones::cell_at;

pub(super) const LEVELS: usize = 6;

/// A tree that reaches no new coarse bin in this many expansions is shut in.
const MOST_STALLED: usize = 4000;

/// The number of headings at the coarsest level.
const HEADINGS: f64 = 24.0;

/// For meeting the other tree, states are also kept in coarse bins. Those have this many headings, and hold this many
/// states.
const MEETING_HEADINGS: i64 = 12;
const MOST_TO_MEET: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct State {
    pub pose: Pose,
    pub angles: HitchAngles,
    pub cost: f64,
    /// The state before, or for a root its own number among the roots.
    pub parent: u32,
    /// From the parent, as the tree grows. A root has the piece that joins it to the rest of the route, if any.
    pub piece: Option<Piece>,
    pub level: usize,
}

pub(super) struct Tree {
    pub states: Vec<State>,
    pub roots: usize,
    /// The side of a coarsest bin.
    side: f64,
    /// A state takes over a bin if it saves this much.
    saving: f64,
    /// By a hash of the level and the bin: the cost of its state.
    bins: FxHashMap<u64, f32>,
    queues: [BinaryHeap<Reverse<(u32, u32)>>; LEVELS],
    meeting_side: f64,
    meeting: FxHashMap<[i64; 3], Vec<u32>>,
    pub expansions: usize,
    /// States that lead nowhere, with all that descend from them.
    pruned: FxHashSet<u32>,
    /// The expansions since a state last had a new bin at one of the two coarsest levels.
    pub stalled: usize,
    /// The least heuristic of any state, and the expansions since that last fell.
    nearest: f64,
    pub since_progress: usize,
}

impl Tree {
    pub fn new(side: f64, meeting_side: f64, saving: f64) -> Self {
        // Growing the tables from nothing would take much of a short search's time.
        let (states, bins) =
            (Vec::with_capacity(1024), FxHashMap::with_capacity_and_hasher(4096, Default::default()));
        let (queues, meeting) = Default::default();
        Self {
            states,
            roots: 0,
            side,
            saving,
            bins,
            queues,
            meeting_side,
            meeting,
            expansions: 0,
            pruned: FxHashSet::default(),
            stalled: 0,
            nearest: f64::MAX,
            since_progress: 0,
        }
    }

    pub fn add_root(&mut self, state: State, estimate: f64) {
        self.admit(&state);
        self.add(State { parent: self.roots as u32, level: 0, ..state }, estimate);
        self.roots += 1;
    }

    /// The coarsest level at which a state is new or much cheaper, if any. The state takes over its bins at that level
    /// and the finer ones.
    pub fn admit(&mut self, state: &State) -> Option<usize> {
        let finest = f64::from(1 << (LEVELS - 1));
        let [x, y] = cell_at(state.pose.position, self.side / finest);
        let turned = |angle: f64| ((angle / TAU + 0.5 / HEADINGS).rem_euclid(1.0) * HEADINGS * finest) as i64;
        let hitches = [0, 1].map(|i| turned(state.angles.0[i] / 2.0));
        let place = [x, y, turned(state.pose.heading), hitches[0], hitches[1]];
        let gear = state.piece.map_or(0, |piece| 1 + u64::from(piece.is_reverse()));
        let mut admitted = None;
        for level in 0..LEVELS {
            let mix = |hash: u64, part: &i64| {
                let hash = (hash ^ (part >> (LEVELS - 1 - level)) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                hash ^ hash >> 29
            };
            let bin = place.iter().fold((4 * level as u64 + gear + 1) << 48, mix);
            let held = self.bins.entry(bin).or_insert(f32::INFINITY);
            if admitted.is_some() || state.cost + self.saving < f64::from(*held) {
                self.stalled *= usize::from(level > 1 || held.is_finite());
                *held = held.min(state.cost as f32);
                admitted = admitted.or(Some(level));
            }
        }
        admitted
    }

    /// Takes note of how far a new state is from the other end.
    pub fn note_distance(&mut self, to_go: f64) {
        if to_go < self.nearest - self.side {
            (self.nearest, self.since_progress) = (to_go, 0);
        }
    }

    pub fn add(&mut self, state: State, estimate: f64) {
        let number = self.states.len() as u32;
        self.queues[state.level].push(Reverse((((state.cost + estimate).max(0.0) as f32).to_bits(), number)));
        let others =
            self.meeting.entry(self.meeting_bin(state.pose.position, state.pose.heading)).or_default();
        if others.len() < MOST_TO_MEET / (1 + state.level.min(1)) + state.level {
            others.push(number);
        }
        self.states.push(state);
    }

    /// The next state to expand. Each level has half as many turns as the one above it.
    pub fn pop(&mut self) -> Option<u32> {
        (self.expansions, self.stalled) = (self.expansions + 1, self.stalled + 1);
        let turn = (self.expansions.trailing_zeros() as usize).min(LEVELS - 1);
        let level = (turn..LEVELS).chain(0..turn).find(|&level| !self.queues[level].is_empty())?;
        self.queues[level].pop().map(|Reverse((_, number))| number).filter(|&number| !self.is_pruned(number))
    }

    /// Whether it has no state left at the coarsest level.
    pub fn is_confined(&self) -> bool {
        self.queues[0].is_empty()
    }

    /// Whether it has no state left, or has long found only bins that it had before.
    pub fn is_shut_in(&self) -> bool {
        self.stalled >= MOST_STALLED || self.queues.iter().all(BinaryHeap::is_empty)
    }

    pub fn prune(&mut self, number: u32) {
        self.pruned.insert(number);
    }

    pub fn is_pruned(&self, number: u32) -> bool {
        let parent =
            |&number: &u32| (number as usize >= self.roots).then(|| self.states[number as usize].parent);
        !self.pruned.is_empty()
            && std::iter::successors(Some(number), parent).any(|it| self.pruned.contains(&it))
    }

    fn meeting_bin(&self, position: Point, heading: f64) -> [i64; 3] {
        let [x, y] = cell_at(position, self.meeting_side);
        [x, y, ((heading / TAU).rem_euclid(1.0) * MEETING_HEADINGS as f64) as i64 % MEETING_HEADINGS]
    }

    /// Some of the states that are near a place and a heading.
    pub fn near(&self, position: Point, heading: f64) -> impl Iterator<Item = u32> {
        let half = TAU / MEETING_HEADINGS as f64 / 2.0;
        let bins = [heading - half, heading + half].map(|heading| self.meeting_bin(position, heading));
        bins.into_iter().filter_map(|bin| self.meeting.get(&bin)).flatten().copied()
    }

    /// The number of a state's root, and the pieces back to that, the last first.
    pub fn back_trace(&self, mut number: u32) -> (usize, Vec<Piece>) {
        let mut pieces = Vec::new();
        while number as usize >= self.roots {
            pieces.extend(self.states[number as usize].piece);
            number = self.states[number as usize].parent;
        }
        (number as usize, pieces)
    }
}
