//! `wayfold.Robot`

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use wayfold_formats::{read_robot, robot_from_json};

use crate::convert::{Object, keys_as_json, readable, refusal};

/// The version of what a pickle holds.
pub const PICKLE: u32 = 1;

/// A body with its limits.
///
/// The keywords are the keys of a robot's file, in metres and seconds; those that end in `_deg` are in degrees:
///
///     Robot(kind="differential", radius=0.25, max_speed=1, max_accel=1,
///           max_turn_rate_deg=90, max_turn_accel_deg=180)
#[pyclass(module = "wayfold", frozen, eq)]
#[derive(PartialEq)]
pub struct Robot(pub wayfold::Robot);

#[pymethods]
impl Robot {
    #[new]
    #[pyo3(signature = (**keys))]
    fn new(py: Python<'_>, keys: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        robot_from_json("Robot", &keys_as_json(py, keys)?).map(Self).map_err(refusal)
    }

    /// Reads a robot's .toml.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        read_robot(readable(py, path)?).map(Self).map_err(refusal)
    }

    /// "car", "differential" or "omni".
    #[getter]
    fn kind(&self) -> &'static str {
        match self.0.car() {
            Some(_) => "car",
            None if self.0.is_omni() => "omni",
            None => "differential",
        }
    }

    /// In metres a second.
    #[getter]
    fn max_speed(&self) -> f64 {
        self.0.max_speed
    }

    /// In metres a second squared.
    #[getter]
    fn max_accel(&self) -> f64 {
        self.0.max_accel
    }

    /// The room that the body keeps, in metres.
    #[getter]
    fn margin(&self) -> f64 {
        self.0.margin
    }

    fn __repr__(&self) -> String {
        let (kind, reach, speed) = (self.kind(), self.0.train_reach(), self.0.max_speed);
        format!("<Robot: {kind}, reaching {reach:.2} m from its reference point, up to {speed} m/s>")
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Object<'py>, (u32, String))> {
        Ok((this.getattr("_unpickle")?, (PICKLE, serde_json::to_string(&this.get().0).map_err(refusal)?)))
    }

    #[classmethod]
    fn _unpickle(_: &Bound<'_, PyType>, version: u32, json: &str) -> PyResult<Self> {
        unpickled(version, json).map(Self)
    }
}

pub fn unpickled<T: serde::de::DeserializeOwned>(version: u32, json: &str) -> PyResult<T> {
    if version != PICKLE {
        return Err(refusal(format_args!("this pickle is of version {version}; it needs a newer Wayfold")));
    }
    serde_json::from_str(json).map_err(|error| refusal(format_args!("this pickle is damaged: {error}")))
}
