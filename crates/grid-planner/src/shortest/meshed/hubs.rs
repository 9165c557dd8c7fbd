//! Hub labels: each node lists its distance to a few hubs, such that any two nodes share a hub that is on a
//! shortest path between them. A query then compares lists and searches nothing.

use rustc_hash::FxHashMap;

use super::labelling::{Entry, Labels};
use super::roadmap::Connector;
use crate::shortest::crossing::Crossing;
use crate::shortest::table::NONE;

/// For each hub, the shortest path to it from the start. From its top bits down, a slot holds a stamp, the distance and
/// the connector. The stamp falls with each query, so that stale slots never win a comparison.
#[derive(Default)]
pub(super) struct HubTable {
    slots: Vec<u64>,
    stamp: u64,
}

const CONNECTOR_BITS: u32 = 20;
const STAMP_SHIFT: u32 = CONNECTOR_BITS + 35;
/// Two connectors and two labels of at most 2³² steps each fit in the distance's 35 bits.
const LONGEST_CONNECTOR: f64 = u32::MAX as f64;

impl Labels {
    /// The shortest path over the roadmap. Its nodes are added to `path`.
    pub fn cross(
        &self,
        [on, off]: [&[Connector]; 2],
        table: &mut HubTable,
        path: &mut Vec<u32>,
    ) -> Option<Crossing> {
        debug_assert!(on.len() < 1 << CONNECTOR_BITS);
        let stamp = table.wipe(self.entries.rows());
        // Counting from the shortest connector keeps an end that is far from the field within range.
        let [on_base, off_base] =
            [on, off].map(|connectors| connectors.iter().map(|r| r.length).fold(f64::MAX, f64::min));
        let per_unit = 1.0 / self.step;
        let steps = |length: f64| {
            u64::from((length * per_unit + 0.5).min(LONGEST_CONNECTOR) as u32) << CONNECTOR_BITS
        };
        let slots = &mut table.slots[..];
        for (i, connector) in on.iter().enumerate() {
            let base = stamp | steps(connector.length - on_base) | i as u64;
            for entry in self.entries.row(connector.node) {
                let slot = &mut slots[entry.hub as usize];
                *slot = (*slot).min(base + (u64::from(entry.distance) << CONNECTOR_BITS));
            }
        }
        let via = |entry: &Entry| slots[entry.hub as usize] + (u64::from(entry.distance) << CONNECTOR_BITS);
        let (total, nearest, last) = (off.iter().enumerate())
            .filter_map(|(i, connector)| {
                let nearest = self.entries.row(connector.node).iter().map(via).min()?;
                Some((nearest + steps(connector.length - off_base), nearest, i))
            })
            .min_by_key(|&(total, ..)| total)
            .filter(|&(total, ..)| total >> STAMP_SHIFT == table.stamp)?;

        let first = (total % (1 << CONNECTOR_BITS)) as usize;
        let hub = self.entries.row(off[last].node).iter().find(|entry| via(entry) == nearest)?.hub;
        self.climb(on[first].node, hub, path);
        path.pop();
        let turning = path.len();
        self.climb(off[last].node, hub, path);
        path[turning..].reverse();
        let length = on_base + off_base + ((total - stamp) >> CONNECTOR_BITS) as f64 * self.step;
        Some(Crossing { arrivals: [on[first].arrival, off[last].arrival], length })
    }

    /// An end's own label: its distance from each hub of its connectors, which must be clear.
    pub fn of_end(&self, connectors: impl Iterator<Item = Connector>) -> Vec<(u32, f64)> {
        let mut label = FxHashMap::default();
        for Connector { node, length, .. } in connectors {
            for entry in self.entries.row(node) {
                let known = label.entry(entry.hub).or_insert(f64::INFINITY);
                *known = known.min(length + f64::from(entry.distance) * self.step);
            }
        }
        label.into_iter().collect()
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

impl HubTable {
    /// Begins a query, and returns its stamp, shifted to the top bits of a slot.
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
