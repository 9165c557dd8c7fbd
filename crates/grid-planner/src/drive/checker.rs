//! One query's collision checker for lines and arcs. It also computes the cost of passing near obstacles and through
//! zones.

use wayfold_control::HitchAngles;
use wayfold_geom::{Bounds, Point, Pose, Vector};
use wayfold_map::NearWalls;

use super::budget::Budget;
use super::context::Context;
use super::path::Piece;
use super::vehicle::ANGLE_SHARE;

/// In radians. An arc is checked in parts that turn no further.
const MOST_TURN: f64 = 0.8;

/// In metres. A long line is checked in parts, so that an early obstacle is found soon.
const LONGEST_PART: f64 = 8.0;

/// The weight of the time that is lost by slowing beside obstacles. It is under 1, since the robot is often slow there
/// anyway.
const CLEARANCE_WEIGHT: f64 = 0.5;

/// Trailers are integrated in steps of this share of the shortest trailer's length.
const TOWING_SHARE: f64 = 0.15;

pub(super) struct Checker<'a> {
    pub context: &'a Context,
    pub budget: Budget,
    /// A little more than the robot's own, which leaves room for the transitions: for the vehicle, and for trailers.
    pub margins: [f64; 2],
    pub walls: NearWalls,
}

/// The cost that obstacles and speed zones add to a clear path.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Penalty {
    pub obstacles: f64,
    pub zones: f64,
}

impl Checker<'_> {
    /// Only the outlines are tested. A pose wholly inside an obstacle does no harm, since no clear move leads to it.
    pub fn fits(&self, pose: Pose) -> bool {
        let least = self.margins[0] + 1e-9;
        self.context.site.field.body_gap(&self.context.vehicle.robot.footprint, pose, 2.0 * least) >= least
    }

    /// The angles of any trailers after the pieces, if those are clear and keep the rules.
    pub fn drive(&mut self, from: Pose, angles: HitchAngles, pieces: &[Piece]) -> Option<HitchAngles> {
        self.walk(from, pieces, 0.0, |_, _, _| {})?;
        self.keeps_rules(from, angles, pieces)
    }

    /// As [`Self::drive`], with the cost.
    pub fn evaluate(
        &mut self,
        from: Pose,
        angles: HitchAngles,
        pieces: &[Piece],
    ) -> Option<(HitchAngles, Penalty)> {
        let (context, vehicle, mut penalty) = (self.context, &self.context.vehicle, Penalty::default());
        let (robot, body) = (&vehicle.robot, &vehicle.robot.footprint);
        let (spacing, wanted) = (body.bounds().span() / 2.0, robot.margin + vehicle.preferred_clearance);
        self.walk(from, pieces, vehicle.preferred_clearance, |walls, pose, part| {
            if walls.is_empty() && !context.has_speed_zones() {
                return;
            }
            let way = vehicle.steady(part);
            let furthest = robot.fastest_point(way.travel, way.turn, HitchAngles::default());
            let samples = (furthest / spacing).ceil().clamp(1.0, 64.0);
            let (seconds, share) =
                (part.length().max(furthest / 2.0) / robot.max_speed / samples, 1.0 / samples);
            for sample in 0..samples as u32 {
                let at = vehicle.steady(part.scaled((f64::from(sample) + 0.5) * share)).end();
                let room = walls.clearance(body, at.axes(), wanted) - robot.margin;
                penalty.obstacles += CLEARANCE_WEIGHT * seconds * (1.0 / vehicle.share_of_speed(room) - 1.0);
                if context.has_speed_zones() {
                    let center = pose.then(&at).to_world(body.bounds().center());
                    let limit = context.speed_limit(center, spacing);
                    penalty.zones += furthest * share * (1.0 / limit - 1.0 / robot.max_speed).max(0.0);
                }
            }
        })?;
        Some((self.keeps_rules(from, angles, pieces)?, penalty))
    }

    /// Checks the pieces part by part, until one is blocked. `visit` gets each clear part, its start, and the walls
    /// that are within `room` beyond the margin.
    fn walk(
        &mut self,
        mut pose: Pose,
        pieces: &[Piece],
        room: f64,
        mut visit: impl FnMut(&NearWalls, Pose, Piece),
    ) -> Option<()> {
        let vehicle = &self.context.vehicle;
        for &piece in pieces {
            let lengthwise = (piece.length() / LONGEST_PART.max(4.0 * vehicle.scale)).min(64.0);
            let parts = (vehicle.steady(piece).turn.abs() / MOST_TURN).max(lengthwise).ceil().max(1.0);
            let part = piece.scaled(1.0 / parts);
            let way = vehicle.steady(part);
            let (swept, step) = (way.bounds(&vehicle.robot.footprint), way.end());
            for _ in 0..parts as u32 {
                let axes = pose.axes();
                self.walls.gather(&self.context.site.field, axes, swept.grown(self.margins[0] + room));
                if !self.walls.is_clear(&vehicle.body, way, swept, self.margins[0]) {
                    return None;
                }
                visit(&self.walls, pose, part);
                pose = Pose { position: axes.to_world(step.position), heading: pose.heading + step.heading };
            }
        }
        Some(())
    }

    /// The angles after the pieces, if no one-way zone forbids them and any trailers get through.
    pub fn keeps_rules(
        &self,
        mut pose: Pose,
        mut angles: HitchAngles,
        pieces: &[Piece],
    ) -> Option<HitchAngles> {
        let (context, vehicle) = (self.context, &self.context.vehicle);
        if context.site.one_way.is_empty() && !vehicle.has_trailers() {
            return Some(angles);
        }
        let shortest =
            vehicle.robot.trailers().iter().map(|trailer| trailer.length).fold(vehicle.scale, f64::min);
        for &piece in pieces {
            let segment = vehicle.segment(pose, piece);
            context.goes_the_right_way(&segment, 1e-6).then_some(())?;
            angles = context.tow(
                segment,
                angles,
                TOWING_SHARE * shortest.min(2.0),
                self.margins[1],
                ANGLE_SHARE,
            )?;
            pose = vehicle.after(pose, piece);
        }
        Some(angles)
    }

    /// The room beyond the margin on the body's left and on its right, up to `limit`.
    pub fn room_beside(&mut self, pose: Pose, limit: f64) -> [f64; 2] {
        let robot = &self.context.vehicle.robot;
        let body = robot.footprint.bounds().grown(robot.margin);
        let wider = Vector::new(0.0, limit);
        let area = Bounds { min: body.min - wider, max: body.max + wider };
        self.walls.gather(&self.context.site.field, pose.axes(), area);
        let [left, right] = self.walls.sides([body.min.x, body.max.x], f64::MAX);
        [left - body.max.y, right + body.min.y].map(|room| room.min(limit))
    }

    /// The pose, moved sideways until it has `wanted` on both sides, or else as much on one as on the other.
    pub fn centred(&mut self, pose: Pose, wanted: f64) -> Pose {
        let [left, right] = self.room_beside(pose, 3.0 * wanted);
        let wanted = wanted.min((left + right) / 2.0);
        let shift = (wanted - right).max(0.0) - (wanted - left).max(0.0);
        Pose { position: pose.to_world(Point::new(0.0, shift)), ..pose }
    }
}
