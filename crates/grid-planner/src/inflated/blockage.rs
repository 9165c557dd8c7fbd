//! The gap that blocks the way between two places.
//!
//! Obstacles are joined across every gap that is too narrow. They separate two places exactly when they form a loop
//! that crosses the straight line between the places an odd number of times. Gaps are closed from the narrowest up. The
//! first that completes such a loop is the bottleneck of the widest path.

use wayfold_geom::{Edge, Point};

use super::{Inflated, orientation, pinches};
use crate::union_find::UnionFind;
use crate::{Blockage, Gap};

/// A gap from a corner to a point of the wall that begins at another.
struct Bridge {
    corner: u32,
    wall: u32,
    across: Edge,
}

impl Inflated {
    pub fn blockage(&self, from: Point, to: Point) -> Option<Blockage> {
        let (walls, frame, way) = (&*self.walls, self.field.frame(), Edge::new(from, to));
        let concave = walls.corners().filter(|&corner| !walls.is_convex(corner));
        let pinches: Vec<_> = pinches(walls, concave.collect()).collect();

        // Outlines run through a pinch from one obstacle on to the other. Swapping their ends there keeps the
        // two apart, so that the pinch can be named as a gap.
        let mut ends: Vec<_> = (0..walls.numbers() as u32).map(|wall| walls.next(wall)).collect();
        for &(a, b) in &pinches {
            ends.swap(walls.previous(a) as usize, walls.previous(b) as usize);
        }
        let mut groups = UnionFind::new(walls.numbers());
        for (wall, end) in walls.corners().map(|wall| (wall as usize, ends[wall as usize])) {
            if groups.closes_odd_loop(wall, end as usize, crossing(way, walls.wall(wall as u32)).is_some()) {
                let leader = groups.leader(wall);
                let (fraction, wall) = walls
                    .corners()
                    .filter(|&wall| groups.leader(wall as usize) == leader)
                    .filter_map(|wall| Some((crossing(way, walls.wall(wall))?, wall)))
                    .min_by(|a, b| a.0.total_cmp(&b.0))?;
                let at = frame.to_world(way.at(fraction));
                return Some(Blockage::Sealed { obstacle: walls.outline_of(wall), at });
            }
        }

        let blocking = self.bridges(&pinches, way).into_iter().find(|bridge| {
            let back_along_wall = Edge::new(bridge.across.to, walls.corner(bridge.wall));
            let is_odd = crossing(way, bridge.across).is_some() ^ crossing(way, back_along_wall).is_some();
            groups.closes_odd_loop(bridge.corner as usize, bridge.wall as usize, is_odd)
        })?;
        let between = [blocking.across.from, blocking.across.to].map(|end| frame.to_world(end));
        Some(Blockage::Gap(Gap { between }))
    }

    /// Narrowest first. Among equals the one nearest to the way comes last, to be the one that is named.
    fn bridges(&self, pinches: &[(u32, u32)], way: Edge) -> Vec<Bridge> {
        let bridge =
            |corner, wall, foot| Bridge { corner, wall, across: Edge::new(self.walls.corner(corner), foot) };
        let mut bridges: Vec<_> = pinches.iter().map(|&(a, b)| bridge(a, b, self.walls.corner(b))).collect();
        if !self.is_point() {
            for corner in self.walls.corners().filter(|&corner| self.walls.is_convex(corner)) {
                bridges.extend(self.rim(corner).narrows.iter().map(|n| bridge(corner, n.wall, n.foot)));
            }
        }
        bridges.sort_by_cached_key(|Bridge { across, .. }| {
            (across.length().to_bits(), std::cmp::Reverse(way.distance_squared(across.from).to_bits()))
        });
        bridges
    }
}

/// How far along `way` it is crossed by `edge`. A point on its line counts as on the right, so that an outline
/// which crosses at a corner counts once.
fn crossing(way: Edge, edge: Edge) -> Option<f64> {
    let sides = |line: Edge, of: Edge| [of.from, of.to].map(|end| orientation(line.from, line.to, end));
    let straddles = |&[from, to]: &[f64; 2]| (from > 0.0) != (to > 0.0);
    let [from, to] = straddles(&sides(way, edge)).then(|| sides(edge, way)).filter(straddles)?;
    Some(from / (from - to))
}
