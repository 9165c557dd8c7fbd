//! The native part of the Python package. The rest is in `python/wayfold`, and `docs/guides/python.md` shows both.
//!
//! The doc comments of classes and methods become their docstrings, so they are written for Python's users.

#![cfg(feature = "python")]
// Keyword arguments are a function's arguments here.
#![allow(clippy::too_many_arguments)]

mod arm;
mod check;
mod convert;
mod fleet;
mod fuzzy;
mod interrupt;
mod map;
mod navigator;
mod network;
mod observation;
mod planner;
mod robot;
mod route;
mod routes;
mod simulator;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arm::{ArmPlanner, ArmScene, Reach},
        check::check,
        fleet::{Coordinator, Fleet, Shift},
        fuzzy::Engine,
        map::Map,
        navigator::{Guard, Navigator},
        network::Network,
        observation::Decision,
        planner::Planner,
        robot::Robot,
        route::Route,
        routes::Routes,
        simulator::{Drive, Scene, Simulation},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `wayfold` command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> Option<u8> {
        let status = py.detach(|| wayfold::cli::main(arguments));
        (0..=u8::MAX).find(|&number| status == number.into())
    }
}
