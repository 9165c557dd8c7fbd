//! Replaces the walls within a box, in time that depends only on the walls that are there.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use wayfold_geom::{Bounds, Edge, Point};

use crate::Walls;

/// An old and a new wall cross the box's border at the same place if they are this near. It need only exceed rounding
/// errors: walls that cross in the same direction are at least a seam apart, and are paired in order.
const SAME_PLACE: f64 = 1e-5;

/// What a change did to a field's walls, so that caches which depend on them can be updated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Splice {
    /// Outside this box, in the field's own coordinates, no wall has moved.
    pub area: Bounds,
    /// The chains that are gone, each with the box that it had.
    pub removed: Vec<(u32, Bounds)>,
    /// The chains that replace them.
    pub added: Range<u32>,
}

/// The walls that enter a box and those that leave it, each in order round the box, with where they cross.
struct Cut([Vec<(f64, Point, u32)>; 2]);

impl Cut {
    /// `None` if a corner is so near the box's border that rounding could put it on either side.
    fn new(walls: &Walls, area: Bounds) -> Option<Self> {
        let (corners, mut cut) = (area.corners(), [Vec::new(), Vec::new()]);
        for side in 0..4 {
            let border = Edge::new(corners[side], corners[(side + 1) % 4]);
            for (wall, edge) in walls.along(border, SAME_PLACE) {
                if border.is_near(edge.from, SAME_PLACE) || edge.is_near(border.from, SAME_PLACE) {
                    return None;
                }
                if edge.crosses(&border) {
                    let (first, last) = (edge.side(border.from), edge.side(border.to));
                    let fraction = first / (first - last);
                    let leaves = usize::from(border.side(edge.to) < 0.0);
                    cut[leaves].push((side as f64 + fraction, border.at(fraction), wall));
                }
            }
        }
        cut.iter_mut().for_each(|crossings| crossings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0)));
        Some(Self(cut))
    }

    /// For each of our walls that enters (0) or leaves (1), the other's that does so at the same place.
    fn paired_with(&self, other: &Self, way: usize) -> Option<BTreeMap<u32, u32>> {
        let (ours, theirs) = (&self.0[way], &other.0[way]);
        let pairs =
            ours.iter().zip(theirs).map(|(a, b)| ((a.1 - b.1).norm() < SAME_PLACE).then_some((a.2, b.2)));
        if ours.len() == theirs.len() { pairs.collect() } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Corner {
    Old(u32),
    New(u32),
}

/// A splice that is half done cannot be undone.
const NO_MEMORY: &str = "there is memory for a change";

/// The corners of a part of an outline, in order. Unless they are a whole ring, also the old corners before and after them.
struct OutlinePart(Vec<Point>, Option<[u32; 2]>);

impl Walls {
    /// Takes the walls within `area` from `new`. `None`, with nothing changed, unless the two clearly agree on its border.
    pub(crate) fn splice(&mut self, area: Bounds, new: &Self) -> Option<Splice> {
        let chains: BTreeSet<_> = self.in_box(area).map(|(wall, _)| self.chain_of(wall)).collect();
        let parts = self.parts(area, &chains, new)?;
        let removed: Vec<_> = chains.iter().map(|&chain| (chain, self.chain_bounds(chain))).collect();
        let mut outlines = BTreeSet::new();
        for &(chain, bounds) in &removed {
            let corners = std::mem::take(&mut self.chains[chain as usize].corners);
            outlines.insert(self.chains[chain as usize].outline);
            self.removed += corners.len();
            self.index.remove(bounds, corners);
            self.chain_index.remove(bounds, chain..chain + 1);
        }
        let first = self.chain_numbers();
        parts.into_iter().for_each(|part| self.add_part(part));
        let added = first..self.chain_numbers();
        self.index_chains(added.clone()).expect(NO_MEMORY);
        self.number_outlines(added.clone(), outlines);
        Some(Splice { area, removed, added })
    }

    /// What is left of these chains outside `area`, joined up with the new corners inside it.
    fn parts(&self, area: Bounds, chains: &BTreeSet<u32>, new: &Self) -> Option<Vec<OutlinePart>> {
        let (old_cut, new_cut) = (Cut::new(self, area)?, Cut::new(new, area)?);
        let (entries, exits) = (old_cut.paired_with(&new_cut, 0)?, new_cut.paired_with(&old_cut, 1)?);
        let end_of_new = |wall: u32| {
            exits.get(&wall).map_or(Corner::New(new.next(wall)), |&old| Corner::Old(self.next(old)))
        };
        let step = |corner| match corner {
            Corner::Old(old) => (
                self.corner(old),
                entries.get(&old).map_or(Corner::Old(self.next(old)), |&wall| end_of_new(wall)),
            ),
            Corner::New(wall) => (new.corner(wall), end_of_new(wall)),
        };
        let outside = chains
            .iter()
            .flat_map(|&chain| self.chain(chain))
            .filter(|&old| !area.contains(self.corner(old)));
        let inside = new.in_box(area).filter(|(_, wall)| area.contains(wall.from));
        let mut waiting: BTreeSet<_> =
            outside.map(Corner::Old).chain(inside.map(|(wall, _)| Corner::New(wall))).collect();

        let firsts = chains.iter().map(|&chain| self.chain(chain).start);
        let mut loose_ends = firsts.filter(|&first| !chains.contains(&self.chain_of(self.previous(first))));
        let mut parts = Vec::new();
        while let Some(&any) = waiting.first() {
            let loose_end = loose_ends.next();
            let (mut corner, mut places) = (loose_end.map_or(any, Corner::Old), Vec::new());
            while waiting.remove(&corner) {
                let (place, next) = step(corner);
                places.push(place);
                corner = next;
            }
            let neighbours = match (loose_end, corner) {
                (Some(first), Corner::Old(after)) => Some([self.previous(first), after]),
                (None, _) if corner == any => None,
                _ => return None,
            };
            parts.push(OutlinePart(places, neighbours));
        }
        Some(parts)
    }

    fn add_part(&mut self, OutlinePart(places, neighbours): OutlinePart) {
        let first = self.places.len();
        self.places.others.extend(places);
        let last = self.places.len() - 1;
        self.add_chains(first..last + 1, neighbours.unwrap_or([last, first]), u32::MAX).expect(NO_MEMORY);
        if let Some([before, after]) = neighbours {
            self.chains[self.chain_of[before as usize] as usize].after = first;
            self.chains[self.chain_of[after as usize] as usize].before = last;
        }
    }

    /// Gives the `vacant` numbers to the outlines that have new chains, and closes up any that are left.
    fn number_outlines(&mut self, added: Range<u32>, mut vacant: BTreeSet<u32>) {
        for chain in added {
            if self.chains[chain as usize].outline == u32::MAX {
                let first = self.chain(chain).start;
                let outline = vacant.pop_first().unwrap_or_else(|| {
                    self.outlines.push(first);
                    self.outlines.len() as u32 - 1
                });
                self.name_outline(first, outline);
            }
        }
        for outline in vacant.into_iter().rev() {
            self.outlines.swap_remove(outline as usize);
            if let Some(&first) = self.outlines.get(outline as usize) {
                self.name_outline(first, outline);
            }
        }
    }

    fn name_outline(&mut self, first: u32, outline: u32) {
        self.outlines[outline as usize] = first;
        let mut corner = first;
        loop {
            let chain = &mut self.chains[self.chain_of[corner as usize] as usize];
            (chain.outline, corner) = (outline, chain.after);
            if corner == first {
                return;
            }
        }
    }
}
