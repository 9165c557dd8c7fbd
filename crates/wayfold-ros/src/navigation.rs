//! The node without its network: messages and jobs in, commands and endings out.

use std::sync::Arc;

use grid_planner::LiveField;
use wayfold::drive::{Inspect, NavigatorKind};
use wayfold_control::{
    Controller, Decision, Fault, Goal, Guarded, Intent, Notice, Observation, Reason, State, Twist,
};
use wayfold_formats::{NodeMode, NodeSetup};
use wayfold_geom::{Point, Pose, Route};
use wayfold_navigate::{Manner, Mover, OccupancyGrid, Pilot};

use crate::inputs::{Input, Inputs};
use crate::job::{Ending, Failure, Job, Problem, Progress, Ticket};
use crate::planning::Planning;
use crate::task::Task;

/// In seconds: how long another program's command holds, and how long zeros are sent after the robot has come to rest.
const COMMAND_HOLDS: f64 = 0.5;

/// What the robot is doing, or why it is not.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// How bad that is.
    pub level: Level,
    /// For a person.
    pub message: String,
}

/// With the numbers of ROS's diagnostics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// It drives, or has nothing to do.
    Ok = 0,
    /// It waits for something in its way, or is starting up.
    Warn = 1,
    /// It has stopped for a fault.
    Error = 2,
}

/// A navigator that is fed by ROS messages. It reads no clock, and only a [`Job::Plan`] starts a thread.
pub struct Navigation {
    pub(crate) inputs: Inputs,
    /// Once the sensors are known.
    pub(crate) navigator: Option<Box<dyn Inspect>>,
    map: Option<Arc<LiveField>>,
    task: Option<Task>,
    planning: Option<Planning>,
    /// Another program's latest command, and the steady time until which it holds.
    wish: (Twist, f64),
    /// The latest observation that could be driven on, without its scans.
    pub(crate) seen: Option<Observation<'static>>,
    /// The steady time at which the robot was last told to move.
    moved_at: f64,
    status: Status,
    endings: Vec<(Ticket, Ending)>,
    notices: Vec<String>,
    is_shutting_down: bool,
}

impl Navigation {
    /// It waits for its first messages.
    pub fn new(setup: NodeSetup) -> Self {
        Self {
            inputs: Inputs::new(setup),
            navigator: None,
            map: None,
            task: None,
            planning: None,
            wish: (Twist::STOP, f64::MIN),
            seen: None,
            moved_at: f64::MIN,
            status: Status { level: Level::Warn, message: "waiting for the clock".to_owned() },
            endings: Vec::new(),
            notices: Vec::new(),
            is_shutting_down: false,
        }
    }

    /// Keeps a message for the next step.
    pub fn take(&mut self, input: Input) {
        self.inputs.take(input);
    }

    /// Takes a joystick's velocity, or in [`NodeMode::Guard`] the command to be guarded.
    pub fn wish(&mut self, velocity: Twist) {
        if !velocity.is_finite() {
            return self.take(Input::Malformed("a velocity that came in is not finite".to_owned()));
        }
        self.wish = (velocity, self.inputs.clock.steady_now() + COMMAND_HOLDS);
    }

    /// Begins a job. It takes over from any job of its kind: driving or planning.
    pub fn begin(&mut self, ticket: Ticket, job: Job) {
        if !matches!(job, Job::Plan { .. }) {
            self.end_task(Ending::Failed(Problem::Preempted.because("a new goal took over")));
        }
        let begun = match job {
            _ if self.navigator.is_none() || self.is_shutting_down => {
                Err(Problem::Other.because(&self.status.message))
            }
            Job::Navigate(poses) => {
                Task::through(ticket, &poses, &self.inputs).map(|task| self.drive(task, None))
            }
            Job::Follow(path) => {
                Task::along(ticket, path, &self.inputs).map(|(task, route)| self.drive(task, Some(&route)))
            }
            Job::Plan { start, goal } => {
                self.plan(ticket, start.map(|start| self.inputs.placed(&start)), self.inputs.placed(&goal))
            }
        };
        self.endings.extend(begun.err().map(|failure| (ticket, Ending::Failed(failure))));
    }

    fn drive(&mut self, task: Task, route: Option<&Route>) {
        self.navigator.iter_mut().for_each(|navigator| navigator.set_route(route));
        self.task = Some(task);
    }

