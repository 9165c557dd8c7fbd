//! A scan that has been checked, as geometry in the frame of the odometry.

use arrayvec::ArrayVec;
use wayfold_geom::{Axes, Footprint, Point, Pose, direction};

use super::cloud::{CAMERA_BEAMS, flatten};
use super::mask::Mask;
use super::{Beam, Probe, Rays, Reading, Scan, Sensor, SensorKind};
use crate::{HitchAngles, MAX_TRAILERS, Robot};

/// In metres: an echo this near to where a trailer is estimated to be is taken to be of that trailer.
const ON_TRAILER: f64 = 0.15;

/// A scan that can be driven on.
#[derive(Clone, Debug)]
pub struct View<'a> {
    /// The number of its sensor in the rig.
    pub number: usize,
    /// What it came from.
    pub sensor: &'a Sensor,
    /// Where its beams were.
    pub rays: Rays,
    /// When its last beam was measured.
    pub time: f64,
    /// As it came.
    pub scan: &'a Scan<'a>,
    body: &'a Footprint,
    /// With their poses about the body.
    trailers: ArrayVec<(&'a Footprint, Axes), MAX_TRAILERS>,
    mask: &'a Mask,
    /// A range longer than this cannot end inside the body.
    across: f64,
    cloud: Option<[Beam; CAMERA_BEAMS]>,
}

impl<'a> View<'a> {
    pub(super) fn new(
        sensor: &'a Sensor,
        body: &'a Footprint,
        scan: &'a Scan<'a>,
        mask: &'a Mask,
        pose_at: impl Fn(f64) -> Pose,
    ) -> Self {
        let is_camera = matches!(sensor.kind(), SensorKind::DepthCamera { .. });
        let count = if is_camera { sensor.beams() } else { scan.ranges.len() };
        Self {
            number: scan.sensor,
            sensor,
            rays: Rays::new(sensor, scan, count, pose_at),
            time: scan.end_time(),
            body,
            trailers: ArrayVec::new(),
            scan,
            mask,
            across: body.reach() + sensor.farthest_mount(),
            cloud: is_camera.then(|| flatten(sensor, &scan.points)),
        }
    }

    pub(super) fn with_trailers(mut self, robot: &'a Robot, angles: HitchAngles) -> Self {
        self.trailers
            .extend(robot.bodies(Pose::default(), angles).skip(1).map(|(body, pose)| (body, pose.axes())));
        self
    }

    /// What a beam says. A noisy lidar's range is averaged with those beside it on the same surface.
    #[inline]
    pub fn beam(&self, index: usize) -> Beam {
        match self.unmasked_beam(index) {
            Beam::Echo(range) if !self.trailers.is_empty() && self.ends_on_trailer(index, range) => {
                Beam::Unknown
            }
            beam => beam,
        }
    }

    fn ends_on_trailer(&self, index: usize, range: f64) -> bool {
        let (from, half) = (self.scan.beam(self.sensor, index), self.sensor.cone().unwrap_or(0.0) / 2.0);
        let mut ends = [0.0, -half, half]
            .into_iter()
            .take(if half > 0.0 { 3 } else { 1 })
            .map(|off| from.position + direction(from.heading + off) * range);
        ends.any(|end| {
            self.trailers
                .iter()
                .any(|(body, pose)| body.clearance(pose.to_body(end), ON_TRAILER) < ON_TRAILER)
        })
    }

    #[inline]
    fn unmasked_beam(&self, index: usize) -> Beam {
        if let Some(cloud) = &self.cloud {
            return cloud[index];
        }
        match self.reading(index) {
            Reading::Invalid => Beam::Unknown,
            Reading::Clear => Beam::Clear(self.sensor.range()),
            _ if self.range_inside(index).is_some() => Beam::Unknown,
            Reading::TooNear => Beam::Echo(self.just_outside(index)),
            Reading::Hit(range) if self.sensor.is_sonar() => Beam::Echo(range),
            Reading::Hit(range) if self.is_mixed(index, range) => Beam::Unknown,
            Reading::Hit(range) => Beam::Echo(self.smoothed(index, range)),
        }
    }

    /// A masked beam is invalid.
    #[inline]
    pub(super) fn reading(&self, index: usize) -> Reading {
        if self.mask.has(self.angle(index)) {
            Reading::Invalid
        } else {
            self.sensor.read(self.scan.ranges[index])
        }
    }

    #[inline]
    pub(super) fn angle(&self, index: usize) -> f64 {
        let angles = self.scan.angles.unwrap_or(self.sensor.angles());
        angles.min + angles.increment * index as f64
    }

