//! `wayfold.Map`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use grid_planner::{
    Cell, Field, Frame, LiveField, MapError, Obstacle, ObstacleId, Point, Raster, SpeedLimit,
};
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use wayfold::plan::{LiveMap, Method};
use wayfold::{Graded, MapOptions, Source, Unit, Unknown};
use wayfold_formats::{Coordinates, SpeedMask, SpeedUnit, read_obstacles};

use crate::convert::{self, Object, choice, helper, locked, readable, refusal, size};
use crate::routes::Setting;

const UNITS: &[(&str, Unit)] =
    &[("metres", Unit::Metres), ("feet", Unit::Feet), ("us-feet", Unit::UsFeet), ("degrees", Unit::Degrees)];

/// Obstacles and zones. Make one with `Map.read`, `Map.from_array` or `Map.from_shapes`.
///
/// It can be changed. Its planners and navigators follow each change, and keep the work that the change did not touch.
#[pyclass(module = "wayfold", frozen)]
pub struct Map {
    pub name: String,
    state: Mutex<State>,
}

/// Something that was made from the map as it is now. A change empties it.
pub trait Stale: Send + Sync {
    fn clear(&self);
}

impl<T: Send> Stale for Mutex<Option<T>> {
    fn clear(&self) {
        *locked(self) = None;
    }
}

struct State {
    live: LiveMap,
    /// Each shape that was added may be several obstacles.
    added: BTreeMap<u64, Vec<ObstacleId>>,
    last_id: u64,
    for_navigators: Option<Arc<LiveField>>,
    dependants: Vec<Weak<dyn Stale>>,
}

impl Map {
    fn new(name: &str, live: LiveMap) -> Self {
        let state =
            State { live, added: BTreeMap::new(), last_id: 0, for_navigators: None, dependants: Vec::new() };
        Self { name: name.to_owned(), state: Mutex::new(state) }
    }

    /// Looks at the map, which does not change meanwhile.
    pub fn with<T>(&self, look: impl FnOnce(&LiveMap) -> T) -> T {
        look(&locked(&self.state).live)
    }

    /// As it is now.
    pub fn snapshot(&self) -> wayfold::Map {
        self.with(|live| live.map().clone())
    }

    /// The same one until the map changes.
    pub fn for_navigators(&self) -> Arc<LiveField> {
        let State { live, for_navigators, .. } = &mut *locked(&self.state);
        for_navigators.get_or_insert_with(|| live.live_field().into()).clone()
    }

    pub fn clear_on_change(&self, dependant: Weak<dyn Stale>) {
        let dependants = &mut locked(&self.state).dependants;
        dependants.retain(|it| it.strong_count() > 0);
        dependants.push(dependant);
    }

    fn change<T: Send>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut State) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let state = &mut *locked(&self.state);
            // A planner that still shared the old work would keep it from being updated in place.
            state.dependants.iter().filter_map(Weak::upgrade).for_each(|dependant| dependant.clear());
            state.for_navigators = None;
            change(state)
        })
    }

    fn coordinates(&self) -> Coordinates {
        self.with(|live| live.map().coordinates.clone())
    }

    /// On the field's plane.
    fn obstacles(&self, shape: &Object<'_>, radius: Option<f64>) -> PyResult<Vec<Obstacle>> {
        let coordinates = self.coordinates();
        if let Some(radius) = radius {
            let center = on_plane(&coordinates, convert::stop("a disc's centre", shape)?.position)?;
            return Ok(vec![Obstacle::Disc { center, radius: size("radius", radius)? }]);
        }
        read_obstacles(geojson("shape", shape)?, &coordinates).map_err(refusal)
    }

    fn setting(&self) -> Setting {
        Setting {
            name: self.name.clone(),
            map: self.snapshot(),
            radius: 0.0,
            robot: None,
            method: Method::Shortest,
        }
    }
}

impl State {
    fn add(&mut self, obstacles: Vec<Obstacle>) -> PyResult<Vec<ObstacleId>> {
        self.live.add_all(obstacles).map_err(refusal)
    }

    fn take(&mut self, id: u64) -> PyResult<Vec<ObstacleId>> {
        self.added.remove(&id).ok_or_else(|| PyKeyError::new_err(format!("no obstacle has the id {id}")))
    }

    fn remove(&mut self, ids: Vec<ObstacleId>) -> PyResult<()> {
        ids.into_iter().try_for_each(|id| self.live.remove(id)).map_err(refusal)
    }
}

