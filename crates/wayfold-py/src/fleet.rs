//! `wayfold.fleet`

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfold::MapOptions;
use wayfold::fleet::{self, FleetScene, Move, Options, Outcome, PERIOD, Simulation, Size, Stint, Task, Work};
use wayfold::layout::{Layout, read_layout};
use wayfold_formats::SceneFile;

use crate::convert::{self, Object, from_json, keys_as_json, locked, not_saved, readable, record, refusal};
use crate::interrupt;
use crate::map::Map;
use crate::robot::Robot;
use crate::simulator::the_one;

/// Vehicles on a site, with their lanes and their work.
///
/// The keywords are the keys of a scene's file, so headings are in degrees. `robot` is that of each vehicle that has none,
/// `map` takes the place of `obstacles`, and `layout` names a file of lanes to drive on.
///
///     Fleet(robot, vehicles=[{"name": "a", "start": (0, 0, 0), "goal": (9, 1, 0)}])
#[pyclass(module = "wayfold.fleet", frozen)]
pub struct Fleet {
    name: String,
    fleet: Arc<fleet::Fleet>,
}

impl Fleet {
    fn of(py: Python<'_>, name: String, scene: FleetScene, layout: Option<Layout>) -> PyResult<Self> {
        let mut options = Options::default();
        options.layout = layout;
        Ok(Self { name, fleet: py.detach(|| fleet::Fleet::new(scene, options)).map_err(refusal)?.into() })
    }
}

fn lanes(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Option<Layout>> {
    path.map(|it| read_layout(&readable(py, it)?, None).map_err(refusal)).transpose()
}

#[pymethods]
impl Fleet {
    #[new]
    #[pyo3(signature = (robot = None, *, map = None, layout = None, **keys))]
    fn new(
        py: Python<'_>,
        robot: Option<&Robot>,
        map: Option<&Map>,
        layout: Option<PathBuf>,
        keys: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (file, layout) =
            (SceneFile::from_json("Fleet", &keys_as_json(py, keys)?).map_err(refusal)?, lanes(py, layout)?);
        let file = robot.into_iter().fold(file, |file, robot| file.with_robot(robot.0.clone()));
        let map = map.map(Map::snapshot);
        let scene = file.build_fleet("Fleet", map.as_ref(), layout.as_ref());
        Self::of(py, "Fleet".to_owned(), scene.map_err(refusal)?, layout)
    }

    /// Reads a scene's .toml, or the scene on one `line` of a .jsonl.
    #[staticmethod]
    #[pyo3(signature = (path, line = None, *, layout = None))]
    fn read(py: Python<'_>, path: PathBuf, line: Option<usize>, layout: Option<PathBuf>) -> PyResult<Self> {
        let (path, layout) = (readable(py, path)?, lanes(py, layout)?);
        let scenes = py.detach(|| fleet::read_fleet_scenes(&path, &MapOptions::default(), layout.as_ref()));
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self::of(py, name, the_one(scenes.map_err(refusal)?, line, |it| it.line)?, layout)
    }

    /// The vehicles' names.
    #[getter]
    fn vehicles(&self) -> Vec<String> {
        self.fleet.scene().vehicles.iter().map(|it| it.name.clone()).collect()
    }

    /// The stations' names.
    #[getter]
    fn stations(&self) -> Vec<String> {
        self.fleet.layout().into_iter().flat_map(|it| &it.stations).map(|it| it.name.clone()).collect()
    }

    /// Plays the shift. With `sizing`, it is played again with fewer vehicles.
    #[pyo3(signature = (*, sizing = false))]
    fn simulate(&self, py: Python<'_>, sizing: bool) -> PyResult<Shift> {
        let played = interrupt::here(py, || self.fleet.simulate_until(interrupt::poll))?;
        let Simulation { outcome, sizes, .. } =
            if sizing { py.detach(|| played.with_sizes()) } else { played };
        Ok(Shift {
            name: self.name.clone(),
            fleet: self.fleet.clone(),
            played: Mutex::new(Some((outcome, sizes))),
        })
    }

    fn __repr__(&self) -> String {
        let scene = self.fleet.scene();
        format!("<Fleet {:?}: {} vehicles, {} tasks>", self.name, scene.vehicles.len(), scene.tasks.len())
    }
}

/// A shift that has been played. `print` shows its summary.
#[pyclass(module = "wayfold.fleet", frozen)]
pub struct Shift {
    name: String,
    fleet: Arc<fleet::Fleet>,
    /// They are lent to a `Simulation`, since traces are too large to copy.
    played: Mutex<Option<(Outcome, Vec<Size>)>>,
}

impl Shift {
    fn with<T: Send>(&self, py: Python<'_>, look: impl FnOnce(&Simulation<'_>) -> T + Send) -> T {
        py.detach(|| {
            let mut played = locked(&self.played);
            let (outcome, sizes) = played.take().expect("it is always put back");
            let simulation = Simulation { fleet: &self.fleet, outcome, sizes };
            let seen = look(&simulation);
            *played = Some((simulation.outcome, simulation.sizes));
            seen
        })
    }
}