    fn plan(
        &mut self,
        ticket: Ticket,
        start: Option<Result<Pose, Failure>>,
        goal: Result<Pose, Failure>,
    ) -> Result<(), Failure> {
        let here = || self.pose().ok_or_else(|| Problem::Transform.because(&self.status.message));
        let old = self.planning.replace(Planning::begin(
            ticket,
            [start.unwrap_or_else(here)?, goal?],
            &self.inputs,
        )?);
        self.endings.extend(
            old.map(|old| (old.ticket, Ending::Failed(Problem::Preempted.because("a new goal took over")))),
        );
        Ok(())
    }

    /// Ends a job, if it is still under way. The robot then comes to rest.
    pub fn cancel(&mut self, ticket: Ticket) {
        if self.task.as_ref().is_some_and(|task| task.ticket == ticket) {
            self.end_task(Ending::Cancelled);
        }
        self.endings
            .extend(self.planning.take_if(|it| it.ticket == ticket).map(|_| (ticket, Ending::Cancelled)));
    }

    /// Ends every job. The steps that follow brake, and give no command once the robot is at rest.
    pub fn shut_down(&mut self) {
        let ending = Ending::Failed(Problem::Other.because("the node is shutting down"));
        self.endings.extend(self.planning.take().map(|planning| (planning.ticket, ending.clone())));
        self.end_task(ending);
        self.is_shutting_down = true;
    }

    fn end_task(&mut self, ending: Ending) {
        if let Some(task) = self.task.take() {
            self.navigator.iter_mut().for_each(|navigator| navigator.set_route(None));
            self.endings.push((task.ticket, ending));
        }
    }

    /// One control step at a ROS time, which is the same as the last only if the clock has stopped. It gives no command
    /// while the robot has nothing to do, so that another program may drive it.
    pub fn step(&mut self, now: f64) -> Option<Twist> {
        if let Err(failure) = self.inputs.tick(now) {
            self.end_task(Ending::Failed(failure));
        }
        self.endings.extend(self.planning.take_if(|it| it.is_over()).map(|it| (it.ticket, it.ending())));
        let ((intent, is_asked), is_first) = (self.intent(), self.navigator.is_none());
        let observed = self.inputs.observe(intent).and_then(|observation| match self.is_shutting_down {
            true => Err(Problem::Other.because("the node is shutting down")),
            false => Ok(observation),
        });
        let Some(decision) = self.decide(observed.as_ref().ok(), intent) else {
            self.status = Status { level: Level::Warn, message: observed.err()?.cause };
            return None;
        };
        let hindrance = self.report(&decision, observed.as_ref().err(), is_asked);
        self.seen = observed.ok().map(|observation| Observation { scans: Vec::new().into(), ..observation });
        let pose = self.pose();
        if let Some(ending) =
            self.task.as_mut().and_then(|task| task.update(&self.inputs, pose, &decision, hindrance))
        {
            self.end_task(ending);
        }
        // A node that has just started sends a stop, in case the last one left the robot moving.
        if is_first || is_asked || decision.command.speed != 0.0 || decision.command.turn_rate != 0.0 {
            self.moved_at = self.inputs.clock.steady_now();
        }
        (self.inputs.clock.steady_now() < self.moved_at + COMMAND_HOLDS).then_some(decision.command)
    }

    /// Also whether anything asks the robot to move.
    fn intent(&mut self) -> (Intent, bool) {
        let wish = Some(self.wish.0)
            .filter(|_| self.inputs.clock.steady_now() <= self.wish.1 && !self.is_shutting_down);
        let is_pushed = wish.is_some_and(|wish| wish != Twist::STOP);
        if is_pushed {
            self.end_task(Ending::Failed(Problem::Preempted.because("the joystick took over")));
        }
        let (Twist { speed, turn_rate, .. }, limits) =
            (wish.unwrap_or_default(), self.inputs.rig.as_ref().map(|rig| rig.dynamics()));
        let intent = match (&self.task, limits, self.inputs.setup.mode) {
            (Some(task), ..) => Intent::Goal(task.goal(&self.inputs.setup)),
            (None, Some(limits), NodeMode::Wheelchair | NodeMode::Guard) => {
                Intent::Joystick { forward: speed / limits.max_speed, turn: turn_rate / limits.max_turn_rate }
            }
            _ => stay(),
        };
        (intent, is_pushed || self.task.is_some())
    }

