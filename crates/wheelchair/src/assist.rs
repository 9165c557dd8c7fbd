//! Shared control: the smallest change to what the rider asks that keeps the chair clear.
//!
//! The joystick sets an arc. If that arc brushes something, two bends in a row are added to it, the gentlest pair
//! first, until one leads clear past. If none does, the rider is heading at something, and the chair only slows.

use wayfold_control::{CREEP_SPEED, Decision, Dynamics, Fault, Reason, Twist};
use wayfold_geom::{Point, Pose};
use wayfold_navigate::Nearby;

/// A joystick nearer to its centre than this has been let go.
const DEAD_ZONE: f64 = 0.05;

/// An arc is rolled out in steps of `STEP` times the body's reach: `BEND_STEPS` for each bend, then `RUN_OUT_STEPS` more.
const STEP: f64 = 0.1;
const BEND_STEPS: usize = 9;
const RUN_OUT_STEPS: usize = 6;

/// Each bend is up to this many notches, and a notch is this many radians over the whole bend.
const NOTCHES: i32 = 8;
const NOTCH: f64 = 0.055;

/// In metres beyond the guard's margin: the preferred clearance, and the least.
const SPARE: [f64; 2] = [0.035, 0.005];

/// What the joystick asks for, or why the chair stops.
fn asked(limits: &Dynamics, forward: f64, turn: f64) -> Result<Twist, Reason> {
    if !(forward.is_finite() && turn.is_finite()) {
        Err(Reason::Fault(Fault::Intent))
    } else if forward.abs().max(turn.abs()) < DEAD_ZONE {
        Err(Reason::Released)
    } else {
        Ok(Twist::new(
            forward.clamp(-1.0, 1.0) * limits.max_speed,
            turn.clamp(-1.0, 1.0) * limits.max_turn_rate,
        ))
    }
}

/// Creeping: nothing is corrected, and a full push of the joystick gives the creeping speed.
pub(crate) fn creep(nearby: &Nearby<'_>, forward: f64, turn: f64) -> Decision {
    let limits = nearby.rig.dynamics();
    let slowed = |asked: Twist| {
        let share = forward.abs().max(turn.abs()).min(1.0) * CREEP_SPEED
            / asked.fastest_point(&nearby.rig.robot().footprint);
        Decision::new(asked.scaled(share.min(1.0)), Reason::Creeping)
    };
    asked(limits, forward, turn).map_or_else(Decision::stop, slowed)
}

pub(crate) fn assist(nearby: &Nearby<'_>, forward: f64, turn: f64) -> Decision {
    let limits = nearby.rig.dynamics();
    let asked = match asked(limits, forward, turn) {
        Ok(asked) => asked,
        Err(reason) => return Decision::stop(reason),
    };
    let reach = nearby.rig.robot().footprint.reach();
    // A turn on the spot, or nearly, has no way round anything. The guard stops it in time.
    if asked.speed.abs() < asked.turn_rate.abs() * reach / 2.0 {
        return Decision::new(asked, Reason::Obeying);
    }
    let arcs = Arcs::new(nearby, asked.scaled(STEP * reach / asked.speed.abs()));
    let [wished, enough] =
        SPARE.map(|spare| (nearby.rig.margin() + spare).min(arcs.clearance(Pose::default(), 1.0) - 1e-9));
    let clear_for = |needed| arcs.roll(Pose::default(), arcs.step, 2 * BEND_STEPS, needed).err();
    let (notches, pace) = match (clear_for(wished), clear_for(enough)) {
        (None, _) => (0, 1.0),
        (_, blocked) => {
            match (arcs.gentlest(wished).or_else(|| blocked.and_then(|_| arcs.gentlest(enough))), blocked) {
                // Slowly, so that the turn rate can keep up with the bends.
                (Some(notches), _) => (notches, 1.0 - 0.5 * f64::from(notches.abs()) / f64::from(NOTCHES)),
                (None, None) => (0, 1.0),
                (None, Some(steps)) => {
                    (0, limits.stopping_speed(0.5 * (steps as f64 + 0.5) * STEP * reach) / asked.speed.abs())
                }
            }
        }
    };
    if notches == 0 && pace >= 1.0 {
        return Decision::new(asked, Reason::Obeying);
    }
    let (speed, step) = (asked.speed * pace, arcs.bent(notches));
    let next = limits.towards(nearby.motion, Twist::new(speed, 0.0)).twist.speed;
    Decision::new(Twist::new(speed, step.turn_rate * (next / step.speed).abs()), Reason::Correcting)
}

