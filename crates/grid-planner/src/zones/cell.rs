//! The free zones that inflated obstacles leave in one cell.
//!
//! As in the thesis, zones are found from where the inflated outlines cross the cell's border. Its formula 2 for
//! their number holds only for obstacles that do not overlap, so we first fuse those that meet inside the cell.
//! An obstacle that reaches no border splits nothing, and plays no part at this size.

use wayfold_geom::{Bounds, Edge, Point, Vector};

use crate::inflated::{Inflated, blocked_span};
use crate::union_find::UnionFind;

/// A free stretch of a cell's border.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    /// The axis that it runs along: 0 for x, 1 for y.
    pub axis: usize,
    /// Whether it is on the side where the other coordinate is greatest.
    pub is_far: bool,
    /// Runs towards greater coordinates.
    pub edge: Edge,
    pub zone: u32,
}

/// A cell's gates. Two have the same zone if the robot can get from one to the other within the cell.
#[derive(Clone, Debug)]
pub(crate) struct Zones {
    pub gates: Vec<Gate>,
    pub count: u32,
}

/// A stretch of the border.
enum BorderPart {
    Free(Gate),
    /// Covered by the nearby wall with this index, and by others fused with it.
    Covered(usize),
}

impl Zones {
    pub fn new(inflated: &Inflated, cell: Bounds) -> Self {
        let (around, inner) = (cell.grown(inflated.zone_radius()), cell.grown(-inflated.zone_radius()));
        let is_inner = |bounds: &Bounds| is_within(&inner, bounds.min) & is_within(&inner, bounds.max);
        // For a point no walls fuse but along an outline, and that can be followed from the border.
        let matters = |bounds: &Bounds| bounds.overlaps(&around) & !(inflated.is_point() & is_inner(bounds));
        let mut walls = Vec::new();
        inflated.walls.matching(matters).for_each(|wall| walls.push(wall));
        walls.sort_unstable_by_key(|&(wall, _)| wall);
        let mut obstacles = UnionFind::new(walls.len());
        let mut border = Vec::with_capacity(4 + 2 * walls.len().min(16));
        for (axis, is_far) in [(0, false), (1, true), (0, true), (1, false)] {
            let first = border.len();
            cut_side(inflated, &walls, cell, (axis, is_far), &mut obstacles, &mut border);
            // The border is walked anticlockwise round the cell, so two sides run against their axis.
            if (axis == 0) == is_far {
                border[first..].reverse();
            }
        }
        if border.iter().filter(|stretch| matches!(stretch, BorderPart::Covered(_))).count() > 1 {
            fuse(inflated, &walls, cell, &mut obstacles);
        }
        Self::from_border(&border, &mut obstacles)
    }

    fn from_border(border: &[BorderPart], obstacles: &mut UnionFind) -> Self {
        let (mut zones, count) = (UnionFind::new(border.len()), border.len());
        let mut covered = Vec::with_capacity(if count > 4 { count } else { 0 });
        for (i, stretch) in border.iter().enumerate() {
            match (stretch, &border[(i + 1) % count]) {
                (BorderPart::Free(_), BorderPart::Free(_)) => zones.join(i, (i + 1) % count),
                (&BorderPart::Covered(a), &BorderPart::Covered(b)) => obstacles.join(a, b),
                _ => {}
            }
            if let &BorderPart::Covered(wall) = stretch {
                covered.push((wall, i));
            }
        }
        // A zone that meets an obstacle runs along it to where that obstacle last left the border.
        covered.iter_mut().for_each(|(wall, _)| *wall = obstacles.leader(*wall));
        covered.sort_unstable();
        for touches in covered.chunk_by(|a, b| a.0 == b.0) {
            for (&(_, left), &(_, met)) in touches.iter().zip(touches.iter().cycle().skip(1)) {
                let (after, before) = ((left + 1) % count, (met + count - 1) % count);
                if let (BorderPart::Free(_), BorderPart::Free(_)) = (&border[after], &border[before]) {
                    zones.join(after, before);
                }
            }
        }

        let (mut numbers, mut result) =
            (vec![None; count], Self { gates: Vec::with_capacity(count - covered.len()), count: 0 });
        for (i, stretch) in border.iter().enumerate() {
            if let BorderPart::Free(gate) = stretch {
                let zone = *numbers[zones.leader(i)].get_or_insert(result.count);
                result.count = result.count.max(zone + 1);
                result.gates.push(Gate { zone, ..*gate });
            }
        }
        result
    }
}

/// Cuts one side into free and covered stretches, and fuses the walls that overlap on it.
fn cut_side(
    inflated: &Inflated,
    walls: &[(u32, Edge)],
    cell: Bounds,
    (axis, is_far): (usize, bool),
    obstacles: &mut UnionFind,
    border: &mut Vec<BorderPart>,
) {
    // Measuring from the field's axis, not from the cell, gives exactly the same numbers to every cell on this line.
    let mut origin = if is_far { cell.max } else { cell.min };
    origin[axis] = 0.0;
    let direction = if axis == 0 { Vector::x() } else { Vector::y() };
    let (low, high) = (cell.min[axis], cell.max[axis]);
    let mut spans: Vec<_> = (walls.iter().enumerate())
        .filter_map(|(i, &(_, wall))| {
            Some((blocked_span(origin, direction, wall, inflated.zone_radius())?, i))
        })
        .filter(|&([from, to], _)| from <= high && to >= low)
        .collect();
    spans.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));

    let at = |distance: f64| -> Point { origin + direction * distance };
    let gate = |from, to| BorderPart::Free(Gate { axis, is_far, edge: Edge::new(at(from), at(to)), zone: 0 });
    let (mut reached, mut covering) = (low, None);
    for ([from, to], wall) in spans {
        match covering {
            Some(other) if from <= reached => obstacles.join(other, wall),
            _ => {
                border.extend((from > reached).then(|| gate(reached, from)));
                border.push(BorderPart::Covered(wall));
                covering = Some(wall);
            }
        }
        reached = reached.max(to);
    }
    border.extend((reached < high).then(|| gate(reached, high)));
}

/// Fuses the walls that meet inside the cell. Those that meet only across its border overlap on it too.
///
/// Obstacles that touch at a point need no fusing: the outline on each side of the point runs from one to the other.
fn fuse(inflated: &Inflated, walls: &[(u32, Edge)], cell: Bounds, obstacles: &mut UnionFind) {
    let inner = cell.grown(-inflated.zone_radius());
    let find = |wall: u32| walls.binary_search_by_key(&wall, |&(wall, _)| wall).ok();
    for (i, &(corner, Edge { from: place, .. })) in walls.iter().enumerate() {
        if cell.contains(place) {
            let mut before = inflated.walls.previous(corner);
            if inflated.is_point() && is_within(&inner, place) {
                while is_within(&inner, inflated.walls.corner(before)) {
                    before = inflated.walls.previous(before);
                }
            }
            find(before).into_iter().for_each(|before| obstacles.join(i, before));
        }
        if !inflated.is_point() && inflated.walls.is_convex(corner) {
            let narrows = inflated
                .rim(corner)
                .narrows
                .iter()
                .filter(|narrow| cell.contains(Edge::new(place, narrow.foot).at(0.5)));
            narrows.filter_map(|narrow| find(narrow.wall)).for_each(|other| obstacles.join(i, other));
        }
    }
}

/// Whether `point` is in the box and not on its edge.
#[inline]
fn is_within(Bounds { min, max }: &Bounds, point: Point) -> bool {
    (min.x < point.x) & (point.x < max.x) & (min.y < point.y) & (point.y < max.y)
}
