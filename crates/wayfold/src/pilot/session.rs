//! A navigator that is fed by lines.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use wayfold_control::{Intent, Observation, Reason, Twist};
use wayfold_formats::{DriveScene, SavedRoute, read_routes};
use wayfold_geom::{Pose, Route};

use super::line::{self, Refusal, Request};
use super::log::LogWriter;
use super::{Answer, SeenMover};
use crate::drive::NavigatorKind;
use crate::drive::inspect::Inspect;

/// The reason for a refused line. The navigator's own reason would only say that its inputs are missing.
const REFUSED: Reason = Reason::Other("stopping: the line was refused");

/// A navigator that answers lines. The same lines and files give the same decisions.
pub struct Session {
    /// With the latest map.
    pub(super) source: DriveScene,
    /// The scene's file. A line's files are named from its folder.
    path: PathBuf,
    kind: &'static NavigatorKind,
    pub(super) navigator: Box<dyn Inspect>,
    /// Of the latest line; NaN before there has been one.
    time: f64,
    /// Where the odometry's origin is in the frame of the goals, once a localiser or a fix has told that.
    pub(super) origin: Option<Pose>,
    is_localised: bool,
    log: Option<LogWriter>,
    clock: fn() -> Duration,
}

impl Session {
    /// For a scene that was read from `path`.
    pub fn new(source: &DriveScene, path: &Path, navigator: &'static NavigatorKind) -> Self {
        Self {
            source: source.clone(),
            path: path.to_owned(),
            kind: navigator,
            navigator: navigator.inspectable(&source.scene),
            time: f64::NAN,
            origin: None,
            is_localised: false,
            log: None,
            clock: || Duration::ZERO,
        }
    }

    /// The same session, which times its steps by `clock`: the time since any fixed moment. Without one,
    /// [`step_us`](Answer::step_us) is 0.
    #[must_use]
    pub fn with_clock(self, clock: fn() -> Duration) -> Self {
        Self { clock, ..self }
    }

    /// The same session, which writes a log for a [`Replay`](super::Replay). Give it before the first line.
    pub fn with_log(self, file: impl Write + Send + 'static) -> io::Result<Self> {
        Ok(Self { log: Some(LogWriter::new(Box::new(file), &self.path, self.kind)?), ..self })
    }

    /// Why the log has ended, if it has since the last call. The session goes on without it.
    pub fn take_log_failure(&mut self) -> Option<io::Error> {
        self.log.as_mut()?.failure.take()
    }

    /// Answers any line. One that cannot be used gets a command that brakes, and an [`error`](Answer::error).
    pub fn answer(&mut self, line: &[u8]) -> Answer {
        let observation = line::parse(line).and_then(|keys| self.take_in(keys));
        // Before the step, so that a line on which the process dies is in the log.
        self.log.iter_mut().for_each(|log| log.write_input(line, observation.as_ref().err()));
        let (_, answer) = self.decide(observation);
        self.log.iter_mut().for_each(|log| log.write_answer(&answer));
        answer
    }

    /// Answers an observation that did not come as a line, and logs nothing. A car's `steer` is the angle of its steered
    /// wheels, as in a line. It is an error if this navigator cannot take the observation's intent.
    pub fn step(&mut self, observation: Observation<'static>) -> Result<Answer, String> {
        self.objection(&observation).map_or_else(|| Ok(self.decide(Ok(observation)).1), Err)
    }

    fn objection(&self, observation: &Observation<'_>) -> Option<String> {
        self.kind.objection_to_joystick().filter(|_| !matches!(observation.intent, Intent::Goal(_)))
    }

    /// Whether its navigator uses a map and a route.
    pub fn takes_maps(&self) -> bool {
        self.navigator.memory().is_some()
    }

    /// To look into it between steps, or to give it a map or a route that has no file.
    pub fn navigator(&mut self) -> &mut dyn Inspect {
        &mut *self.navigator
    }

