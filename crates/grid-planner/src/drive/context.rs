//! The vehicle and the site that every stage of planning works with, and the exact checks of finished segments.

use wayfold_control::{HitchAngles, MAX_TRAILERS, TOWING_STEP, Towed};
use wayfold_geom::{Bounds, Footprint, Point, Pose, Segment};
use wayfold_map::{Movement, SpeedZone};

use super::vehicle::Vehicle;
use crate::Site;

/// In radians: how far a finished route may go beyond square to a one-way zone's direction.
const ONE_WAY_SLACK: f64 = 2e-4;

/// In metres. A trailer's path is integrated in steps, and its error is less than this.
const TOWING_SLACK: f64 = 5e-4;

pub(super) struct Context {
    pub site: Site,
    pub vehicle: Vehicle,
    /// The zones that may slow this robot, each with its box and its speed.
    zones: Vec<(SpeedZone, Bounds, f64)>,
}

impl Context {
    pub fn new(site: Site, vehicle: Vehicle) -> Self {
        let zone =
            |zone: &SpeedZone| (zone.clone(), zone.area.bounds(), zone.limit.speed(vehicle.robot.max_speed));
        let zones = site.speed_zones.iter().map(zone).filter(|&(.., speed)| speed > 0.0).collect();
        Self { site, vehicle, zones }
    }

    /// Whether the vehicle itself keeps its margin.
    pub fn fits(&self, pose: Pose) -> bool {
        self.site.field.fits(&self.vehicle.robot.footprint, pose, self.vehicle.robot.margin)
    }

    /// The zones whose boxes are within `distance` of a point, each with its speed.
    pub fn zones_near(&self, point: Point, distance: f64) -> impl Iterator<Item = (&SpeedZone, f64)> {
        let near = self.zones.iter().filter(move |(_, bounds, _)| bounds.grown(distance).contains(point));
        near.map(|(zone, _, speed)| (zone, *speed))
    }

    pub fn has_speed_zones(&self) -> bool {
        !self.zones.is_empty()
    }

    /// The lowest limit within `radius` of a point.
    pub fn speed_limit(&self, point: Point, radius: f64) -> f64 {
        let zones = self.zones_near(point, radius).filter(|(zone, _)| zone.area.clearance(point) < radius);
        zones.map(|(_, speed)| speed).fold(f64::INFINITY, f64::min)
    }

    pub fn goes_the_right_way(&self, segment: &Segment, slack: f64) -> bool {
        self.site.one_way.iter().all(|zone| zone.first_breach(segment, slack).is_none())
    }

    /// The steps of the trailers along a segment; none if there are no trailers.
    pub fn towing(
        &self,
        segment: Segment,
        angles: HitchAngles,
        step: f64,
    ) -> impl Iterator<Item = [Towed; 2]> {
        let steps = self.vehicle.has_trailers().then(|| {
            let [length, turn, _] = segment.rates();
            self.vehicle.robot.towing(angles, length.max(turn), step, move |at| segment.pose_at(at))
        });
        steps.into_iter().flatten()
    }

    /// The angles after a segment, if the trailers keep `margin` and their angles are within `share` of their limits.
    pub fn tow(
        &self,
        segment: Segment,
        mut angles: HitchAngles,
        step: f64,
        margin: f64,
        share: f64,
    ) -> Option<HitchAngles> {
        let (robot, field) = (&self.vehicle.robot, &self.site.field);
        // For each trailer, a disc in which its reference point may go anywhere.
        let mut free = [(Point::origin(), -1.0); MAX_TRAILERS];
        for step in self.towing(segment, angles, step) {
            angles = step[1].angles;
            let is_clear = |((body, way), free): ((&Footprint, [Pose; 2]), &mut (Point, f64))| {
                let is_within = |&(center, room): &(Point, f64)| {
                    way.iter().all(|end| (end.position - center).norm() < room)
                };
                if !is_within(free) {
                    *free = (way[0].position, field.clearance(way[0].position) - body.reach() - margin);
                }
                is_within(free) || field.sweeps_clear(body, &way, margin)
            };
            let is_folded = robot.jackknife(HitchAngles(angles.0.map(|angle| angle / share))).is_some();
            if is_folded || !robot.trailer_moves(step).zip(&mut free).all(is_clear) {
                return None;
            }
        }
        Some(angles)
    }

    /// The final, exact check. Returns the segments on which a body loses its margin or a rule is broken. It stops at
    /// the first fault of a trailer.
    pub fn faults(&self, segments: &[Segment], mut angles: HitchAngles) -> Vec<usize> {
        let (robot, mut faults) = (&self.vehicle.robot, Vec::new());
        let slack = segments.first().map_or(0.0, |first| self.trailer_room(first.start_pose(), angles) / 2.0);
        for (i, segment) in segments.iter().enumerate() {
            if !self.site.field.sweeps_clear(&robot.footprint, segment, robot.margin)
                || !self.goes_the_right_way(segment, ONE_WAY_SLACK)
            {
                faults.push(i);
            }
            match self.tow(*segment, angles, TOWING_STEP, robot.margin + slack.min(TOWING_SLACK), 0.999) {
                Some(after) => angles = after,
                None => return [faults, vec![i]].concat(),
            }
        }
        faults
    }

    /// The room that the trailers have beyond the margin, up to 1 m; negative if they lack it.
    pub fn trailer_room(&self, pose: Pose, angles: HitchAngles) -> f64 {
        let (robot, field) = (&self.vehicle.robot, &self.site.field);
        let room = |(body, pose)| match field.fits(body, pose, robot.margin) {
            true => (field.body_clearance(body, pose, robot.margin + 1.0) - robot.margin).max(0.0),
            false => -1.0,
        };
        robot.bodies(pose, angles).skip(1).map(room).fold(1.0, f64::min)
    }
}
