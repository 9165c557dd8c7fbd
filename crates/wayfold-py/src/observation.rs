//! What a navigator is given and what it answers, between Python's records and ours.

use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfold::pilot::SeenMover;
use wayfold_control::{Angles, Fix, Goal, Intent, Observation, Reason, Scan, Twist};

use crate::convert::{self, Object, numbers, record, refusal};

/// From a `wayfold.Observation`. NaN passes, since it is how a robot tells of a failed reading, and a navigator then stops.
pub fn from_python(
    seen: &Object<'_>,
    sensors: &[String],
    usual: Option<Intent>,
) -> PyResult<Observation<'static>> {
    let given = |name: &str, lengths: &[usize]| {
        let value = Some(seen.getattr(name)?).filter(|value| !value.is_none());
        value.map(|value| few(name, &value, lengths)).transpose()
    };
    let pose = |name| PyResult::Ok(given(name, &[3])?.map(|it| grid_planner::Pose::new(it[0], it[1], it[2])));
    let goal = Some(seen.getattr("goal")?).filter(|goal| !goal.is_none());
    let intent = match (goal, given("joystick", &[2])?, given("creep", &[2])?, usual) {
        (Some(given), None, None, _) => Intent::Goal(goal_from(&given)?),
        (None, Some(push), None, _) => Intent::Joystick { forward: push[0], turn: push[1] },
        (None, None, Some(push), _) => Intent::Creep { forward: push[0], turn: push[1] },
        (None, None, None, Some(usual)) => usual,
        _ => return Err(refusal("an observation must have just one of goal, joystick and creep")),
    };
    let scans = seen.getattr("scans")?.try_iter()?.map(|scan| scan_from(&scan?, sensors));
    Ok(Observation {
        time: seen.getattr("time")?.extract()?,
        odometry: pose("odometry")?,
        velocity: twist("velocity", &seen.getattr("velocity")?)?,
        localised: pose("localised")?,
        fix: given("fix", &[3])?.map(|fix| Fix { position: [fix[0], fix[1]].into(), noise: fix[2] }),
        scans: scans.collect::<PyResult<Vec<_>>>()?.into(),
        intent,
    })
}

/// As many numbers as one of `lengths`.
fn few(name: &str, value: &Object<'_>, lengths: &[usize]) -> PyResult<Vec<f64>> {
    let quick = value.extract().ok().filter(|numbers: &Vec<f64>| lengths.contains(&numbers.len()));
    quick.map_or_else(|| Ok(numbers(name, value, 1, lengths, false)?.0), Ok)
}

/// `(speed, turn rate)`, or those and the angle of a car's steered wheels.
fn twist(name: &str, value: &Object<'_>) -> PyResult<Twist> {
    few(name, value, &[2, 3]).map(|it| Twist {
        speed: it[0],
        turn_rate: it[1],
        steer: it.get(2).copied().unwrap_or(0.0),
    })
}

fn goal_from(given: &Object<'_>) -> PyResult<Goal> {
    let (x, y, heading, tolerance, heading_tolerance): (_, _, Option<f64>, _, _) =
        given.extract().map_err(|_| refusal("goal must be a Goal of numbers, as in Goal(3, 1)"))?;
    let goal = Goal::new([x, y].into(), tolerance);
    Ok(heading.map_or(goal, |heading| goal.facing(heading, heading_tolerance)))
}

