//! `wayfold.Scene`, `wayfold.Simulation` and `wayfold.Drive`

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use wayfold::drive::{DriveScene, Episode, NavigatorKind, SceneFile, Weights, read_drive_scenes};
use wayfold_sim::{Recording, Step};

use crate::convert::{self, Object, from_json, keys_as_json, locked, not_saved, readable, refusal};
use crate::interrupt;
use crate::map::Map;
use crate::navigator::kind_named;
use crate::observation::{self, Decision};
use crate::robot::Robot;

/// A robot, its sensors, its trip and what is in its way, for the simulator.
///
/// The keywords are the keys of a scene's file, so the start's heading is in degrees. A `map` is known to the navigator,
/// as it is when the scene is made. `obstacles` are not, and may move.
///
///     Scene(robot, sensor={"kind": "lidar", "beams": 360, "field_deg": 360, "range": 8},
///           start=(0, 0, 0), goal=(5, 1), obstacles=[{"center": (3, 0), "radius": 0.4}])
#[pyclass(module = "wayfold", frozen)]
pub struct Scene {
    name: String,
    source: Arc<DriveScene>,
}

#[pymethods]
impl Scene {
    #[new]
    #[pyo3(signature = (robot, *, map = None, **keys))]
    fn new(
        py: Python<'_>,
        robot: &Robot,
        map: Option<&Map>,
        keys: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let file = SceneFile::from_json("Scene", &keys_as_json(py, keys)?)
            .map_err(refusal)?
            .with_robot(robot.0.clone());
        let source = match map {
            Some(map) => file.build_on("Scene", &map.snapshot(), map.for_navigators()),
            None => file.build("Scene"),
        };
        Ok(Self { name: "Scene".to_owned(), source: source.map_err(refusal)?.into() })
    }

    /// Reads a scene's .toml, or the scene on one `line` of a .jsonl.
    #[staticmethod]
    #[pyo3(signature = (path, line = None))]
    fn read(py: Python<'_>, path: PathBuf, line: Option<usize>) -> PyResult<Self> {
        let path = readable(py, path)?;
        let source =
            the_one(py.detach(|| read_drive_scenes(&path)).map_err(refusal)?, line, |scene| scene.line)?;
        Ok(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            source: source.into(),
        })
    }

    /// The robot that it drives.
    #[getter]
    fn robot(&self) -> Robot {
        Robot(self.source.scene.rig.robot().clone())
    }

    /// Plays the scene to its end.
    ///
    /// `controller` is the name of a navigator, as for `wayfold drive`; or a function of your own, which takes an
    /// `Observation` and returns `(speed, turn_rate)` or a `Decision`. Nothing guards that unless you use a `Guard`.
    #[pyo3(signature = (controller = None))]
    fn run(&self, py: Python<'_>, controller: Option<&Object<'_>>) -> PyResult<Drive> {
        let name = match controller {
            None => NavigatorKind::DEFAULT.name.to_owned(),
            Some(name) if name.is_instance_of::<PyString>() => name.extract()?,
            Some(controller) => {
                let simulation = Simulation::new(self);
                while simulation.status().is_none() {
                    py.check_signals()?;
                    simulation.advance(py, &controller.call1((simulation.observe(py)?,))?)?;
                }
                return simulation.result();
            }
        };
        let kind = kind_named("controller", &name)?;
        kind.objection(&self.source.scene).map_or(Ok(()), |objection| Err(refusal(objection)))?;
        let played = interrupt::here(py, || kind.play_until(&self.source.scene, interrupt::poll))?;
        let (episode, weights) = played.continue_value().expect("only a signal breaks off");
        Ok(Drive { name: self.name.clone(), source: self.source.clone(), navigator: kind, episode, weights })
    }

    fn __repr__(&self) -> String {
        let scene = &self.source.scene;
        format!("<Scene {:?}: {} obstacles, {} movers>", self.name, scene.obstacles.len(), scene.movers.len())
    }
}

/// The scene on a line, or the only one.
pub fn the_one<T>(mut scenes: Vec<T>, line: Option<usize>, line_of: fn(&T) -> Option<usize>) -> PyResult<T> {
    scenes.retain(|scene| line.is_none() || line_of(scene) == line);
    <[_; 1]>::try_from(scenes).map(|[scene]| scene).map_err(|scenes| match line {
        Some(line) => refusal(format_args!("no scene of a .jsonl is on line {line}")),
        None => refusal(format_args!("the file holds {} scenes; choose one by its line", scenes.len())),
    })
}

self_cell::self_cell! {
    struct Playing {
        owner: Arc<DriveScene>,
        #[covariant]
        dependent: Recording,
    }
}

/// A scene under way, for a loop of your own:
///
///     while simulation.status is None:
///         simulation.advance(navigator.step(simulation.observe()))
#[pyclass(module = "wayfold", frozen)]
pub struct Simulation {
    name: String,
    source: Arc<DriveScene>,
    /// With when the latest observation was given out.
    playing: Mutex<(Playing, Instant)>,
}

