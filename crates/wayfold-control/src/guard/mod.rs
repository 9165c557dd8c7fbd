//! The last stage before the wheels: it passes a command only if the body can still stop after it.
//!
//! Each period it works out, with the robot's own motion model, where the commands already sent, the new one and
//! then a full stop would take the body. So a stop that it has checked is always there to fall back on.

mod afterimage;
mod stop;

use wayfold_geom::{Point, Pose, Vector};

use crate::rig::MAX_DELAY_PERIODS;
use crate::{Decision, Fault, Guarded, Motion, Observation, Reason, Rig, Twist, View};
use afterimage::Afterimage;
use stop::{Braking, Hazards};

/// The periods that an old scan is carried forward through one by one.
const RECALLED: usize = 12;

/// What is known beyond the present scan, as the body sees it now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings<'a> {
    /// Surfaces that were sensed before, which the body keeps its margin from.
    pub remembered: &'a [Point],
    /// The edge of space that has never been seen, which the body stays out of.
    pub unseen: &'a [Point],
    /// The robot must be at rest before any of these can reach it.
    pub movers: &'a [Tracked],
    /// Takes it that movers may stop or turn back, but not dart aside. Someone can then walk beside the robot without
    /// slowing it.
    pub movers_keep_their_line: bool,
}

/// Something that has been seen to move, taken as a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tracked {
    /// Where it is now.
    pub center: Point,
    /// Over the ground, not relative to the robot.
    pub velocity: Vector,
    /// Its size.
    pub radius: f64,
    /// How fast it may stray from that course, in metres a second.
    pub doubt: f64,
    /// The greatest velocity that it has lately had. It may go as fast again at any moment, and in any direction.
    pub fastest: Vector,
}

impl Tracked {
    /// What a mover is given beyond the margin, in metres.
    pub const ELBOW_ROOM: f64 = 0.1;
}

/// Checks commands against raw readings. It needs no allocator, and is not a certified safety function.
#[derive(Clone, Debug)]
pub struct Guard {
    rig: Rig,
    /// The commands that it has let out, the latest first.
    sent: [Motion; MAX_DELAY_PERIODS + 1],
    /// The velocities that it has been told of, the latest first.
    driven: [Twist; RECALLED],
    /// The way of stopping that was last shown to be clear.
    braking: Braking,
    afterimage: Afterimage,
}

impl Guard {
    /// A guard for a robot that has been sent no command yet.
    pub fn new(rig: Rig) -> Self {
        let sent = [Motion::default(); MAX_DELAY_PERIODS + 1];
        Self {
            rig,
            sent,
            driven: [Twist::STOP; RECALLED],
            braking: Braking::OnArc,
            afterimage: Afterimage::default(),
        }
    }

    /// The robot that it guards.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// This period's scan, checked, and carried forward by how the robot has moved since it was measured.
    pub fn view<'a>(&'a self, observation: &Observation<'a>) -> Result<View<'a>, Fault> {
        View::after(&self.rig, observation, &self.driven)
    }

    /// Makes a decision safe, knowing only the scans. Call this or [`pass_knowing`](Self::pass_knowing) every
    /// period, and send what it returns.
    ///
    /// It keeps the nearest echoes after they leave the view, and does not drive where the sensor does not look.
    pub fn pass(&mut self, mut wanted: Decision, observation: &Observation<'_>) -> Decision {
        let mut is_blind = false;
        if let (Ok(view), Some(pose)) = (View::after(&self.rig, observation, &self.driven), observation.pose)
        {
            self.afterimage.update(&view, pose, self.horizon(self.rig.dynamics().max_speed));
            let ahead = self.rig.robot().footprint.reach() * 10.0 * wanted.command.speed.signum();
            let aside = self.rig.sensor().cone().map_or(0.0, |_| ahead * 0.2);
            is_blind = wanted.command.speed != 0.0
                && ![-aside, 0.0, aside].into_iter().any(|aside| view.covers(Point::new(ahead, aside)));
        }
        if is_blind {
            (wanted.command, wanted.reason) = (Twist::STOP, Reason::Blind);
        }
        let afterimage = self.afterimage.clone();
        let known = Surroundings { remembered: afterimage.points(), ..Surroundings::default() };
        let decision = self.decide(wanted, observation, &known, false);
        Decision { guarded: if is_blind { Guarded::Stopped } else { decision.guarded }, ..decision }
    }

    /// Makes a decision safe, for a caller with a memory. That must give all that is within the
    /// [`horizon`](Self::horizon), and it answers for the directions that the sensor does not look in.
    pub fn pass_knowing(
        &mut self,
        wanted: Decision,
        observation: &Observation<'_>,
        known: &Surroundings<'_>,
    ) -> Decision {
        self.decide(wanted, observation, known, true)
    }

