//! Slowing for blind corners: the edges of walls and racks, from behind which someone may step out.

use wayfold_control::{Reading, Rig, Twist, View};
use wayfold_geom::Point;

use crate::now::Now;

/// In metres. A corner is blind if the lidar sees `DEPTH` farther past it, over the width of a `PERSON`, and what hides
/// the rest has this `LENGTH`. Someone who walks behind a shorter thing is carried on by the tracker.
const DEPTH: f64 = 0.6;
const PERSON: f64 = 0.4;
const LENGTH: f64 = 2.0;
/// Someone who steps out farther than this from the body's side has time to see the robot.
const WITHIN: f64 = 1.5;
/// Corners this near to each other are one.
const SAME: f64 = 0.1;
/// In metres a second: a brisk walk, and the least that the robot is slowed to.
const WALK: f64 = 1.4;
const CRAWL: f64 = 0.25;
/// In seconds: from when a walker shows to when the tracker knows that it moves.
const NOTICING: f64 = 0.3;
/// In seconds: how long a corner counts after it was seen, since someone who nears it from behind makes it seem shallow.
const HELD: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corners {
    /// The one that has lately allowed the least speed, and until when it counts.
    worst: Option<(Point, f64)>,
    /// What that allowed.
    pub speed: Option<f64>,
}

impl Corners {
    /// The command, on the same arc, at a speed that the corners allow. `view` is the scan without its missed echoes.
    pub fn slow(&mut self, now: &Now<'_>, view: &View<'_>, braking: f64, command: Twist) -> Twist {
        if command.speed == 0.0 {
            return command;
        }
        let (rig, gear) = (now.rig, command.speed.signum());
        let farthest =
            rig.dynamics().max_speed.powi(2) / braking + 2.0 * rig.robot().footprint.reach() + WITHIN;
        let mut held =
            self.worst.filter(|held| now.time <= held.1).map(|(at, until)| (now.pose.to_body(at), until));
        let edges: Vec<_> = open_edges(view, farthest).collect();
        // One that the lidar still sees past is judged afresh.
        held.take_if(|(old, _)| edges.iter().any(|(edge, _)| (edge - *old).norm() < SAME));
        let seen = edges.iter().filter(|(_, is_long)| *is_long).map(|&(corner, _)| (corner, now.time + HELD));
        let slowest = (seen.chain(held))
            .filter_map(|(corner, until)| Some((speed_past(rig, corner, gear, braking)?, corner, until)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        self.worst = slowest.map(|(_, corner, until)| (now.pose.to_world(corner), until));
        self.speed = slowest.map(|(speed, ..)| speed);
        self.speed.map_or(command, |speed| command.at_most(speed))
    }
}

/// The most speed, forwards or with a `gear` of -1 backwards, from which `braking` brings the robot to a corner so slowly
/// that it can stop before a walker gets from there to the body. None for a corner that is behind, or far aside.
fn speed_past(rig: &Rig, corner: Point, gear: f64, braking: f64) -> Option<f64> {
    let (body, limits) = (rig.robot().footprint.bounds(), rig.dynamics());
    let (nose, lidar) =
        (if gear < 0.0 { -body.min.x } else { body.max.x }, gear * rig.sensor().beam(0).position.x);
    let (ahead, aside) = (gear * corner.x, (corner.y - body.max.y).max(body.min.y - corner.y));
    let there = (limits.max_accel * (aside / WALK - NOTICING - limits.lag())).max(CRAWL);
    let run = (ahead - nose - there * limits.lag()).max(0.0);
    (aside < WITHIN && ahead > lidar).then(|| (there * there + 2.0 * braking * run).sqrt())
}

/// The ends of surfaces that the lidar sees well past, and whether each surface is long.
fn open_edges<'a>(view: &'a View<'_>, within: f64) -> impl Iterator<Item = (Point, bool)> + 'a {
    let (ranges, spacing) = (view.ranges(), view.sensor().spacing());
    (1..ranges.len() - 1).filter_map(move |beam| {
        let Reading::Hit(range) = view.reading(beam) else { return None };
        let (right, left, spacing) =
            (ranges[..beam].iter().rev(), ranges[beam + 1..].iter(), spacing.filter(|_| range < within)?);
        let (to_left, to_right) =
            (is_open(range, left.clone(), spacing), is_open(range, right.clone(), spacing));
        (to_left || to_right).then(|| {
            let is_long = (to_left && is_long(view, range, right, spacing))
                || (to_right && is_long(view, range, left, spacing));
            (view.beam(beam).to_world(Point::new(range, 0.0)), is_long)
        })
    })
}

/// Whether the beams beside a surface at this range go well past it, over the width of a person.
fn is_open<'a>(range: f64, beside: impl Iterator<Item = &'a f64>, spacing: f64) -> bool {
    (1..)
        .zip(beside)
        .take_while(|&(_, &other)| other > range + DEPTH)
        .any(|(beams, _)| f64::from(beams) * spacing * range > PERSON)
}

/// Whether the surface at this range goes on unbroken for [`LENGTH`] through the beams beside it.
fn is_long<'a>(view: &View<'_>, range: f64, beside: impl Iterator<Item = &'a f64>, spacing: f64) -> bool {
    let mut last = range;
    (1..)
        .zip(beside)
        .filter(|&(_, &other)| other < view.sensor().range())
        .take_while(|&(_, &other)| (other - std::mem::replace(&mut last, other)).abs() < DEPTH / 2.0)
        .any(|(beams, &other)| {
            (other - range).powi(2) + range * other * (f64::from(beams) * spacing).powi(2) > LENGTH * LENGTH
        })
}
