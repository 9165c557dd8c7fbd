//! The last stage before the wheels, Nav2's collision monitor: it passes a command only if the body can still stop.
//!
//! Each period it works out, with the robot's own motion model, where the commands already sent, the new one and
//! then a full stop would take the body. So a stop that it has checked is always there to fall back on. A command is
//! limited against the command before and never against the measured velocity, so noise cannot make it rough.

mod echo_memory;
mod stop;
mod surroundings;
mod wheels;

use arrayvec::ArrayVec;
use wayfold_geom::{Point, Pose};

use crate::{
    Decision, Dynamics, Fault, Guarded, Intent, MAX_TRAILERS, Monitor, Motion, Observation, Reason, Rig,
    Twist, View,
};
use echo_memory::EchoMemory;
use stop::{Braking, Hazards};
pub use surroundings::{Surroundings, Tracked};
use wheels::Wheels;

/// In metres a second: the most at which any point of the body moves under [`Intent::Creep`].
pub const CREEP_SPEED: f64 = 0.15;

/// Checks commands against raw readings. It needs no allocator, and is not a certified safety function.
#[doc(alias = "CollisionMonitor")]
#[derive(Clone, Debug)]
pub struct Guard {
    rig: Rig,
    monitor: Monitor,
    wheels: Wheels,
    echo_memory: EchoMemory,
    /// Of the latest observation.
    pose: Pose,
    fault: Option<Fault>,
    is_creeping: bool,
    /// The longest time between two steps lately. The next command may be held for as long.
    longest_period: f64,
    /// The way of stopping that was last shown to be clear.
    braking: Braking,
}

impl Guard {
    /// A guard for a robot that has been sent no command yet.
    pub fn new(rig: Rig) -> Self {
        Self {
            monitor: Monitor::new(&rig),
            wheels: Wheels::new(*rig.dynamics()),
            echo_memory: EchoMemory::new(&rig),
            pose: Pose::default(),
            fault: Some(Fault::Stale),
            is_creeping: false,
            longest_period: rig.dynamics().period,
            braking: Braking::OnArc,
            rig,
        }
    }

    /// The robot that it guards.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The health of its sensors.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// How the robot moves: as declared, but with the lags that have been measured if they are longer.
    pub fn dynamics(&self) -> &Dynamics {
        &self.wheels.model
    }

    /// The longest time between two steps lately. The guard takes it that its next command is held for as long.
    pub fn longest_period(&self) -> f64 {
        self.longest_period
    }

    /// The measured velocity, filtered.
    pub fn velocity(&self) -> Twist {
        self.wheels.velocity()
    }

    /// Makes a decision safe, knowing only the scans. Call it every period, and send what it returns.
    ///
    /// It keeps the nearest echoes after they leave the view, and does not drive where no sensor looks. That
    /// memory is too short for trailers, which need a navigator's.
    pub fn pass(&mut self, wanted: Decision, observation: &Observation<'_>) -> Decision {
        // `check` stops for the fault, and names it.
        let _ = self.observe(observation);
        self.check(wanted)
    }

    /// The first half of [`pass`](Self::pass), for a controller that decides from the guard's [`echoes`](Self::echoes).
    pub fn observe(&mut self, observation: &Observation<'_>) -> Result<(), Fault> {
        let (Self { rig, monitor, echo_memory, .. }, pose) =
            (&mut *self, observation.odometry.unwrap_or_default());
        let result =
            monitor.observe(rig, observation, |view| echo_memory.update(view, &rig.robot().footprint, pose));
        self.note(observation, result)
    }

