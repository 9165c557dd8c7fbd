//! The outlines of a field's free space, in its own coordinates.

use std::collections::TryReserveError;
use std::ops::Range;

use wayfold_geom::{Bounds, Edge, Point, Vector, cross};

use crate::MapError;
use crate::index::Index;
use crate::outlines::{Outlines, Places, area, with_room};

/// The point of the outlines that is nearest to some place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// The wall that it is on.
    pub wall: u32,
    /// The point itself.
    pub at: Point,
    /// The distance to it, negative if the place is inside an obstacle.
    pub clearance: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    /// Empty once the chain has been replaced.
    pub corners: Range<u32>,
    /// The corners that come before its first and after its last.
    pub before: u32,
    pub after: u32,
    pub outline: u32,
}

/// Closed outlines that never cross, with free space on their left.
///
/// Wall `i` runs from corner `i` to the next. Until the walls are changed, corners are numbered along each outline.
#[derive(Clone, Debug)]
pub struct Walls {
    pub(crate) places: Places,
    pub(crate) chains: Vec<Chain>,
    pub(crate) chain_of: Vec<u32>,
    /// A corner of each outline.
    pub(crate) outlines: Vec<u32>,
    pub(crate) index: Index,
    pub(crate) chain_index: Index,
    /// How long a chain of several walls may be.
    pub(crate) chain_length: f64,
    pub(crate) bounds: Bounds,
    /// How many corners changes have replaced.
    pub(crate) removed: usize,
    /// Whether all is blocked beyond the outermost outlines.
    pub(crate) encloses_free_space: bool,
}

impl Walls {
    pub(crate) fn new(outlines: Outlines) -> Result<Self, MapError> {
        let corners = outlines.places.len() as usize;
        Self::indexed(outlines).map_err(|_| MapError::Memory(corners))
    }

    fn indexed(outlines: Outlines) -> Result<Self, TryReserveError> {
        /// In units of the distance between corners, were they spread evenly.
        const CHAIN_LENGTH: f64 = 48.0;
        let encloses_free_space = outlines.iter().map(area).sum::<f64>() > 0.0;
        let (span, count) = (Bounds::around(outlines.iter().flatten()).span(), outlines.places.len());
        let Outlines { places, rings } = outlines;
        let mut walls = Self {
            places,
            chains: with_room(rings.len())?,
            chain_of: with_room(count as usize)?,
            outlines: with_room(rings.len())?,
            index: Index::default(),
            chain_index: Index::default(),
            chain_length: if count == 0 {
                f64::INFINITY
            } else {
                CHAIN_LENGTH * span / f64::from(count).sqrt()
            },
            bounds: Bounds::EMPTY,
            removed: 0,
            encloses_free_space,
        };
        for (ring, outline) in rings.into_iter().zip(0..) {
            walls.outlines.push(ring.start);
            walls.add_chains(ring.clone(), [ring.end - 1, ring.start], outline)?;
        }
        walls.index_chains(0..walls.chain_numbers())?;
        Ok(walls)
    }

    /// The number of walls, which is also that of corners.
    #[inline]
    pub fn len(&self) -> usize {
        self.numbers() - self.removed
    }

    /// Whether there are no walls.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One more than the highest number of any corner. After a change some numbers are unused, so it exceeds
    /// [`Self::len`].
    #[inline]
    pub fn numbers(&self) -> usize {
        self.chain_of.len()
    }

    /// Whether the corners are numbered along each outline, with no number left out.
    pub fn is_as_built(&self) -> bool {
        self.removed == 0
    }

    /// Whether these are the outlines of a raster's cells, and of nothing else.
    #[inline]
    pub fn is_on_lattice(&self) -> bool {
        self.places.others.is_empty()
    }

    /// A box round all the walls. It does not shrink when some are removed.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The numbers of each outline's corners, in order.
    pub fn outlines(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.outlines.iter().map(move |&first| {
            std::iter::successors(Some(first), move |&corner| {
                Some(self.next(corner)).filter(|&next| next != first)
            })
        })
    }

    /// The number of the outline that a corner is on.
    #[inline]
    pub fn outline_of(&self, corner: u32) -> usize {
        self.chains[self.chain_of(corner) as usize].outline as usize
    }

    /// The numbers of all the corners.
    pub fn corners(&self) -> impl Iterator<Item = u32> {
        self.chains.iter().flat_map(|chain| chain.corners.clone())
    }

    /// Where a corner is.
    #[inline]
    pub fn corner(&self, corner: u32) -> Point {
        self.places.get(corner)
    }

    /// The corner after this one on its outline.
    #[inline]
    pub fn next(&self, corner: u32) -> u32 {
        let chain = &self.chains[self.chain_of(corner) as usize];
        if corner + 1 == chain.corners.end { chain.after } else { corner + 1 }
    }

    /// The corner before this one on its outline.
    #[inline]
    pub fn previous(&self, corner: u32) -> u32 {
        let chain = &self.chains[self.chain_of(corner) as usize];
        if corner == chain.corners.start { chain.before } else { corner - 1 }
    }