    /// Reads a line, and hands the navigator its map and route: both or neither.
    pub(super) fn take_in(&mut self, keys: Value) -> Result<Observation<'static>, Refusal> {
        let time = keys["time"].as_f64();
        let (refuse, sensors) = (|cause| Refusal::new(cause, time), self.source.scene.rig.sensors().len());
        let Request { observation, map, route } =
            Request::read(keys, sensors, &self.source.sensor_names).map_err(refuse)?;
        if (map.is_some() || route.is_some()) && !self.takes_maps() {
            return Err(refuse("this navigator takes no `map` or `route`".to_owned()));
        }
        if let Some(objection) = self.objection(&observation) {
            return Err(refuse(objection));
        }
        let with_map = |name: Option<String>| {
            self.source.clone().with_map(name.map(|name| self.beside(&name)).as_deref())
        };
        let remapped = map.map(with_map).transpose().map_err(|error| refuse(error.to_string()))?;
        let source = remapped.as_ref().unwrap_or(&self.source);
        let read =
            |name: Option<String>| name.map(|name| read_route(&self.beside(&name), source)).transpose();
        let route = route.map(read).transpose().map_err(refuse)?;
        if let Some(source) = remapped {
            self.navigator.set_map(source.scene.map.clone());
            self.source = source;
        }
        route.iter().for_each(|route| self.navigator.set_route(route.as_ref()));
        Ok(observation)
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name(name)
    }

    /// Also the observation that the navigator was given.
    pub(super) fn decide(
        &mut self,
        line: Result<Observation<'static>, Refusal>,
    ) -> (Observation<'static>, Answer) {
        let (mut observation, error) = match line {
            Ok(observation) => (observation, None),
            Err(refusal) => (self.nothing_known(refusal.time), Some(refusal.cause)),
        };
        let began = (self.clock)();
        // A line gives the angle of the steered wheels, front or rear. A navigator works with the equivalent
        // front-wheel angle.
        let (robot, measured) = (self.source.scene.rig.robot(), observation.velocity.steer);
        observation.velocity.steer = robot.wheel_angle(measured);
        let mut decision = self.navigator.step(&observation);
        (observation.velocity.steer, decision.command.steer) =
            (measured, robot.wheel_angle(decision.command.steer));
        let step_us = (self.clock)().saturating_sub(began).as_nanos() as f64 / 1e3;
        if error.is_some() {
            decision.reason = REFUSED;
        }
        self.follow(&observation);
        let is_car = self.source.scene.rig.dynamics().car.is_some();
        let straight = (is_car && decision.command.steer == 0.0).then_some(0.0);
        (
            observation,
            Answer {
                decision,
                weights: self.navigator.weights(),
                straight,
                movers: self.movers(),
                step_us,
                error,
            },
        )
    }

    /// An observation without odometry or scans. The guard then brakes along the stopping path that it last checked.
    fn nothing_known(&self, time: Option<f64>) -> Observation<'static> {
        let time = time
            .filter(|&time| time > self.time)
            .unwrap_or(self.time + self.source.scene.rig.dynamics().period);
        let (velocity, intent) =
            (Twist::new(f64::NAN, f64::NAN), Intent::Joystick { forward: 0.0, turn: 0.0 });
        Observation {
            odometry: None,
            ..Observation::new(time, Pose::default(), velocity, Vec::new(), intent)
        }
    }

    fn follow(&mut self, observation: &Observation<'_>) {
        if observation.time.is_finite() {
            self.time = observation.time;
        }
        let Some(odometry) = observation.usable_odometry() else { return };
        if let Some(localised) = observation.usable_localised() {
            (self.origin, self.is_localised) =
                (Some(localised.then(&odometry.step_to(&Pose::default()))), true);
        } else if let Some(fix) = observation.fix.filter(|fix| fix.is_usable() && !self.is_localised) {
            self.origin = Some(Pose { position: fix.position - odometry.position.coords, heading: 0.0 });
        }
    }

    fn movers(&self) -> Vec<SeenMover> {
        let axes = self.origin.unwrap_or_default().axes();
        let placed = self.navigator.movers().into_iter().map(|mover| {
            let at = axes.to_world(mover.center);
            let velocity = axes.to_world(mover.center + mover.velocity) - at;
            SeenMover { at: at.into(), radius: mover.radius, velocity: velocity.into() }
        });
        placed.collect()
    }
}

fn read_route(path: &Path, source: &DriveScene) -> Result<Route, String> {
    let routes = read_routes(path, &source.coordinates, source.scene.rig.robot());
    match <[_; 1]>::try_from(routes.map_err(|error| error.to_string())?) {
        Ok([(_, SavedRoute::Segments(route) | SavedRoute::Drawn(route))]) => Ok(route),
        _ => Err(format!("{}: a `route` must be a .json of `wayfold plan` with one route", path.display())),
    }
}