/// The rider's arc and those near it, from where the chair will be when the command takes effect.
struct Arcs<'a> {
    nearby: &'a Nearby<'a>,
    surfaces: Vec<Point>,
    /// The length and turn of one step of the rider's arc.
    step: Twist,
}

impl<'a> Arcs<'a> {
    fn new(nearby: &'a Nearby<'a>, step: Twist) -> Self {
        let (reach, soon) = (nearby.rig.robot().footprint.reach(), nearby.soon.axes());
        let length = step.speed * (2 * BEND_STEPS + RUN_OUT_STEPS) as f64;
        let middle = Point::new(length / 2.0, 0.0);
        let mut surfaces = Vec::new();
        let mut add = |point| {
            surfaces.extend(
                Some(soon.to_body(point))
                    .filter(|point| (point - middle).norm() < length.abs() / 2.0 + 1.5 * reach),
            )
        };
        nearby.surfaces.iter().copied().for_each(&mut add);
        // The grid may fall short of a door's jamb by a cell. A lidar's own echoes do not.
        let mut last = Point::origin();
        for &point in nearby.echoes {
            if (point - last).norm() > 0.015 {
                add(point);
                last = point;
            }
        }
        Self { nearby, surfaces, step }
    }

    fn clearance(&self, pose: Pose, limit: f64) -> f64 {
        let (body, axes) = (&self.nearby.rig.robot().footprint, pose.axes());
        self.surfaces.iter().fold(limit, |least, &point| body.clearance(axes.to_body(point), least))
    }

    fn bent(&self, notches: i32) -> Twist {
        Twist { turn_rate: self.step.turn_rate + f64::from(notches) * NOTCH / BEND_STEPS as f64, ..self.step }
    }

    /// The pose after `count` steps; or, if one is blocked, the number of clear steps.
    fn roll(&self, from: Pose, step: Twist, count: usize, needed: f64) -> Result<Pose, usize> {
        let step = step.arc(1.0);
        (0..count).try_fold(from, |pose, done| {
            Some(pose.then(&step)).filter(|&next| self.clearance(next, needed) >= needed).ok_or(done)
        })
    }

    /// The first bend of the gentlest pair that leads clear.
    fn gentlest(&self, needed: f64) -> Option<i32> {
        let by_size = || (0..=2 * NOTCHES).map(|rank| if rank % 2 == 0 { rank / 2 } else { -(rank + 1) / 2 });
        let mut best: Option<(i32, i32)> = None;
        for first in by_size() {
            let most = best.map_or(i32::MAX, |(_, effort)| effort);
            let effort = |second: i32| first * first + second * second;
            let Some(middle) = (effort(0) < most)
                .then(|| self.roll(Pose::default(), self.bent(first), BEND_STEPS, needed).ok())
                .flatten()
            else {
                continue;
            };
            let leads_clear = |&second: &i32| {
                let end = self.roll(middle, self.bent(second), BEND_STEPS, needed);
                end.and_then(|end| {
                    self.roll(end, Twist { turn_rate: 0.0, ..self.step }, RUN_OUT_STEPS, needed)
                })
                .is_ok()
            };
            if let Some(second) = by_size().take_while(|&second| effort(second) < most).find(leads_clear) {
                best = Some((first, effort(second)));
            }
        }
        best.map(|(first, _)| first)
    }
}
