//! `wayfold.arm`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use arm_planner::{Arm, Command, Controller, Goal, Joints, Reason, Scan, TrajectoryPoint};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use wayfold::arm::{Method, Reach as ArmReach, Task, read_tasks};
use wayfold_formats::ArmSceneFile;

use crate::convert::{
    self, Object, choice, from_json, keys_as_json, locked, not_saved, readable, record, refusal,
};
use crate::interrupt;
use crate::simulator::the_one;

/// A planar arm of 2 to 6 links, its goal and what is in its way.
///
/// The keywords are the keys of an arm's scene. Those that end in `_deg` are in degrees; all other angles are in radians.
///
///     Scene(links=[0.45, 0.45], link_radius=0.02, joint_limits_deg=[(-90, 270), (-162, 162)],
///           start_deg=[0, 0], goal_deg=[180, 0], obstacles=[{"center": (0, 0.7), "radius": 0.1}])
#[pyclass(module = "wayfold._core", frozen)]
pub struct ArmScene {
    name: String,
    task: Task,
}

#[pymethods]
impl ArmScene {
    #[new]
    #[pyo3(signature = (**keys))]
    fn new(py: Python<'_>, keys: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let scene =
            ArmSceneFile::from_json("Scene", &keys_as_json(py, keys)?).and_then(|file| file.build("Scene"));
        Ok(Self {
            name: "Arm".to_owned(),
            task: Task::new(scene.map_err(refusal)?, Method::Full).map_err(refusal)?,
        })
    }

    /// Reads a scene's .toml, or the scene on one `line` of a .jsonl.
    #[staticmethod]
    #[pyo3(signature = (path, line = None))]
    fn read(py: Python<'_>, path: PathBuf, line: Option<usize>) -> PyResult<Self> {
        let path = readable(py, path)?;
        let task =
            the_one(py.detach(|| read_tasks(&path, Method::Full)).map_err(refusal)?, line, Task::line)?;
        Ok(Self { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), task })
    }

    /// Plays the scene to its end.
    ///
    /// `controller` is "full" (the default), "paper", "tuned", or your own function. That takes an `arm.Scan`, and returns the
    /// angles for the end of the period or an `arm.Command`.
    #[pyo3(signature = (controller = None))]
    fn run(&self, py: Python<'_>, controller: Option<&Object<'_>>) -> PyResult<Reach> {
        let method = match controller {
            Some(name) if name.is_instance_of::<PyString>() => choice(
                "controller",
                name.extract()?,
                &[("full", Method::Full), ("paper", Method::Paper), ("tuned", Method::Tuned)],
            )?,
            _ => Method::Full,
        };
        let task = Arc::new(Task::new(self.task.scene().clone(), method).map_err(refusal)?);
        let played =
            Played::try_new(task, |task| match controller.filter(|it| !it.is_instance_of::<PyString>()) {
                Some(function) => {
                    let mut own = Own { function, arm: &task.scene().arm, error: None };
                    let reach = task.run_with(&mut own, |own| {
                        own.error.as_ref().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
                    });
                    own.error
                        .map_or_else(|| Ok(reach.continue_value().expect("only an error breaks off")), Err)
                }
                None => Ok(interrupt::here(py, || task.run_until(interrupt::poll))?
                    .continue_value()
                    .expect("only a signal breaks off")),
            })?;
        Ok(Reach { name: self.name.clone(), played })
    }

    fn __repr__(&self) -> String {
        let scene = self.task.scene();
        let (links, fixed, movers) = (scene.arm.links().len(), scene.obstacles.len(), scene.movers.len());
        format!("<arm.Scene {:?}: {links} links, {fixed} obstacles, {movers} movers>", self.name)
    }
}

/// A user's function as a controller. After an error it holds the arm still.
struct Own<'a, 'py> {
    function: &'a Object<'py>,
    arm: &'a Arm,
    error: Option<PyErr>,
}

impl Own<'_, '_> {
    fn ask(&self, scan: &Scan) -> PyResult<Command> {
        let (py, links) = (self.function.py(), self.arm.links().len());
        let echoes =
            (0..links).map(|link| convert::points(py, scan.echoes(link).map(|(_, echo)| echo.point)));
        let scan = record(
            py,
            "ArmScan",
            (array(py, self.arm, scan.angles()), echoes.collect::<PyResult<Vec<_>>>()?),
        )?;
        py.check_signals()?;
        let answer = self.function.call1((scan,))?;
        let is_shut_off = answer
            .getattr_opt("reason")?
            .is_some_and(|it| it.eq(Reason::Unreachable.name()).unwrap_or(false));
        let angles = joints("a command", &answer.getattr_opt("angles")?.unwrap_or(answer), self.arm)?;
        Ok(Command { angles, reason: if is_shut_off { Reason::Unreachable } else { Reason::Moving } })
    }
}

impl Controller for Own<'_, '_> {
    fn step(&mut self, scan: &Scan) -> Command {
        self.ask(scan).unwrap_or_else(|error| {
            self.error = Some(error);
            Command { angles: *scan.angles(), reason: Reason::BadReading }
        })
    }
}

