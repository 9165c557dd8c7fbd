//! A field that changes, with what has been worked out about it for each size of robot.

use wayfold_map::{Cell, Change, Field, FieldBuilder, LiveField, MapError, Obstacle, ObstacleId, Raster};

use crate::pool::PlannerPool;
use crate::{DrivePlanner, Planner, RadiusError, Robot, Site};

/// A field that changes, for robots of any number of sizes. A change redoes only what it touches, and every planner
/// then answers as one on a fresh field would. On an error nothing changes.
///
/// A planner goes on with the field that it was made for. Drop it before a change: while it lives, the change has to
/// copy the field, and to discard what was computed for its radius.
///
/// ```
/// use grid_planner::{Field, Obstacle, Point, Workspace};
///
/// let (from, to) = (Point::new(0.0, 0.0), Point::new(10.0, 0.0));
/// let mut hall = Workspace::new(Field::builder())?;
/// let pallet = hall.add(Obstacle::rectangle(Point::new(4.0, -1.0), Point::new(6.0, 1.0)))?;
/// assert!(hall.planner(0.5)?.route(from, to)?.length() > 10.5);
///
/// hall.replace(pallet, Obstacle::rectangle(Point::new(4.0, 2.0), Point::new(6.0, 4.0)))?;
/// assert_eq!(hall.planner(0.5)?.route(from, to)?.length(), 10.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Workspace {
    live: LiveField,
    pool: PlannerPool,
}

impl Workspace {
    /// Builds the field, and keeps its parts.
    pub fn new(parts: FieldBuilder) -> Result<Self, MapError> {
        LiveField::new(parts).map(Self::from)
    }

    /// The field as it is now.
    pub fn field(&self) -> &Field {
        self.live.field()
    }

    /// The field with its parts, as a navigator takes it.
    pub fn live_field(&self) -> &LiveField {
        &self.live
    }

    /// The obstacles that are there, with their ids. Those of the builder come first, in their order.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.live.obstacles()
    }

    /// A planner for a disc of this radius. It costs nothing to make: what it works out or prepares is kept here, for
    /// the next one of the same radius.
    pub fn planner(&self, radius: f64) -> Result<Planner, RadiusError> {
        self.pool.planner(self.field(), radius)
    }

    /// A planner for a robot's body. The taut routes that guide it keep their work here, as [`Self::planner`] does.
    pub fn drive_planner(&self, robot: &Robot) -> DrivePlanner {
        let (speed_zones, one_way) = (self.live.speed_zones().to_vec(), self.live.one_way().to_vec());
        let site = Site { speed_zones, one_way, ..Site::new(self.field()) };
        DrivePlanner::with_pool(site, robot, self.pool.clone())
    }

    /// The same with the zones of `rules` in place of this workspace's. The field is still this one.
    pub fn drive_planner_with(&self, rules: Site, robot: &Robot) -> DrivePlanner {
        DrivePlanner::with_pool(Site { field: self.field().clone(), ..rules }, robot, self.pool.clone())
    }

    /// Frees what is kept for one radius.
    pub fn forget(&mut self, radius: f64) {
        self.pool.forget(radius);
    }

    /// Adds an obstacle.
    pub fn add(&mut self, obstacle: Obstacle) -> Result<ObstacleId, MapError> {
        let id = self.live.next_id();
        self.apply(Change::Add(obstacle)).map(|()| id)
    }

    /// Moves or reshapes an obstacle.
    pub fn replace(&mut self, id: ObstacleId, obstacle: Obstacle) -> Result<(), MapError> {
        self.apply(Change::Replace(id, obstacle))
    }

    /// Takes an obstacle away. What it overlapped stays.
    pub fn remove(&mut self, id: ObstacleId) -> Result<(), MapError> {
        self.apply(Change::Remove(id))
    }

    /// Overwrites a part of the raster with a smaller one, whose first cell goes to `first`.
    pub fn patch(&mut self, first: Cell, patch: Raster) -> Result<(), MapError> {
        self.apply(Change::Patch(first, patch))
    }

    fn apply(&mut self, change: Change) -> Result<(), MapError> {
        let result = self.live.apply_with_splices(change);
        // Only the errors of size come after the walls were rebuilt, so only they make the caches stale.
        let splices = match &result {
            Ok(splices) => splices.as_deref(),
            Err(MapError::Corners(_) | MapError::Memory(_) | MapError::Span(_)) => None,
            Err(_) => Some(&[][..]),
        };
        self.pool.update(self.live.field(), splices);
        result.map(drop)
    }
}

impl From<LiveField> for Workspace {
    fn from(live: LiveField) -> Self {
        Self { live, pool: PlannerPool::default() }
    }
}

/// A clone has the same field, and has worked nothing out yet.
impl Clone for Workspace {
    fn clone(&self) -> Self {
        self.live.clone().into()
    }
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Workspace")
            .field("corners", &self.field().corner_count())
            .finish_non_exhaustive()
    }
}