#[pymethods]
impl Map {
    /// Reads a ROS .yaml with its image, a Moving AI .map, a .geojson or a scene's .toml.
    ///
    /// `unknown` and `graded` are "blocked" or "free". `boundary` is a GeoJSON file, and `keepout` and `speed_zones` are
    /// Nav2's masks. `unit` is for GeoJSON that names none: "metres", "feet", "us-feet" or "degrees".
    #[staticmethod]
    #[pyo3(signature = (path, *, unknown = "blocked", graded = "blocked", boundary = None, unit = None, keepout = None,
        speed_zones = None, speed_base = 100.0, speed_multiplier = -1.0, speed_unit = "percent"))]
    #[pyo3(
        text_signature = "(path, *, unknown='blocked', graded='blocked', boundary=None, unit=None, keepout=None, \
        speed_zones=None, speed_base=100.0, speed_multiplier=-1.0, speed_unit='percent')"
    )]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        unknown: &str,
        graded: &str,
        boundary: Option<PathBuf>,
        unit: Option<&str>,
        keepout: Option<PathBuf>,
        speed_zones: Option<PathBuf>,
        speed_base: f64,
        speed_multiplier: f64,
        speed_unit: &str,
    ) -> PyResult<Self> {
        let speeds = [("percent", SpeedUnit::Percent), ("m/s", SpeedUnit::MetresASecond)];
        let (speed_unit, path) = (choice("speed_unit", speed_unit, &speeds)?, readable(py, path)?);
        if !(speed_base + speed_multiplier).is_finite() {
            return Err(refusal("speed_base and speed_multiplier must be finite"));
        }
        let mask =
            |path| SpeedMask { path, base: speed_base, multiplier: speed_multiplier, unit: speed_unit };
        let options = MapOptions {
            unknown: choice("unknown", unknown, &[("blocked", Unknown::Blocked), ("free", Unknown::Free)])?,
            graded: choice("graded", graded, &[("blocked", Graded::Blocked), ("free", Graded::Free)])?,
            boundary,
            unit: unit.map(|unit| choice("unit", unit, UNITS)).transpose()?,
            keepout,
            speed_mask: speed_zones.map(mask),
            ..MapOptions::default()
        };
        let live = py.detach(|| LiveMap::read(&path, &options)).map_err(|error| {
            refusal(format_args!(
                "{error}{}",
                if error.wants_unit() { "; if you know the unit, give `unit`" } else { "" }
            ))
        })?;
        Ok(Self::new(&path.file_name().unwrap_or_default().to_string_lossy(), live))
    }

    /// A map of cells, from an array that is True (or 1) where they are blocked. All outside it is blocked too.
    ///
    /// `blocked[row, column]` is the square from `x = column` to `column + 1` and from `y = row` to `row + 1`, times
    /// `resolution`. So y grows with the row, as in ROS's OccupancyGrid; turn an image over with `blocked[::-1]`.
    /// `origin` is the outer corner of the first cell: `(x, y)`, or `(x, y, heading)` of the rows.
    #[staticmethod]
    #[pyo3(signature = (blocked, resolution = 1.0, origin = None))]
    fn from_array(
        py: Python<'_>,
        blocked: &Object<'_>,
        resolution: f64,
        origin: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let origin = origin.map_or(Ok(Point::origin().into()), |origin| convert::stop("origin", origin))?;
        let frame =
            Frame::new(origin.position, origin.heading.unwrap_or(0.0), resolution).map_err(refusal)?;
        let parts = Field::builder().raster(raster(blocked)?, frame);
        Ok(Self::new("Array", py.detach(|| LiveMap::new(parts)).map_err(refusal)?))
    }

    /// A map whose obstacles are shapes: anything with `__geo_interface__` (Shapely, GeoPandas), GeoJSON as a dict, rows
    /// of a polygon's corners, or a list of those. With a `boundary`, all outside it is blocked.
    ///
    /// The `unit` is by default that of their `crs`, or else metres. With degrees, places are `(longitude, latitude)`, and sizes are still in metres.
    #[staticmethod]
    #[pyo3(signature = (obstacles, *, boundary = None, unit = None))]
    fn from_shapes(
        py: Python<'_>,
        obstacles: &Object<'_>,
        boundary: Option<&Object<'_>>,
        unit: Option<&str>,
    ) -> PyResult<Self> {
        const BOUNDARY: &str = "boundary.geojson";
        let has_crs: bool = helper(py, "has_crs", (obstacles,))?.extract()?;
        let options = MapOptions {
            unit: unit
                .or((!has_crs).then_some("metres"))
                .map(|unit| choice("unit", unit, UNITS))
                .transpose()?,
            boundary: boundary.map(|_| BOUNDARY.into()),
            ..MapOptions::default()
        };
        let mut source = geojson("obstacles", obstacles)?;
        if let Some(boundary) = boundary {
            source = source
                .with_file(BOUNDARY, helper(py, "as_geojson", ("boundary", boundary))?.extract::<String>()?);
        }
        Ok(Self::new("Shapes", py.detach(|| LiveMap::read(source, &options)).map_err(refusal)?))
    }

    /// Adds an obstacle, and returns its id. It is a shape as for `from_shapes`, or with `radius` a disc's centre.
    #[pyo3(signature = (shape, *, radius = None))]
    fn add(&self, py: Python<'_>, shape: &Object<'_>, radius: Option<f64>) -> PyResult<u64> {
        let obstacles = self.obstacles(shape, radius)?;
        self.change(py, |state| {
            let ids = state.add(obstacles)?;
            state.last_id += 1;
            state.added.insert(state.last_id, ids);
            Ok(state.last_id)
        })
    }

    /// Moves or reshapes an obstacle that was added.
    #[pyo3(signature = (id, shape, *, radius = None))]
    fn replace(&self, py: Python<'_>, id: u64, shape: &Object<'_>, radius: Option<f64>) -> PyResult<()> {
        let obstacles = self.obstacles(shape, radius)?;
        self.change(py, |state| {
            let old = state.take(id)?;
            // The new one comes first, so that the old one stays if the new one is refused.
            let new = state.add(obstacles).inspect_err(|_| drop(state.added.insert(id, old.clone())))?;
            state.added.insert(id, new);
            state.remove(old)
        })
    }

    /// Takes away an obstacle that was added.
    fn remove(&self, py: Python<'_>, id: u64) -> PyResult<()> {
        self.change(py, |state| state.take(id).and_then(|ids| state.remove(ids)))
    }

    /// Overwrites some cells, as `cells[row:, column:] = blocked` would. Rows count as y grows.
    fn patch(&self, py: Python<'_>, row: usize, column: usize, blocked: &Object<'_>) -> PyResult<()> {
        let patch = raster(blocked)?;
        self.change(py, |state| state.live.patch(Cell { column, row }, patch).map_err(refusal))
    }

    /// Keeps robots to `max_speed`, in metres a second, while any part of them is in a shape.
    #[pyo3(signature = (shape, max_speed, *, radius = None))]
    fn limit_speed(
        &self,
        py: Python<'_>,
        shape: &Object<'_>,
        max_speed: f64,
        radius: Option<f64>,
    ) -> PyResult<()> {
        let (area, limit) =
            (self.obstacles(shape, radius)?, SpeedLimit::MetresASecond(size("max_speed", max_speed)?));
        self.change(py, |state| state.live.limit_speed(area, limit).map_err(refusal))
    }

    /// Lets robots travel through a shape only along `direction`, in radians. Like a speed limit, it does not bind a
    /// planner for a mere radius.
    #[pyo3(signature = (shape, direction, *, radius = None))]
    fn make_one_way(
        &self,
        py: Python<'_>,
        shape: &Object<'_>,
        direction: f64,
        radius: Option<f64>,
    ) -> PyResult<()> {
        let area = self.obstacles(shape, radius)?;
        size("the size of direction", direction.abs())?;
        self.change(py, |state| state.live.make_one_way(area, direction).map_err(refusal))
    }

    /// For rows of `(x, y)`: the distance to the nearest obstacle, which is negative inside one.
    fn clearance<'py>(&self, py: Python<'py>, places: &Object<'_>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (places, map) = (convert::stops("places", places)?, self.snapshot());
        let clearance =
            |stop: &wayfold::plan::Stop| Ok(map.field.clearance(on_plane(&map.coordinates, stop.position)?));
        Ok(PyArray1::from_vec(py, py.detach(|| places.iter().map(clearance).collect::<PyResult<_>>())?))
    }

    /// `(least x, least y, greatest x, greatest y)` of its edge, or of its obstacles if it has none.
    #[getter]
    fn bounds(&self) -> (f64, f64, f64, f64) {
        let (bounds, coordinates) = (self.with(|live| live.map().field.bounds()), self.coordinates());
        let [min, max] = [bounds.min, bounds.max].map(|corner| coordinates.to_map(corner));
        (min.x, min.y, max.x, max.y)
    }

    fn __repr__(&self) -> String {
        let (corners, (left, bottom, right, top)) = (self.snapshot().field.corner_count(), self.bounds());
        format!(
            "<Map {:?} of {corners} corners, from ({left:.5}, {bottom:.5}) to ({right:.5}, {top:.5})>",
            self.name
        )
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.setting().png(py, &[])
    }
}

fn on_plane(coordinates: &Coordinates, place: Point) -> PyResult<Point> {
    coordinates
        .to_plane(place)
        .ok_or_else(|| refusal(format_args!("({}, {}) is far off the map", place.x, place.y)))
}

fn geojson(name: &str, shapes: &Object<'_>) -> PyResult<Source> {
    let text: String = helper(shapes.py(), "as_geojson", (name, shapes))?.extract()?;
    Ok(Source::from_bytes(format!("{name}.geojson"), text))
}

fn raster(blocked: &Object<'_>) -> PyResult<Raster> {
    let cells: PyReadonlyArray2<'_, u8> = helper(blocked.py(), "cells", (blocked,))?.extract()?;
    let (height, width) = cells.as_array().dim();
    let mut raster = Raster::blocked(width, height).map_err(|error: MapError| refusal(error))?;
    for (row, cells) in cells.as_slice()?.chunks(width).enumerate() {
        raster.set_row(row, cells, |&cell| cell != 0);
    }
    Ok(raster)
}
