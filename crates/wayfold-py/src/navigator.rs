//! `wayfold.Navigator` and `wayfold.Guard`

use std::path::Path;
use std::sync::{Arc, Mutex};

use grid_planner::LiveField;
use numpy::PyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfold::drive::{DriveScene, NavigatorKind, SceneFile};
use wayfold::pilot::Session;
use wayfold_control::Intent;

use crate::convert::{self, Object, choice, keys_as_json, locked, refusal};
use crate::map::Map;
use crate::observation::{self, Decision};
use crate::robot::Robot;
use crate::route::Route;

pub fn kind_named(argument: &str, name: &str) -> PyResult<&'static NavigatorKind> {
    choice(argument, name, &Vec::from_iter(NavigatorKind::ALL.iter().map(|kind| (kind.name, kind))))
}

/// A scene with nothing but a robot and its sensors.
fn rig(py: Python<'_>, class: &str, robot: &Robot, keys: Option<&Bound<'_, PyDict>>) -> PyResult<DriveScene> {
    const KNOWN: [&str; 6] = ["sensor", "sensors", "period", "people", "least_width", "clear_at_start"];
    for key in keys.into_iter().flat_map(|keys| keys.keys()) {
        choice("a keyword", key.extract()?, &KNOWN.map(|known| (known, ())))?;
    }
    let file = SceneFile::from_json(class, &keys_as_json(py, keys)?).map_err(refusal)?;
    file.with_robot(robot.0.clone()).build_for_pilot(class).map_err(refusal)
}

/// Drives a robot to its goals by its sensors, one control period at a time.
///
/// Describe the `sensor` (or a list of `sensors`) as a dict with a scene's keys. The other keywords are a scene's too:
/// `period`, `people`, `least_width` and `clear_at_start`. `kind` is "fuzzy", "wheelchair" or "fuzzy-reactive"; the
/// papers' baselines have no guard, and are for the simulator only.
///
///     Navigator(robot, map=site, sensor={"kind": "lidar", "beams": 360, "field_deg": 360, "range": 8})
#[pyclass(module = "wayfold", frozen)]
pub struct Navigator {
    kind: &'static NavigatorKind,
    sensors: Vec<String>,
    map: Option<Py<Map>>,
    /// With the state of the map that it was last given.
    session: Mutex<(Session, Option<Arc<LiveField>>)>,
}

#[pymethods]
impl Navigator {
    #[new]
    #[pyo3(signature = (robot, *, map = None, kind = "fuzzy", **keys))]
    fn new(
        py: Python<'_>,
        robot: &Robot,
        map: Option<Py<Map>>,
        kind: &str,
        keys: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (kind, mut source) = (kind_named("kind", kind)?, rig(py, "Navigator", robot, keys)?);
        if map.as_ref().is_some_and(|map| !map.get().with(|live| live.map().coordinates.is_plain())) {
            return Err(refusal(
                "a navigator works in metres on a plane, so its map must too; reproject the shapes, as to UTM",
            ));
        }
        source.scene.map = map.as_ref().map(|map| map.get().for_navigators());
        let session = Session::new(&source, Path::new(""), kind);
        if let Some(objection) = kind.objection(&source.scene) {
            return Err(refusal(objection));
        } else if map.is_some() && !session.takes_maps() {
            return Err(refusal(format_args!("{} uses no map", kind.name)));
        }
        Ok(Self { kind, sensors: source.sensor_names, map, session: Mutex::new((session, source.scene.map)) })
    }

    /// The `Decision` for an `Observation`. If this raises an exception, stop the robot.
    fn step(&self, py: Python<'_>, observation: &Object<'_>) -> PyResult<Decision> {
        let observation = observation::from_python(observation, &self.sensors, None)?;
        py.detach(|| {
            let map = self.map.as_ref().map(|map| map.get().for_navigators());
            let (session, known) = &mut *locked(&self.session);
            if map.as_ref().map(Arc::as_ptr) != known.as_ref().map(Arc::as_ptr) {
                known.clone_from(&map);
                session.navigator().set_map(map);
            }
            let answer = session.step(observation).map_err(refusal)?;
            Ok(Decision { decision: answer.decision, movers: answer.movers, weights: answer.weights })
        })
    }

    /// Makes it keep to a route that was planned for its robot, or with None choose its own again. Give the route's end
    /// as the goal.
    fn follow(&self, route: Option<PyRef<'_, Route>>) -> PyResult<()> {
        let (session, _) = &mut *locked(&self.session);
        if !session.takes_maps() {
            return Err(refusal(format_args!("{} follows no route", self.kind.name)));
        }
        session.navigator().set_route(route.as_ref().map(|route| route.route()));
        Ok(())
    }

    /// What is left of its route on the map, as rows of `(x, y)`.
    #[getter]
    fn route<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let route = locked(&self.session).0.navigator().route();
        convert::points(py, route)
    }

    /// The surfaces in its occupancy grid, as rows of `(x, y)` in the frame of the odometry.
    #[getter]
    fn surfaces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let surfaces =
            locked(&self.session).0.navigator().memory().map(|grid| Vec::from_iter(grid.surfaces()));
        convert::points(py, surfaces.unwrap_or_default())
    }

    fn __repr__(&self) -> String {
        format!(
            "<Navigator {:?}, {} a map>",
            self.kind.name,
            if self.map.is_some() { "with" } else { "without" }
        )
    }
}

/// The last stage alone, for a controller of your own. It passes a command only if the robot can still stop short of
/// what its sensors see. It takes the keywords of a `Navigator`, and is not a certified safety function.
#[pyclass(module = "wayfold", frozen)]
pub struct Guard {
    robot: wayfold::Robot,
    sensors: Vec<String>,
    guard: Mutex<Box<wayfold_control::Guard>>,
}

#[pymethods]
impl Guard {
    #[new]
    #[pyo3(signature = (robot, **keys))]
    fn new(py: Python<'_>, robot: &Robot, keys: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let source = rig(py, "Guard", robot, keys)?;
        let guard = Mutex::new(wayfold_control::Guard::new(source.scene.rig).into());
        Ok(Self { robot: robot.0.clone(), sensors: source.sensor_names, guard })
    }

    /// The safe `Decision` that is nearest to a command: `(speed, turn_rate)`, or for a car `(speed, 0, steer)`. Call it
    /// once in each period. The observation needs no goal.
    fn step(&self, py: Python<'_>, observation: &Object<'_>, command: &Object<'_>) -> PyResult<Decision> {
        let no_goal = Intent::Joystick { forward: 0.0, turn: 0.0 };
        let mut observation = observation::from_python(observation, &self.sensors, Some(no_goal))?;
        observation.velocity.steer = self.robot.wheel_angle(observation.velocity.steer);
        let wanted = Decision::asked(command, &self.robot)?;
        let mut decision = py.detach(|| locked(&self.guard).pass(wanted, &observation));
        decision.command.steer = self.robot.wheel_angle(decision.command.steer);
        Ok(Decision { decision, movers: Vec::new(), weights: None })
    }

    fn __repr__(&self) -> String {
        format!("<Guard for a robot of up to {} m/s>", self.robot.max_speed)
    }
}
