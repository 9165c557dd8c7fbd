//! The obstacle field, and its queries in world coordinates.

use std::sync::Arc;

use wayfold_geom::{Bounds, Edge, Point, Vector};

use crate::frame::MAX_COORDINATE;
use crate::outlines::Outlines;
use crate::{Frame, MAX_SPAN, MapError, Raster, SEAM, Splice, Walls, contour};

/// The map as planners see it: the outlines of the obstacles, with a spatial index. One field serves robots of every size.
///
/// Clones share the outlines, so a clone is as cheap as that of an [`Arc`].
#[doc(alias = "costmap", alias = "map", alias = "environment")]
#[derive(Clone, Debug)]
pub struct Field {
    frame: Frame,
    walls: Arc<Walls>,
    /// The edge of the map, if it has one.
    site: Option<Arc<Walls>>,
}

impl Field {
    /// The field whose obstacles are a raster's blocked cells and all outside it.
    pub fn from_raster(raster: &Raster, frame: Frame) -> Result<Self, MapError> {
        Self::of_cells(frame, contour::trace(raster)?, raster.bounds())
    }

    pub(crate) fn of_cells(frame: Frame, outlines: Outlines, edge: Bounds) -> Result<Self, MapError> {
        Ok(Self::new(frame, Walls::new(outlines)?, Some(Walls::new(Outlines::from_iter([edge.corners()]))?)))
    }

    pub(crate) fn new(frame: Frame, mut walls: Walls, site: Option<Walls>) -> Self {
        // Even if nothing is free now, a change may free something.
        walls.encloses_free_space |= site.is_some();
        Self { frame, walls: walls.into(), site: site.map(Arc::new) }
    }

    pub(crate) fn with_walls(&self, mut walls: Walls) -> Self {
        walls.encloses_free_space |= self.site.is_some();
        Self { walls: walls.into(), ..self.clone() }
    }

    pub(crate) fn splice(&mut self, area: Bounds, new: &Walls) -> Option<Splice> {
        Arc::make_mut(&mut self.walls).splice(area, new)
    }

    /// Whether the field has an edge, outside which all is blocked.
    pub fn is_bounded(&self) -> bool {
        self.site.is_some()
    }

    /// Whether `point` is on the map, free or not. One without an edge reaches [`MAX_SPAN`] from the
    /// middle of its obstacles.
    pub fn covers(&self, point: Point) -> bool {
        let point = self.frame.to_field(point);
        point.coords.norm() <= if self.walls.is_empty() { MAX_COORDINATE } else { MAX_SPAN }
            && self.site.as_ref().is_none_or(|site| site.nearest(point).is_some_and(|n| n.clearance > -SEAM))
    }

    /// The box round the map's edge, or round its obstacles if it has no edge.
    pub fn bounds(&self) -> Bounds {
        let walls = self.site.as_ref().unwrap_or(&self.walls);
        Bounds::around(walls.corners().map(|corner| self.frame.to_world(walls.corner(corner))))
    }

    /// The outlines of the free space, which is on their left. A route's `Pass` names an obstacle by its index in this
    /// list.
    pub fn outlines(&self) -> impl Iterator<Item = Vec<Point>> {
        self.walls
            .outlines()
            .map(|corners| corners.map(|i| self.frame.to_world(self.walls.corner(i))).collect())
    }

    /// The distance from `point` to the nearest obstacle; inside one, minus the distance to its outline.
    pub fn clearance(&self, point: Point) -> f64 {
        match self.walls.nearest(self.frame.to_field(point)) {
            Some(nearest) => nearest.clearance * self.frame.scale(),
            None if self.is_bounded() => f64::NEG_INFINITY,
            None => f64::INFINITY,
        }
    }

    /// The nearest point of an obstacle in the half of the plane that lies towards `side` of `point`, within `limit`.
    pub fn nearest_towards(&self, point: Point, side: Vector, limit: f64) -> Option<Point> {
        let frame = &self.frame;
        let nearest = self.walls.nearest_towards(
            frame.to_field(point),
            frame.turn_to_field(side),
            limit / frame.scale(),
        );
        nearest.map(|nearest| frame.to_world(nearest))
    }

    /// Whether a disc can move straight between two points. It may touch obstacles; a point may not.
    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        self.misses_outlines(from, to, radius) && self.clearance(from) > 0.0
    }

    /// As [`is_clear`](Self::is_clear), but quicker, for a start that is known not to be inside an obstacle.
    pub fn misses_outlines(&self, from: Point, to: Point, radius: f64) -> bool {
        let way = Edge::new(self.frame.to_field(from), self.frame.to_field(to));
        self.walls.is_clear(way, (radius / self.frame.scale()).max(SEAM / 4.0))
    }

    /// Where the field's own coordinates lie in the world.
    #[inline]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The number of corners of all the outlines.
    pub fn corner_count(&self) -> usize {
        self.walls.len()
    }

    /// The edges of the outlines whose boxes overlap `area`, and perhaps some others. The free space is on their left.
    pub fn edges_in(&self, area: Bounds) -> impl Iterator<Item = Edge> {
        let in_field = Bounds::around(area.corners().map(|corner| self.frame.to_field(corner)));
        let to_world = |edge: Edge| Edge::new(self.frame.to_world(edge.from), self.frame.to_world(edge.to));
        self.walls.in_box(in_field).map(move |(_, edge)| to_world(edge))
    }

    /// The outlines in the field's own coordinates. It is for Wayfold's planners, and may change in any release.
    #[doc(hidden)]
    #[inline]
    pub fn walls(&self) -> &Arc<Walls> {
        &self.walls
    }
}