    /// Nothing farther than this from the reference point can matter to a robot at this speed.
    pub fn horizon(&self, speed: f64) -> f64 {
        let limits = self.rig.dynamics();
        let ramp = limits.ramp();
        let blind = limits.delay() + 2.0 * limits.period;
        let top = (speed.abs() + limits.max_accel * (blind + ramp / 2.0)).min(limits.max_speed);
        top * (blind + 2.0 * ramp + top / limits.max_accel / 2.0)
            + self.rig.robot().footprint.reach()
            + self.rig.margin()
    }

    /// Where the body will be when the next command takes effect, as it sees that now, and how it will be moving.
    pub fn foresee(&self, velocity: Twist) -> (Pose, Motion) {
        let limits = self.rig.dynamics();
        let pose = self
            .pending(velocity)
            .skip(1)
            .fold(Pose::default(), |pose, motion| pose.then(&motion.twist.arc(limits.period)));
        let (motion, sent) = (self.pending(velocity).last().unwrap_or_default(), self.sent[0]);
        // Wheels that lag a little, or read a little off, must not make the commands rough.
        let is_as_sent = (motion.twist.speed - sent.twist.speed).abs() <= limits.max_accel * limits.period
            && (motion.twist.turn_rate - sent.twist.turn_rate).abs() <= limits.max_turn_accel * limits.period
            && limits.car.is_none_or(|car| {
                (motion.twist.steer - sent.twist.steer).abs() <= car.steer_rate * limits.period
            });
        (pose, if is_as_sent { sent } else { motion })
    }

    /// The period just ended, then those that the commands on their way will make.
    fn pending(&self, velocity: Twist) -> impl Iterator<Item = Motion> + Clone {
        let (limits, delay) = (self.rig.dynamics(), self.rig.dynamics().delay_periods);
        let twist = if velocity.is_finite() { velocity } else { self.sent[delay].twist };
        let now = Motion { twist, ..self.sent[delay] };
        core::iter::once(now).chain(self.sent[..delay].iter().rev().scan(now, |motion, sent| {
            *motion = limits.follow(*motion, sent.twist);
            Some(*motion)
        }))
    }

    fn decide(
        &mut self,
        wanted: Decision,
        observation: &Observation<'_>,
        known: &Surroundings<'_>,
        has_memory: bool,
    ) -> Decision {
        let (_, now) = self.foresee(observation.velocity);
        let (motion, braking, guarded, reason) = match self.view(observation) {
            Ok(view) => {
                let speed = now.twist.speed.abs().max(observation.velocity.speed.abs());
                let hazards = Hazards::new(&self.rig, view, known, has_memory, self.horizon(speed));
                let command = self.within_sight(wanted.command, speed * observation.scan.age);
                let (motion, braking, guarded) = self.choose(now, command, observation.velocity, &hazards);
                let is_held =
                    guarded == Guarded::Passed && motion != self.rig.dynamics().towards(now, wanted.command);
                (motion, braking, if is_held { Guarded::Slowed } else { guarded }, wanted.reason)
            }
            Err(fault) => (
                self.braking.next(self.rig.dynamics(), now),
                self.braking,
                Guarded::Stopped,
                Reason::Fault(fault),
            ),
        };
        self.braking = braking;
        self.sent.rotate_right(1);
        self.sent[0] = motion;
        self.driven.rotate_right(1);
        self.driven[0] = if observation.velocity.is_finite() { observation.velocity } else { self.driven[1] };
        Decision { command: motion.twist, guarded, reason, ..wanted }
    }

    /// No faster than lets the robot stop for what is just out of range, having gone `since_scan` already.
    fn within_sight(&self, wanted: Twist, since_scan: f64) -> Twist {
        let [back, ahead] =
            [-1.0, 1.0].map(|gear| self.rig.dynamics().stopping_speed(self.rig.sight(gear) - since_scan));
        if wanted.is_finite() { Twist { speed: wanted.speed.clamp(-back, ahead), ..wanted } } else { wanted }
    }

    fn choose(
        &self,
        now: Motion,
        wanted: Twist,
        velocity: Twist,
        hazards: &Hazards<'_>,
    ) -> (Motion, Braking, Guarded) {
        let limits = self.rig.dynamics();
        let room = |next: Motion, braking| hazards.room(self.pending(velocity).skip(1), next, braking);
        let first = limits.towards(now, wanted);
        if first.is_at_rest() {
            return (first, self.braking, Guarded::Passed);
        }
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
            if let Some(&(_, braking)) = stops.iter().find(|&&(_, braking)| room(next, braking) >= 0.0) {
                return (next, braking, if rank == 0 { Guarded::Passed } else { Guarded::Slowed });
            }
        }
        let [usual, other] = stops.map(|(next, braking)| room(next, braking));
        let (next, braking) = stops[usize::from(usual < 0.0 && other > usual)];
        (next, braking, Guarded::Stopped)
    }
}
