//! A map that changes, and the routers for it.

use grid_planner::{
    Cell, Field, FieldBuilder, LiveField, MapError, Method, Obstacle, ObstacleId, OneWayZone, RadiusError,
    Raster, Robot, Site, Smoothing, SpeedLimit, SpeedZone, Workspace,
};
use wayfold_formats::{Map, MapOptions, ReadError, Source};

use super::Router;

/// A [`Map`] that can be changed. What its routers work out is kept here, as far as a change leaves it true.
///
/// A router stays with the map as it was when the router was made. Drop it before a change, or its work is lost.
/// Obstacles and zones are given on the plane of the map's field.
#[derive(Debug)]
pub struct LiveMap {
    map: Map,
    workspace: Workspace,
}

impl LiveMap {
    /// A map in plain metres.
    pub fn new(parts: FieldBuilder) -> Result<Self, MapError> {
        let workspace = Workspace::new(parts)?;
        Ok(Self { map: workspace.field().clone().into(), workspace })
    }

    /// As [`Map::read`].
    pub fn read(source: impl Into<Source>, options: &MapOptions) -> Result<Self, ReadError> {
        Map::read_with_live(source, options).map(|(map, live)| Self { map, workspace: live.into() })
    }

    /// As it is now.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// A copy for a navigator.
    pub fn live_field(&self) -> LiveField {
        let Map { speed_zones, one_way, .. } = self.map.clone();
        self.workspace.live_field().clone().with_speed_zones(speed_zones).with_one_way(one_way)
    }

    /// As [`Router::new`].
    pub fn router(&self, radius: f64, method: Method) -> Result<Router, RadiusError> {
        Ok(Router::of_disc(&self.map, self.workspace.planner(radius)?.with_method(method), radius))
    }

    /// As [`Router::for_robot`].
    pub fn router_for(&self, robot: &Robot, method: Method, smoothing: Smoothing) -> Router {
        let planner = self.workspace.drive_planner_with(Site::from(&self.map), robot);
        Router::of_body(&self.map, planner.with_method(method), robot, smoothing)
    }

    /// Adds all these obstacles, or on an error none.
    pub fn add_all(&mut self, obstacles: Vec<Obstacle>) -> Result<Vec<ObstacleId>, MapError> {
        self.change(|workspace| {
            let mut ids = Vec::new();
            let added = obstacles.into_iter().try_for_each(|it| workspace.add(it).map(|id| ids.push(id)));
            if added.is_err() {
                ids.iter().try_for_each(|&id| workspace.remove(id))?;
            }
            added.map(|()| ids)
        })
    }

    /// Takes an obstacle away.
    pub fn remove(&mut self, id: ObstacleId) -> Result<(), MapError> {
        self.change(|workspace| workspace.remove(id))
    }

    /// As [`Workspace::patch`].
    pub fn patch(&mut self, first: Cell, patch: Raster) -> Result<(), MapError> {
        self.change(|workspace| workspace.patch(first, patch))
    }

    /// Adds a speed zone. One that allows no speed is an obstacle.
    pub fn limit_speed(&mut self, area: Vec<Obstacle>, limit: SpeedLimit) -> Result<(), MapError> {
        if limit.speed(1.0) <= 0.0 {
            return self.add_all(area).map(drop);
        }
        Field::builder()
            .obstacles(area)
            .build()
            .map(|area| self.map.speed_zones.push(SpeedZone { area, limit }))
    }

    /// Adds a one-way zone. `direction` is in radians, against the map's own axes.
    pub fn make_one_way(&mut self, area: Vec<Obstacle>, direction: f64) -> Result<(), MapError> {
        let area = Field::builder().obstacles(area).build()?;
        let direction = self.map.coordinates.heading_to_plane(area.bounds().center(), direction);
        self.map.one_way.push(OneWayZone { area, direction });
        Ok(())
    }

    fn change<T>(
        &mut self,
        change: impl FnOnce(&mut Workspace) -> Result<T, MapError>,
    ) -> Result<T, MapError> {
        // A field that is shared would have to be copied.
        self.map.set_field(Field::builder().build()?);
        let result = change(&mut self.workspace);
        self.map.set_field(self.workspace.field().clone());
        result
    }
}

#[test]
fn a_new_router_sees_each_change_and_an_old_one_none() {
    use grid_planner::Point;
    let mut site = LiveMap::new(Field::builder()).unwrap();
    let length =
        |router: &Router| router.plan(&[Point::origin(), Point::new(8.0, 0.0)]).unwrap().length().unwrap();
    let router = |site: &LiveMap| site.router(0.0, Method::Shortest).unwrap();
    let (old, wall) = (router(&site), Obstacle::Line(vec![Point::new(4.0, -3.0), Point::new(4.0, 3.0)]));
    let bad = Obstacle::Disc { center: Point::origin(), radius: f64::NAN };
    assert!(site.add_all(vec![wall.clone(), bad]).is_err());
    assert_eq!(length(&router(&site)), 8.0);
    let ids = site.add_all(vec![wall]).unwrap();
    assert!((length(&router(&site)) - 10.0).abs() < 1e-4 && length(&old) == 8.0);
    site.remove(ids[0]).unwrap();
    assert_eq!(length(&router(&site)), 8.0);
}
