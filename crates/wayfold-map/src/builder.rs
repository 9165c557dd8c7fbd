//! Building a field from any mix of a raster, obstacles, masks and a boundary.

use wayfold_geom::{Bounds, Point};

use crate::boundary::Boundary;
use crate::merge::Area;
use crate::outlines::Outlines;
use crate::seams::{breaks, seams};
use crate::{
    Field, Frame, MAX_CORNERS, MAX_SPAN, MapError, Obstacle, Polygon, Raster, SEAM, Walls, contour, isolated,
};

/// Collects the parts of a [`Field`]. With neither a raster nor a boundary the field has no edge.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct FieldBuilder {
    pub(crate) raster: Option<(Raster, Frame)>,
    pub(crate) obstacles: Vec<Obstacle>,
    masks: Vec<(Raster, Frame)>,
    boundary: Option<Vec<Polygon>>,
    /// In metres; 0 unless it was set.
    seam: f64,
}

impl Field {
    /// Begins a field of polygons, discs and lines, with or without a raster under them.
    pub fn builder() -> FieldBuilder {
        FieldBuilder::default()
    }

    /// The same field with more obstacles. It takes as long as merging all the outlines; a [`LiveField`](crate::LiveField)
    /// is for many small changes.
    pub fn with_obstacles(&self, obstacles: &[Obstacle]) -> Result<Self, MapError> {
        let (walls, mut blocked) = (self.walls(), Area::default());
        for obstacle in obstacles {
            obstacle.checked_bounds().and_then(|_| blocked.add_obstacle(obstacle, self.frame()))?;
        }
        let free = Area::of_rings(walls.outlines().map(|corners| corners.map(|it| walls.corner(it))));
        let free = if walls.encloses_free_space {
            free.without(&blocked)
        } else {
            blocked.add(free.reversed());
            blocked.merged().reversed()
        };
        Ok(self.with_walls(Walls::new(free.without_slivers(SEAM)?.outlines())?))
    }
}

impl FieldBuilder {
    /// Sets the raster, and where it lies. Its blocked cells and all outside it are obstacles.
    pub fn raster(mut self, raster: Raster, frame: Frame) -> Self {
        self.raster = Some((raster, frame));
        self
    }

    /// Adds an obstacle.
    pub fn obstacle(self, obstacle: Obstacle) -> Self {
        self.obstacles([obstacle])
    }

    /// Adds several obstacles.
    pub fn obstacles(mut self, obstacles: impl IntoIterator<Item = Obstacle>) -> Self {
        if self.obstacles.is_empty() {
            // This takes over a vector's memory, where extending would copy it.
            self.obstacles = obstacles.into_iter().collect();
        } else {
            self.obstacles.extend(obstacles);
        }
        self
    }

    /// Adds the blocked cells of a raster as obstacles. It may lie anywhere, and forbids nothing outside itself.
    pub fn mask(mut self, raster: Raster, frame: Frame) -> Self {
        self.masks.push((raster, frame));
        self
    }

    /// Sets the site's boundary: all that is outside these polygons is an obstacle.
    pub fn boundary(mut self, polygons: impl IntoIterator<Item = Polygon>) -> Self {
        self.boundary = Some(polygons.into_iter().collect());
        self
    }

    /// Closes gaps under this many metres, for shapes that are less exact than [`SEAM`]. At most a thousandth of the
    /// field's unit counts.
    pub fn seam(self, width: f64) -> Self {
        Self { seam: width, ..self }
    }

    /// Checks every number and merges the parts.
    pub fn build(self) -> Result<Field, MapError> {
        let Some((raster, frame)) = self.bare_raster(self.obstacles.is_empty()) else { return self.field() };
        let (frame, outlines, edge) = (*frame, contour::trace(raster)?, raster.bounds());
        // A large raster need not be held beside the walls' indexes.
        drop(self);
        Field::of_cells(frame, outlines, edge)
    }

    pub(crate) fn field(&self) -> Result<Field, MapError> {
        let obstacles: Vec<_> =
            self.obstacles.iter().filter(|obstacle| **obstacle != Obstacle::NOTHING).collect();
        if let Some((raster, frame)) = self.bare_raster(obstacles.is_empty()) {
            return Field::from_raster(raster, *frame);
        }
        let frame = self.centered_frame()?;
        let site = self.site(&frame)?.map(|site| Walls::new(site.outlines())).transpose()?;
        Ok(Field::new(frame, self.walls(&frame, &obstacles, None)?, site))
    }

    fn bare_raster(&self, has_no_obstacles: bool) -> Option<&(Raster, Frame)> {
        self.raster.as_ref().filter(|_| has_no_obstacles && self.masks.is_empty() && self.boundary.is_none())
    }

