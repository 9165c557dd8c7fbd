//! The poses that a robot may have at a stop, or why it fits in none.

use std::f64::consts::TAU;

use wayfold_control::HitchAngles;
use wayfold_geom::{Pose, direction, heading};

use super::context::Context;
use super::trip::Stop;
use crate::Obstruction;

/// A free heading is tried at this many evenly spaced values, and if none fits at more.
const HEADINGS: u32 = 12;
const FINER_HEADINGS: [u32; 2] = [360, 7200];

/// The same direction, as an angle that is small enough to add to without losing digits.
fn reduced(angle: f64) -> f64 {
    if angle.abs() <= TAU { angle } else { heading(direction(angle)) }
}

impl Stop {
    fn poses(&self, count: u32) -> impl Iterator<Item = Pose> {
        let headings = (0..if self.heading.is_some() { 1 } else { count })
            .map(move |i| TAU * f64::from(i) / f64::from(count));
        headings
            .map(|heading| Pose { position: self.position, heading: self.heading.map_or(heading, reduced) })
    }
}

impl Context {
    /// At the start the trailers are in line, and must fit too.
    fn can_stand(&self, pose: Pose, is_start: bool) -> bool {
        self.fits(pose) && (!is_start || self.trailer_room(pose, HitchAngles::default()) >= 0.0)
    }

    /// Some of the poses at a stop in which the body has its margin.
    pub fn poses_at(&self, stop: &Stop, is_start: bool) -> Vec<Pose> {
        let fitting =
            |count| stop.poses(count).filter(|&pose| self.can_stand(pose, is_start)).collect::<Vec<_>>();
        let mut tries = [HEADINGS].into_iter().chain(FINER_HEADINGS).map(fitting);
        let poses = tries.find(|poses| !poses.is_empty()).unwrap_or_default();
        poses.iter().copied().step_by(poses.len().div_ceil(HEADINGS as usize).max(1)).collect()
    }

    /// One pose from each range of headings that fit at a stop. The body could be turned to any other from one of them.
    pub fn distinct_poses_at(&self, stop: &Stop) -> Vec<Pose> {
        let mut fitted = false;
        let begins_range = |pose: &Pose| !std::mem::replace(&mut fitted, self.fits(*pose)) && fitted;
        stop.poses(FINER_HEADINGS[1]).filter(begins_range).collect()
    }

    /// The pose at a stop that has the most clearance, up to the margin, and how much.
    pub fn roomiest(&self, stop: &Stop) -> (Pose, f64) {
        let robot = &self.vehicle.robot;
        let poses = stop
            .poses(72)
            .map(|pose| (pose, self.site.field.body_clearance(&robot.footprint, pose, robot.margin)));
        poses.reduce(|best, other| if other.1 > best.1 { other } else { best }).expect("a stop has a pose")
    }

    /// For a stop at which the body does not fit. The nearest free place is looked for on widening rings.
    pub fn obstruction(&self, stop: &Stop, is_start: bool) -> Obstruction {
        let robot = &self.vehicle.robot;
        let (reach, (_, clearance)) = (robot.footprint.reach() + robot.margin, self.roomiest(stop));
        let inside = (-self.site.field.clearance(stop.position)).clamp(0.0, wayfold_map::MAX_SPAN);
        let rings = std::iter::successors(Some(reach / 400.0), |ring| Some(ring * 1.1))
            .take_while(|&ring| ring < 8.0 * reach);
        let places = rings.flat_map(|ring| {
            (0..48).map(move |i| stop.position + direction(TAU * f64::from(i) / 48.0) * (inside + ring))
        });
        let nearest_free = places.into_iter().find(|&position| {
            Stop { position, ..*stop }.poses(HEADINGS).any(|pose| self.can_stand(pose, is_start))
        });
        let shift = nearest_free.map_or(inside + reach, |free| (free - stop.position).norm());
        Obstruction {
            overlap: if clearance > 0.0 && clearance < robot.margin {
                robot.margin - clearance
            } else {
                shift
            },
            nearest_free,
        }
    }
}