fn scan_from(scan: &Object<'_>, sensors: &[String]) -> PyResult<Scan<'static>> {
    let readings = |name, dimensions, widths: &[usize]| match scan.getattr(name)? {
        none if none.is_none() => Ok(Vec::new()),
        given => numbers(name, &given, dimensions, widths, false).map(|(numbers, _)| numbers),
    };
    let angles = match (scan.getattr("angle_min")?.extract()?, scan.getattr("angle_increment")?.extract()?) {
        (Some(min), Some(increment)) => Some(Angles { min, increment }),
        (None, None) => None,
        _ => return Err(refusal("a scan must have both angle_min and angle_increment, or neither")),
    };
    let sensor = match scan.getattr("sensor")?.extract::<Option<String>>()? {
        None if sensors.len() < 2 => Some(0),
        name => sensors.iter().position(|known| Some(known) == name.as_ref()),
    };
    Ok(Scan {
        sensor: sensor
            .ok_or_else(|| refusal(format_args!("a scan's sensor must be one of the names {sensors:?}")))?,
        time: scan.getattr("time")?.extract()?,
        time_increment: scan.getattr("time_increment")?.extract()?,
        angles,
        ranges: readings("ranges", 1, &[])?.into(),
        points: readings("points", 2, &[3])?.as_chunks().0.to_vec().into(),
    })
}

pub fn owned(seen: &Observation<'_>) -> Observation<'static> {
    let scan = |scan: &Scan<'_>| Scan {
        ranges: scan.ranges.to_vec().into(),
        points: scan.points.to_vec().into(),
        ..*scan
    };
    Observation { scans: Vec::from_iter(seen.scans.iter().map(scan)).into(), ..*seen }
}

/// As a `wayfold.Observation`.
pub fn to_python<'py>(py: Python<'py>, seen: &Observation<'_>, sensors: &[String]) -> PyResult<Object<'py>> {
    let pose = |pose: grid_planner::Pose| (pose.position.x, pose.position.y, pose.heading);
    let scan = |scan: &Scan<'_>| {
        let (ranges, points) = match scan.points.is_empty() {
            true => (Some(PyArray1::from_slice(py, &scan.ranges)), None),
            false => (None, Some(convert::table(py, scan.points.as_flattened().to_vec(), 3)?)),
        };
        let (min, increment) = scan.angles.map(|angles| (angles.min, angles.increment)).unzip();
        record(
            py,
            "Scan",
            (scan.time, ranges, min, increment, scan.time_increment, points, sensors.get(scan.sensor)),
        )
    };
    let (mut goal, mut joystick, mut creep) = (None, None, None);
    match seen.intent {
        Intent::Goal(Goal { at, tolerance, heading: None }) => {
            goal = Some(record(py, "Goal", (at.x, at.y, py.None(), tolerance))?);
        }
        Intent::Goal(Goal { at, tolerance, heading: Some(heading) }) => {
            goal = Some(record(py, "Goal", (at.x, at.y, heading.angle, tolerance, heading.tolerance))?);
        }
        Intent::Joystick { forward, turn } => joystick = Some((forward, turn)),
        Intent::Creep { forward, turn } => creep = Some((forward, turn)),
    }
    let (Twist { speed, turn_rate, steer }, scans) =
        (seen.velocity, seen.scans.iter().map(scan).collect::<PyResult<Vec<_>>>()?);
    let (odometry, localised) = (seen.odometry.map(pose), seen.localised.map(pose));
    let fix = seen.fix.map(|fix| (fix.position.x, fix.position.y, fix.noise));
    record(
        py,
        "Observation",
        (seen.time, odometry, (speed, turn_rate, steer), scans, goal, joystick, creep, localised, fix),
    )
}

/// A command, and why it was given. Send the command as it is, whatever the state.
#[pyclass(module = "wayfold", frozen)]
pub struct Decision {
    /// Its `steer` is the angle of the steered wheels, front or rear.
    pub decision: wayfold_control::Decision,
    pub movers: Vec<SeenMover>,
    pub weights: Option<wayfold::drive::Weights>,
}

impl Decision {
    /// From a `Decision` or a velocity, with a car's `steer` as the equivalent front-wheel angle.
    pub fn asked(command: &Object<'_>, robot: &wayfold::Robot) -> PyResult<wayfold_control::Decision> {
        let mut decision = match command.cast::<Self>() {
            Ok(given) => given.get().decision,
            Err(_) => {
                wayfold_control::Decision::new(twist("a command", command)?, Reason::Other("as commanded"))
            }
        };
        decision.command.steer = robot.wheel_angle(decision.command.steer);
        Ok(decision)
    }
}

#[pymethods]
impl Decision {
    /// In metres a second; negative in reverse.
    #[getter]
    fn speed(&self) -> f64 {
        self.decision.command.speed
    }

    /// In radians a second; positive to the left.
    #[getter]
    fn turn_rate(&self) -> f64 {
        self.decision.command.turn_rate
    }

    /// The angle of a car's steered wheels, in radians.
    #[getter]
    fn steer(&self) -> f64 {
        self.decision.command.steer
    }

    /// "driving", "waiting", "arrived" or "unreachable".
    #[getter]
    fn state(&self) -> String {
        self.decision.state().to_string()
    }

    /// Why, in words.
    #[getter]
    fn reason(&self) -> String {
        self.decision.reason.to_string()
    }

    /// What the guard did: "passed", "slowed" or "stopped". The papers' baselines are "unguarded".
    #[getter]
    fn guard(&self) -> String {
        self.decision.guarded.to_string()
    }

    /// Once for each finding about the robot, such as wheels that are slower than declared.
    #[getter]
    fn notice(&self) -> Option<String> {
        self.decision.notice.map(|notice| notice.to_string())
    }

    /// The place that it steers for, in the frame of the odometry.
    #[getter]
    fn subgoal(&self) -> Option<(f64, f64)> {
        self.decision.subgoal.map(|at| (at.x, at.y))
    }

    /// What it takes to be moving, in the frame of the goals: rows of x, y, radius, and the velocity along x and y.
    #[getter]
    fn movers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let row = |it: &SeenMover| [it.at[0], it.at[1], it.radius, it.velocity[0], it.velocity[1]];
        convert::table(py, self.movers.iter().flat_map(row).collect(), 5)
    }

    /// The weights of a chair's behaviours by name, if they steered.
    #[getter]
    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        self.weights.map(|weights| pyo3::types::IntoPyDict::into_py_dict(weights.named(), py)).transpose()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Decision: speed {:.3}, turn rate {:.3}; {}>",
            self.speed(),
            self.turn_rate(),
            self.decision.reason
        )
    }
}