    /// The wall from a corner to the next.
    #[inline]
    pub fn wall(&self, wall: u32) -> Edge {
        Edge::new(self.corner(wall), self.corner(self.next(wall)))
    }

    /// Whether the obstacle juts into the free space at this corner, or runs straight on.
    #[inline]
    pub fn is_convex(&self, corner: u32) -> bool {
        cross(self.wall(self.previous(corner)).step(), self.wall(corner).step()) <= 0.0
    }

    /// The walls whose boxes overlap `area`.
    #[inline]
    pub fn in_box(&self, area: Bounds) -> impl Iterator<Item = (u32, Edge)> {
        self.matching(move |bounds| bounds.overlaps(&area))
    }

    /// The walls that come within `distance` of `way`, and some that nearly do.
    #[inline]
    pub fn along(&self, way: Edge, distance: f64) -> impl Iterator<Item = (u32, Edge)> {
        let (area, step) = (way.bounds().grown(distance), way.step());
        let reach = distance * way.length();
        self.matching(move |bounds| {
            let half = bounds.size() / 2.0;
            let thickness = (step.x * half.y).abs() + (step.y * half.x).abs();
            bounds.overlaps(&area) & (way.side(bounds.min + half).abs() <= reach + thickness)
        })
    }

    /// The walls whose boxes pass `test`, which must also pass every box that holds one that passes.
    #[inline]
    pub fn matching(&self, test: impl Fn(&Bounds) -> bool + Copy) -> impl Iterator<Item = (u32, Edge)> {
        let walls = self.index.leaves(test).flat_map(move |run| {
            // Only a run's last wall can lead out of its chain.
            let end = run.end;
            run.map(move |wall| {
                let to = if wall + 1 == end { self.next(wall) } else { wall + 1 };
                (wall, Edge::new(self.corner(wall), self.corner(to)))
            })
        });
        walls.filter(move |(_, edge)| test(&edge.bounds()))
    }

    /// Visits the walls of one leaf of the index. Each corner is converted once, for both of its walls.
    #[inline]
    pub(crate) fn for_each_in_run<T: Copy>(
        &self,
        run: Range<u32>,
        convert: impl Fn(Point) -> T,
        mut visit: impl FnMut(u32, T, T),
    ) {
        if run.is_empty() {
            return;
        }
        let mut from = convert(self.corner(run.start));
        for wall in run.clone() {
            let to = convert(self.corner(if wall + 1 == run.end { self.next(wall) } else { wall + 1 }));
            visit(wall, std::mem::replace(&mut from, to), to);
        }
    }

    /// Whether no wall comes nearer to `way` than `distance`, which must be positive.
    pub fn is_clear(&self, way: Edge, distance: f64) -> bool {
        !self.along(way, distance).any(|(_, wall)| wall.is_within(&way, distance))
    }

    /// The point of the outlines that is nearest to `point`, if there are any.
    pub fn nearest(&self, point: Point) -> Option<Nearest> {
        let wall = self
            .index
            .nearest(point, f64::INFINITY, |_| true, |wall| self.wall(wall).distance_squared(point))
            .1?;
        let edge = self.wall(wall);
        let at = edge.nearest(point);
        let distance = (point - at).norm();
        let is_free = if self.is_degenerate(wall, distance) {
            self.is_free_by_ray(point)
        } else if at == edge.from {
            self.faces(wall, point)
        } else if at == edge.to {
            self.faces(self.next(wall), point)
        } else {
            edge.side(point) > 0.0
        };
        Some(Nearest { wall, at, clearance: if is_free || distance == 0.0 { distance } else { -distance } })
    }

    /// The nearest point of the walls that lies towards `side` of `point`, or square to it, and within `limit`.
    pub(crate) fn nearest_towards(&self, point: Point, side: Vector, limit: f64) -> Option<Point> {
        let reaches = |bounds: &Bounds| {
            side.dot(&(bounds.center() - point)) + side.abs().dot(&bounds.size()) / 2.0 >= 0.0
        };
        let nearest = |wall: u32| {
            let edge = self.wall(wall);
            let [from, to] = [edge.from, edge.to].map(|end| side.dot(&(end - point)));
            let part = match (from >= 0.0, to >= 0.0) {
                (true, true) => edge,
                (false, false) => return None,
                (is_first, _) => {
                    Edge::new(edge.at(from / (from - to)), if is_first { edge.from } else { edge.to })
                }
            };
            Some(part.nearest(point))
        };
        let measure = |wall| nearest(wall).map_or(f64::INFINITY, |nearest| (nearest - point).norm_squared());
        nearest(self.index.nearest(point, limit, reaches, measure).1?)
    }

    /// Whether a point that is nearest to this corner is on its free side.
    fn faces(&self, corner: u32, point: Point) -> bool {
        let (before, after) = (self.wall(self.previous(corner)), self.wall(corner));
        // Where an outline runs nearly straight, rounding can make a corner the nearest from either side.
        if before.step().dot(&after.step()) > 0.0 {
            before.side(point) / before.length() + after.side(point) / after.length() > 0.0
        } else {
            self.is_convex(corner)
        }
    }
}