    /// The beam's range, if it surely ends inside the footprint.
    #[inline]
    pub(super) fn range_inside(&self, index: usize) -> Option<f64> {
        let range = match self.sensor.read(*self.scan.ranges.get(index)?) {
            Reading::Hit(range) if range < self.across => range + 4.0 * self.sensor.noise(),
            Reading::TooNear => self.sensor.min_range(),
            _ => return None,
        };
        let (from, half) = (self.scan.beam(self.sensor, index), self.sensor.cone().unwrap_or(0.0) / 2.0);
        let is_inside = |off: f64| {
            self.body.clearance(from.position + direction(from.heading + off) * range, 0.01) <= 0.0
        };
        (range == 0.0 || (is_inside(0.0) && (half == 0.0 || is_inside(-half) && is_inside(half))))
            .then_some(range)
    }

    /// What is too near to measure may be touching the body.
    #[cold]
    fn just_outside(&self, index: usize) -> f64 {
        let (from, least) = (self.scan.beam(self.sensor, index), self.sensor.min_range());
        let is_outside = |range: &f64| self.body.depth(from.to_world(Point::new(*range, 0.0))) < 0.0;
        (1..16).map(|part| least * f64::from(part) / 16.0).find(is_outside).unwrap_or(least)
    }

    #[inline]
    fn hit_beside(&self, index: usize, on: isize) -> Option<f64> {
        let range = *self.scan.ranges.get(index.checked_add_signed(on)?)?;
        (range > self.sensor.min_range() && range < self.sensor.range()).then_some(range)
    }

    /// Whether a range is a mixed pixel: a beam that straddles an edge, and reads between the two surfaces. A wall that
    /// is seen at a slant has large steps too, but even ones.
    #[inline]
    fn is_mixed(&self, index: usize, range: f64) -> bool {
        let step = 0.02 + 3.0 * self.sensor.noise();
        let side = |way: isize| {
            let (on, next) =
                [way, 2 * way].into_iter().find_map(|on| Some((on, self.hit_beside(index, on)?)))?;
            let jump = (next - range) / on.abs() as f64;
            let is_slant =
                || self.hit_beside(index, on + way).is_some_and(|after| (after - next) / jump > 0.5);
            ((next - range).abs() > step && !is_slant()).then_some(jump)
        };
        side(-1).is_some_and(|before| side(1).is_some_and(|after| before * after < 0.0))
    }

    #[inline]
    fn smoothed(&self, index: usize, range: f64) -> f64 {
        let (noise, ranges) = (self.sensor.noise(), &self.scan.ranges);
        if noise == 0.0 {
            return range;
        }
        let beside = &ranges[index.saturating_sub(3)..ranges.len().min(index + 4)];
        let (sum, count) = beside.iter().fold((0.0, 0.0), |(sum, count), &other| {
            if (other - range).abs() < 4.0 * noise { (sum + other, count + 1.0) } else { (sum, count) }
        });
        sum / count
    }

    /// Calls `each` with the beam and the place of every echo. A sonar's echo may come from anywhere across its cone,
    /// so it gives that whole arc.
    #[inline]
    pub fn echoes(&self, mut each: impl FnMut(usize, Point)) {
        self.rays.for_each(|beam, origin, along| match self.beam(beam) {
            Beam::Echo(range) if self.sensor.is_sonar() => {
                self.rays.arc(beam, range).for_each(|point| each(beam, point));
            }
            Beam::Echo(range) => each(beam, origin + along * range),
            _ => {}
        });
    }

    /// As [`Rays::probe`].
    pub fn probe(&self, point: Point, slack: f64) -> Probe {
        self.rays.probe(point, slack, |beam| self.beam(beam))
    }

    /// Whether a lidar's echo is of something so thin that the beams on both sides go well past it. Later scans may
    /// miss it altogether, so it has gone only if a beam [runs through](Rays::runs_through) its place.
    pub fn is_thin(&self, beam: usize) -> bool {
        const WELL_PAST: f64 = 0.1;
        let is_past = |on: isize| match self.rays.beside(beam, on).map(|other| self.reading(other)) {
            Some(Reading::Hit(range)) => {
                range > self.scan.ranges[beam] + WELL_PAST + 4.0 * self.sensor.noise()
            }
            other => other == Some(Reading::Clear),
        };
        self.sensor.kind() == SensorKind::Lidar && is_past(-1) && is_past(1)
    }
}