impl Simulation {
    fn with<T>(&self, look: impl FnOnce(&wayfold_sim::Simulation<'_>) -> T) -> T {
        look(locked(&self.playing).0.borrow_dependent().simulation())
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(scene: &Scene) -> Self {
        let playing = Playing::new(scene.source.clone(), |source| Recording::new(&source.scene));
        Self {
            name: scene.name.clone(),
            source: scene.source.clone(),
            playing: Mutex::new((playing, Instant::now())),
        }
    }

    /// All that a controller may know now.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        // A copy, so that no lock is held while Python's records are made.
        let mut seen = self.with(|simulation| observation::owned(&simulation.observation()));
        seen.velocity.steer = self.source.scene.rig.robot().wheel_angle(seen.velocity.steer);
        let seen = observation::to_python(py, &seen, &self.source.sensor_names);
        locked(&self.playing).1 = Instant::now();
        seen
    }

    /// Sends a `Decision` or `(speed, turn_rate)`, and lets a period pass; or more, if the scene's flaws make you late.
    fn advance(&self, py: Python<'_>, command: &Object<'_>) -> PyResult<()> {
        let decision = Decision::asked(command, self.source.scene.rig.robot())?;
        if !decision.command.is_finite() {
            return Err(refusal("a command must be finite"));
        } else if let Some(status) = self.status() {
            return Err(PyRuntimeError::new_err(format!("the simulation is over: {status}")));
        }
        py.detach(|| {
            let (playing, observed) = &mut *locked(&self.playing);
            playing.with_dependent_mut(|_, recording| recording.advance(decision, observed.elapsed()));
        });
        Ok(())
    }

    /// None until the end; then "reached", "collided", "stuck", "unreachable" or "finished".
    #[getter]
    fn status(&self) -> Option<&'static str> {
        self.with(|simulation| simulation.status()).map(|status| status.name())
    }

    /// In seconds from the start.
    #[getter]
    fn time(&self) -> f64 {
        self.with(|simulation| simulation.state().time)
    }

    /// The true `(x, y, heading)`, which a controller should not know.
    #[getter]
    fn pose(&self) -> (f64, f64, f64) {
        let pose = self.with(|simulation| simulation.state().pose);
        (pose.position.x, pose.position.y, pose.heading)
    }

    /// The true distance from the body to the nearest thing.
    #[getter]
    fn clearance(&self) -> f64 {
        self.with(|simulation| simulation.state().clearance)
    }

    /// All that happened, once it is over.
    fn result(&self) -> PyResult<Drive> {
        let episode = locked(&self.playing).0.borrow_dependent().clone().finish();
        let episode = episode.ok_or_else(|| PyRuntimeError::new_err("the simulation is not over"))?;
        let weights = vec![None; episode.steps.len() - 1];
        Ok(Drive {
            name: self.name.clone(),
            source: self.source.clone(),
            navigator: NavigatorKind::OUTSIDE,
            episode,
            weights,
        })
    }

    fn __repr__(&self) -> String {
        format!(
            "<Simulation of {:?} at {:.2} s: {}>",
            self.name,
            self.time(),
            self.status().unwrap_or("under way")
        )
    }
}

/// A scene that has been played. `print` tells what happened.
#[pyclass(module = "wayfold", frozen)]
pub struct Drive {
    name: String,
    source: Arc<DriveScene>,
    navigator: &'static NavigatorKind,
    episode: Episode,
    weights: Vec<Option<Weights>>,
}

impl Drive {
    fn drive(&self) -> wayfold::drive::Drive<'_> {
        wayfold::drive::Drive::new(&self.source, self.navigator, self.episode.clone(), self.weights.clone())
    }
}

#[pymethods]
impl Drive {
    /// "reached", "collided", "stuck", "unreachable", or "finished" for a scene without a goal.
    #[getter]
    fn status(&self) -> &'static str {
        self.episode.status.name()
    }

    /// In seconds.
    #[getter]
    fn time(&self) -> f64 {
        self.episode.metrics.time
    }

    /// In metres.
    #[getter]
    fn length(&self) -> f64 {
        self.episode.metrics.length
    }

    /// The least distance from the body to anything.
    #[getter]
    fn clearance(&self) -> f64 {
        self.episode.metrics.clearance
    }

    /// The true state at each step: a dict of arrays named time, x, y, heading, speed, turn_rate and clearance.
    #[getter]
    fn trace<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let row = |&Step { time, pose, twist, clearance, .. }: &Step| {
            [time, pose.position.x, pose.position.y, pose.heading, twist.speed, twist.turn_rate, clearance]
        };
        let names = ["time", "x", "y", "heading", "speed", "turn_rate", "clearance"];
        convert::columns(py, names, &Vec::from_iter(self.episode.steps.iter().map(row)))
    }

    /// All its figures, as `wayfold drive --json` gives them.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        from_json(py, &self.drive().json())
    }

    /// Writes a picture (.png, .svg), a film (.gif), a web page (.html), a .csv, a .json or a ROS 2 bag (.mcap).
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| wayfold::save::drive(&path, &self.name, &self.drive()).map_err(not_saved))
    }

    fn __str__(&self) -> String {
        self.drive().summary()
    }

    fn __repr__(&self) -> String {
        format!("<Drive: {} after {:.1} s and {:.1} m>", self.status(), self.time(), self.length())
    }

    fn _repr_png_(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.drive().png(&self.name))
    }
}
