//! One wave over the zones of a level, with a value for each zone.
//!
//! The thesis adds 1 for each zone. With metric costs, which are ours, a zone also remembers where the wave came
//! in; a step costs the distance from there, and the wave spreads first towards the other end.

use wayfold_geom::{Edge, Point};

use super::grid::CellIndex;
use super::level::Level;
use crate::WaveCosts;
use crate::effort::{Meter, Stopped};
use crate::search::{Front, Graph, Progress, Search};

/// A zone on a back-trace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TracedZone {
    pub node: u32,
    pub cell: CellIndex,
    /// Where the wave came in.
    pub entry: Point,
}

pub(crate) struct Wave {
    search: Search,
    entries: Entries,
    progress: Progress,
}

struct Entries {
    costs: WaveCosts,
    target: Point,
    goals: Vec<u32>,
    places: Vec<Point>,
}

impl Wave {
    /// The wave from the level's first end, and the one from its second.
    pub fn from_both_ends(level: &mut Level, costs: WaveCosts) -> [Self; 2] {
        let [from, to] = level.ends;
        [(from, to), (to, from)].map(|(source, target)| {
            let mut entries = Entries { costs, target, goals: level.nodes_at(target), places: Vec::new() };
            let mut search = Search::default();
            for node in level.nodes_at(source) {
                search.seed(node, 0.0, entries.enter(node, source));
            }
            Self { search, entries, progress: Progress::Paused }
        })
    }

    /// Spreads the two waves in turn until they reach the other ends, and returns whether they did. Taking turns finds
    /// out early that an end is enclosed.
    pub fn race(waves: &mut [Self], level: &mut Level, meter: &mut Meter) -> Result<bool, Stopped> {
        const BATCH: usize = 16;
        while waves.iter().any(|wave| wave.progress == Progress::Paused) {
            for wave in waves.iter_mut().filter(|wave| wave.progress == Progress::Paused) {
                if wave.run(level, meter.allow(BATCH)?) == Progress::Exhausted {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Spreads the wave to the other end, and returns the zones from its own end to there.
    pub fn finish(&mut self, level: &mut Level) -> Option<Vec<TracedZone>> {
        let Progress::Reached(goal) = self.run(level, usize::MAX) else { return None };
        let mut zones: Vec<_> = self.search.back_trace(goal).map(|node| self.traced(level, node)).collect();
        zones.reverse();
        Some(zones)
    }

    /// Every zone that the wave has reached, with its value.
    pub fn values<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = (TracedZone, f64)> {
        self.search
            .reached()
            .iter()
            .filter_map(|&node| Some((self.traced(level, node), self.search.value(node)?)))
    }

    fn traced(&self, level: &Level, node: u32) -> TracedZone {
        TracedZone { node, cell: level.cell_of(node), entry: self.entries.places[node as usize] }
    }

    fn run(&mut self, level: &mut Level, budget: usize) -> Progress {
        if self.progress == Progress::Paused {
            self.progress = self.search.run(&mut Spread { level, entries: &mut self.entries }, budget);
        }
        self.progress
    }
}

impl Entries {
    /// Notes where the wave enters a zone, and estimates what remains.
    fn enter(&mut self, node: u32, entry: Point) -> f64 {
        if self.places.len() <= node as usize {
            self.places.resize(node as usize + 1, entry);
        }
        self.places[node as usize] = entry;
        match self.costs {
            WaveCosts::Metric => (self.target - entry).norm(),
            WaveCosts::Unit => 0.0,
        }
    }
}

struct Spread<'s, 'a> {
    level: &'s mut Level<'a>,
    entries: &'s mut Entries,
}

impl Graph for Spread<'_, '_> {
    fn expand(&mut self, node: u32, front: &mut Front) {
        let (from, size) = (self.entries.places[node as usize], self.level.size());
        self.level.neighbours(node, |next, gate| {
            if front.is_final(next) {
                return;
            }
            let (entry, cost) = match self.entries.costs {
                WaveCosts::Metric => {
                    let entry = best_crossing(gate, from, self.entries.target, size);
                    (entry, (entry - from).norm())
                }
                WaveCosts::Unit => (gate.at(0.5), 1.0),
            };
            front.offer(next, cost, || self.entries.enter(next, entry));
        });
    }

    fn is_goal(&mut self, node: u32) -> bool {
        self.entries.goals.contains(&node)
    }
}

/// The point of a gate that makes the shortest way from `from` to `to`, kept off the gate's ends so that the
/// lines through it have room.
fn best_crossing(gate: Edge, from: Point, to: Point, cell_size: f64) -> Point {
    let along = usize::from(gate.from.x == gate.to.x);
    let [before, after] = [from, to].map(|end| (end[1 - along] - gate.from[1 - along]).abs());
    let crossing =
        from[along] + if before > 0.0 { (to[along] - from[along]) * before / (before + after) } else { 0.0 };
    let (low, high, mut entry) = (gate.from[along], gate.to[along], gate.from);
    let inset = (cell_size / 8.0).min((high - low) / 2.0);
    entry[along] = crossing.max(low + inset).min(high - inset);
    entry
}