    /// The walls round these obstacles and all the other parts. With `within`, they are right only there.
    pub(crate) fn walls(
        &self,
        frame: &Frame,
        obstacles: &[&Obstacle],
        within: Option<Bounds>,
    ) -> Result<Walls, MapError> {
        if let Some(cells) = self.bare_raster(obstacles.is_empty()).filter(|(_, placed)| placed == frame) {
            return Walls::new(trace(cells, CellKind::Free, frame, within)?);
        }
        let (mut isolated, rest) = isolated::partition(obstacles, frame);
        let (mut blocked, seam) = (Area::default(), self.seam_in(frame));
        rest.into_iter().try_for_each(|obstacle| blocked.add_obstacle(obstacle, frame))?;
        for mask in &self.masks {
            trace(mask, CellKind::Blocked, frame, within)?.iter().for_each(|ring| blocked.add_ring(ring));
        }
        let boundary = self.boundary_in(frame, within)?;
        boundary.iter().flat_map(|boundary| &boundary.slits).for_each(|&slit| blocked.add_thin_wall(slit));
        let free_cells =
            self.raster.as_ref().map(|cells| trace(cells, CellKind::Free, frame, within)).transpose()?;
        let floor = within_boundary(free_cells.map(|free| Area::of_rings(free.iter())), boundary);
        let outlines_round = |blocked: &Area| {
            let free = floor.as_ref().map_or_else(|| blocked.merged().reversed(), |f| f.without(blocked));
            free.without_slivers(seam).map(|free| free.outlines())
        };

        let mut outlines = outlines_round(&blocked)?;
        let mut walls = Walls::new(outlines.clone())?;
        let touching: Vec<_> =
            isolated.extract_if(.., |(_, area)| walls.in_box(*area).next().is_some()).collect();
        if !touching.is_empty() {
            touching.into_iter().try_for_each(|(obstacle, _)| blocked.add_obstacle(obstacle, frame))?;
            outlines = outlines_round(&blocked)?;
            walls = Walls::new(outlines.clone())?;
        }
        let mut gaps = seams(&walls, seam);
        for is_last in [false, true] {
            if gaps.is_empty() {
                break;
            }
            gaps.iter().for_each(|&gap| blocked.add_thin_wall(gap));
            outlines = outlines_round(&blocked)?;
            walls = Walls::new(outlines.clone())?;
            gaps = if is_last { Vec::new() } else { breaks(&walls, &gaps, seam) };
        }
        if isolated.is_empty() {
            return checked(outlines.places.len()).map(|()| walls);
        }
        for (obstacle, area) in isolated {
            if walls.nearest(area.min).map_or(floor.is_none(), |nearest| nearest.clearance > 0.0) {
                outlines.push(isolated::outline(obstacle, frame).unwrap_or_default());
            }
        }
        checked(outlines.places.len()).and_then(|()| Walls::new(outlines))
    }

    fn centered_frame(&self) -> Result<Frame, MapError> {
        let mut bounds = Bounds::around(self.raster.iter().chain(&self.masks).flat_map(corners));
        for obstacle in &self.obstacles {
            bounds = bounds.union(&obstacle.checked_bounds()?);
        }
        for polygon in self.boundary.iter().flatten() {
            bounds = bounds.union(&polygon.checked_bounds()?);
        }
        if bounds.is_empty() {
            Ok(Frame::IDENTITY)
        } else if bounds.span() > MAX_SPAN {
            Err(MapError::Span(bounds.span()))
        } else {
            Ok(Frame::at(bounds.center().map(f64::round)))
        }
    }

    /// The area inside the field's edge; `None` if the field is unbounded.
    fn site(&self, frame: &Frame) -> Result<Option<Area>, MapError> {
        let on_raster = self
            .raster
            .as_ref()
            .map(|cells| Area::of_rings([corners(cells).map(|point| frame.to_field(point))]));
        match within_boundary(on_raster, self.boundary_in(frame, Some(Bounds::EMPTY))?) {
            Some(site) if site.is_empty() => Err(MapError::EmptyBoundary),
            site => Ok(site),
        }
    }

    fn boundary_in(&self, frame: &Frame, within: Option<Bounds>) -> Result<Option<Boundary>, MapError> {
        self.boundary
            .as_ref()
            .map(|parts| Boundary::new(parts, frame, self.seam_in(frame), within))
            .transpose()
    }

    fn seam_in(&self, frame: &Frame) -> f64 {
        SEAM.max(self.seam / frame.scale()).min(isolated::APART / 10.0)
    }
}

fn within_boundary(area: Option<Area>, boundary: Option<Boundary>) -> Option<Area> {
    let Some(Boundary { site, .. }) = boundary else { return area };
    Some(area.map(|area| area.within(&site)).unwrap_or(site))
}

fn checked(corners: u32) -> Result<(), MapError> {
    if corners as usize > MAX_CORNERS { Err(MapError::Corners(corners as usize)) } else { Ok(()) }
}

fn corners((raster, placed): &(Raster, Frame)) -> [Point; 4] {
    raster.bounds().corners().map(|corner| placed.to_world(corner))
}

#[derive(PartialEq)]
enum CellKind {
    Free,
    Blocked,
}

/// The outlines of a raster's free or blocked cells in a field's coordinates: of all, or of those round an area.
fn trace(
    (raster, placed): &(Raster, Frame),
    kind: CellKind,
    frame: &Frame,
    within: Option<Bounds>,
) -> Result<Outlines, MapError> {
    let convert =
        |from: &Frame, to: &Frame, point| if from == to { point } else { to.to_field(from.to_world(point)) };
    let window = within.and_then(|area| {
        raster.window(Bounds::around(area.corners().map(|corner| convert(frame, placed, corner))))
    });
    let (raster, first) =
        window.as_ref().map_or((raster, Point::origin()), |(part, first)| (part, first.corner()));
    let outlines =
        if kind == CellKind::Free { contour::trace(raster)? } else { contour::trace(&raster.inverted())? };
    Ok(outlines.iter().map(|ring| ring.map(|point| convert(placed, frame, point + first.coords))).collect())
}