#[pymethods]
impl Shift {
    /// "done", "timeout", "blocked" or "no_plan".
    #[getter]
    fn status(&self, py: Python<'_>) -> &'static str {
        self.with(py, |it| it.status_name())
    }

    /// What `wayfold fleet --json` gives, without the traces.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let figures = self.with(py, |it| {
            let mut figures = it.figures();
            figures["vehicles"] =
                (0..it.outcome.vehicles.len()).map(|vehicle| it.vehicle_figures(vehicle)).collect();
            figures.to_string()
        });
        from_json(py, &figures)
    }

    /// The arrays `time`, `x`, `y` and `heading` of the vehicle of this name, with a row every 0.1 s.
    fn trace<'py>(&self, py: Python<'py>, vehicle: &str) -> PyResult<Bound<'py, PyDict>> {
        let vehicle = number_of(&self.fleet, vehicle)?;
        let row = |(i, it): (usize, &grid_planner::Pose)| {
            [i as f64 * PERIOD, it.position.x, it.position.y, wayfold_geom::wrap(it.heading)]
        };
        let rows: Vec<_> =
            self.with(py, |it| it.outcome.vehicles[vehicle].trace.iter().enumerate().map(row).collect());
        convert::columns(py, ["time", "x", "y", "heading"], &rows)
    }

    /// Writes a page (.html), a picture (.svg, .png), a film (.gif), the tasks (.csv) or the answer (.json).
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |it| wayfold::save::shift(&path, &self.name, it)).map_err(not_saved)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> String {
        self.with(py, |it| it.svg(&self.name))
    }

    fn __str__(&self, py: Python<'_>) -> String {
        self.with(py, |it| it.summary())
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<Shift: {}>", self.with(py, |it| it.ending()))
    }
}

fn number_of(fleet: &fleet::Fleet, name: &str) -> PyResult<usize> {
    let found = fleet.scene().vehicles.iter().position(|it| it.name == name);
    found.ok_or_else(|| refusal(format_args!("there is no vehicle {name:?}")))
}

/// Traffic control for a fleet's vehicles, which stand at their starts. It has had no tasks, and has no clock or network:
///
///     coordinator.submit("rack1", "dock2")
///     for name in coordinator.update():
///         send(name, coordinator.base(name))
///     coordinator.report(name, done)
#[pyclass(module = "wayfold.fleet", frozen)]
pub struct Coordinator {
    fleet: Arc<fleet::Fleet>,
    inner: Mutex<fleet::Coordinator>,
}

impl Coordinator {
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut fleet::Coordinator) -> T + Send) -> T {
        py.detach(|| work(&mut locked(&self.inner)))
    }

    fn about<T: Send>(
        &self,
        py: Python<'_>,
        name: &str,
        work: impl FnOnce(&mut fleet::Coordinator, usize) -> T + Send,
    ) -> PyResult<T> {
        number_of(&self.fleet, name).map(|vehicle| self.with(py, |it| work(it, vehicle)))
    }

    fn name(&self, vehicle: usize) -> String {
        self.fleet.scene().vehicles[vehicle].name.clone()
    }

    fn work<'py>(&self, py: Python<'py>, work: Work) -> PyResult<Object<'py>> {
        record(
            py,
            "Work",
            (work.task, if work.is_drop { "drop" } else { "pick" }, self.fleet.station_name(work.station)),
        )
    }

    fn moves<'py>(&self, py: Python<'py>, moves: Vec<Move>) -> PyResult<Vec<Object<'py>>> {
        let along = |it: &Stint| {
            let (count, segment) = ((it.extent() / 0.1).ceil() as u32, it.segment);
            (0..count).map(move |i| segment.pose_at(f64::from(i) / f64::from(count)))
        };
        let one = |it: Move| {
            let poses = it.stints.iter().flat_map(along).chain([it.end.pose]);
            let rows = convert::table(
                py,
                poses.flat_map(|it| [it.position.x, it.position.y, it.heading]).collect(),
                3,
            )?;
            let speed =
                it.stints.iter().filter(|it| !it.segment.is_spin()).map(|it| it.max_speed).reduce(f64::min);
            record(
                py,
                "Move",
                (
                    it.number,
                    rows,
                    speed.unwrap_or_default(),
                    it.work.map(|it| self.work(py, it)).transpose()?,
                ),
            )
        };
        moves.into_iter().map(one).collect()
    }
}

