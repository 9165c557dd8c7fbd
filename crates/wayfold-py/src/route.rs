//! `wayfold.Route`

use std::path::PathBuf;
use std::slice;
use std::sync::Arc;
use std::time::SystemTime;

use grid_planner::Point;
use numpy::PyArray2;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};
use serde::{Deserialize, Serialize};
use wayfold::plan::Outcome;
use wayfold_control::Timeline;
use wayfold_formats::{Answer, Coordinates, Encoder, Format, OrderHeader, OrderVersion, write_order};

use crate::convert::{self, Object, choice, from_json, helper, refusal};
use crate::robot::{PICKLE, unpickled};
use crate::routes::{Routes, Setting};

/// A whole way from a start to a goal, of exact lines, arcs and transitions.
///
/// It can be pickled, without its map. Pictures, files and orders need that, so make them first.
#[pyclass(module = "wayfold", frozen)]
pub struct Route(Held);

// Planning is the common case, and must not pay for a box.
#[allow(clippy::large_enum_variant)]
enum Held {
    Planned(Outcome, Arc<Setting>),
    Unpickled(Box<Pickle>),
}

#[derive(Serialize, Deserialize)]
struct Pickle {
    route: grid_planner::Route,
    stops: Vec<Point>,
    resting_heading: f64,
    coordinates: Coordinates,
    robot: Option<wayfold::Robot>,
}

impl Route {
    /// The outcome has a route.
    pub fn new(outcome: Outcome, setting: Arc<Setting>) -> Self {
        Self(Held::Planned(outcome, setting))
    }

    pub fn or_raise(py: Python<'_>, outcome: Outcome, setting: Arc<Setting>) -> PyResult<Self> {
        if outcome.route().is_some() {
            return Ok(Self::new(outcome, setting));
        }
        let answer = as_dict(py, &outcome.answer(), &setting.map.coordinates)?;
        Err(PyErr::from_value(helper(py, "no_route", (answer, Routes { outcomes: vec![outcome], setting }))?))
    }

    /// On the plane of its map's field.
    pub fn route(&self) -> &grid_planner::Route {
        match &self.0 {
            Held::Planned(outcome, _) => outcome.route().expect("only an outcome with a route is kept"),
            Held::Unpickled(pickle) => &pickle.route,
        }
    }

    fn answer(&self) -> Answer<'_> {
        match &self.0 {
            Held::Planned(outcome, _) => outcome.answer(),
            Held::Unpickled(pickle) => {
                let mut answer = Answer::new(&pickle.stops, Ok(&pickle.route), 0.0);
                answer.resting_heading = pickle.resting_heading;
                answer
            }
        }
    }

    pub fn coordinates(&self) -> &Coordinates {
        match &self.0 {
            Held::Planned(_, setting) => &setting.map.coordinates,
            Held::Unpickled(pickle) => &pickle.coordinates,
        }
    }

    fn robot(&self) -> PyResult<&wayfold::Robot> {
        let robot = match &self.0 {
            Held::Planned(_, setting) => &setting.robot,
            Held::Unpickled(pickle) => &pickle.robot,
        };
        robot.as_ref().ok_or_else(|| refusal("a disc's route has no speeds; give the planner a robot"))
    }

    fn planned(&self) -> PyResult<(&[Outcome], &Setting)> {
        match &self.0 {
            Held::Planned(outcome, setting) => Ok((slice::from_ref(outcome), setting)),
            Held::Unpickled(_) => Err(refusal("this needs the route's map, which a pickle does not hold")),
        }
    }
}

#[pymethods]
impl Route {
    /// In metres, or in cells on a Moving AI map.
    #[getter]
    fn length(&self) -> f64 {
        self.route().length()
    }

    /// For a robot, in seconds. For a disc it is None.
    #[getter]
    fn duration(&self) -> Option<f64> {
        self.route().duration()
    }