    /// None until the sensors are known.
    fn decide(&mut self, observation: Option<&Observation<'_>>, intent: Intent) -> Option<Decision> {
        let rig = self.inputs.rig.as_ref()?;
        let navigator = self.navigator.get_or_insert_with(|| match self.inputs.setup.mode {
            NodeMode::Guard => Box::new(GuardOnly(Pilot::new(rig.clone(), Manner::Brisk, None))),
            mode => kind_for(mode).for_rig(rig.clone(), None),
        });
        if let Some(Ok(map)) = &self.inputs.map
            && self.map.replace(map.clone()).is_none_or(|old| !Arc::ptr_eq(&old, map))
        {
            navigator.set_map(Some(map.clone()));
        }
        Some(navigator.step(observation.unwrap_or(&self.inputs.nothing_known(intent))))
    }

    /// Sets the status. Returns the same as a failure, for a task that has stood for too long.
    fn report(&mut self, decision: &Decision, fault: Option<&Failure>, is_asked: bool) -> Failure {
        let (level, message) = match (fault, decision.reason) {
            (Some(fault), _) => (Level::Error, format!("stopping: {}", fault.cause)),
            (_, Reason::Fault(Fault::Stale | Fault::Clock)) => {
                (Level::Error, format!("stopping: {}", self.inputs.most_overdue()))
            }
            (_, reason @ Reason::Fault(_)) => (Level::Error, reason.to_string()),
            _ if !is_asked => (Level::Ok, "ready".to_owned()),
            _ if decision.guarded == Guarded::Stopped => {
                (Level::Warn, "the guard brakes for something in the way".to_owned())
            }
            (_, reason) if decision.state() == State::Waiting && reason != Reason::Planning => {
                (Level::Warn, reason.to_string())
            }
            (_, reason) => (Level::Ok, reason.to_string()),
        };
        // While another program drives, the wheels do not answer ours.
        let is_news = |notice: &Notice| is_asked || *notice != Notice::WheelsDoNotAnswer;
        self.notices.extend(decision.notice.filter(is_news).map(|notice| notice.to_string()));
        self.status = Status { level, message };
        fault.map_or(Problem::Other, |fault| fault.problem).because(&self.status.message)
    }

    /// As of the latest step.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The jobs that have ended since the last call.
    pub fn take_endings(&mut self) -> Vec<(Ticket, Ending)> {
        std::mem::take(&mut self.endings)
    }

    /// What the navigator has found out about the robot since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// Of the job that drives, if there is one and the robot's pose is known.
    pub fn progress(&self) -> Option<(Ticket, Progress)> {
        let (task, seen, route) =
            (self.task.as_ref()?, self.seen.as_ref()?, self.navigator.as_ref()?.route());
        Some((task.ticket, task.progress(&self.inputs, seen.raw_pose()?, seen.velocity.speed, &route)))
    }

    fn pose(&self) -> Option<Pose> {
        self.seen.as_ref()?.raw_pose()
    }
}

/// A goal that is met everywhere, so that the robot comes to rest and goes on watching.
pub(crate) fn stay() -> Intent {
    Intent::Goal(Goal::new(Point::origin(), 1e8))
}

/// The navigator that drives to goals in a mode.
pub(crate) fn kind_for(mode: NodeMode) -> &'static NavigatorKind {
    NavigatorKind::named("wheelchair")
        .filter(|_| mode == NodeMode::Wheelchair)
        .unwrap_or(NavigatorKind::DEFAULT)
}

/// Passes a joystick's velocity on as it is, as far as the guard allows.
struct GuardOnly(Pilot);

impl Controller for GuardOnly {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.0.watch(observation, |nearby| match (observation.intent, nearby.rig.dynamics()) {
            (Intent::Joystick { forward, turn }, limits) => Decision::new(
                Twist::new(forward * limits.max_speed, turn * limits.max_turn_rate),
                Reason::Other("passing the command on"),
            ),
            _ => Decision::stop(Reason::Released),
        })
    }
}

impl Inspect for GuardOnly {
    fn memory(&self) -> Option<&OccupancyGrid> {
        Some(self.0.occupancy())
    }

    fn movers(&self) -> Vec<Mover> {
        self.0.movers().collect()
    }

    fn set_map(&mut self, map: Option<Arc<LiveField>>) {
        self.0.set_map(map);
    }
}
