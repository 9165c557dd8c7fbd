//! Recovery for a robot that starts nearer to an obstacle than its margin, or just inside a keep-out zone.
//!
//! A body that turns away from a wall first swings its tail towards it. So it turns by as little as that allows,
//! rolls on until the tail has gained room, and turns again.

use wayfold_control::{HitchAngles, TOWING_STEP};
use wayfold_geom::{Pose, Segment};
use wayfold_map::{DEPTH_TOLERANCE, Field, Movement};

use super::context::Context;
use super::path::Piece;
use super::transitions::{append, ramp_segments};
use super::vehicle::transition;

/// How much nearer than at the start the body may come, in metres.
const GIVE: f64 = 0.0009;

/// In metres: how often the depth in a keep-out zone is measured.
const DEPTH_STEP: f64 = 0.02;

const MOST_ROUNDS: usize = 24;

#[derive(Clone, Default)]
pub(super) struct Exit {
    pub segments: Vec<Segment>,
    pub end: Pose,
    pub angles: HitchAngles,
}

/// What a body that is on its way out must keep to.
struct Escape<'a> {
    context: &'a Context,
    solid: &'a Field,
    /// From what is solid: for the vehicle, and for its trailers.
    least: [f64; 2],
    /// The keep-out zones that it starts in, and how deep it may be in them.
    zones: Option<(&'a Field, f64)>,
}

impl Context {
    /// The ways from a pose to one where every body has its margin, the shortest first.
    pub fn exits(&self, from: Pose) -> Vec<Exit> {
        let robot = &self.vehicle.robot;
        let keepout = self.site.keepout_to_leave(&robot.footprint, from);
        let solid = keepout.map_or(&self.site.field, |keepout| &keepout.solid);
        let clearance = solid.body_clearance(&robot.footprint, from, robot.margin + GIVE);
        let trailers = robot.bodies(from, HitchAngles::default()).skip(1);
        let behind = trailers
            .map(|(body, pose)| self.site.field.body_clearance(body, pose, robot.margin + GIVE))
            .fold(f64::MAX, f64::min);
        if clearance.min(behind) <= 0.0 {
            return Vec::new();
        }
        let zones =
            keepout.map(|it| (&it.zones, it.zones.body_depth(&robot.footprint, from) + DEPTH_TOLERANCE));
        let least = [clearance, behind].map(|it| (it - GIVE).max(it / 2.0).min(robot.margin));
        let escape = Escape { context: self, solid, least, zones };
        let gears = [1.0, -1.0].into_iter().filter(|&gear| gear > 0.0 || robot.may_reverse());
        let ways = gears.flat_map(|gear| [0, 1, -1].map(|side| (gear, side)));
        let mut exits: Vec<_> = ways.filter_map(|(gear, side)| escape.edge_away(from, gear, side)).collect();
        let cost = |exit: &Exit| {
            let extent = |segment: &Segment| {
                segment.length * self.vehicle.cost_per_metre(segment.reverse) + 0.1 * segment.rates()[1]
            };
            exit.segments.iter().map(extent).sum::<f64>()
        };
        exits.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        exits
    }
}