    /// As [`observe`](Self::observe), for a caller that keeps the scans itself and goes on with
    /// [`check_among`](Self::check_among).
    pub fn observe_with(
        &mut self,
        observation: &Observation<'_>,
        each: impl FnMut(&View<'_>),
    ) -> Result<(), Fault> {
        let result = self.monitor.observe(&self.rig, observation, each);
        self.note(observation, result)
    }

    fn note(&mut self, observation: &Observation<'_>, result: Result<(), Fault>) -> Result<(), Fault> {
        /// In seconds: one late step is allowed for over about this time. A computer that was late once will be so again.
        const REMEMBERED: f64 = 120.0;
        let (elapsed, period) = (self.step_dynamics().period, self.rig.dynamics().period);
        self.wheels.measure(observation.velocity, elapsed);
        self.longest_period = (self.longest_period * (1.0 - elapsed / REMEMBERED)).max(elapsed).max(period);
        self.pose = observation.usable_odometry().unwrap_or(self.pose);
        (self.fault, self.is_creeping) = (result.err(), matches!(observation.intent, Intent::Creep { .. }));
        result
    }

    /// The limits over the time since the last command. After a long pause the wheels may have stopped by themselves.
    fn step_dynamics(&self) -> Dynamics {
        let period = self.monitor.elapsed().clamp(1e-4, 4.0 * self.rig.dynamics().period);
        Dynamics { period, ..self.wheels.model }
    }

    /// The nearest echo in each direction, in the body's frame.
    pub fn echoes(&self) -> impl Iterator<Item = Point> {
        self.echo_memory.points(self.pose)
    }

    /// Whether a sensor looks ahead or, with a `gear` of -1, behind.
    pub fn looks(&self, gear: f64) -> bool {
        self.echo_memory.looks(gear)
    }

    /// The second half of [`pass`](Self::pass).
    pub fn check(&mut self, wanted: Decision) -> Decision {
        let (speed, horizon) = (wanted.command.speed, self.horizon());
        let is_blind = speed.abs() > 0.0 && !self.looks(speed) && !self.is_creeping;
        let is_known = !self.is_creeping || self.fault.is_none();
        let near = self.echoes().filter(|point| is_known && point.coords.norm() < horizon);
        let surfaces: ArrayVec<_, { echo_memory::DIRECTIONS }> = near.collect();
        let wanted = if is_blind {
            Decision { command: Twist::STOP, reason: Reason::Blind, ..wanted }
        } else {
            wanted
        };
        let decision = self.check_among(wanted, &Surroundings { surfaces: &surfaces, ..Default::default() });
        Decision { guarded: if is_blind { Guarded::Stopped } else { decision.guarded }, ..decision }
    }

    /// Makes a decision safe, for a caller that keeps its own occupancy grid. The caller must give everything within the
    /// [`horizon`](Self::horizon), and is responsible for the directions that no sensor covers.
    pub fn check_among(&mut self, wanted: Decision, around: &Surroundings<'_>) -> Decision {
        let (limits, now) = (self.step_dynamics(), self.wheels.commanded());
        let (motion, guarded, reason);
        (motion, self.braking, guarded, reason) = match self.fault.filter(|_| !self.is_creeping) {
            Some(fault) => {
                (self.braking.next(&limits, now), self.braking, Guarded::Stopped, Reason::Fault(fault))
            }
            None => {
                let command = self.within_limits(wanted.command);
                let (motion, braking, guarded) = self.choose(&limits, command, around);
                let is_held = guarded == Guarded::Passed && motion != limits.towards(now, wanted.command);
                (motion, braking, if is_held { Guarded::Slowed } else { guarded }, wanted.reason)
            }
        };
        self.wheels.send(motion);
        let notice = self.monitor.take_notice().or_else(|| self.wheels.take_notice());
        Decision { command: motion.twist, guarded, reason, notice, ..wanted }
    }

    /// Nothing farther than this from the reference point can matter to the next command.
    pub fn horizon(&self) -> f64 {
        let (limits, speed) = (&self.wheels.slowest, self.velocity().speed.abs());
        let (ramp, blind) = (limits.ramp(), limits.delay() + limits.period + self.longest_period);
        let top = self.wheels.commanded().twist.speed.abs() + limits.max_accel * (blind + ramp / 2.0);
        let top = top.min(limits.max_speed).max(speed);
        top * (blind + limits.lags[0] + 2.0 * ramp + top / limits.max_accel / 2.0)
            + self.rig.robot().train_reach()
            + self.rig.margin()
    }

    /// The pose that the commands already sent will lead to, in the body's frame, and the latest of those commands. A
    /// controller that steers from that pose can ignore delay and lag.
    pub fn foresee(&self) -> (Pose, Motion) {
        let limits = self.dynamics();
        let (pose, twist) =
            self.wheels.pending().fold((Pose::default(), self.velocity()), |(pose, twist), sent| {
                let twist = limits.respond(twist, sent.twist);
                (pose.then(&twist.arc(limits.period)), twist)
            });
        let owed = Twist::new(twist.speed * limits.lags[0], twist.turn_rate * limits.lags[1]);
        (pose.then(&limits.rolling(Twist { steer: twist.steer, ..owed }).arc(1.0)), self.wheels.commanded())
    }

    /// The most speed, forwards or with a `gear` of -1 backwards, from which the robot can stop for what no sensor has
    /// shown yet: something just out of range, or of the rig's least width and between two beams.
    pub fn speed_within_sight(&self, gear: f64) -> f64 {
        /// In metres a second: widely spaced beams never slow the robot below this.
        const LEAST: f64 = 0.1;
        let (rig, limits) = (&self.rig, self.dynamics());
        let is_camera =
            |sensor: &crate::Sensor| matches!(sensor.kind(), crate::SensorKind::DepthCamera { .. });
        let allowed = |(number, sensor): (usize, &crate::Sensor)| {
            let unseen_for = sensor.rate().map_or(0.0, f64::recip).max(self.monitor.age(number));
            let late = limits.max_accel * (limits.reaction_time() + unseen_for);
            let speed = |range: f64| {
                libm::sqrt(late * late + 2.0 * limits.max_accel * rig.sight_of(sensor, gear, range).max(0.0))
                    - late
            };
            let resolved = (rig.least_width() / self.monitor.spacing(number)).min(sensor.range());
            let sure = if is_camera(sensor) { crate::sensing::FLOOR_SEEN } else { 1.0 };
            speed(sure * sensor.range()).min(speed(resolved).max(LEAST))
        };
        let (sensors, bearing) =
            (rig.sensors().iter().enumerate(), if gear < 0.0 { core::f64::consts::PI } else { 0.0 });
        let facing = sensors.clone().filter(|(_, sensor)| sensor.faces(bearing));
        // No other sensor can stand in for a camera, which alone sees drop-offs.
        let for_drop_offs =
            facing.clone().filter(|(_, sensor)| is_camera(sensor)).map(allowed).reduce(f64::max);
        let best =
            facing.map(allowed).reduce(f64::max).unwrap_or_else(|| sensors.map(allowed).fold(0.0, f64::max));
        for_drop_offs.unwrap_or(best).min(limits.max_speed)
    }

    fn within_limits(&self, wanted: Twist) -> Twist {
        if !wanted.is_finite() {
            Twist::STOP
        } else if self.is_creeping {
            wanted.scaled((CREEP_SPEED / wanted.fastest_point(&self.rig.robot().footprint)).min(1.0))
        } else {
            wanted.at_most(self.speed_within_sight(wanted.speed.signum()))
        }
    }

    fn choose(
        &self,
        limits: &Dynamics,
        wanted: Twist,
        around: &Surroundings<'_>,
    ) -> (Motion, Braking, Guarded) {
        let now = self.wheels.commanded();
        let first = limits.towards(now, wanted);
        if first.is_at_rest() {
            return (first, self.braking, Guarded::Passed);
        }
        let fixed = Surroundings { movers: &[], ..*around };
        let hazards = |around| -> ArrayVec<_, { MAX_TRAILERS + 1 }> {
            Hazards::all(&self.rig, around, self.monitor.hitch_angles()).collect()
        };
        let bodies = hazards(around);
        let held = (self.longest_period / self.dynamics().period + 0.7) as usize;
        let room = |bodies: &[Hazards<'_>], next: Motion, braking: Braking, wheels: &Dynamics| {
            let sent = self.wheels.pending().chain(core::iter::repeat_n(next, held));
            let stop = || braking.then_stop(wheels, self.wheels.velocity_towards(next.twist), sent.clone());
            bodies.iter().map(|body| body.room(self.dynamics(), stop())).fold(0.0, f64::min)
        };
        let wheels = [&self.wheels.slowest, &self.wheels.quickest];
        let slowest = limits.towards(now, Twist { speed: 0.0, ..first.twist });
        let stops = [self.braking, self.braking.other()].map(|braking| (braking.next(limits, now), braking));
        let halfway = |a, b| limits.halfway(a, b);
        let straighter = Motion { twist: Twist { speed: first.twist.speed, ..stops[0].0.twist }, ..first };
        let tries = [
            first,
            halfway(first, slowest),
            slowest,
            halfway(slowest, stops[0].0),
            halfway(straighter, stops[0].0),
        ];
        for (rank, next) in tries
            .into_iter()
            .enumerate()
            .filter(|&(rank, next)| !next.is_at_rest() && !tries[..rank].contains(&next))
        {
            if let Some(&(_, braking)) = stops.iter().find(|&&(_, braking)| {
                wheels.iter().all(|wheels| room(&bodies, next, braking, wheels) >= 0.0)
            }) {
                return (next, braking, if rank == 0 { Guarded::Passed } else { Guarded::Slowed });
            }
        }
        // The stop that was last shown to be clear is left only for one that is clear of all that is fixed. A mover's reach and
        // a sonar's arc are mostly empty, which is no reason to steer into a wall.
        let [usual, other] = stops.map(|(next, braking)| {
            let least = |bodies: &[Hazards<'_>]| {
                wheels.iter().map(|wheels| room(bodies, next, braking, wheels)).fold(0.0, f64::min)
            };
            [least(&hazards(&fixed)), if around.movers.is_empty() { 0.0 } else { least(&bodies) }]
        });
        let (next, braking) = stops[usize::from(other[0] >= 0.0 && other > usual)];
        (next, braking, Guarded::Stopped)
    }
}
