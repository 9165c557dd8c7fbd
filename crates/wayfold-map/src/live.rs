//! A field that changes.

use wayfold_geom::{Bounds, Point};

use crate::index::{Index, Node};
use crate::{
    Cell, Field, FieldBuilder, MAX_CORNERS, MAX_SPAN, MapError, Obstacle, OneWayZone, Raster, SpeedZone,
    Splice,
};

/// The numbers of removed corners are not used again. The field is rebuilt once they exceed both this count and the
/// corners in use.
const MOST_REMOVED: usize = 1 << 16;

/// How far round a change walls are redone, in the field's own units.
const MARGIN: f64 = 0.25;

/// Names an obstacle of a [`LiveField`] for as long as it is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObstacleId(u32);

/// A change to a [`LiveField`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change {
    /// Adds an obstacle, which gets the [next id](LiveField::next_id).
    Add(Obstacle),
    /// Moves or reshapes an obstacle.
    Replace(ObstacleId, Obstacle),
    /// Takes an obstacle away. What it overlapped stays.
    Remove(ObstacleId),
    /// Overwrites a part of the raster with a smaller one, whose first cell goes to this cell.
    Patch(Cell, Raster),
}

/// A [`Field`] with the parts that it was built from, so that a change redoes only the walls that it touches.
#[derive(Clone, Debug)]
pub struct LiveField {
    parts: FieldBuilder,
    is_removed: Vec<bool>,
    /// The obstacles' boxes, in the field's own coordinates.
    index: Index,
    field: Field,
    speed_zones: Vec<SpeedZone>,
    one_way: Vec<OneWayZone>,
}

impl std::ops::Deref for LiveField {
    type Target = Field;

    fn deref(&self) -> &Field {
        &self.field
    }
}

impl LiveField {
    /// Builds the field. The builder's obstacles get the first [ids](Self::obstacles), in their order.
    pub fn new(parts: FieldBuilder) -> Result<Self, MapError> {
        let (field, is_removed) = (parts.field()?, vec![false; parts.obstacles.len()]);
        let mut live = Self {
            parts,
            is_removed,
            index: Index::default(),
            field,
            speed_zones: Vec::new(),
            one_way: Vec::new(),
        };
        live.index_all();
        Ok(live)
    }

    /// The same map with these speed zones, which a navigator on it obeys.
    #[must_use]
    pub fn with_speed_zones(self, speed_zones: Vec<SpeedZone>) -> Self {
        Self { speed_zones, ..self }
    }

    /// See [`with_speed_zones`](Self::with_speed_zones).
    pub fn speed_zones(&self) -> &[SpeedZone] {
        &self.speed_zones
    }

    /// The same map with these one-way zones, which a navigator on it obeys.
    #[must_use]
    pub fn with_one_way(self, one_way: Vec<OneWayZone>) -> Self {
        Self { one_way, ..self }
    }

    /// See [`with_one_way`](Self::with_one_way).
    pub fn one_way(&self) -> &[OneWayZone] {
        &self.one_way
    }

