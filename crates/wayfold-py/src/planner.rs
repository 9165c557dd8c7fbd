//! `wayfold.Planner`

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use grid_planner::DrivePlanner;
use numpy::PyArray2;
use pyo3::prelude::*;
use wayfold::plan::{
    Batch, BatchError, Docking, Matrix, MatrixError, MatrixRow, Method, Outcome, Place, Query, Router,
    Smoothing, WaveCosts,
};

use crate::convert::{self, Object, choice, locked, refusal, size};
use crate::interrupt::{self, Flag};
use crate::map::Map;
use crate::robot::Robot;
use crate::route::Route;
use crate::routes::{Routes, Setting};

/// Plans on a map, for a disc of some `radius` (0 is a point) or for a `robot`.
///
/// A disc gets the shortest route, or with a `tolerance` such as 0.02 one that is at most that share longer. A robot
/// gets a route that it can drive, with its speeds. `method` is "shortest", or the thesis' "wave" or "quadtree", and
/// `smoothing` is "swept" or "thesis". Batches and tables use `threads`, by default one for each core.
///
/// Threads may share a planner. It releases the GIL while it works.
#[pyclass(module = "wayfold", frozen)]
pub struct Planner {
    map: Py<Map>,
    radius: f64,
    robot: Option<wayfold::Robot>,
    method: Method,
    tolerance: f64,
    smoothing: Smoothing,
    preferred_clearance: Option<f64>,
    threads: NonZeroUsize,
    /// For the map as it is now.
    current: Arc<Mutex<Option<Arc<Current>>>>,
}

struct Current {
    router: Router,
    setting: Arc<Setting>,
}

impl Planner {
    fn current(&self) -> PyResult<Arc<Current>> {
        if let Some(current) = &*locked(&self.current) {
            return Ok(current.clone());
        }
        let Self { radius, method, .. } = *self;
        // While the map is held, so that no change comes between making this and keeping it.
        self.map.get().with(|live| {
            let router = match &self.robot {
                Some(robot) => live.router_for(robot, method, self.smoothing).with_drive_planner(|planner| {
                    self.preferred_clearance.into_iter().fold(planner, DrivePlanner::with_preferred_clearance)
                }),
                None => live.router(radius, method).map_err(refusal)?.with_planner(|planner| {
                    planner.with_tolerance(self.tolerance).with_threads(self.threads)
                }),
            };
            let (name, map, robot) = (self.map.get().name.clone(), live.map().clone(), self.robot.clone());
            let setting = Arc::new(Setting { name, map, radius, robot, method });
            let current = Current { router: router.with_observer(|_| interrupt::poll()), setting };
            Ok(locked(&self.current).insert(current.into()).clone())
        })
    }

    /// Gives `work` a router that shares this one's work, and that stops at Ctrl-C.
    fn aside<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Router, &Flag) -> PyResult<T> + Send,
    ) -> PyResult<(T, Arc<Setting>)> {
        interrupt::aside(py, |flag| {
            let (current, watched) = (self.current()?, flag.clone());
            Ok((
                work(current.router.clone().with_observer(move |_| watched.poll()), &flag)?,
                current.setting.clone(),
            ))
        })?
    }

    fn docking(
        &self,
        depart: f64,
        approach: f64,
        tolerance: f64,
        heading_tolerance: f64,
    ) -> PyResult<Docking> {
        let (tolerance, heading_tolerance) =
            (size("goal_tolerance", tolerance)?, size("heading_tolerance", heading_tolerance)?);
        let docking = Docking { depart, approach, tolerance, heading_tolerance };
        match self.robot.is_some() || [depart, approach, tolerance, heading_tolerance] == [0.0; 4] {
            true => Ok(docking),
            false => Err(refusal("depart, approach and the goal's tolerances need a planner with a robot")),
        }
    }

    fn table<'py>(
        &self,
        py: Python<'py>,
        places: &Object<'_>,
        cells: fn(MatrixRow<'_>) -> Vec<Option<f64>>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        /// Their table takes 800 MB.
        const MOST: usize = 10_000;
        let place = |(line, stop): (usize, wayfold::plan::Stop)| Place {
            name: String::new(),
            at: stop.position,
            heading: stop.heading,
            straights: [0.0; 2],
            line,
        };
        let places = Vec::from_iter(convert::stops("places", places)?.into_iter().enumerate().map(place));
        if places.len() > MOST {
            return Err(refusal(format_args!("there are {} places; the limit is {MOST}", places.len())));
        }
        let (table, _) = self.aside(py, |mut router, _| {
            Matrix::prepare(&mut router, &places);
            let matrix =
                Matrix::with_threads(&router, &places, self.threads).map_err(|error| match error {
                    MatrixError::Place(row, cause) => refusal(format_args!("places[{row}]: {cause}")),
                    other => refusal(other),
                })?;
            Ok(matrix.rows().flat_map(cells).map(|cell| cell.unwrap_or(f64::INFINITY)).collect())
        })?;
        convert::table(py, table, places.len())
    }
}