fn array<'py>(py: Python<'py>, arm: &Arm, joints: &Joints) -> Bound<'py, PyArray1<f64>> {
    PyArray1::from_slice(py, &joints.as_slice()[..arm.links().len()])
}

fn joints(name: &str, value: &Object<'_>, arm: &Arm) -> PyResult<Joints> {
    convert::vector(name, value, &[arm.links().len()]).map(|angles| arm.each(|joint, _| angles[joint]))
}

/// Takes a scene's arm from its start to its goal, one period at a time. It knows nothing of the scene's obstacles.
#[pyclass(module = "wayfold._core", frozen)]
pub struct ArmPlanner {
    arm: Arm,
    planner: Mutex<Box<arm_planner::Planner>>,
}

#[pymethods]
impl ArmPlanner {
    #[new]
    fn new(scene: &ArmScene) -> Self {
        Self { arm: scene.task.scene().arm, planner: Mutex::new(scene.task.full_planner().into()) }
    }

    /// The `arm.Command` for an `arm.Scan`.
    fn step<'py>(&self, py: Python<'py>, scan: &Object<'_>) -> PyResult<Object<'py>> {
        let (arm, echoes) = (&self.arm, scan.getattr("echoes")?.extract::<Vec<Object<'_>>>()?);
        if echoes.len() != arm.links().len() {
            return Err(refusal(format_args!(
                "echoes must have a table for each of the {} links",
                arm.links().len()
            )));
        }
        let mut scan = Scan::new(arm, joints("angles", &scan.getattr("angles")?, arm)?);
        for (link, echoes) in echoes.iter().enumerate() {
            convert::rows("echoes", echoes, &[2])?
                .0
                .as_chunks()
                .0
                .iter()
                .for_each(|&at| scan.record(link, at.into()));
        }
        let (reason, point) = py.detach(|| {
            let planner = &mut locked(&self.planner);
            (planner.step(&scan).reason, *planner.setpoint())
        });
        let [angles, velocities, accelerations] =
            [point.positions, point.velocities, point.accelerations].map(|joints| array(py, arm, &joints));
        record(py, "ArmCommand", (angles, velocities, accelerations, reason.name()))
    }

    /// Heads for other `angles`, or for a place of the `tip`. The arm may be moving, and keeps what it has sensed.
    #[pyo3(signature = (*, angles = None, tip = None))]
    fn set_goal(&self, angles: Option<&Object<'_>>, tip: Option<&Object<'_>>) -> PyResult<()> {
        let goal = match (angles, tip) {
            (Some(angles), None) => Goal::Angles(joints("angles", angles, &self.arm)?),
            (None, Some(tip)) => Goal::Tip(convert::stop("tip", tip)?.position),
            _ => return Err(refusal("give either angles or tip")),
        };
        locked(&self.planner).set_goal(&goal).map_err(refusal)
    }

    fn __repr__(&self) -> String {
        format!("<arm.Planner for {} links>", self.arm.links().len())
    }
}

self_cell::self_cell! {
    struct Played {
        owner: Arc<Task>,
        #[covariant]
        dependent: ArmReach,
    }
}

/// An arm's scene that has been played. `print` tells what happened.
#[pyclass(module = "wayfold.arm", frozen)]
pub struct Reach {
    name: String,
    played: Played,
}

#[pymethods]
impl Reach {
    /// "reached", "collided", "stuck" or "unreachable".
    #[getter]
    fn status(&self) -> &'static str {
        self.played.borrow_dependent().episode.status.name()
    }

    /// What a joint controller follows: a dict of `time`, and of `angles`, `velocities` and `accelerations` with a column
    /// for each joint.
    #[getter]
    fn trajectory<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let arm = &self.played.borrow_owner().scene().arm;
        let (points, links) = (self.played.borrow_dependent().episode.trajectory(arm), arm.links().len());
        let table = |part: fn(&TrajectoryPoint) -> &Joints| {
            convert::table(
                py,
                points.iter().flat_map(|point| &part(point).as_slice()[..links]).copied().collect(),
                links,
            )
        };
        let columns =
            convert::columns(py, ["time"], &Vec::from_iter(points.iter().map(|point| [point.time])))?;
        columns.set_item("angles", table(|point| &point.positions)?)?;
        columns.set_item("velocities", table(|point| &point.velocities)?)?;
        columns.set_item("accelerations", table(|point| &point.accelerations)?)?;
        Ok(columns)
    }

    /// All its figures, as `wayfold arm --json` gives them.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        from_json(py, &self.played.borrow_dependent().json())
    }

    /// Writes a picture (.png, .svg), a film (.gif), a web page (.html), a .csv or a .json.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| {
            wayfold::save::reach(&path, &self.name, self.played.borrow_dependent()).map_err(not_saved)
        })
    }

    fn __str__(&self) -> String {
        self.played.borrow_dependent().summary()
    }

    fn __repr__(&self) -> String {
        format!(
            "<arm.Reach: {} after {} periods>",
            self.status(),
            self.played.borrow_dependent().episode.iterations()
        )
    }

    fn _repr_png_(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.played.borrow_dependent().png(&self.name))
    }
}