impl Escape<'_> {
    /// The vehicle's clearance, up to its margin; in a keep-out zone, minus its depth.
    fn clearance(&self, pose: Pose) -> f64 {
        let robot = &self.context.vehicle.robot;
        match (
            self.context.site.field.body_clearance(&robot.footprint, pose, robot.margin + GIVE),
            self.zones,
        ) {
            (0.0, Some((zones, _))) => -zones.body_depth(&robot.footprint, pose),
            (clearance, _) => clearance,
        }
    }

    fn edge_away(&self, from: Pose, gear: f64, side: i32) -> Option<Exit> {
        let (context, vehicle) = (self.context, &self.context.vehicle);
        let roll = vehicle.segment(from, Piece::line(gear * vehicle.robot.footprint.reach() / 4.0));
        let give = if self.zones.is_some() { DEPTH_TOLERANCE } else { GIVE };
        let (mut exit, mut clearance) = (Exit { end: from, ..Exit::default() }, self.clearance(from));
        for _ in 0..MOST_ROUNDS {
            let turns = self.small_turns(gear, side).chain([Vec::new()]);
            let (step, gained) = turns.into_iter().find_map(|turn| {
                let mut step = Exit { angles: exit.angles, ..Exit::default() };
                step.end = append(&mut step.segments, exit.end, turn.into_iter().chain([roll]));
                let gained = self.clearance(step.end);
                (gained > clearance - give && self.allows(&mut step)).then_some((step, gained))
            })?;
            exit.end = append(&mut exit.segments, exit.end, step.segments);
            (exit.angles, clearance) = (step.angles, gained.max(clearance));
            if context.fits(exit.end) && context.trailer_room(exit.end, exit.angles) >= 0.0 {
                return Some(exit);
            }
        }
        None
    }

    /// It also moves the step's trailers on.
    fn allows(&self, step: &mut Exit) -> bool {
        let (context, body) = (self.context, &self.context.vehicle.robot.footprint);
        let goes_no_deeper = |segment: &Segment, (zones, deepest): (&Field, f64)| {
            let [length, turn, _] = segment.rates();
            let samples = ((length + turn * body.reach()) / DEPTH_STEP).ceil().clamp(1.0, 200.0);
            (1..=samples as u32)
                .all(|i| zones.body_depth(body, segment.pose_at(f64::from(i) / samples)) <= deepest)
        };
        let is_allowed = step.segments.iter().all(|segment| {
            let towed = context.tow(*segment, step.angles, TOWING_STEP, self.least[1], 0.999);
            step.angles = towed.unwrap_or_default();
            towed.is_some()
                && self.solid.sweeps_clear(body, segment, self.least[0])
                && context.goes_the_right_way(segment, 0.0)
                && self.zones.is_none_or(|zones| goes_no_deeper(segment, zones))
        });
        is_allowed && self.keeps_margin_once_gained(&step.segments)
    }

    fn keeps_margin_once_gained(&self, segments: &[Segment]) -> bool {
        let (robot, mut segments) = (&self.context.vehicle.robot, segments.iter().copied());
        let rest = segments.find_map(|segment| Some(segment.part(self.first_fit(&segment)?, 1.0)));
        rest.into_iter()
            .chain(segments)
            .all(|segment| self.context.site.field.sweeps_clear(&robot.footprint, &segment, robot.margin))
    }

    /// Clearance grows no faster than the body moves, so each stride is as long as what is still lacking.
    fn first_fit(&self, segment: &Segment) -> Option<f64> {
        const LEAST_STRIDE: f64 = 1e-3;
        let (robot, [speed, turn, _]) = (&self.context.vehicle.robot, segment.rates());
        let mut fraction = 0.0;
        while fraction < 1.0 {
            let pose = segment.pose_at(fraction);
            if self.context.fits(pose) {
                return Some(fraction);
            }
            let lacking = robot.margin - self.clearance(pose);
            fraction += (lacking / (speed + turn * robot.footprint.reach())).max(LEAST_STRIDE);
        }
        None
    }

    /// Turns that begin and end straight, from a large one down to one of a thousandth of a radian; none to side 0.
    fn small_turns(&self, gear: f64, side: i32) -> impl Iterator<Item = Vec<Segment>> {
        let vehicle = &self.context.vehicle;
        let angles = std::iter::successors(Some(0.256), |angle| Some(angle / 2.0))
            .take(9 * side.unsigned_abs() as usize);
        angles.flat_map(move |angle| {
            let bending = |notch: i32| 2.0 * transition(vehicle, [0, notch], 1.0).heading_at(1.0);
            let is_short = |notch: &i32| angle / bending(*notch) < vehicle.scale / 3.0;
            let notch = vehicle.choices.iter().copied().find(is_short).unwrap_or(vehicle.lock);
            let ramps = [[0, side * notch], [side * notch, 0]]
                .map(|notches| ramp_segments(vehicle, notches, gear * angle / bending(notch)));
            let spin = vehicle
                .spin
                .map(|_| vec![vehicle.segment(Pose::default(), Piece::Spin(4.0 * angle * f64::from(side)))]);
            spin.into_iter().chain([ramps.concat()])
        })
    }
}
