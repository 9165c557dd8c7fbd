//! Chains: the short stretches of outline that walls are stored in. They are the unit of a change, and of what a
//! planner works out lazily.

use std::collections::TryReserveError;
use std::ops::Range;

use wayfold_geom::{Bounds, Point};

use crate::Walls;
use crate::index::Node;
use crate::outlines::with_room;
use crate::walls::Chain;

/// The most walls in a chain. Planners cannot simplify an outline across a chain's end, and a change redoes whole
/// chains.
const MOST_WALLS: u32 = 256;

/// The most walls in a leaf of the index. It makes the index an eighth as large as one with a leaf for each wall.
const RUN_LENGTH: u32 = 8;

impl Walls {
    /// One more than the highest number of any chain. A chain is a short stretch of an outline, whose corners are
    /// numbered in order.
    pub fn chain_numbers(&self) -> u32 {
        self.chains.len() as u32
    }

    /// The corners of a chain, at which its walls begin. One that a change has replaced has none.
    #[inline]
    pub fn chain(&self, chain: u32) -> Range<u32> {
        self.chains[chain as usize].corners.clone()
    }

    /// The chain that a corner is in.
    #[inline]
    pub fn chain_of(&self, corner: u32) -> u32 {
        self.chain_of[corner as usize]
    }

    /// The box round a chain's walls.
    pub fn chain_bounds(&self, chain: u32) -> Bounds {
        self.bounds_of(self.chain(chain))
    }

    /// The chains whose boxes overlap `area`, neighbours mostly in succession.
    pub fn chains_in_box(&self, area: Bounds) -> impl Iterator<Item = u32> {
        self.chain_index.leaves(move |bounds| bounds.overlaps(&area)).flatten()
    }

    /// Shows `visit` nested boxes round the chains, roughly from `point` outwards. Each comes with the square of its
    /// distance, and one round a single chain with that chain. `visit` answers whether to look inside.
    #[inline]
    pub fn chains_outwards(&self, point: Point, mut visit: impl FnMut(&Bounds, f64, Option<u32>) -> bool) {
        self.chain_index.nearest_first(point, |bounds, distance, chains| {
            visit(bounds, distance, chains.and_then(|mut c| c.next()))
        });
    }

    fn bounds_of(&self, walls: Range<u32>) -> Bounds {
        let end = walls.clone().next_back().map(|last| self.next(last));
        Bounds::around(walls.chain(end).map(|corner| self.corner(corner)))
    }

    /// Cuts the latest corners, which are a stretch of one outline, into chains.
    pub(crate) fn add_chains(
        &mut self,
        corners: Range<u32>,
        [before, after]: [u32; 2],
        outline: u32,
    ) -> Result<(), TryReserveError> {
        let mut first = corners.start;
        while first < corners.end {
            let end = self.chain_end(first..corners.end);
            self.chain_of.resize(end as usize, self.chains.len() as u32);
            self.chains.try_reserve(1)?;
            self.chains.push(Chain {
                corners: first..end,
                before: if first == corners.start { before } else { first - 1 },
                after: if end == corners.end { after } else { end },
                outline,
            });
            first = end;
        }
        Ok(())
    }

    /// Where the next chain ends. A chain is kept compact. If possible it ends at a convex corner, since an end there
    /// hinders the simplifying of the outline least.
    fn chain_end(&self, corners: Range<u32>) -> u32 {
        let start = self.corner(corners.start);
        let offset = |corner: u32| self.corner(corner) - start;
        let limit = corners.end.min(corners.start + MOST_WALLS);
        let mut length = 0.0;
        let is_too_far = |&corner: &u32| {
            length += (offset(corner) - offset(corner - 1)).abs().sum();
            length > self.chain_length
        };
        let end = (corners.start + 1..limit).find(is_too_far).unwrap_or(limit);
        if end == corners.end {
            return end;
        }
        let (middle, along) = (corners.start.midpoint(end) + 1, offset(end));
        let jut = |corner: u32| wayfold_geom::cross(along, offset(corner));
        (middle..=end).max_by(|&a, &b| jut(a).total_cmp(&jut(b))).unwrap_or(end)
    }

    /// Adds these chains, and their walls, to the indexes.
    pub(crate) fn index_chains(&mut self, chains: Range<u32>) -> Result<(), TryReserveError> {
        let count = chains.clone().map(|chain| self.chain(chain).len().div_ceil(RUN_LENGTH as usize)).sum();
        let (mut runs, mut wholes) = (with_room(count)?, with_room(chains.len())?);
        for chain in chains {
            let (corners, mut whole) = (self.chain(chain), Bounds::EMPTY);
            for first in corners.clone().step_by(RUN_LENGTH as usize) {
                let run = first..corners.end.min(first + RUN_LENGTH);
                let bounds = self.bounds_of(run.clone());
                whole = whole.union(&bounds);
                runs.push(Node::leaf(bounds, run));
            }
            self.bounds = self.bounds.union(&whole);
            wholes.push(Node::leaf(whole, chain..chain + 1));
        }
        self.index.try_add(runs)?;
        self.chain_index.try_add(wholes)
    }
}
