//! `wayfold.Routes`, and what is needed to draw or save any outcome.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use numpy::PyArray1;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use wayfold::plan::{Method, Outcome, Picture, Router, Smoothing};

use crate::convert::{not_saved, refusal};
use crate::route::Route;

/// Who was planned for, and the map as it was then. It holds no planner, whose work would then outlive each change.
pub struct Setting {
    pub name: String,
    pub map: wayfold::Map,
    pub radius: f64,
    pub robot: Option<wayfold::Robot>,
    pub method: Method,
}

impl Setting {
    fn router(&self) -> PyResult<Router> {
        match &self.robot {
            Some(robot) => Ok(Router::for_robot(&self.map, robot, self.method, Smoothing::default())),
            None => Router::new(&self.map, self.radius, self.method).map_err(refusal),
        }
    }

    pub fn png(&self, py: Python<'_>, outcomes: &[Outcome]) -> PyResult<Vec<u8>> {
        py.detach(|| Ok(Picture::new(&self.name, &self.router()?, outcomes).png()))
    }

    pub fn save(&self, py: Python<'_>, path: &Path, outcomes: &[Outcome]) -> PyResult<()> {
        py.detach(|| wayfold::save::routes(path, &self.name, &self.router()?, outcomes).map_err(not_saved))
    }
}

/// The answers to a batch of queries, in their order. `routes[i]` is a `Route`, or None if that query has none.
#[pyclass(module = "wayfold", frozen, sequence)]
pub struct Routes {
    pub outcomes: Vec<Outcome>,
    pub setting: Arc<Setting>,
}

impl Routes {
    fn each<'py>(&self, py: Python<'py>, figure: fn(&Outcome) -> Option<f64>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_iter(py, self.outcomes.iter().map(|outcome| figure(outcome).unwrap_or(f64::INFINITY)))
    }
}

#[pymethods]
impl Routes {
    /// Whether each query has a route.
    #[getter]
    fn found<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.outcomes.iter().map(|outcome| outcome.route().is_some()))
    }

    /// In metres; infinite where there is no route.
    #[getter]
    fn lengths<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        self.each(py, Outcome::length)
    }

    /// For a robot, in seconds; infinite where there is no route. For a disc it is None.
    #[getter]
    fn durations<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<f64>>> {
        self.setting.robot.as_ref().map(|_| self.each(py, |outcome| outcome.route()?.duration()))
    }

    /// For each query: "found", "no_route", "no_drivable_route", "start_blocked" or "goal_blocked".
    #[getter]
    fn statuses(&self) -> Vec<&'static str> {
        self.outcomes.iter().map(|outcome| outcome.status().as_str()).collect()
    }

    /// For each query: why it has no route, or None.
    #[getter]
    fn reasons(&self) -> Vec<Option<&str>> {
        self.outcomes.iter().map(|outcome| Some(outcome.failure()?.reason.as_str())).collect()
    }

    /// Writes a .json, .csv, .geojson or .mcap; a picture (.png, .svg); or a web page (.html).
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.setting.save(py, &path, &self.outcomes)
    }

    fn __len__(&self) -> usize {
        self.outcomes.len()
    }

    fn __getitem__(&self, index: isize) -> PyResult<Option<Route>> {
        let index =
            if index < 0 { self.outcomes.len().checked_add_signed(index) } else { Some(index as usize) };
        let outcome = index.and_then(|index| self.outcomes.get(index));
        let outcome = outcome.ok_or_else(|| PyIndexError::new_err("there is no such query"))?;
        Ok(outcome.route().map(|_| Route::new(outcome.clone(), self.setting.clone())))
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let builtins = this.py().import("builtins")?;
        let indices = builtins.call_method1("range", (this.get().outcomes.len(),))?;
        builtins.call_method1("map", (this.getattr("__getitem__")?, indices))
    }

    fn __repr__(&self) -> String {
        let found = self.outcomes.iter().filter_map(Outcome::route).count();
        format!("<Routes: {found} of {} found>", self.outcomes.len())
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.setting.png(py, &self.outcomes)
    }
}
