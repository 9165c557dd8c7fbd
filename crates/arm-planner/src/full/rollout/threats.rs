//! The threats that the arm needs an escape from: the ways in which movers may depart from their predicted motion.
//!
//! A mover may *swerve*: stop, reverse, speed up or turn. One that has left the sensors' range may come back. Time is
//! counted in control periods.

use wayfold_geom::Vector;

use super::forecast::{self, Forecast};
use crate::Arm;
use crate::full::disc::Disc;
use crate::full::global::Snapshot;
use crate::full::perception::{Mover, travel};

/// Only this many of the nearest movers may swerve, and this many absent ones may return. That bounds a step's work.
const MOST_SWERVING: usize = 3;
const MOST_RETURNING: usize = 2;
/// How far a mover goes after it swerves, in multiples of the sensors' range.
const RUN: f64 = 2.5;
/// The radius of a mover's sharp turn, as a share of the arm's reach.
const TURN_RADIUS: f64 = 0.11;

/// One mover: as it is predicted, and in each way that it might swerve from that.
pub(super) struct Threat {
    pub predicted: Forecast,
    /// The discs that cover it now.
    pub discs: Vec<Disc>,
    /// For each swerve, how far those discs have moved at each sample.
    pub swerves: Vec<Vec<Vector>>,
}

/// A threat for each mover, the nearest first, and then for those that may come back. `times[0]` is when the escapes start,
/// and the rest are the times of the samples.
pub(super) fn all(arm: &Arm, snapshot: &Snapshot<'_>, times: &[f64]) -> Vec<Threat> {
    let (now, posture) = (snapshot.tracker.now(), arm.posture(snapshot.angles));
    let top_speed = snapshot.mover_speed * arm.period();
    let elapsed = || times[1..].iter().map(|time| time + snapshot.delay - now);
    let gap = |discs: &[Disc]| discs.iter().map(|disc| disc.gap(&posture)).fold(f64::INFINITY, f64::min);

    let place = |part: &Mover<'_>| Disc { center: part.at(now), radius: part.radius };
    let mut things: Vec<(Vec<_>, _)> =
        snapshot.tracker.things().map(|parts| (parts.iter().map(place).collect(), parts)).collect();
    things.sort_by(|a, b| gap(&a.0).total_cmp(&gap(&b.0)));
    let mut threats = Vec::new();
    for (discs, parts) in things {
        let shifts = |(velocity, turn_rate): (Vector, f64)| {
            let longest = RUN * arm.sensor_range() / velocity.norm();
            elapsed().map(|time| travel(velocity, turn_rate, time.min(longest))).collect()
        };
        // Some movers get no swerves, and the arm relies on their timing: one whose turning point is known, and one on a
        // lane (a learnt line) that is faster than the assumed top speed, which no escape could dodge.
        let is_timed = parts[0].is_shuttle() || parts[0].lane().is_some() && parts[0].speed() > top_speed;
        let may_swerve = threats.len() < MOST_SWERVING && !is_timed;
        let swerves =
            if may_swerve { swerves(arm, &parts[0], top_speed).map(shifts).into() } else { Vec::new() };
        threats.push(Threat {
            predicted: forecast::predict(arm, &parts, times, snapshot.delay),
            discs,
            swerves,
        });
    }

    // An absent mover may come back now, from the nearest place on its line that is out of sight.
    for parts in snapshot.tracker.absent(arm).take(MOST_RETURNING) {
        if let Some(discs) = places_ahead(arm, &parts).find(|discs| gap(discs) > arm.sensor_range()) {
            let swerves = vec![elapsed().map(|time| -parts[0].velocity * time).collect()];
            threats.push(Threat { predicted: vec![Vec::new(); times.len() - 1], discs, swerves });
        }
    }
    threats
}

/// Velocities and turn rates: the mover stops, reverses, runs straight on at top speed, or turns sharply to either side.
fn swerves(arm: &Arm, mover: &Mover<'_>, top_speed: f64) -> [(Vector, f64); 5] {
    let (heading, speed, fast) = (mover.heading, mover.speed(), top_speed.max(mover.speed()));
    let in_turn = speed.midpoint(fast);
    let turn_rate = in_turn / (TURN_RADIUS * arm.reach());
    [
        (Vector::zeros(), 0.0),
        (-heading * speed, 0.0),
        (heading * fast, 0.0),
        (heading * in_turn, turn_rate),
        (heading * in_turn, -turn_rate),
    ]
}

/// A mover's discs at places along its line, from where it was last seen to one arm's reach farther on.
fn places_ahead(arm: &Arm, parts: &[Mover<'_>]) -> impl Iterator<Item = Vec<Disc>> {
    const PLACES: u32 = 20;
    (0..=PLACES).map(move |place| {
        let shift = parts[0].heading * (arm.reach() * f64::from(place) / f64::from(PLACES));
        parts.iter().map(|part| Disc { center: part.center + shift, radius: part.radius }).collect()
    })
}