    /// The field as it is now.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The obstacles that are there, with their ids.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        (0..).map(ObstacleId).zip(&self.parts.obstacles).filter(|(id, _)| !self.is_removed[id.0 as usize])
    }

    /// The id that the next obstacle to be added gets.
    pub fn next_id(&self) -> ObstacleId {
        ObstacleId(self.parts.obstacles.len() as u32)
    }

    /// Makes a change. On an error nothing changes.
    pub fn apply(&mut self, change: Change) -> Result<(), MapError> {
        self.apply_with_splices(change).map(drop)
    }

    /// As `apply`, and returns the splices, from which Wayfold's planners update their caches. `None` if the field was
    /// rebuilt.
    #[doc(hidden)]
    pub fn apply_with_splices(&mut self, change: Change) -> Result<Option<Vec<Splice>>, MapError> {
        match change {
            Change::Add(obstacle) => {
                let id = self.next_id();
                self.parts.obstacles.push(Obstacle::NOTHING);
                self.is_removed.push(false);
                self.replace(id, obstacle).inspect_err(|_| {
                    self.parts.obstacles.pop();
                    self.is_removed.pop();
                })
            }
            Change::Replace(id, obstacle) => self.replace(id, obstacle),
            Change::Remove(id) => {
                self.replace(id, Obstacle::NOTHING).inspect(|_| self.is_removed[id.0 as usize] = true)
            }
            Change::Patch(first, patch) => self.patch(first, &patch),
        }
    }

    fn replace(
        &mut self,
        ObstacleId(id): ObstacleId,
        new: Obstacle,
    ) -> Result<Option<Vec<Splice>>, MapError> {
        if self.is_removed.get(id as usize) != Some(&false) {
            return Err(MapError::NoSuchObstacle);
        }
        new.checked_bounds()?;
        let (before, after) = (self.area_of(&self.parts.obstacles[id as usize]), self.area_of(&new));
        let old = std::mem::replace(&mut self.parts.obstacles[id as usize], new);
        self.index.remove(before, id..id + 1);
        self.index.add(Vec::from_iter(self.leaf(id)));
        let are_close = before.grown(4.0 * MARGIN).overlaps(&after);
        let areas = if are_close { vec![before.union(&after)] } else { vec![before, after] };
        self.redo(&areas, |parts| parts.obstacles[id as usize] = old)
    }

    fn patch(&mut self, first: Cell, patch: &Raster) -> Result<Option<Vec<Splice>>, MapError> {
        let (raster, placed) = self.parts.raster.as_mut().ok_or(MapError::Patch)?;
        let old = raster.part(first, patch.width(), patch.height()).ok_or(MapError::Patch)?;
        raster.paste(first, patch);
        let corners = patch.bounds().corners().map(|corner| placed.to_world(corner + first.corner().coords));
        let area = self.area_round(corners);
        self.redo(&[area], |parts| parts.raster.iter_mut().for_each(|(raster, _)| raster.paste(first, &old)))
    }

    /// Rebuilds the walls in these areas from the parts. If that fails, `undo` puts the parts back.
    fn redo(
        &mut self,
        areas: &[Bounds],
        undo: impl FnOnce(&mut FieldBuilder),
    ) -> Result<Option<Vec<Splice>>, MapError> {
        let areas = areas.iter().filter(|area| !area.is_empty());
        let splices: Option<Vec<_>> = areas.map(|&area| self.splice(area)).collect();
        let walls = self.field.walls();
        if splices.is_some() && walls.removed <= walls.len().max(MOST_REMOVED) && walls.len() <= MAX_CORNERS {
            return Ok(splices);
        }
        let built = self.parts.field();
        let error = built.as_ref().err().cloned();
        self.field = built.or_else(|_| {
            undo(&mut self.parts);
            self.parts.field()
        })?;
        self.index_all();
        error.map_or(Ok(None), Err)
    }

    fn splice(&mut self, changed: Bounds) -> Option<Splice> {
        let around = changed.grown(2.0 * MARGIN);
        if around.min.coords.amax().max(around.max.coords.amax()) > MAX_SPAN / 2.0 {
            return None;
        }
        let near = self.index.leaves(|bounds| bounds.overlaps(&around)).flatten();
        let near: Vec<_> = near.map(|id| &self.parts.obstacles[id as usize]).collect();
        let new = self.parts.walls(self.field.frame(), &near, Some(around)).ok()?;
        // These irregular shares, which differ by axis, keep the box's border from passing exactly through corners.
        let shares = [[0.135_792, 0.271_828], [0.618_034, 0.414_214], [0.866_025, 0.793_701]];
        shares.into_iter().map(|share| Point::from(share).coords * MARGIN).find_map(|margin| {
            self.field.splice(Bounds { min: changed.min - margin, max: changed.max + margin }, &new)
        })
    }

    fn index_all(&mut self) {
        self.index = Index::new((0..self.next_id().0).filter_map(|id| self.leaf(id)).collect());
    }

    fn leaf(&self, id: u32) -> Option<Node> {
        let area = self.area_of(&self.parts.obstacles[id as usize]);
        (!area.is_empty()).then(|| Node::leaf(area, id..id + 1))
    }

    fn area_of(&self, obstacle: &Obstacle) -> Bounds {
        let bounds = obstacle.checked_bounds().ok().filter(|bounds| !bounds.is_empty());
        // A disc's polygon is slightly larger than the disc.
        bounds.map_or(Bounds::EMPTY, |bounds| {
            self.area_round(bounds.grown(2e-4 + 2e-5 * bounds.span()).corners())
        })
    }

    fn area_round(&self, corners: [Point; 4]) -> Bounds {
        Bounds::around(corners.map(|corner| self.field.frame().to_field(corner)))
    }
}
