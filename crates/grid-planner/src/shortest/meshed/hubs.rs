//! Hub labels: each node lists its distance to a few hubs, such that any two nodes share a hub that is on a
//! shortest path between them. A query then compares lists and searches nothing.

use super::labelling::{Entry, Labels};
use super::roadmap::{Crossing, Spur};
use crate::shortest::NONE;

/// For each hub, the best way to it from the start. A slot holds, from its top bits down: a stamp that falls with
/// each query, so that what earlier ones left never wins; the distance; and the spur.
#[derive(Default)]
pub(super) struct Board {
    slots: Vec<u64>,
    stamp: u64,
}

const SPUR_BITS: u32 = 20;
const STAMP_SHIFT: u32 = SPUR_BITS + 35;
/// Two spurs and two labels of at most 2³² steps each fit in the distance's 35 bits.
const LONGEST_SPUR: f64 = u32::MAX as f64;

impl Labels {
    /// The best crossing. Its nodes are added to `path`.
    pub fn cross(&self, [on, off]: [&[Spur]; 2], board: &mut Board, path: &mut Vec<u32>) -> Option<Crossing> {
        debug_assert!(on.len() < 1 << SPUR_BITS);
        let stamp = board.wipe(self.entries.rows());
        // Counting from the shortest spur keeps an end that is far from the field within range.
        let [on_base, off_base] =
            [on, off].map(|spurs| spurs.iter().map(|r| r.length).fold(f64::MAX, f64::min));
        let per_unit = 1.0 / self.step;
        let steps = |length: f64| u64::from((length * per_unit + 0.5).min(LONGEST_SPUR) as u32) << SPUR_BITS;
        let slots = &mut board.slots[..];
        for (i, spur) in on.iter().enumerate() {
            let base = stamp | steps(spur.length - on_base) | i as u64;
            for entry in self.entries.row(spur.node) {
                let slot = &mut slots[entry.hub as usize];
                *slot = (*slot).min(base + (u64::from(entry.distance) << SPUR_BITS));
            }
        }
        let via = |entry: &Entry| slots[entry.hub as usize] + (u64::from(entry.distance) << SPUR_BITS);
        let (total, nearest, last) = (off.iter().enumerate())
            .filter_map(|(i, spur)| {
                let nearest = self.entries.row(spur.node).iter().map(via).min()?;
                Some((nearest + steps(spur.length - off_base), nearest, i))
            })
            .min_by_key(|&(total, ..)| total)
            .filter(|&(total, ..)| total >> STAMP_SHIFT == board.stamp)?;

        let first = (total % (1 << SPUR_BITS)) as usize;
        let hub = self.entries.row(off[last].node).iter().find(|entry| via(entry) == nearest)?.hub;
        self.climb(on[first].node, hub, path);
        path.pop();
        let turning = path.len();
        self.climb(off[last].node, hub, path);
        path[turning..].reverse();
        let length = on_base + off_base + ((total - stamp) >> SPUR_BITS) as f64 * self.step;
        Some(Crossing { spurs: [first, last], length })
    }

    /// Adds the nodes from `node` to one of its hubs.
    fn climb(&self, node: u32, hub: u32, path: &mut Vec<u32>) {
        let entry = self.entries.row(node).partition_point(|entry| entry.hub < hub);
        let mut place = self.places.row(node)[entry];
        while place != NONE {
            let visit = self.trees[place as usize];
            path.push(visit.node);
            place = visit.parent;
        }
    }
}

impl Board {
    /// Begins a query, and returns its stamp in place.
    fn wipe(&mut self, hubs: usize) -> u64 {
        const BLANK: u64 = u64::MAX >> STAMP_SHIFT;
        if self.stamp == 0 || self.slots.len() < hubs {
            self.slots = vec![BLANK << STAMP_SHIFT; hubs.max(self.slots.len())];
            self.stamp = BLANK;
        }
        self.stamp -= 1;
        self.stamp << STAMP_SHIFT
    }
}