    /// Rows of `(x, y)` from start to goal. The lines between them stray at most 1 mm from the route.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        convert::table(py, self.answer().places(self.coordinates()).into_flattened(), 2)
    }

    /// What a controller follows, every `period` seconds: a dict of arrays named time, x, y, heading, speed (negative
    /// in reverse), turn_rate, curvature, steer (a car's) and slide (an omnidirectional robot's).
    #[pyo3(signature = (period = 0.05))]
    fn trajectory<'py>(&self, py: Python<'py>, period: f64) -> PyResult<Bound<'py, PyDict>> {
        let (timeline, coordinates) =
            (Timeline::new(self.route(), self.robot()?, self.answer().start_pose()), self.coordinates());
        let row = |time| {
            let state = timeline.at(time);
            let (at, heading) = (state.pose.position, state.pose.heading);
            let (place, heading) = (coordinates.to_map(at), coordinates.heading_to_map(at, heading));
            [
                time,
                place.x,
                place.y,
                heading,
                state.speed,
                state.turn_rate,
                state.curvature,
                state.steer,
                state.slide,
            ]
        };
        let rows = Vec::from_iter(
            wayfold_formats::row_times(timeline.duration(), period).map_err(refusal)?.map(row),
        );
        let names = ["time", "x", "y", "heading", "speed", "turn_rate", "curvature", "steer", "slide"];
        convert::columns(py, names, &rows)
    }

    /// The route as `wayfold plan --json` gives it, with its exact segments and its profile.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        as_dict(py, &self.answer(), self.coordinates())
    }

    /// A robot's route as a VDA 5050 order of `version` "2.1" or "3.0", ready for `json.dumps`.
    ///
    /// A vehicle ignores an order whose id it has just had, so give each its own. `timestamp` is now by default.
    #[pyo3(signature = (*, version, order_id, manufacturer, serial_number, map_id, header_id = 0, order_update_id = 0,
        node_tolerance = 0.05, timestamp = None))]
    fn order<'py>(
        &self,
        py: Python<'py>,
        version: &str,
        order_id: String,
        manufacturer: String,
        serial_number: String,
        map_id: String,
        header_id: u32,
        order_update_id: u32,
        node_tolerance: f64,
        timestamp: Option<&Object<'_>>,
    ) -> PyResult<Object<'py>> {
        let header = OrderHeader {
            version: choice("version", version, &[("2.1", OrderVersion::V2_1), ("3.0", OrderVersion::V3_0)])?,
            header_id,
            timestamp: timestamp
                .map_or(Ok(SystemTime::now()), |time| time.call_method0("astimezone")?.extract())?,
            manufacturer,
            serial_number,
            order_id,
            order_update_id,
            map_id,
            node_tolerance,
        };
        from_json(
            py,
            &write_order(&self.planned()?.1.map, self.robot()?, &self.answer(), &header).map_err(refusal)?,
        )
    }

    /// Writes a .json, .csv, .geojson or .mcap; a picture (.png, .svg); or a web page (.html).
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.planned().and_then(|(outcomes, setting)| setting.save(py, &path, outcomes))
    }

    /// A LineString, which Shapely's `shape` and GeoPandas take.
    #[getter]
    fn __geo_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let line = [("type", "LineString")].into_py_dict(py)?;
        line.set_item("coordinates", self.answer().places(self.coordinates())).map(|()| line)
    }

    fn __repr__(&self) -> String {
        let time = self.duration().map_or(String::new(), |seconds| format!(", {seconds:.1} s"));
        format!("<Route: {:.3} long{time}, {} segments>", self.length(), self.route().segments.len())
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Option<Vec<u8>>> {
        self.planned().ok().map(|(outcomes, setting)| setting.png(py, outcomes)).transpose()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Object<'py>, (u32, String))> {
        let (route, answer) = (this.get(), this.get().answer());
        let pickle = Pickle {
            route: route.route().clone(),
            stops: answer.stops.to_vec(),
            resting_heading: answer.resting_heading,
            coordinates: route.coordinates().clone(),
            robot: route.robot().ok().cloned(),
        };
        Ok((this.getattr("_unpickle")?, (PICKLE, serde_json::to_string(&pickle).map_err(refusal)?)))
    }

    #[classmethod]
    fn _unpickle(_: &Bound<'_, PyType>, version: u32, json: &str) -> PyResult<Self> {
        unpickled(version, json).map(|pickle| Self(Held::Unpickled(pickle)))
    }
}

fn as_dict<'py>(py: Python<'py>, answer: &Answer<'_>, coordinates: &Coordinates) -> PyResult<Object<'py>> {
    let mut json = Vec::new();
    Encoder::new(Format::Json, coordinates).answer(0, answer, &mut json).map_err(refusal)?;
    from_json(py, &String::from_utf8_lossy(&json))
}