#[pymethods]
impl Planner {
    #[new]
    #[pyo3(signature = (map, radius = None, *, robot = None, method = "shortest", tolerance = 0.0, smoothing = "swept",
        preferred_clearance = None, threads = None))]
    fn new(
        map: Py<Map>,
        radius: Option<f64>,
        robot: Option<PyRef<'_, Robot>>,
        method: &str,
        tolerance: f64,
        smoothing: &str,
        preferred_clearance: Option<f64>,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let methods = [
            ("shortest", Method::Shortest),
            ("wave", Method::Wave(WaveCosts::default())),
            ("quadtree", Method::Quadtree),
        ];
        let smoothing =
            choice("smoothing", smoothing, &[("swept", Smoothing::Swept), ("thesis", Smoothing::Thesis)])?;
        let (robot, is_grid) =
            (robot.map(|robot| robot.0.clone()), map.get().with(|live| live.map().is_grid));
        let has_notches = robot.as_ref().and_then(|robot| robot.car()).is_some_and(|car| car.notches() > 0);
        let objections = [
            (radius.is_some() && robot.is_some(), "give a radius or a robot, not both"),
            (
                radius.is_none() && robot.is_none() && !is_grid,
                "give the robot's radius (0 for a point), or a robot",
            ),
            (robot.is_some() && tolerance != 0.0, "tolerance is for a radius, and not for a robot"),
            (robot.is_none() && preferred_clearance.is_some(), "preferred_clearance needs a robot"),
            (
                smoothing == Smoothing::Thesis && !has_notches,
                "the thesis' smoothing needs a car with a steer_step_deg",
            ),
        ];
        objections.into_iter().find(|it| it.0).map_or(Ok(()), |it| Err(refusal(it.1)))?;
        let planner = Self {
            map,
            radius: radius.unwrap_or(0.0),
            robot,
            method: choice("method", method, &methods)?,
            tolerance: size("tolerance", tolerance)?,
            smoothing,
            preferred_clearance: preferred_clearance
                .map(|metres| size("preferred_clearance", metres))
                .transpose()?,
            threads: convert::threads(threads)?,
            current: Arc::default(),
        };
        planner.map.get().clear_on_change(Arc::downgrade(&planner.current) as _);
        planner.current().map(|_| planner)
    }

    /// The route from `start` through any `via` places to `goal`. It raises `NoRoute` if there is none.
    ///
    /// A place is `(x, y)`, or for a robot `(x, y, heading)` in radians. A robot can `depart` and `approach` in a straight
    /// line of so many metres (negative in reverse), and may end within the two tolerances of its goal.
    #[pyo3(signature = (start, goal, *, via = None, depart = 0.0, approach = 0.0, goal_tolerance = 0.0,
        heading_tolerance = 0.0))]
    fn plan(
        &self,
        py: Python<'_>,
        start: &Object<'_>,
        goal: &Object<'_>,
        via: Option<&Object<'_>>,
        depart: f64,
        approach: f64,
        goal_tolerance: f64,
        heading_tolerance: f64,
    ) -> PyResult<Route> {
        let mut stops = vec![convert::stop("start", start)?, convert::stop("goal", goal)?];
        for place in via.map(|via| via.try_iter()).transpose()?.into_iter().flatten() {
            stops.insert(stops.len() - 1, convert::stop("each place of via", &place?)?);
        }
        let docking = self.docking(depart, approach, goal_tolerance, heading_tolerance)?;
        let (outcome, setting) = interrupt::here(py, || {
            let current = self.current()?;
            PyResult::Ok((
                current.router.plan_docking(&stops, docking).map_err(refusal)?,
                current.setting.clone(),
            ))
        })??;
        Route::or_raise(py, outcome, setting)
    }

    /// The routes from each row of `starts` to the same row of `goals`, on every core. Either may be a single place.
    ///
    /// It prepares the map if that pays. A query that has no route raises nothing: see `Routes.found`.
    #[pyo3(signature = (starts, goals, *, depart = 0.0, approach = 0.0, goal_tolerance = 0.0, heading_tolerance = 0.0))]
    fn plan_many(
        &self,
        py: Python<'_>,
        starts: &Object<'_>,
        goals: &Object<'_>,
        depart: f64,
        approach: f64,
        goal_tolerance: f64,
        heading_tolerance: f64,
    ) -> PyResult<Routes> {
        self.docking(depart, approach, goal_tolerance, heading_tolerance)?;
        let (starts, goals): (Object<'_>, Object<'_>) =
            convert::helper(py, "paired", (starts, goals))?.extract()?;
        let ends = convert::stops("starts", &starts)?.into_iter().zip(convert::stops("goals", &goals)?);
        let queries = Vec::from_iter(ends.enumerate().map(|(line, (from, to))| Query {
            from: from.position,
            to: to.position,
            headings: [from.heading, to.heading],
            straights: [depart, approach],
            line,
        }));
        let (outcomes, setting) = self.aside(py, |router, flag| {
            let batch = Batch::new(router, &queries, self.threads).map_err(|error| match error {
                BatchError::Stops(row, cause) => refusal(format_args!("row {row}: {cause}")),
                other => refusal(other),
            })?;
            answer_all(batch.with_goal_tolerance(goal_tolerance, heading_tolerance), flag)
        })?;
        Ok(Routes { outcomes, setting })
    }

    /// The length of the route from each of the places (rows) to each (columns); infinite where there is none.
    fn distances<'py>(&self, py: Python<'py>, places: &Object<'_>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        self.table(py, places, |row| row.lengths)
    }

    /// As `distances`, but in the seconds that the robot takes.
    fn durations<'py>(&self, py: Python<'py>, places: &Object<'_>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        self.robot.as_ref().ok_or_else(|| refusal("durations need a planner with a robot"))?;
        self.table(py, places, |row| row.durations.unwrap_or_default())
    }

    /// Does the work that queries share, which makes each far quicker and changes no answer. It returns the planner.
    fn prepare(this: Bound<'_, Self>) -> PyResult<Bound<'_, Self>> {
        this.get().aside(this.py(), |mut router, _| Ok(router.prepare()))?;
        Ok(this)
    }

    fn __repr__(&self) -> String {
        let who =
            self.robot.as_ref().map_or(format!("a radius of {}", self.radius), |_| "a robot".to_owned());
        format!("<Planner for {who} on {:?}>", self.map.get().name)
    }
}

fn answer_all(batch: Batch, flag: &Flag) -> PyResult<Vec<Outcome>> {
    let (mut batch, mut outcomes) = (batch.keeping(usize::MAX), Vec::new());
    batch.prepare();
    let flow = batch.run(&[], |chunk| {
        outcomes.append(&mut chunk.kept);
        flag.poll().map_break(|()| refusal("the work was stopped"))?;
        let refused = chunk.refused.map(|(row, error)| refusal(format_args!("row {row}: {error}")));
        refused.map_or(ControlFlow::Continue(()), ControlFlow::Break)
    });
    flow.break_value().map_or(Ok(outcomes), Err)
}
