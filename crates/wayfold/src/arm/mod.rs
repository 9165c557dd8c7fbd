//! Takes a simulated arm through a scene, and tells or shows what happened.
//!
//! ```
//! use wayfold::arm::{Method, Status, read_tasks};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("cell.toml");
//! std::fs::write(&path, "
//!     links = [0.45, 0.45]
//!     link_radius = 0.02
//!     joint_limits_deg = [[-90, 270], [-162, 162]]
//!     start_deg = [0, 0]
//!     goal_deg = [180, 0]
//!     obstacles = [{ center = [0, 0.7], radius = 0.1 }]
//! ")?;
//! let tasks = read_tasks(&path, Method::Full)?;
//! let reach = tasks[0].run();
//! assert_eq!(reach.episode.status, Status::Reached);
//! println!("{}", reach.summary());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "draw")]
mod events;
#[cfg(feature = "draw")]
mod figure;
#[cfg(feature = "draw")]
mod film;
#[cfg(feature = "draw")]
mod joint_space;
#[cfg(feature = "draw")]
mod page;
#[cfg(feature = "draw")]
mod picture;
#[cfg(feature = "draw")]
mod plans;
mod records;
#[cfg(feature = "draw")]
mod stage;
mod summary;
mod wording;

use std::convert::Infallible;
use std::ops::ControlFlow;

use arm_planner::paper::{Rules, Signals};
use arm_planner::{Controller, Joints, PaperPlanner, Planner, SetupError, postures};
pub use summary::Totals;
use wayfold_formats::{ReadError, Source, read_arm_scenes};
pub use wayfold_sim::Status;
pub use wayfold_sim::arm::{ArmScene, Episode};
use wayfold_sim::arm::{World, run_until};

const CHECKED: &str = "the task was checked when it was made";

/// Which planner moves the arm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// An obstacle map, search, prediction of movers and a guard
    #[default]
    Full,
    /// Raheem's network and fuzzy blocks as published, for two links. It often collides or stalls
    Paper,
    /// Our variant of the paper's, tuned among fixed obstacles. It arrives far more often, but has no guard either
    Tuned,
}

/// Why a scene cannot be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TaskError {
    /// Its file cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The arm touches something before it has moved.
    #[error("at the start, the arm touches an obstacle")]
    StartInCollision,
    /// The planner cannot take the arm or the goal.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// A waypoint, numbered from 1, is no goal that the arm can take.
    #[error("waypoint {0}: {1}")]
    Waypoint(usize, SetupError),
    /// The paper's planner was given waypoints.
    #[error("the paper's planner takes one goal, and no waypoints")]
    PaperWaypoints,
    /// Another of these errors, with the file and the line that it is about.
    #[error("{0}: {1}")]
    At(String, Box<TaskError>),
}

/// A scene that a planner can take.
#[derive(Clone, Debug)]
pub struct Task {
    scene: ArmScene,
    method: Method,
    /// The goal's nearest posture.
    goal: Joints,
    line: Option<usize>,
}

/// Reads and checks the one scene of a `.toml`, or every scene of a `.jsonl`.
pub fn read_tasks(source: impl Into<Source>, method: Method) -> Result<Vec<Task>, TaskError> {
    let source = source.into();
    let task = |(scene, line): (ArmScene, Option<usize>)| {
        let place =
            || source.path().display().to_string() + &line.map_or(String::new(), |it| format!(": line {it}"));
        Task::new(scene, method)
            .map(|task| Task { line, ..task })
            .map_err(|error| TaskError::At(place(), error.into()))
    };
    read_arm_scenes(source.clone())?.into_iter().map(task).collect()
}

impl Task {
    /// Checks the start and the goal.
    pub fn new(scene: ArmScene, method: Method) -> Result<Self, TaskError> {
        if World::new(&scene).gap(&scene.start, 0.0) <= 0.0 {
            return Err(TaskError::StartInCollision);
        }
        let goal = postures(&scene.arm, &scene.start, &scene.goal)?[0];
        for (number, waypoint) in (1..).zip(&scene.waypoints) {
            postures(&scene.arm, &scene.start, waypoint)
                .map_err(|error| TaskError::Waypoint(number, error))?;
        }
        if method != Method::Full && !scene.waypoints.is_empty() {
            return Err(TaskError::PaperWaypoints);
        } else if method != Method::Full {
            PaperPlanner::new(&scene.arm, &goal)?;
        }
        let task = Self { scene, method, goal, line: None };
        task.planner()?;
        Ok(task)
    }

    fn planner(&self) -> Result<Planner, SetupError> {
        let ArmScene { arm, start, waypoints, goal, mover_speed, .. } = &self.scene;
        let mover_speed = mover_speed.unwrap_or(Planner::DEFAULT_MOVER_SPEED);
        let mut planner = Planner::new(arm, start, goal)?.with_mover_speed(mover_speed)?;
        if !waypoints.is_empty() {
            planner.set_waypoints(&[waypoints, &[*goal][..]].concat())?;
        }
        Ok(planner)
    }

    fn paper_planner(&self) -> PaperPlanner {
        let rules = if self.method == Method::Tuned { Rules::TUNED } else { Rules::PAPER };
        PaperPlanner::new(&self.scene.arm, &self.goal).expect(CHECKED).with_rules(rules)
    }

    /// What is asked.
    pub fn scene(&self) -> &ArmScene {
        &self.scene
    }

    /// Its line, in a `.jsonl`.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Plays the scene to its end.
    pub fn run(&self) -> Reach<'_> {
        let ControlFlow::Continue(reach) = self.run_until(|| ControlFlow::<Infallible>::Continue(()));
        reach
    }

    /// The same, unless `go_on` breaks off. It is asked after each step.
    pub fn run_until<B>(&self, mut go_on: impl FnMut() -> ControlFlow<B>) -> ControlFlow<B, Reach<'_>> {
        let (scene, mut signals) = (&self.scene, Vec::new());
        let episode = match self.method {
            Method::Full => run_until(scene, &mut self.full_planner(), |_, _| go_on()),
            Method::Paper | Method::Tuned => run_until(scene, &mut self.paper_planner(), |planner, _| {
                signals.push(*planner.signals());
                go_on()
            }),
        }?;
        ControlFlow::Continue(Reach { task: self, episode, signals, method: Some(self.method) })
    }

    /// The same with a controller of your own.
    pub fn run_with<C: Controller, B>(
        &self,
        controller: &mut C,
        mut go_on: impl FnMut(&C) -> ControlFlow<B>,
    ) -> ControlFlow<B, Reach<'_>> {
        let episode = run_until(&self.scene, controller, |controller, _| go_on(controller))?;
        ControlFlow::Continue(Reach { task: self, episode, signals: Vec::new(), method: None })
    }

    /// A new planner of the full method for this scene's arm and goals.
    pub fn full_planner(&self) -> Planner {
        self.planner().expect(CHECKED)
    }
}

/// A task that has been played.
#[derive(Clone, Debug)]
pub struct Reach<'a> {
    /// What was asked.
    pub task: &'a Task,
    /// What happened.
    pub episode: Episode,
    /// For the paper's planner, what its stages gave in each period.
    signals: Vec<[Signals; 2]>,
    /// There is none for a controller that is not ours.
    method: Option<Method>,
}