#[pymethods]
impl Coordinator {
    #[new]
    fn new(fleet: &Fleet) -> Self {
        Self { fleet: fleet.fleet.clone(), inner: Mutex::new(fleet.fleet.coordinator()) }
    }

    /// Adds a task between two stations for any vehicle, and returns its number.
    fn submit(&self, py: Python<'_>, pick: &str, drop: &str) -> PyResult<usize> {
        let station = |name| {
            self.fleet.station(name).ok_or_else(|| refusal(format_args!("there is no station {name:?}")))
        };
        let task = Task { from: station(pick)?, to: station(drop)? };
        self.with(py, |it| it.submit(task)).map_err(refusal)
    }

    /// Gives out tasks, plans, and releases what is safe. Returns the names of the vehicles whose base has grown.
    fn update(&self, py: Python<'_>) -> Vec<String> {
        self.with(py, fleet::Coordinator::update).into_iter().map(|it| self.name(it)).collect()
    }

    /// The moves that a vehicle has been given and has not reported. It must be able to stop by their end.
    fn base<'py>(&self, py: Python<'py>, vehicle: &str) -> PyResult<Vec<Object<'py>>> {
        self.moves(py, self.about(py, vehicle, |it, vehicle| it.base(vehicle).collect())?)
    }

    /// The moves that are planned after its base. They may still change.
    fn horizon<'py>(&self, py: Python<'py>, vehicle: &str) -> PyResult<Vec<Object<'py>>> {
        self.moves(py, self.about(py, vehicle, |it, vehicle| it.horizon(vehicle).collect())?)
    }

    /// Tells it how many moves a vehicle has finished in all. Reports may be lost, late or repeated. Returns the work that
    /// is news.
    fn report<'py>(&self, py: Python<'py>, vehicle: &str, done: u64) -> PyResult<Vec<Object<'py>>> {
        let finished = self.about(py, vehicle, |it, vehicle| it.report(vehicle, done))?.map_err(refusal)?;
        finished.into_iter().map(|it| self.work(py, it)).collect()
    }

    /// Tells it whether a vehicle is held up, so that others may go first.
    fn set_held(&self, py: Python<'_>, vehicle: &str, is_held: bool) -> PyResult<()> {
        self.about(py, vehicle, |it, vehicle| it.set_held(vehicle, is_held))
    }

    /// Takes a vehicle out of service. Others are routed round its base, and get its task if that is not begun.
    fn break_down(&self, py: Python<'_>, vehicle: &str) -> PyResult<()> {
        self.about(py, vehicle, fleet::Coordinator::break_down)
    }

    /// Puts it back into service.
    fn recover(&self, py: Python<'_>, vehicle: &str) -> PyResult<()> {
        self.about(py, vehicle, fleet::Coordinator::recover)
    }

    /// The vehicle that must pass before this one's base can grow.
    fn waits_for(&self, py: Python<'_>, vehicle: &str) -> PyResult<Option<String>> {
        Ok(self.about(py, vehicle, |it, vehicle| it.waits_for(vehicle))?.map(|it| self.name(it)))
    }

    /// Sends each vehicle that has a goal to it. All must be at rest.
    fn send_to_goals(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, fleet::Coordinator::send_to_goals).map_err(refusal)
    }

    /// Whether every vehicle has reported all that is planned for it, or has broken down.
    #[getter]
    fn is_at_rest(&self, py: Python<'_>) -> bool {
        self.with(py, |it| it.is_at_rest())
    }
}
