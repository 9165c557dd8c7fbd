//! Lidars and sonars, and what their ranges mean.

use core::f64::consts::TAU;

use wayfold_geom::{Point, Pose};

use crate::error::{RobotError, check, check_degrees, degrees};

/// The most sonars that a ring may have.
pub const MAX_SONARS: usize = 32;

/// What one range says. The meanings are those of ROS (REP 117).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// A surface at this distance.
    Hit(f64),
    /// No echo: the sensor's range or more, or infinity.
    Clear,
    /// Something nearer than the sensor can measure: 0, less than its least range, or minus infinity.
    TooNear,
    /// Nothing is known: NaN, or a negative number.
    Invalid,
}

/// The latest range of each beam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scan<'a> {
    /// One for each beam, in the sensor's order.
    pub ranges: &'a [f64],
    /// How long ago they were measured, in seconds.
    pub age: f64,
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a box would need an allocator")]
enum Layout {
    Lidar { first: Pose, spacing: f64 },
    Sonar { mounts: [Pose; MAX_SONARS], cone: f64 },
}

/// A lidar or a ring of sonars, whose numbers are all usable.
#[derive(Clone, Debug, PartialEq)]
pub struct Sensor {
    layout: Layout,
    beams: usize,
    range: f64,
    min_range: f64,
    noise: f64,
}

impl Sensor {
    /// Thin beams spread evenly from right to left over a `field` about the mount's heading. The first and last
    /// are at its edges; over a whole turn the first is straight behind.
    pub fn lidar(mount: Pose, beams: usize, field: f64, range: f64) -> Result<Self, RobotError> {
        /// In degrees. Beams that are farther apart let a leg or a post right up to the body unseen.
        const WIDEST_SPACING: f64 = 5.0;
        check_degrees("field", field, 1.0..=360.0)?;
        check("beams", beams as f64, libm::ceil(degrees(field) / WIDEST_SPACING).max(2.0)..=20_000.0)?;
        check_mount(mount)?;
        let gaps = if field > TAU - 1e-9 { beams } else { beams - 1 };
        let first = Pose { heading: mount.heading - field / 2.0, ..mount };
        Self::new(Layout::Lidar { first, spacing: field / gaps as f64 }, beams, range)
    }

    /// Sonars, each of which gives the distance to the nearest surface inside a `cone` about its mount's heading.
    pub fn sonars(mounts: impl IntoIterator<Item = Pose>, cone: f64, range: f64) -> Result<Self, RobotError> {
        let (mut held, mut count) = ([Pose::default(); MAX_SONARS], 0);
        for mount in mounts {
            check_mount(mount)?;
            if let Some(place) = held.get_mut(count) {
                *place = mount;
            }
            count += 1;
        }
        check("the number of sonars", count as f64, 1.0..=MAX_SONARS as f64)?;
        check_degrees("cone", cone, 0.1..=120.0)?;
        Self::new(Layout::Sonar { mounts: held, cone }, count, range)
    }

    fn new(layout: Layout, beams: usize, range: f64) -> Result<Self, RobotError> {
        check("range", range, 0.05..=1000.0)?;
        Ok(Self { layout, beams, range, min_range: 0.0, noise: 0.0 })
    }

    /// The same sensor, whose ranges have this standard deviation.
    pub fn with_noise(self, noise: f64) -> Result<Self, RobotError> {
        check("noise", noise, 0.0..=1.0).map(|()| Self { noise, ..self })
    }

    /// The same sensor, which cannot measure less than this.
    pub fn with_min_range(self, min_range: f64) -> Result<Self, RobotError> {
        check("min_range", min_range, 0.0..=self.range / 2.0).map(|()| Self { min_range, ..self })
    }

    /// The number of beams or sonars.
    #[inline]
    pub fn beams(&self) -> usize {
        self.beams
    }

    /// Where a beam starts on the body, and which way its axis points.
    #[inline]
    pub fn beam(&self, index: usize) -> Pose {
        match &self.layout {
            Layout::Lidar { first, spacing } => {
                Pose { heading: first.heading + spacing * index as f64, ..*first }
            }
            Layout::Sonar { mounts, .. } => mounts[index],
        }
    }

    /// A lidar's angle from one beam to the next.
    #[inline]
    pub fn spacing(&self) -> Option<f64> {
        if let Layout::Lidar { spacing, .. } = self.layout { Some(spacing) } else { None }
    }

    /// Whether it is a lidar with no blind sector.
    #[inline]
    pub fn sees_all_round(&self) -> bool {
        self.spacing().is_some_and(|spacing| spacing * self.beams as f64 > TAU - 1e-9)
    }

    /// The greatest distance from the reference point to where a beam starts.
    pub fn farthest_mount(&self) -> f64 {
        self.mounts().map(|mount| mount.coords.norm()).fold(0.0, f64::max)
    }

    /// The places where beams start.
    pub(crate) fn mounts(&self) -> impl Iterator<Item = Point> {
        (0..if self.is_sonar() { self.beams } else { 1 }).map(|beam| self.beam(beam).position)
    }

    /// Whether it is a ring of sonars, and not a lidar.
    #[inline]
    pub fn is_sonar(&self) -> bool {
        matches!(self.layout, Layout::Sonar { .. })
    }

    /// The whole angle of a sonar's cone.
    #[inline]
    pub fn cone(&self) -> Option<f64> {
        if let Layout::Sonar { cone, .. } = self.layout { Some(cone) } else { None }
    }

    /// From this distance on, a range means that there was no echo.
    #[inline]
    pub fn range(&self) -> f64 {
        self.range
    }

    /// The least distance that it can measure.
    #[inline]
    pub fn min_range(&self) -> f64 {
        self.min_range
    }

    /// The standard deviation of a range.
    #[inline]
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// What a range says.
    #[inline]
    pub fn read(&self, range: f64) -> Reading {
        if range >= self.range {
            Reading::Clear
        } else if range > 0.0 && range >= self.min_range {
            Reading::Hit(range)
        } else if range >= 0.0 || range == f64::NEG_INFINITY {
            Reading::TooNear
        } else {
            Reading::Invalid
        }
    }
}

fn check_mount(mount: Pose) -> Result<(), RobotError> {
    [mount.position.x, mount.position.y, mount.heading]
        .into_iter()
        .try_for_each(|value| check("mount", value, -1000.0..=1000.0))
}
